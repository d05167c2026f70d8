import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, type JsonObject } from "../../base/json/value.ts";
import { UUID_SOURCE } from "../../base/uuid.ts";
import { textOf, tokensIn, toolKinds, usualCall } from "../content.ts";
import type { Event, TranscriptEntry } from "../conversation/event.ts";
import type { Parser } from "../harness.ts";

export const LINE_TYPES = new Set<unknown>(
  `session message session_info compaction branch_summary model_change thinking_level_change custom custom_message label usage context_edit`.split(
    " ",
  ),
);
const TOOLS = toolKinds({ read: ["read"], write: ["write", "edit"], shell: ["bash"] });
const ID_IN_NAME = new RegExp(`_(${UUID_SOURCE})\\.jsonl$`);

export function parser(given?: string): Parser {
  let session = given;
  let cwd: string | undefined;
  /** A fork copies its parent's lines with their times. */
  let forkedAt: number | undefined;
  return (line): TranscriptEntry | undefined => {
    const time = timeOf(line.timestamp);
    const events: Event[] = [];
    if (line.type === "session") {
      const parentFile = asText(line.parentSession ?? line.branchedFrom);
      session ??= asText(line.id);
      cwd = asText(line.cwd);
      forkedAt = parentFile ? time : undefined;
      events.push({ kind: "meta", cwd, parent: ID_IN_NAME.exec(parentFile ?? "")?.[1] });
    }
    if (!session) return undefined;
    const inherited = time !== undefined && time < (forkedAt ?? 0);
    if (line.type === "message") events.push(...messageEvents(asObject(line.message), cwd));
    // A compaction and the warming of a cache cost tokens too.
    if (line.usage) events.push(usageOf(line));
    if (line.type === "compaction") {
      events.push({ kind: "compacted" }, { kind: "summary", text: textOf(line.summary) });
    }
    if (line.type === "session_info" && !inherited) {
      const name = asText(line.name) ?? null;
      events.push({ kind: "meta", name, customTitle: name });
    }
    return { session, time, key: () => asText(line.id), inherited, events };
  };
}

function messageEvents(message: JsonObject, cwd: string | undefined): Event[] {
  const text = textOf(message.content).trim();
  if (message.role === "assistant") return assistantEvents(message, text, cwd);
  if (message.role === "toolResult") {
    return [
      { kind: "result", id: textOf(message.toolCallId), outcome: message.isError ? "failed" : "ok", text },
    ];
  }
  // `/skill:name` puts the whole skill before the person's words, and `@file` the whole file.
  const asked = text
    .replace(/^(?:<file name="[^"]*">[^]*?<\/file>\s*)+/, "")
    .replace(/^<skill name="([^"]*)"[^]*?<\/skill>\s*/, "/skill:$1 ")
    .trim();
  return message.role === "user" && asked ? [{ kind: "prompt", text: asked, by: "person" }] : [];
}

function usageOf({ usage, model }: JsonObject): Event {
  const { input, output, cacheRead, cacheWrite } = asObject(usage);
  return {
    kind: "usage",
    model: asText(model),
    input: tokensIn(input) + tokensIn(cacheRead) + tokensIn(cacheWrite),
    output: tokensIn(output),
  };
}

function assistantEvents(message: JsonObject, text: string, cwd: string | undefined): Event[] {
  const { stopReason, errorMessage } = message;
  const events: Event[] = [usageOf(message)];
  const isLast = stopReason === "stop" || stopReason === "length";
  if (text) events.push({ kind: "reply", text, last: isLast });
  if (stopReason === "error") {
    return [...events, { kind: "turn-end", outcome: "error", text: asText(errorMessage) }];
  }
  if (stopReason === "aborted") return [...events, { kind: "turn-end", outcome: "interrupted" }];
  for (const block of asList(message.content).map(asObject)) {
    const [id, name] = [textOf(block.id), textOf(block.name)];
    if (block.type === "toolCall") {
      events.push(usualCall({ id, name, tool: TOOLS.get(name) }, asObject(block.arguments), cwd));
    }
  }
  return isLast && !text ? [...events, { kind: "turn-end", outcome: "done" }] : events;
}
