import { checkFile, type LedgerFile, type RuleOptions } from "../check/check-file.ts";
import { type Finding, isError } from "../check/finding.ts";
import { removalFindings } from "../check/ledger-rules.ts";
import { changesNothing, planFile, readStored } from "../ledger/plan-write.ts";
import type { Layout } from "../ledger/policy.ts";
import { mergeRecords } from "./merge-records.ts";

export interface Version extends LedgerFile {
  /** Absent for content that is not in git yet. */
  oid?: string;
  mode?: string;
}

/** What one unpushed commit did to one session, and what the remote side holds of it. */
export interface SessionStep {
  id: string;
  /** The files that the edit started from. */
  base: Version[];
  after: Version[];
  onTip: Version[];
  removalAllowed: boolean;
  at: string;
}

/** The session's files once the step is replayed, or why it may not leave this machine. */
export type Replayed = { files: Version[]; notice?: string } | { held: Finding[] };

export function sameVersions(a: Version[], b: Version[]): boolean {
  return (
    a.length === b.length &&
    a.every((one) => b.some((other) => other.path === one.path && other.oid === one.oid))
  );
}

export function replaySession(step: SessionStep, ledger: { layout: Layout; rules: RuleOptions }): Replayed {
  const { base, after, onTip, at } = step;
  if (after.length === 0) return replayRemoval(step);
  const errorsIn = (files: Version[]): Finding[] =>
    files.flatMap((file) => checkFile(file, ledger.rules).findings).filter(isError);
  const errors = errorsIn(after);
  if (errors.length > 0) return { held: errors };
  // With nothing on the tip, an edit beats the removal.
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
  // A fault that the remote has already is no reason to keep this machine's words from it.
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
  return left.length === 0
    ? { files: [] }
    : { files: onTip, notice: `${id} was not removed: another machine has changed it since.` };
}

function blameRemote(finding: Finding): Finding {
  return {
    ...finding,
    message: `The remote's copy cannot be merged with this machine's. ${finding.message}`,
    hint: `Mend it on the remote. ${finding.hint}`,
  };
}
