import { timeOf } from "../../base/dates.ts";
import { digest } from "../../base/digest.ts";
import { asObject, asText, isObject, type JsonObject, valueAt } from "../../base/json/value.ts";
import { timeInUuid } from "../../base/uuid.ts";
import { afterInjected, textOf, tokensIn } from "../content.ts";
import type { Event, Meta, TranscriptEntry } from "../conversation/event.ts";
import type { Parser } from "../harness.ts";
import { WAKE_TAG } from "../hooks.ts";
import { type Calls, changedFiles, commandOf, planIn, readCall, readFinished, readOutput } from "./calls.ts";

export const LINE_TYPES = new Set<unknown>(
  `session_meta turn_context compacted world_state token_usage_record inter_agent_communication_metadata`.split(
    " ",
  ),
);
/** The payloads of `event_msg` and `response_item` lines. */
export const PAYLOAD_TYPES = new Set<unknown>(
  `user_message item_completed task_started task_complete turn_aborted error context_compacted thread_name_updated
  patch_apply_end exec_command_end exec_approval_request apply_patch_approval_request collab_agent_spawn_end
  message function_call custom_tool_call local_shell_call function_call_output custom_tool_call_output
  agent_message agent_reasoning reasoning token_count thread_settings_applied thread_goal_updated additional_tools
  mcp_tool_call_end web_search_call web_search_end tool_search_call tool_search_output view_image_tool_call
  image_generation_call image_generation_end dynamic_tool_call_request dynamic_tool_call_response ghost_snapshot
  collab_agent_interaction_end collab_close_end collab_waiting_end sub_agent_activity guardian_assessment
  entered_review_mode exited_review_mode undo_completed`.split(/\s+/),
);
/** A fork's copy of its parent's lines is written in one go. */
const REPLAY_GAP_MS = 1000;

export const knows = (line: JsonObject): boolean =>
  LINE_TYPES.has(line.type) || PAYLOAD_TYPES.has(asObject(line.payload).type);

interface Reading extends Calls {
  session?: string;
  headless?: boolean;
  /** The time of the latest copied line, while a parent's lines are being replayed. */
  replayedAt?: number;
  /** Injected context is stored as user messages too. One counts only in a file that has no prompt events. */
  hasPromptEvents?: boolean;
  userMessage?: string;
  model?: string;
  /** A count of tokens is repeated whenever the rate limits change. */
  countedTotal?: string;
}

export function parser(session?: string): Parser {
  const reading: Reading = { session, open: new Map(), running: new Map() };
  return (line): TranscriptEntry | undefined => {
    const [payload, time] = [asObject(line.payload), timeOf(line.timestamp)];
    const events: Event[] = [];
    if (line.type === "session_meta") {
      reading.session ??= asText(payload.id);
      if (payload.id === reading.session) events.push(metaOf(reading, payload));
      else reading.replayedAt = time;
    } else if (reading.replayedAt !== undefined) {
      reading.replayedAt = isStillReplayed(reading, payload, time) ? time : undefined;
    }
    if (line.type === "turn_context") {
      Object.assign(reading, { cwd: asText(payload.cwd) ?? reading.cwd, model: asText(payload.model) });
    } else if (line.type === "compacted") {
      events.push({ kind: "compacted" }, ...summaryOf(textOf(payload.message)));
    } else readPayload(reading, payload, time, events);
    if (reading.session === undefined) return undefined;
    const inherited = reading.replayedAt !== undefined;
    return {
      session: reading.session,
      time,
      key: () => keyOf(line, payload),
      inherited,
      events,
    };
  };
}

function keyOf({ timestamp }: JsonObject, { turn_id, last_agent_message, content }: JsonObject): string {
  return `${asText(timestamp) ?? ""} ${digest(JSON.stringify(turn_id ?? last_agent_message ?? content) ?? "")}`;
}

/** A subagent's own first turn follows the parent's copied lines at once, and is told by the time in its UUID. */
function isStillReplayed(
  { session = "", replayedAt = 0 }: Reading,
  payload: JsonObject,
  time = Infinity,
): boolean {
  const turnBegan = payload.type === "task_started" ? timeInUuid(textOf(payload.turn_id)) : undefined;
  return time - replayedAt <= REPLAY_GAP_MS && !((turnBegan ?? 0) >= (timeInUuid(session) ?? Infinity));
}

/** `root` asks for the session at the top, where subagents have subagents. */
export function parentOfSubagent(meta: JsonObject, which: "root" | "nearest"): string | undefined {
  if (!isObject(meta.source)) return undefined;
  const root = which === "root" && meta.session_id !== meta.id ? meta.session_id : undefined;
  return asText(
    root ?? meta.parent_thread_id ?? valueAt(meta.source, ["subagent", "thread_spawn", "parent_thread_id"]),
  );
}

function metaOf(reading: Reading, meta: JsonObject): Meta {
  const git = asObject(meta.git);
  reading.cwd = asText(meta.cwd);
  reading.headless = meta.source === "exec";
  const source = isObject(meta.source) ? Object.keys(meta.source)[0] : asText(meta.source);
  return {
    kind: "meta",
    cwd: reading.cwd,
    branch: asText(git.branch),
    remoteUrl: asText(git.repository_url),
    // The daemon calls every client `vscode`, its own terminal program too.
    source: source === "vscode" && meta.originator === "codex-tui" ? "cli" : source,
    parent: asText(meta.forked_from_id) ?? asText(meta.parent_thread_id),
    subagentOf: parentOfSubagent(meta, "nearest"),
  };
}

/** Editors put open files, selections and attachments before the request. */
export function askedIn(prompt: string): string | undefined {
  const text = (prompt.split(/^## My request(?: for Codex)?:/m).at(-1) ?? "")
    .replace(/<\/?image\b[^>\n]{0,500}>/g, "")
    .trim();
  const typed = afterInjected(text);
  return /^(?:# AGENTS\.md|<skill>\s*<name>|Warning: apply_patch was requested)/.test(typed)
    ? undefined
    : asText(typed);
}

function addPrompt(reading: Reading, text: string | undefined, events: Event[]): void {
  reading.userMessage = undefined;
  if (text) events.push({ kind: "prompt", text, by: reading.headless ? "script" : "person" });
}

function readPayload(reading: Reading, payload: JsonObject, time: number | undefined, events: Event[]): void {
  const item = asObject(payload.item);
  // Newer releases report as items what older ones reported as events.
  switch (payload.type === "item_completed" ? item.type : payload.type) {
    case "user_message":
    case "UserMessage":
      reading.hasPromptEvents = true;
      if (textOf(payload.message ?? item.content).startsWith(`<${WAKE_TAG}>`)) events.push({ kind: "woken" });
      return addPrompt(reading, askedIn(textOf(payload.message ?? item.content)), events);
    case "message":
      return readMessage(reading, payload, events);
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
      addPrompt(reading, reading.userMessage, events);
      return void events.push(readCall(reading, payload, time), ...planIn(payload));
    case "function_call_output":
    case "custom_tool_call_output":
      return void events.push(...readOutput(reading, payload));
    case "patch_apply_end":
    case "exec_command_end":
      return void events.push(...readFinished(reading, payload, payload.started_at_ms));
    case "FileChange":
    case "CommandExecution":
      return void events.push(...readFinished(reading, item, payload.started_at_ms));
    case "exec_approval_request":
    case "apply_patch_approval_request": {
      const text = commandOf(payload.command) || changedFiles(reading, payload.changes).join("\n");
      return void events.push({ kind: "approval", id: textOf(payload.call_id), text });
    }
    case "token_count":
      return void events.push(...usageOf(reading, asObject(payload.info)));
    case "task_started":
      return void events.push({ kind: "turn-start" });
    case "task_complete": {
      const error = asText(asObject(payload.error).message);
      const text = error ?? asText(payload.last_agent_message);
      return void events.push({ kind: "turn-end", outcome: error ? "error" : "done", text });
    }
    case "turn_aborted":
      return void events.push({ kind: "turn-end", outcome: "interrupted" });
    case "error":
      return void events.push({ kind: "turn-end", outcome: "error", text: asText(payload.message) });
    case "context_compacted":
    case "ContextCompaction":
      return void events.push({ kind: "compacted" });
    case "thread_name_updated":
      return void events.push({ kind: "meta", customTitle: asText(payload.thread_name) });
    case "collab_agent_spawn_end":
    case "SubAgentActivity":
      return void events.push({ kind: "meta", child: asText(payload.new_thread_id ?? item.agent_thread_id) });
  }
}

function usageOf(reading: Reading, { total_token_usage, last_token_usage }: JsonObject): Event[] {
  const [total, last] = [JSON.stringify(total_token_usage), asObject(last_token_usage)];
  if (total === undefined || total === reading.countedTotal) return [];
  reading.countedTotal = total;
  return [
    {
      kind: "usage",
      model: reading.model,
      input: tokensIn(last.input_tokens),
      output: tokensIn(last.output_tokens),
    },
  ];
}

/** Its first line tells the model what follows. A compaction on the server leaves no text. */
function summaryOf(message: string): Event[] {
  const text = message.replace(/^Another language model started[^\n]*/, "").trim();
  return text ? [{ kind: "summary", text }] : [];
}

/** The oldest releases do not say which message is the final answer. */
function readMessage(reading: Reading, { role, content, phase }: JsonObject, events: Event[]): void {
  const text = textOf(content).trim();
  if (role === "user" && !reading.hasPromptEvents) reading.userMessage = askedIn(text) ?? reading.userMessage;
  if (role !== "assistant" || !text) return;
  addPrompt(reading, reading.userMessage, events);
  events.push({ kind: "reply", text, last: phase ? phase === "final_answer" : undefined });
}
