import { join } from "node:path";
import type { LedgerFile } from "../core/check/check-file.ts";
import { MAX_BYTES } from "../core/json/parse.ts";
import { SESSIONS_FOLDER } from "../core/ledger/layout.ts";
import { listFolder, readUpTo, statOf, unlessMissing } from "./files.ts";

export interface FoundFile {
  path: string;
  isLink: boolean;
}

/** The files in a ledger's root and under `sessions`, sorted. No link is followed. */
export function listLedgerFiles(root: string): FoundFile[] {
  const walk = (folder: string): FoundFile[] =>
    listFolder(join(root, folder)).flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.isDirectory()) {
        return (folder || path === SESSIONS_FOLDER) && !entry.name.startsWith(".") ? walk(`${path}/`) : [];
      }
      return entry.isFile() || entry.isSymbolicLink() ? [{ path, isLink: entry.isSymbolicLink() }] : [];
    });
  return walk("").sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Nothing, when the file has gone since it was listed. */
export function readLedgerFile(root: string, { path, isLink }: FoundFile): LedgerFile | undefined {
  const bytes = isLink ? new Uint8Array() : unlessMissing(() => readUpTo(`${root}/${path}`, MAX_BYTES));
  return bytes && { path, bytes, isLink };
}

export function readLedgerPath(root: string, path: string): LedgerFile | undefined {
  const stats = statOf(join(root, path));
  return stats?.isFile() || stats?.isSymbolicLink()
    ? readLedgerFile(root, { path, isLink: stats.isSymbolicLink() })
    : undefined;
}
