import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { idKey } from "../../../core/record/id.ts";
import { listFolder, writeAtomically } from "../../../io/base/files.ts";
import { type Host } from "../../../io/base/host.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { lockHolder, tryLock } from "../../../io/machine/lock.ts";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const time = z.optional(z.number());

const waitModel = z.object({
  kind: z.enum(["question", "plan", "permission", "choice", "error"]),
  key: z.string(),
  since: z.number(),
  text: z.string(),
  summary: z.string(),
  options: z.array(z.string()),
});
const turnModel = z.object({
  underWay: flag,
  since: time,
  key: text,
  outcome: z.optional(z.enum(["interrupted", "delegated"])),
  reply: text,
  calls: z.optional(z.array(z.object({ id: z.string(), text: z.string(), time, answeredLater: flag }))),
  request: z.optional(waitModel),
  jobs: z.optional(z.array(z.string())),
  ended: text,
});

/** How far a seat has followed one session. A seat is a named watcher's stored position. */
const cursorModel = z.object({
  id: z.string(),
  harness: z.string(),
  /** Its transcript or database, and the byte or row to go on from. */
  path: text,
  position: z.number(),
  /** Turns before this time are history, in a file that was found late. */
  since: z.number(),
  turn: turnModel,
  /** Its process and its pane, when last seen running. */
  pid: z.optional(z.number()),
  pane: text,
  /** The keys of the last wait and of the end that the seat was told of. */
  waited: text,
  over: text,
  /** Where earlier releases kept the seat's `answers`. */
  answers: z.optional(z.array(z.string())),
});
const positionModel = z.object({
  /** When it last watched everything, if it ever has. */
  surveyed: z.optional(z.number()),
  watching: z.array(z.string()),
  cursors: z.array(cursorModel),
  /** By session, the keys of the answers that the seat knows of. */
  answers: z._default(z.array(z.object({ id: z.string(), keys: z.array(z.string()) })), () => []),
  /** Any other session's answers are news after this time, if the seat has ever watched everything. */
  answersSince: time,
  /** The sessions that it follows on other machines, and when it first followed any. */
  elsewhere: z._default(
    z.array(z.object({ id: z.string(), board: text, name: z.string(), stop: text })),
    () => [],
  ),
  elsewhereSince: time,
});
const seatModel = z.extend(positionModel, {
  /** The last result that an agent was given, which may not have reached it. */
  handed: z.optional(z.object({ to: z.string(), key: z.string(), isRepeat: flag, before: positionModel })),
});

export type Cursor = z.infer<typeof cursorModel>;

export interface Seat extends z.infer<typeof seatModel> {
  name: string;
  save(): void;
  leave(): void;
}

export interface SeatStatus {
  seat: string;
  /** Null when no watcher holds the seat. */
  pid: number | null;
  sessions: string[];
}

/** A copy of how far the seat has got. */
export const positionOf = (seat: Seat): z.infer<typeof positionModel> => z.parse(positionModel, seat);

const seatsFolder = (host: Host): string => machinePath(host, "seats");

function watcherPid(host: Host, name: string): number | null {
  return Number(lockHolder(host, join(seatsFolder(host), name, "lock"))?.split("-")[0]) || null;
}

export function takeSeat(host: Host, name: string, { remember }: { remember: boolean }): Seat {
  const folder = join(seatsFolder(host), name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const leave = tryLock(host, join(folder, "lock"));
  if (!leave) {
    const pid = watcherPid(host, name);
    throw new LedgerError("locked", `Process ${pid} on ${host.hostname} holds the seat ${name}.`, {
      hint: "Take another seat, or end that watcher. The seat frees itself when its process ends.",
      data: { seat: name, pid },
    });
  }
  const file = join(folder, "state.json");
  let saved = "";
  const seat: Seat = {
    ...(readState(file, seatModel) ?? { watching: [], cursors: [], answers: [], elsewhere: [] }),
    name,
    leave,
    save() {
      const state = JSON.stringify(z.parse(seatModel, seat));
      if (remember && state !== saved) writeAtomically(file, state, { mode: 0o600 });
      saved = state;
    },
  };
  for (const cursor of seat.cursors) {
    if (cursor.answers) seat.answers.push({ id: idKey(cursor.id), keys: cursor.answers });
    cursor.answers = undefined;
  }
  return seat;
}

export function listSeats(host: Host): SeatStatus[] {
  return listFolder(seatsFolder(host)).flatMap(({ name }) => {
    const state = readState(join(seatsFolder(host), name, "state.json"), seatModel);
    return state ? [{ seat: name, pid: watcherPid(host, name), sessions: state.watching }] : [];
  });
}
