import { isValid } from "../../core/check/check-file.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { commitMessage } from "../../core/ledger/commit-message.ts";
import { changesNothing, planFile } from "../../core/ledger/plan-write.ts";
import { mergeRecords } from "../../core/merge/merge-records.ts";
import { utc } from "../../core/record/dates.ts";
import { applyFacts } from "../../core/record/facts.ts";
import { reopen } from "../../core/record/lifecycle.ts";
import { deleteRef, setRef } from "../../io/git/refs.ts";
import { commit, replacing, type Transaction } from "../ledger/transaction.ts";
import { ENDED_PREFIX, PUSHED_PREFIX, type ReviewBranch } from "./branches.ts";
import { type SessionInGit, sessionAt } from "./refresh.ts";

/** Brings back to the ledger's branch whatever would otherwise go with the review branch, then drops that. */
export async function endReview(
  transaction: Transaction,
  session: SessionInGit,
  review: ReviewBranch,
  mergedAt: string | undefined,
): Promise<void> {
  const { repo, book, id } = session;
  const [main, branch] = [await sessionAt(session, transaction.head), await sessionAt(session, review.tip)];
  if (branch.record && main.readable) {
    const merged = mergedAt === undefined ? undefined : (await sessionAt(session, mergedAt)).record;
    const record =
      merged && main.record
        ? mergeRecords({ base: merged, pushed: main.record, local: branch.record }, utc(repo.host.now()))
        : afterDecline(main.record, branch.record);
    const file = planFile(record, { ...book, path: main.path });
    if (isValid(file) && !changesNothing(file, main.files)) {
      await commit(transaction, replacing(main.files, file), commitMessage("record", id));
    }
  }
  await setRef(repo, ENDED_PREFIX + review.branch, review.tip);
  for (const prefix of ["refs/heads/", PUSHED_PREFIX]) await deleteRef(repo, prefix + review.branch);
}

/** The closing's words were turned down, but its facts hold. A session that is nowhere else stays whole, and open. */
function afterDecline(onMain: JsonObject | undefined, onBranch: JsonObject): JsonObject {
  return onMain ? applyFacts(onMain, { ...onBranch, related: undefined }).record : reopen(onBranch);
}
