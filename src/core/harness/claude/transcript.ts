import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, type JsonObject } from "../../base/json/value.ts";
import { resolveIn } from "../../base/paths.ts";
import { inputDetails, questionIn, subjectOf, tasksIn, textOf, tokensIn } from "../content.ts";
import type { Call, Event, Meta, Result, TranscriptEntry } from "../conversation/event.ts";
import type { Parser } from "../harness.ts";
import { promptedBy } from "./launch.ts";
import { commandIn, planIn, summaryIn, typedIn } from "./prompts.ts";
import { isDerivedName } from "./registry.ts";

/** `api-request` lines hold copies of messages, and are not read. */
export const LINE_TYPES = new Set<unknown>(
  `user assistant system attachment custom-title ai-title agent-name pr-link continued-in
  summary last-prompt mode permission-mode progress queue-operation cost-state tools-used call-started
  file-history-snapshot file-history-delta worktree-state relocated atis-latch bridge-session frame-link
  api-request api-request-blob api-request-route api-request-shape started result`.split(/\s+/),
);

const TOOLS = new Map<unknown, Call["tool"]>([
  ...["Write", "Edit", "MultiEdit", "NotebookEdit"].map((name) => [name, "write"] as const),
  ["Read", "read"],
  ["Bash", "shell"],
  ["AskUserQuestion", "ask"],
  ["ExitPlanMode", "ask"],
]);
const OWN_WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\].*/;
const PLAN_FILE = /[/\\]\.claude[/\\]plans[/\\][^/\\]+\.md$/;

interface Reading {
  /** The place last reported, so that a line that repeats it yields no event. */
  place?: { cwd?: string; branch?: string; source?: string };
  /** A slash command is a prompt only if the model answers it. The built-in ones get no answer. */
  command?: string;
  customTitle?: string;
  /** A move to the background stores even an automatic name as the agent's, and only later lines show it to be one. */
  agentName?: string;
  generatedTitle?: string;
  cwd?: string;
  /** `/clear` hands the name on to a session that is about something else. */
  carriedTitle?: string;
  /** The plan is written to a file, and the call that asks for its approval may not repeat it. */
  plan?: { path?: string; text?: string };
  tasks: TaskList;
  /** Each part of a message repeats the usage of the message so far. */
  counted?: { message: unknown; input: number; output: number };
}

export function parser(): Parser {
  const readings = new Map<string, Reading>();
  // A `summary` line names no session, and is about another file unless the message that it names is in this one.
  const [summaries, sessionOfMessage] = [new Map<unknown, string>(), new Map<unknown, string>()];
  return (line): TranscriptEntry | undefined => {
    if (line.type === "summary" && asText(line.leafUuid)) summaries.set(line.leafUuid, textOf(line.summary));
    const session = asText(line.sessionId) ?? sessionOfMessage.get(line.leafUuid);
    if (!session) return undefined;
    if (line.type === "assistant" || line.type === "user") sessionOfMessage.set(line.uuid ?? "", session);
    const subagent = line.isSidechain === true;
    const key = subagent ? `${session} subagent` : session;
    const reading: Reading = readings.get(key) ?? { tasks: { byId: new Map(), calls: new Map() } };
    readings.set(key, reading);
    const events: Event[] = [];
    if (!subagent) readPlace(reading, line, events);
    const generatedTitle = summaries.get(line.leafUuid ?? line.uuid);
    if (generatedTitle && !reading.generatedTitle) events.push({ kind: "meta", generatedTitle });
    if (line.type === "assistant") readAssistant(reading, line, events);
    else if (line.type === "user") readUser(reading, line, events);
    else readOther(reading, line, events);

    // Older releases mark each line that a fork copied. Newer ones mark only the replies. `session_id` is no
    // guide: after /clear a session's own lines keep the former id there.
    const marked = asText(asObject(line.forkedFrom).sessionId);
    const parent = marked ?? asText(line.requestSessionId);
    const isCopy = parent !== undefined && parent !== session && !subagent;
    if (isCopy) events.push({ kind: "meta", parent }, { kind: "copied-so-far" });
    const inherited = isCopy || marked !== undefined;
    return {
      session,
      time: timeOf(line.timestamp),
      key: () => asText(line.uuid),
      subagent,
      inherited,
      events,
    };
  };
}

function readPlace(reading: Reading, line: JsonObject, events: Event[]): void {
  const [cwd, branch, source] = [asText(line.cwd), asText(line.gitBranch), asText(line.entrypoint)];
  const { place } = reading;
  const isRepeated = place?.cwd === cwd && place?.branch === branch && place?.source === source;
  if (isRepeated || !(cwd ?? branch ?? source)) return;
  reading.place = { cwd, branch, source };
  const projectFolder = cwd && OWN_WORKTREE.test(cwd) ? cwd.replace(OWN_WORKTREE, "") : undefined;
  events.push({ kind: "meta", cwd, projectFolder, branch, source });
  reading.cwd ??= cwd;
  if (reading.agentName) events.push(agentNameOf(reading));
}

function agentNameOf({ agentName, customTitle, generatedTitle, cwd }: Reading): Meta {
  const isAutomatic = agentName === generatedTitle || isDerivedName(agentName, cwd);
  return { kind: "meta", name: customTitle ?? (isAutomatic ? null : agentName) };
}

function readAssistant(reading: Reading, line: JsonObject, events: Event[]): void {
  const { content, stop_reason, id, model, usage } = asObject(line.message);
  const text = textOf(content).trim();
  if (line.isApiErrorMessage) events.push({ kind: "turn-end", outcome: "error", text });
  // Claude Code's own words, such as "No response requested."
  if (line.isApiErrorMessage || model === "<synthetic>") return;
  if (reading.command) {
    events.push({ kind: "prompt", text: reading.command, by: promptedBy(asText(line.entrypoint)) });
  }
  reading.command = undefined;
  const calls = asList(content)
    .map(asObject)
    .filter(({ type }) => type === "tool_use");
  // Older releases leave `stop_reason` null.
  const last = calls.length > 0 || stop_reason === "tool_use" ? false : stop_reason ? true : undefined;
  if (text) events.push({ kind: "reply", text, last, message: asText(id) });
  for (const block of calls) {
    events.push(callOf(reading, block, asText(line.cwd)));
    noteTaskCall(reading.tasks, block);
    if (block.name === "TaskStop") {
      events.push({ kind: "job-end", job: textOf(asObject(block.input).task_id) });
    }
  }
  if (usage) events.push(usageOf(reading, id, asText(model), asObject(usage)));
}

function usageOf(reading: Reading, message: unknown, model: string | undefined, usage: JsonObject): Event {
  const before = message !== undefined && reading.counted?.message === message ? reading.counted : undefined;
  const cached = tokensIn(usage.cache_creation_input_tokens) + tokensIn(usage.cache_read_input_tokens);
  const [input, output] = [tokensIn(usage.input_tokens) + cached, tokensIn(usage.output_tokens)];
  reading.counted = { message, input, output };
  return {
    kind: "usage",
    model,
    input: input - (before?.input ?? 0),
    output: output - (before?.output ?? 0),
  };
}

function callOf(reading: Reading, block: JsonObject, folder: string | undefined): Call {
  const input = asObject(block.input);
  const file = asText(input.file_path) ?? asText(input.notebook_path);
  const content = asText(input.new_string ?? input.content);
  const isPlan = file !== undefined && (file === reading.plan?.path || PLAN_FILE.test(file));
  if (isPlan && block.name === "Write") reading.plan = { path: file, text: content };
  const tool = (!isPlan && TOOLS.get(block.name)) || "other";
  const call: Call = {
    kind: "call",
    id: textOf(block.id),
    tool,
    name: textOf(block.name),
    text: file ?? subjectOf(input),
    paths: file ? [resolveIn(folder, file)] : [],
    folder,
    content,
  };
  if (block.name === "ExitPlanMode") {
    return { ...call, text: asText(input.plan) ?? reading.plan?.text ?? "", isPlan: true };
  }
  return { ...call, ...(tool === "ask" ? questionIn(input) : { details: inputDetails(tool, input) }) };
}

function readUser(reading: Reading, line: JsonObject, events: Event[]): void {
  const { content } = asObject(line.message);
  if (line.isCompactSummary) {
    events.push({ kind: "compacted" }, { kind: "summary", text: summaryIn(textOf(content)) });
  }
  if (line.isCompactSummary || line.isMeta) return;
  const asked: string[] = [];
  for (const block of Array.isArray(content) ? content : [content]) {
    if (asObject(block).type === "tool_result") {
      events.push(
        resultOf(asObject(block), asObject(line.toolUseResult)),
        ...tasksAfter(reading.tasks, asObject(block)),
      );
      continue;
    }
    const text = textOf(block).trim();
    if (text.startsWith("[Request interrupted")) events.push({ kind: "turn-end", outcome: "interrupted" });
    if (text.startsWith("<task-notification>")) events.push({ kind: "turn-start" }, ...jobsEndedIn(text));
    if (typedIn(text)) asked.push(typedIn(text));
    reading.command = commandIn(text);
    if (reading.command === "/clear" && reading.customTitle) {
      reading.carriedTitle = reading.customTitle;
      events.push({ kind: "meta", customTitle: null });
    }
  }
  if (asked.length > 0) addPrompt(asked.join("\n"), line, events);
}

function addPrompt(text: string, line: JsonObject, events: Event[]): void {
  const plan = planIn(text);
  if (plan?.plannedIn) events.push({ kind: "meta", parent: plan.plannedIn });
  const by = asObject(line.origin).kind === "human" ? "person" : promptedBy(asText(line.entrypoint));
  events.push({ kind: "prompt", text, title: plan?.title, by });
}

function resultOf(block: JsonObject, details: JsonObject): Result {
  const text = textOf(block.content);
  const failure = text.startsWith("The user doesn't want to") ? "declined" : "failed";
  const isRunning = details.backgroundTaskId !== undefined;
  return {
    kind: "result",
    id: textOf(block.tool_use_id),
    outcome: block.is_error === true ? failure : isRunning ? "running" : "ok",
    text,
    paths: asList(asObject(details.bashEditDiff).changedFiles).flatMap((path) => asText(path) ?? []),
    job: asText(details.isAsync ? details.agentId : details.backgroundTaskId),
  };
}

function jobsEndedIn(notification: string): Event[] {
  return [...notification.matchAll(/<task-id>([^<]*)</g)].map(([, job = ""]) => ({ kind: "job-end", job }));
}

function readOther(reading: Reading, line: JsonObject, events: Event[]): void {
  const meta = (fields: Omit<Meta, "kind">): number => events.push({ kind: "meta", ...fields });
  if (line.type === "custom-title") {
    const name = (reading.customTitle = asText(line.customTitle));
    meta({ name, customTitle: name === reading.carriedTitle ? undefined : name });
  }
  if (line.type === "ai-title") meta({ generatedTitle: (reading.generatedTitle = asText(line.aiTitle)) });
  if (line.type === "agent-name") {
    reading.agentName = asText(line.agentName);
    events.push(agentNameOf(reading));
  }
  if (line.type === "continued-in") events.push({ kind: "ended", continued: true });
  if (line.type === "pr-link") {
    events.push({
      kind: "pull-request",
      repo: textOf(line.prRepository),
      number: Number(asNumeral(line.prNumber)),
    });
  }
  if (line.subtype === "compact_boundary") events.push({ kind: "compacted" });
  if (line.subtype === "away_summary") {
    events.push({ kind: "summary", text: summaryIn(textOf(line.content)) });
  }
  if (line.subtype === "local_command") reading.command = undefined;
  if (line.subtype === "turn_duration") {
    events.push({ kind: "turn-end", outcome: line.pendingBackgroundAgentCount ? "delegated" : "done" });
  }
  const { type, prompt, planFilePath } = asObject(line.attachment);
  if (planFilePath) reading.plan = { ...reading.plan, path: asText(planFilePath) };
  if (type === "queued_command") events.push(...jobsEndedIn(textOf(prompt)));
  // What a person typed in the middle of a turn.
  const typed = type === "queued_command" && typedIn(textOf(prompt));
  if (typed) addPrompt(typed, line, events);
}

const asNumeral = (value: unknown): unknown => (typeof value === "object" ? undefined : value);

/** TodoWrite gives the whole list. TaskCreate and TaskUpdate each change one task, whose number only the result gives. */
interface TaskList {
  byId: Map<string, JsonObject>;
  /** The calls that count once their result says that they worked. */
  calls: Map<unknown, JsonObject>;
}

function noteTaskCall({ calls }: TaskList, call: JsonObject): void {
  if (call.name === "TodoWrite" || call.name === "TaskCreate" || call.name === "TaskUpdate") {
    calls.set(call.id, call);
  }
}

function tasksAfter({ byId, calls }: TaskList, result: JsonObject): Event[] {
  const call = calls.get(result.tool_use_id);
  calls.delete(result.tool_use_id);
  if (!call || result.is_error === true) return [];
  const { todos, taskId, subject, status } = asObject(call.input);
  if (call.name === "TodoWrite") return [{ kind: "tasks", tasks: tasksIn(todos) }];
  const id = asText(taskId) ?? /#(\d+)/.exec(textOf(result.content))?.[1] ?? `${byId.size + 1}`;
  const known = byId.get(id);
  byId.set(id, { subject: subject ?? known?.subject, status: status ?? known?.status });
  return [{ kind: "tasks", tasks: tasksIn([...byId.values()]) }];
}
