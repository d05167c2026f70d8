import { type Boards, boardCache, heldToAllowance, sortOut } from "../../ledger/boards/board-cache.ts";
import { ownBoardKeys } from "../../ledger/boards/board-key.ts";
import type { Ledger } from "../../ledger/ledger.ts";

/** The boards of the other machines, as they were last fetched. */
export async function readBoards(ledger: Ledger): Promise<Boards> {
  const [repo, own] = [await ledger.repository(), ownBoardKeys(ledger.host)];
  const others =
    (repo &&
      boardCache(repo)
        .read()
        ?.value.filter(({ read }) => !own.includes(read.key))) ??
    [];
  return sortOut(repo ? await heldToAllowance(repo, others) : [], ledger.host.now());
}
