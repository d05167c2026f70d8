import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../../core/base/dates.ts";
import { attempt, listFolder, statOf } from "../files.ts";
import type { Host } from "../host.ts";
import { releaseOf } from "./cache.ts";
import {
  CLONE_STORES,
  cloneHome,
  FORMER_CACHES,
  MACHINE_STORES,
  machineHome,
  machinePath,
  type Store,
} from "./stores.ts";

interface Home {
  folder: string;
  stores: Store[];
  formerCaches: string[];
}

function homesOf(host: Host, clone: { gitDir: string }): Home[] {
  return [
    { folder: machineHome(host), stores: Object.values(MACHINE_STORES), formerCaches: FORMER_CACHES.machine },
    { folder: cloneHome(clone), stores: Object.values(CLONE_STORES), formerCaches: FORMER_CACHES.clone },
  ];
}

const entriesOf = (folder: string): string[] => listFolder(folder).map(({ name }) => join(folder, name));

const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

function isUnchangedSince(path: string, time: number): boolean {
  const stats = statOf(path);
  if (!stats || stats.mtimeMs >= time) return false;
  return !stats.isDirectory() || entriesOf(path).every((inner) => isUnchangedSince(inner, time));
}

/** Deletes what has outlived its store's time. `inUse` names entries that stay whatever their age, such as running sessions. */
export function pruneState(host: Host, clone: { gitDir: string }, inUse: string[]): void {
  const kept = new Set([...inUse, releaseOf(host)]);
  const removeOld = (paths: string[], days: number): void => {
    for (const path of paths) {
      if (isUnchangedSince(path, host.now() - days * DAY_MS)) attempt(() => remove(path));
    }
  };
  // Makes the state folder private, since not every store in it sets a mode of its own.
  attempt(() => chmodSync(machineHome(host), 0o700));
  for (const { folder, stores, formerCaches } of homesOf(host, clone)) {
    for (const { name, pruned } of stores) {
      if (typeof pruned !== "number") continue;
      const entries = listFolder(join(folder, name)).filter((entry) => !kept.has(entry.name));
      removeOld(
        entries.map((entry) => join(folder, name, entry.name)),
        pruned,
      );
    }
    removeOld(
      formerCaches.map((name) => join(folder, name)),
      Number(CLONE_STORES.caches.pruned),
    );
  }
}

/** Every release's caches of records and binding lines, for a purge. */
export function dropCaches(host: Host, clone: { gitDir: string }): void {
  for (const { folder, formerCaches } of homesOf(host, clone)) {
    for (const name of [CLONE_STORES.caches.name, ...formerCaches]) remove(join(folder, name));
  }
  for (const path of entriesOf(machinePath(host, "exportLocks"))) if (path.endsWith(".cache")) remove(path);
}
