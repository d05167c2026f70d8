import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { listFolder, statOf } from "./files.ts";

const MAX_HASHED_BYTES = 64 * 1024 * 1024;

/** Tells whether a file, a link or a folder still holds the same. A large file goes by its size, and unless `whole` by its time. */
export function contentMark(path: string, { whole = false } = {}): string {
  const stats = statOf(path);
  if (!stats) return "absent";
  const content = stats.isDirectory()
    ? listFolder(path)
        .map(({ name }) => `${name}\0${contentMark(join(path, name), { whole })}`)
        .sort()
        .join("\0")
    : stats.isSymbolicLink()
      ? readlinkSync(path)
      : stats.isFile() && stats.size <= MAX_HASHED_BYTES
        ? readFileSync(path)
        : `${stats.size} ${whole || stats.mtimeMs}`;
  return createHash("sha256").update(content).digest("hex");
}
