import { groupBy } from "../../../core/base/group.ts";
import { REVIEW_PREFIX, sessionOfBranch } from "../../../core/ledger/review-branch.ts";
import { looksLikeRecord } from "../../../core/record/format/layout.ts";
import { sessionIn } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { purgeMarkerPath } from "../../../core/record/removal.ts";
import { askGit, git } from "../../../io/git/command.ts";
import type { Rewrite } from "../../../io/git/fast-import.ts";
import { readVersion } from "../../../io/git/file-version.ts";
import type { Replacement } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import type { Upstream } from "../remote/upstream.ts";
import type { Purges } from "./removals.ts";

// A purge takes a session's files out of every commit that lacks the purge's marker. The rule needs nothing but the
// commits, so a clone that applies it to its own branches finds them based on the remote's new history.

const READS_AT_ONCE = 100;

export interface Tip {
  ref: string;
  oid: string;
}

/** Every ref that leads to a commit, and each entry of the stash. */
export async function allTips(repo: Repository): Promise<Tip[]> {
  const format = "--format=%(refname) %(objecttype)%(symref) %(objectname) %(*objecttype) %(*objectname)";
  const refs = (await git(repo, ["for-each-ref", format])).split("\n").flatMap((line) => {
    const [ref = "", type, oid = "", taggedType, tagged = ""] = line.split(" ");
    if (ref === "refs/stash") return [];
    return type === "commit" ? [{ ref, oid }] : taggedType === "commit" ? [{ ref, oid: tagged }] : [];
  });
  const stashed = (await askGit(repo, ["rev-list", "--walk-reflogs", "refs/stash", "--"]))?.split("\n") ?? [];
  return [...refs, ...stashed.filter(Boolean).map((oid, at) => ({ ref: `stash@{${at}}`, oid }))];
}

/** The review branch that a local, tracking or remembered ref stands for. */
const reviewBranchIn = (ref: string): string | undefined =>
  ref.includes(`/${REVIEW_PREFIX}`) ? ref.slice(ref.indexOf(`/${REVIEW_PREFIX}`) + 1) : undefined;

/** The tool rewrites its own refs. The user's branches, tags and stashes are only named. */
export const isOwnRef = (ref: string): boolean =>
  ref.startsWith("refs/sessledger/") || reviewBranchIn(ref) !== undefined;

/** A purged session's own reviews are nothing but versions of it, so they end. */
export const isReviewOf = (purges: Purges, ref: string): boolean =>
  purges.has(idKey(sessionOfBranch(reviewBranchIn(ref) ?? "") ?? ""));

/** What becomes of the remote's review branches, given the new hash of each commit that changes. */
export function reviewReplacements(
  { remote }: Upstream,
  tips: Tip[],
  purges: Purges,
  rewritten: Map<string, string>,
): Replacement[] {
  const tracking = `refs/remotes/${remote}/`;
  return tips.flatMap(({ ref, oid }) => {
    const to = ref.startsWith(tracking + REVIEW_PREFIX) ? rewritten.get(oid) : undefined;
    return to
      ? [{ branch: ref.slice(tracking.length), from: oid, to: isReviewOf(purges, ref) ? "" : to }]
      : [];
  });
}

interface PurgedHistory {
  /** The commits that change, parents first: those that hold a purged file, and all that come after one. */
  commits: Rewrite[];
  /** The hashes of the files that go. */
  versions: Set<string>;
}

/** Looks at the history of `tips`, less that of `clean`. */
export async function purgedHistory(
  repo: Repository,
  purges: Purges,
  tips: string[],
  clean?: string,
): Promise<PurgedHistory> {
  const range = [...tips, ...(clean ? [`^${clean}`] : [])].map((line) => `${line}\n`).join("");
  const files = await purgedFiles(repo, purges, range);
  const history: PurgedHistory = { commits: [], versions: new Set() };
  if (files.length === 0) return history;

  const listing = await git(repo, ["rev-list", "--topo-order", "--reverse", "--parents", "--stdin"], {
    input: range,
  });
  const commits = listing
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "));
  const paths = [...new Set(files.flatMap(({ key, path }) => [path, purgeMarkerPath(key)]))];
  const input = commits.flatMap(([oid]) => paths.map((path) => `${oid}:${path}\n`)).join("");
  const answers = (await git(repo, ["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  const byHash = groupBy(files, ({ oid }) => oid);
  const changed = new Set<string>();
  for (const [row, [oid = "", ...parents]] of commits.entries()) {
    const hashAt = (path: string): string => answers[row * paths.length + paths.indexOf(path)] ?? "";
    const without = paths.filter((path) =>
      byHash
        .get(hashAt(path))
        ?.some((file) => file.path === path && hashAt(purgeMarkerPath(file.key)) !== purges.get(file.key)),
    );
    if (without.length === 0 && !parents.some((parent) => changed.has(parent))) continue;
    for (const path of without) history.versions.add(hashAt(path));
    changed.add(oid);
    history.commits.push({ oid, parents, without });
  }
  return history;
}

/** Every version is read, since a record can have had any name, and a name can have held several sessions. */
async function purgedFiles(
  repo: Repository,
  purges: Purges,
  range: string,
): Promise<{ key: string; path: string; oid: string }[]> {
  const commits = await git(repo, ["rev-list", "--stdin"], { input: range });
  const diff = ["diff-tree", "--stdin", "-r", "-m", "-z", "--root", "--no-renames", "--no-commit-id"];
  const changes = (await git(repo, diff, { input: commits })).matchAll(
    /:\d+ (100\d+) \w+ (\w+) \w\0([^\0\n]+)\0/g,
  );
  const versions = [
    ...new Map(
      [...changes].map(([, mode = "", oid = "", path = ""]) => [oid + path, { mode, oid, path }]),
    ).values(),
  ].filter(({ path }) => looksLikeRecord(path));
  const files = [];
  for (let at = 0; at < versions.length; at += READS_AT_ONCE) {
    const some = versions.slice(at, at + READS_AT_ONCE).map(async ({ path, ...entry }) => {
      const key = idKey(sessionIn(path, (await readVersion(repo, path, entry)).bytes) ?? "");
      return { key, path, oid: entry.oid };
    });
    files.push(...(await Promise.all(some)).filter(({ key }) => purges.has(key)));
  }
  return files;
}
