import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { writeAtomically } from "../../../io/base/files.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import { rewriteCommits } from "../../../io/git/fast-import.ts";
import { deleteRef, type Refs, setRef } from "../../../io/git/refs.ts";
import { type RemoteFailure, replaceBranches } from "../../../io/git/remote.ts";
import { dropUnreachable, type Repository } from "../../../io/git/repository.ts";
import { remoteError } from "../remote/remote-errors.ts";
import { reviewBranches } from "../remote/review-branches.ts";
import { type Upstream, upstreamOf } from "../remote/upstream.ts";
import { currentBranch, inTransaction, type Transaction } from "../write/transaction.ts";
import { allTips, isOwnRef, isReviewOf, purgedHistory, reviewReplacements } from "./purged-history.ts";
import { type Purges, purgesAt, purgesBeyond } from "./removals.ts";
import { closingIn } from "./removed-reviews.ts";
import { queueBackupNotice, setAside, setAsideOf } from "./set-aside.ts";
import { clearTraces } from "./traces.ts";

const followedFile = (repo: Repository): string => clonePath(repo, "purges");

const followed = (repo: Repository): Purges =>
  new Map(readState(followedFile(repo), z.array(z.tuple([z.string(), z.string()]))));

/** Makes the next `followPurges` clean up after every purge again. */
export function forgetFollowed(repo: Repository): void {
  rmSync(followedFile(repo), { force: true });
}

/**
 * Cleans this clone and this machine after each purge that the ledger's branch has taken in. A purge counts as followed
 * only at the very end, and every step can be repeated. The caller holds the sync lock. Gives notices.
 */
export async function followPurges(repo: Repository): Promise<string[]> {
  const refs = await currentBranch(repo);
  const upstream = upstreamOf(repo, refs.branch);
  const all = await purgesAt(repo, acceptedTip(refs, upstream));
  const purges = purgesBeyond(followed(repo), all);
  if (purges.size === 0) return [];

  const { tips, rewritten } = await inTransaction(repo, (transaction) =>
    rewriteOwnRefs(transaction, upstream, purges),
  );
  if (upstream) {
    // A clone that had not heard of the purge may have pushed a review branch on the old history.
    const replacements = reviewReplacements(upstream, tips, purges, rewritten);
    const failure = await replaceBranches(repo, upstream.remote, replacements);
    if (failure) throw forcedPushError(failure, "A review branch there still holds what was purged.");
    for (const { branch, to } of replacements) {
      await moveRef(repo, `refs/remotes/${upstream.remote}/${branch}`, to);
    }
  }
  await inTransaction(repo, async () => {
    for (const id of purges.keys()) {
      clearTraces(repo, id);
      for (const backup of setAsideOf(repo.host, id)) queueBackupNotice(repo, backup);
    }
    await dropUnreachable(repo);
    writeAtomically(followedFile(repo), JSON.stringify([...all]), { mode: 0o600 });
  });
  return tips
    .filter(({ ref, oid }) => !isOwnRef(ref) && rewritten.has(oid))
    .map(
      ({ ref }) =>
        `${ref} still holds what was purged. Delete it, then run \`sessledger purge ${[...purges.keys()][0]}\` here.`,
    );
}

const acceptedTip = ({ all, head }: Refs, upstream: Upstream | undefined): string | undefined =>
  all.get(upstream?.seen ?? "") ?? head;

const moveRef = (repo: Repository, ref: string, to: string): Promise<void> =>
  to ? setRef(repo, ref, to) : deleteRef(repo, ref);

/** Unpushed closings and the texts of ended reviews move to the new history, where they hold no purged file. */
async function rewriteOwnRefs(transaction: Transaction, upstream: Upstream | undefined, purges: Purges) {
  const { repo } = transaction;
  const tips = await allTips(repo);
  const { commits } = await purgedHistory(
    repo,
    purges,
    tips.map(({ oid }) => oid),
    acceptedTip(transaction, upstream),
  );
  const rewritten = await rewriteCommits(repo, commits);
  for (const review of reviewBranches(repo, transaction)) {
    if (review.local && rewritten.has(review.local) && isReviewOf(purges, `refs/heads/${review.branch}`)) {
      setAside(repo, await closingIn(repo, review));
    }
  }
  for (const { ref, oid } of tips) {
    const to = rewritten.get(oid);
    // A tracking ref moves when the remote's branch has.
    if (!to || !isOwnRef(ref) || ref.startsWith(`refs/remotes/${upstream?.remote}/`)) continue;
    await moveRef(repo, ref, isReviewOf(purges, ref) ? "" : to);
  }
  return { tips, rewritten };
}

/** `state` is a sentence that tells the user what the failure left behind. */
export function forcedPushError(failure: RemoteFailure, state: string): LedgerError {
  const isRule = failure.fault === "protected" || failure.fault === "refused";
  if (!isRule) {
    const { message, passing } = remoteError(failure);
    return new LedgerError("remote", `${message} ${state}`, {
      hint: "Repeat the command once `sessledger sync` reaches the remote.",
      passing,
    });
  }
  return new LedgerError("remote", `The remote refused the forced push: ${failure.complaint} ${state}`, {
    hint: 'Lift the rule against forced pushes for a moment, and any that demands signed commits, then repeat the command. On GitHub, turn off "Block force pushes" in the ruleset, or turn on "Allow force pushes" in the branch protection. On a server of your own it is receive.denyNonFastForwards, receive.denyDeletes or a hook.',
  });
}
