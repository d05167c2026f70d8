import { utc } from "../base/dates.ts";
import type { JsonObject } from "../base/json/value.ts";
import { type Process, type Processes, stillRunning } from "../harness/terminal/processes.ts";
import type { Binding } from "./binding.ts";

export const SAME_MOMENT_MS = 10_000;

/** All that the binding lines say of one session. */
export interface BoundSession {
  id: string;
  harness: string;
  /** Oldest first, and never empty. A headless run on an attended session adds none. */
  lines: Binding[];
  last: Binding;
  /** Only headless runs have had it. */
  headless: boolean;
  /** When any line, also a headless run's, last named it. */
  heardAt: number;
  ended: boolean;
  /** A line shows that somebody has used it. */
  used: boolean;
  /** An unused session that started in the same pane and moment as a resume. Without a transcript it is a phantom. */
  besideResume: boolean;
  /** The folder that it started in. */
  cwd?: string;
  transcriptPath?: string;
  derivedFrom?: string;
}

const isStart = (line: Binding, source?: string): boolean =>
  line.event === "session.start" && [undefined, line.source].includes(source);
export const isEnd = (line: Binding): boolean => line.event === "session.end";
export const isPrompt = (line: Binding): boolean => line.source === "prompt";

const isStartPromptOrEnd = (line: Binding): boolean => isStart(line) || isPrompt(line) || isEnd(line);
const isClearing = (line: Binding): boolean => isEnd(line) && line.source === "clear";

/** A session that starts beside such a line is a phantom, or the successor of a `/clear`. */
export const isResumeOrClear = (line: Binding): boolean => isStart(line, "resume") || isClearing(line);

function inSamePaneAndMoment(a: Binding, b: Binding): boolean {
  if (a.session_id === b.session_id || Math.abs(a.time - b.time) > SAME_MOMENT_MS) return false;
  if (a.tmux?.pane_id && b.tmux?.pane_id) {
    return a.tmux.pane_id === b.tmux.pane_id && a.tmux.socket === b.tmux.socket;
  }
  return a.pid !== undefined && a.pid === b.pid && a.role !== "service";
}

/** Being headless belongs to a process, not to an id: a headless run can resume a person's session. */
function attendedLines(lines: Binding[]): Binding[] {
  const roles = new Map<number | undefined, Binding["role"]>();
  return lines.filter(({ pid, role }) => {
    // An end line may be written when the arguments are gone. It is of the same process as the line before.
    if (role) roles.set(pid, role).set(undefined, role);
    return roles.get(pid) !== "headless";
  });
}

/**
 * `all` is every line of one session, oldest first. `neighboursOf` gives, oldest first, at least the lines of any
 * session within a moment of a line that pass `isResumeOrClear`.
 */
export function boundSession(
  all: Binding[],
  neighboursOf: (line: Binding) => Binding[],
): BoundSession | undefined {
  const attended = attendedLines(all);
  const lines = attended.length > 0 ? attended : all;
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return undefined;
  const used = lines.some((line) => isPrompt(line) || isStart(line, "compact"));
  const besideFirst = (): Binding[] => neighboursOf(first).filter((line) => inSamePaneAndMoment(line, first));
  const distance = (line: Binding): number => Math.abs(line.time - first.time);
  const [cleared] = isStart(first, "clear")
    ? besideFirst()
        .filter(isClearing)
        .sort((a, b) => distance(a) - distance(b))
    : [];
  return {
    id: last.session_id,
    harness: last.harness,
    lines,
    last,
    headless: attended.length === 0,
    heardAt: all.at(-1)?.time ?? last.time,
    ended: lines.findLast(isStartPromptOrEnd)?.event === "session.end",
    used,
    besideResume:
      !used &&
      lines.every((line) => isEnd(line) || isStart(line, "startup")) &&
      besideFirst().some((line) => isStart(line, "resume")),
    cwd: lines.find((line) => line.cwd)?.cwd,
    transcriptPath: lines.findLast((line) => line.transcript_path)?.transcript_path,
    derivedFrom: cleared?.session_id,
  };
}

/** The line with which a session last began to occupy the pane or the tmux name that `matches` tests for. */
export function takingLine(
  { lines }: BoundSession,
  matches: (line: Binding) => boolean,
): Binding | undefined {
  const there = lines.filter(matches);
  // An end line can be written after its successor's start.
  return there.findLast((line) => !isEnd(line)) ?? there.at(-1);
}

/** The latest binding line that names the session's process. A daemon's line counts only where no other has a pid. */
export function holderOf({ lines }: BoundSession): Binding | undefined {
  return lines.findLast(({ pid, role }) => pid && role !== "service") ?? lines.findLast(({ pid }) => pid);
}

export function processOf(session: BoundSession, processes: Processes): Process | undefined {
  const line = session.ended ? undefined : holderOf(session);
  return line && stillRunning(processes, { pid: line.pid, stamp: line.pid_stamp }, line.time);
}

/** A person's terminal gave it a prompt, whatever its transcript says of how it began. */
export function wasAttended({ lines }: BoundSession): boolean {
  return lines.some((line) => isPrompt(line) && line.attended);
}

/** Launch arguments stay out: they can hold secrets, and a record does not need them. */
export function bindingFacts({ harness, lines, last, cwd, derivedFrom }: BoundSession): JsonObject {
  const latest = <Value>(read: (line: Binding) => Value | undefined): Value | undefined =>
    lines.map(read).findLast((value) => value !== undefined);
  const [started, title] = [lines[0]?.time ?? last.time, lines.find((line) => line.title)?.title];
  const former = latest((line) => line.name?.former);
  return {
    harness,
    title,
    title_source: title && "prompt",
    tmux_session_name: latest((line) => line.tmux?.session),
    claude_session_name: latest((line) => line.name?.name),
    names: former?.length ? former : undefined,
    team: latest((line) => line.team?.id),
    started_at: utc(started),
    last_activity_at: utc((lines.findLast(isStartPromptOrEnd) ?? last).time),
    cwd,
    derived_from: derivedFrom,
  };
}
