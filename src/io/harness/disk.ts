import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../core/base/errors.ts";
import { parseObject } from "../../core/base/json/value.ts";
import { once } from "../../core/base/once.ts";
import type { Disk, Harness, LineStore } from "../../core/harness/harness.ts";
import { attempt, isFolder, isWithin, listFolder, realPath } from "../base/files.ts";
import { type Host, resolvePath } from "../base/host.ts";
import { openFiles } from "../machine/process-table.ts";
import { readLines } from "./lines.ts";

export function harnessHome(host: Host, { name, home }: Pick<Harness, "name" | "home">): string {
  const moved = home && host.variables[home.variable];
  return resolvePath(host, moved ? (home.from?.(moved) ?? moved) : (home?.folder ?? `~/.${name}`));
}

/** A harness's home, and then that of each of its profiles. */
export function homesOf(host: Host, harness: Pick<Harness, "name" | "home">): string[] {
  const [home, profiles] = [harnessHome(host, harness), harness.home?.profiles?.folder];
  if (!profiles) return [home];
  const folders = (attempt(() => listFolder(join(home, profiles))) ?? [])
    .filter(({ name }) => !name.startsWith("."))
    .map(({ name }) => join(home, profiles, name));
  return [home, ...folders.filter((folder) => attempt(() => isFolder(folder))).sort()];
}

/** Every folder in which a harness may keep transcripts, its usual ones first. */
export function transcriptFolders(host: Host, disk: Disk, harness: Harness & { store: LineStore }): string[] {
  const home = harnessHome(host, harness);
  // A relative path starts wherever each session ran, and only that session's hook can say where that is.
  const others = (harness.store.elsewhere?.(disk, home, host.variables) ?? []).flatMap((folder) =>
    folder && /^[/~]/.test(folder) ? resolvePath(host, folder) : [],
  );
  return [...new Set([...harness.store.folders.map((folder) => join(home, folder)), ...others])];
}

/** Every file below a folder, also behind links. Links are followed last, and only to what has not been listed. */
export function filesBelow(top: string): string[] {
  const [files, links, listed] = [[] as string[], [top], new Set<string>()];
  const walk = (folder: string, real: string): void => {
    if (listed.has(real)) return;
    listed.add(real);
    for (const entry of listFolder(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) walk(path, join(real, entry.name));
      else (entry.isSymbolicLink() && attempt(() => isFolder(path)) ? links : files).push(path);
    }
  };
  for (const link of links) {
    const real = realPath(link, true);
    // A link that leads upwards would take in the whole disk.
    if (link === top || !isWithin(real, realPath(top, true))) walk(link, real);
  }
  return files;
}

function remembered(list: (folder: string) => string[]): (folder: string) => string[] {
  const lists = new Map<string, string[]>();
  return (folder) => once(lists, folder, () => attempt(() => list(folder)) ?? []);
}

/** A `Disk` lists each folder only once, so a long-running process makes a new one whenever it needs fresh listings. */
export function newDisk(): Disk {
  return {
    list: remembered((folder) => listFolder(folder).map(({ name }) => join(folder, name))),
    filesBelow: remembered(filesBelow),
    modifiedAt: (path) => attempt(() => statSync(path, { throwIfNoEntry: false }))?.mtimeMs,
    text: (path) => attempt(() => readFileSync(path, "utf8")),
    json: (path) => parseObject(attempt(() => readFileSync(path, "utf8")) ?? ""),
    *jsonLines(path) {
      try {
        for (const text of readLines(path)) {
          const line = parseObject(text ?? "");
          if (line) yield line;
        }
      } catch (error) {
        if (!systemCode(error)) throw error;
      }
    },
    openBy: openFiles,
    sha256: (text) => createHash("sha256").update(text).digest("hex"),
  };
}
