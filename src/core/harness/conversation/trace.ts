import { isBelow } from "../../base/paths.ts";
import type { Call, Event, Meta, Prompt, Result, TranscriptEntry } from "./event.ts";
import { type GitStep, gitSteps, MAY_COMMIT, type PrintedCommit, printedCommits } from "./git-commands.ts";
import { ownWords } from "./own-words.ts";
import { MAY_NAME_REPO, mayNameModule, type RepoSign, repoSignsIn } from "./repo-signs.ts";
import { shellCommandsIn } from "./shell.ts";
import { issuesTouchedBy, MAY_SHIP, type Published, publishedBy, type TouchedIssue } from "./shipped.ts";
import { addToStory, type Story } from "./story.ts";
import { readTurns, type TurnState } from "./turns.ts";

/** How many characters of a command and of its output are kept, to tell which commit it made. */
const MAX_KEPT = 4000;

/** A shell command that may have made commits. */
export interface CommitAttempt {
  steps: GitStep[];
  command: string;
  output: string;
  printed: PrintedCommit[];
  ok: boolean;
  from?: number;
  to?: number;
}

/** What a conversation says about one session. */
export interface Trace {
  harness: string;
  id: string;
  /** The file is a subagent's, and `id` is its parent's. */
  subagentOnly: boolean;
  /** A name that a person gave, one that the harness made, the first prompt, and a fork's parent's. `plan` is the heading of a plan that was the first prompt. */
  titles: { custom?: string; generated?: string; prompt?: string; plan?: string; inherited?: string };
  name?: string;
  cwd?: string;
  projectFolder?: string;
  /** Every branch that it stood on, in order. */
  branches: Set<string>;
  branch?: string;
  /** When it last changed a file of its project, and on which branch. */
  lastEdit?: { time?: number; branch?: string };
  repoSigns: RepoSign[];
  remoteUrl?: string;
  source?: string;
  derivedFrom?: string;
  subagentOf?: string;
  children: Set<string>;
  /** Somebody gave it a prompt, or it answered. */
  used?: boolean;
  prompts: Record<Prompt["by"], number>;
  /** Known only where the harness notes it. `continued` means under a new id. */
  ending?: "ended" | "continued";
  compacted?: boolean;
  story: Story;
  turn: TurnState;
  /** Of the lines that a subagent wrote under this id. */
  subagentTurn: TurnState;
  usage: { models: Set<string>; input: number; output: number };
  /** The calls that have no result yet, oldest first. */
  openCalls: Map<string, { call: Call; time?: number; attempt?: CommitAttempt }>;
  firstTime?: number;
  lastTime?: number;
  files: Set<string>;
  commitAttempts: CommitAttempt[];
  published: Published[];
  issues: TouchedIssue[];
  /** The parent's issues, which a harness repeats in a fork and which are not the fork's own. */
  parentsIssues: TouchedIssue[];
}

export function emptyTrace(harness: string, id: string): Trace {
  return {
    harness,
    id,
    subagentOnly: false,
    titles: {},
    branches: new Set(),
    repoSigns: [],
    children: new Set(),
    prompts: { person: 0, program: 0, script: 0 },
    openCalls: new Map(),
    files: new Set(),
    commitAttempts: [],
    published: [],
    issues: [],
    parentsIssues: [],
    story: { issues: [] },
    turn: {},
    subagentTurn: {},
    usage: { models: new Set(), input: 0, output: 0 },
  };
}

/** Whether it ran with no person present. A program that comes back with a second prompt is taken for an editor with a person behind it. */
export function isHeadless({ prompts: { person, program, script } }: Trace): boolean {
  return person === 0 && program < 2 && program + script > 0;
}

export function addEntry(traces: Map<string, Trace>, harness: string, entry: TranscriptEntry): void {
  let trace = traces.get(entry.session);
  if (!trace) {
    trace = { ...emptyTrace(harness, entry.session), subagentOnly: true };
    traces.set(entry.session, trace);
  }
  const { time, subagent, inherited } = entry;
  if (!subagent) trace.subagentOnly = false;
  if (time !== undefined) {
    // Timestamps come out of order.
    trace.firstTime = Math.min(trace.firstTime ?? time, time);
    trace.lastTime = Math.max(trace.lastTime ?? time, time);
  }
  for (const event of entry.events) {
    if (event.kind === "call") addCall(trace, event, time);
    else if (event.kind === "result") addResult(trace, event, time);
    else if (event.kind === "usage") addUsage(trace, event);
    else if (!subagent) addOwnEvent(trace, event);
    if (!subagent) addToStory(trace.story, event, time);
  }
  if (subagent) readTurns(trace.subagentTurn, { ...entry, subagent: false });
  else readTurns(trace.turn, entry);
  if (inherited) forgetParentsWork(trace);
}

function addOwnEvent(trace: Trace, event: Exclude<Event, Call | Result>): void {
  switch (event.kind) {
    case "meta":
      return addMeta(trace, event);
    case "prompt":
      if (trace.titles.prompt === undefined) trace.titles.plan = event.title;
      trace.titles.prompt ??= event.title ?? (ownWords(event.text) || undefined);
      trace.prompts[event.by]++;
      trace.used = true;
      trace.ending = undefined;
      return;
    case "reply":
      trace.used = true;
      return;
    case "turn-end":
      trace.used ||= event.text !== undefined;
      return;
    case "pull-request":
      if (
        !trace.parentsIssues.some(({ repo, number }) => repo === event.repo && number === `${event.number}`)
      ) {
        trace.issues.push({ repo: event.repo, number: `${event.number}`, role: "updated" });
        trace.repoSigns.push({ repo: event.repo, source: "pull-request" });
      }
      return;
    case "compacted":
      trace.compacted = true;
      return;
    case "copied-so-far":
      return forgetParentsWork(trace);
    case "ended":
      trace.ending = event.continued ? "continued" : "ended";
  }
}

function addMeta(trace: Trace, meta: Meta): void {
  if (trace.cwd === undefined) [trace.cwd, trace.projectFolder] = [meta.cwd, meta.projectFolder];
  if (meta.branch && meta.branch !== "HEAD") trace.branches.add((trace.branch = meta.branch));
  trace.remoteUrl ??= meta.remoteUrl;
  trace.source ??= meta.source;
  if (meta.customTitle !== undefined) trace.titles.custom = meta.customTitle ?? undefined;
  trace.titles.generated = meta.generatedTitle ?? trace.titles.generated;
  if (meta.name !== undefined) trace.name = meta.name ?? undefined;
  // A fork of a fork names each ancestor in turn, and the last is its parent.
  trace.derivedFrom = meta.parent ?? trace.derivedFrom;
  trace.subagentOf ??= meta.subagentOf;
  if (meta.child) trace.children.add(meta.child);
  trace.used ||= meta.hasMessages;
  if (meta.startedAt) trace.firstTime = Math.min(trace.firstTime ?? Infinity, meta.startedAt);
}

function addUsage({ usage }: Trace, { model, input, output }: Extract<Event, { kind: "usage" }>): void {
  if (model) usage.models.add(model);
  usage.input += input;
  usage.output += output;
}

function addCall(trace: Trace, call: Call, time: number | undefined): void {
  trace.used = true;
  trace.openCalls.set(call.id, { call, time: call.startedAt ?? time });
}

function addResult(trace: Trace, { id, outcome, text, paths = [] }: Result, time: number | undefined): void {
  const open = trace.openCalls.get(id);
  if (!open) return;
  if (outcome !== "running") trace.openCalls.delete(id);
  const { call } = open;
  for (const path of paths) trace.files.add(path);
  if (outcome === "ok" && (call.tool === "write" || call.tool === "shell")) {
    for (const path of call.paths) trace.files.add(path);
  }
  const edited = outcome === "ok" && call.tool === "write" ? call.paths : [];
  if (edited.some((path) => isBelow(trace.cwd ?? "", path))) trace.lastEdit = { time, branch: trace.branch };
  if (call.tool !== "shell") return;
  const mayTell = [MAY_COMMIT, MAY_SHIP, MAY_NAME_REPO].some((may) => may.test(call.text));
  if (!mayTell && !mayNameModule(text)) return;
  // A command can commit or publish and then fail at its next step, so its output is read either way.
  const all = shellCommandsIn(call.text, call.folder);
  trace.published.push(...publishedBy(all, text, outcome === "ok").map(copyOf));
  trace.issues.push(...issuesTouchedBy(all, text, outcome === "ok").map(copyOf));
  trace.repoSigns.push(...repoSignsIn(all, text).map(copyOf));
  const steps = gitSteps(all).map(copyOf);
  if (steps.length === 0) return;
  if (!open.attempt) {
    const command = copyOf(call.text.slice(0, MAX_KEPT));
    open.attempt = { steps, command, output: "", printed: [], ok: false, from: open.time };
    trace.commitAttempts.push(open.attempt);
  }
  open.attempt.printed.push(...printedCommits(text).map(copyOf));
  open.attempt.output = copyOf((open.attempt.output + text).slice(-MAX_KEPT));
  open.attempt.ok = outcome === "ok";
  open.attempt.to = time;
}

/** A slice of a string keeps the whole of it in memory, and a command's output can be megabytes. */
const copyOf = <Value>(value: Value): Value => structuredClone(value);

/** Copied history comes first, so all that has been counted up to here is the parent's. Its task list goes on. */
function forgetParentsWork(trace: Trace): void {
  const { titles, story, branches, issues, parentsIssues } = trace;
  const { children, prompts, usage, files } = emptyTrace(trace.harness, trace.id);
  parentsIssues.push(...issues);
  titles.inherited ??= titles.prompt;
  titles.prompt = titles.plan = trace.firstTime = trace.lastTime = undefined;
  trace.used = trace.compacted = trace.lastEdit = undefined;
  Object.assign(trace, { children, prompts, usage, files, commitAttempts: [], published: [], issues: [] });
  trace.branches = new Set([...branches].slice(-1));
  trace.story = { issues: [], tasks: story.tasks };
}
