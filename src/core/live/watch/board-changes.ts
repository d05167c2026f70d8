import { timeOf } from "../../base/dates.ts";
import { compareText } from "../../base/json/value.ts";
import type { ActivityChange } from "../../harness/conversation/turns.ts";
import { idKey } from "../../record/id.ts";
import { type BoardSession, type MachineBoard, runs } from "../board/board.ts";
import { paneNames, placeName } from "../board/where-runs.ts";

/** What a seat last knew of a session on another machine. It holds no words of the conversation. */
export interface BoardCursor {
  id: string;
  /** The key of the board that shows it. Without one, only its record can tell of it. */
  board?: string;
  name: string;
  /** Names the wait, the finished turn or the end that the seat knows of. */
  stop?: string;
}

export const isOver = ({ stop }: BoardCursor): boolean => stop === "ended" || stop === "died";

export interface BoardChange {
  id: string;
  name: string;
  title?: string;
  /** Absent where only the cursor moves. */
  change?: ActivityChange;
  /** Absent once there is nothing more to learn. */
  cursor?: BoardCursor;
}

const WAIT_DETAILS: Record<string, string> = {
  permission: "it asks for approval",
  error: "it stopped on an error",
};

/**
 * How the boards differ from what a seat knows. A session that the seat sees for the first time is news only if it
 * stopped after `since`. A board that is missing, unreadable or cut short ends no session.
 */
export function boardChanges(known: BoardCursor[], boards: MachineBoard[], since: number): BoardChange[] {
  const cursors = new Map(known.map((cursor) => [idKey(cursor.id), cursor]));
  const shown = latestOfEach(boards);
  const changes = [...shown].flatMap(([key, { board, session, name }]): BoardChange | [] => {
    const { session_id: id, title, state } = session;
    const old = cursors.get(key);
    // A stop is named by its time alone: an answer turns `waiting` into `idle` with no new turn.
    const stop = state === "busy" ? undefined : state === "died" ? state : (session.since ?? "stopped");
    if (old?.board === board.key && old.name === name && old.stop === stop) return [];
    const time = timeOf(session.since);
    // An agent that has only been started stands idle too.
    const isUsed = state !== "idle" || (title ?? session.record) !== undefined;
    const isNews = stop !== undefined && isUsed && (old ? old.stop !== stop : (time ?? 0) >= since);
    const change = isNews ? changeOf(session, stop, time) : undefined;
    return { id, name, title, change, cursor: { id, board: board.key, name, stop } };
  });
  const whole = new Map(boards.filter(({ more }) => !more).map(({ key, at }) => [key, timeOf(at)]));
  const ends = known.flatMap((old): BoardChange | [] => {
    const { id, board = "", name } = old;
    if (shown.has(idKey(id)) || !whole.has(board)) return [];
    const change = isOver(old)
      ? undefined
      : { event: "ended" as const, key: "ended", time: whole.get(board) };
    return { id, name, change, cursor: { id, name, stop: "ended" } };
  });
  return [...changes, ...ends];
}

/** A session that was resumed on another machine is on two boards for a while. */
function latestOfEach(boards: MachineBoard[]) {
  const all = boards
    .flatMap((board) => {
      const nameOf = paneNames(board.sessions);
      return board.sessions.map((session) => ({
        board,
        session,
        name: placeName(board.machine, nameOf(session)),
      }));
    })
    .sort(
      (a, b) =>
        Number(runs(a.session)) - Number(runs(b.session)) ||
        compareText(a.session.since ?? "", b.session.since ?? ""),
    );
  return new Map(all.map((one) => [idKey(one.session.session_id), one]));
}

function changeOf({ state, waits_on }: BoardSession, key: string, time?: number): ActivityChange {
  if (state !== "waiting") return { event: state === "died" ? "died" : "idle", key, time };
  const detail = WAIT_DETAILS[waits_on?.kind ?? ""] ?? "it asked a question";
  return { event: "waiting", key, time, reply: waits_on?.text, detail };
}
