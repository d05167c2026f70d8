import type { Finding } from "../../core/check/finding.ts";
import { allowsRemoval } from "../../core/check/ledger-rules.ts";
import { INIT_MESSAGE, isToolMessage } from "../../core/ledger/commit-message.ts";
import { pathFor } from "../../core/ledger/layout.ts";
import { type Replayed, replaySession, sameVersions, type Version } from "../../core/merge/replay-session.ts";
import { utc } from "../../core/record/dates.ts";
import { readRecord } from "../../core/record/read.ts";
import { maskText } from "../../core/secrets/mask.ts";
import { createCommit, type Edits, storeFile } from "../../io/git/commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { diffTrees, entryAt, FILE_MODE } from "../../io/git/trees.ts";
import type { Rulebook } from "../ledger/rulebook.ts";
import { readVersion, sessionFiles } from "../ledger/session-files.ts";
import type { Unseen } from "../ledger/unseen.ts";
import { replayFile } from "./replay-file.ts";
import type { Step } from "./steps.ts";
import { addEdits, type Unit, unitsOf } from "./units.ts";

export interface ReplayInput {
  repo: Repository;
  book: Rulebook;
  remote: string | undefined;
  /** The two histories have no commit in common. */
  joining: boolean;
  unseen: Unseen[];
}

export interface Held {
  /** What the first of the held changes began from. */
  base: Version[];
  findings: Finding[];
  changes: { step: Step; unit: Unit }[];
}

/** The valid part of the local commits, replayed on the remote's tip. */
export interface Replay extends ReplayInput {
  tip: string | undefined;
  /** The files on `tip` of each unit that has been touched. */
  files: Map<string, Version[]>;
  held: Map<string, Held>;
  usedNotes: Unseen[];
  notices: string[];
}

export async function replay(input: ReplayInput, steps: Step[]): Promise<Replay> {
  const state: Replay = {
    ...input,
    tip: input.remote,
    files: new Map(),
    held: new Map(),
    usedNotes: [],
    notices: [],
  };
  const messages = steps.map(({ commit }) => commit.message).join("\n");
  for (const step of steps) await replayStep(state, step, messages);
  return state;
}

async function replayStep(state: Replay, step: Step, messages: string): Promise<void> {
  const { repo, book } = state;
  const { commit, from, folded } = step;
  const units = await unitsOf(repo, book, await diffTrees(repo, from, commit.oid));
  const edits: Edits = new Map();
  const message = maskText(commit.message);
  let verbatim = !folded && from === state.tip && message === commit.message;
  for (const unit of units) {
    const onTip = await filesOnTip(state, unit);
    const held = state.held.get(unit.key);
    // A record made anew after a held removal has seen nothing, and so drops nothing.
    const base = unit.before.length === 0 ? [] : (held?.base ?? (await trueBase(state, step, unit)));
    const result = await replayUnit(state, step, { ...unit, base, onTip }, messages);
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
    const files = await Promise.all(result.files.map((file) => placeFile(state, unit, file, onTip, edits)));
    verbatim &&= sameVersions(onTip, unit.before) && sameVersions(files, unit.after);
    if (!sameVersions(files, onTip) || files[0]?.mode !== onTip[0]?.mode) addEdits(edits, onTip, files);
    state.files.set(unit.key, unit.id ? files : files.filter(({ path }) => path === unit.path));
  }
  // A commit that needs no change keeps its hash, so a push whose reply was lost is never made twice.
  if (verbatim) state.tip = commit.oid;
  else if (edits.size > 0 || (units.length === 0 && !folded)) {
    state.tip = await createCommit(repo, { base: state.tip, edits, message, author: commit.author });
  }
}

async function replayUnit(
  state: Replay,
  { commit }: Step,
  unit: Unit & { base: Version[]; onTip: Version[] },
  messages: string,
): Promise<Replayed> {
  const { id } = unit;
  if (id === undefined) {
    return replayFile(state.repo, state.book, {
      ...unit,
      yields: state.joining || commit.message === INIT_MESSAGE,
    });
  }
  return replaySession(
    { ...unit, id, removalAllowed: allowsRemoval(messages, id), at: utc(commit.author.timestamp * 1000) },
    state.book,
  );
}

export async function filesOnTip(
  { repo, book, remote, files }: Replay,
  { key, id, path }: Unit,
): Promise<Version[]> {
  const known = files.get(key);
  if (known) return known;
  if (id !== undefined) return sessionFiles(repo, book, remote, id);
  const entry = await entryAt(repo, remote, path);
  const unit = entry && (await unitsOf(repo, book, [{ path, after: entry }]))[0];
  return unit?.key === key ? unit.after : [];
}

/** The commit's parent, unless the edit is known to have begun from something older. */
async function trueBase(state: Replay, { commit }: Step, { before }: Unit): Promise<Version[]> {
  const applies = (note: Unseen): boolean =>
    note.over === before[0]?.oid && !(note.uncommitted && isToolMessage(commit.message));
  const note = state.unseen.findLast(applies);
  if (!note) return before;
  state.usedNotes.push(note);
  const exists = note.base !== null && (await state.repo.readObject(note.base, 0));
  return exists ? [await readVersion(state.repo, note.path, { mode: FILE_MODE, oid: note.base ?? "" })] : [];
}

/** Stores new content, and moves a record aside when another session has its name, as two ONGOING-build.json would. */
async function placeFile(
  state: Replay,
  { id }: Unit,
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
