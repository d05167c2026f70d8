import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { utc } from "../../../core/base/dates.ts";
import { digest } from "../../../core/base/digest.ts";
import { decode, encode } from "../../../core/base/json/decode.ts";
import type { LedgerFile } from "../../../core/ledger/check/check-file.ts";
import { readStored } from "../../../core/ledger/write/plan-write.ts";
import { serialise } from "../../../core/record/format/serialise.ts";
import { idKey } from "../../../core/record/id.ts";
import { addedWords } from "../../../core/record/removal.ts";
import { listFolder, readIfPresent, statOf, writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { backupsFolder } from "../backup.ts";
import { agentSignature, isServerCall } from "../caller.ts";

// A removal wins every merge. What somebody wrote in the record meanwhile is set aside in a backup. Most syncs run in
// the background, so the backup's name waits in the clone until a person runs a command.

/** A change to a session's record that cannot stand. */
export interface Overruled {
  id: string;
  before: LedgerFile[];
  after: LedgerFile[];
}

export const setAsideFolder = (host: Host): string => join(backupsFolder(host), "removed");
const untoldFolder = (repo: Repository): string => clonePath(repo, "untoldBackups");

/** Keeps only what the change added, so that the backup does not hold what was removed. Repeating it makes no second file. */
export function setAside(repo: Repository, { id, before, after }: Overruled): void {
  const at = utc(repo.host.now());
  const { record } = readStored(after, at);
  const added = record && addedWords(readStored(before, at).record, record);
  // A file that cannot be read is kept whole.
  const contents = added
    ? [encode(serialise({ session_id: id, ...added }))]
    : record
      ? []
      : after.map(({ bytes }) => bytes);
  for (const bytes of contents) {
    const path = join(setAsideFolder(repo.host), `${idKey(id)}.${digest(decode(bytes).text)}.json`);
    writeAtomically(path, bytes, { mode: 0o600 });
    queueBackupNotice(repo, path);
  }
}

const idOfBackup = (path: string): string => basename(path).replace(/\.\w+\.json$/, "");

export function setAsideOf(host: Host, id: string): string[] {
  return listFolder(setAsideFolder(host))
    .filter(({ name }) => idOfBackup(name) === idKey(id))
    .map(({ name }) => join(setAsideFolder(host), name));
}

export function queueBackupNotice(repo: Repository, backup: string): void {
  writeAtomically(join(untoldFolder(repo), basename(backup)), backup, { mode: 0o600 });
}

/** Reports each new backup once, and only to a person. */
export async function backupNotices(repo: Repository, host: Host): Promise<string[]> {
  const notes = listFolder(untoldFolder(repo)).filter(({ name }) => !name.startsWith("."));
  if (notes.length === 0 || isServerCall(host) || (await agentSignature(host))) return [];
  return notes.flatMap(({ name }) => {
    const note = join(untoldFolder(repo), name);
    const backup = readIfPresent(note)?.toString();
    rmSync(note, { force: true });
    return backup && statOf(backup)
      ? `${idOfBackup(name)} was removed or purged while somebody wrote in it. What they wrote is not in the ledger, and is kept in ${backup}`
      : [];
  });
}
