import { dirname, join, relative } from "node:path";
import type { FileAction } from "../../core/wrap/actions.ts";
import type { CommitFile } from "../../core/wrap/plan.ts";
import { isWithin, listFolder, statOf } from "../../io/base/files.ts";
import { ignoredAmong, lastCommitOf, trackedPaths, type WorkTree } from "../../io/git/work-repository.ts";
import { foresee } from "./foresee.ts";

/** What a commit is asked to take. All paths are absolute. */
export interface CommitRequest {
  /** The git action's `paths`. */
  named?: string[];
  /** The wrap's file actions: all of them, those that have been taken, and those that will be before the commit. */
  actions: FileAction[];
  done: FileAction[];
  pending: FileAction[];
}

const movedAway = (actions: FileAction[]): string[] =>
  actions.flatMap(({ type, path }) => (type === "delete" || type === "promote" ? path : []));

const writtenBy = (actions: FileAction[]): string[] =>
  actions.flatMap((action) =>
    action.type === "delete" ? [] : action.type === "promote" ? action.to : action.path,
  );

const isUnder = (folders: string[], path: string): boolean => folders.some((one) => isWithin(one, path));

/**
 * What `git add --all` would stage after the pending actions, less what `git status` hides and less untracked
 * scratch, even if its deletion was turned down. `problem` is why `git add` would refuse the named paths.
 */
export async function chooseFiles(
  tree: WorkTree,
  { named, actions, done, pending }: CommitRequest,
): Promise<{ files: CommitFile[]; problem?: string }> {
  const { root, status, hidesUntracked } = tree;
  const absolute = (path: string): string => join(root, path);
  const ofThisRepository = (paths: string[]): string[] =>
    paths.filter((path) => belongsTo(root, path)).map((path) => relative(root, path));
  const tracked = new Set(await trackedPaths(tree));
  const takes = new Map<string, CommitFile["take"]>();
  for (const { path, isRemoved, isEdited } of status.tracked) {
    takes.set(path, isRemoved ? "removal" : isEdited ? "disk" : "index");
  }

  const [scratch, written] = [movedAway(actions), writtenBy([...done, ...pending])];
  const toWrite = ofThisRepository(filesWrittenBy(pending));
  const byName = ofThisRepository(named ?? []);
  const ignored = await ignoredAmong(tree, [...toWrite, ...byName].filter(Boolean));
  const unlisted = (hidesUntracked ? byName.filter((path) => !takes.has(path)) : toWrite).filter(
    (path) => !tracked.has(path) && !ignored.has(path) && isFile(pending, absolute(path)),
  );
  for (const path of [...status.untracked.filter((one) => !one.endsWith("/")), ...unlisted]) {
    const isScratch = isUnder(scratch, absolute(path)) && !isUnder(written, absolute(path));
    if (!isScratch) takes.set(path, "disk");
  }
  const touched = [...movedAway(pending), ...writtenBy(pending)];
  const knownToGit = new Set([...tracked, ...status.tracked.map(({ path }) => path)]);
  for (const path of touched.length > 0 ? new Set([...tracked, ...takes.keys()]) : []) {
    if (!isUnder(touched, absolute(path))) continue;
    const remains = foresee(pending, absolute(path)) !== undefined;
    if (remains && tracked.has(path)) takes.set(path, "disk");
    if (!remains && knownToGit.has(path)) takes.set(path, "removal");
    if (!remains && !knownToGit.has(path)) takes.delete(path);
  }

  // A file that a named folder has replaced must go with it.
  const isWanted = (path: string): boolean =>
    !named || isUnder(named, path) || named.some((one) => isWithin(path, one) && belongsTo(root, one));
  const files = [...takes.keys()]
    .filter((path) => isWanted(absolute(path)))
    .sort()
    .map((path) => ({ path, take: takes.get(path) ?? "disk" }));

  const known = [...takes.keys(), ...tracked].map(absolute);
  for (const path of named ?? []) {
    if (isUnder(scratch, path) || known.some((one) => isWithin(path, one))) continue;
    const cause = !belongsTo(root, path)
      ? "is not in this repository"
      : ignored.has(relative(root, path))
        ? "is ignored by git. Leave it out, or stage it with `git add --force`"
        : foresee(pending, path) || (await lastCommitOf(tree, path))
          ? undefined
          : "does not exist. Patterns are not expanded: name each file, or a folder";
    if (cause) return { files, problem: `"paths" names ${path}, which ${cause}.` };
  }
  return { files };
}

/** Not outside the root, nor inside a submodule or another repository below it. */
function belongsTo(root: string, path: string): boolean {
  if (!isWithin(root, path)) return false;
  for (let folder = dirname(path); folder.length > root.length; folder = dirname(folder)) {
    if (statOf(join(folder, ".git"))) return false;
  }
  return true;
}

function isFile(pending: FileAction[], path: string): boolean {
  const found = foresee(pending, path);
  return found !== undefined && ("text" in found || !statOf(found.at)?.isDirectory());
}

/** A folder that is promoted counts as each of its files. */
function filesWrittenBy(actions: FileAction[]): string[] {
  const filesAt = (path: string): string[] =>
    statOf(path)?.isDirectory() ? listFolder(path).flatMap(({ name }) => filesAt(join(path, name))) : [path];
  let files: string[] = [];
  for (const action of actions) {
    if (action.type === "promote") {
      const { path, to } = action;
      const moved = [...filesAt(path), ...files.filter((file) => isWithin(path, file))];
      files = [...files, ...moved.map((file) => to + file.slice(path.length))];
    } else if (action.type !== "delete") files.push(action.path);
  }
  return files;
}
