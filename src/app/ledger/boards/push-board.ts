import { encode } from "../../../core/base/json/decode.ts";
import { BOARD_FILE, BOARD_REFS, type Board } from "../../../core/live/board/board.ts";
import { createCommit } from "../../../io/git/commits.ts";
import { withPassingObjects } from "../../../io/git/passing-objects.ts";
import { type RemoteFailure, replaceRef } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";

/** Replaces a machine's board, and gives its new commit. With `over`, only if the remote still has that commit. */
export function pushBoard(
  repo: Repository,
  remote: string,
  { key, board, over }: { key: string; board: Board; over?: string },
): Promise<string | RemoteFailure> {
  return withPassingObjects(repo, async (passing) => {
    // A key that wants a touch or a passphrase would ask every two minutes, and no rule about signing covers this ref.
    const config = new Map(repo.config).set("commit.gpgsign", "false");
    const edits = new Map([[BOARD_FILE, encode(`${JSON.stringify({ ...board, key: undefined })}\n`)]]);
    const commit = await createCommit({ ...passing, config }, { base: undefined, edits, message: "board\n" });
    return (await replaceRef(passing, remote, { ref: BOARD_REFS + key, from: over, to: commit })) ?? commit;
  });
}
