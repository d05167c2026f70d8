import { toLedgerError } from "../../../core/base/errors.ts";
import { isQuietMessage, withoutQuietTrailer } from "../../../core/ledger/commit-message.ts";
import type { Edits } from "../../../io/git/commits.ts";
import { createCommits } from "../../../io/git/fast-import.ts";
import { loadPrivateWords } from "../../config/user-config.ts";
import { arrangeDelivery } from "../delivery.ts";
import type { Ledger } from "../ledger.ts";
import type { Outcome } from "../outcome.ts";
import { rulebookOnDisk } from "../rulebook.ts";
import { existingLedger } from "./open-for-writing.ts";
import { advance, currentBranch, inTransaction, type Transaction } from "./transaction.ts";
import { applyWrite, type Write, type Written, writeRecord } from "./write-record.ts";

/** A session that the gate keeps out is no problem: it gives `written.keptOut`, with no change and no notice. */
export type Attempt = { written: Written; notices: string[] } | { problem: string };

/** For one write of many: a fault in this record becomes a `problem`. One in the ledger, the lock or the disk is thrown. */
export async function attempted(writing: Promise<Outcome<Written>>): Promise<Attempt> {
  try {
    const { data, notices } = await writing;
    return { written: data, notices };
  } catch (thrown) {
    const error = toLedgerError(thrown);
    if (!["invalid", "not-applied", "not-found"].includes(error.code)) throw thrown;
    const finding = error.findings.find(({ severity }) => severity === "error");
    return {
      problem: finding
        ? `${finding.rule}${finding.pointer && ` at ${finding.pointer}`}: ${finding.message} ${finding.hint}`
        : `${error.message} ${error.hint}`,
    };
  }
}

export function attemptWrite(ledger: Ledger, write: Write): Promise<Attempt> {
  return attempted(writeRecord(ledger, write));
}

/** Writes to different sessions of one ledger: a commit each, under one lock and in one move of the branch. */
export async function attemptWrites(ledger: Ledger, writes: Write[]): Promise<Attempt[]> {
  const [first, ...rest] = writes;
  if (!first) return [];
  loadPrivateWords(ledger.host);
  const repo = await existingLedger(ledger);
  // The first write that is accepted makes the ledger.
  if (!repo) return [await attemptWrite(ledger, first), ...(await attemptWrites(ledger, rest))];
  const book = await rulebookOnDisk(ledger.root);
  const work = async (transaction: Transaction): Promise<Attempt[]> => {
    const commits: { edits: Edits; message: string }[] = [];
    const defer = async (_: Transaction, edits: Edits, message: string) => {
      // Each write has seen only the branch, and not the commits of this batch that go under it.
      const under = commits.at(-1);
      commits.push({
        edits,
        message: !under || isQuietMessage(under.message) ? message : withoutQuietTrailer(message),
      });
      return null;
    };
    const attempts: Attempt[] = [];
    for (const write of writes) {
      attempts.push(await attempted(applyWrite({ ...transaction, notices: [] }, book, write, defer)));
    }
    const tip = await createCommits(repo, transaction.head, commits);
    if (tip) await advance(transaction, tip);
    attempts.find((one) => "written" in one)?.notices.push(...transaction.notices);
    return attempts;
  };
  if (first.dryRun) return work({ ...(await currentBranch(repo)), repo, notices: [] });
  const attempts = await inTransaction(repo, work);
  const delivery = await arrangeDelivery(ledger);
  attempts.find((one) => "written" in one)?.notices.push(...delivery);
  return attempts;
}
