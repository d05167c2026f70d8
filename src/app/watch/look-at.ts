import { idKey } from "../../core/record/id.ts";
import { isUnder } from "../../core/terminal/processes.ts";
import { asksForApproval } from "../../core/terminal/screen.ts";
import { fingerprint, statOf } from "../../io/files.ts";
import { capturePane } from "../../io/tmux.ts";
import type { Survey } from "../capture/survey.ts";
import { type Records, sourceOf } from "./choose-sessions.ts";
import { follow, type Step, skipHistory } from "./follow.ts";
import { type Life, lifeOf } from "./lookout.ts";
import type { Cursor } from "./seats.ts";

/** With no registry to ask, a reply that nothing has followed for this long was the last. */
const QUIET_MS = 10_000;

/** One session under watch. Only its cursor outlives the run. */
export interface Watched {
  cursor: Cursor;
  life: Life;
  /** The state of its file when it was last read to the end. */
  mark?: string;
}

/** How long before the survey its file last changed. The registry speaks only for what was written by then. */
const quietFor = ({ at }: Survey, { path = "" }: Cursor): number =>
  at - Math.floor(statOf(path)?.mtimeMs ?? 0);

function hasStopped(survey: Survey, { cursor, life: { live, end } }: Watched): boolean {
  return (
    Boolean(end) || (live?.status !== "busy" && quietFor(survey, cursor) > (live?.status ? 0 : QUIET_MS))
  );
}

/** Takes in what a new survey says of the session. */
export async function refresh(survey: Survey, records: Records, watched: Watched): Promise<void> {
  const { cursor } = watched;
  watched.life = await lifeOf(survey, cursor);
  cursor.pid = watched.life.pid ?? cursor.pid;
  const isSettled =
    cursor.harness !== "codex" && cursor.path?.endsWith(`${cursor.id}.jsonl`) && statOf(cursor.path);
  if (!isSettled) await findSource(survey, records, cursor);
}

async function findSource(survey: Survey, records: Records, cursor: Cursor): Promise<void> {
  const { path } = (await sourceOf(survey, records, cursor.id)) ?? {};
  // Codex moves a file when it archives it.
  const hasMoved = cursor.path?.split("/").at(-1) === path?.split("/").at(-1);
  if (path !== undefined) Object.assign(cursor, { path }, hasMoved ? {} : { position: 0, turn: {} });
}

/** Without `since` the seat starts from now. */
export async function startWatching(
  survey: Survey,
  records: Records,
  { id, harness }: Pick<Cursor, "id" | "harness">,
  since?: number,
): Promise<Watched> {
  const watched: Watched = { cursor: { id, harness, position: 0, since: since ?? 0, turn: {} }, life: {} };
  await refresh(survey, records, watched);
  if (since === undefined && watched.cursor.path) {
    await skipHistory(watched.cursor, watched.life.live?.status !== "busy");
  }
  return watched;
}

/** The turns that have finished since the last look, oldest first. */
export async function newTurns(survey: Survey, records: Records, watched: Watched): Promise<Step[]> {
  const { cursor } = watched;
  if (!cursor.path) await findSource(survey, records, cursor);
  const { path, harness } = cursor;
  const mark =
    path && (harness === "hermes" ? fingerprint(path) + fingerprint(`${path}-wal`) : fingerprint(path));
  const size = mark === watched.mark ? undefined : statOf(path ?? "")?.size;
  if (size === undefined) return [];
  if (harness !== "hermes" && size < cursor.position) cursor.position = 0;
  const { steps, unsettled } = await follow(cursor, hasStopped(survey, watched));
  watched.mark = unsettled ? undefined : mark;
  return steps;
}

/** That it waits for a person, or is over, if the seat has not been told. */
export async function newState(survey: Survey, watched: Watched): Promise<Step[]> {
  const { cursor, life } = watched;
  const { reply, call } = cursor.turn;
  if (life.end) {
    return life.end.key === cursor.over
      ? []
      : [{ wake: { ...life.end, reply }, over: life.end.key, turn: {} }];
  }
  const key = call ?? `${idKey(cursor.id)} ${reply}`;
  const detail =
    key === cursor.waited || quietFor(survey, cursor) <= 0 ? undefined : await reasonToWait(survey, watched);
  return detail ? [{ wake: { event: "waiting", key, reply, detail } }] : [];
}

async function reasonToWait(
  { host, panes, processes }: Survey,
  { cursor, life: { live, pid } }: Watched,
): Promise<string | undefined> {
  if (live?.status || live?.waitingFor) {
    return live.waitingFor || (live.status === "waiting" ? "it asks for input" : undefined);
  }
  // Codex writes no approval request to its transcript, so only its screen shows one.
  const pane = cursor.turn.call && pid ? panes.find((one) => isUnder(processes, pid, one.pid)) : undefined;
  return pane && asksForApproval(await capturePane(host, pane)) ? "it asks for approval" : undefined;
}
