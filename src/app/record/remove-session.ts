import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import type { JsonObject } from "../../core/base/json/value.ts";
import type { LedgerFile } from "../../core/ledger/check/check-file.ts";
import type { Version } from "../../core/ledger/write/replay-session.ts";
import { likelyPaths } from "../../core/record/format/layout.ts";
import { idKey } from "../../core/record/id.ts";
import { MARKER_TEXT, markerPath, removalMessage } from "../../core/record/removal.ts";
import { ambiguous, matchSessions } from "../../core/record/session/match.ts";
import { markedWithoutWords } from "../../core/record/without-words.ts";
import type { Edits } from "../../io/git/commits.ts";
import { versionsOf } from "../../io/git/history.ts";
import { readRefs } from "../../io/git/refs.ts";
import { oweCleanBoards } from "../ledger/boards/clean-boards.ts";
import { arrangeDelivery, inBatch } from "../ledger/delivery.ts";
import { type Ledger, noRecord, requireRepository } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { type ReviewBranch, reviewBranches } from "../ledger/remote/review-branches.ts";
import { hasMarker, markedIds, wasRemoved } from "../ledger/removal/removals.ts";
import { withdrawReview } from "../ledger/removal/removed-reviews.ts";
import { flag, sessionName } from "../ledger/request-fields.ts";
import { type Rulebook, rulebookOnDisk } from "../ledger/rulebook.ts";
import { sessionFiles } from "../ledger/session-files.ts";
import { useCase } from "../ledger/use-case.ts";
import { commit, currentBranch, inTransaction, type Transaction } from "../ledger/write/transaction.ts";
import { writeExisting } from "../ledger/write/write-existing.ts";
import { resolveSession } from "./resolve-session.ts";
import { filesOnDisk } from "./show-session.ts";

const removeRequest = z.strictObject({
  session: sessionName,
  /** Keep the record, and take out what came from its conversation. */
  words: flag,
  dryRun: flag,
});

export interface Removed {
  session_id: string;
  /** The files that held the record. */
  paths: string[];
  changed: boolean;
  /** Null when nothing changed, and in a dry run. */
  commit: string | null;
}

const inHistory = (id: string): string =>
  `Its text stays in git history. \`sessledger purge ${id}\` takes it out of there too.`;

/** Deletes a session's record, and marks the session so that only a person who gives its id records it again. */
export const removeSession = useCase(removeRequest, async (ledger, { session, words, dryRun }) => {
  const repo = await requireRepository(ledger);
  const book = await rulebookOnDisk(ledger.root);
  const id = await resolveEvenIfRemoved(ledger, session);
  // One delivery, at the end, so that its sync finds the boards owed.
  if (words) return inBatch(ledger, (batched) => removeWords(batched, id, dryRun));

  const work = async (transaction: Transaction): Promise<Outcome<Removed>> => {
    const { head, notices } = transaction;
    const { files, reviews } = await findToRemove(ledger, transaction, book, id);
    const changed = files.length > 0 || !(await hasMarker(repo, head, id));
    const data: Removed = { session_id: id, paths: files.map(({ path }) => path), changed, commit: null };
    if (dryRun) return { data, findings: [], notices };
    if (changed) {
      const edits: Edits = new Map(files.map(({ path }) => [path, null]));
      data.commit = await commit(transaction, edits.set(markerPath(id), MARKER_TEXT), removalMessage(id));
    }
    for (const review of reviews) notices.push(await withdrawReview(repo, review));
    if (files.length > 0) notices.push(inHistory(id));
    return { data, findings: [], notices };
  };
  if (dryRun) return work({ ...(await currentBranch(repo)), repo, notices: [] });
  const outcome = await inTransaction(repo, work);
  await oweCleanBoards(repo);
  outcome.notices.push(...(await arrangeDelivery(ledger)));
  return outcome;
});

/** A closing in review holds a version of its own, so that is written too. */
async function removeWords(
  ledger: Ledger,
  id: string,
  dryRun: boolean | undefined,
): Promise<Outcome<Removed>> {
  const write = {
    id,
    dryRun,
    verb: "redact" as const,
    edit: (stored: JsonObject) => ({ record: markedWithoutWords(stored), notices: [] }),
  };
  const first = await writeExisting(ledger, write);
  const inReview = await writeExisting(ledger, { ...write, route: "existing" });
  if (!dryRun) await oweCleanBoards(await requireRepository(ledger));
  const { session_id, path, changed, commit: made } = first.data.changed ? first.data : inReview.data;
  return {
    data: { session_id, paths: [path], changed, commit: made },
    findings: [],
    notices: [...first.notices, ...(changed ? [inHistory(id)] : [])],
  };
}

/** A prefix may also mean a session that has no record any more. */
export async function resolveEvenIfRemoved(ledger: Ledger, session: string): Promise<string> {
  const repo = await requireRepository(ledger);
  const marked = await markedIds(repo, (await readRefs(repo)).head);
  const matches = matchSessions(
    session.trim(),
    marked.map((id) => ({ id, record: {} })),
  );
  const recorded = await resolveSession(ledger, session).catch((error: unknown) =>
    error instanceof LedgerError && error.code === "not-found" && matches[0]
      ? matches[0].id
      : Promise.reject(error),
  );
  const others = matches.filter(({ id }) => id !== idKey(recorded));
  if (others.length > 0) throw ambiguous(session, [{ id: recorded, record: {} }, ...others]);
  return recorded;
}

/** The session's committed files and its reviews. Refuses one that the ledger never had, or that is being edited. */
export async function findToRemove(
  ledger: Ledger,
  transaction: Transaction,
  book: Rulebook,
  id: string,
): Promise<{ files: Version[]; reviews: ReviewBranch[] }> {
  const { repo, head } = transaction;
  const files = await sessionFiles(repo, book, head, id);
  const reviews = reviewBranches(repo, transaction).filter((review) => idKey(review.id) === idKey(id));
  refuseHandEdits(ledger.root, await filesOnDisk(ledger, book, id), files);
  if (files.length + reviews.length > 0 || (await wasEverRecorded(transaction, id))) {
    return { files, reviews };
  }
  throw noRecord(ledger.root, id);
}

/** A record that was deleted by hand, with or without the trailer, can still be marked. */
async function wasEverRecorded({ repo, head }: Transaction, id: string): Promise<boolean> {
  return (await wasRemoved(repo, head, id)) || (await versionsOf(repo, likelyPaths(id), 1)).length > 0;
}

/** An uncommitted edit would stay on disk, where it would read as the record. Deleting it would lose words for good. */
function refuseHandEdits(root: string, onDisk: LedgerFile[], committed: Version[]): void {
  const edited = onDisk.find(
    ({ path, bytes }) =>
      !committed.some((file) => file.path === path && Buffer.compare(file.bytes, bytes) === 0),
  );
  if (!edited) return;
  throw new LedgerError(
    "not-applied",
    `${edited.path} has an edit that is not committed. Nothing was removed.`,
    {
      hint: `Commit it or delete that file in ${root}, then repeat the command.`,
    },
  );
}
