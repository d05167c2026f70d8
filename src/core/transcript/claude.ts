import { asList, asObject, asText, type JsonObject } from "../json/value.ts";
import { isRepoName } from "../ledger/repo-name.ts";
import { emptyTrace, type Harness, type Trace, textOf, widenSpan } from "./harness.ts";
import { resolveIn } from "./paths.ts";
import { readShellOutput, type ShellCall, shellCall } from "./shell.ts";

const WRITE_TOOLS = new Set<unknown>(["Write", "Edit", "MultiEdit", "NotebookEdit"]);
const HOUSEKEEPING =
  /^\/(?:clear|compact|model|exit|quit|resume|rename|status|config|effort|login|permissions|add-dir|fork|branch|mcp|plugin)$/;

/** Tool calls that wait for their result: a path to be written, or a command. */
type Pending = Map<unknown, string | ShellCall>;

export const claude: Harness = {
  recognises: (line) => typeof line.sessionId === "string" && typeof line.type === "string",
  reader() {
    const traces = new Map<string, Trace>();
    const pending: Pending = new Map();
    return {
      read(line) {
        const id = asText(line.sessionId);
        if (!id) return;
        const trace = traces.get(id) ?? { ...emptyTrace("claude", id), subagentOnly: true };
        traces.set(id, trace);
        readLine(trace, line, pending);
      },
      traces: () => [...traces.values()],
    };
  },
};

function readLine(trace: Trace, line: JsonObject, pending: Pending): void {
  const parent = asText(asObject(line.forkedFrom).sessionId);
  if (line.isSidechain !== true) readOwnLine(trace, line, parent !== undefined);
  if (parent) {
    // History copied into a fork is the parent's work.
    trace.derivedFrom = parent;
    return;
  }
  widenSpan(trace, line.timestamp);
  for (const block of asList(asObject(line.message).content).map(asObject)) {
    if (block.type === "tool_use") noteCall(block, asText(line.cwd), pending);
    if (block.type === "tool_result") noteResult(trace, block, pending);
  }
}

// `summary` lines are skipped: they describe other files.
function readOwnLine(trace: Trace, line: JsonObject, copied: boolean): void {
  trace.subagentOnly = false;
  trace.cwd ??= asText(line.cwd);
  trace.source ??= asText(line.entrypoint);
  if (line.gitBranch !== "HEAD") trace.branch ??= asText(line.gitBranch);
  if (line.type === "custom-title") trace.titles.custom = trace.name = asText(line.customTitle);
  if (line.type === "ai-title") trace.titles.generated = asText(line.aiTitle);
  if (line.type === "agent-name") trace.name ??= asText(line.agentName);
  trace.headless = trace.source?.startsWith("sdk");
  if (copied) return;
  if (line.isCompactSummary || line.subtype === "compact_boundary") trace.compacted = true;
  if (line.type === "assistant") {
    trace.lastReply = asText(textOf(asObject(line.message).content)) ?? trace.lastReply;
  }
  if (line.type === "pr-link" && isRepoName(line.prRepository)) {
    const number = Number(line.prNumber);
    if (Number.isSafeInteger(number) && number > 0) trace.pullRequests.add(`${line.prRepository}#${number}`);
  }
  if (line.type === "user" && !line.isMeta && !line.isCompactSummary) trace.titles.prompt ??= promptOf(line);
  trace.used ||= line.type === "assistant" || trace.titles.prompt !== undefined;
}

function promptOf(line: JsonObject): string | undefined {
  const { content } = asObject(line.message);
  for (const block of Array.isArray(content) ? content : [content]) {
    const text = textOf(block).trim();
    const command = /<command-name>([^<]*)</.exec(text)?.[1];
    if (command && !HOUSEKEEPING.test(command)) {
      return `${command} ${/<command-args>([^<]*)</.exec(text)?.[1] ?? ""}`;
    }
    if (text && !/^(?:<[a-z]+[_-][\w-]+>|Caveat: The messages below|\[Request interrupted)/.test(text)) {
      return text;
    }
  }
  return undefined;
}

function noteCall(block: JsonObject, cwd: string | undefined, pending: Pending): void {
  const input = asObject(block.input);
  const path = WRITE_TOOLS.has(block.name)
    ? (asText(input.file_path) ?? asText(input.notebook_path))
    : undefined;
  const call = path
    ? resolveIn(cwd, path)
    : block.name === "Bash" && shellCall(asText(input.command) ?? "", cwd);
  if (call) pending.set(block.id, call);
}

function noteResult(trace: Trace, block: JsonObject, pending: Pending): void {
  const call = pending.get(block.tool_use_id);
  pending.delete(block.tool_use_id);
  // A command can commit and then fail at its next step, so its output is read either way.
  if (typeof call === "object") readShellOutput(trace, call, textOf(block.content));
  else if (call && block.is_error !== true) trace.files.add(call);
}
