import { commitMessage, makerOf } from "../../../core/ledger/commit-message.ts";
import { isSessionId } from "../../../core/record/id.ts";
import { MARKER_TEXT, markerPath, removalMessage, removedIn } from "../../../core/record/removal.ts";
import { createCommit, type Edits } from "../../../io/git/commits.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { diffTrees } from "../../../io/git/trees.ts";
import { markedIds, purgesAt, purgesBeyond, removedInHistory, removedSince } from "../removal/removals.ts";
import type { Overruled } from "../removal/set-aside.ts";
import type { Rulebook } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import { type ReplayStep, unitsOf } from "./steps.ts";

// Keeps a removed session removed when another machine, unaware of the removal, has written to it.

interface Histories {
  repo: Repository;
  book: Rulebook;
  remote: string | undefined;
  local: string | undefined;
  common: string | undefined;
}

/** The sessions that the remote has removed in commits that this machine had not seen, and that are still gone. */
export async function removalsUnseen({ repo, book, remote, local, common }: Histories): Promise<Set<string>> {
  const unseen = new Set<string>();
  if (remote === undefined || remote === common) return unseen;
  const theirs = await removedSince(repo, remote, common);
  // A purge gives old removals new hashes, so those that both sides have cancel out.
  const ours = theirs.length > 0 && local ? await removedSince(repo, local, common) : [];
  for (const id of new Set(theirs)) {
    const timesIn = (ids: string[]): number => ids.filter((one) => one === id).length;
    if (timesIn(theirs) <= timesIn(ours)) continue;
    if ((await sessionFiles(repo, book, remote, id)).length === 0) unseen.add(id);
  }
  return unseen;
}

/**
 * For each session whose earlier versions must not be pushed, the position of the step that stands for them all: the
 * one that removes it or its words, or after a purge the last one that touches it.
 */
export async function supersedingSteps(
  { repo, book, remote, local }: Histories,
  steps: ReplayStep[],
): Promise<Map<string, number>> {
  const positions = new Map<string, number>();
  if (steps.length === 0) return positions;
  const purged = purgesBeyond(await purgesAt(repo, local), await purgesAt(repo, remote));
  for (const [position, { commit, from }] of steps.entries()) {
    const ids = removedIn(commit.message);
    const redacts = commit.message.startsWith("redact ") && makerOf(commit.message) === "tool";
    if (ids.length === 0 && !redacts && purged.size === 0) continue;
    for (const { key, after } of await unitsOf(repo, book, await diffTrees(repo, from, commit.oid))) {
      // Deleting one of two files for a session removes nothing.
      const removes =
        ids.includes(key) &&
        after.length === 0 &&
        (await sessionFiles(repo, book, commit.oid, key)).length === 0;
      if (removes || redacts || purged.has(key)) positions.set(key, position);
    }
  }
  return positions;
}

/**
 * A plain `git push` or a merged pull request can bring a record back beside its removal marker. This deletes it again.
 * It also adds the marker for a removal made by hand, which a shallow clone would otherwise not know of.
 */
export async function enforceRemovals(state: {
  repo: Repository;
  book: Rulebook;
  tip: string | undefined;
  notices: string[];
  overruled: Overruled[];
}): Promise<void> {
  const { repo, book, tip: from } = state;
  if (from === undefined) return;
  const marked = new Set(await markedIds(repo, from));
  const byHand = (await removedInHistory(repo, from)).filter((id) => isSessionId(id, "other"));
  for (const id of new Set([...marked, ...byHand])) {
    const files = await sessionFiles(repo, book, from, id);
    if (marked.has(id) === (files.length === 0)) continue;
    const edits: Edits = new Map(files.map(({ path }) => [path, null]));
    if (!marked.has(id)) edits.set(markerPath(id), MARKER_TEXT);
    // Marking is no new removal, so it has no trailer.
    const message = marked.has(id) ? removalMessage(id) : commitMessage("fix", id);
    state.tip = await createCommit(repo, { base: state.tip, edits, message });
    if (files.length === 0) continue;
    state.overruled.push({ id, before: [], after: files });
    state.notices.push(
      `${id} was removed again: its record had been pushed by plain git, a pull request or an older sessledger.`,
    );
  }
}
