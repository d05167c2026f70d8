import { type JsonObject, parseObject } from "../../core/json/value.ts";
import { excerpt } from "../../core/secrets/excerpt.ts";
import { readTurnLine, settle, type TurnState, type Wake } from "../../core/watch/turns.ts";
import { statOf } from "../../io/files.ts";
import { readHermesMessages } from "../../io/hermes.ts";
import { readLinesFrom } from "../../io/lines.ts";
import type { Cursor } from "./seats.ts";

/** Enough of a transcript's end to hold its last reply and its open call. */
const TAIL_BYTES = 512 * 1024;

/** Events, and where the cursor stands once the seat has been told of each. */
export type Step = { wake?: Wake } & Partial<Cursor>;

async function linesAfter({
  id,
  harness,
  path = "",
  position,
}: Cursor): Promise<Iterable<[JsonObject, number]>> {
  if (harness === "hermes") {
    return (await readHermesMessages(path, id, position)).map((row) => [row, Number(row.row)]);
  }
  return (function* () {
    for (const [text, end] of readLinesFrom(path, position)) {
      const line = parseObject(text ?? "") ?? {};
      // A resumed session's file can hold lines of the session that it came from.
      yield [(line.sessionId ?? id) === id ? line : {}, end];
    }
  })();
}

/** What a session has done since its cursor. `hasStopped` says that a last reply will get no tool call. */
export async function follow(
  cursor: Cursor,
  hasStopped: boolean,
): Promise<{ steps: Step[]; unsettled: boolean }> {
  const state: TurnState = { ...cursor.turn };
  const steps: Step[] = [];
  const place = (position: number) => ({ position, turn: { ...state } });
  const add = (wakes: Wake[], before: Step, after: Step): void => {
    const news = wakes.filter(({ time = Infinity }) => time >= cursor.since);
    // A line that ends two things is read again if the seat leaves between them.
    steps.push(...news.map((wake, index) => ({ ...(index === news.length - 1 ? after : before), wake })));
  };
  let [safe, end] = [place(cursor.position), cursor.position];
  for (const [line, position] of await linesAfter(cursor)) {
    add(readTurnLine(cursor.harness, state, line), { position: end, turn: safe.turn }, place(position));
    end = position;
    if (!state.unsettled) safe = place(position);
  }
  if (hasStopped && state.unsettled) add(settle(state), safe, (safe = place(end)));
  for (const { turn } of [...steps, safe]) if (turn?.reply) turn.reply = excerpt(turn.reply, 2000);
  return { steps: [...steps, safe], unsettled: state.unsettled !== undefined };
}

/** Moves a new cursor past all that has happened already. */
export async function skipHistory(cursor: Cursor, hasStopped: boolean): Promise<void> {
  if (cursor.harness !== "hermes") {
    cursor.position = Math.max(0, (statOf(cursor.path ?? "")?.size ?? 0) - TAIL_BYTES);
  }
  Object.assign(cursor, (await follow({ ...cursor, since: Infinity }, hasStopped)).steps.at(-1));
}
