import type { CheckedFile } from "../../core/ledger/check/check-file.ts";
import { sessionOfFile } from "../../core/ledger/check/from-checked.ts";
import { withDuplicates } from "../../core/ledger/check/ledger-rules.ts";
import { idKey } from "../../core/record/id.ts";
import type { Session } from "../../core/record/session/session.ts";
import { checkWorkFiles, withWorkDuplicates } from "../ledger/work-files.ts";
import { headOf, type LedgerAtCommit, ledgerAtCommit, tipOnForge, withWordsWithheld } from "./checkout.ts";
import type { Run } from "./run.ts";

export function sessionInRun({ files }: Run, id: string): Session | undefined {
  const file = files.find((one) => one.record && idKey(one.id ?? "") === idKey(id));
  return file && sessionOfFile(file);
}

/** The records at another commit than the one checked out. */
export function filesAt({ alone }: Run, other: LedgerAtCommit): CheckedFile[] {
  return withDuplicates([...alone.filter(({ path }) => !other.changed.has(path)), ...other.records]);
}

/** The records as the forge has them now, or nothing where git cannot tell. */
export async function filesAtTip(run: Run, branch: string): Promise<CheckedFile[] | undefined> {
  const { checkout } = run;
  const tip = checkout && (await tipOnForge(checkout, branch));
  if (tip !== undefined && tip === checkout?.head) return run.files;
  const other = await ledgerAtCommit(run, tip);
  return other && filesAt(run, other);
}

/** Reads the records again, if the run's own commits or a sync have moved the head. */
export async function readCheckoutAgain(run: Run): Promise<void> {
  const { checkout, root, book } = run;
  const head = checkout && (await headOf(checkout.repo));
  if (!checkout || !head || head === checkout.head) return;
  checkout.head = head;
  run.alone = withWordsWithheld(checkWorkFiles(root, book), run.withholdsWords);
  run.files = withWorkDuplicates(root, run.alone);
}
