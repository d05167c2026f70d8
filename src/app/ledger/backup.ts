import { join } from "node:path";
import type { LedgerFile } from "../../core/check/check-file.ts";
import { utc } from "../../core/record/dates.ts";
import { writeAtomically } from "../../io/files.ts";
import { type Host, xdgFolder } from "../../io/host.ts";

export function backupFolder(host: Host): string {
  return join(xdgFolder(host, "STATE"), "backups", `${utc(host.now()).replace(/[:.]/g, "-")}-${host.pid}`);
}

/** Keeps files that are about to be rewritten. They are unmasked, so only their owner may read them. */
export function backUp(folder: string, files: LedgerFile[]): void {
  for (const { path, bytes } of files) writeAtomically(join(folder, path), bytes, { mode: 0o600 });
}
