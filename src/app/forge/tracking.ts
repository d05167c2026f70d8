import { dayOf, timeOf } from "../../core/base/dates.ts";
import { type BoardsView, renderBoards, renderTrouble } from "../../core/forge/board-post.ts";
import {
  NO_AUDIT_YET,
  newlyOverdue,
  parseTracking,
  renderNews,
  renderTracking,
  TRACKING_MARKER,
  TRACKING_TITLE,
  type Tracking,
} from "../../core/forge/tracking-issue.ts";
import { summaryOfFile } from "../../core/ledger/check/from-checked.ts";
import { groupById } from "../../core/ledger/check/ledger-rules.ts";
import { sessionOfBranch } from "../../core/ledger/review-branch.ts";
import { troublesOn, untoldTrouble } from "../../core/live/board/trouble.ts";
import { renderCapReached } from "../../core/questions/waits/wait-text.ts";
import { type Audit, auditedFrom, auditSessions } from "../../core/reading/audit/audit.ts";
import { issueStyle, renderAudit } from "../../core/reading/audit/report.ts";
import { idKey } from "../../core/record/id.ts";
import { uniquePrefixes } from "../../core/record/session/match.ts";
import type { Question } from "../../core/record/session/question.ts";
import { MAX_BODY } from "../../core/text/forge-markdown.ts";
import { ForgeError } from "../../io/forge/client.ts";
import { keepComment, sameText } from "../../io/forge/comments.ts";
import { createIssue, findIssue, type Issue, updateIssue } from "../../io/forge/issues.ts";
import { openPullBranches } from "../../io/forge/pulls.ts";
import { ownersOf } from "../ledger/remote/owners.ts";
import type { Run } from "./run.ts";
import { boardsInRun, questionLinks } from "./run-boards.ts";

/** The ledger's one tracking issue. It shows the audit, and keeps what one run leaves for the next. */
export interface TrackingIssue extends Tracking {
  issue: Issue | undefined;
}

export async function loadTracking({ client, site }: Run): Promise<TrackingIssue> {
  const issue = await findIssue(client, site.repo, TRACKING_MARKER);
  return { ...(issue ? parseTracking(issue.body ?? "") : { report: NO_AUDIT_YET }), issue };
}

/** Writes only what differs. Without `state` an existing issue stays as it is, and a new one is closed. */
export async function saveTracking(
  { client, site }: Run,
  tracking: TrackingIssue,
  state?: "open" | "closed",
): Promise<void> {
  const body = renderTracking(tracking);
  let wanted = state;
  if (!tracking.issue) {
    if (state !== "open" && !tracking.links && !tracking.boards) return;
    tracking.issue = await createIssue(client, site.repo, {
      marker: TRACKING_MARKER,
      title: TRACKING_TITLE,
      body,
    });
    wanted ??= "closed";
  }
  const { issue } = tracking;
  const change = {
    body: sameText(issue.body, body) ? undefined : body,
    state: wanted === issue.state ? undefined : wanted,
  };
  if (change.body ?? change.state) {
    await updateIssue(client, { repo: site.repo, number: issue.number }, change);
    tracking.issue = { ...issue, body, state: wanted ?? issue.state };
  }
}

async function postOnTracking(
  run: Run,
  tracking: TrackingIssue,
  { marker, body }: { marker: string; body: string },
): Promise<void> {
  if (!tracking.issue) await saveTracking(run, tracking, "open");
  const number = tracking.issue?.number;
  if (number) await keepComment(run.client, { repo: run.site.repo, number }, marker, body);
}

/** Mentions once a day that waits are past the cap. The day is the newest wait's, so one that lasts is not told again. */
export async function announceCap(run: Run, tracking: TrackingIssue, capped: Question[]): Promise<void> {
  const day = dayOf(Math.max(...capped.map(({ wait }) => timeOf(wait?.at) ?? 0)));
  const cap = run.book.policy.questions.waits_per_day;
  await postOnTracking(run, tracking, renderCapReached(day, cap, await ownersOf(run)));
}

export async function runAudit(run: Run, staleDays: number | undefined): Promise<Audit> {
  const branches = await openPullBranches(run.client, run.site.repo).catch((error: unknown) => {
    if (!(error instanceof ForgeError)) throw error;
    run.warnings.push(`The audit cannot tell which closings are in review: ${error.message}`);
    return [];
  });
  const inReview = new Set(branches.flatMap((branch) => sessionOfBranch(branch) ?? []).map(idKey));
  const readable = run.files.filter(({ record }) => record !== undefined);
  const firstOfEach = [...groupById(readable).values()].flatMap((files) => files.slice(0, 1));
  return auditSessions(auditedFrom(firstOfEach.map(summaryOfFile)), {
    now: run.host.now(),
    staleDays: staleDays ?? run.book.policy.audit.stale_days,
    inReview,
    boards: (await boardsInRun(run)).boards,
  });
}

/** Puts the audit into the tracking issue's text, and says whether that issue should be open. */
export async function announceAudit(
  run: Run,
  audit: Audit,
  tracking: TrackingIssue,
): Promise<"open" | "closed"> {
  const { fresh, announced } = newlyOverdue(audit, tracking.announced);
  const owners = fresh.length > 0 ? await ownersOf(run) : [];
  const wasOpen = tracking.issue?.state === "open";
  const asks = audit.sessions.some(({ questions }) => questions.length > 0);
  const style = issueStyle(run.site, {
    shortId: uniquePrefixes([...new Set(run.files.map(({ id = "" }) => idKey(id)))]),
    questionsOf: asks ? await questionLinks(run) : () => [],
  });
  tracking.report = renderAudit(audit, style);
  // Only a mention reaches a phone. With nobody to mention, opening the issue tells its watchers, and an edit does not.
  if (fresh.length > 0 && (owners.length > 0 || wasOpen)) {
    await postOnTracking(run, tracking, renderNews(run.site, fresh, owners));
  }
  tracking.announced = announced;
  return audit.sessions.length > 0 ? "open" : "closed";
}

/** The rest of the tracking issue must still be within reach of a thumb. `/status` has more room. */
const BOARDS_ROOM = 16_000;

/** Puts the boards at the top of the tracking issue's text, in the room that all else leaves. */
export function drawBoards(tracking: TrackingIssue, view: BoardsView): void {
  const others = renderTracking({ ...tracking, boards: undefined }).length;
  tracking.boards = renderBoards(view, Math.min(BOARDS_ROOM, MAX_BODY - others));
}

/** Mentions the trouble on the boards that has had no mention. Says whether any is new, or still stands. */
export async function announceTrouble(
  run: Run,
  view: BoardsView,
  tracking: TrackingIssue,
): Promise<"new" | "standing" | undefined> {
  const troubles = troublesOn(view.boards, view.now);
  const { fresh, told } = untoldTrouble(troubles, tracking.told ?? [], view.now);
  if (fresh.length > 0) await postOnTracking(run, tracking, renderTrouble(fresh, view, await ownersOf(run)));
  // Only now, so that a run which could not post leaves the mention to the next.
  tracking.told = told.length > 0 ? told : undefined;
  return fresh.length > 0 ? "new" : troubles.length > 0 ? "standing" : undefined;
}
