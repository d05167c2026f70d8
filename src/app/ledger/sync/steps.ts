import { LedgerError } from "../../../core/base/errors.ts";
import { RESTORE_MESSAGE } from "../../../core/ledger/commit-message.ts";
import type { Version } from "../../../core/ledger/write/replay-session.ts";
import { sessionIn } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { readVersion } from "../../../io/git/file-version.ts";
import { type Commit, commitsOnlyIn, isAncestor, mergeBase, readCommit } from "../../../io/git/history.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { type Change } from "../../../io/git/trees.ts";
import { purgesAt, purgesBeyond } from "../removal/removals.ts";
import type { Rulebook } from "../rulebook.ts";

/** One unit of replay: what `commit` changed since `from`. */
export interface ReplayStep {
  commit: Commit;
  from: string | undefined;
  /** It stands for several commits, so it can never be pushed as it is. */
  folded: boolean;
}

export type RewrittenChoice = "restore" | "accept";

interface BranchTips {
  local: string | undefined;
  remote: string | undefined;
  seen: string | undefined;
}

/** The local commits that the remote lacks, oldest first. */
export async function stepsToReplay(
  repo: Repository,
  { local, remote, seen }: BranchTips,
  choice?: RewrittenChoice,
): Promise<ReplayStep[]> {
  if (local === undefined || local === remote) return [];
  const hasOnlyGrown = remote === undefined || seen === undefined || (await isAncestor(repo, seen, remote));
  const delivered = hasOnlyGrown ? undefined : await mergeBase(repo, local, seen);
  if (delivered === undefined || (await isAncestor(repo, delivered, remote))) {
    return ownSteps(repo, local, [remote]);
  }

  if (!choice) {
    const purged = [...purgesBeyond(await purgesAt(repo, seen), await purgesAt(repo, remote)).keys()];
    if (purged.length > 0) {
      throw new LedgerError(
        "remote",
        `The remote's history has been rewritten, to purge ${purged.join(", ")}. Nothing was changed, and every record here is safe.`,
        { hint: "Run `sessledger sync --rewritten accept`. It keeps what this machine has not pushed yet." },
      );
    }
    throw new LedgerError(
      "remote",
      "The remote's history has been rewritten: it no longer holds commits that it had. Nothing was changed, and every record here is safe.",
      {
        hint: "To put back what the remote lost, run `sessledger sync --rewritten restore`. If it was on purpose, say to purge a secret, run `sessledger sync --rewritten accept`.",
      },
    );
  }
  const own = await ownSteps(repo, local, [remote, delivered]);
  if (choice === "accept") return own;
  const commit = { ...(await readCommit(repo, delivered)), message: RESTORE_MESSAGE };
  return [{ commit, from: await mergeBase(repo, delivered, remote), folded: true }, ...own];
}

/** A merge made by hand holds the user's own resolutions, so everything up to the last one is taken as one change. */
async function ownSteps(
  repo: Repository,
  local: string,
  excluded: (string | undefined)[],
): Promise<ReplayStep[]> {
  const commits = await commitsOnlyIn(repo, local, excluded);
  const last = commits.findLastIndex(({ parents }) => parents.length > 1);
  const plain = commits.slice(last + 1).map((commit) => ({ commit, from: commit.parents[0], folded: false }));
  const merge = commits[last];
  if (!merge) return plain;
  const message = commits
    .slice(0, last + 1)
    .toReversed()
    .map((commit) => commit.message)
    .join("\n");
  return [
    { commit: { ...merge, message }, from: await mergeBase(repo, merge.oid, ...excluded), folded: true },
    ...plain,
  ];
}

/** What a commit changed in one session's files, or in one file that is no record. */
export interface ChangeUnit {
  key: string;
  /** Absent for a file that is no record, and for an orphan. */
  id?: string;
  path: string;
  before: Version[];
  after: Version[];
}

export async function unitsOf(repo: Repository, book: Rulebook, changes: Change[]): Promise<ChangeUnit[]> {
  const units = new Map<string, ChangeUnit>();
  for (const change of changes) {
    for (const side of ["before", "after"] as const) {
      const { path, [side]: entry } = change;
      if (!entry) continue;
      const version = await readVersion(repo, path, entry);
      const id = book.isRecordPath(path) ? sessionIn(path, version.bytes) : undefined;
      const key = id === undefined ? `/${path}` : idKey(id);
      const unit = units.get(key) ?? { key, id, path, before: [], after: [] };
      unit[side].push(version);
      units.set(key, unit);
    }
  }
  return [...units.values()];
}
