import { closeSync, constants, openSync, readSync } from "node:fs";
import { MAX_BYTES } from "../../core/base/json/parse.ts";
import type { LedgerFile } from "../../core/ledger/check/check-file.ts";
import { attempt } from "../base/files.ts";
import { cloneCache } from "../base/state/cache.ts";
import { readVersion } from "./file-version.ts";
import type { Repository } from "./repository.ts";
import { diffTrees, type TreeEntry } from "./trees.ts";
import { objectId } from "./work-status.ts";

/** Defines a cached table that has one row for each file of a commit. */
export interface TableKind<Row> {
  name: string;
  /** All that a row depends on besides its file. */
  settings?: unknown;
  covers(path: string): boolean;
  rowOf(file: LedgerFile): Row | undefined;
}

/** By path. */
export type FileTable<Row> = Map<string, Row>;

/** The cache is rewritten once more than one file in this many has changed. Below that, rereading them is cheaper. */
const ROWS_PER_CHANGE = 1000;
const READS_AT_ONCE = 100;

export function addRow<Row>(table: FileTable<Row>, kind: TableKind<Row>, file: LedgerFile): void {
  const row = kind.rowOf(file);
  if (row !== undefined) table.set(file.path, row);
}

const cacheOf = <Row>(repo: Repository, { name, settings }: TableKind<Row>) =>
  cloneCache<FileTable<Row>, string>(repo, name, settings);

export type StoredTable<Row> = { value: FileTable<Row>; position: string } | undefined;

/** Apart from `tableAt`, so that a caller can read the cache while git works. */
export const storedTable = <Row>(repo: Repository, kind: TableKind<Row>): StoredTable<Row> =>
  cacheOf(repo, kind).read();

/** The cached table describes one commit and no hand edit. Only the files that differ from that commit are read. */
export async function tableAt<Row>(
  repo: Repository,
  kind: TableKind<Row>,
  commit: string,
  stored: StoredTable<Row>,
): Promise<FileTable<Row>> {
  if (stored?.position === commit) return stored.value;
  // After a forced push git may have thrown the commit away.
  const start = stored && (await repo.readObject(stored.position).catch(() => undefined)) && stored;
  const table = start?.value ?? new Map<string, Row>();
  const changes = (await diffTrees(repo, start?.position, commit)).filter(({ path }) => kind.covers(path));
  for (const { path } of changes) table.delete(path);
  for (let at = 0; at < changes.length; at += READS_AT_ONCE) {
    const files = changes
      .slice(at, at + READS_AT_ONCE)
      .flatMap(({ path, after }) => (after ? readCommitted(repo, path, after) : []));
    for (const file of await Promise.all(files)) addRow(table, kind, file);
  }
  if (!start || changes.length * ROWS_PER_CHANGE > table.size) cacheOf(repo, kind).write(table, commit);
  return table;
}

/** From disk where the file there has the very same bytes, which is many times quicker than from git's packs. */
async function readCommitted(repo: Repository, path: string, entry: TreeEntry): Promise<LedgerFile> {
  const bytes = entry.mode.startsWith("100")
    ? attempt(() => readUnchecked(`${repo.root}/${path}`))
    : undefined;
  return bytes && objectId("blob", bytes) === entry.oid ? { path, bytes } : readVersion(repo, path, entry);
}

let scratch: Buffer | undefined;

/** Reads a file in one call, without a stat. The caller compares the hash, which catches any wrong result. */
function readUnchecked(path: string): Buffer {
  scratch ??= Buffer.allocUnsafeSlow(MAX_BYTES);
  const handle = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    return Buffer.from(scratch.subarray(0, readSync(handle, scratch)));
  } finally {
    closeSync(handle);
  }
}
