import { LedgerError } from "../../../core/base/errors.ts";
import { shellWord } from "../../../core/base/shell-word.ts";
import type { Version } from "../../../core/ledger/write/replay-session.ts";
import { isRootAsGuest, ownerOf } from "../../../io/base/ownership.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import { createCommit, type Edits } from "../../../io/git/commits.ts";
import { finishInterruptedMove, moveBranch } from "../../../io/git/move-branch.ts";
import { type Refs, readRefs } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { FILE_MODE } from "../../../io/git/trees.ts";
import { operationStoppedIn } from "../../../io/git/unfinished-operation.ts";
import { withLock } from "../../../io/machine/lock.ts";
import { catchUpOnMisfiled } from "../misfiled.ts";
import { carryHandEdits } from "./hand-edits.ts";

const LOCK_WAIT_MS = 60_000;

/** The ledger's refs while this process holds the write lock. */
export interface Transaction extends Refs {
  repo: Repository;
  branch: string;
  notices: string[];
}

export async function withWriteLock<Result>(
  place: Pick<Repository, "host" | "root" | "gitDir">,
  work: () => Promise<Result>,
): Promise<Result> {
  refuseRootInUsersLedger(place);
  return withLock(place.host, clonePath(place, "writeLock"), LOCK_WAIT_MS, work);
}

/** One write by root, as under sudo, leaves files that would make every later write by the ledger's owner fail. */
export function refuseRootInUsersLedger({ root, gitDir = root }: { root: string; gitDir?: string }): void {
  if (!isRootAsGuest(gitDir)) return;
  const owner = ownerOf(gitDir);
  throw new LedgerError(
    "config",
    `The ledger at ${root} belongs to user ${owner}, who could not write there after root had. Nothing was written.`,
    {
      hint: `Run the command as that user: sudo -u '#${owner}' sessledger …. If the ledger is meant for root, run: chown -R root ${shellWord(root)}`,
    },
  );
}

export function recover(repo: Repository): Promise<void> {
  return withWriteLock(repo, () => finishInterruptedMove(repo, carryHandEdits(repo, [])));
}

export async function inTransaction<Result>(
  repo: Repository,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  await catchUpOnMisfiled(repo);
  return withWriteLock(repo, async () => {
    const notices: string[] = [];
    await finishInterruptedMove(repo, carryHandEdits(repo, notices));
    return work({ ...(await currentBranch(repo)), repo, notices });
  });
}

/** Refuses where a commit would be stranded, or would upset what the user is in the middle of. */
export async function currentBranch(repo: Repository): Promise<Refs & { branch: string }> {
  const operation = await operationStoppedIn(repo.gitDir, repo.readObject);
  if (operation) {
    throw new LedgerError(
      "git",
      `A ${operation} is in progress in ${repo.root}. Nothing was changed, and every commit is safe.`,
      {
        hint: `Finish it with \`git ${operation} --continue\`, or undo it with \`git ${operation} --abort\`. Then repeat the command.`,
      },
    );
  }
  const { branch, ...refs } = await readRefs(repo);
  if (branch !== undefined) return { ...refs, branch };
  throw new LedgerError(
    "git",
    `The head of ${repo.root} is detached. Nothing was changed, and every commit is safe.`,
    {
      hint: "Go back to the ledger's branch with `git switch main`, then repeat the command.",
    },
  );
}

export async function advance(transaction: Transaction, to: string): Promise<void> {
  const { repo, branch, head, notices } = transaction;
  if (to === head) return;
  await moveBranch(repo, { branch, from: head, to }, carryHandEdits(repo, notices));
  transaction.head = to;
}

export async function commit(transaction: Transaction, edits: Edits, message: string): Promise<string> {
  const oid = await createCommit(transaction.repo, { base: transaction.head, edits, message });
  await advance(transaction, oid);
  return oid;
}

/** The edits that leave `file` as a session's only file. */
export function replacing(old: { path: string }[], file: { path: string; bytes: Uint8Array }): Edits {
  return new Map([...old.map(({ path }) => [path, null] as const), [file.path, file.bytes] as const]);
}

/** Adds the edits that turn `old` into `next`. A file that `edits` already writes is not deleted. */
export function addEdits(edits: Edits, old: Version[], next: Version[]): void {
  for (const { path } of old) if (!edits.has(path)) edits.set(path, null);
  for (const { path, oid, mode = FILE_MODE, bytes } of next) edits.set(path, oid ? { oid, mode } : bytes);
}
