import { utc } from "../../../core/base/dates.ts";
import type { Finding } from "../../../core/base/finding.ts";
import { allowsRemoval } from "../../../core/ledger/check/ledger-rules.ts";
import {
  INIT_MESSAGE,
  isQuietMessage,
  isToolMessage,
  makerOf,
  RESTORE_MESSAGE,
  withoutQuietTrailer,
} from "../../../core/ledger/commit-message.ts";
import { isQuietChange } from "../../../core/ledger/write/quiet.ts";
import {
  type Replayed,
  replaySession,
  sameVersions,
  type Version,
} from "../../../core/ledger/write/replay-session.ts";
import { pathFor } from "../../../core/record/format/layout.ts";
import { readRecord } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import {
  idOfMarker,
  markerPath,
  REMOVED_FOLDER,
  removalMessage,
  removedIn,
} from "../../../core/record/removal.ts";
import { maskText, maskTextSparing } from "../../../core/text/secrets/mask.ts";
import { createCommit, type Edits, storeFile } from "../../../io/git/commits.ts";
import { readVersion } from "../../../io/git/file-version.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { diffTrees, entryAt, FILE_MODE } from "../../../io/git/trees.ts";
import { hasMarker, wasPurged } from "../removal/removals.ts";
import type { Overruled } from "../removal/set-aside.ts";
import type { Rulebook } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import type { EditBase } from "../write/hand-edits.ts";
import { addEdits } from "../write/transaction.ts";
import { replayFile } from "./replay-file.ts";
import { enforceRemovals, removalsUnseen, supersedingSteps } from "./replay-removals.ts";
import { type ChangeUnit, type ReplayStep, unitsOf } from "./steps.ts";

interface ReplayInput {
  repo: Repository;
  book: Rulebook;
  /** `book` with the forge's host, as the Action uses it. */
  forgeBook: Rulebook;
  remote: string | undefined;
  local: string | undefined;
  /** The newest commit that both histories have. Absent when two ledgers are being joined. */
  common: string | undefined;
  editBases: EditBase[];
}

export interface Held {
  /** What the first of the held changes began from. */
  base: Version[];
  findings: Finding[];
  changes: { step: ReplayStep; unit: ChangeUnit }[];
}

/** The valid part of the local commits, replayed on the remote's tip. */
export interface Replay extends ReplayInput {
  tip: string | undefined;
  /** Whether every commit that has been put on the remote's tip is quiet. */
  isQuiet: boolean;
  /** The files on `tip` of each unit that has been touched. */
  files: Map<string, Version[]>;
  held: Map<string, Held>;
  usedEditBases: EditBase[];
  notices: string[];
  /** The keys of the sessions that the remote has removed in commits that this machine had not seen. */
  removedUnseen: Set<string>;
  /** The changes that lost to a removal. */
  overruled: Overruled[];
  /** For each session whose changes a later step supersedes, the files that the first skipped change started from. */
  passedOver: Map<string, Version[]>;
}

export async function replay(input: ReplayInput, steps: ReplayStep[]): Promise<Replay> {
  const state: Replay = {
    ...input,
    tip: input.remote,
    isQuiet: input.remote !== undefined,
    files: new Map(),
    held: new Map(),
    usedEditBases: [],
    notices: [],
    removedUnseen: steps.length > 0 ? await removalsUnseen(input) : new Set(),
    overruled: [],
    passedOver: new Map(),
  };
  const messages = steps.map(({ commit }) => commit.message).join("\n");
  const superseding = await supersedingSteps(input, steps);
  for (const [position, step] of steps.entries()) {
    await replayStep(state, step, messages, (key) => position < (superseding.get(key) ?? 0));
  }
  await enforceRemovals(state);
  return state;
}

async function replayStep(
  state: Replay,
  step: ReplayStep,
  messages: string,
  isSuperseded: (key: string) => boolean,
): Promise<void> {
  const { repo, book } = state;
  const { commit, from, folded } = step;
  const units = await unitsOf(repo, book, await diffTrees(repo, from, commit.oid));
  const edits: Edits = new Map();
  let verbatim = !folded && from === state.tip;
  // The quiet trailer is judged again: on another tip the same commit can do something else.
  let isQuiet = state.isQuiet && !folded && isQuietMessage(commit.message);
  for (const unit of units) {
    const onTip = await filesOnTip(state, unit);
    const held = state.held.get(unit.key);
    // A record that is created after a held removal has no base, so merging it drops nothing.
    const base =
      state.passedOver.get(unit.key) ??
      (unit.before.length === 0 ? [] : (held?.base ?? (await editBaseOf(state, step, unit))));
    // Words that are taken out before they were pushed never leave the machine.
    if (isSuperseded(unit.key)) {
      state.passedOver.set(unit.key, base);
      verbatim = false;
      continue;
    }
    state.passedOver.delete(unit.key);
    const bringsBack = units.some(({ path, after }) => path === markerPath(unit.key) && after.length === 0);
    const result = await replayUnit(state, step, { ...unit, base, onTip }, { messages, bringsBack });
    if ("held" in result) {
      state.held.set(unit.key, {
        base,
        findings: result.held,
        changes: [...(held?.changes ?? []), { step, unit }],
      });
      verbatim = false;
      continue;
    }
    state.held.delete(unit.key);
    if (result.notice) state.notices.push(result.notice);
    if (unit.id && result.overruled) {
      noteOverruled(state, { id: unit.id, before: base, after: result.overruled });
    }
    const files = await Promise.all(result.files.map((file) => placeFile(state, unit, file, onTip, edits)));
    isQuiet &&=
      sameVersions(files, onTip) || (unit.id !== undefined && isQuietChange(onTip, files, state.forgeBook));
    verbatim &&= sameVersions(onTip, unit.before) && sameVersions(files, unit.after);
    if (!sameVersions(files, onTip) || files[0]?.mode !== onTip[0]?.mode) addEdits(edits, onTip, files);
    state.files.set(unit.key, unit.id ? files : files.filter(({ path }) => path === unit.path));
  }
  const message = isQuiet ? commit.message : withoutQuietTrailer(maskMessage(commit.message));
  const under = state.tip;
  // A commit that needs no change keeps its hash, so a push whose reply was lost is never made twice.
  if (verbatim && message === commit.message) state.tip = commit.oid;
  else if (verbatim || edits.size > 0 || (units.length === 0 && !folded)) {
    state.tip = await createCommit(repo, { base: state.tip, edits, message, author: commit.author });
  }
  if (state.tip !== under) state.isQuiet = isQuiet;
}

/** A run of changes to one session makes one backup. */
function noteOverruled({ overruled }: Replay, change: Overruled & { before: Version[] }): void {
  const earlier = overruled.findLast(({ id }) => idKey(id) === idKey(change.id));
  if (earlier && sameVersions(earlier.after, change.before)) earlier.after = change.after;
  else overruled.push(change);
}

async function replayUnit(
  state: Replay,
  { commit }: ReplayStep,
  unit: ChangeUnit & { base: Version[]; onTip: Version[] },
  { messages, bringsBack }: { messages: string; bringsBack: boolean },
): Promise<Replayed> {
  const { repo, tip, book, removedUnseen } = state;
  const { id, path } = unit;
  if (id === undefined) {
    // Whoever brought a session back did not know of a later removal, so that one's marker stays.
    const marked = path.startsWith(`${REMOVED_FOLDER}/`) && idOfMarker(path.slice(REMOVED_FOLDER.length + 1));
    if (marked && removedUnseen.has(marked) && unit.after.length === 0) return { files: unit.onTip };
    return replayFile(state.repo, state.book, {
      ...unit,
      yields: state.common === undefined || commit.message === INIT_MESSAGE,
      isByHand: makerOf(commit.message) === "hand" && commit.message !== INIT_MESSAGE,
    });
  }
  const madeBy = makerOf(commit.message);
  const isPurged = await wasPurged(repo, tip, id);
  // `--rewritten restore` must not bring back what a purge took out.
  if (isPurged && commit.message === RESTORE_MESSAGE) return { files: unit.onTip };
  // The policy binds what the tool writes. It does not bind a person's own commit, or one that the remote once had.
  const isBoundByPolicy = book.keepsNoWords && madeBy !== "hand" && commit.message !== RESTORE_MESSAGE;
  return replaySession(
    {
      ...unit,
      id,
      madeBy,
      removedOnTip: removedUnseen.has(unit.key) || (!bringsBack && (await hasMarker(repo, tip, id))),
      words: isPurged ? "none" : isBoundByPolicy ? "known" : undefined,
      removalAllowed: allowsRemoval(messages, id),
      at: utc(commit.author.timestamp * 1000),
    },
    state.book,
  );
}

/** An id stays whole, even where it holds a private word: a masked `Removes:` line would remove nothing. */
function maskMessage(message: string): string {
  const ids = removedIn(message);
  if (
    isToolMessage(message) ||
    (ids.length === 1 && idKey(message) === idKey(removalMessage(ids[0] ?? "")))
  ) {
    return message;
  }
  return message
    .split(/^(Removes:.*)$/im)
    .map((part, at) =>
      at % 2 === 0 ? maskText(part) : maskTextSparing(part, { words: true, randomWords: true }),
    )
    .join("");
}

export async function filesOnTip(
  { repo, book, remote, files }: Replay,
  { key, id, path }: ChangeUnit,
): Promise<Version[]> {
  const known = files.get(key);
  if (known) return known;
  if (id !== undefined) return sessionFiles(repo, book, remote, id);
  const entry = await entryAt(repo, remote, path);
  const unit = entry && (await unitsOf(repo, book, [{ path, after: entry }]))[0];
  return unit?.key === key ? unit.after : [];
}

/** The commit's parent, unless the edit is known to have begun from something older. */
async function editBaseOf(state: Replay, { commit }: ReplayStep, { before }: ChangeUnit): Promise<Version[]> {
  const applies = (note: EditBase): boolean =>
    note.over === before[0]?.oid && !(note.uncommitted && isToolMessage(commit.message));
  const note = state.editBases.findLast(applies);
  if (!note) return before;
  state.usedEditBases.push(note);
  const exists = note.base !== null && (await state.repo.readObject(note.base, 0));
  return exists ? [await readVersion(state.repo, note.path, { mode: FILE_MODE, oid: note.base ?? "" })] : [];
}

/** Stores new content, and moves a record aside when another session has its name, as two ONGOING-build.json would. */
async function placeFile(
  state: Replay,
  { id }: ChangeUnit,
  file: Version,
  onTip: Version[],
  edits: Edits,
): Promise<Version> {
  const stored = file.oid ? file : { ...file, ...(await storeFile(state.repo, file.bytes)) };
  const isVacated = edits.get(file.path) === null;
  if (
    id === undefined ||
    isVacated ||
    onTip.some(({ path }) => path === file.path) ||
    !(await entryAt(state.repo, state.tip, file.path))
  ) {
    return stored;
  }
  const record = readRecord(file.bytes).record ?? {};
  const [sharded, flat] = [pathFor(id, record, "sharded"), pathFor(id, record, "flat")];
  return { ...stored, path: file.path === sharded ? flat : sharded };
}
