import { dirname, join } from "node:path";
import { flush } from "../base/files.ts";
import { askGit, git } from "./command.ts";
import type { Repository } from "./repository.ts";

export interface Refs {
  /** Absent when the head is detached. */
  branch?: string;
  /** The branch's commit. Absent before the first one. */
  head?: string;
  all: Map<string, string>;
}

const PREFIXES = ["refs/heads", "refs/remotes", "refs/sessledger"];

export async function readRefs(repo: Repository): Promise<Refs> {
  const listing = await git(repo, ["for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", ...PREFIXES]);
  const lines = listing.split("\n").filter(Boolean);
  const all = new Map(lines.map((line) => [line.slice(42), line.slice(1, 41)]));
  // A branch with no commit yet is not listed.
  const current =
    lines.find((line) => line.startsWith("*"))?.slice(42) ??
    (await askGit(repo, ["symbolic-ref", "-q", "HEAD"]));
  return { branch: current?.replace("refs/heads/", ""), head: all.get(current ?? ""), all };
}

/** The names under a prefix, without it. */
export function refsUnder({ all }: Refs, prefix: string): string[] {
  return [...all.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
}

/** With `expected` the ref moves only from that commit; "" means that it must not exist. */
export async function setRef(
  repo: Repository,
  name: string,
  commit: string,
  expected?: string,
): Promise<void> {
  await git(repo, [
    "update-ref",
    "-m",
    "sessledger",
    name,
    commit,
    ...(expected === undefined ? [] : [expected]),
  ]);
  const isReftable = repo.config.get("extensions.refstorage") === "reftable";
  flush(join(repo.commonDir, isReftable ? "reftable" : dirname(name)));
}

export async function deleteRef(repo: Repository, name: string): Promise<void> {
  await git(repo, ["update-ref", "-d", name]);
}

export async function renameBranch(repo: Repository, { head }: Refs, name: string): Promise<void> {
  await git(repo, head ? ["branch", "-m", name] : ["symbolic-ref", "HEAD", `refs/heads/${name}`]);
}
