import type { Running } from "../harness/harness.ts";
import type { Pane } from "../harness/terminal/pane.ts";
import type { Processes } from "../harness/terminal/processes.ts";
import { idKey } from "../record/id.ts";
import type { Binding } from "./binding.ts";
import type { BoundSession } from "./bound-sessions.ts";

export interface LiveSession extends Running {
  harness: string;
}

/**
 * The sessions of this machine's binding lines, without headless runs and phantoms. Of two lines in one file the
 * later is the newer, whatever their times.
 */
export interface BoundSessions {
  get(id: string): BoundSession | undefined;
  all(): BoundSession[];
  heardSince(time: number): BoundSession[];
  /** `start` is a whole id, or at least as much of one as names a session. */
  withIdStart(start: string): BoundSession[];
  /** The sessions whose process still runs, with no end line. The one with the newest line comes first. */
  running(processes: Processes): BoundSession[];
  /** The session that last occupied a pane, or a tmux name. */
  latestInPane(pane: Pane): BoundSession | undefined;
  latestUnderName(name: string): BoundSession | undefined;
  tmuxNames(): string[];
}

/** What runs on this machine, and what its binding lines say. */
export interface Machine {
  processes: Processes;
  /** The processes could not be listed, so a missing one proves nothing. */
  processesUnknown?: boolean;
  /** This command's own process. */
  ownPid: number;
  panes: Pane[];
  live: LiveSession[];
  /** The pids of agents that may be showing any of several sessions. */
  undecided: Set<number>;
  bound: BoundSessions;
}

export function liveSession({ live }: Pick<Machine, "live">, id: string): LiveSession | undefined {
  return live.find((one) => idKey(one.id) === idKey(id));
}

/** The process whose terminal shows a session. One in the background is a descendant of a pane that need not show it. */
export const shownBy = ({ pid, background }: Running): number | undefined =>
  background ? background.viewer : pid;

/** Pane ids start again with each server. */
export function isOnServer({ tmux, time }: Binding, pane: Pane): boolean {
  if (!tmux || (tmux.socket ?? pane.socket) !== pane.socket) return false;
  return tmux.server_started ? tmux.server_started === pane.serverStarted : time >= pane.serverStarted * 1000;
}

export function isAbout(line: Binding, pane: Pane): boolean {
  const { tmux } = line;
  if (!tmux || !isOnServer(line, pane)) return false;
  if (tmux.pane_id) return tmux.pane_id === pane.id;
  return (
    pane.sessions.includes(tmux.session ?? "") &&
    (tmux.window ?? pane.window) === pane.window &&
    (tmux.pane ?? pane.index) === pane.index
  );
}
