import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { LedgerError } from "../../base/errors.ts";
import { type Problem, type Rule } from "../../base/finding.ts";
import { parseForgiving } from "../../base/json/parse.ts";
import { toFindings } from "./to-findings.ts";

/** Keys that people and editors use for notes: `$schema`, `//`, `_comment`. */
export const NOTE_KEY = /^(?:\$|\/\/|#|_?comment$)/;

/** Reads a settings file, or throws a configuration error that names the file and the place. */
export function parseSettings<Schema extends z.ZodMiniType>(
  schema: Schema,
  file: string,
  bytes: Uint8Array,
): z.output<Schema> {
  const { text, value, problems } = parseForgiving(bytes);
  if (problems.length === 0) {
    const checked = modelProblems(
      schema,
      value,
      "settings",
      "Mend the value, or delete the key to use its default.",
    );
    if (checked.data !== undefined) return checked.data;
    problems.push(...checked.problems);
  }
  throw settingsError(file, text, problems);
}

export function settingsError(file: string, text: string, problems: Problem[]): LedgerError {
  const findings = toFindings(file, text, problems);
  const [first] = findings;
  return new LedgerError("config", `${file}:${first?.line}:${first?.column}: ${first?.message}`, {
    hint: first?.hint,
    findings,
  });
}

export function modelProblems<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  rule: Rule,
  hint: string,
): { data?: z.output<Schema>; problems: Problem[] } {
  const { data, error } = z.safeParse(schema, value, { error: english().localeError });
  const problems = (error?.issues ?? []).map(({ path, message }) => ({
    rule,
    path: path.map(String),
    message: `${path.join(".") || "The file"}: ${message}.`,
    hint,
  }));
  return { data, problems };
}
