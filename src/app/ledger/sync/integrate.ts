import { join } from "node:path";
import type { Finding } from "../../../core/base/finding.ts";
import { withoutQuietTrailer } from "../../../core/ledger/commit-message.ts";
import { sameVersions } from "../../../core/ledger/write/replay-session.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { readIfPresent } from "../../../io/base/files.ts";
import { createCommit, type Edits } from "../../../io/git/commits.ts";
import { countOnlyIn, mergeBase } from "../../../io/git/history.ts";
import { setRef } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { diffTrees, entryAt } from "../../../io/git/trees.ts";
import type { Upstream } from "../remote/upstream.ts";
import { setAside } from "../removal/set-aside.ts";
import { type Rulebook, rulebookInGit } from "../rulebook.ts";
import { type EditBase, readEditBases, writeEditBases } from "../write/hand-edits.ts";
import { withForgeHost } from "../write/quiet-commit.ts";
import { addEdits, advance, type Transaction } from "../write/transaction.ts";
import { filesOnTip, type Replay, replay } from "./replay.ts";
import { type ReplayStep, type RewrittenChoice, stepsToReplay } from "./steps.ts";

interface Integration {
  /** The commit to push; absent when the remote has all that it may have. */
  deliverable?: string;
  toPush: number;
  received: number;
  /** Why some commits stay on this machine. */
  held: Finding[];
  notices: string[];
}

/** Rebuilds the local branch as: the remote's tip, what may be pushed, what is held back. */
export async function integrate(
  transaction: Transaction,
  upstream: Upstream,
  options: { rewritten?: RewrittenChoice; dryRun?: boolean },
): Promise<Integration> {
  const { repo, head: local, all } = transaction;
  const [remote, seen] = [all.get(upstream.tracking), all.get(upstream.seen)];
  if (local === remote && remote === seen) return { toPush: 0, received: 0, held: [], notices: [] };
  // In parallel, because the longer a replay takes, the likelier it is that another machine pushes first.
  const [steps, base, received] = await Promise.all([
    stepsToReplay(repo, { local, remote, seen }, options.rewritten),
    mergeBase(repo, local, remote),
    remote === undefined ? 0 : countOnlyIn(repo, remote, [local]),
  ]);
  const editBases = readEditBases(repo);
  const book = await rulebookFor(repo, { base, local, remote });
  const forgeBook = withForgeHost(book, upstream);
  const replayed = await replay({ repo, book, forgeBook, remote, local, common: base, editBases }, steps);
  const { tip, held, notices } = replayed;
  const integration = {
    deliverable: tip === remote ? undefined : tip,
    toPush: tip === undefined || tip === remote ? 0 : await countOnlyIn(repo, tip, [remote]),
    received,
    held: [...held.values()].flatMap(({ findings }) => findings),
  };
  if (options.dryRun) return { ...integration, notices };

  for (const change of replayed.overruled) setAside(repo, change);
  const { head, notes } = await stackHeldCommits(replayed, steps);
  writeEditBases(repo, [...replayed.usedEditBases, ...(await stillEdited(repo, editBases)), ...notes]);
  if (head) await advance(transaction, head);
  if (remote && remote !== seen) await setRef(repo, upstream.seen, remote);
  return { ...integration, notices: [...notices, ...transaction.notices] };
}

/** The policy that applies after the merge: the local one if it was changed here, or else the remote's. */
async function rulebookFor(
  repo: Repository,
  { base, local, remote }: Record<"base" | "local" | "remote", string | undefined>,
): Promise<Rulebook> {
  const [before, now] = await Promise.all([
    entryAt(repo, base, POLICY_FILE),
    entryAt(repo, local, POLICY_FILE),
  ]);
  return rulebookInGit(
    repo,
    base !== undefined && before?.oid !== now?.oid ? [local, remote] : [remote, local],
  );
}

/** Held changes go on top, exactly as the user made them, so that they block nothing beneath. */
async function stackHeldCommits(
  replayed: Replay,
  steps: ReplayStep[],
): Promise<{ head: string | undefined; notes: EditBase[] }> {
  const { repo, held, files } = replayed;
  const notes: EditBase[] = [];
  let head = replayed.tip;
  for (const step of steps) {
    const edits: Edits = new Map();
    for (const { base, changes } of held.values()) {
      const unit = changes.find((change) => change.step === step)?.unit;
      if (!unit) continue;
      const under = await filesOnTip(replayed, unit);
      const isFirst = changes[0]?.step === step;
      if (isFirst && under[0]?.oid && !sameVersions(under, base)) {
        notes.push({
          path: under[0].path,
          over: under[0].oid,
          base: base[0]?.oid ?? null,
          uncommitted: false,
        });
      }
      // The remote may have renamed the file since. A stray copy that the user added replaces nothing.
      const replaced = unit.before.length > 0 && under.length === 1 ? under : unit.before;
      addEdits(edits, replaced, unit.after);
      files.set(unit.key, [...under.filter((file) => !edits.has(file.path)), ...unit.after]);
    }
    if (edits.size === 0) continue;
    const { commit, from, folded } = step;
    // Drops the quiet trailer: the commit below may not be quiet, and plain git could push the two.
    const message = withoutQuietTrailer(commit.message);
    const isWhole =
      !folded &&
      message === commit.message &&
      from === head &&
      (await diffTrees(repo, from, commit.oid)).length === edits.size;
    head = isWhole
      ? commit.oid
      : await createCommit(repo, { base: head, edits, message, author: commit.author });
  }
  return { head, notes };
}

async function stillEdited(repo: Repository, notes: EditBase[]): Promise<EditBase[]> {
  const kept: EditBase[] = [];
  for (const note of notes.filter(({ uncommitted }) => uncommitted)) {
    const [onDisk, committed] = [readIfPresent(join(repo.root, note.path)), await repo.readObject(note.over)];
    if (onDisk && committed && !onDisk.equals(committed)) kept.push(note);
  }
  return kept;
}
