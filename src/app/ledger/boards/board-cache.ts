// The boards as this clone last fetched them. They are kept in a cache and never among git's objects, so they do not
// grow the clone, and what is taken out of them is gone at once.

import {
  type MachineBoard,
  type PassedOver,
  unlessFromFuture,
  withinAllowance,
} from "../../../core/live/board/board.ts";
import { cloneCache } from "../../../io/base/state/cache.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { readAllowance } from "./allowance.ts";

export interface FetchedBoard {
  commit: string;
  read: MachineBoard | PassedOver;
  /** The remote's copy says more than the ledger allows. This one no longer does. */
  saysTooMuch?: boolean;
}

export interface Boards {
  boards: MachineBoard[];
  passedOver: PassedOver[];
  /** Why these are the boards of an earlier fetch. */
  problem?: string;
}

/** Its position is the time of the last attempt to fetch. */
export const boardCache = (repo: Repository) => cloneCache<FetchedBoard[], number>(repo, "boards");

/** Takes out what the ledger does not allow now, which may be less than when a board was written or fetched. */
export async function heldToAllowance(repo: Repository, fetched: FetchedBoard[]): Promise<FetchedBoard[]> {
  if (fetched.length === 0) return [];
  const allowed = await readAllowance(repo);
  return fetched.map((one) => {
    if ("fault" in one.read) return one;
    const read = withinAllowance(one.read, allowed);
    return JSON.stringify(read) === JSON.stringify(one.read) ? one : { ...one, read, saysTooMuch: true };
  });
}

export function sortOut(fetched: FetchedBoard[], now: number): Boards {
  const all = fetched.map(({ read }) => ("fault" in read ? read : unlessFromFuture(read, now)));
  return {
    boards: all.flatMap((one) => ("fault" in one ? [] : one)),
    passedOver: all.filter((one) => "fault" in one),
  };
}
