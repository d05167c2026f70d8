import { timeOf, utc } from "../../../core/base/dates.ts";
import { asObject, type JsonObject } from "../../../core/base/json/value.ts";
import type { Verdict } from "../../../core/harness/dialog.ts";
import { approvalTrailer } from "../../../core/ledger/commit-message.ts";
import { explainQuestion, findAsked } from "../../../core/questions/answer-question.ts";
import { answerNews, type News, questionsBack } from "../../../core/questions/brief/news.ts";
import { answerInPane, promptAfter } from "../../../core/questions/waits/in-pane.ts";
import { asProse, shownRequest } from "../../../core/questions/waits/to-decision.ts";
import { questionBack, refusal, toolAnswers } from "../../../core/questions/waits/verdict.ts";
import { changeQuestion, withAnswer, withoutQuestion } from "../../../core/record/questions/answer.ts";
import { ALLOW, needsApproval, type StoredWait } from "../../../core/record/questions/wait.ts";
import { toSession } from "../../../core/record/session/from-parsed.ts";
import type { ForwardedWait, Question } from "../../../core/record/session/question.ts";
import type { Session } from "../../../core/record/session/session.ts";
import type { Host } from "../../../io/base/host.ts";
import { askGit } from "../../../io/git/command.ts";
import { obeyed } from "../../config/reach.ts";
import { inboxOf } from "../../questions/answers/inbox.ts";
import { ringIfDue } from "../../questions/answers/ring.ts";
import { isAbout } from "./forward-wait.ts";
import { giveVerdict, type HeldDialog, takeBackVerdict } from "./held-dialogs.ts";
import { canBeWoken } from "./standing.ts";
import {
  type Progress,
  readProgress,
  saveProgress,
  type Visit,
  type WaitState,
  writeWithFacts,
} from "./wait-writes.ts";

// A forwarded wait ends in one of three ways: the owner's reply reaches the agent, somebody answers in the pane, or the
// session moves on. Whichever comes first counts.

/** How long a wait must have been over before the record says so. */
const CONFIRM_MS = 1500;
/** An agent that still waits this long after it was handed a reply has not taken it. */
const STUCK_MS = 120_000;
const MAX_PANE_ANSWER = 500;
const MAX_EXPLANATION = 3000;
const MONITOR = "sessledger";

interface Case extends Visit {
  session: Session;
  question: ForwardedWait;
  progress: Progress;
  /** The session still waits for this. */
  isCurrent: boolean;
}

export function isSettled(host: Host, id: string, { wait, isWithdrawn }: ForwardedWait): boolean {
  return (
    isWithdrawn || wait.answeredInPane || Boolean(wait.undelivered ?? readProgress(host, id, wait)?.isDone)
  );
}

/** Takes one step towards the end of a forwarded wait. */
export async function settleWait(
  visit: Visit,
  session: Session,
  question: ForwardedWait,
): Promise<WaitState> {
  const { host } = visit.ledger;
  const { id, prompt, activity, turn } = visit.standing;
  const { wait, answer } = question;
  if (isSettled(host, id, question)) return "settled";
  const known = readProgress(host, id, wait);
  const goesOn =
    known?.goesOnAfter === (turn.key ?? "") && activity && activity.state !== "busy" && !prompt?.isDialog;
  const isCurrent = Boolean(goesOn) || (prompt !== undefined && isAbout(wait.id, prompt));
  // The machine that forwarded it has passed the answer on.
  if (!known && answer && !isCurrent) return "settled";

  const progress = { ...(known ?? { since: timeOf(wait.at) ?? 0 }) };
  progress.goneAt = isCurrent ? undefined : (progress.goneAt ?? host.now());
  const before = JSON.stringify(known);
  try {
    return await step({ ...visit, session, question, progress, isCurrent });
  } finally {
    if (JSON.stringify(progress) !== before) saveProgress(host, id, wait, progress);
  }
}

async function step(one: Case): Promise<WaitState> {
  const { ledger, question, progress, isCurrent } = one;
  const { handed, goneAt = 0 } = progress;
  if (isCurrent && handed) return awaitTaking(one, handed);
  if (isCurrent) {
    const news = question.answer ? answerNews(question) : questionsBack(question).at(-1);
    return news ? handOver(one, news) : "open";
  }
  if (Math.abs(ledger.host.now() - goneAt) < CONFIRM_MS) return "moving";
  const wasTaken = handed && !(handed.dialog && takeBackVerdict(ledger.host, one.standing.id, handed.dialog));
  if (!wasTaken) return endUnanswered(one);
  if (!question.answer || handed.key !== answerNews(question).key) return bringReplyBack(one, handed.at);
  // The recap still says that the session has stopped.
  await writeWithFacts(one, "record", (record) => record);
  progress.isDone = true;
  return "settled";
}

async function handOver(one: Case, news: News): Promise<WaitState> {
  const { ledger, survey, standing, session, question, progress } = one;
  const { host } = ledger;
  const { id, prompt } = standing;
  const { held, isDialog } = prompt ?? {};
  if (isDialog ? !held : !canBeWoken(survey, standing)) return giveUp(one, "unreachable");
  if (held) {
    const verdict = await verdictOn(one, held, news);
    if (!verdict) return giveUp(one, "not-allowed");
    // Noted first, so that not even a crash can hand an approval over twice.
    progress.handed = { key: news.key, at: host.now(), dialog: held.name };
    saveProgress(host, id, question.wait, progress);
    giveVerdict(host, id, held, verdict);
    return "moving";
  }
  progress.handed = { key: news.key, at: host.now() };
  inboxOf(host, id).write(`due-${news.key}`);
  await ringIfDue(host, session);
  return "moving";
}

/** Nothing for an `Allow` that does not count. */
async function verdictOn(
  { ledger, question }: Case,
  held: HeldDialog,
  news: News,
): Promise<Verdict | undefined> {
  if (news.kind === "question-back") return questionBack(news.text);
  if (!needsApproval(held)) return toolAnswers(held.questions, question, news.text);
  if (news.text !== ALLOW) return refusal(news.text);
  const { quote, flaw } = shownRequest(held.text);
  const wasShown = !flaw && !question.wait.onlyRefuse && question.wait.quote === quote;
  const repo = wasShown && obeyed(ledger.host).includes("approvals") ? await ledger.repository() : undefined;
  const trailer = `--grep=^${approvalTrailer(question.fingerprint)}$`;
  const commit = repo && (await askGit(repo, ["rev-list", "--max-count=1", trailer, "HEAD", "--"]));
  return commit?.trim() ? { allows: true } : undefined;
}

async function awaitTaking(one: Case, handed: NonNullable<Progress["handed"]>): Promise<WaitState> {
  const { ledger, standing, session, progress } = one;
  const { host } = ledger;
  if (Math.abs(host.now() - handed.at) < STUCK_MS) {
    if (!handed.dialog) await ringIfDue(host, session);
    return "moving";
  }
  // The owner is about to be told that it changed nothing, so it must not arrive later.
  if (handed.dialog) takeBackVerdict(host, standing.id, handed.dialog);
  else inboxOf(host, standing.id).markTold(handed.key);
  progress.handed = undefined;
  return giveUp(one, "unreachable");
}

/** Notes in the record that a reply has not reached the agent, from where the Action tells the owner. */
async function giveUp(one: Case, why: NonNullable<StoredWait["undelivered"]>): Promise<WaitState> {
  await changeWait(one, (record, { name, answer }, at) =>
    // An answer that was only typed into the file is not in the committed record.
    (answer ?? one.question.answer)
      ? changeQuestion(record, name, (stored) => ({
          ...stored,
          wait: { ...asObject(stored.wait), undelivered: why },
        }))
      : explainQuestion(
          record,
          { name },
          { text: "(It could not be reached. Ask it in its pane.)", by: MONITOR, at },
        ).record,
  );
  return "moving";
}

/** The wait is over, and not by a reply of the owner's. */
async function endUnanswered(one: Case): Promise<WaitState> {
  const { standing, question, progress } = one;
  const { entries, activity, prompt } = standing;
  if (question.answer) return giveUp(one, "moved-on");
  const isAtWork = activity?.state === "busy" || prompt?.isDialog === true;
  const { since } = progress;
  // The result of a call that a question back has ended is no answer from the pane.
  const typed = progress.wasAskedBack
    ? promptAfter(entries, since)
    : answerInPane(entries, question.wait, { since, isAtWork });
  await changeWait(one, (record, { name, answer }, at) => {
    // An answer that has come meanwhile is met at the next look.
    if (answer) return record;
    const text = typed && asProse(typed, MAX_PANE_ANSWER);
    return text
      ? withAnswer(record, name, { text, by: "a person in the pane", at, in_pane: true })
      : withoutQuestion(record, name, { by: MONITOR, at, why: activity ? "moved-on" : "ended" });
  });
  return "moving";
}

/** After a question back, what the agent says when it next stops goes to the issue. */
async function bringReplyBack(one: Case, askedAt: number): Promise<WaitState> {
  const { survey, standing, question, progress } = one;
  const { id, harness, entries, activity, turn, prompt } = standing;
  if (activity?.state === "busy") return "moving";
  const isOver = !activity || promptAfter(entries, askedAt) !== undefined;
  // A request that was closed cannot be allowed any more. The agent makes a new one, which is forwarded at once.
  const goesOn =
    !isOver && !needsApproval(question.wait) && !prompt?.isDialog && canBeWoken(survey, standing);
  const words = isOver
    ? undefined
    : activity.state === "waiting" && activity.kind === "error"
      ? activity.text
      : (turn.reply ?? prompt?.summary);
  await changeWait(one, (record, present, at) => {
    const { name, answer } = present;
    const text = words && questionsBack(present).length > 0 && asProse(words, MAX_EXPLANATION);
    const explained = text
      ? explainQuestion(record, { name }, { text, by: `${harness} session ${id}`, at }).record
      : record;
    return isOver || goesOn || answer
      ? explained
      : withoutQuestion(explained, name, { by: MONITOR, at, why: "moved-on" });
  });
  progress.handed = undefined;
  progress.goesOnAfter = goesOn ? (turn.key ?? "") : undefined;
  progress.wasAskedBack = true;
  return "moving";
}

/** The record may have changed since it was read, so the question is found again by its wording. */
async function changeWait(
  one: Case,
  change: (record: JsonObject, question: Question, at: string) => JsonObject,
): Promise<void> {
  const { keptOut } = await writeWithFacts(one, "decide", (record, { now }) => {
    const question = findAsked(toSession({ record }), one.question);
    return question ? change(record, question, utc(now)) : record;
  });
  // Its folder has been excluded since, so no later try would do better.
  if (keptOut) one.progress.isDone = true;
}
