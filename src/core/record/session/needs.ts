import { DAY_MS, dayOf } from "../../base/dates.ts";
import { count } from "../../base/text.ts";
import type { QuestionSummary } from "./question.ts";
import type { SessionSummary } from "./summary.ts";

// The one definition of what needs the owner. `list --held`, `show`, the audit, the review and the page all name these.

/** What needs depend on, besides the session. */
export interface NeedRules {
  readonly now: number;
  /** An open session is overdue after this many days with no activity. */
  readonly staleDays: number;
}

export type Need<Asked extends QuestionSummary = QuestionSummary> = {
  /** One word for a column: a question's name as `decide` takes it, or else the kind. */
  readonly name: string;
  /** One sentence. It holds dates and no ages, so it changes only when the record does. */
  readonly text: string;
} & (
  | { readonly kind: "question"; readonly question: Asked }
  | { readonly kind: "conflict" }
  | { readonly kind: "overdue" }
);

type NeedsOf<Known extends SessionSummary> = Need<Known["waiting"][number]>[];

/** Unanswered questions, unsettled conflicts, and being left open for too long. None before `review_after`. */
export function needsOf<Known extends SessionSummary>(session: Known, rules: NeedRules): NeedsOf<Known> {
  return isPutOff(session, rules.now) ? [] : needsEvenIfPutOff(session, rules);
}

export function isPutOff({ reviewAfter }: SessionSummary, now: number): boolean {
  return reviewAfter !== undefined && dayOf(now) < reviewAfter;
}

/** For a view of one session, which also tells what has been put off. */
export function needsEvenIfPutOff<Known extends SessionSummary>(
  session: Known,
  rules: NeedRules,
): NeedsOf<Known> {
  const { waiting, conflictCount, lastSeenAt } = session;
  const needs: NeedsOf<Known> = waiting.map((question) => ({
    kind: "question",
    name: question.name,
    text: question.text,
    question,
  }));
  if (conflictCount > 0) {
    needs.push({ kind: "conflict", name: "conflict", text: `${count(conflictCount, "conflict")} to settle` });
  }
  if (isOverdue(session, rules)) {
    const since = lastSeenAt === undefined ? "on record" : `since ${dayOf(lastSeenAt)}`;
    needs.push({ kind: "overdue", name: "overdue", text: `Open, with no activity ${since}` });
  }
  return needs;
}

/** An interrupted session is not overdue unless it is ONGOING: nobody promised to come back to it. */
function isOverdue(
  { status, ongoing, lastSeenAt = 0 }: SessionSummary,
  { now, staleDays }: NeedRules,
): boolean {
  const isLeftOpen = ongoing || status === "held" || status === "in_progress";
  return isLeftOpen && now - lastSeenAt > staleDays * DAY_MS;
}

/** When a session's needs arose at the latest. A need has no time of its own, so this is the last activity. */
export const needsSince = (session: SessionSummary): number | undefined =>
  session.lastActivityAt ?? session.startedAt;
