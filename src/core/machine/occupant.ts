import { harnessNamed, launchOf, roleOf } from "../harness/all.ts";
import type { Pane } from "../harness/terminal/pane.ts";
import {
  isUnder,
  type Process,
  type Processes,
  programsIn,
  startedBy,
} from "../harness/terminal/processes.ts";
import { idKey } from "../record/id.ts";
import type { Binding } from "./binding.ts";
import { type BoundSession, holderOf, processOf, takingLine } from "./bound-sessions.ts";
import { isAbout, type Machine, shownBy } from "./machine.ts";

export interface Occupant {
  id: string;
  harness: string;
  evidence: "registry" | "binding" | "screen";
  pane?: Pane;
  /** Its process, when that is known to run. */
  agent?: Process;
  /** When it took the pane, and whether it has left it, where a binding says. */
  since?: number;
  ended?: boolean;
  /** The binding line that names its process, if one does. */
  holder?: Binding;
}

/** Leaves out an agent that another agent started. */
function outermost<Item>(processes: Processes, items: Item[], pidOf: (item: Item) => number): Item[] {
  return items.filter(
    (item) =>
      !items.some((other) => pidOf(other) !== pidOf(item) && isUnder(processes, pidOf(item), pidOf(other))),
  );
}

export const harnessOfProcess = ({ argv }: Process): string | undefined => launchOf(argv)?.harness.name;

export function agentsIn({ processes }: Machine, pane: Pane): Process[] {
  const agents = [...processes.values()].filter((process) => {
    const harness = isUnder(processes, process.pid, pane.pid) && harnessOfProcess(process);
    return harness && roleOf(harness, process.argv) === "interactive";
  });
  return outermost(processes, agents, ({ pid }) => pid);
}

/** Where no known agent runs in a pane: the programs that do. Any of them may be an agent that this release does not know. */
export function unknownProgramsIn(machine: Machine, pane: Pane): Process[] {
  const programs = agentsIn(machine, pane).length > 0 ? [] : programsIn(machine.processes, pane.pid);
  // This command does not count where it was typed at that pane's own shell prompt.
  const isTypedThere =
    machine.processes.get(machine.ownPid)?.foreground && isUnder(machine.processes, machine.ownPid, pane.pid);
  return isTypedThere ? [] : programs;
}

/** The sessions in a pane, from the harness's registry or else the binding lines. Several come back when several run there. */
export function occupantsOf(machine: Machine, pane: Pane): Occupant[] {
  const { processes, live, bound, undecided } = machine;
  const agents = agentsIn(machine, pane);
  const inPane = (pid = 0): Process | undefined =>
    isUnder(processes, pid, pane.pid) ? processes.get(pid) : undefined;
  const registered = live.flatMap((session): Occupant[] => {
    const agent = inPane(shownBy(session));
    return agent ? [{ id: session.id, harness: session.harness, pane, evidence: "registry", agent }] : [];
  });
  const named = fromBindings(machine, bound.latestInPane(pane), (line) => isAbout(line, pane));
  const byBinding = named.map((one) => ({ ...one, pane, agent: inPane(one.agent?.pid) }));
  const stillHolds = ({ agent, harness }: Occupant): boolean =>
    agent !== undefined &&
    !harnessNamed(harness)?.program?.switchesSessionSilently &&
    !undecided.has(agent.pid);
  // After /clear one process has had several ids. The registry's, or else the latest, is the present one.
  const running = [...registered, ...byBinding.filter(stillHolds)].filter(
    (one, index, all) => all.findIndex(({ agent }) => agent?.pid === one.agent?.pid) === index,
  );
  // An agent that runs under another harness's agent does not hold the pane, even if only it has a known id.
  const isChild = ({ agent, harness }: Occupant): boolean =>
    agents.some(
      (other) => harnessOfProcess(other) !== harness && isUnder(processes, agent?.parent ?? 0, other.pid),
    );
  const holders = outermost(processes, running, ({ agent }) => agent?.pid ?? 0).filter(
    (one) => !isChild(one),
  );
  if (holders.length > 0) return distinct(holders);

  const [latest] = byBinding;
  // A line that names no process may be about what runs there now, if that had begun by then.
  const mayBeLatest = (program: Process): boolean =>
    !latest?.ended &&
    !latest?.holder &&
    !undecided.has(program.pid) &&
    startedBy(program, latest?.since ?? 0);
  return latest && !latest.agent && [...agents, ...unknownProgramsIn(machine, pane)].every(mayBeLatest)
    ? [latest]
    : [];
}

/** The latest session that had a tmux name, and all that had it and still run. Newest first. */
export function formerOccupants(machine: Machine, name: string): Occupant[] {
  return fromBindings(machine, machine.bound.latestUnderName(name), (line) => line.tmux?.session === name);
}

/** The latest session in a pane or under a name, and any that took it earlier and still run. Newest first. */
function fromBindings(
  { processes, bound }: Machine,
  latest: BoundSession | undefined,
  matches: (line: Binding) => boolean,
): Occupant[] {
  const earlier = bound.running(processes).filter(({ id }) => id !== latest?.id);
  return [...(latest ? [latest] : []), ...earlier].flatMap((session) => {
    const { id, harness, ended } = session;
    const since = takingLine(session, matches)?.time;
    if (since === undefined) return [];
    const [holder, agent] = [holderOf(session), processOf(session, processes)];
    return [{ id, harness, ended, evidence: "binding" as const, since, holder, agent }];
  });
}

function distinct(occupants: Occupant[]): Occupant[] {
  return occupants.filter(
    (one, index) => occupants.findIndex(({ id }) => idKey(id) === idKey(one.id)) === index,
  );
}

/** The sessions that a tmux name can mean: those that run, else those not known to have ended, else the latest. */
export function likeliestOccupants(occupants: Occupant[]): Occupant[] {
  const running = occupants.filter(({ agent }) => agent);
  const unended = occupants.filter(({ ended }) => !ended);
  if (running.length > 0 || unended.length > 0) return distinct(running.length > 0 ? running : unended);
  return occupants.toSorted((a, b) => (b.since ?? 0) - (a.since ?? 0)).slice(0, 1);
}
