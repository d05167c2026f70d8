import { utc } from "../../../core/base/dates.ts";
import { asList, type JsonObject } from "../../../core/base/json/value.ts";
import { reviewBranchName } from "../../../core/ledger/review-branch.ts";
import { readStored } from "../../../core/ledger/write/plan-write.ts";
import type { Version } from "../../../core/ledger/write/replay-session.ts";
import type { Edited, Writer } from "../../../core/record/edit/edit.ts";
import { numberDecisions } from "../../../core/record/questions/decisions.ts";
import { createCommit, type Edits } from "../../../io/git/commits.ts";
import { setRef } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { reviewOf } from "../remote/review-branches.ts";
import { upstreamOf } from "../remote/upstream.ts";
import type { Rulebook } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import type { Transaction } from "./transaction.ts";

/**
 * When a write goes to a review branch: `open` makes one if need be, `existing` uses one that waits, and
 * `never` uses none. With no route, only a record that exists nowhere else is written there.
 */
export type ReviewRoute = "open" | "existing" | "never";

interface ReviewTarget {
  branch: string;
  isNew: boolean;
  base: string | undefined;
  /** The session's files at `base`, which the write replaces. */
  files: Version[];
  /** The files that the edit starts from. */
  source: Version[];
}

export async function reviewTarget(
  transaction: Transaction,
  book: Rulebook,
  write: { id: string; route?: ReviewRoute },
  onBranch: Version[],
): Promise<ReviewTarget | undefined> {
  const { repo, all, head } = transaction;
  const { id, route } = write;
  const waiting =
    route === "never" || (!route && onBranch.length > 0) ? undefined : reviewOf(repo, transaction, id);
  if (waiting) {
    const files = await sessionFiles(repo, book, waiting.tip, id);
    return { branch: waiting.branch, isNew: false, base: waiting.tip, files, source: files };
  }
  if (route !== "open") return undefined;
  // From the remote's tip, so that the pull request holds this session and nothing else that is unpushed.
  const base = all.get(upstreamOf(repo, transaction.branch)?.seen ?? "") ?? head;
  return {
    branch: reviewBranchName(id, repo.host.now()),
    isNew: true,
    base,
    files: await sessionFiles(repo, book, base, id),
    source: onBranch,
  };
}

export async function commitToReview(
  repo: Repository,
  { branch, base }: ReviewTarget,
  edits: Edits,
  message: string,
): Promise<string> {
  const commit = await createCommit(repo, { base, edits, message });
  await setRef(repo, `refs/heads/${branch}`, commit);
  return commit;
}

/**
 * While a closing is in review, the session has two versions. The write is told the other one's decisions, so
 * that no number is given twice and `decide H1` means the same before and after the merge.
 */
export async function withSharedNumbers<
  Write extends { id: string; edit(stored: JsonObject | undefined, writer: Writer): Edited },
>(
  transaction: Transaction,
  book: Rulebook,
  write: Write,
  { review, onBranch }: { review: ReviewTarget | undefined; onBranch: Version[] },
): Promise<Write> {
  const { repo } = transaction;
  const waiting = reviewOf(repo, transaction, write.id);
  if (!waiting) return write;
  const otherFiles = review ? onBranch : await sessionFiles(repo, book, waiting.tip, write.id);
  const { record } = readStored(otherFiles, utc(repo.host.now()));
  const decisionsElsewhere = numberDecisions(asList(record?.held_decisions));
  return {
    ...write,
    edit: (stored: JsonObject | undefined, writer: Writer) =>
      write.edit(stored, { ...writer, decisionsElsewhere }),
  };
}
