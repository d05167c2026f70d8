// What the messages of most harnesses have in common.

import { asList, asObject, asText, type Json, type JsonObject } from "../base/json/value.ts";
import { resolveIn } from "../base/paths.ts";
import type { Call, Task, ToolQuestion } from "./conversation/event.ts";

/** The text of a message or a tool result, which is a string or a list of blocks. */
export function textOf(content: Json | undefined): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  return typeof content === "object" && typeof content?.text === "string" ? content.text : "";
}

/** A tag of several words, as no HTML tag is. Only a custom element, such as `<date-picker>`, looks the same. */
const LEADING_TAG = /^<([a-z]+[_-][\w-]+|[a-z]+ [a-z]+(?=>))(?: [^<>\n]*)?>(\n|$)?/;

/** What a person typed after the blocks of context that a harness or an editor puts first. Empty if there is no more. */
export function afterInjected(message: string): string {
  for (let text = message.trim(); ; ) {
    const [, tag, endsLine] = LEADING_TAG.exec(text) ?? [];
    if (!tag || tag.includes("paste")) return text;
    const end = text.indexOf(`</${tag}>`);
    // An element that a person names is not closed, and their words go on beside it.
    if (end < 0) return endsLine === undefined ? text : "";
    text = text.slice(end + `</${tag}>`.length).trim();
  }
}

export function questionsIn(input: JsonObject): ToolQuestion[] {
  return [input, ...asList(input.questions).map(asObject)].flatMap((one) => {
    const text = asText(one.question) ?? asText(one.title);
    const options = asList(one.options ?? one.choices).map((option) => ({
      label: textOf(asObject(option).label ?? option),
      description: asText(asObject(option).description),
    }));
    return text ? [{ text, options }] : [];
  });
}

export function questionIn(input: JsonObject): Pick<Call, "text" | "details" | "options" | "questions"> {
  const questions = questionsIn(input);
  const details = (): string =>
    questions.map(({ text, options }) => [text, ...options.map(optionInWords)].join("\n- ")).join("\n\n");
  return {
    text: questions.map(({ text }) => text).join("\n") || textOf(input.message),
    details,
    options: questions.length === 1 ? questions[0]?.options.map(({ label }) => label) : undefined,
    questions: () => questions,
  };
}

export const optionInWords = ({ label, description }: ToolQuestion["options"][number]): string =>
  [label, description].filter(Boolean).join(": ");

/** A tool's input as a person must see it to approve the call. A command is whole in the call's text already. */
export function inputDetails(tool: Call["tool"], input: JsonObject): Call["details"] {
  return tool === "shell" ? undefined : () => JSON.stringify(input, null, 2);
}

/** What a call of any other tool is about. */
export function subjectOf(input: JsonObject): string {
  return textOf(input.command ?? input.path ?? input.query ?? input.url ?? input.pattern);
}

/** A task list as most harnesses' tools take it. One that was dropped is not left to do. */
export function tasksIn(items: Json | undefined): Task[] {
  return asList(items)
    .map(asObject)
    .filter(({ status }) => status !== "deleted" && status !== "cancelled")
    .map(({ content, step, subject, description, status }) => ({
      text: textOf(content ?? step ?? subject ?? description),
      done: status === "completed",
    }))
    .filter(({ text }) => text.trim());
}

/** The files that a patch of the `*** Begin Patch` kind changes. */
export function patchedFiles(patch: string, folder: string | undefined): string[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = ""]) =>
    resolveIn(folder, path.trim()),
  );
}

/** A call of a tool that takes its file, command, folder or question under one of the usual names. */
export function usualCall(
  { id, name, tool = "other" }: { id: string; name: string; tool?: Call["tool"] },
  input: JsonObject,
  cwd: string | undefined,
): Call {
  const isAboutFile = tool === "read" || tool === "write";
  const file = isAboutFile ? asText(input.file_path ?? input.filePath ?? input.path) : undefined;
  const patch = tool === "write" ? textOf(input.patchText ?? input.patch) : "";
  const paths = file ? [resolveIn(cwd, file)] : patchedFiles(patch, cwd);
  const workdir = asText(input.workdir ?? input.dir_path ?? input.directory);
  return {
    kind: "call",
    id,
    tool,
    name,
    text: file ?? (paths.join(" ") || subjectOf(input)),
    paths,
    folder: workdir ? resolveIn(cwd, workdir) : cwd,
    content: asText(input.content ?? input.file_text ?? input.new_string ?? input.newString ?? input.new_str),
    ...(tool === "ask" ? questionIn(input) : { details: inputDetails(tool, input) }),
  };
}

/** A table of what kind each of a harness's tools is, from the names of each kind. */
export function toolKinds(names: Partial<Record<Call["tool"], string[]>>): Map<string, Call["tool"]> {
  const kinds = ["read", "write", "shell", "ask"] as const;
  return new Map(kinds.flatMap((kind) => (names[kind] ?? []).map((name) => [name, kind] as const)));
}

export const tokensIn = (count: Json | undefined): number =>
  typeof count === "number" && count > 0 && count < 1e12 ? Math.round(count) : 0;
