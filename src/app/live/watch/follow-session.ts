import { basename } from "node:path";
import { isInDialog } from "../../../core/harness/conversation/activity.ts";
import {
  type ActivityChange,
  changeToWaiting,
  finishTurn,
  readTurns,
  type TurnState,
} from "../../../core/harness/conversation/turns.ts";
import { startAndEnd } from "../../../core/text/secrets/excerpt.ts";
import { fingerprint, statOf } from "../../../io/base/files.ts";
import { isCompressed } from "../../../io/harness/lines.ts";
import { readActivity } from "../../machine/read-activity.ts";
import { databaseHarnessOf, entriesFrom, tailOf } from "../../machine/session-entries.ts";
import { sourceOf, type WatchSurvey } from "./choose-sessions.ts";
import { type Liveness, livenessOf } from "./liveness.ts";
import type { Cursor } from "./seats.ts";

const KEPT_LENGTH = 2000;
/** A harness shows a prompt a moment before it has written the call that the prompt is about. */
const WRITE_DELAY_MS = 1000;
/** With no registry to ask, a reply that nothing has followed for this long was the last. */
const QUIET_MS = 10_000;

/** One session under watch. Only its cursor outlives the run. */
export interface Watched {
  cursor: Cursor;
  life: Liveness;
  /** The fingerprint of its transcript when that was last read to the end. */
  mark?: string;
  /** The session's next transcript, to be read after the cursor's. */
  nextPath?: string;
  /** The registry's time for the last wait that was looked up, so that each is looked up once. */
  explainedWait?: number;
  /** This run has recorded its facts. */
  hasFacts?: boolean;
}

/** A change to report, if any, and the cursor's new values once the seat has been told of it. */
export type TranscriptAdvance = { change?: ActivityChange } & Partial<Cursor>;

/** Which reply at the end of a transcript ends its turn: any, only one that is marked as the last, or none yet. */
type ReplyThatEnds = "any" | "marked" | "none";

/** How long the transcript was unchanged before the survey. The registry's status does not cover later writes. */
const quietFor = ({ at }: WatchSurvey, { path = "" }: Cursor): number =>
  at - Math.floor(statOf(path)?.mtimeMs ?? 0);

function replyThatEnds(
  survey: WatchSurvey,
  { cursor, nextPath, life: { live, end } }: Watched,
): ReplyThatEnds {
  if (end || nextPath) return "any";
  if (live?.status === "busy") return "none";
  return quietFor(survey, cursor) > (live?.status ? 0 : QUIET_MS) ? "any" : "marked";
}

/** Updates a watched session's process, pane and transcript from a new survey. */
export async function refresh(survey: WatchSurvey, watched: Watched): Promise<void> {
  const { cursor } = watched;
  watched.life = await livenessOf(survey, cursor);
  if (watched.life.pid) Object.assign(cursor, { pid: watched.life.pid, pane: watched.life.pane?.id });
  // A file that is named by the id alone has no successor.
  const isOnlyFile = cursor.path?.endsWith(`/${cursor.id}.jsonl`) && statOf(cursor.path);
  if (!isOnlyFile) await findSource(survey, watched);
}

async function findSource(survey: WatchSurvey, watched: Watched): Promise<void> {
  const { cursor } = watched;
  const { harness = cursor.harness, paths: all = [] } = (await sourceOf(survey, cursor.id)) ?? {};
  const paths = all.filter((path) => !isCompressed(path));
  // A compressed transcript gets no turns. If it is unpacked to go on, what it holds is history.
  if (!cursor.path && paths.length < all.length) cursor.since ||= survey.at;
  // A harness may move a file when it archives it.
  const at = paths.findIndex((path) => basename(path) === basename(cursor.path ?? ""));
  if (at >= 0) cursor.path = paths[at];
  else if (paths[0]) {
    Object.assign(cursor, { harness, path: cursor.path ? paths.at(-1) : paths[0], position: 0, turn: {} });
  }
  watched.nextPath = cursor.path && paths[paths.indexOf(cursor.path) + 1];
}

/** Moves a new cursor past all that has happened already. */
export async function skipHistory(survey: WatchSurvey, watched: Watched): Promise<void> {
  const { cursor } = watched;
  if (!cursor.path) return;
  while (watched.nextPath) {
    cursor.path = watched.nextPath;
    await findSource(survey, watched);
  }
  if (!databaseHarnessOf(cursor)) cursor.position = tailOf(cursor.path);
  const ending = watched.life.live?.status === "busy" ? "marked" : "any";
  Object.assign(cursor, (await readSteps({ ...cursor, since: Infinity }, ending)).steps.at(-1));
}

/** The turns that have finished since the last call, oldest first. */
export async function newTurns(survey: WatchSurvey, watched: Watched): Promise<TranscriptAdvance[]> {
  const { cursor } = watched;
  if (!cursor.path || watched.nextPath) await findSource(survey, watched);
  const { path = "" } = cursor;
  const isDatabase = databaseHarnessOf(cursor) !== undefined;
  const mark = fingerprint(path) + (isDatabase ? fingerprint(`${path}-wal`) : "");
  const size = mark === watched.mark && !watched.nextPath ? undefined : statOf(path)?.size;
  if (size === undefined) return [];
  if (!isDatabase && size < cursor.position) cursor.position = 0;
  const { steps, pending } = await readSteps(cursor, replyThatEnds(survey, watched));
  watched.mark = pending ? undefined : mark;
  return watched.nextPath ? [...steps, { path: watched.nextPath, position: 0, turn: {} }] : steps;
}

/** What a session has done since its cursor. With a reply still `pending`, the cursor stays before it. */
async function readSteps(
  cursor: Cursor,
  ending: ReplyThatEnds,
): Promise<{ steps: TranscriptAdvance[]; pending: boolean }> {
  const state: TurnState = { ...cursor.turn };
  let steps: TranscriptAdvance[] = [];
  const cursorAt = (position: number) => ({ position, turn: { ...state } });
  const add = (changes: ActivityChange[], before: TranscriptAdvance, after: TranscriptAdvance): void => {
    const news = changes.filter(({ time = Infinity }) => time >= cursor.since);
    // The cursor passes an entry only with its last change, so a watcher that stops between two loses none.
    steps.push(...news.map((change, index) => ({ ...(index === news.length - 1 ? after : before), change })));
  };
  let [safe, end] = [cursorAt(cursor.position), cursor.position];
  for (const [entry, position] of await entriesFrom(cursor)) {
    if (entry?.inherited) steps = [];
    const changes = entry ? readTurns(state, entry) : [];
    const before = { position: end, turn: safe.turn };
    // A cursor does not keep a pending reply, so it never moves past one.
    if (!state.pending) safe = cursorAt(position);
    else if (changes.length > 0) safe = before;
    add(changes, before, safe);
    end = position;
  }
  if (ending === "any" || (ending === "marked" && state.pending?.markedLast)) {
    const changes = finishTurn(state);
    add(changes, safe, (safe = cursorAt(end)));
  }
  for (const step of new Set([...steps, safe])) step.turn &&= maskedAndCut(step.turn);
  return { steps: [...steps, safe], pending: state.pending !== undefined };
}

/** Masks and shortens a turn's texts, to be stored in the seat's file. Of a request, a watcher only ever quotes the summary. */
function maskedAndCut({ reply, calls, request, ...turn }: TurnState): TurnState {
  const cut = (text: string): string => startAndEnd(text, KEPT_LENGTH);
  return {
    ...turn,
    reply: reply && cut(reply),
    calls: calls?.map((call) => ({ ...call, text: cut(call.text), details: undefined })),
    request: request && { ...request, text: "", summary: cut(request.summary), options: [] },
  };
}

/** The changes that a transcript does not show: the session's end, or a dialog that it waits at. */
export async function newWaitOrEnd(survey: WatchSurvey, watched: Watched): Promise<TranscriptAdvance[]> {
  const { cursor, life, nextPath } = watched;
  const { turn } = cursor;
  if (nextPath || (life.end && life.end.key === cursor.over)) return [];
  if (life.end) return [{ change: { ...life.end, reply: turn.reply }, over: life.end.key, turn: {} }];

  // Most rounds have nothing new, and must not cost a call to tmux or a read of the subagents.
  const { status, statusSince = 0, waitingFor } = life.live ?? {};
  const isNewPrompt = statusSince !== watched.explainedWait && survey.at - statusSince >= WRITE_DELAY_MS;
  const [call] = turn.calls ?? [];
  const mayBeNew = status ? status === "waiting" && isNewPrompt : call && call.id !== cursor.waited;
  if (!mayBeNew || quietFor(survey, cursor) <= 0) return [];
  watched.explainedWait = life.live?.statusSince;
  const activity = await readActivity(survey, { ...cursor, pane: life.pane }, turn);
  return isInDialog(activity, turn) ? [{ change: changeToWaiting(activity, waitingFor) }] : [];
}
