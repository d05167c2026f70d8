import { basename, dirname, join } from "node:path";
import { utc } from "../../../core/base/dates.ts";
import type { Finding } from "../../../core/base/finding.ts";
import { decode } from "../../../core/base/json/decode.ts";
import { shellWord } from "../../../core/base/shell-word.ts";
import { checkFile, isValid, type LedgerFile } from "../../../core/ledger/check/check-file.ts";
import { withDuplicates } from "../../../core/ledger/check/ledger-rules.ts";
import { commitMessage } from "../../../core/ledger/commit-message.ts";
import { planFile, readStored } from "../../../core/ledger/write/plan-write.ts";
import { applyPatch } from "../../../core/record/edit/patch.ts";
import { writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { askGit } from "../../../io/git/command.ts";
import { createCommits } from "../../../io/git/fast-import.ts";
import { fileAt } from "../../../io/git/trees.ts";
import { checkoutAround } from "../../../io/git/work-history.ts";
import { backUp, backupFolder } from "../../ledger/backup.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { workFiles } from "../../ledger/work-files.ts";
import { advance, type Transaction } from "../../ledger/write/transaction.ts";

export interface Adoption {
  originals: LedgerFile[];
  /** The valid records in their stored form, each under its own name. */
  adopted: (LedgerFile & { id: string })[];
  /** Why the others are left uncommitted. */
  findings: Finding[];
}

export async function planAdoption(host: Host, root: string): Promise<Adoption> {
  const book = await rulebookOnDisk(root);
  const originals = [...workFiles(root, book)];
  const stored = new Map<string, Uint8Array>();
  const checked = originals.map((original) => {
    const { record } = readStored([original], utc(host.now()));
    if (!record) return checkFile(original, book.rules);
    const { bytes } = planFile(applyPatch(record, { metadata: { imported: true } }), book);
    const result = checkFile({ path: original.path, bytes }, book.rules);
    stored.set(original.path, bytes);
    // A file that is left out stays as it is, so its faults are placed in the original.
    return isValid(result)
      ? result
      : { ...checkFile(original, book.rules), id: result.id, record: undefined };
  });
  const textOf = (path: string): string =>
    decode(originals.find((file) => file.path === path)?.bytes ?? new Uint8Array()).text;
  const compared = withDuplicates(checked, textOf);
  return {
    originals,
    adopted: compared
      .filter(isValid)
      .map(({ path, id }) => ({ path, id, bytes: stored.get(path) ?? new Uint8Array() })),
    findings: compared.filter((file) => !isValid(file)).flatMap((file) => file.findings),
  };
}

/** Backs the folder up, then makes one commit for each valid record. Returns the backup's folder. */
export async function adopt(transaction: Transaction, { originals, adopted }: Adoption): Promise<string> {
  const { repo } = transaction;
  const backup = backupFolder(repo.host);
  backUp(backup, originals);
  const commits = [];
  for (const { path, id, bytes } of adopted) {
    writeAtomically(join(repo.root, path), bytes);
    if ((await fileAt(repo, transaction.head, path))?.equals(bytes)) continue;
    commits.push({ edits: new Map([[path, bytes]]), message: commitMessage("import", id) });
  }
  const tip = await createCommits(repo, transaction.head, commits);
  if (tip) await advance(transaction, tip);
  return backup;
}

/** A stash or a checkout in an enclosing repository that tracks the folder would revert records. */
export async function enclosingRepositoryNotice(host: Host, root: string): Promise<string[]> {
  const outer = await checkoutAround(host, dirname(root));
  const tracked =
    outer && (await askGit({ host, root: dirname(root) }, ["ls-files", "--full-name", "--", basename(root)]));
  if (!outer || !tracked) return [];
  return [
    `The repository at ${outer.root} tracks this folder too, so a stash or a checkout there would revert records. Untrack it: run \`git -C ${shellWord(outer.root)} rm -r --cached ${shellWord(root)}\`, add the folder to its .gitignore, and commit.`,
  ];
}
