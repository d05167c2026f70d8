// Settings are often links into a dotfiles repository or a read-only store, and must stay what they are.

import { accessSync, constants, mkdirSync, readlinkSync, rmdirSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { changedLines, type FileChange } from "../../core/setup/change.ts";
import { attempt, isFolder, realPath, statOf, writeAtomically, writeInPlace } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readSettingsText } from "../config/user-config.ts";

const MAX_LINKS = 40;
/** A lock that is older was left by a harness that died. */
const LOCK_PATIENCE_MS = 10_000;

/** Where a path leads, also through a link to a file that does not exist yet. */
function targetOf(path: string): string {
  let target = realPath(path, false);
  for (let links = 0; links < MAX_LINKS && statOf(target)?.isSymbolicLink(); links++) {
    target = realPath(resolve(dirname(target), readlinkSync(target)), false);
  }
  return target;
}

/** By its mode too, since root may write to anything. */
function isWritable(path: string): boolean {
  const mode = attempt(() => statOf(path))?.mode;
  if (mode === undefined) return isWritable(dirname(path));
  return (mode & 0o222) !== 0 && attempt(() => accessSync(path, constants.W_OK) ?? true) === true;
}

/** For a file that must not or cannot be written: why, and the change to make in its source. */
export function whyLeftAlone(change: FileChange): string | undefined {
  const { path, summary, after } = change;
  const target = targetOf(path);
  const isLink = target !== realPath(path, false);
  const leadsNowhere = isLink && (!isFolder(dirname(target)) || statOf(target)?.isSymbolicLink());
  if (!leadsNowhere && isWritable(target)) return undefined;
  const cause = leadsNowhere ? `is a link to ${target}, which is not there` : "is read-only";
  const remedy =
    summary && after
      ? `It would be ${summary}. Let it be written, and repeat setup.`
      : `Make this change where it comes from:\n${changedLines(change)
          .map((line) => `  ${line}`)
          .join("\n")}`;
  return `${path} ${cause}, and is left as it is. ${remedy}`;
}

export async function writeSettings(host: Host, { path, after, redo, isLocked }: FileChange): Promise<void> {
  const unlock = isLocked ? await takeHarnessLock(host, `${path}.lock`) : undefined;
  try {
    // Nothing is awaited from here on, so a harness with no lock has next to no time to rewrite the file.
    const before = readSettingsText(path);
    const text = redo ? redo(before) : after;
    const target = targetOf(path);
    const hasOtherNames = (statOf(target)?.nlink ?? 1) > 1;
    const content = text ?? (path.endsWith(".json") ? "{}\n" : "");
    if (text === undefined && !hasOtherNames && !statOf(path)?.isSymbolicLink()) {
      rmSync(path, { force: true });
    } else if (before !== undefined && (hasOtherNames || !isWritable(dirname(target)))) {
      writeInPlace(target, before, content);
    } else writeAtomically(target, content);
  } finally {
    unlock?.();
  }
}

async function takeHarnessLock(host: Host, lock: string): Promise<(() => void) | undefined> {
  while (!attempt(() => mkdirSync(lock) ?? true)) {
    const takenAt = attempt(() => statOf(lock))?.mtimeMs;
    if (
      takenAt === undefined
        ? !isFolder(dirname(lock)) || !isWritable(dirname(lock))
        : Math.abs(host.now() - takenAt) > LOCK_PATIENCE_MS
    ) {
      return undefined;
    }
    await host.sleep(20);
  }
  return () => attempt(() => rmdirSync(lock));
}
