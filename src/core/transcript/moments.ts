import { asList, asObject, asText, type JsonObject, parseObject } from "../json/value.ts";
import { textOf } from "./harness.ts";

/** A conversation in the words that all harnesses share. */
export type Moment =
  | { kind: "prompt" | "reply"; text: string }
  | { kind: "stop" }
  | { kind: "call"; id: string; name: string; input: JsonObject }
  | { kind: "result"; id: string; text: string; failed: boolean };

/** Context that a harness puts in a user's message. */
const INJECTED = /^(?:<[a-z]+[_ -][\w -]+>|Caveat: The messages below|# AGENTS\.md)/;

const said = (kind: "prompt" | "reply", text: string): Moment[] =>
  text.trim() && !INJECTED.test(text.trim()) ? [{ kind, text: text.trim() }] : [];

function claudeMoments(line: JsonObject): Moment[] {
  if (line.isSidechain === true || line.forkedFrom || line.isMeta || line.isCompactSummary) return [];
  const queued = asObject(line.attachment);
  if (queued.type === "queued_command") return said("prompt", textOf(queued.prompt));
  const { content } = asObject(line.message);
  return (Array.isArray(content) ? content : [content]).flatMap((item): Moment[] => {
    const block = asObject(item);
    const id = asText(block.tool_use_id ?? block.id) ?? "";
    if (block.type === "tool_use") {
      return [{ kind: "call", id, name: textOf(block.name), input: asObject(block.input) }];
    }
    if (block.type === "tool_result") {
      return [{ kind: "result", id, text: textOf(block.content), failed: block.is_error === true }];
    }
    if (line.type === "user" && textOf(item).startsWith("[Request interrupted")) return [{ kind: "stop" }];
    return line.type === "user" || line.type === "assistant"
      ? said(line.type === "user" ? "prompt" : "reply", textOf(item))
      : [];
  });
}

function codexMoments(item: JsonObject): Moment[] {
  const [type, id] = [asText(item.type) ?? "", asText(item.call_id) ?? ""];
  if (type === "turn_aborted") return [{ kind: "stop" }];
  if (type === "message" && (item.role === "user" || item.role === "assistant")) {
    return said(item.role === "user" ? "prompt" : "reply", textOf(item.content));
  }
  if (type === "function_call" || type === "custom_tool_call") {
    const text = textOf(item.arguments ?? item.input);
    return [{ kind: "call", id, name: textOf(item.name), input: parseObject(text) ?? { command: text } }];
  }
  if (!type.endsWith("_call_output")) return [];
  const wrapped = parseObject(textOf(item.output));
  const text = textOf(wrapped?.output ?? item.output);
  const code =
    asObject(wrapped?.metadata).exit_code ??
    /^(?:Exit code:|Process exited with code) (\d+)/m.exec(text)?.[1];
  return [
    {
      kind: "result",
      id,
      text,
      failed: code === undefined ? /^[^\n]{0,80}(?:rejected|failed|denied)/i.test(text) : Number(code) !== 0,
    },
  ];
}

export function momentsOf(line: JsonObject): Moment[] {
  return line.payload ? codexMoments(asObject(line.payload)) : claudeMoments(line);
}

/** The tools with which an agent asks a person. */
export const ASKS_A_PERSON = new Set<unknown>([
  "AskUserQuestion",
  "ExitPlanMode",
  "request_user_input",
  "clarify",
]);

export function questionIn(input: JsonObject): string | undefined {
  const asked = [input, ...asList(input.questions)].flatMap((one) => asText(asObject(one).question) ?? []);
  return asText(asked.join("\n")) ?? asText(input.plan);
}
