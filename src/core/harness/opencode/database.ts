import { asObject, asText, type Json, type JsonObject } from "../../base/json/value.ts";
import { tasksIn, textOf, tokensIn, toolKinds, usualCall } from "../content.ts";
import type { Event, TranscriptEntry } from "../conversation/event.ts";
import type { Parser, Query } from "../harness.ts";
import { readSession } from "./tables.ts";

const TOOLS = toolKinds({
  read: ["read"],
  write: ["write", "edit", "multiedit", "patch", "apply_patch"],
  shell: ["bash", "shell"],
  ask: ["question"],
});
/** A position is a message's time, and within it the number of a step. */
const STEPS = 1000;

export const isDefaultTitle = (title: string): boolean => /^(?:New|Child) session - \d{4}-/.test(title);

const timeIn = (value: Json | undefined): number | undefined =>
  typeof value === "number" && value > 0 && value < 1e14 ? value : undefined;

/**
 * OpenCode changes its rows in place, and a watcher reads each position once. So a message is cut into steps that do
 * not change: a text, a call, its result, the message's end. The list stops before the first step that is still to come.
 */
export function messages(query: Query, id: string, after: number): JsonObject[] {
  const { row: session, isHeadless, messages: all } = readSession(query, id, Math.floor(after / STEPS));
  const latestReply = all.findLast(({ message }) => message.role === "assistant");
  const items: JsonObject[] = [];
  for (const one of all) {
    const { id: key, createdAt, message, parts } = one;
    // An earlier reply that never ended was cut off by a crash.
    const isUnderWay = one === latestReply && !asObject(message.time).completed;
    const steps = stepsOf(message, parts, isUnderWay);
    // A fork copies its parent's messages with their times.
    const inherited = createdAt < Number(session.time_created);
    for (const [index, step] of steps.entries()) {
      const position = createdAt * STEPS + Math.min(index, STEPS - 1);
      const context = { session: id, key, cwd: session.directory, message, inherited, isHeadless };
      if (position > after) items.push({ ...step, ...context, position });
    }
    if (isUnderWay) break;
  }
  return items;
}

function stepsOf(message: JsonObject, parts: JsonObject[], isUnderWay: boolean): JsonObject[] {
  const steps: JsonObject[] = [];
  let texts: string[] = [];
  for (const part of parts) {
    if (part.type === "text" && !part.synthetic && !part.ignored) texts.push(textOf(part.text));
    if (part.type !== "tool") continue;
    const { status } = asObject(part.state);
    const isOver = status === "completed" || status === "error";
    if (isUnderWay && status === "pending") return steps;
    steps.push({ step: "call", part, text: texts.join("\n") });
    texts = [];
    if (isOver) steps.push({ step: "result", part });
    else if (isUnderWay) return steps;
  }
  // A prompt's parts are written just after its message.
  const isWhole = message.role === "user" ? parts.length > 0 : !isUnderWay;
  return isWhole ? [...steps, { step: "end", text: texts.join("\n") }] : steps;
}

export const parser = (): Parser => (item) =>
  item.position === undefined ? sessionEntry(item) : stepEntry(item);

function sessionEntry(row: JsonObject): TranscriptEntry {
  const title = asText(row.title);
  const events: Event[] = [
    {
      kind: "meta",
      startedAt: timeIn(row.time_created),
      generatedTitle: title && !isDefaultTitle(title) ? title : undefined,
      cwd: asText(row.directory),
      subagentOf: asText(row.parent_id),
      parent: asText(row.fork_session_id),
      hasMessages: timeIn(row.last_message_at) !== undefined,
    },
  ];
  if (timeIn(row.time_archived)) events.push({ kind: "ended", continued: false });
  return { session: textOf(row.id), time: timeIn(row.last_message_at) ?? timeIn(row.time_created), events };
}

function stepEntry(item: JsonObject): TranscriptEntry {
  const [message, part, text] = [asObject(item.message), asObject(item.part), textOf(item.text).trim()];
  const [{ created, completed }, { start, end }] = [
    asObject(message.time),
    asObject(asObject(part.state).time),
  ];
  const entry = (time: Json | undefined, events: Event[]): TranscriptEntry => ({
    session: textOf(item.session),
    time: timeIn(time) ?? timeIn(created),
    key: () => asText(item.key),
    inherited: item.inherited === true,
    events,
  });
  if (item.step === "result") return entry(end, resultEvents(part));
  if (item.step === "call") {
    const [id, name] = [textOf(part.callID), textOf(part.tool)];
    const cwd = asText(asObject(message.path).cwd ?? item.cwd);
    const call = usualCall({ id, name, tool: TOOLS.get(name) }, asObject(asObject(part.state).input), cwd);
    return entry(start, text ? [{ kind: "reply", text, last: false }, call] : [call]);
  }
  if (message.role !== "user") return entry(completed, endEvents(message, text));
  return entry(created, text ? [{ kind: "prompt", text, by: item.isHeadless ? "script" : "person" }] : []);
}

/** A `patch` part also lists files, but among them are those that anyone else changed meanwhile. */
function resultEvents({ callID, tool, state }: JsonObject): Event[] {
  const { status, input, output, error, metadata } = asObject(state);
  const text = textOf(output ?? error);
  const failure = /^The user (?:rejected|dismissed|declined)/.test(text) ? "declined" : "failed";
  const outcome = status === "error" ? failure : asObject(metadata).exit ? "failed" : "ok";
  const result: Event = { kind: "result", id: textOf(callID), outcome, text };
  // A refusal ends the turn, unless it comes with a message.
  if (outcome === "declined" && !text.includes("feedback")) {
    return [result, { kind: "turn-end", outcome: "interrupted" }];
  }
  return tool === "todowrite" && outcome === "ok"
    ? [result, { kind: "tasks", tasks: tasksIn(asObject(input).todos) }]
    : [result];
}

function endEvents({ tokens, modelID, finish, error, summary }: JsonObject, text: string): Event[] {
  const { input, output, reasoning, cache } = asObject(tokens);
  const cached = tokensIn(asObject(cache).read) + tokensIn(asObject(cache).write);
  const events: Event[] = [
    {
      kind: "usage",
      model: asText(modelID),
      input: tokensIn(input) + cached,
      output: tokensIn(output) + tokensIn(reasoning),
    },
  ];
  if (summary === true && !error) return [...events, { kind: "compacted" }, { kind: "summary", text }];
  const last = !error && finish !== undefined && finish !== "tool-calls" && finish !== "unknown";
  if (text) events.push({ kind: "reply", text, last });
  const { name, data } = asObject(error);
  if (name === "MessageAbortedError") events.push({ kind: "turn-end", outcome: "interrupted" });
  else if (error) {
    events.push({ kind: "turn-end", outcome: "error", text: asText(asObject(data).message ?? name) });
  } else if (last && !text) events.push({ kind: "turn-end", outcome: "done" });
  return events;
}
