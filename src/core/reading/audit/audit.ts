import { utc } from "../../base/dates.ts";
import { compareText } from "../../base/json/value.ts";
import { idKey } from "../../record/id.ts";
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
  last_seen: string | null;
  overdue: boolean;
  in_review: boolean;
  decisions: string[];
  proposal: string | null;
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

function toAuditEntry(session: SessionSummary, needs: Need[], { inReview }: AuditRules): AuditEntry {
  const { id, lastSeenAt, leftOff } = session;
  const questions = needs.flatMap((need) => (need.kind === "question" ? need.question : []));
  return {
    session_id: id,
    path: session.path,
    title: session.title ?? null,
    status: session.statusLabel,
    host: session.host ?? null,
    last_seen: lastSeenAt === undefined ? null : utc(lastSeenAt),
    overdue: needs.some(({ kind }) => kind === "overdue"),
    in_review: inReview.has(idKey(id)),
    decisions: questions
      .filter(({ kind }) => kind === "decision")
      .map(({ name, text }) => joined(" ", name, text)),
    proposal: questions.find(({ kind }) => kind === "proposal")?.text ?? null,
    conflicts: session.conflictCount,
    left_off: leftOff ? { state: leftOff.state, quote: leftOff.quote ?? null } : null,
    resume: resumeCommand(session) ?? null,
    close: isClosed(session.status) ? null : `sessledger close ${id}${session.ongoing ? " --force" : ""}`,
  };
}
