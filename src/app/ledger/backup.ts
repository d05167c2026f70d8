import { join } from "node:path";
import { utc } from "../../core/base/dates.ts";
import type { LedgerFile } from "../../core/ledger/check/check-file.ts";
import { writeAtomically } from "../../io/base/files.ts";
import { type Host } from "../../io/base/host.ts";
import { machinePath } from "../../io/base/state/stores.ts";

export const backupsFolder = (host: Host): string => machinePath(host, "backups");

export function backupFolder(host: Host): string {
  return join(backupsFolder(host), `${utc(host.now()).replace(/[:.]/g, "-")}-${host.pid}`);
}

/** Keeps files that are about to be rewritten. They are unmasked, so only their owner may read them. */
export function backUp(folder: string, files: LedgerFile[]): void {
  for (const { path, bytes } of files) writeAtomically(join(folder, path), bytes, { mode: 0o600 });
}
