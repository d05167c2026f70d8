import { join } from "node:path";
import { MAX_BYTES } from "../../core/base/json/parse.ts";
import { compareText } from "../../core/base/json/value.ts";
import type { LedgerFile } from "../../core/ledger/check/check-file.ts";
import { SESSIONS_FOLDER } from "../../core/record/format/layout.ts";
import { listFolder, readUpTo, statOf, unlessMissing } from "./files.ts";

export interface FoundFile {
  path: string;
  isLink: boolean;
}

/** The files in a ledger's root and under `sessions`, sorted. No link is followed. `enters` gets each folder's path. */
export function listLedgerFiles(root: string, enters: (folder: string) => boolean = () => true): FoundFile[] {
  const files: FoundFile[] = [];
  const walk = (folder: string): void => {
    for (const entry of listFolder(join(root, folder))) {
      const [path, isLink] = [folder + entry.name, entry.isSymbolicLink()];
      if (isLink || entry.isFile()) files.push({ path, isLink });
      else if (entry.isDirectory() && (folder || path === SESSIONS_FOLDER) && !entry.name.startsWith(".")) {
        if (enters(path)) walk(`${path}/`);
      }
    }
  };
  walk("");
  return files.sort((a, b) => compareText(a.path, b.path));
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
