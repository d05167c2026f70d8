// A board starts no job, and a machine has git but no token for the forge. So new trouble is announced by one empty
// commit on the branch. The job that it starts reads the boards and makes the mention.

import { DAY_MS } from "../../../core/base/dates.ts";
import type { MachineBoard } from "../../../core/live/board/board.ts";
import { troublesOn, untoldTrouble } from "../../../core/live/board/trouble.ts";
import { WORKFLOW_FILE } from "../../../core/record/format/layout.ts";
import { createCommit } from "../../../io/git/commits.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { push, type RemoteFailure } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { entryAt } from "../../../io/git/trees.ts";
import type { BoardState } from "../../ledger/boards/board-state.ts";
import { remoteError } from "../../ledger/remote/remote-errors.ts";
import type { Upstream } from "../../ledger/remote/upstream.ts";
import { fetchRemote, withSyncLock } from "../../ledger/sync/sync-ledger.ts";

/** Further trouble waits for a job that starts for another reason, at the latest the daily one. */
const JOBS_PER_DAY = 12;
const MAX_TRIES = 5;
const MESSAGE = "report trouble on a machine\n";

/** Starts a job if these boards show trouble that has had none, and notes that in `state`. */
export async function startJobForTrouble(
  repo: Repository,
  upstream: Upstream,
  boards: MachineBoard[],
  state: BoardState,
): Promise<void> {
  const now = repo.host.now();
  const { fresh, told } = untoldTrouble(troublesOn(boards, now), state.told, now);
  state.jobs = state.jobs.filter((time) => Math.abs(now - time) < DAY_MS);
  if (fresh.length > 0 && state.jobs.length < JOBS_PER_DAY) {
    const mayWorkLater = await withSyncLock(repo, () => pushEmptyCommit(repo, upstream)).then(
      (failure) => failure !== undefined && remoteError(failure).passing,
      // A held lock or a locked signing key is no fault of the board, which has been pushed.
      () => true,
    );
    // The next board tries again. A protected branch would refuse that too, so there the daily run tells.
    if (mayWorkLater) return;
    state.jobs.push(now);
  }
  state.told = told;
}

/** The commit goes on the remote's tip and never on the local branch, so nothing that waits or is held here is in its way. */
async function pushEmptyCommit(
  repo: Repository,
  { remote, branch, tracking }: Upstream,
): Promise<RemoteFailure | undefined> {
  for (let tries = 1; ; tries++) {
    const unfetched = await fetchRemote(repo, {});
    const tip = (await readRefs(repo)).all.get(tracking);
    if (unfetched || !(await entryAt(repo, tip, WORKFLOW_FILE))) return unfetched;
    const commit = await createCommit(repo, { base: tip, edits: new Map(), message: MESSAGE });
    const failure = await push(repo, remote, commit, branch);
    if (failure?.fault !== "behind" || tries === MAX_TRIES) return failure;
  }
}
