import { DAY_MS, timeOf } from "../../core/base/dates.ts";
import { asList } from "../../core/base/json/value.ts";
import { count } from "../../core/base/text.ts";
import {
  applyCap,
  type IssuePlan,
  planIssues,
  type QuestionIssue,
} from "../../core/questions/plan-issues.ts";
import {
  asEnded,
  OUTCOME_MARKER,
  ownersIn,
  parseQuestionMarker,
  QUESTION_MARKER,
  renderExplanation,
  renderOutcome,
  renderQuestionIssue,
  renderUndelivered,
  UNDELIVERED_MARKER,
} from "../../core/questions/question-issue.ts";
import { idKey } from "../../core/record/id.ts";
import { waitOf } from "../../core/record/questions/wait.ts";
import { forwardedWaits, type Question } from "../../core/record/session/question.ts";
import { isRefusal } from "../../io/forge/client.ts";
import { keepComment, sameText } from "../../io/forge/comments.ts";
import { createIssue, type Issue, listOwnIssues, updateIssue } from "../../io/forge/issues.ts";
import { ownersOf } from "../ledger/remote/owners.ts";
import type { QuestionsReport, Run } from "./run.ts";
import { filesAtTip } from "./run-files.ts";

/** Each new issue rings a phone. */
const MAX_OPENED = 10;
/** An ending takes two writes, and GitHub allows 500 an hour. */
const MAX_ENDED = 50;

export function toQuestionIssue({
  number,
  title,
  body,
  state,
  created_at,
  closed_at,
}: Issue): QuestionIssue | undefined {
  const asked = parseQuestionMarker(body ?? "");
  const isOpen = state === "open";
  const times = { createdAt: timeOf(created_at) ?? 0, closedAt: isOpen ? undefined : timeOf(closed_at) };
  return (
    asked && {
      ...asked,
      ...times,
      number,
      title: title ?? "",
      body: body?.replaceAll("\r\n", "\n") ?? "",
      isOpen,
    }
  );
}

export async function listQuestionIssues(
  { client, site }: Run,
  filter: { state: "open" | "closed" | "all"; since?: number },
): Promise<QuestionIssue[]> {
  const issues = await listOwnIssues(client, site.repo, QUESTION_MARKER, filter);
  return issues.flatMap((issue) => toQuestionIssue(issue) ?? []);
}

interface IssueWork {
  /** For runs that never overlap, which cannot open an issue twice. */
  mayOpen: boolean;
  branch: string;
  /** The paths that this push changed, whose questions go before a backlog. */
  fresh?: Set<string>;
  /** Gets the waits that are past the day's cap, if there are any. */
  onCapped?: (capped: Question[]) => Promise<void>;
}

/** Brings the issues into line with the ledger's questions. */
export async function updateQuestionIssues(
  run: Run,
  { mayOpen, branch, fresh, onCapped }: IssueWork,
): Promise<QuestionsReport> {
  const report = { opened: 0, closed: 0 };
  const opens = mayOpen && run.book.policy.questions.issues;
  const issues = await listQuestionIssues(run, { state: "open" });
  const planFor = (files: Run["files"]): IssuePlan => {
    const plan = planIssues(files, issues, run.host.now());
    return opens ? plan : { ...plan, unasked: [] };
  };
  let plan = planFor(run.files);
  if (mayOpen && !run.dryRun) {
    await postExplanations(run, [...plan.standing, ...plan.ended]);
    await tellUndelivered(run, issues);
  }
  const outdated = () => (mayOpen ? outdatedIssues(run, plan) : []);
  if (plan.unasked.length + plan.ended.length + plan.doubled.length + outdated().length === 0) return report;

  // The checkout may be older than an issue, or than an answer. The tip, read after the issues, is not.
  const files = await filesAtTip(run, branch);
  plan = planFor(files ?? run.files);
  if (plan.unasked.length > 0) {
    // One that a person closed is not opened again. None is older than its session, give or take a wrong clock.
    const since = plan.unasked.reduce(
      (first, { session }) => Math.min(first, session.startedAt ?? 0),
      run.host.now(),
    );
    issues.push(...(await listQuestionIssues(run, { state: "closed", since: Math.max(0, since - DAY_MS) })));
    plan = planFor(files ?? run.files);
  }
  const { allowed, capped } = applyCap(plan.unasked, issues, {
    cap: run.book.policy.questions.waits_per_day,
    now: run.host.now(),
  });
  report.opened = await openIssues(run, allowed, fresh);
  if (capped.length > 0 && !run.dryRun) await onCapped?.(capped.map(({ question }) => question));
  const ended = plan.ended.filter(({ question }) => question?.answer !== undefined || files !== undefined);
  report.closed = await closeIssues(run, { ...plan, ended: ended.slice(0, MAX_ENDED) });
  for (const { number, body } of files && !run.dryRun ? outdated().slice(0, MAX_ENDED) : []) {
    await updateIssue(run.client, { repo: run.site.repo, number }, { body });
  }
  return report;
}

/** An open issue shows its session as it is now, so that words which were edited out of the record do not stay there. */
function outdatedIssues({ site }: Run, { standing }: IssuePlan): { number: number; body: string }[] {
  return standing.flatMap(({ issue: { number, name, body: old }, session, question }) => {
    const { body } = renderQuestionIssue(site, session, { ...question, name }, ownersIn(old));
    return sameText(old, body) ? [] : { number, body };
  });
}

async function openIssues(
  run: Run,
  unasked: IssuePlan["unasked"],
  fresh = new Set<string>(),
): Promise<number> {
  const due = unasked
    .toSorted(
      ({ session: a }, { session: b }) =>
        Number(fresh.has(b.path)) - Number(fresh.has(a.path)) || (b.lastSeenAt ?? 0) - (a.lastSeenAt ?? 0),
    )
    .slice(0, MAX_OPENED);
  if (unasked.length > due.length) {
    run.warnings.push(
      `One run opens ${MAX_OPENED} issues, so ${count(unasked.length - due.length, "question")} must wait for later runs. The audit lists them.`,
    );
  }
  const assignees = due.length > 0 ? await ownersOf(run) : [];
  for (const { session, question } of run.dryRun ? [] : due) {
    await createIssue(run.client, run.site.repo, {
      ...renderQuestionIssue(run.site, session, question, assignees),
      assignees,
    });
  }
  return due.length;
}

async function postExplanations(run: Run, asked: IssuePlan["ended"]): Promise<void> {
  const replies = asked.flatMap(({ issue, question }) =>
    (question && !question.answer ? question.askedBack : []).flatMap(({ reply }) =>
      reply ? { number: issue.number, reply } : [],
    ),
  );
  const owners = replies.length > 0 ? await ownersOf(run) : [];
  for (const { number, reply } of replies) {
    const { marker, body } = renderExplanation(reply, owners);
    await commentUnlessLocked(run, number, marker, body);
  }
}

/** After this long, telling the owner that a reply came to nothing is of no use. */
const UNDELIVERED_NEWS_MS = 2 * DAY_MS;

/** Tells on its issue, which is closed by now, of each answer that its machine could not pass on. */
async function tellUndelivered(run: Run, open: QuestionIssue[]): Promise<void> {
  const since = run.host.now() - UNDELIVERED_NEWS_MS;
  const undelivered = run.files.flatMap(({ id, record }) =>
    asList(record?.held_decisions).some((decision) => waitOf(decision)?.undelivered)
      ? forwardedWaits(record ?? {})
          .filter(({ wait, answer }) => wait.undelivered && (timeOf(answer?.at) ?? 0) >= since)
          .map((question) => ({ id, question }))
      : [],
  );
  if (undelivered.length === 0) return;
  const issues = [...open, ...(await listQuestionIssues(run, { state: "closed", since }))];
  for (const {
    id = "",
    question: { wait, fingerprint },
  } of undelivered) {
    const issue = issues.find((one) => idKey(one.id) === idKey(id) && one.fingerprint === fingerprint);
    if (!issue || !wait.undelivered) continue;
    await commentUnlessLocked(
      run,
      issue.number,
      UNDELIVERED_MARKER,
      renderUndelivered(wait.undelivered, await ownersOf(run)),
    );
  }
}

async function commentUnlessLocked(run: Run, number: number, marker: string, body: string): Promise<void> {
  await keepComment(run.client, { repo: run.site.repo, number }, marker, body).catch((error: unknown) => {
    if (!isRefusal(error) || error.status !== 403) throw error;
    run.warnings.push(`Issue ${number} takes no comment: ${error.message}`);
  });
}

async function closeIssues(run: Run, { ended, doubled }: IssuePlan): Promise<number> {
  const { client, site, dryRun } = run;
  if (dryRun) return ended.length + doubled.length;
  const addressOf = ({ number }: QuestionIssue) => ({ repo: site.repo, number });
  for (const issue of doubled) await updateIssue(client, addressOf(issue), { state: "closed" });
  for (const { issue, question } of ended) {
    await commentUnlessLocked(run, issue.number, OUTCOME_MARKER, renderOutcome(question));
    await updateIssue(client, addressOf(issue), { state: "closed", body: asEnded(issue.body) });
  }
  return ended.length + doubled.length;
}
