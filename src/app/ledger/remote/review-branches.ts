import { REVIEW_PREFIX, sessionOfBranch } from "../../../core/ledger/review-branch.ts";
import { idKey } from "../../../core/record/id.ts";
import { deleteRef, type Refs, refsUnder, setRef } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { upstreamOf } from "./upstream.ts";

/** Remembers the tip that the remote had, so that a branch deleted there is not taken for one never pushed. */
export const PUSHED_PREFIX = "refs/sessledger/pushed/";
/** Keeps the tip of a branch whose review has ended, and marks it as ended should the remote keep it. */
export const ENDED_PREFIX = "refs/sessledger/ended/";

/** A closing that waits for review. */
export interface ReviewBranch {
  id: string;
  branch: string;
  local?: string;
  remote?: string;
  pushed?: string;
  tip: string;
}

export function reviewBranches(repo: Repository, refs: Refs): ReviewBranch[] {
  const tracking = `refs/remotes/${upstreamOf(repo, refs.branch)?.remote}/`;
  const names = new Set(
    ["refs/heads/", tracking].flatMap((prefix) => refsUnder(refs, prefix + REVIEW_PREFIX)),
  );
  return [...names].sort().flatMap((name) => {
    const branch = REVIEW_PREFIX + name;
    const [local, remote, pushed, ended] = ["refs/heads/", tracking, PUSHED_PREFIX, ENDED_PREFIX].map(
      (prefix) => refs.all.get(prefix + branch),
    );
    const [id, tip] = [sessionOfBranch(branch), local ?? remote];
    // A review branch that the user has checked out counts as the ledger's branch, and not as a review.
    return id && tip && !ended && branch !== refs.branch ? [{ id, branch, local, remote, pushed, tip }] : [];
  });
}

/** Deletes the local branch, and keeps its tip under `ENDED_PREFIX`. */
export async function archiveReview(repo: Repository, { branch, tip }: ReviewBranch): Promise<void> {
  await setRef(repo, ENDED_PREFIX + branch, tip);
  for (const prefix of ["refs/heads/", PUSHED_PREFIX]) await deleteRef(repo, prefix + branch);
}

export function reviewOf(repo: Repository, refs: Refs, id: string): ReviewBranch | undefined {
  return reviewBranches(repo, refs).findLast((review) => idKey(review.id) === idKey(id));
}
