import { groupBy } from "../../../core/base/group.ts";
import { once } from "../../../core/base/once.ts";
import type { Processes } from "../../../core/harness/terminal/processes.ts";
import type { Binding } from "../../../core/machine/binding.ts";
import {
  type BoundSession,
  boundSession,
  isResumeOrClear,
  processOf,
  SAME_MOMENT_MS,
  takingLine,
} from "../../../core/machine/bound-sessions.ts";
import { type BoundSessions, isAbout } from "../../../core/machine/machine.ts";
import { idKey } from "../../../core/record/id.ts";
import { existingBindingsFile } from "../../../io/base/binding-files.ts";
import { statOf } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { readBindingLines, type Unreadable } from "./binding-lines.ts";

/** Every session that a binding line of this machine names, headless runs and phantoms included. */
interface AllSessions {
  get(id: string): BoundSession | undefined;
  /** Those that run in one of these processes. The one with the newest line comes first. */
  ofProcesses(processes: Processes): BoundSession[];
}

export interface Bindings {
  sessions: AllSessions;
  bound: BoundSessions;
  unreadable: Unreadable[];
}

/** A phantom is an id that a harness announces while it resumes another session, and that never gets a transcript. */
const isPhantom = ({ besideResume, transcriptPath }: BoundSession): boolean =>
  besideResume && !(transcriptPath && statOf(transcriptPath));

const isBound = (session: BoundSession | undefined): session is BoundSession =>
  session !== undefined && !session.headless && !isPhantom(session);

export function readBindings(host: Host): Bindings {
  const theirs = readBindingLines(host, existingBindingsFile(host), false);
  const ours = readBindingLines(host, machinePath(host, "bindings"), true);
  const hostIsOurs = new Map<string | undefined, boolean>();
  const isLocal = (line: Binding): boolean =>
    once(hostIsOurs, line.host, () => isThisMachine(host, line.host));
  const lines = [...theirs.lines, ...ours.lines].filter(isLocal);
  const get = sessionFinder(lines);
  const sessionsOf = (some: Binding[]): BoundSession[] => [
    ...new Set(some.flatMap((line) => get(line.session_id) ?? [])),
  ];
  const newestFirst = (some: Binding[]): Binding[] => inOrder(some).reverse();

  // Each pane asks about the same processes.
  const running = new Map<Processes, BoundSession[]>();
  const ofProcesses = (processes: Processes): BoundSession[] =>
    once(running, processes, () =>
      sessionsOf(newestFirst(lines.filter(({ pid }) => processes.has(pid ?? 0)))).filter((one) =>
        processOf(one, processes),
      ),
    );
  const lastToTake = (matches: (line: Binding) => boolean): BoundSession | undefined => {
    const taking = newestFirst(lines.filter(matches)).find((line) => {
      const session = get(line.session_id);
      return isBound(session) && takingLine(session, matches) === line;
    });
    return taking && get(taking.session_id);
  };

  const bound: BoundSessions = {
    get: (id) => [get(id)].find(isBound),
    all: () => sessionsOf(inOrder(lines)).filter(isBound),
    heardSince: (time) =>
      sessionsOf(inOrder(lines.filter((line) => line.time >= time))).filter(
        (one) => one.heardAt >= time && isBound(one),
      ),
    withIdStart: (start) =>
      sessionsOf(lines.filter((line) => idKey(line.session_id).startsWith(idKey(start)))).filter(isBound),
    running: (processes) => ofProcesses(processes).filter(isBound),
    latestInPane: (pane) => lastToTake((line) => isAbout(line, pane)),
    latestUnderName: (name) => lastToTake((line) => line.tmux?.session === name),
    tmuxNames: () => [
      ...new Set(lines.flatMap(({ role, tmux }) => (role === "headless" ? [] : (tmux?.session ?? [])))),
    ],
  };
  return { sessions: { get, ofProcesses }, bound, unreadable: [...theirs.unreadable, ...ours.unreadable] };
}

/** Builds each `BoundSession` when it is first asked for. */
function sessionFinder(lines: Binding[]): AllSessions["get"] {
  const byId = groupBy(lines, (line) => idKey(line.session_id));
  const momentOf = ({ time }: Binding): number => Math.floor(time / SAME_MOMENT_MS);
  const byMoment = groupBy(lines.filter(isResumeOrClear), momentOf);
  const neighboursOf = (line: Binding): Binding[] =>
    [-1, 0, 1].flatMap((step) => byMoment.get(momentOf(line) + step) ?? []).sort((a, b) => a.time - b.time);
  const known = new Map<string, BoundSession | undefined>();
  return (id) => once(known, idKey(id), () => boundSession(inOrder(byId.get(idKey(id)) ?? []), neighboursOf));
}

/** Oldest first. A clock can be set back, so times only decide between a line of the user's file and one of ours. */
function inOrder(lines: Binding[]): Binding[] {
  const [theirs, ours] = [lines.filter(({ own }) => !own), lines.filter(({ own }) => own)];
  const newestFirst: Binding[] = [];
  while (theirs.length > 0 && ours.length > 0) {
    const later = (theirs.at(-1)?.time ?? 0) > (ours.at(-1)?.time ?? 0) ? theirs : ours;
    newestFirst.push(...later.splice(-1));
  }
  return [...theirs, ...ours, ...newestFirst.reverse()];
}
