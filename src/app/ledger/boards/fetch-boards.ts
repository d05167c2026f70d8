import { BOARD_FILE, BOARD_REFS, MAX_BOARD_BYTES, parseBoard } from "../../../core/live/board/board.ts";
import { fetchFileOfEach } from "../../../io/git/passing-objects.ts";
import { listRemoteRefs } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { remoteError } from "../remote/remote-errors.ts";
import { boardCache, type FetchedBoard, heldToAllowance } from "./board-cache.ts";

const MAX_BOARDS = 100;

/** Brings the cache up to date, with one request when no board has changed. Throws when the remote fails. */
export async function fetchBoards(repo: Repository, remote: string): Promise<FetchedBoard[]> {
  const cache = boardCache(repo);
  const known = new Map(cache.read()?.value.map((one) => [one.read.key, one]));
  for (let tries = 1; ; tries++) {
    const tips = await listRemoteRefs(repo, remote, BOARD_REFS);
    if ("fault" in tips) throw remoteError(tips);
    const listed = [...tips].slice(0, MAX_BOARDS);
    const changed = listed.filter(([key, commit]) => known.get(key)?.commit !== commit);
    const wanted = {
      commits: changed.map(([, commit]) => commit),
      path: BOARD_FILE,
      limit: MAX_BOARD_BYTES + 1,
    };
    const files = changed.length > 0 ? await fetchFileOfEach(repo, remote, wanted) : [];
    if ("fault" in files) {
      // A board may have been replaced since it was listed.
      if (tries === 1 && files.fault !== "timeout") continue;
      throw remoteError(files);
    }
    for (const [at, [key, commit]] of changed.entries()) {
      known.set(key, { commit, read: parseBoard(key, files[at]) });
    }
    const fetched = listed.flatMap(([key]) => known.get(key) ?? []);
    const key = [...tips.keys()][MAX_BOARDS];
    if (key) {
      const fault = `past the limit of ${MAX_BOARDS} boards, as are ${tips.size - MAX_BOARDS - 1} more`;
      fetched.push({ commit: "", read: { key, fault } });
    }
    const held = await heldToAllowance(repo, fetched);
    cache.write(held, repo.host.now());
    return held;
  }
}
