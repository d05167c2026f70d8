import { copyFileSync, linkSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { flush, listFolder, statOf, writeAtomically } from "../base/files.ts";
import { git } from "./command.ts";
import { storeFile } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { type Change, readRequired, type TreeEntry } from "./trees.ts";

/** Uncommitted content at a path that a move of the branch changes. */
export interface HandEdit {
  change: Change;
  bytes: Uint8Array;
}

/** Says what becomes of hand edits: the content to keep at each path. Every other changed path follows the branch. */
export type CarryEdits = (edits: HandEdit[], changes: Change[]) => Promise<Map<string, Uint8Array>>;

const FEW_PATHS = 100;
const TEMPORARY_PREFIX = ".sessledger-edit-";

/**
 * Brings the index and the files at the changed paths up to date, and touches no other path.
 * It can be repeated after a crash at any point. The caller holds index.lock.
 */
export async function updateWorkTree(
  repo: Repository,
  changes: Change[],
  { scratch, stagedEdits }: { scratch: string; stagedEdits: HandEdit[] },
  carry: CarryEdits,
): Promise<void> {
  if (changes.length === 0) return;
  const fileEdits = await findFileEdits(repo, changes);
  const staged = await carry(stagedEdits, changes);
  const kept = await carry(fileEdits, changes);
  for (const [path, bytes] of kept) {
    const unchanged = fileEdits.some((edit) => edit.change.path === path && edit.bytes === bytes);
    if (!unchanged) writeHandEdit(join(repo.root, path), bytes);
  }
  const following = changes.filter(({ path }) => !kept.has(path));
  for (const { path } of following.filter(({ after }) => !after)) removeFile(repo.root, path);

  const index = join(repo.gitDir, "index");
  startFrom(index, scratch);
  const variables = { GIT_INDEX_FILE: scratch };
  const setEntries = async (entries: [string, TreeEntry | undefined][]): Promise<void> => {
    const input = entries
      .map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.oid ?? "0".repeat(40)}\t${path}\0`)
      .join("");
    if (input) {
      await git(repo, ["update-index", "--add", "--replace", "-z", "--index-info"], { input, variables });
    }
  };
  await setEntries(changes.map(({ path, after }) => [path, after]));
  const written = following.filter(
    ({ path, after }) => after && !statOf(join(repo.root, path))?.isDirectory(),
  );
  await git(repo, ["checkout-index", "--force", "--index", "-z", "--stdin"], {
    input: written.map(({ path }) => `${path}\0`).join(""),
    variables,
  });
  await setEntries(
    await Promise.all(
      [...staged].map(async ([path, bytes]) => [path, await storeFile(repo, bytes)] as [string, TreeEntry]),
    ),
  );
  // After a power cut an unflushed file would come back empty. For a whole clone that is too slow.
  if (written.length <= FEW_PATHS) {
    for (const { path } of written) if (statOf(join(repo.root, path))?.isFile()) flush(join(repo.root, path));
  }
  renameSync(scratch, index);
  // rename() does nothing when both names are hard links to one file, so the scratch name may remain.
  rmSync(scratch, { force: true });
}

/** Also clears what a write that was killed left beside the file, which `git add` would commit. */
function writeHandEdit(path: string, bytes: Uint8Array): void {
  for (const { name } of listFolder(dirname(path))) {
    if (name.startsWith(TEMPORARY_PREFIX)) rmSync(join(dirname(path), name), { force: true });
  }
  writeAtomically(path, bytes, { temporaryPrefix: TEMPORARY_PREFIX });
}

/** git replaces an index by renaming, so a link is as good as a copy, and keeps the time that git compares with. */
function startFrom(index: string, scratch: string): void {
  if (!statOf(index)) return;
  try {
    linkSync(index, scratch);
  } catch {
    copyFileSync(index, scratch);
  }
}

export async function findStagedEdits(repo: Repository, changes: Change[]): Promise<HandEdit[]> {
  if (changes.length === 0) return [];
  const paths = changes.length <= FEW_PATHS ? changes.map(({ path }) => path) : [];
  const listing = await git(repo, ["ls-files", "--stage", "-z", "--", ...paths]);
  const staged = new Map(
    [...listing.matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g)].map(([, mode, oid, path]) => [
      path,
      mode?.startsWith("100") ? oid : undefined,
    ]),
  );
  const edits: HandEdit[] = [];
  for (const change of changes) {
    const oid = staged.get(change.path);
    if (!oid || oid === change.before?.oid || oid === change.after?.oid) continue;
    const bytes = await readRequired(repo, oid);
    if (bytes.length > 0) edits.push({ change, bytes });
  }
  return edits;
}

async function findFileEdits(repo: Repository, changes: Change[]): Promise<HandEdit[]> {
  const edits: HandEdit[] = [];
  const textOf = async (entry: TreeEntry | undefined): Promise<string> =>
    entry?.mode.startsWith("100") ? plain(await readRequired(repo, entry.oid)) : "";
  for (const change of changes) {
    if (!isOwnPath(repo.root, change.path) || !statOf(join(repo.root, change.path))?.isFile()) continue;
    const bytes = readFileSync(join(repo.root, change.path));
    const text = plain(bytes);
    // A prefix of the new content is no hand edit: a crash or a full disk left it.
    if (text !== (await textOf(change.before)) && !(await textOf(change.after)).startsWith(text)) {
      edits.push({ change, bytes });
    }
  }
  return edits;
}

/** core.autocrlf changes line ends, and that is no edit. */
function plain(bytes: Buffer): string {
  return bytes.toString("latin1").replaceAll("\r\n", "\n");
}

/** False when a folder on the way is a link, which could lead out of the ledger. */
function isOwnPath(root: string, path: string): boolean {
  const folder = dirname(path);
  return folder === "." || (isOwnPath(root, folder) && statOf(join(root, folder))?.isDirectory() === true);
}

function removeFile(root: string, path: string): void {
  if (!isOwnPath(root, path) || statOf(join(root, path))?.isDirectory()) return;
  rmSync(join(root, path), { force: true });
  for (
    let folder = dirname(path);
    folder !== "." && listFolder(join(root, folder)).length === 0;
    folder = dirname(folder)
  ) {
    rmdirSync(join(root, folder));
  }
}
