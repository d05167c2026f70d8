// What the Action does about a ledger that anyone can read, and whose policy does not say `public: true`.

import { LedgerError } from "../../core/base/errors.ts";
import { decode, encode } from "../../core/base/json/decode.ts";
import { sameJson } from "../../core/base/json/value.ts";
import { count } from "../../core/base/text.ts";
import { parsePolicy } from "../../core/ledger/policy.ts";
import { FOUND_PUBLIC, PUBLIC_REMEDY } from "../../core/ledger/public-ledger.ts";
import { POLICY_FILE } from "../../core/record/format/layout.ts";
import { quotesConversation } from "../../core/record/without-words.ts";
import { withSetting } from "../../core/setup/json-settings.ts";
import { fileAt } from "../../io/git/trees.ts";
import { requireRepository } from "../ledger/ledger.ts";
import { syncLedger } from "../ledger/sync/sync-ledger.ts";
import { checkWorkFiles } from "../ledger/work-files.ts";
import { advance, commit, inTransaction } from "../ledger/write/transaction.ts";
import type { ActionRequest, Run } from "./run.ts";
import { readCheckoutAgain } from "./run-files.ts";
import { openOrderWriter } from "./write-orders.ts";

const MESSAGE = "keep conversations out of a public ledger\n";

/** True only where the forge says that the repository is public. Where it does not say, words are withheld and nothing else is done. */
export const isOpenToAll = ({ book }: Run, { event }: ActionRequest): boolean =>
  event.isPrivate === false && !book.policy.public;

/** Commits the policy that makes every machine stop quoting, and says what came of it. Nothing where it is in place. */
export async function stopMachinesQuoting(run: Run, pushToken: string): Promise<string | undefined> {
  const { recap, found_public } = run.book.policy;
  if (sameJson({ recap, found_public }, FOUND_PUBLIC)) return undefined;
  const { ledger, blocked } = await openOrderWriter(run, pushToken);
  try {
    if (blocked) throw blocked;
    const repo = await requireRepository(ledger);
    const before = await inTransaction(repo, async (transaction) => {
      const { head } = transaction;
      const stored = await fileAt(repo, head, POLICY_FILE);
      // The owner may have answered since this run was started.
      if (parsePolicy(stored).public) return undefined;
      const text = stored ? decode(stored).text : "{}\n";
      const changed = Object.entries(FOUND_PUBLIC).reduce(
        (policy, [key, value]) => withSetting(policy, [key], value),
        text,
      );
      if (changed !== text) await commit(transaction, new Map([[POLICY_FILE, encode(changed)]]), MESSAGE);
      return head;
    });
    if (before === undefined) return undefined;
    await syncLedger(repo, { leaveReviews: true }).catch(async (error: unknown) => {
      // The rest of the run must not build on a commit that the forge has refused.
      await inTransaction(repo, (transaction) => advance(transaction, before));
      throw error;
    });
    return "Its policy now keeps them out, on each machine from its next sync.";
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    return `This job could not change the policy, so machines go on until you run \`sessledger init\`. (${error.message})`;
  } finally {
    await ledger.close();
    await readCheckoutAgain(run);
  }
}

/** Why the run fails, if it does. `isJudged` picks the files that this run answers for. */
export function publicLedgerFailure(
  { root, book }: Run,
  isJudged: (path: string) => boolean,
  policyNews?: string,
): string | undefined {
  // The run's own files have lost their quotes already.
  const quoting = checkWorkFiles(root, book).filter(
    (file) => isJudged(file.path) && quotesConversation(file.record),
  );
  if (quoting.length === 0 && book.policy.recap !== "words") return undefined;
  return [
    quoting.length > 0
      ? `This repository is public, and ${count(quoting.length, "record quotes", "records quote")} conversations.`
      : "This repository is public, and its policy let records quote conversations.",
    policyNews,
    PUBLIC_REMEDY,
    quoting.length > 0 && "`sessledger purge SESSION` takes out the words that are there.",
  ]
    .filter(Boolean)
    .join(" ");
}
