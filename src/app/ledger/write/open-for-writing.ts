import { LedgerError } from "../../../core/base/errors.ts";
import { statOf } from "../../../io/base/files.ts";
import { cloneAt, cloneHome } from "../../../io/base/state/stores.ts";
import type { Repository } from "../../../io/git/repository.ts";
import type { Ledger } from "../ledger.ts";
import { hasFiles, isLedger } from "../location.ts";
import { inTransaction } from "./transaction.ts";

/** The ledger, or nothing where the folder is missing or empty and the first write would create it. */
export async function existingLedger(ledger: Ledger): Promise<Repository | undefined> {
  const { root } = ledger;
  // In this order: a process that is creating the ledger makes its own folder before any file.
  const occupied = hasFiles(root);
  const isOurs = statOf(cloneHome(cloneAt(root))) !== undefined;
  const repo = await ledger.repository();
  if (repo && isLedger(root)) return repo;
  if (!occupied || isOurs) return undefined;
  throw new LedgerError("config", `${root} has files and is not a ledger. Nothing was written.`, {
    hint: `To adopt it, run: sessledger init --ledger ${root}`,
  });
}

export async function createOnFirstWrite(ledger: Ledger, notices: string[]): Promise<Repository> {
  const { createRepository, writeScaffold } = await import("./create.ts");
  const repo = (await ledger.repository()) ?? (await createRepository(ledger));
  await inTransaction(repo, async (transaction) => {
    if (transaction.head !== undefined) return;
    await writeScaffold(transaction, { defaultLayout: "sharded", joined: false });
    notices.push(
      `Created a new ledger at ${ledger.root}. It has no remote yet: run \`sessledger init --remote URL\`.`,
    );
  });
  return repo;
}
