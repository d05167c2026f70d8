import { utc } from "../../base/dates.ts";
import { compareText } from "../../base/json/value.ts";
import { type Board, isSilent } from "../../live/board/board.ts";
import { whereRuns } from "../../live/board/where-runs.ts";
import { shortName } from "../../machine/host-names.ts";
import { idKey } from "../../record/id.ts";
import { optionLabels } from "../../record/questions/option-labels.ts";
import { joined } from "../../record/session/item-text.ts";
import { type Need, type NeedRules, needsOf } from "../../record/session/needs.ts";
import { resumeCommand } from "../../record/session/resume-command.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { isClosed } from "../../record/status.ts";

export interface AuditEntry {
  session_id: string;
  path: string;
  title: string | null;
  status: string;
  host: string | null;
  /** The name that it last had: its tmux session's, where it had one. */
  name: string | null;
  /** For a session that is left open. Null where no machine that could run it has been heard from for a day. */
  runs: { place: string } | false | null;
  last_seen: string | null;
  overdue: boolean;
  in_review: boolean;
  decisions: string[];
  proposal: string | null;
  /** The decisions and the proposal again, with their options. */
  questions: { name: string; text: string; options: { label: string; text: string }[] }[];
  conflicts: number;
  /** How it left off, taken from the conversation. */
  left_off: { state: string; quote: string | null } | null;
  resume: string | null;
  close: string | null;
}

export interface Audit {
  stale_days: number;
  overdue: number;
  /** The sessions that need someone, oldest first. */
  sessions: AuditEntry[];
  unreviewed: number;
  interrupted: number;
}

interface AuditRules extends NeedRules {
  /** The keys of the ids whose closing waits in a pull request. */
  inReview: Set<string>;
  boards?: readonly Board[];
}

/** A ledger, as far as the audit looks at it. */
interface Audited {
  /** Every session that has a need, and any others. */
  candidates: readonly SessionSummary[];
  countOf(status: string): number;
}

export const auditedFrom = (all: readonly SessionSummary[]): Audited => ({
  candidates: all,
  countOf: (wanted) => all.filter(({ status }) => status === wanted).length,
});

export function auditSessions(ledger: Audited, rules: AuditRules): Audit {
  const sessions = ledger.candidates
    .flatMap((session) => {
      const needs = needsOf(session, rules);
      return needs.length > 0 ? toAuditEntry(session, needs, rules) : [];
    })
    .sort(
      (a, b) => compareText(a.last_seen ?? "", b.last_seen ?? "") || compareText(a.session_id, b.session_id),
    );
  return {
    stale_days: rules.staleDays,
    overdue: sessions.filter(({ overdue }) => overdue).length,
    sessions,
    unreviewed: ledger.countOf("unreviewed"),
    interrupted: ledger.countOf("interrupted"),
  };
}

function toAuditEntry(
  session: SessionSummary,
  needs: Need[],
  { inReview, boards = [], now }: AuditRules,
): AuditEntry {
  const { id, lastSeenAt, leftOff } = session;
  const questions = needs.flatMap((need) => (need.kind === "question" ? need.question : []));
  return {
    session_id: id,
    path: session.path,
    title: session.title ?? null,
    status: session.statusLabel,
    host: session.host ?? null,
    name: session.names[0] ?? null,
    runs: isClosed(session.status) ? null : stillRuns(session, boards, now),
    last_seen: lastSeenAt === undefined ? null : utc(lastSeenAt),
    overdue: needs.some(({ kind }) => kind === "overdue"),
    in_review: inReview.has(idKey(id)),
    decisions: questions
      .filter(({ kind }) => kind === "decision")
      .map(({ name, text }) => joined(" ", name, text)),
    proposal: questions.find(({ kind }) => kind === "proposal")?.text ?? null,
    questions: questions.map(({ name, text, options }) => {
      const labels = optionLabels(options.map((option) => option.text));
      return {
        name,
        text,
        options: options.map((option, at) => ({ label: labels[at] ?? "", text: option.text })),
      };
    }),
    conflicts: session.conflictCount,
    left_off: leftOff ? { state: leftOff.state, quote: leftOff.quote ?? null } : null,
    resume: resumeCommand(session) ?? null,
    close: isClosed(session.status) ? null : `sessledger close ${id}${session.ongoing ? " --force" : ""}`,
  };
}

function stillRuns(
  { id, host = "" }: SessionSummary,
  boards: readonly Board[],
  now: number,
): AuditEntry["runs"] {
  const found = whereRuns(boards, id, now).find((placement) => !placement.isSilent);
  if (found) return { place: found.place };
  const ofItsHost = boards.filter(({ machine }) => machine === shortName(host));
  return ofItsHost.length > 0 && ofItsHost.every((board) => !isSilent(board, now) && !board.more)
    ? false
    : null;
}
