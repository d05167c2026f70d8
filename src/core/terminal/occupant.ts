import { idKey } from "../record/id.ts";
import type { Binding } from "./binding.ts";
import { type BoundSession, isEnd, processOf } from "./bound-sessions.ts";
import type { Pane } from "./pane.ts";
import { harnessOf, isHeadless, isUnder, type Process, type Processes, startedBy } from "./processes.ts";

/** A session that its harness says is running in a process. */
export interface LiveSession {
  id: string;
  harness: string;
  pid: number;
  name?: string;
  formerNames?: string[];
  cwd?: string;
  /** `idle` when it waits for a prompt. */
  status?: string;
  waitingFor?: string;
}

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
}

export interface Machine {
  processes: Processes;
  live: LiveSession[];
  /** Without headless runs and phantoms. */
  bound: BoundSession[];
}

/** Leaves out an agent that another agent started. */
function outermost<Item>(processes: Processes, items: Item[], pidOf: (item: Item) => number): Item[] {
  return items.filter(
    (item) =>
      !items.some((other) => pidOf(other) !== pidOf(item) && isUnder(processes, pidOf(item), pidOf(other))),
  );
}

export function agentsIn({ processes }: Machine, pane: Pane): Process[] {
  const agents = [...processes.values()].filter(({ pid, argv }) => {
    const harness = harnessOf(argv);
    return harness !== undefined && !isHeadless(harness, argv) && isUnder(processes, pid, pane.pid);
  });
  return outermost(processes, agents, ({ pid }) => pid);
}

/** Who holds a pane by the registry, else by the bindings. Several come back when several run there. */
export function occupantsOf(machine: Machine, pane: Pane): Occupant[] {
  const { processes, live, bound } = machine;
  const agents = agentsIn(machine, pane);
  const registered = live
    .filter(({ pid }) => isUnder(processes, pid, pane.pid))
    .map(
      ({ id, harness, pid }): Occupant => ({
        id,
        harness,
        pane,
        evidence: "registry",
        agent: processes.get(pid),
      }),
    );
  const byBinding = fromBindings(processes, bound, (line) => isAbout(line, pane)).map((one) => ({
    ...one,
    pane,
    agent: one.agent && isUnder(processes, one.agent.pid, pane.pid) ? one.agent : undefined,
  }));
  // After /clear one process has had several ids. The registry's, or else the latest, is the present one.
  const running = [...registered, ...byBinding.filter(({ agent }) => agent)].filter(
    (one, index, all) => all.findIndex(({ agent }) => agent?.pid === one.agent?.pid) === index,
  );
  // An agent that runs under one of another harness, and has an id when that one has none, is still only its child.
  const isChild = ({ agent, harness }: Occupant): boolean =>
    agents.some(
      ({ pid, argv }) => harnessOf(argv) !== harness && isUnder(processes, agent?.parent ?? 0, pid),
    );
  const holders = outermost(processes, running, ({ agent }) => agent?.pid ?? 0).filter(
    (one) => !isChild(one),
  );
  if (holders.length > 0) return distinct(holders);
  const [latest] = byBinding.filter(({ agent }) => !agent);
  // A line from before the running agent began, or of a session that has ended, is about an earlier one.
  return latest && agents.every((agent) => !latest.ended && startedBy(agent, latest.since ?? 0))
    ? [latest]
    : [];
}

/** Who held a tmux name, newest first. */
export function formerOccupants({ processes, bound }: Machine, name: string): Occupant[] {
  return fromBindings(processes, bound, (line) => line.tmux?.session === name);
}

function fromBindings(
  processes: Processes,
  bound: BoundSession[],
  matches: (line: Binding) => boolean,
): Occupant[] {
  const found = bound.flatMap((session) => {
    const lines = session.lines.filter(matches);
    // An end line can be written after its successor's start.
    const line = lines.findLast((one) => !isEnd(one)) ?? lines.at(-1);
    const { id, harness, ended } = session;
    return line
      ? [
          {
            id,
            harness,
            ended,
            evidence: "binding" as const,
            since: line.time,
            agent: processOf(session, processes),
          },
        ]
      : [];
  });
  return found.sort((a, b) => b.since - a.since || Number(a.ended) - Number(b.ended));
}

function isAbout({ tmux, time }: Binding, pane: Pane): boolean {
  if (!tmux || time < pane.serverStarted * 1000) return false;
  if (
    (tmux.socket ?? pane.socket) !== pane.socket ||
    (tmux.server_started ?? pane.serverStarted) !== pane.serverStarted
  ) {
    return false;
  }
  if (tmux.pane_id) return tmux.pane_id === pane.id;
  return (
    pane.sessions.includes(tmux.session ?? "") &&
    (tmux.window ?? pane.window) === pane.window &&
    (tmux.pane ?? pane.index) === pane.index
  );
}

export function distinct(occupants: Occupant[]): Occupant[] {
  return occupants.filter(
    (one, index) => occupants.findIndex(({ id }) => idKey(id) === idKey(one.id)) === index,
  );
}

/** The sessions that a tmux name can mean: those that run, else those not known to have ended, else the latest. */
export function likeliest(occupants: Occupant[]): Occupant[] {
  const running = occupants.filter(({ agent }) => agent);
  const unended = occupants.filter(({ ended }) => !ended);
  if (running.length > 0 || unended.length > 0) return distinct(running.length > 0 ? running : unended);
  return occupants.toSorted((a, b) => (b.since ?? 0) - (a.since ?? 0)).slice(0, 1);
}
