import { refusal } from "../../base/errors.ts";
import { type Problem } from "../../base/finding.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { readRecord } from "../../record/format/read.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { readReferences } from "./reference-rule.ts";
import { schemaProblems } from "./schema-rule.ts";

/** What a caller hands to the writer, with the text that faults are placed in. */
export interface Input {
  file: string;
  text: string;
  patch: JsonObject;
}

export function refuseInput({ file, text }: Pick<Input, "file" | "text">, problems: Problem[]): Error {
  return refusal(toFindings(file, text, problems));
}

export function readInput(file: string, bytes: Uint8Array): Input {
  const { text, record, problems } = readRecord(bytes);
  if (!record) throw refuseInput({ file, text }, problems);
  return { file, text, patch: record };
}

/** Checks a patch before it is applied, so that a fault is named where the caller typed it. */
export function checkInput(input: Input, id: string, repo: Json | undefined): void {
  const { patch } = input;
  const whole = { ...patch, session_id: id, status: patch.status ?? "in_progress" };
  const bare = readReferences({ ...patch, repo: patch.repo ?? repo }).problems.filter(
    ({ rule }) => rule === "bare-ref",
  );
  const problems = [...schemaProblems(whole), ...bare];
  if (problems.length > 0) throw refuseInput(input, problems);
}
