import { sessionOfBranch } from "../../../core/ledger/review-branch.ts";
import { isClosed } from "../../../core/record/status.ts";
import { readCommit } from "../../../io/git/history.ts";
import { deleteRef, refsUnder } from "../../../io/git/refs.ts";
import { push } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { archiveReview, ENDED_PREFIX, type ReviewBranch, reviewBranches } from "../remote/review-branches.ts";
import type { Upstream } from "../remote/upstream.ts";
import { sessionAt } from "../review/refresh.ts";
import { rulebookInGit } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import { currentBranch, inTransaction } from "../write/transaction.ts";
import { removalStateOf } from "./removals.ts";
import { type Overruled, setAside } from "./set-aside.ts";

/** Ends a review on this machine, and brings nothing back to the ledger's branch. Gives the notice that says so. */
export async function withdrawReview(repo: Repository, review: ReviewBranch): Promise<string> {
  await archiveReview(repo, review);
  return `${review.id} was removed, so its closing is withdrawn from review. This machine keeps the text at ${ENDED_PREFIX}${review.branch}.`;
}

/** What a review branch has done to its session, since the last version that was open. */
export async function closingIn(repo: Repository, { id, tip }: ReviewBranch): Promise<Overruled> {
  const session = { repo, id, book: await rulebookInGit(repo, [tip]) };
  let commit: string | undefined = tip;
  while (commit && isClosed((await sessionAt(session, commit)).record?.status)) {
    [commit] = (await readCommit(repo, commit)).parents;
  }
  return {
    id,
    before: (await sessionAt(session, commit)).files,
    after: (await sessionAt(session, tip)).files,
  };
}

/** A review branch holds the whole record, and both merging and declining it would bring a removed one back. */
export async function endRemovedReviews(repo: Repository, upstream: Upstream): Promise<string[]> {
  const isRemovedAt = async (commit: string | undefined, id: string): Promise<boolean> => {
    const files = await sessionFiles(repo, await rulebookInGit(repo, [commit]), commit, id);
    return (await removalStateOf(repo, commit, id, files)).isRemoved;
  };

  const notices: string[] = [];
  if (reviewBranches(repo, await currentBranch(repo)).length > 0) {
    await inTransaction(repo, async (transaction) => {
      for (const review of reviewBranches(repo, transaction)) {
        if (!(await isRemovedAt(transaction.head, review.id))) continue;
        if (review.local) setAside(repo, await closingIn(repo, review));
        notices.push(await withdrawReview(repo, review));
      }
    });
  }
  const refs = await currentBranch(repo);
  const tracking = `refs/remotes/${upstream.remote}/`;
  for (const branch of refsUnder(refs, ENDED_PREFIX).filter((name) => refs.all.has(tracking + name))) {
    const id = sessionOfBranch(branch);
    if (id === undefined || !(await isRemovedAt(refs.all.get(upstream.tracking), id))) continue;
    const failure = await push(repo, upstream.remote, "", branch);
    if (failure) {
      notices.push(`${branch} still holds the removed ${id} on the remote. The next sync tries again.`);
    } else await deleteRef(repo, tracking + branch);
  }
  return notices;
}
