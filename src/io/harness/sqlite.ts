import { constants, copyFileSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../core/base/json/value.ts";
import type { Query } from "../../core/harness/harness.ts";
import { fingerprint, unlessMissing } from "../base/files.ts";

const TRIES = 5;
const LOCK_PATIENCE_MS = 1000;

interface BuiltIn {
  DatabaseSync: new (
    path: string,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { all(...values: unknown[]): JsonObject[] }; close(): void };
}

/** Reads a database that another program is writing, rows in its write-ahead log included. `read` may be called again. */
export async function readDatabase<Result>(path: string, read: (query: Query) => Result): Promise<Result> {
  const builtIn = loadBuiltIn();
  if (!builtIn) return readThroughLink(path, read);
  const database = new builtIn.DatabaseSync(path, { readOnly: true });
  try {
    database.prepare(`PRAGMA busy_timeout = ${LOCK_PATIENCE_MS}`).all();
    return read((sql, values = []) => database.prepare(sql).all(...values));
  } finally {
    database.close();
  }
}

function loadBuiltIn(): BuiltIn | undefined {
  try {
    return createRequire(__filename)("node:sqlite") as BuiltIn;
  } catch {
    return undefined;
  }
}

/**
 * The WebAssembly build has no shared memory, and reads a log only as its sole owner. So it opens the database read-only
 * through a link, beside a copy of the log. A database may hold credentials, so that copy has a name only until it is open.
 */
async function readThroughLink<Result>(path: string, read: (query: Query) => Result): Promise<Result> {
  const { Database } = (await import("node-sqlite3-wasm")).default;
  const real = realpathSync(path);
  const readOnce = (): Result => {
    const folder = mkdtempSync(join(tmpdir(), "sessledger-sqlite-"));
    const link = join(folder, "link.db");
    try {
      symlinkSync(real, link);
      unlessMissing(() => copyFileSync(`${real}-wal`, `${link}-wal`, constants.COPYFILE_FICLONE));
      const database = new Database(link, { readOnly: true });
      try {
        database.exec("PRAGMA locking_mode = exclusive; PRAGMA schema_version");
        rmSync(`${link}-wal`, { force: true });
        return read((sql, values) => database.all(sql, values) as JsonObject[]);
      } finally {
        database.close();
      }
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
  // This reader takes no lock that the owner sees. A checkpoint meanwhile can give it any rows or any error.
  for (let tries = 0; tries < TRIES; tries++) {
    const before = fingerprint(real);
    try {
      const result = readOnce();
      if (fingerprint(real) === before) return result;
    } catch (error) {
      if (fingerprint(real) === before) throw error;
    }
  }
  throw new Error("it is too busy to be read");
}
