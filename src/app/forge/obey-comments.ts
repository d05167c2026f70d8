import { DAY_MS } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { type PlaceOnMachines, toOrderByPane } from "../../core/forge/order-by-pane.ts";
import { summaryOfFile } from "../../core/ledger/check/from-checked.ts";
import { questionNamed, type Replied } from "../../core/questions/answer-question.ts";
import { USAGE } from "../../core/questions/comments/commands.ts";
import { COMMENT_FILE } from "../../core/questions/comments/obey.ts";
import { answerOrder, type Order } from "../../core/questions/comments/orders.ts";
import {
  bodyDigest,
  explain,
  type OrderOutcome,
  type Receipt,
  type RefusalReason,
  receiptMarker,
  renderReceipt,
  safely,
  stateOf,
} from "../../core/questions/comments/receipt.ts";
import type { MailFault } from "../../core/questions/comments/typed-text.ts";
import { wordingAt } from "../../core/questions/plan-issues.ts";
import type { SessionSummary } from "../../core/record/session/summary.ts";
import { code, prose } from "../../core/text/forge-markdown.ts";
import { isRefusal } from "../../io/forge/client.ts";
import { putComment } from "../../io/forge/comments.ts";
import { markObeyed } from "../../io/forge/repo-comments.ts";
import { isOwner } from "../ledger/remote/owners.ts";
import { sessionsToDismiss } from "./digest-issue.ts";
import { type PendingComment, pendingComments } from "./pending-comments.ts";
import { listQuestionIssues } from "./question-issues.ts";
import type { CommentsReport, Run } from "./run.ts";
import { boardsInRun, replyWithStatus } from "./run-boards.ts";
import { readCheckoutAgain, sessionInRun } from "./run-files.ts";
import { type OrderWriter, openOrderWriter, writeDismissals, writeOrder } from "./write-orders.ts";

/** How far back a run looks when the tracking issue does not say where the last one stopped. */
const FIRST_LOOK_MS = 30 * DAY_MS;
/** How long a comment waits for its record to be pushed or mended. One that waits for a push never gives up. */
const PATIENCE_MS = 7 * DAY_MS;
const MAX_COMMANDS = 30;

const MAIL_REFUSALS: Record<MailFault, [string, string]> = {
  automatic: [
    "That mail looks like an automatic reply.",
    "If you wrote it, send it again with `/decide` in front, or reply in the app. Such mails get no further reply here.",
  ],
  unclear: [
    "What you typed cannot be told from the rest of that mail.",
    "Put your words on top, with a line `--` under them, or reply in the app.",
  ],
};

/** Applies every comment that is owed, oldest first, and marks or answers each once its commit is on the remote. */
export async function obeyComments(
  run: Run,
  { since = run.host.now() - FIRST_LOOK_MS, pushToken }: { since?: number; pushToken: string },
): Promise<CommentsReport> {
  const { pending, readUpTo } = await pendingComments(run, since);
  const report: CommentsReport = { obeyed: 0, refused: 0, waiting: 0, readUpTo };
  if (pending.length === 0) return report;
  if (run.dryRun) return { ...report, waiting: pending.length, readUpTo: since };

  const writer = await openOrderWriter(run, pushToken);
  try {
    await readCheckoutAgain(run);
    report.startedFrom = run.checkout?.head;
    const sessions = run.files.filter(({ id }) => id !== undefined).map(summaryOfFile);
    for (const comment of pending) {
      const receipt = await obeyComment(run, writer, comment, sessions);
      const { content } = comment;
      if (content.kind === "commands" && content.asksStatus) {
        await readCheckoutAgain(run);
        if (!(await replyWithStatus(run, comment))) {
          report.waiting++;
          report.readUpTo = Math.min(report.readUpTo, comment.updatedAt);
          continue;
        }
      }
      const [state, isTold] = [stateOf(receipt), await acknowledge(run, comment, receipt)];
      report[state === "done" ? "obeyed" : state === "waits" ? "waiting" : "refused"]++;
      if (state === "waits" || (state === "refused" && !isTold)) {
        report.readUpTo = Math.min(report.readUpTo, comment.updatedAt);
      }
    }
  } finally {
    await writer.ledger.close();
    await readCheckoutAgain(run);
  }
  return report;
}

interface Dismissal {
  verb: "dismiss";
  digest: NonNullable<PendingComment["digest"]>;
}

/** One function for each thing that the comment asks for, so that one that is refused stops no other. */
function ordersIn(
  { content, question, digest }: PendingComment,
  place: PlaceOnMachines,
): (() => Order | Dismissal)[] {
  const refuse = (message: string, hint: string) => (): never => {
    throw new LedgerError("usage", message, { hint });
  };
  if (content.kind === "unknown-command") {
    const known = [...Object.values(USAGE), "/status"].map((usage) => `\`${usage}\``);
    return [refuse(`\`${content.word}\` is no command.`, `There are ${known.join(", ")}.`)];
  }
  if (content.kind === "unreadable") return [refuse(...MAIL_REFUSALS[content.fault])];
  if (content.kind === "words") {
    return question ? [() => answerOrder(question, content.text, { isConversation: true })] : [];
  }
  if (content.commands.length > MAX_COMMANDS) {
    return [refuse(`One comment may hold ${MAX_COMMANDS} commands.`, "Split it.")];
  }
  const loose = content.hasLooseWords
    ? [refuse("`/status` takes no words under it.", "Send them in a comment of their own.")]
    : [];
  const orders = content.commands.map(
    (command, index) => (): Order | Dismissal =>
      digest && command.verb === "dismiss" && /^[.!]?$/.test(command.rest)
        ? { verb: "dismiss", digest }
        : toOrderByPane(command, place, index),
  );
  return [...loose, ...orders];
}

async function obeyComment(
  run: Run,
  writer: OrderWriter,
  comment: PendingComment,
  sessions: SessionSummary[],
): Promise<Receipt> {
  const { login, createdAt: at, sessionId, question } = comment;
  const outcomes: OrderOutcome[] = [];
  const { boards } = comment.content.kind === "commands" ? await boardsInRun(run) : { boards: [] };
  const place = { at, sessions, sessionId, question, boards, comment };
  for (const [index, makeOrder] of ordersIn(comment, place).entries()) {
    const earlier = comment.receipt?.outcomes[index];
    if (earlier && earlier.state !== "waits") {
      outcomes.push(earlier);
      continue;
    }
    let fingerprint = earlier?.fingerprint;
    try {
      const order = makeOrder();
      if (order.verb === "dismiss") {
        await readCheckoutAgain(run);
        const closed = await writeDismissals(writer, sessionsToDismiss(run, order.digest), { login, at });
        outcomes.push({ state: "done", explanation: `Dismissed ${count(closed, "session")}.` });
        continue;
      }
      if (order.verb === "decide") {
        order.fingerprint ??= fingerprint ?? (await wordingSeen(run, order, at));
        ({ fingerprint } = order);
        if (!isOwner(run.book.policy, run.site.repo, login)) {
          order.mayNotAllow = "Only one of the policy's `owners` can allow an agent's request.";
        }
      }
      const replied = await writeOrder(writer, order, { login, at });
      const remark = order.verb === "tell" && order.caveat ? safely(order.caveat) : undefined;
      outcomes.push({ state: "done", explanation: replied ? remarkOn(replied, question) : remark });
    } catch (error) {
      if (!(error instanceof LedgerError)) throw error;
      const state = isWorthRetrying(error, run.host.now() - comment.updatedAt) ? "waits" : "refused";
      outcomes.push({ state, fingerprint, reason: reasonOf(comment, error), explanation: explain(error) });
    }
  }
  return { commentId: comment.id, bodyDigest: bodyDigest(comment.body), outcomes };
}

/** A first answer needs no remark, since its issue is closed with one. */
function remarkOn({ effect, question }: Replied, issue: PendingComment["question"]): string | undefined {
  if (effect === "asked-back") {
    return `Passed to the agent as a question. If it was your answer, send it again with ${code("/decide")} in front.`;
  }
  const isChanged = effect === "changed" && issue?.isEnded && issue.fingerprint === question.fingerprint;
  return isChanged ? `Changed the answer to: ${prose(question.answer?.text ?? "", 2000)}` : undefined;
}

function reasonOf({ content }: PendingComment, error: LedgerError): RefusalReason | undefined {
  if (content.kind === "unreadable") return content.fault;
  return content.kind === "words" && error.code === "not-applied" ? "late" : undefined;
}

/** Prevents a mail loop: an auto-responder gets no refusal once its account has had one, or the question has ended. */
function isToldAlready({ login, refusals, question, reply }: PendingComment, reason: RefusalReason): boolean {
  const told = refusals.filter((refusal) => refusal.login === login).map((refusal) => refusal.reason);
  return (
    !reply && (reason === "automatic" ? told.length > 0 || question?.isEnded === true : told.includes(reason))
  );
}

/** Whether a later run could apply the comment as it stands, and would mean the same by it. */
function isWorthRetrying(error: LedgerError, age: number): boolean {
  if (["remote", "git", "locked", "disk"].includes(error.code)) return true;
  const isRecordsFault =
    error.code === "invalid" && error.findings.every(({ file }) => file !== COMMENT_FILE);
  return (error.passing || isRecordsFault) && age < PATIENCE_MS;
}

/** `/decide` names a question, and a name outlasts a rewording. Its issues show what it stood for at the time. */
async function wordingSeen(
  run: Run,
  { id, name }: { id: string; name: string },
  at: number,
): Promise<string | undefined> {
  const session = sessionInRun(run, id);
  const present = session && questionNamed(session, name);
  const issues = [
    ...(await listQuestionIssues(run, { state: "open" })),
    ...(await listQuestionIssues(run, { state: "closed", since: at })),
  ];
  return wordingAt(issues, { id, name, fingerprint: present?.fingerprint }, at);
}

/** False when the forge refused, as for a comment that was deleted or an issue that was locked meanwhile. */
async function acknowledge(
  { client, site, warnings }: Run,
  comment: PendingComment,
  receipt: Receipt,
): Promise<boolean> {
  const { id, issue, login, reply } = comment;
  const reason = receipt.outcomes[0]?.reason;
  if (reason && isToldAlready(comment, reason)) return true;
  if (reason) comment.refusals.push({ login, reason });
  try {
    if (reply || receipt.outcomes.some(({ state, explanation }) => state !== "done" || explanation)) {
      const posting = {
        marker: receiptMarker(id),
        body: renderReceipt(receipt, login),
        existing: reply,
      };
      await putComment(client, { repo: site.repo, number: issue }, posting);
    }
    if (stateOf(receipt) === "done") await markObeyed(client, site.repo, id);
    return true;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    warnings.push(`A comment on issue ${issue} could not be answered: ${error.message}`);
    // A retry would not help with a locked issue or a deleted comment.
    return error.status === 403 || error.status === 404;
  }
}
