// A dialog is what a harness shows in place of its input box: a question, a plan, or a request for permission.

import { asText, type JsonObject } from "../base/json/value.ts";
import { questionsIn, subjectOf } from "./content.ts";
import type { ToolQuestion } from "./conversation/event.ts";

/** As a hook is told of it. The texts are not masked. */
export interface Dialog {
  kind: "question" | "plan" | "permission";
  summary: string;
  /** All that an approval would cover. */
  text: string;
  questions: ToolQuestion[];
}

/** `answers` has a list for each question, of options' labels or of free words. */
export type Verdict = { allows: true } | { refuses: string } | { answers: string[][] };

/** For a harness whose dialog stays usable in the pane while a hook waits to answer it. */
export interface DialogHook {
  event: string;
  read(payload: JsonObject): Dialog;
  /** What the hook prints. */
  reply(payload: JsonObject, verdict: Verdict): JsonObject;
}

/** A command stands as it is, since in JSON it would be hard to read. Every other field follows it. */
export function permissionDialog(tool: string, input: JsonObject, folder: string | undefined): Dialog {
  const command = asText(input.command);
  const others = command ? { ...input, command: undefined } : input;
  const fields = Object.entries(others).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${JSON.stringify(value, null, 2)}`,
  );
  return {
    kind: "permission",
    summary: `${tool} ${asText(input.file_path) ?? subjectOf(input)}`.trim(),
    text: [`${tool}${folder ? `, in ${folder}` : ""}`, command, fields.join("\n")]
      .filter(Boolean)
      .join("\n\n"),
    questions: [],
  };
}

export function questionDialog(input: JsonObject): Dialog {
  const questions = questionsIn(input);
  return { kind: "question", summary: questions.map(({ text }) => text).join("\n"), text: "", questions };
}
