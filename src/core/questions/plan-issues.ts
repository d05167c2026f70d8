import { dayOf } from "../base/dates.ts";
import { isError } from "../base/finding.ts";
import { type CheckedFile, claimedId } from "../ledger/check/check-file.ts";
import { sessionOfFile } from "../ledger/check/from-checked.ts";
import { idKey } from "../record/id.ts";
import { questionKey } from "../record/questions/answer.ts";
import { isPutOff } from "../record/session/needs.ts";
import { forwardedWaits, type Question } from "../record/session/question.ts";
import type { Session } from "../record/session/session.ts";
import { findAsked } from "./answer-question.ts";
import type { AskedQuestion } from "./question-issue.ts";
import { WAIT_MARKER } from "./waits/wait-text.ts";

export interface QuestionIssue extends AskedQuestion {
  number: number;
  title: string;
  body: string;
  isOpen: boolean;
  isEnded: boolean;
  createdAt: number;
  closedAt?: number;
}

export interface IssuePlan {
  /** Questions with no issue. */
  unasked: { session: Session; question: Question }[];
  /** Open issues whose question has an answer, or with none, is asked no more. */
  ended: { issue: QuestionIssue; question?: Question }[];
  /** Open issues that repeat an older one, which happens where the forge lets two runs overlap. */
  doubled: QuestionIssue[];
  /** Open issues whose question still waits. */
  standing: { issue: QuestionIssue; session: Session; question: Question }[];
}

/** Compares the questions in the ledger with their issues. A record with an error keeps its issues as they are. */
export function planIssues(files: CheckedFile[], issues: QuestionIssue[], now: number): IssuePlan {
  const withIssues = new Set(issues.map(({ id }) => idKey(id)));
  const broken = new Set<string>();
  const sessions = new Map<string, Session>();
  const asking: Session[] = [];
  for (const file of files) {
    const id = claimedId(file);
    if (id === undefined || !(file.asks || withIssues.has(idKey(id)))) continue;
    if (!file.record || file.findings.some(isError)) {
      broken.add(idKey(id));
      continue;
    }
    const session = sessionOfFile(file);
    sessions.set(idKey(id), session);
    if (!file.imported && !isPutOff(session, now)) asking.push(session);
  }

  const plan: IssuePlan = { unasked: [], ended: [], doubled: [], standing: [] };
  const covered = new Set<Question>();
  const openFirst = issues.toSorted((a, b) => Number(b.isOpen) - Number(a.isOpen) || a.number - b.number);
  for (const issue of openFirst) {
    // An ended issue that is open again was reopened by a person, who wants it so.
    if (broken.has(idKey(issue.id)) || issue.isEnded) continue;
    const session = sessions.get(idKey(issue.id));
    const question = session && findAsked(session, issue);
    if (issue.isOpen && (!question || question.answer)) {
      plan.ended.push({ issue, question: question ?? waitAskedIn(issue, session) });
    } else if (issue.isOpen && question && covered.has(question)) plan.doubled.push(issue);
    else if (issue.isOpen && session && question) plan.standing.push({ issue, session, question });
    if (question) covered.add(question);
  }
  plan.unasked = asking.flatMap((session) =>
    session.waiting.filter((question) => !covered.has(question)).map((question) => ({ session, question })),
  );
  return plan;
}

const waitAskedIn = ({ fingerprint }: QuestionIssue, session: Session | undefined): Question | undefined =>
  forwardedWaits(session?.stored ?? {}).find((question) => question.fingerprint === fingerprint);

/**
 * Splits the questions with no issue into those that get one and the waits that are past the day's cap. A machine counts
 * only the waits that it has heard of, so the day's issues are counted too.
 */
export function applyCap(
  unasked: IssuePlan["unasked"],
  issues: QuestionIssue[],
  { cap, now }: { cap: number; now: number },
): Record<"allowed" | "capped", IssuePlan["unasked"]> {
  let opened = issues.filter(
    ({ body, createdAt }) => body.includes(WAIT_MARKER) && dayOf(createdAt) === dayOf(now),
  ).length;
  const capped = unasked.filter(({ question: { wait } }) => wait && (wait.number > cap || ++opened > cap));
  return { allowed: unasked.filter((one) => !capped.includes(one)), capped };
}

/**
 * The wording that someone saw under a question's name at a given time, where an issue shows that it was another
 * than `present`.
 */
export function wordingAt(
  issues: QuestionIssue[],
  { id, name, fingerprint: present }: Omit<AskedQuestion, "fingerprint"> & { fingerprint?: string },
  time: number,
): string | undefined {
  const shown = issues
    .filter((issue) => idKey(issue.id) === idKey(id) && questionKey(issue.name) === questionKey(name))
    .filter(({ createdAt, closedAt = Infinity }) => createdAt <= time && time <= closedAt)
    .sort((a, b) => b.number - a.number);
  return shown.some(({ fingerprint }) => fingerprint === present)
    ? present
    : (shown[0]?.fingerprint ?? present);
}
