import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { releaseOf } from "../../src/io/base/state/cache.ts";
import { DIST } from "./sandbox.js";

export const STATE = "home/.local/state/sessledger";
const RELEASE = releaseOf({ entry: join(DIST, "cli.js") });

/** Where the `dist` under test keeps its caches: inside a ledger, and inside a sandbox. */
export const CLONE_CACHES = `.git/sessledger/caches/${RELEASE}`;
export const MACHINE_CACHES = `${STATE}/caches/${RELEASE}`;

/** A file itself, or every file in a folder. */
export function filesAt(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => filesAt(join(path, name)))
    : [path];
}
