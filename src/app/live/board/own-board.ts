import manifest from "../../../../package.json" with { type: "json" };
import { DAY_MS, utc } from "../../../core/base/dates.ts";
import { asText, type JsonObject } from "../../../core/base/json/value.ts";
import { oneLine } from "../../../core/base/text.ts";
import { paneLabel } from "../../../core/harness/terminal/pane.ts";
import { BOARD_FORMAT, type Board, type BoardSession } from "../../../core/live/board/board.ts";
import { deathsAmong } from "../../../core/live/board/deaths.ts";
import { isPrompt } from "../../../core/machine/bound-sessions.ts";
import { shortName } from "../../../core/machine/host-names.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import type { Occupant } from "../../../core/machine/occupant.ts";
import { likelyPaths } from "../../../core/record/format/layout.ts";
import { idKey } from "../../../core/record/id.ts";
import { summariseWaiting } from "../../../core/record/session/question.ts";
import { isClosed, statusLabel } from "../../../core/record/status.ts";
import { excerpt } from "../../../core/text/secrets/excerpt.ts";
import { machineName } from "../../../io/machine/this-machine.ts";
import { obeyed } from "../../config/reach.ts";
import type { BoardState } from "../../ledger/boards/board-state.ts";
import { readWhole } from "../../ledger/catalogue/read-session.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { ALARMS } from "../../machine/health/broken-loop.ts";
import { FAULT_KINDS, healthOf } from "../../machine/health/faults.ts";
import { runningSessions } from "../../machine/running-sessions.ts";
import type { Survey } from "../../machine/survey.ts";
import { overviewOf } from "../session-overview.ts";

/** A death stays on the board this long, unless the session is resumed or closed. The daily run has then seen it. */
const DEATH_SHOWN_MS = 3 * DAY_MS;

type Look = NonNullable<BoardState["look"]>;

export interface OwnBoard {
  /** Masked, and with every session and its words. Only this machine may see it so. */
  board: Board;
  /** The folders that each session is known to have run in. */
  folders: Map<string, string[]>;
  look: Look;
}

/** This machine as it is now. A death is found by comparing with the `last` look, so the first look finds none. */
export async function readOwnBoard(
  { host, root }: Ledger,
  survey: Survey,
  last: Look | undefined,
): Promise<OwnBoard> {
  const running = await runningSessions(survey);
  const ids = running.map(({ id }) => idKey(id));
  const look = { at: survey.at, running: ids, died: last ? deathsSince(survey, last, new Set(ids)) : [] };
  const dead = look.died.flatMap(({ id, at: diedAt }) => {
    const bound = survey.bound.get(id);
    return bound ? [{ occupant: { id, harness: bound.harness, evidence: "binding" as const }, diedAt }] : [];
  });
  const [sessions, folders] = [[] as BoardSession[], new Map<string, string[]>()];
  for (const { occupant, diedAt } of [
    ...running.map((one) => ({ occupant: one, diedAt: undefined })),
    ...dead,
  ]) {
    const { id } = occupant;
    const [{ record } = { record: undefined }] = readWhole(root, [{ id, path: likelyPaths(id)[0] ?? "" }]);
    // Nothing is lost with a session that was never used, and one whose record is closed has been dealt with.
    if (diedAt !== undefined && (record ? isClosed(record.status) : !survey.bound.get(id)?.used)) continue;
    const { session, folder } = await describe(survey, occupant, record);
    sessions.push(diedAt === undefined ? session : { ...session, state: "died", since: utc(diedAt) });
    const known = [folder, asText(record?.cwd), survey.bound.get(id)?.cwd, liveSession(survey, id)?.cwd];
    folders.set(
      id,
      known.filter((one) => one !== undefined),
    );
  }
  const { faults } = healthOf(host, root);
  const broken = FAULT_KINDS.filter((kind) => (faults[kind]?.sightings ?? 0) >= ALARMS[kind].sightings);
  const machine = label(shortName(machineName(host)), 80);
  const about = { machine, at: utc(survey.at), release: manifest.version, obey: obeyed(host), broken };
  return { board: { format: BOARD_FORMAT, ...about, sessions }, folders, look };
}

const label = (text: string, length: number): string => oneLine(excerpt(text, length));

function deathsSince(survey: Survey, last: Look, running: Set<string>): Look["died"] {
  const earlier = last.died.filter(({ id, foundAt }) => {
    const wasResumed = survey.bound
      .get(id)
      ?.lines.some((line) => line.time > last.at && line.event === "session.start");
    return !running.has(idKey(id)) && !wasResumed && survey.at - foundAt < DEATH_SHOWN_MS;
  });
  // A session may have begun and died between two looks.
  const begun = survey.bound
    .heardSince(last.at)
    .filter(({ lines }) =>
      lines.some((line) => line.time > last.at && (isPrompt(line) || line.event === "session.start")),
    );
  const stopped = [...new Set([...last.running, ...begun.map(({ id }) => idKey(id))])]
    .filter((id) => !running.has(id) && !earlier.some((other) => idKey(other.id) === id))
    .flatMap((id) => survey.bound.get(id) ?? []);
  // With no end line, all that is known is when it was last seen alive.
  const lastAlive = (id: string): number => Math.max(last.at, survey.bound.get(id)?.last.time ?? 0);
  return [
    ...earlier,
    ...deathsAmong(stopped, survey).map(({ id, at = lastAlive(id) }) => ({ id, at, foundAt: survey.at })),
  ];
}

async function describe(survey: Survey, occupant: Occupant, record: JsonObject | undefined) {
  const { id, harness, pane, agent } = occupant;
  const { overview, folder } = await overviewOf(survey, occupant, record);
  const lines = survey.bound.get(id)?.lines ?? [];
  const former = agent ? undefined : lines.findLast(({ tmux }) => tmux?.session)?.tmux;
  const place = pane
    ? paneLabel(pane)
    : former && `${former.session}:${former.window ?? 0}.${former.pane ?? 0}`;
  const start = lines.findLast(({ event, source }) => event === "session.start" && source !== "compact");
  const startedAt = start?.time ?? agent?.startedAt;
  const questions = record
    ? summariseWaiting(record)
        .slice(0, 20)
        .map(({ name }) => label(name, 40))
    : [];
  const session: BoardSession = {
    session_id: id,
    harness,
    pane: place && label(place, 120),
    started_at: startedAt ? utc(startedAt) : undefined,
    title: overview.title ?? undefined,
    // The record is masked, so its title cannot be held against its digest. In doubt a title is the conversation's.
    title_written: (asText(record?.title) !== undefined && !record?.title_source) || undefined,
    state: overview.state ?? "idle",
    since: overview.since ?? undefined,
    waits_on: overview.waits_on ?? undefined,
    record: record && label(statusLabel(record), 40),
    questions: questions.length > 0 ? questions : undefined,
  };
  return { session, folder };
}
