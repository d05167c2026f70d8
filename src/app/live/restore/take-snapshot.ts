import * as z from "zod/mini";
import { utc } from "../../../core/base/dates.ts";
import { LedgerError } from "../../../core/base/errors.ts";
import { paneLabel } from "../../../core/harness/terminal/pane.ts";
import { savedAgent } from "../../../core/live/restore/catch-up.ts";
import {
  agentsOf,
  endsInId,
  type LivePane,
  type SavedPane,
  type Snapshot,
} from "../../../core/live/restore/snapshot.ts";
import { argvOf } from "../../../core/machine/launch.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import { lifecycleOf } from "../../../core/machine/observed-status.ts";
import { maskText } from "../../../core/text/secrets/mask.ts";
import type { Host } from "../../../io/base/host.ts";
import { machineName } from "../../../io/machine/this-machine.ts";
import { capturePane } from "../../../io/machine/tmux.ts";
import { readLayout } from "../../../io/machine/tmux-layout.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { flag } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { howToShowId, readPane } from "../../machine/find-occupant.ts";
import { type Survey, surveyWithPanes } from "../../machine/survey.ts";
import { saveSnapshot } from "./snapshot-files.ts";

const HISTORY_LINES = 200;

export interface Saved {
  /** Null when nothing was written. */
  file: string | null;
  sessions: number;
  windows: number;
  panes: number;
  agents: number;
}

const snapshotRequest = z.strictObject({ dryRun: flag });

export const takeSnapshot = useCase(snapshotRequest, ({ host }, { dryRun }) => savePanes(host, dryRun));

/** With no pane to save it writes nothing, so that the last good snapshot stays the latest. */
async function savePanes(host: Host, dryRun: boolean | undefined): Promise<Outcome<Saved>> {
  // Taken first, so that a binding line written meanwhile counts as newer than the snapshot.
  const at = utc(host.now());
  const [layout, survey] = [await readLayout(host), await surveyWithPanes(host)];
  const notices: string[] = [];
  if (!layout) {
    return { data: { file: null, sessions: 0, windows: 0, panes: 0, agents: 0 }, findings: [], notices };
  }
  const snapshot: Snapshot = {
    version: 1,
    at,
    host: machineName(host),
    server: layout.server,
    groups: layout.groups,
    windows: [],
  };
  for (const { id: _, sessionId: __, panes, ...window } of layout.windows) {
    snapshot.windows.push({
      ...window,
      panes: await Promise.all(panes.map((pane) => savePane(survey, pane, notices))),
    });
  }
  if ((await readLayout(host))?.server.pid !== layout.server.pid) {
    throw new LedgerError("tmux", "tmux ended during the snapshot, so this one was not saved.", {
      hint: "The last good snapshot still restores.",
    });
  }
  const data = {
    file: dryRun ? null : saveSnapshot(host, snapshot),
    sessions: new Set(layout.windows.map(({ session }) => session)).size + layout.groups.length,
    windows: layout.windows.length,
    panes: layout.windows.flatMap(({ panes }) => panes).length,
    agents: agentsOf(snapshot).length,
  };
  return { data, findings: [], notices };
}

async function savePane(
  survey: Survey,
  { id, index, folder, active, typed }: LivePane,
  notices: string[],
): Promise<SavedPane> {
  const screen = maskText((await capturePane(survey.host, { id }, { history: HISTORY_LINES })).trimEnd());
  const pane = survey.panes.find((one) => one.id === id);
  const { occupants = [], unidentified, harness } = pane ? await readPane(survey, pane) : {};
  const held =
    occupants.find(({ agent }) => agent?.foreground) ??
    occupants.find(
      ({ id: session, agent, evidence }) => agent || (evidence === "binding" && !wasExited(survey, session)),
    );
  if (pane && unidentified) {
    notices.push(`The agent in ${paneLabel(pane)} has no known id. ${howToShowId({ harness })}`);
  }
  const running = held && { cwd: liveSession(survey, held.id)?.cwd, argv: argvOf(survey, held.id) };
  const agent = held && savedAgent(held, survey.sessions.get(held.id), running);
  // A session that was restored and not yet resumed must survive a second reboot.
  const waiting = typed && !unidentified && endsInId(screen, typed.id) ? typed : undefined;
  return { id, index, folder, active, screen, agent: agent ?? waiting };
}

/** A session that was interrupted is worth restoring, and one that a person exited is not. */
function wasExited(survey: Survey, id: string): boolean {
  const bound = survey.sessions.get(id);
  return bound !== undefined && lifecycleOf(bound, survey).status === "unreviewed";
}
