import { utc } from "../../../core/base/dates.ts";
import { type JsonObject, sameJson } from "../../../core/base/json/value.ts";
import { isValid } from "../../../core/ledger/check/check-file.ts";
import { commitMessage } from "../../../core/ledger/commit-message.ts";
import { planFile, readStored } from "../../../core/ledger/write/plan-write.ts";
import { sameVersions, type Version } from "../../../core/ledger/write/replay-session.ts";
import { mergeRecords } from "../../../core/record/merge/merge-records.ts";
import { isWithoutWords } from "../../../core/record/removal.ts";
import { markedWithoutWords, withoutNewWords } from "../../../core/record/without-words.ts";
import { createCommit, type Edits } from "../../../io/git/commits.ts";
import { commitsOnlyIn, isAncestor, mergeBase } from "../../../io/git/history.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { diffTrees } from "../../../io/git/trees.ts";
import { removalStateOf } from "../removal/removals.ts";
import type { Rulebook } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import { addEdits, replacing } from "../write/transaction.ts";

export interface SessionInGit {
  repo: Repository;
  book: Rulebook;
  id: string;
}

export async function sessionAt(
  { repo, book, id }: SessionInGit,
  commit: string | undefined,
): Promise<{ files: Version[]; record?: JsonObject; path?: string; readable: boolean }> {
  const files = await sessionFiles(repo, book, commit, id);
  const { record, path, findings } = readStored(files, utc(repo.host.now()));
  return { files, record, path, readable: findings.length === 0 };
}

/**
 * Merges a pushed commit into a review branch, by field, and returns the new tip. With `onlyForSession`
 * it does nothing unless that commit has changed the session. Gives nothing when a side cannot be read.
 */
export async function mergeInto(
  session: SessionInGit,
  tip: string,
  pushed: string,
  onlyForSession: boolean,
): Promise<string | undefined> {
  const { repo, book, id } = session;
  const base = await mergeBase(repo, tip, pushed);
  if (base === pushed) return tip;
  if (base === tip) return pushed;
  const [old, theirs, ours] = [
    await sessionAt(session, base),
    await sessionAt(session, pushed),
    await sessionAt(session, tip),
  ];
  if (onlyForSession && base !== undefined && sameVersions(old.files, theirs.files)) return tip;
  if (!theirs.readable || !ours.record) return undefined;

  const sides = { base: old.record ?? {}, pushed: theirs.record ?? old.record ?? {}, local: ours.record };
  const file = planFile(mergeRecords(sides, utc(repo.host.now())), {
    ...book,
    path: theirs.path ?? ours.path,
  });
  if (!isValid(file)) return undefined;
  // A reviewer may have changed other files on the branch.
  const own = new Set([...old.files, ...ours.files].map(({ path }) => path));
  const others =
    base === undefined ? [] : (await diffTrees(repo, base, tip)).filter(({ path }) => !own.has(path));
  const edits: Edits = new Map(others.map(({ path, after }) => [path, after ?? null]));
  addEdits(edits, theirs.files, [{ path: file.path, bytes: file.bytes }]);
  return createCommit(repo, {
    base: pushed,
    parents: [tip, pushed],
    edits,
    message: commitMessage("refresh", id),
  });
}

/**
 * A review branch's unpushed commits may date from before the session, or the whole ledger, was to keep no words. Then
 * they are folded into one that holds none. `pushed` is the branch on the remote. Returns the new tip.
 */
export async function withoutBarredWords(
  session: SessionInGit,
  tip: string,
  pushed: string | undefined,
  main: string | undefined,
): Promise<string> {
  const { repo, book, id } = session;
  const [latest, onMain] = [await sessionAt(session, tip), await sessionAt(session, main)];
  const isMarked =
    isWithoutWords(latest.record) || (await removalStateOf(repo, main, id, onMain.files)).isWithoutWords;
  if (!latest.record || !(isMarked || book.keepsNoWords)) return tip;
  const known = (pushed ? await sessionAt(session, pushed) : onMain).record ?? {};
  const allowed = (record: JsonObject): JsonObject =>
    isMarked ? markedWithoutWords(record) : withoutNewWords(record, known);
  const unpushed = await commitsOnlyIn(repo, tip, [pushed, main]);
  const versions = await Promise.all(unpushed.map(({ oid }) => sessionAt(session, oid)));
  if (versions.every(({ record }) => !record || sameJson(record, allowed(record)))) return tip;

  const base = await mergeBase(repo, tip, main);
  const isNewBase = base !== undefined && !(await isAncestor(repo, base, pushed));
  const closes = unpushed.some(({ message }) => message === commitMessage("close", id));
  return createCommit(repo, {
    base: tip,
    parents: [pushed, isNewBase ? base : undefined].filter((parent) => parent !== undefined),
    edits: replacing(latest.files, planFile(allowed(latest.record), { ...book, path: latest.path })),
    message: commitMessage(closes ? "close" : "record", id),
  });
}
