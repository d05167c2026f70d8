import {
  asObject,
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  parseObject,
  valueAt,
} from "../json/value.ts";
import { emptyTrace, type Harness, type Trace, textOf, widenSpan } from "./harness.ts";
import { resolveIn } from "./paths.ts";
import { readShellOutput, type ShellCall, shellCall } from "./shell.ts";

interface Reading {
  trace: Trace;
  /** The folder of the current turn. */
  cwd?: string;
  /** The first user message that is not injected context, for files without prompt events. */
  firstMessage?: string;
  pending: Map<unknown, { paths: string[]; shell?: ShellCall }>;
}

export const codex: Harness = {
  recognises: (line) => line.type === "session_meta" && typeof asObject(line.payload).id === "string",
  reader() {
    let reading: Reading | undefined;
    return {
      read(line) {
        const payload = asObject(line.payload);
        // Only the first session_meta is the file's own: a fork replays its parent's.
        reading ??= start(payload);
        widenSpan(reading.trace, line.timestamp);
        if (line.type === "turn_context") reading.cwd = asText(payload.cwd) ?? reading.cwd;
        if (line.type === "compacted" || payload.type === "context_compacted") reading.trace.compacted = true;
        if (line.type === "event_msg") readEvent(reading, payload);
        if (line.type === "response_item") readItem(reading, payload);
      },
      traces() {
        if (!reading) return [];
        const { trace, firstMessage } = reading;
        trace.titles.prompt ??= firstMessage;
        return [{ ...trace, used: Boolean(trace.titles.prompt ?? trace.lastReply) }];
      },
    };
  },
};

function start(meta: JsonObject): Reading {
  const git = asObject(meta.git);
  const trace: Trace = {
    ...emptyTrace("codex", asText(meta.id) ?? ""),
    cwd: asText(meta.cwd),
    branch: git.branch === "HEAD" ? undefined : asText(git.branch),
    remoteUrl: asText(git.repository_url),
    source: isObject(meta.source) ? Object.keys(meta.source)[0] : asText(meta.source),
    derivedFrom: asText(meta.forked_from_id) ?? asText(meta.parent_thread_id),
    headless: meta.source === "exec",
    subagentOf: isObject(meta.source)
      ? (asText(meta.parent_thread_id) ??
        asText(valueAt(meta.source, ["subagent", "thread_spawn", "parent_thread_id"])))
      : undefined,
  };
  return { trace, cwd: trace.cwd, pending: new Map() };
}

function readEvent(reading: Reading, event: JsonObject): void {
  const { trace } = reading;
  const item = asObject(event.item);
  if (event.type === "user_message") trace.titles.prompt ??= promptOf(event.message);
  if (item.type === "UserMessage") trace.titles.prompt ??= promptOf(item.content);
  if (event.type === "task_complete") trace.lastReply = asText(event.last_agent_message) ?? trace.lastReply;
  if (event.type === "thread_name_updated") trace.titles.custom = asText(event.thread_name);
  if (event.type === "patch_apply_end") {
    reading.pending.delete(event.call_id);
    if (event.success === true) addChanges(reading, event.changes);
  }
  if (item.type === "FileChange" && item.status === "completed") addChanges(reading, item.changes);
  const run = item.type === "CommandExecution" ? item : event.type === "exec_command_end" ? event : undefined;
  const shell = run && shellCall(textOf(run.command), asText(run.cwd) ?? reading.cwd);
  if (shell) readShellOutput(trace, shell, textOf(run.aggregated_output ?? run.stdout));
}

function addChanges({ trace, cwd }: Reading, changes: Json | undefined): void {
  for (const [path, change] of entriesOf(asObject(changes))) {
    trace.files.add(resolveIn(cwd, path));
    const movedTo = asText(asObject(change).move_path);
    if (movedTo) trace.files.add(resolveIn(cwd, movedTo));
  }
}

function promptOf(content: Json | undefined): string | undefined {
  // The editor puts open files and selections before the request.
  const text = textOf(content).split("## My request for Codex:").at(-1)?.trim() ?? "";
  return /^(?:<[a-z]+[_ -][\w -]+>|# AGENTS\.md)/.test(text) ? undefined : asText(text);
}

function readItem(reading: Reading, item: JsonObject): void {
  if (item.type === "message" && item.role === "assistant") reading.trace.lastReply = textOf(item.content);
  if (item.type === "message" && item.role === "user") reading.firstMessage ??= promptOf(item.content);
  if (item.type === "function_call" || item.type === "custom_tool_call" || item.type === "local_shell_call") {
    noteCall(reading, item);
  }
  if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
    noteOutput(reading, item);
  }
}

function noteCall(reading: Reading, item: JsonObject): void {
  const args = embeddedObject(item.arguments ?? item.input) ?? asObject(item.action);
  const text = textOf(args.patch ?? args.input ?? args.command ?? args.cmd ?? item.input);
  const folder = asText(args.workdir) ? resolveIn(reading.cwd, textOf(args.workdir)) : reading.cwd;
  const patches = item.name === "apply_patch" || text.includes("apply_patch");
  const headers = patches ? text.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm) : [];
  const paths = [...headers].map(([, path = ""]) => resolveIn(folder, path.trim()));
  const shell = item.name === "apply_patch" ? undefined : shellCall(text, folder);
  if (shell || paths.length > 0) reading.pending.set(item.call_id, { paths, shell });
}

function noteOutput({ trace, pending }: Reading, item: JsonObject): void {
  const call = pending.get(item.call_id);
  if (!call) return;
  pending.delete(item.call_id);
  const wrapped = embeddedObject(item.output);
  const output = textOf(wrapped?.output ?? item.output);
  if (call.shell) readShellOutput(trace, call.shell, output);
  const succeeded =
    asObject(wrapped?.metadata).exit_code === 0 || /^(?:Success\b|Exit code: 0$)/m.test(output);
  if (succeeded) for (const path of call.paths) trace.files.add(path);
}

function embeddedObject(value: Json | undefined): JsonObject | undefined {
  return typeof value === "string" && value.startsWith("{") ? parseObject(value) : undefined;
}
