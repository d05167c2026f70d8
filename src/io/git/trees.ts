import { LedgerError } from "../../core/errors.ts";
import { git } from "./command.ts";
import type { Repository } from "./repository.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const FILE_MODE = "100644";
export const LINK_MODE = "120000";
export const TREE_MODE = "40000";

export interface Entry {
  mode: string;
  oid: string;
}

export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

export async function readRequired(repo: Repository, name: string, limit?: number): Promise<Buffer> {
  const content = await repo.readObject(name, limit);
  if (content) return content;
  throw new LedgerError("git", `The object ${name} is missing from ${repo.root}.`, {
    hint: "Run `git fsck` there. Records that were pushed are safe on the remote.",
  });
}

/** A tree's entries. Names are bytes spelt in latin1, so that any name is written back as it was. */
export async function readTree(repo: Repository, treeish: string | undefined): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  if (treeish === undefined) return entries;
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
): Promise<Entry | undefined> {
  let entry: Entry | undefined = commit === undefined ? undefined : { mode: TREE_MODE, oid: commit };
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

/** The files that differ. An absent side is the empty tree. */
export async function diffTrees(
  repo: Repository,
  from: string | undefined,
  to: string | undefined,
): Promise<Change[]> {
  if (from === to) return [];
  const raw = await git(repo, [
    "diff-tree",
    "-r",
    "-z",
    "--no-renames",
    from ?? EMPTY_TREE,
    to ?? EMPTY_TREE,
    "--",
  ]);
  const side = (mode = "", oid = ""): Entry | undefined => (mode === "000000" ? undefined : { mode, oid });
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, oldMode, newMode, oldOid, newOid, path = ""]) => ({
      path,
      before: side(oldMode, oldOid),
      after: side(newMode, newOid),
    }),
  );
}
