import {
  chmodSync,
  chownSync,
  closeSync,
  type Dirent,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../../core/base/errors.ts";
import { once } from "../../core/base/once.ts";

export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** Gives undefined in place of any error, for work that the caller can do without. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A file's size and modification time, to tell whether it has changed. */
export function fingerprint(path: string): string {
  const stats = attempt(() => statSync(path));
  return `${stats?.size} ${stats?.mtimeMs}`;
}

export function isFolder(path: string): boolean {
  return statOf(`${path}/.`)?.isDirectory() === true;
}

export function statOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Empty only when the folder is empty or missing. */
export function listFolder(path: string): Dirent[] {
  for (let tries = 1; ; tries++) {
    try {
      return readdirSync(path, { withFileTypes: true });
    } catch (error) {
      const isMissing = ["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "");
      if (isMissing && !isFolder(path)) return [];
      // Node gives the same error when one entry vanishes during the listing, as they do in /proc.
      if (!isMissing || tries === 100) throw error;
    }
  }
}

/** Makes a test of whether a path exists, for thousands of files in a few folders: each folder is listed once. */
export function existenceTest(): (path: string) => boolean {
  const listings = new Map<string, Set<string>>();
  return (path) => {
    const nameAt = path.lastIndexOf("/") + 1;
    const folder = path.slice(0, nameAt);
    const names = once(listings, folder, () => new Set(attempt(() => readdirSync(folder || "."))));
    return names.has(path.slice(nameAt));
  };
}

export function readIfPresent(path: string): Buffer | undefined {
  return unlessMissing(() => readFileSync(path));
}

/** Shared by all calls of `readUpTo`, which would else allocate its limit for each of thousands of small files. */
let scratch = Buffer.alloc(0);

/** Reads one byte past `limit` at most, so that a huge file or an endless pipe is refused quickly. */
export function readUpTo(path: string, limit: number): Buffer {
  if (scratch.length <= limit) scratch = Buffer.allocUnsafeSlow(limit + 1);
  const file = openSync(path, "r");
  try {
    let length = 0;
    for (let read = 1; read > 0 && length <= limit; length += read) {
      read = readSync(file, scratch, length, limit + 1 - length, null);
    }
    const bytes = Buffer.allocUnsafe(length);
    scratch.copy(bytes, 0, 0, length);
    return bytes;
  } finally {
    closeSync(file);
  }
}

interface WriteOptions {
  mode?: number;
  /** Without a `mode`, the file gets the mode and the owner of this one. By default it is the one that is replaced. */
  like?: string;
  durable?: boolean;
  temporaryPrefix?: string;
}

/** Not write-file-atomic: on a full disk it takes a short write for a whole one, and renames it into place. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): void {
  const replaced = options.mode === undefined ? statOf(options.like ?? path) : undefined;
  const { mode = replaced?.mode, durable = true, temporaryPrefix = ".sessledger-" } = options;
  const folder = dirname(path);
  if (mkdirSync(folder, { recursive: true }) && durable) flush(dirname(folder));
  const temporary = join(folder, temporaryPrefix + Math.random().toString(36).slice(2));
  try {
    writeFileSync(temporary, content, { mode, flag: "wx", flush: durable });
    if (replaced?.isFile()) {
      // The umask has narrowed the mode. Only root may give a file away, and some file systems have neither.
      attempt(() => chownSync(temporary, replaced.uid, replaced.gid));
      attempt(() => chmodSync(temporary, replaced.mode));
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
  if (durable) flush(folder);
}

/** Changes what a file holds and nothing else: its mode, owner, attributes and other names stay. A failed write puts `before` back. */
export function writeInPlace(path: string, before: string, after: string): void {
  const write = (text: string): void => {
    // Not emptied first, so the room that the old text has on a full disk is never given up.
    const file = openSync(path, "r+");
    try {
      writeFileSync(file, text);
      ftruncateSync(file, Buffer.byteLength(text));
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
  };
  try {
    write(after);
  } catch (error) {
    attempt(() => write(before));
    throw error;
  }
}

/** Flushes a file or a folder. A rename survives a power cut only once its folder is flushed. */
export function flush(path: string): void {
  const handle = unlessMissing(() => openSync(path, "r"));
  if (handle === undefined) return;
  try {
    fsyncSync(handle);
  } catch (error) {
    // Some file systems cannot flush a folder.
    if (!["EINVAL", "EPERM", "ENOTSUP"].includes(systemCode(error) ?? "")) throw error;
  } finally {
    closeSync(handle);
  }
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** With the links in its folders resolved, and with `follow` also its own. It need not exist. */
export function realPath(path: string, follow: boolean): string {
  const real = follow || dirname(path) === path ? attempt(() => realpathSync(path)) : undefined;
  return real ?? join(realPath(dirname(path), true), basename(path));
}
