import type { BoardsView } from "../../core/forge/board-post.ts";
import { NO_AUDIT_YET } from "../../core/forge/tracking-issue.ts";
import { ForgeError, isRefusal } from "../../io/forge/client.ts";
import { type LedgerAtCommit, ledgerAtCommit } from "./checkout.ts";
import { confirmDeliveries } from "./confirm-deliveries.ts";
import { openDigest } from "./digest-issue.ts";
import { obeyComments } from "./obey-comments.ts";
import { postBacklinks } from "./post-backlinks.ts";
import { updateQuestionIssues } from "./question-issues.ts";
import type { ActionReport, ActionRequest, Run } from "./run.ts";
import { boardsInRun, scrubBoardPosts, viewOfBoards } from "./run-boards.ts";
import { mayTakeWordsOut, scrubIssues } from "./scrub-issues.ts";
import {
  announceAudit,
  announceCap,
  announceTrouble,
  drawBoards,
  loadTracking,
  runAudit,
  saveTracking,
  type TrackingIssue,
} from "./tracking.ts";
import { noteLoopTests } from "./write-orders.ts";

/** The ledger before this push, and at the last run that finished. */
export interface EarlierLedgers {
  beforePush?: LedgerAtCommit;
  atState?: LedgerAtCommit;
}

/** A run that looks at everything. `public` is the event of a repository that has just been made public. */
const isScheduled = ({ event }: ActionRequest): boolean =>
  ["schedule", "workflow_dispatch", "public"].includes(event.name);

export const isComment = ({ event }: ActionRequest): boolean => event.name === "issue_comment";

export const auditsNow = (request: ActionRequest): boolean =>
  request.mode === "audit" || (request.mode === "auto" && isScheduled(request));

/** All that a run on the default branch writes. What a person waits for comes first, in case the forge throttles. */
export async function publish(
  run: Run,
  request: ActionRequest,
  report: ActionReport,
  past: EarlierLedgers,
): Promise<void> {
  const { mode, event, runId } = request;
  if (request.token === "") throw new ForgeError("the input token is empty", 401);
  const { defaultBranch: branch = "", isPrivate: ledgerIsPrivate = true } = event;
  if (event.name !== "schedule" && event.branch !== branch) return;
  const tracking = await loadTrackingIfAny(run);
  const state = tracking?.links;
  const linkRequest = { tokens: request.linkTokens, ledgerIsPrivate, runId, retryAll: isScheduled(request) };

  const checkedOut = run.checkout?.head;
  if (mode === "auto") {
    await handleCommentsAndQuestions(run, request, report, {
      tracking,
      branch,
      fresh: past.beforePush?.changed,
    });
  }
  if (isComment(request)) {
    // Our own push starts no run, unless it was made with another token. A run of a push may be going on beside this
    // one, so the tracking issue is left to it, and so are the references that this run's comments did not bring.
    const before = report.comments?.startedFrom ?? checkedOut;
    if (before === run.checkout?.head || request.pushToken) return;
    const own = state && { ...state, owed: [], owedFrom: undefined, blocked: [] };
    const atState = await ledgerAtCommit(run, before);
    if (atState) report.links = (await postBacklinks(run, { ...linkRequest, state: own, atState })).outcomes;
    return;
  }
  if (state && runId > 0 && state.run > runId) {
    run.warnings.push(
      "A later run has updated the back-links and the audit already, so this one only checks.",
    );
    return;
  }
  // Before the back-links, which may use up what the forge allows.
  const view = tracking && !run.dryRun && mode !== "link" ? await viewOfBoards(run) : undefined;
  const trouble =
    tracking &&
    view &&
    (await announceTrouble(run, view, tracking).catch(
      despiteFault(run, "Trouble on a machine could not be told"),
    ));
  if (mode === "auto" && isScheduled(request)) {
    await openDigest(run, linkRequest).catch(despiteFault(run, "The week's digest could not be opened"));
  }
  if (mode !== "audit") {
    if (state) {
      past.atState =
        state.commit === past.beforePush?.commit ? past.beforePush : await ledgerAtCommit(run, state.commit);
    }
    const links = await postBacklinks(run, { ...linkRequest, ...past, state });
    report.links = links.outcomes;
    if (tracking) tracking.links = links.state;
  }
  // The last audit may quote a session that has since been removed, or date from when the ledger was private.
  const hasAudit = mode === "auto" && tracking !== undefined && tracking.report !== NO_AUDIT_YET;
  const mayHoldWords = hasAudit && mayTakeWordsOut(run, past.beforePush?.changed);
  if (auditsNow(request) || mayHoldWords) report.audit = await runAudit(run, request.staleDays);
  await keepTracking(run, tracking, report, { view, trouble });
}

const despiteFault = (run: Run, what: string) => (error: unknown) => {
  if (!isRefusal(error)) throw error;
  run.warnings.push(`${what} (${error.message}). The next run makes up for it.`);
  return undefined;
};

/** Obeys comments, and opens and closes the issues of questions. A fault here keeps no back-link from being made. */
async function handleCommentsAndQuestions(
  run: Run,
  request: ActionRequest,
  report: ActionReport,
  { tracking, branch, fresh }: { tracking?: TrackingIssue; branch: string; fresh?: Set<string> },
): Promise<void> {
  const readUpTo = tracking?.commentsSince;
  if (isComment(request) || isScheduled(request)) {
    const pushToken = request.pushToken || request.token;
    report.comments = await obeyComments(run, { since: tracking?.commentsSince, pushToken }).catch(
      despiteFault(run, "The comments could not be read"),
    );
    if (tracking && report.comments) tracking.commentsSince = report.comments.readUpTo;
  }
  // Scrub before the open issues are rewritten: their old text is needed to find what the replies quote.
  if (!isComment(request) && mayTakeWordsOut(run, fresh)) {
    await scrubIssues(run, branch, tracking?.issue?.number).catch(
      despiteFault(run, "Removed words could not be taken out of the issues"),
    );
    if (tracking?.boards || tracking?.told || (await boardsInRun(run)).boards.length > 0) {
      await scrubBoardPosts(run, tracking?.issue?.number, readUpTo).catch(
        despiteFault(run, "Removed words could not be taken out of the posts about machines"),
      );
    }
  }
  report.questions = await updateQuestionIssues(run, {
    mayOpen: !isComment(request),
    branch,
    fresh,
    onCapped: tracking && ((capped) => announceCap(run, tracking, capped)),
  }).catch(despiteFault(run, "The issues of questions could not be kept"));
  if (!isComment(request) && !run.dryRun) {
    await noteLoopTests(run, request.pushToken || request.token);
    await confirmDeliveries(run).catch(despiteFault(run, "A message's delivery could not be confirmed"));
  }
}

/** Without a tracking issue back-links still work: each run then looks at every issue. */
async function loadTrackingIfAny(run: Run): Promise<TrackingIssue | undefined> {
  try {
    return await loadTracking(run);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    run.warnings.push(
      `The tracking issue cannot be read (${error.message}), so this run looks at every back-link.`,
    );
    return undefined;
  }
}

async function keepTracking(
  run: Run,
  tracking: TrackingIssue | undefined,
  report: ActionReport,
  { view, trouble }: { view?: BoardsView; trouble?: "new" | "standing" },
): Promise<void> {
  if (!run.dryRun && !tracking && report.audit) throw new ForgeError("its issues cannot be listed", 0);
  if (tracking && !run.dryRun) {
    const byAudit = report.audit && (await announceAudit(run, report.audit, tracking));
    // Trouble that stands keeps the issue open, and does not open one that a person has closed.
    const state = trouble === "new" ? "open" : trouble && byAudit === "closed" ? undefined : byAudit;
    if (view) drawBoards(tracking, view);
    await saveTracking(run, tracking, state);
  }
  report.auditIssue = tracking?.issue?.number;
}
