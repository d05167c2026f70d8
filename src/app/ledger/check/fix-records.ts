import { rmSync } from "node:fs";
import { join } from "node:path";
import { utc } from "../../../core/base/dates.ts";
import { groupBy } from "../../../core/base/group.ts";
import type { CheckedFile, LedgerFile } from "../../../core/ledger/check/check-file.ts";
import { commitMessage } from "../../../core/ledger/commit-message.ts";
import { type Mended, mend } from "../../../core/ledger/write/plan-write.ts";
import { sessionIn } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { statOf, writeAtomically } from "../../../io/base/files.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { fileAt } from "../../../io/git/trees.ts";
import { backUp, backupFolder } from "../backup.ts";
import { arrangeDelivery } from "../delivery.ts";
import type { Ledger } from "../ledger.ts";
import { isLedger } from "../location.ts";
import type { Outcome } from "../outcome.ts";
import type { Rulebook } from "../rulebook.ts";
import { commit, inTransaction, replacing, type Transaction } from "../write/transaction.ts";
import { covers, type Scope } from "./check-scope.ts";

export interface FixOptions {
  assumeRepo?: string | boolean;
  dryRun?: boolean;
}

export interface Fixed {
  path: string;
  from: string[];
  /** Null when the file was mended in place and left for its owner to commit. */
  commit: string | null;
}

interface FixContext {
  ledger: Ledger;
  repo: Repository | undefined;
  book: Rulebook;
  scope: Scope;
}

/** Runs `check --fix`. A committed record gets a commit; a hand edit is mended and stays uncommitted. */
export async function fixRecords(
  context: FixContext,
  checked: CheckedFile[],
  options: FixOptions,
): Promise<Outcome<Fixed[]>> {
  const { ledger, repo, book, scope } = context;
  const { host } = ledger;
  const backup = backupFolder(host);
  const fixAll = async (transaction?: Transaction): Promise<Fixed[]> => {
    const fixed: Fixed[] = [];
    for (const paths of faultyGroups(scope, checked)) {
      const files = paths.flatMap((path) => readLedgerPath(scope.root, path) ?? []);
      const mended = mend(files, { ...book, assume: options.assumeRepo, at: utc(host.now()) });
      // Another file has the name. Moving this one there would destroy it.
      if (!mended || (!paths.includes(mended.path) && statOf(join(scope.root, mended.path)))) continue;
      const entry: Fixed = { path: mended.path, from: paths, commit: null };
      fixed.push(entry);
      if (options.dryRun) continue;
      if (transaction && mended.valid && mended.id && (await areCommitted(transaction, files))) {
        entry.commit = await commit(transaction, replacing(files, mended), commitMessage("fix", mended.id));
      } else {
        backUp(backup, files);
        mendInPlace(scope.root, files, mended);
      }
    }
    return fixed;
  };
  const fixed = await (repo && isLedger(scope.root) && !options.dryRun
    ? inTransaction(repo, fixAll)
    : fixAll());
  const delivery = fixed.some((one) => one.commit) ? await arrangeDelivery(ledger, true) : [];
  return {
    data: fixed,
    findings: [],
    notices: [...(statOf(backup) ? [`The files as they were are kept in ${backup}.`] : []), ...delivery],
  };
}

/** The files with findings, each with the other files of its session. */
function faultyGroups(scope: Scope, checked: CheckedFile[]): string[][] {
  const groups = groupBy(checked, (file) => {
    const bytes = file.id === undefined ? readLedgerPath(scope.root, file.path)?.bytes : undefined;
    const id = file.id ?? (bytes && sessionIn(file.path, bytes));
    return id === undefined || scope.loose ? `/${file.path}` : idKey(id);
  });
  return [...groups.values()]
    .filter((files) => files.some(({ path, findings }) => findings.length > 0 && covers(scope, path)))
    .map((files) => files.map(({ path }) => path));
}

async function areCommitted({ repo, head }: Transaction, files: LedgerFile[]): Promise<boolean> {
  const committed = await Promise.all(
    files.map(async ({ path, bytes }) => (await fileAt(repo, head, path))?.equals(bytes)),
  );
  return committed.every(Boolean);
}

function mendInPlace(root: string, files: LedgerFile[], mended: Mended): void {
  writeAtomically(join(root, mended.path), mended.bytes);
  for (const { path } of files) if (path !== mended.path) rmSync(join(root, path));
}
