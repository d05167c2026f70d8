import { LedgerError } from "../../core/base/errors.ts";
import { compareText } from "../../core/base/json/value.ts";
import { git } from "./command.ts";
import type { Repository } from "./repository.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const FILE_MODE = "100644";
export const TREE_MODE = "40000";

export interface TreeEntry {
  mode: string;
  oid: string;
}

export interface Change {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

export async function readRequired(repo: Repository, name: string, limit?: number): Promise<Buffer> {
  const content = await repo.readObject(name, limit);
  if (content) return content;
  throw new LedgerError("git", `The object ${name} is missing from ${repo.root}.`, {
    hint: "Run `git fsck` there. Records that were pushed are safe on the remote.",
  });
}

type Tree = ReadonlyMap<string, TreeEntry>;

const KEPT_TREES = 12;
/** A cache by hash, which lives as long as its repository is open. A write looks at the same few trees many times. */
const recentTrees = new WeakMap<Repository, Map<string, Tree>>();

/** A tree's entries. Names are bytes spelt in latin1, so that any name is written back as it was. */
export async function readTree(repo: Repository, treeish: string | undefined): Promise<Tree> {
  if (treeish === undefined) return new Map();
  const recent = recentTrees.get(repo) ?? new Map<string, Tree>();
  recentTrees.set(repo, recent);
  const tree = recent.get(treeish) ?? (await parseTree(repo, treeish));
  recent.delete(treeish);
  if (/^[0-9a-f]{40}$/.test(treeish)) recent.set(treeish, tree);
  if (recent.size > KEPT_TREES) recent.delete(recent.keys().next().value ?? "");
  return tree;
}

async function parseTree(repo: Repository, treeish: string): Promise<Tree> {
  const entries = new Map<string, TreeEntry>();
  const raw = await readRequired(repo, `${treeish}^{tree}`);
  for (let at = 0; at < raw.length; ) {
    const space = raw.indexOf(32, at);
    const end = raw.indexOf(0, space);
    entries.set(raw.toString("latin1", space + 1, end), {
      mode: raw.toString("latin1", at, space),
      oid: raw.toString("hex", end + 1, end + 21),
    });
    at = end + 21;
  }
  return entries;
}

export function asTreeName(name: string): string {
  return Buffer.from(name).toString("latin1");
}

export async function entryAt(
  repo: Repository,
  commit: string | undefined,
  path: string,
): Promise<TreeEntry | undefined> {
  let entry: TreeEntry | undefined = commit === undefined ? undefined : { mode: TREE_MODE, oid: commit };
  for (const name of path.split("/")) {
    entry = entry?.mode === TREE_MODE ? (await readTree(repo, entry.oid)).get(asTreeName(name)) : undefined;
  }
  return entry;
}

export async function fileAt(
  repo: Repository,
  commit: string | undefined,
  path: string,
): Promise<Buffer | undefined> {
  const entry = await entryAt(repo, commit, path);
  return entry?.mode.startsWith("100") ? readRequired(repo, entry.oid) : undefined;
}

/** The files that differ, sorted by path. An absent side is the empty tree. */
export async function diffTrees(
  repo: Repository,
  from: string | undefined,
  to: string | undefined,
  folder = "",
): Promise<Change[]> {
  if (from === to) return [];
  const [old, now] = await Promise.all([readTree(repo, from), readTree(repo, to)]);
  const differs = ([name, { mode, oid }]: [string, TreeEntry]): boolean =>
    old.get(name)?.oid !== oid || old.get(name)?.mode !== mode;
  const names = [
    ...[...now].filter(differs).map(([name]) => name),
    ...[...old.keys()].filter((name) => !now.has(name)),
  ];
  const changes = names.map((name) => ({
    path: folder + Buffer.from(name, "latin1").toString(),
    before: old.get(name),
    after: now.get(name),
  }));
  const tree = (entry: TreeEntry | undefined): string | undefined =>
    entry?.mode === TREE_MODE ? entry.oid : undefined;
  const file = (entry: TreeEntry | undefined): TreeEntry | undefined => (tree(entry) ? undefined : entry);
  const found: Change[][] = [];
  for (const { path, before, after } of changes) {
    if (file(before) ?? file(after)) found.push([{ path, before: file(before), after: file(after) }]);
    if (tree(before) !== tree(after)) {
      found.push(await diffTrees(repo, tree(before), tree(after), `${path}/`));
    }
  }
  return found.flat().sort((a, b) => compareText(a.path, b.path));
}

export async function pathsIn(repo: Repository, commit: string): Promise<string[]> {
  return (await git(repo, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit]))
    .split("\0")
    .slice(0, -1);
}
