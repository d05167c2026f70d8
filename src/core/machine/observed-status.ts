import { harnessNamed } from "../harness/all.ts";
import type { Pane } from "../harness/terminal/pane.ts";
import { programsIn } from "../harness/terminal/processes.ts";
import type { Lifecycle } from "../record/edit/lifecycle.ts";
import type { Presence } from "../record/facts/recap.ts";
import { type BoundSession, holderOf, isPrompt, processOf } from "./bound-sessions.ts";
import { isAbout, isOnServer, liveSession, type Machine, shownBy } from "./machine.ts";

/** An agent that exits resets the terminal. One that is killed leaves its title or its alternate screen. */
export function showsKilledAgent(
  { processes }: Machine,
  pane: Pane,
  { id, harness }: { id: string; harness: string },
): boolean {
  const keepsTitle = harnessNamed(harness)?.program?.inTitle?.(pane.title, id) === true;
  return (keepsTitle || pane.onAlternateScreen) && programsIn(processes, pane.pid).length === 0;
}

/** Whether a process now holds another session than `id`, as after /clear. */
export function hasMovedOn(machine: Machine, pid: number | undefined, id: string): boolean {
  return (
    !liveSession(machine, id) &&
    machine.live.some((other) => pid && [other.pid, shownBy(other)].includes(pid))
  );
}

export function lifecycleOf(session: BoundSession, machine: Machine): Lifecycle {
  return { ...statusOf(session, machine), promptedAt: session.lines.findLast(isPrompt)?.time };
}

function statusOf(session: BoundSession, machine: Machine): Lifecycle {
  const { id, last, ended } = session;
  if (machine.processesUnknown) {
    return ended ? { status: "unreviewed", mayHaveDied: true } : { status: "in_progress", isUnseen: true };
  }
  const [live, holder] = [liveSession(machine, id), holderOf(session)];
  // A process outlives its own end hook for a moment.
  if (live && !(ended && (last.pid ?? live.pid) === live.pid)) return { status: "in_progress" };
  const process = processOf(session, machine.processes);
  if (process && hasMovedOn(machine, process.pid, id)) return { status: "unreviewed" };
  if (holder?.role === "client" && !process) {
    // A service says that a session has ended a minute after its client has gone, in the same words for any cause.
    const pane = machine.panes.find((one) => isAbout(holder, one));
    const died = pane
      ? showsKilledAgent(machine, pane, session)
      : !ended && !machine.panes.some((one) => isOnServer(holder, one));
    return died ? { status: "interrupted" } : { status: "unreviewed", mayHaveDied: true };
  }
  return { status: ended ? "unreviewed" : holder && !process ? "interrupted" : "in_progress" };
}

export function presenceOf(machine: Machine, id: string, bound: BoundSession | undefined): Presence {
  const live = liveSession(machine, id);
  const runs = bound && !bound.headless ? lifecycleOf(bound, machine).status === "in_progress" : live;
  return runs ? { registry: live } : undefined;
}
