import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { type Problem, toFindings } from "../check/finding.ts";
import { LedgerError } from "../errors.ts";
import { parseForgiving } from "./parse.ts";

/** Reads a settings file, or throws a configuration error that names the file and the place. */
export function parseSettings<Schema extends z.ZodMiniType>(
  schema: Schema,
  file: string,
  bytes: Uint8Array,
): z.output<Schema> {
  const { text, value, problems } = parseForgiving(bytes);
  if (problems.length === 0) {
    const result = z.safeParse(schema, value, { error: english().localeError });
    if (result.success) return result.data;
    problems.push(...result.error.issues.map(toProblem));
  }
  const findings = toFindings(file, text, problems);
  const [first] = findings;
  throw new LedgerError("config", `${file}:${first?.line}:${first?.column}: ${first?.message}`, {
    hint: first?.hint,
    findings,
  });
}

function toProblem({ path, message }: z.core.$ZodIssue): Problem {
  return {
    rule: "settings",
    path: path.map(String),
    message: `${path.join(".") || "The file"}: ${message}.`,
    hint: "Mend the value, or delete the key to use its default.",
  };
}
