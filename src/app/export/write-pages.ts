import { linkSync, renameSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { LedgerError, systemCode } from "../../core/base/errors.ts";
import type { PageChange } from "../../core/export/pages.ts";
import { flush, statOf, writeAtomically } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readPage } from "./read-pages.ts";

/** What an export did, or under --dry-run would do. Paths are inside the destination. */
export interface FileReport {
  created: string[];
  updated: string[];
  unchanged: number;
  skipped: { path: string; reason: string }[];
}

export interface PageWriter {
  report: FileReport;
  /** False when the file was left as it is. A new file is flushed only if it is `irreplaceable`. */
  write(change: PageChange, irreplaceable?: boolean): boolean;
}

/** Refuses a path that passes through a link, which could lead out of the folder. */
export function requireInside(folder: string, paths: string[]): void {
  for (const inner of new Set(paths.map((path) => dirname(path)))) {
    const parts = inner === "." ? [] : inner.split(sep);
    const barrier = parts
      .map((_, at) => join(folder, ...parts.slice(0, at + 1)))
      .find((path) => statOf(path)?.isDirectory() === false);
    if (barrier) {
      throw new LedgerError("config", `${barrier} is a symbolic link or a file. Nothing was written there.`, {
        hint: `Name a real folder inside ${folder}.`,
      });
    }
  }
}

export function pageWriter(host: Host, folder: string, dryRun: boolean | undefined): PageWriter {
  const report: FileReport = { created: [], updated: [], unchanged: 0, skipped: [] };
  const write = (change: PageChange, irreplaceable = false): boolean => {
    const { path, before, after, fault } = change;
    const isChange = !fault && after !== before;
    const isWritten =
      !isChange || dryRun || replaceIfUnchanged(host, folder, change, irreplaceable || before !== undefined);
    const reason = fault ?? (isWritten ? undefined : "it changed during the export. Repeat the command");
    if (reason) report.skipped.push({ path, reason });
    else if (isChange) report[before === undefined ? "created" : "updated"].push(path);
    else report.unchanged++;
    return !reason;
  };
  return { report, write };
}

/** The slow part, writing and flushing, comes first, so that only a rename follows the last look at the file. */
function replaceIfUnchanged(
  host: Host,
  folder: string,
  { path, before, after = "" }: PageChange,
  durable: boolean,
): boolean {
  requireInside(folder, [path]);
  const target = join(folder, path);
  const staged = join(dirname(target), `.sessledger-${host.random().toString(36).slice(2)}`);
  writeAtomically(staged, after, { like: target, durable });
  try {
    if (before !== undefined || !linkAsNew(staged, target)) {
      const { text, fault } = readPage(folder, path);
      if (fault || text !== before) return false;
      renameSync(staged, target);
    }
    if (durable) flush(dirname(target));
    return true;
  } finally {
    rmSync(staged, { force: true });
  }
}

/** A hard link never replaces a file. False also on a disk that has no hard links. */
function linkAsNew(staged: string, target: string): boolean {
  try {
    linkSync(staged, target);
    return true;
  } catch (error) {
    if (!systemCode(error)) throw error;
    return false;
  }
}
