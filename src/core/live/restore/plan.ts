import { idKey } from "../../record/id.ts";
import type { Layout, LivePane, SavedAgent, SavedPane, SavedWindow } from "./snapshot.ts";

export interface PresentState {
  layout: Layout | undefined;
  /** The snapshot is of the server that runs now. */
  sameServer: boolean;
  /** The `idKey` of each session that runs. */
  running: Set<string>;
  /** The panes where a person or an agent is at work. */
  busy: Set<string>;
  /** The panes whose agent has no known id, and so may be running the session that is to be restored. */
  unidentified: Set<string>;
}

export interface RestorePlan {
  /** Windows to make. One with no index goes wherever there is room. */
  build: (Omit<SavedWindow, "index"> & { index?: number })[];
  /** Idle shells, such as tmux-resurrect leaves, that only need their command. */
  reuse: { window: SavedWindow; saved: SavedPane; pane: LivePane }[];
  left: { window: SavedWindow; saved: SavedPane; agent: SavedAgent; why: "running" | "typed" | "occupied" }[];
}

/** Nothing that exists is closed, moved or renamed. */
export function planRestore(windows: SavedWindow[], present: PresentState): RestorePlan {
  const { windows: live = [], groups = [] } = present.layout ?? {};
  const livePanes = live.flatMap(({ panes }) => panes);
  const typed = new Set(livePanes.map((pane) => idKey(pane.typed?.id ?? "")));
  const plan: RestorePlan = { build: [], reuse: [], left: [] };
  const displaced: RestorePlan["build"] = [];
  for (const window of windows) {
    const session = groups.find((group) => group.session === window.session)?.with ?? window.session;
    const liveWindow =
      live.find(
        (one) =>
          present.sameServer && one.panes.some(({ id }) => window.panes.some((pane) => pane.id === id)),
      ) ?? live.find((one) => one.session === session && one.index === window.index);
    const panes = window.panes.map((saved, at): SavedPane => {
      const { agent } = saved;
      if (!agent) return saved;
      const pane =
        liveWindow?.panes.find(({ id }) => present.sameServer && id === saved.id) ?? liveWindow?.panes[at];
      const why = present.running.has(idKey(agent.id))
        ? "running"
        : typed.has(idKey(agent.id))
          ? "typed"
          : present.unidentified.has(pane?.id ?? "")
            ? "occupied"
            : undefined;
      const isFree =
        pane?.atShell &&
        !pane.typed &&
        !present.busy.has(pane.id) &&
        !plan.reuse.some((one) => one.pane === pane);
      if (why) plan.left.push({ window, saved, agent, why });
      else if (pane && isFree) plan.reuse.push({ window, saved, pane });
      else if (liveWindow) {
        displaced.push({
          ...window,
          session: liveWindow.session,
          index: undefined,
          layout: undefined,
          active: false,
          panes: [saved],
        });
      }
      return why ? { ...saved, agent: undefined } : saved;
    });
    if (!liveWindow) plan.build.push({ ...window, panes });
  }
  return { ...plan, build: [...plan.build, ...displaced] };
}
