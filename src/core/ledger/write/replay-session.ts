import { type Finding, isError } from "../../base/finding.ts";
import { sameJson } from "../../base/json/value.ts";
import type { Layout } from "../../record/format/layout.ts";
import { mergeRecords } from "../../record/merge/merge-records.ts";
import { isWithoutWords } from "../../record/removal.ts";
import { markedWithoutWords, withoutNewWords } from "../../record/without-words.ts";
import { addedSecrets } from "../check/added-secrets.ts";
import { checkFile, type LedgerFile, type RuleOptions } from "../check/check-file.ts";
import { removalFindings } from "../check/ledger-rules.ts";
import type { Maker } from "../commit-message.ts";
import { changesNothing, planFile, readStored } from "./plan-write.ts";

export interface Version extends LedgerFile {
  /** Absent for content that is not in git yet. */
  oid?: string;
  mode?: string;
}

/** What one unpushed commit did to one session, and what the remote side holds of it. */
interface SessionStep {
  id: string;
  /** The files that the edit started from. */
  base: Version[];
  after: Version[];
  onTip: Version[];
  removalAllowed: boolean;
  /** The remote has removed the session, and this step does not bring it back on purpose. */
  removedOnTip?: boolean;
  /** Which of its conversation the result may hold: by default all, else what the remote has already, or none. */
  words?: "known" | "none";
  madeBy?: Maker;
  at: string;
}

/**
 * The session's files once the step is replayed, or why it may not leave this machine. `overruled` is the version
 * that lost to a removal.
 */
export type Replayed = { files: Version[]; notice?: string; overruled?: Version[] } | { held: Finding[] };

export function sameVersions(a: Version[], b: Version[]): boolean {
  return (
    a.length === b.length &&
    a.every((one) => b.some((other) => other.path === one.path && other.oid === one.oid))
  );
}

type LedgerRules = { layout: Layout; rules: RuleOptions };

export function replaySession(step: SessionStep, ledger: LedgerRules): Replayed {
  if (step.after.length === 0) return replayRemoval(step);
  // What an import brought needs no backup, since its sources are still on disk.
  if (step.removedOnTip) return { files: [], overruled: step.madeBy === "import" ? undefined : step.after };
  const replayed = replayChange(step, ledger);
  return "held" in replayed ? replayed : { files: withWordsAllowed(step, replayed.files, ledger) };
}

/** A commit may have been made before this machine heard that the session, or the whole ledger, keeps no words. */
function withWordsAllowed(
  { words, onTip, at }: SessionStep,
  files: Version[],
  ledger: LedgerRules,
): Version[] {
  const { record, path } = readStored(files, at);
  const isMarked = words === "none" || isWithoutWords(record);
  if (!record || !(isMarked || words)) return files;
  const allowed = isMarked
    ? markedWithoutWords(record)
    : withoutNewWords(record, readStored(onTip, at).record ?? {});
  if (sameJson(allowed, record)) return files;
  const planned = planFile(allowed, { ...ledger, path });
  return changesNothing(planned, onTip) ? onTip : [{ path: planned.path, bytes: planned.bytes }];
}

function replayChange(step: SessionStep, ledger: LedgerRules): Replayed {
  const { base, after, onTip, at } = step;
  const errorsIn = (files: Version[]): Finding[] =>
    files.flatMap((file) => checkFile(file, ledger.rules).findings).filter(isError);
  const errors = [
    ...errorsIn(after),
    ...(step.madeBy === "hand" ? addedSecrets([...base, ...onTip], after) : []),
  ];
  if (errors.length > 0) return { held: errors };
  if (after.length === 1 && (onTip.length === 0 || sameVersions(onTip, base))) return { files: after };

  const pushed = readStored(onTip, at);
  if (pushed.findings.length > 0) return { held: pushed.findings.map(blameRemote) };
  const local = readStored(after, at);
  const sides = {
    base: readStored(base, at).record ?? {},
    pushed: pushed.record ?? {},
    local: local.record ?? {},
  };
  const merged = planFile(mergeRecords(sides, at), { ...ledger, path: pushed.path ?? local.path });
  if (changesNothing(merged, onTip)) return { files: onTip };
  // An error that the remote's version has already must not block the push of this machine's changes.
  const known = new Set(errorsIn(onTip).map(({ rule, message }) => rule + message));
  const added = merged.findings.filter(
    (finding) => isError(finding) && !known.has(finding.rule + finding.message),
  );
  return added.length > 0 ? { held: added } : { files: [{ path: merged.path, bytes: merged.bytes }] };
}

function replayRemoval({ id, base, onTip, removalAllowed }: SessionStep): Replayed {
  const [first] = onTip;
  const left = onTip.filter((file) => !base.some((old) => old.path === file.path && old.oid === file.oid));
  // Deleting one of two files for a session drops no id.
  if (!first || (left.length > 0 && left.length < onTip.length)) return { files: left };
  if (!removalAllowed) return { held: removalFindings({ id, path: first.path }) };
  return { files: [], overruled: left.length > 0 ? left : undefined };
}

function blameRemote(finding: Finding): Finding {
  return {
    ...finding,
    message: `The remote's copy cannot be merged with this machine's. ${finding.message}`,
    hint: `Mend it on the remote. ${finding.hint}`,
  };
}
