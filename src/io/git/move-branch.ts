import { linkSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError, messageOf, systemCode } from "../../core/base/errors.ts";
import { listFolder, readUpTo, statOf, unlessMissing, writeAtomically } from "../base/files.ts";
import { readState } from "../base/state/state-files.ts";
import { cloneHome, clonePath } from "../base/state/stores.ts";
import { isGitRunningIn } from "../machine/process-identity.ts";
import { readRefs, setRef } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { type Change, diffTrees } from "./trees.ts";
import { type CarryEdits, findStagedEdits, type HandEdit, updateWorkTree } from "./update-work-tree.ts";

// The branch, the index and the files cannot change in one step. A journal is written first, and
// whoever finds one finishes the move. Every function here needs the ledger's write lock.

const moveModel = z.object({ branch: z.string(), from: z.optional(z.string()), to: z.string() });
type Move = z.infer<typeof moveModel>;

const SCRATCH_PREFIX = "index-of-";

const journalOf = (repo: Repository): string => clonePath(repo, "journal");

export function hasUnfinishedMove(repo: Repository): boolean {
  return statOf(journalOf(repo)) !== undefined || holdsIndexLock(repo);
}

/** Moves the checked-out branch, and only from `move.from`. When this returns, the commit is durable. */
export async function moveBranch(repo: Repository, move: Move, carry: CarryEdits): Promise<void> {
  const changes = await diffTrees(repo, move.from, move.to);
  refuseUnsafePaths(changes);
  await takeIndexLock(repo);
  // The index is ours now, so git can read it while the ref moves. `finish` reports a failure.
  const staged = findStagedEdits(repo, changes);
  staged.catch(() => {});
  try {
    writeAtomically(journalOf(repo), JSON.stringify(move));
    await setRef(repo, `refs/heads/${move.branch}`, move.to, move.from ?? "");
  } catch (error) {
    // git can fail after the ref has moved, and then the files must follow it.
    if ((await readRefs(repo)).head !== move.to) {
      endMove(repo);
      throw error;
    }
  }
  await finish(repo, changes, carry, staged);
}

export async function finishInterruptedMove(repo: Repository, carry: CarryEdits): Promise<void> {
  if (!hasUnfinishedMove(repo)) return;
  await takeIndexLock(repo);
  const move = readState(journalOf(repo), moveModel);
  const { branch, head } = await readRefs(repo);
  if (!move || branch !== move.branch || (head !== move.from && head !== move.to)) return endMove(repo);
  // Always forward: the dead process's git may still be moving the ref to the same commit.
  if (head !== move.to) await setRef(repo, `refs/heads/${branch}`, move.to);
  await finish(repo, await diffTrees(repo, move.from, move.to), carry);
}

async function finish(
  repo: Repository,
  changes: Change[],
  carry: CarryEdits,
  staged?: Promise<HandEdit[]>,
): Promise<void> {
  const folder = cloneHome(repo);
  try {
    for (const { name } of listFolder(folder)) {
      if (name.startsWith(SCRATCH_PREFIX)) rmSync(join(folder, name), { force: true });
    }
    const stagedEdits = await (staged ?? findStagedEdits(repo, changes));
    await updateWorkTree(
      repo,
      changes,
      { scratch: join(folder, `${SCRATCH_PREFIX}${repo.host.pid}`), stagedEdits },
      carry,
    );
  } catch (error) {
    throw new LedgerError(
      "disk",
      `The commit is safe, but the files in ${repo.root} could not follow it: ${messageOf(error)}`,
      {
        hint: "Free some space or mend the permissions. The next sessledger command finishes the job.",
      },
    );
  }
  endMove(repo);
}

function endMove(repo: Repository): void {
  rmSync(journalOf(repo), { force: true });
  releaseIndexLock(repo);
}

function refuseUnsafePaths(changes: Change[]): void {
  const unsafe = changes.find(({ path }) =>
    /(?:^|[/\\])(?:\.{1,2}|(?:\.git|git~1)[. ]*)(?:[/\\]|$)/i.test(path),
  );
  if (!unsafe) return;
  throw new LedgerError(
    "git",
    `A commit holds the path ${JSON.stringify(unsafe.path)}, which git does not allow. Nothing was changed.`,
    {
      hint: "Remove that path on the remote.",
    },
  );
}

// Holding git's own index.lock keeps the user's `git commit` out between the branch moving and the
// index following it; that commit would delete the record. The text tells our lock from git's.
const INDEX_LOCK_TEXT =
  "sessledger is updating this clone. If it was interrupted, any sessledger command finishes the job.\n";
const LOCK_WAIT_MS = 15_000;
const ABANDONED_AFTER_MS = 10_000;
const ABANDONED_UNSEEN_AFTER_MS = 24 * 60 * 60_000;

const indexLockOf = (repo: Repository): string => join(repo.gitDir, "index.lock");

function holdsIndexLock(repo: Repository): boolean {
  return (
    unlessMissing(() => readUpTo(indexLockOf(repo), INDEX_LOCK_TEXT.length))?.toString() === INDEX_LOCK_TEXT
  );
}

/** Call it only under the ledger's write lock: an index.lock of ours is then a dead process's, and is taken over. */
async function takeIndexLock(repo: Repository): Promise<void> {
  const template = clonePath(repo, "indexLockText");
  if (!statOf(template)) writeAtomically(template, INDEX_LOCK_TEXT);
  const deadline = repo.host.now() + LOCK_WAIT_MS;
  while (!tryCreate(template, indexLockOf(repo)) && !holdsIndexLock(repo)) {
    if (isAbandoned(repo)) releaseIndexLock(repo);
    else if (repo.host.now() < deadline) await repo.host.sleep(50);
    else {
      throw new LedgerError("locked", `git holds ${indexLockOf(repo)}. Nothing was written.`, {
        hint: "Finish the git command that is open there. If none is, delete that file.",
      });
    }
  }
}

function releaseIndexLock(repo: Repository): void {
  rmSync(indexLockOf(repo), { force: true });
}

/** A link appears with its text in one step, so no crash leaves an empty lock that looks like git's. */
function tryCreate(template: string, lock: string): boolean {
  try {
    linkSync(template, lock);
  } catch (error) {
    if (systemCode(error) === "EEXIST" || statOf(lock)) return false;
    writeFileSync(lock, INDEX_LOCK_TEXT, { flag: "wx" });
  }
  return true;
}

function isAbandoned(repo: Repository): boolean {
  const age = repo.host.now() - (statOf(indexLockOf(repo))?.mtimeMs ?? Infinity);
  if (age < ABANDONED_AFTER_MS) return false;
  return !(isGitRunningIn(realpathSync(repo.root)) ?? age < ABANDONED_UNSEEN_AFTER_MS);
}
