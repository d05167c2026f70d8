import { paneLabel, panesNamed } from "../../core/harness/terminal/pane.ts";
import { type Holder, holdersOfName, type NamedRecord } from "../../core/live/board/name-holders.ts";
import { placeName } from "../../core/live/board/where-runs.ts";
import { shortName } from "../../core/machine/host-names.ts";
import { likeliestOccupants } from "../../core/machine/occupant.ts";
import { idKey } from "../../core/record/id.ts";
import type { Host } from "../../io/base/host.ts";
import { listPanes } from "../../io/machine/tmux.ts";
import { knowsOtherMachines, RECENT_MS, readBoards } from "../ledger/boards/other-boards.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { nameInTmux } from "../machine/pane-name.ts";

/** What the panes of one tmux name hold, on every machine. */
export interface InPanes {
  running: Holder[];
  /** Sessions that were last in such a pane here, and are not known to run. */
  left: Holder[];
  /** An agent runs in such a pane here, and nothing says which session it is. */
  unidentified: boolean;
}

/** `records` are those that bear the name. */
export async function sessionsInPanes(
  ledger: Ledger,
  typed: string,
  records: NamedRecord[],
): Promise<InPanes> {
  const here = await sessionsInPanesHere(ledger.host, typed);
  // A machine that works alone asks the remote only for a name that it does not know.
  const mayBeElsewhere = records.length + here.running.length === 0 || (await knowsOtherMachines(ledger));
  const { boards } = mayBeElsewhere ? await readBoards(ledger, { maxAgeMs: RECENT_MS }) : { boards: [] };
  // A board still shows a session that has just been resumed here.
  const elsewhere = holdersOfName(boards, records, typed, ledger.host.now()).filter(
    ({ id }) => !here.running.some((one) => idKey(one.id) === idKey(id)),
  );
  return { ...here, running: [...here.running, ...elsewhere] };
}

async function sessionsInPanesHere(host: Host, typed: string): Promise<InPanes> {
  const all = await listPanes(host).catch(() => []);
  const panes = panesNamed(all, nameInTmux(host, all, typed));
  if (panes.length === 0) return { running: [], left: [], unidentified: false };
  const [{ readPane }, { surveyWhatAnswers }] = await Promise.all([
    import("../machine/find-occupant.ts"),
    import("../machine/survey.ts"),
  ]);
  const survey = await surveyWhatAnswers(host);
  const readings = await Promise.all(panes.map((pane) => readPane(survey, pane)));
  const occupants = likeliestOccupants(readings.flatMap((reading) => reading.occupants));
  const holders = occupants.map(({ id, pane }) => {
    const name = pane && (panes.length > 1 ? paneLabel(pane) : pane.sessions[0]);
    return { id, place: placeName(shortName(host.hostname), name) };
  });
  const isRunning = occupants.some(({ agent }) => agent);
  return {
    running: isRunning ? holders : [],
    left: isRunning ? [] : holders,
    unidentified: readings.some(({ unidentified }) => unidentified),
  };
}
