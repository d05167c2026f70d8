import { asList, asObject, asText, type JsonObject, parseObject } from "../json/value.ts";
import { timeOf } from "../record/dates.ts";
import { digest } from "../render/digest.ts";
import { textOf } from "../transcript/harness.ts";
import { ASKS_A_PERSON, questionIn } from "../transcript/moments.ts";

/** Something that wakes a watcher. `key` is the same for every seat that sees it. */
export interface Wake {
  event: "idle" | "waiting" | "ended" | "died";
  key: string;
  time?: number;
  reply?: string;
  detail?: string;
}

/** What is carried from one line of a transcript to the next. */
export interface TurnState {
  reply?: string;
  /** The tool call that has no result yet. */
  call?: string;
  /** The message whose end was last reported. Later lines can tell of the same end. */
  ended?: string;
  /** A reply that ends the turn unless a tool call follows it. */
  unsettled?: Wake;
}

const keyOf = (line: JsonObject, text = ""): string =>
  asText(line.uuid) ?? `${asText(line.timestamp) ?? ""} ${digest(text)}`;

function called(state: TurnState, key: string, name: unknown, input: JsonObject, time?: number): Wake[] {
  [state.call, state.unsettled, state.ended] = [key, undefined, undefined];
  if (!ASKS_A_PERSON.has(name)) return [];
  return [
    { event: "waiting", key, time, reply: questionIn(input) ?? state.reply, detail: "it asked a question" },
  ];
}

export function settle(state: TurnState): Wake[] {
  const { unsettled } = state;
  state.unsettled = undefined;
  if (unsettled) state.ended ??= unsettled.key;
  return unsettled ? [unsettled] : [];
}

/** Older releases leave `stop_reason` null, and then only what follows shows that a reply was the last. */
function claudeLine(state: TurnState, line: JsonObject): Wake[] {
  if (line.isSidechain === true || line.forkedFrom || line.isMeta || line.isCompactSummary) return [];
  if (line.subtype === "turn_duration" || line.subtype === "stop_hook_summary") return settle(state);
  const message = asObject(line.message);
  const blocks = asList(message.content).map(asObject);
  const [text, time] = [asText(textOf(message.content).trim()), timeOf(line.timestamp)];
  const idle: Wake = { event: "idle", key: keyOf(line, text), time, reply: text };
  if (line.type === "user") {
    const finished = blocks.some(({ type }) => type === "tool_result") ? [] : settle(state);
    state.call = state.ended = undefined;
    const stopped = text?.startsWith("[Request interrupted");
    return [...finished, ...(stopped ? [{ ...idle, reply: state.reply, detail: "interrupted" }] : [])];
  }
  if (line.type !== "assistant") return [];
  state.reply = text ?? state.reply;
  const calls = blocks.filter(({ type }) => type === "tool_use");
  if (calls.length > 0 || message.stop_reason === "tool_use") {
    state.unsettled = undefined;
    return calls.flatMap(({ id, name, input }) =>
      called(state, asText(id) ?? idle.key, name, asObject(input), time),
    );
  }
  if (text === undefined || (message.id !== undefined && message.id === state.ended)) return [];
  state.unsettled = idle;
  if (!message.stop_reason) return [];
  state.ended = asText(message.id);
  return settle(state);
}

/** Older releases write no `task_complete`, and the oldest do not say which message is the final answer. */
function codexLine(state: TurnState, line: JsonObject): Wake[] {
  const item = asObject(line.payload);
  const [type, time] = [asText(item.type) ?? "", timeOf(line.timestamp)];
  const key =
    asText(item.call_id) ??
    keyOf(line, JSON.stringify(item.turn_id ?? item.last_agent_message ?? item.content));
  if (type === "task_started" || type === "user_message") {
    const finished = settle(state);
    state.reply = state.ended = undefined;
    return finished;
  }
  if (type === "agent_message") state.reply = asText(item.message) ?? state.reply;
  if (type === "message" && item.role === "assistant") {
    state.reply = textOf(item.content);
    if (item.phase !== "commentary") state.unsettled = { event: "idle", key, time, reply: state.reply };
    return item.phase === "final_answer" ? settle(state) : [];
  }
  if (type.endsWith("_call_output")) state.call = undefined;
  if (/^(?:function|custom_tool|local_shell)_call$/.test(type)) {
    const input = ASKS_A_PERSON.has(item.name) ? parseObject(textOf(item.arguments)) : undefined;
    return called(state, key, item.name, input ?? {}, time);
  }
  if (type.endsWith("_approval_request")) {
    return [{ event: "waiting", key, time, reply: state.reply, detail: "it asks for approval" }];
  }
  if (type !== "task_complete" && type !== "turn_aborted") return [];
  state.reply = asText(item.last_agent_message) ?? state.reply;
  const detail = type === "turn_aborted" ? "interrupted" : undefined;
  const wake: Wake = { event: "idle", key: state.unsettled?.key ?? key, time, reply: state.reply, detail };
  const wasTold = state.ended !== undefined && !state.unsettled;
  state.call = state.unsettled = state.ended = undefined;
  return wasTold ? [] : [wake];
}

/** A row of `messages`. */
function hermesRow(state: TurnState, { row, role, content, tool_calls, timestamp }: JsonObject): Wake[] {
  if (role !== "assistant") return [];
  const [key, time] = [`row ${Number(row)}`, Math.round(Number(timestamp) * 1000) || undefined];
  state.reply = asText(content) ?? state.reply;
  const calls = asList(parseObject(`{"calls":${asText(tool_calls) ?? "[]"}}`)?.calls);
  if (calls.length === 0) return asText(content) ? [{ event: "idle", key, time, reply: state.reply }] : [];
  return calls
    .map((call) => asObject(asObject(call).function ?? call))
    .flatMap((call) => called(state, key, call.name, parseObject(textOf(call.arguments)) ?? {}, time));
}

/** Takes one more line of a session into `state`, and gives what that line has finished. */
export function readTurnLine(harness: string, state: TurnState, line: JsonObject): Wake[] {
  return (harness === "codex" ? codexLine : harness === "hermes" ? hermesRow : claudeLine)(state, line);
}
