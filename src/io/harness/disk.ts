import { readFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../core/base/errors.ts";
import { parseObject } from "../../core/base/json/value.ts";
import { once } from "../../core/base/once.ts";
import type { Disk, Harness } from "../../core/harness/harness.ts";
import { attempt, isFolder, listFolder, statOf } from "../base/files.ts";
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

/** Every file below a folder. Links to folders are not followed. */
export function filesBelow(folder: string): string[] {
  return listFolder(folder).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : [join(folder, entry.name)],
  );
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
    modifiedAt: (path) => attempt(() => statOf(path))?.mtimeMs,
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
  };
}
