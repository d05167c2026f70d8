// What on the boards is worth a mention, and whether it has had one. The Action and the machine that starts its job
// both go by this, each with its own list of what has been told.

import * as z from "zod/mini";
import { DAY_MS } from "../../base/dates.ts";
import { isClosed } from "../../record/status.ts";
import { type BoardSession, isSilent, type MachineBoard } from "./board.ts";

const KINDS = ["died", "error", "silent"] as const;
type TroubleKind = (typeof KINDS)[number];

/**
 * Trouble that begins this soon after trouble that was told is part of it. A machine that shuts down may see only the
 * first of its deaths, and a usage limit stops each agent at its next request.
 */
const ONE_EVENT_MS: Record<TroubleKind, number> = { died: 10 * 60_000, error: 60 * 60_000, silent: 0 };
/** Longer than a board is kept, so that nothing is forgotten while it can still be seen. */
const REMEMBERED_MS = 60 * DAY_MS;

export interface Trouble {
  kind: TroubleKind;
  board: MachineBoard;
  session: BoardSession;
  since: number;
}

/** For each machine and kind, when the newest trouble that was told began. It stays this small for any number of sessions. */
export const toldModel = z.array(z.tuple([z.string(), z.enum(KINDS), z.number()]));
export type Told = z.output<typeof toldModel>;

/** A session whose record is closed has been dealt with. One that died is open until then. */
export function troublesOn(boards: readonly MachineBoard[], now: number): Trouble[] {
  return boards.flatMap((board) => {
    const at = Date.parse(board.at);
    return board.sessions
      .filter(({ record }) => !isClosed(record?.split(",")[0]))
      .flatMap((session): Trouble[] => {
        const kind = session.state === "died" ? "died" : session.waits_on?.kind === "error" && "error";
        // A time after the board's own would hide all trouble until then.
        const since = Math.min(at, Date.parse(session.since ?? session.started_at ?? board.at));
        return [
          ...(kind ? [{ kind, board, session, since } as const] : []),
          ...(isSilent(board, now) ? [{ kind: "silent", board, session, since: at } as const] : []),
        ];
      });
  });
}

/** The trouble that has had no mention, and the list as it is once it has. */
export function untoldTrouble(
  troubles: Trouble[],
  told: Told,
  now: number,
): { fresh: Trouble[]; told: Told } {
  const isOf = ({ board, kind }: Trouble, [key, toldKind]: Told[number]): boolean =>
    key === board.key && toldKind === kind;
  const unlisted = troubles.filter(
    (one) => !told.some((entry) => isOf(one, entry) && one.since <= entry[2] + ONE_EVENT_MS[one.kind]),
  );
  // A usage limit is an account's, and stops the agents of every machine.
  const isSharedError = ({ kind, since }: Trouble): boolean =>
    kind === "error" &&
    told.some(([, toldKind, time]) => toldKind === kind && Math.abs(since - time) <= ONE_EVENT_MS.error);
  const next = new Map(
    told
      .filter((entry) => now - entry[2] < REMEMBERED_MS || troubles.some((one) => isOf(one, entry)))
      .map((entry) => [`${entry[0]} ${entry[1]}`, entry]),
  );
  for (const { board, kind, since } of unlisted.toSorted((a, b) => a.since - b.since)) {
    next.set(`${board.key} ${kind}`, [board.key, kind, since]);
  }
  return { fresh: unlisted.filter((one) => !isSharedError(one)), told: [...next.values()] };
}
