// What one machine tells the others of its sessions: the format, and how a stored one is read.

import * as z from "zod/mini";
import { DAY_MS } from "../../base/dates.ts";
import { parseObject } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { ANY_ID } from "../../record/id.ts";

export const BOARD_REFS = "refs/sessledger/machines/";
export const BOARD_FILE = "board.json";
/** Raised only for a change that an older release would misread. A key that it does not know is dropped. */
export const BOARD_FORMAT = 1;
export const MAX_BOARD_BYTES = 1024 * 1024;
export const MAX_BOARD_SESSIONS = 500;
/** Clocks differ a little. A board from further ahead would never seem to grow old. */
const CLOCK_SLACK_MS = 10 * 60_000;

/** Anyone who can push can write a board, so its text is flattened and cut as it is read. */
const line = (length: number) =>
  z.pipe(
    z.string(),
    z.transform((text) => shorten(oneLine(text), length)),
  );
const time = z.iso.datetime();
const words = z.array(line(40)).check(z.maxLength(20));

const sessionModel = z.object({
  session_id: z.string().check(z.regex(ANY_ID)),
  harness: line(40),
  /** As NAME:WINDOW.PANE. Absent for a session outside tmux. */
  pane: z.optional(line(120)),
  /** When it took that pane. */
  started_at: z.optional(time),
  title: z.optional(line(100)),
  /** Somebody wrote the title for the record. Any other title is words of the conversation. */
  title_written: z.optional(z.boolean()),
  state: z.enum(["waiting", "died", "busy", "idle"]),
  since: z.optional(time),
  /** `kind` is question, permission, error or decision. `text` is words of the conversation. */
  waits_on: z.optional(z.object({ kind: line(20), text: z.optional(line(300)) })),
  /** Its record's status. Absent while it has none. */
  record: z.optional(line(40)),
  /** The names of the questions in its record that wait for an answer. */
  questions: z.optional(words),
});

const boardModel = z.object({
  format: z.literal(BOARD_FORMAT),
  /** The host name, without its domain. */
  machine: line(80),
  at: time,
  release: line(40),
  /** What a message from elsewhere may do there. */
  obey: words,
  /** The links that `doctor` would call broken, as far as its sweeps have seen. */
  broken: words,
  sessions: z.array(sessionModel).check(z.maxLength(MAX_BOARD_SESSIONS)),
  /** How many further sessions did not fit. */
  more: z.optional(z.int().check(z.gte(0))),
});

export type BoardSession = z.output<typeof sessionModel>;
export type Board = z.output<typeof boardModel>;

/** A board with the name of its ref, which tells apart two accounts on one host. */
export interface MachineBoard extends Board {
  key: string;
}

/** A board that cannot be used. `fault` completes the sentence "It is …". */
export interface PassedOver {
  key: string;
  fault: string;
}

/** `bytes` is absent where the ref holds no such file. No text of a faulty board goes into the fault. */
export function parseBoard(key: string, bytes: Uint8Array | undefined): MachineBoard | PassedOver {
  if (!/^[\w.-]{1,100}$/.test(key)) return { key, fault: "damaged: no machine gives its ref such a name" };
  if (!bytes) return { key, fault: `damaged: it has no ${BOARD_FILE}` };
  if (bytes.length > MAX_BOARD_BYTES) return { key, fault: "too large: a board may have 1 MiB" };
  const value = parseObject(new TextDecoder().decode(bytes));
  if (!value) return { key, fault: `damaged: ${BOARD_FILE} is no JSON object` };
  if (typeof value.format === "number" && value.format > BOARD_FORMAT) {
    return { key, fault: "from a newer release: upgrade sessledger here" };
  }
  if (Array.isArray(value.sessions) && value.sessions.length > MAX_BOARD_SESSIONS) {
    return { key, fault: `too large: a board may have ${MAX_BOARD_SESSIONS} sessions` };
  }
  const { data, error } = z.safeParse(boardModel, value);
  return data ? { ...data, key } : { key, fault: `damaged at /${error.issues[0]?.path.join("/")}` };
}

export function unlessFromFuture(board: MachineBoard, now: number): MachineBoard | PassedOver {
  if (Date.parse(board.at) <= now + CLOCK_SLACK_MS) return board;
  return { key: board.key, fault: `dated in the future, ${board.at}: check the clocks` };
}

export const isSilent = ({ at }: Pick<Board, "at">, now: number): boolean => now - Date.parse(at) >= DAY_MS;

export const runs = ({ state }: BoardSession): boolean => state !== "died";

/** tmux allows no colon in a session's name. */
export const tmuxNameOf = ({ pane }: Pick<BoardSession, "pane">): string | undefined => pane?.split(":")[0];

/** What the ledger lets a board say of a session. `titles` allows a title from the conversation, and no other words. */
export type Allowance = "nothing" | "facts" | "titles" | "words";

export function withinAllowance<One extends Board>(board: One, allowed: (id: string) => Allowance): One {
  const sessions = board.sessions.flatMap((session): BoardSession[] => {
    const allowance = allowed(session.session_id);
    if (allowance === "nothing") return [];
    if (allowance === "words") return [session];
    const { title, title_written, waits_on } = session;
    return [
      {
        ...session,
        title: title_written || allowance === "titles" ? title : undefined,
        waits_on: waits_on && { kind: waits_on.kind },
      },
    ];
  });
  return { ...board, sessions };
}
