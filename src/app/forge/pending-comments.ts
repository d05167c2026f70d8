import { timeOf } from "../../core/base/dates.ts";
import { once } from "../../core/base/once.ts";
import { DIGEST_MARKER, type Digest, parseDigest } from "../../core/forge/digest.ts";
import { sessionOfBranch } from "../../core/ledger/review-branch.ts";
import { findAsked } from "../../core/questions/answer-question.ts";
import { type CommentContent, mayHoldCommand, readComment } from "../../core/questions/comments/commands.ts";
import {
  bodyDigest,
  OWN_POST,
  parseReceipt,
  type Receipt,
  type RefusalReason,
  receiptMarker,
  stateOf,
} from "../../core/questions/comments/receipt.ts";
import type { QuestionIssue } from "../../core/questions/plan-issues.ts";
import { QUESTION_MARKER } from "../../core/questions/question-issue.ts";
import { type Comment, isOurs } from "../../io/forge/comments.ts";
import { getIssue, type Issue } from "../../io/forge/issues.ts";
import { mayPush } from "../../io/forge/people.ts";
import { ownPull } from "../../io/forge/pulls.ts";
import {
  commentsOn,
  commentsSince,
  isMarkedObeyed,
  originOf,
  type RepoComment,
} from "../../io/forge/repo-comments.ts";
import { toQuestionIssue } from "./question-issues.ts";
import type { Run } from "./run.ts";
import { sessionInRun } from "./run-files.ts";

/** A comment from someone who may push, which asks for something that has not been dealt with. */
export interface PendingComment extends RepoComment {
  content: CommentContent;
  question?: QuestionIssue;
  digest?: Digest & { openedAt: number };
  /** The session of the question's issue, or of the closing's pull request, that it is on. */
  sessionId?: string;
  /** Our earlier reply. */
  reply?: Comment;
  /** What that reply noted, unless the comment has been edited since. */
  receipt?: Receipt;
  /** The refusals that were posted on its issue. The comments of one issue share the list. */
  refusals: { login: string; reason: RefusalReason }[];
}

/** An issue or a pull request with all its comments. */
interface Thread {
  issue: Issue | undefined;
  comments: RepoComment[];
  own: RepoComment[];
  refusals: PendingComment["refusals"];
}

function memoised<Key, Value>(work: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const known = new Map<Key, Promise<Value>>();
  return (key) => once(known, key, () => work(key));
}

/**
 * Reads every comment written or edited since `since`, oldest first, and keeps those that are still owed something.
 * Any fault ends it: a later answer must not get ahead of one that could not be looked at.
 */
export async function pendingComments(
  run: Run,
  since: number,
): Promise<{ pending: PendingComment[]; readUpTo: number }> {
  const { client } = run;
  const { repo } = run.site;
  const comments = await commentsSince(client, repo, since);
  const isWriter = memoised((login: string) => mayPush(client, repo, login));
  const issueOf = memoised((number: number) => getIssue(client, { repo, number }));
  const threadOf = memoised(async (number: number) => readThread(run, number, await issueOf(number)));

  const pending: PendingComment[] = [];
  for (const comment of comments.filter(isFromPerson)) {
    const issue = comment.isOnPull ? undefined : await issueOf(comment.issue);
    const question =
      issue && (await isOurs(client, issue, QUESTION_MARKER)) ? toQuestionIssue(issue) : undefined;
    if (!(question || mayHoldCommand(comment.body)) || !(await isWriter(comment.login))) continue;
    if (comment.mayHaveReactions && (await isMarkedObeyed(client, repo, comment.id))) continue;
    const thread = await threadOf(comment.issue);
    const reply = thread.own.find(({ body }) => body.startsWith(receiptMarker(comment.id)));
    const noted = parseReceipt(reply?.body ?? "");
    const receipt = noted?.bodyDigest === bodyDigest(comment.body) ? noted : undefined;
    if (noted && (stateOf(noted) === "done" || (receipt && stateOf(receipt) === "refused"))) continue;
    const content = await contentOf(run, comment, thread, question);
    // Elsewhere, a command may only have stood in a quotation.
    if (
      !question &&
      (content.kind === "words" || !(content.kind === "commands" || /^\W{0,3}\//.test(comment.body)))
    ) {
      continue;
    }
    const pull = comment.isOnPull ? await ownPull(client, { repo, number: comment.issue }) : undefined;
    const sessionId = question?.id ?? (pull && sessionOfBranch(pull.branch));
    const told =
      issue && (await isOurs(client, issue, DIGEST_MARKER)) ? parseDigest(issue.body ?? "") : undefined;
    const digest = told && { ...told, openedAt: timeOf(issue?.created_at) ?? 0 };
    pending.push({
      ...comment,
      content,
      question,
      digest,
      sessionId,
      reply,
      receipt,
      refusals: thread.refusals,
    });
  }
  return { pending, readUpTo: comments.reduce((last, { updatedAt }) => Math.max(last, updatedAt), since) };
}

function isFromPerson({ user, login, body }: RepoComment): boolean {
  return login !== "" && user?.type !== "Bot" && !login.endsWith("[bot]") && !body.startsWith(OWN_POST);
}

async function readThread({ client, site }: Run, number: number, issue: Issue | undefined): Promise<Thread> {
  const comments = issue ? await commentsOn(client, { repo: site.repo, number }) : [];
  const own: RepoComment[] = [];
  for (const comment of comments) if (await isOurs(client, comment, OWN_POST)) own.push(comment);
  const refusals = own.flatMap(({ body }) => {
    const { commentId, outcomes = [] } = parseReceipt(body) ?? {};
    const login = comments.find(({ id }) => id === commentId)?.login ?? "";
    return outcomes.flatMap(({ reason }) => (reason ? { login, reason } : []));
  });
  return { issue, comments, own, refusals };
}

async function contentOf(
  run: Run,
  comment: RepoComment,
  { issue, comments, own }: Thread,
  asked: QuestionIssue | undefined,
): Promise<CommentContent> {
  const { byMail, name } = await originOf(run.client, comment);
  const session = asked && sessionInRun(run, asked.id);
  // Each post of ours or of somebody else, and the closing, sent the writer a mail that an auto-responder could answer.
  const notified = [
    ...[issue?.created_at, issue?.closed_at].map((time) => timeOf(time) ?? 0),
    ...comments
      .filter((other) => other.login !== comment.login || own.includes(other))
      .map(({ createdAt }) => createdAt),
  ].filter((time) => time <= comment.createdAt);
  return readComment(comment.body, {
    posts: [issue?.title ?? "", issue?.body ?? "", ...own.map(({ body }) => body)],
    ownLogin: own[0]?.login ?? issue?.user?.login ?? "",
    question: session && findAsked(session, asked),
    byMail,
    senderNames: name ? [comment.login, name] : [comment.login],
    // An edited comment is not from an auto-responder.
    delayMs: comment.updatedAt > comment.createdAt ? Infinity : comment.createdAt - Math.max(0, ...notified),
  });
}
