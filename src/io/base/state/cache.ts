import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import manifest from "../../../../package.json" with { type: "json" };
import { digest } from "../../../core/base/digest.ts";
import { once } from "../../../core/base/once.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { attempt, statOf, writeAtomically } from "../files.ts";
import type { Host } from "../host.ts";
import { isRootAsGuest } from "../ownership.ts";
import { cloneHome, clonePath, machinePath } from "./stores.ts";

// The one kind of cache: a file that reads as nothing unless it is whole, and was written by this release under these
// settings. It is replaced by a rename and needs no lock, since whichever version wins is right for its position.

export interface Cache<Value, Position = undefined> {
  /** `position` says how far the source had been read, so that the reader can catch up from there. */
  read(): { value: Value; position: Position } | undefined;
  write(value: Value, position: Position): void;
}

const CHECKSUM_LENGTH = 40;

const checksumOf = (key: string, content: Uint8Array): string =>
  createHash("sha1").update(`${key}\0`).update(content).digest("hex");

export function readChecked(path: string, key: string): Buffer | undefined {
  const bytes = attempt(() => readFileSync(path));
  const content = bytes?.subarray(CHECKSUM_LENGTH);
  return content && bytes?.toString("latin1", 0, CHECKSUM_LENGTH) === checksumOf(key, content)
    ? content
    : undefined;
}

/** Does nothing where it cannot write, as in a sandbox or on a full disk, nor as root in another user's folder. */
export function writeChecked(path: string, key: string, content: Uint8Array): void {
  if (isRootAsGuest(dirname(path))) return;
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true });
    const bytes = Buffer.concat([Buffer.from(checksumOf(key, content)), content]);
    writeAtomically(path, bytes, { mode: 0o600, durable: false });
  });
}

/** Worked out once per process, since an upgrade replaces the files but not the running code. */
const releases = new Map<string, string>();

/** Identifies this build. The version alone would not do, since people install from any commit. */
export function releaseOf({ entry }: Host): string {
  // To the millisecond, which is what the copy that `setup` makes can keep.
  const builtAt = (): string => `${Math.round(attempt(() => statSync(dirname(entry)).mtimeMs) ?? 0)}`;
  return once(releases, entry, () => `${manifest.version}-${digest(builtAt())}`);
}

function cacheAt<Value, Position>(
  path: string,
  settings: unknown,
  mayWrite: () => boolean,
): Cache<Value, Position> {
  const key = JSON.stringify([settings]);
  return {
    read() {
      const content = readChecked(path, key);
      // An older Node may not read what a newer one wrote.
      return content && attempt(() => deserialize(content) as { value: Value; position: Position });
    },
    write(value, position) {
      if (mayWrite()) writeChecked(path, key, serialize({ value, position }));
    },
  };
}

/** `settings` is all that the value depends on, besides its source and the release. */
export function machineCache<Value, Position = undefined>(
  host: Host,
  name: string,
  settings?: unknown,
): Cache<Value, Position> {
  return cacheAt(machinePath(host, "caches", releaseOf(host), name), settings, () => true);
}

export function cloneCache<Value, Position = undefined>(
  clone: { host: Host; root: string; gitDir: string },
  name: string,
  settings?: unknown,
): Cache<Value, Position> {
  // Our folder in `.git` would mark somebody's project as a ledger.
  const isLedger = (): boolean =>
    (statOf(cloneHome(clone)) ?? statOf(join(clone.root, POLICY_FILE))) !== undefined;
  return cacheAt(clonePath(clone, "caches", releaseOf(clone.host), name), settings, isLedger);
}
