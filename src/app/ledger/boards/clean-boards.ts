// A machine that is off cannot take a removed session out of its own board, so any machine does it for all.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { DAY_MS } from "../../../core/base/dates.ts";
import { toLedgerError } from "../../../core/base/errors.ts";
import { BOARD_REFS, type MachineBoard } from "../../../core/live/board/board.ts";
import { statOf } from "../../../io/base/files.ts";
import { cloneHome, clonePath } from "../../../io/base/state/stores.ts";
import { type RemoteFailure, replaceRef } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { remoteError } from "../remote/remote-errors.ts";
import { boardCache, type FetchedBoard, heldToAllowance } from "./board-cache.ts";
import { ownBoardKeys } from "./board-key.ts";
import { fetchBoards } from "./fetch-boards.ts";

/** A machine that has gone for good would else stay on every status. One that comes back pushes its board again. */
const FORGOTTEN_AFTER_MS = 30 * DAY_MS;
const MAX_ROUNDS = 3;

/** For a removal: takes the session out of this clone's copies now, and has the next sync do so on the remote. */
export async function oweCleanBoards(repo: Repository): Promise<void> {
  mkdirSync(cloneHome(repo), { recursive: true });
  writeFileSync(clonePath(repo, "boardsOwed"), "");
  const cache = boardCache(repo);
  const known = cache.read();
  if (known) cache.write(await heldToAllowance(repo, known.value), known.position);
}

/** After a sync. It uses the network only where something has to be taken out. Gives notices, and never fails the sync. */
export async function cleanBoardsIfOwed(
  repo: Repository,
  remote: string,
  hasMoved: boolean,
): Promise<string[]> {
  try {
    const known = hasMoved ? await heldToAllowance(repo, boardCache(repo).read()?.value ?? []) : [];
    if (known.some(({ saysTooMuch }) => saysTooMuch)) await oweCleanBoards(repo);
    if (statOf(clonePath(repo, "boardsOwed"))) await cleanBoards(repo, remote);
    return [];
  } catch (error) {
    return [
      `A board on the remote may still hold what was removed. The next sync tries again. ${toLedgerError(error).message}`,
    ];
  }
}

/**
 * Fetches the boards, rewrites those that say more than the ledger allows, and deletes those that are out of use. A
 * rewritten board keeps its time. The clone must be up to date, since its rules apply.
 */
export async function cleanBoards(repo: Repository, remote: string): Promise<FetchedBoard[]> {
  const [, ...former] = ownBoardKeys(repo.host);
  const isOutOfUse = ({ key, at }: MachineBoard): boolean =>
    former.includes(key) || repo.host.now() - Date.parse(at) > FORGOTTEN_AFTER_MS;
  for (let round = 1; ; round++) {
    const fetched = await fetchBoards(repo, remote);
    let [hasPushed, failure]: [boolean, RemoteFailure?] = [false];
    for (const { commit, read, saysTooMuch } of fetched) {
      if ("fault" in read) continue;
      // A remote may forbid deletions, and then the board is at least rewritten.
      const deletion = { ref: BOARD_REFS + read.key, from: commit, to: "" };
      if (isOutOfUse(read) && !(await replaceRef(repo, remote, deletion))) hasPushed = true;
      else if (saysTooMuch) {
        const { pushBoard } = await import("./push-board.ts");
        const pushed = await pushBoard(repo, remote, { key: read.key, board: read, over: commit });
        if (typeof pushed === "string") hasPushed = true;
        else failure = pushed;
      }
    }
    if (failure && (failure.fault !== "behind" || round === MAX_ROUNDS)) throw remoteError(failure);
    if (failure) continue;
    rmSync(clonePath(repo, "boardsOwed"), { force: true });
    return hasPushed ? fetchBoards(repo, remote) : fetched;
  }
}
