import { timeOf } from "../../base/dates.ts";
import type { Binding } from "../../machine/binding.ts";
import { type BoundSession, isEnd } from "../../machine/bound-sessions.ts";
import { argvIn, keptFlags } from "../../machine/launch.ts";
import type { BoundSessions } from "../../machine/machine.ts";
import { idKey } from "../../record/id.ts";
import type { SavedAgent, SavedPane, SavedWindow, Snapshot } from "./snapshot.ts";

/** A shutdown ends agents too, and gives the reason "other" or none. These say that a person ended it. */
const ON_PURPOSE = new Set<unknown>(["clear", "resume", "logout", "prompt_input_exit"]);

export function savedAgent(
  { id, harness }: { id: string; harness: string },
  bound?: BoundSession,
  running: { cwd?: string; argv?: string[] } = {},
): SavedAgent {
  const { flags, leftOut } = keptFlags(harness, running.argv ?? argvIn(bound) ?? []);
  return {
    id,
    harness,
    flags: flags.length > 0 ? flags : undefined,
    left_out: leftOut.length > 0 ? leftOut : undefined,
    alias: bound?.lines.findLast((line) => line.launch_alias)?.launch_alias,
    cwd: bound?.cwd ?? running.cwd,
  };
}

/** The snapshot's windows, with the sessions that binding lines say have come and gone since. */
export function catchUp(
  snapshot: Snapshot,
  bound: BoundSessions,
  isOfLostServer: (line: Binding) => boolean,
): SavedWindow[] {
  const windows = structuredClone(snapshot.windows);
  const since = timeOf(snapshot.at) ?? 0;
  const news = bound
    .heardSince(since)
    .flatMap((session) => session.lines.map((line) => ({ line, session })))
    .filter(
      ({ line }) =>
        line.time > since && (line.tmux?.socket ?? snapshot.server.socket) === snapshot.server.socket,
    )
    .sort((a, b) => a.line.time - b.line.time);
  const vacate = (id: string): void => {
    for (const pane of windows.flatMap(({ panes }) => panes)) {
      if (idKey(pane.agent?.id ?? "") === idKey(id)) pane.agent = undefined;
    }
  };
  const added = new Set<SavedPane>();
  for (const { line, session } of news) {
    if (isEnd(line) && ON_PURPOSE.has(line.source)) vacate(session.id);
    if (isEnd(line) || !line.tmux || !isOfLostServer(line)) continue;
    const pane = paneFor(windows, line, snapshot.server.started, added);
    if (!pane || pane.agent?.id === session.id) continue;
    // An alias belongs to the process, which /clear keeps.
    const inherited =
      line.source === "clear"
        ? snapshot.windows.flatMap(({ panes }) => panes).find(({ id }) => id === pane.id)?.agent?.alias
        : undefined;
    const agent = savedAgent(session, session);
    vacate(session.id);
    pane.agent = { ...agent, alias: agent.alias ?? inherited };
  }
  for (const window of windows) window.panes = window.panes.filter((pane) => pane.agent || !added.has(pane));
  return windows.filter(({ panes }) => panes.length > 0);
}

/** Finds or adds a line's pane: by id on the snapshot's own server, where positions can shift, else by position. */
function paneFor(
  windows: SavedWindow[],
  { tmux, cwd = "" }: Binding,
  started: number,
  added: Set<SavedPane>,
): SavedPane | undefined {
  const id = (tmux?.server_started ?? started) === started ? tmux?.pane_id : undefined;
  const known = id && windows.flatMap(({ panes }) => panes).find((pane) => pane.id === id);
  if (known || !tmux?.session) return known || undefined;
  const { session } = tmux;
  const number = (label: string | undefined) => (/^\d{1,6}$/.test(label ?? "") ? Number(label) : undefined);
  let window = windows.find(
    (one) => one.session === session && one.index === (number(tmux.window) ?? one.index),
  );
  const placed = id ? undefined : window?.panes.find(({ index }) => index === (number(tmux.pane) ?? index));
  if (placed) return placed;
  if (!window) {
    window = {
      session,
      index: number(tmux.window) ?? 0,
      name: "",
      width: 80,
      height: 24,
      active: false,
      panes: [],
    };
    windows.push(window);
  }
  const pane = { id, index: number(tmux.pane) ?? 0, folder: cwd, screen: "", active: false };
  window.panes.push(pane);
  added.add(pane);
  return pane;
}
