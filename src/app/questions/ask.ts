import * as z from "zod/mini";
import { digest } from "../../core/base/digest.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { asObject, type JsonObject } from "../../core/base/json/value.ts";
import { assumeRepo } from "../../core/ledger/check/reference-rule.ts";
import { answerNews, type News, questionsBack, receiptOf } from "../../core/questions/brief/news.ts";
import { restates } from "../../core/record/edit/patch-questions.ts";
import { knownRepo } from "../../core/record/facts/apply-facts.ts";
import { foldProse, itemText } from "../../core/record/items.ts";
import { nextDecisionId } from "../../core/record/questions/decisions.ts";
import { questionFingerprint } from "../../core/record/questions/wording.ts";
import { toSession } from "../../core/record/session/from-parsed.ts";
import type { Question } from "../../core/record/session/question.ts";
import type { Session } from "../../core/record/session/session.ts";
import { maskRecord } from "../../core/text/secrets/mask.ts";
import type { Host } from "../../io/base/host.ts";
import { tryLock } from "../../io/machine/lock.ts";
import { type Caller, callerIfKnown, isSameSession } from "../ledger/caller.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { CANNOT_REACH, expectAnswer, keepExpecting, lastPoll } from "../ledger/remote/waiting-list.ts";
import { assumedRepo, flag, sessionName, words } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import type { Written } from "../ledger/write/write-record.ts";
import { writeSession } from "../record/record-session.ts";
import { resolveSession } from "../record/resolve-session.ts";
import { inboxOf, recordMark } from "./answers/inbox.ts";
import { receivedAmong } from "./answers/receipts.ts";
import { briefedKeys, untoldNews } from "./answers/untold.ts";

const askRequest = z.strictObject({
  session: sessionName,
  question: words,
  options: z._default(z.array(words), []),
  recommendation: z.optional(words),
  waitSeconds: z.optional(z.number().check(z.gte(0))),
  assumeRepo: assumedRepo,
  dryRun: flag,
});

export interface Asked extends Written {
  /** What `decide` calls it. */
  question: string;
  answer: Question["answer"] | null;
  /** What a person asked in place of answering. Only the session's own agent stops waiting for that. */
  question_back?: string;
  /** For the session's own agent. Once its transcript shows this, it is not told again. */
  receipt?: string;
}

interface Waiter {
  /** The question is stored, and the wait begins. */
  onAsked?: (name: string) => void;
  signal?: AbortSignal;
}

interface AskOutcome extends Outcome<Asked> {
  asked: Question;
  /** The answer, or the question back that ended an agent's wait. */
  news?: News;
}

/** Holds a decision. Repeating it goes on waiting, until whoever asks has had the answer. Then it is a new question. */
export const ask = useCase(
  askRequest,
  async (ledger, request, { onAsked, signal }: Waiter = {}): Promise<AskOutcome> => {
    const { waitSeconds: seconds, dryRun } = request;
    const caller = await callerIfKnown(ledger.host);
    const first = await hold(ledger, request, await waitingNamesake(ledger, request));
    const asker = askerOf(ledger.host, first.session, caller);
    const isSpent = first.question.answer !== undefined && !(await asker.isOwed(first.question));
    const { outcome, session, question } = isSpent ? await holdAnew(ledger, request, first) : first;

    const waits = seconds !== undefined && !question.answer && !dryRun;
    if (!question.answer && !dryRun) asker.noteAsked(question, waits);
    if (waits) onAsked?.(question.name);
    const news = waits
      ? await awaitAnswer(ledger, { session, question, seconds, isAgent: asker.isAgent, signal })
      : question.answer && answerNews(question);
    if (news && !dryRun) asker.noteGiven(news);

    const asked = news?.question ?? question;
    const unanswered = {
      code: "not-applied" as const,
      message: news
        ? `${asked.name} got a question back.`
        : `${asked.name} has no answer after ${seconds} s.`,
      hint: news
        ? "Reply to it, and ask the same again to go on waiting."
        : "The question stands. Go on with other work, or ask the same again to wait longer.",
    };
    return {
      ...outcome,
      notices: [
        // The writer's own notice gives the remedy for a patch, which is another id.
        ...outcome.notices.filter((notice) => !notice.startsWith(`${question.name} has been answered`)),
        ...(isSpent
          ? [`This was asked and answered before, as ${first.question.name}. It is asked anew.`]
          : []),
        ...(!asked.answer && lastPoll(ledger)?.problem ? [CANNOT_REACH] : []),
      ],
      asked,
      news,
      data: {
        ...outcome.data,
        question: asked.name,
        answer: asked.answer ?? null,
        question_back: news?.kind === "question-back" ? news.text : undefined,
        receipt: news && asker.isAgent ? receiptOf(news) : undefined,
      },
      error: waits && !asked.answer ? unanswered : undefined,
    };
  },
);

type AskRequest = z.output<typeof askRequest>;

interface Held {
  outcome: Outcome<Written>;
  session: Session;
  question: Question;
}

const waitingAs = (session: Session | undefined, title: string): string | undefined =>
  session?.waiting.findLast(({ kind, text }) => kind === "decision" && foldProse(text) === foldProse(title))
    ?.name;

/** The id of the waiting decision with this title. Without the id, a patch with wholly other options would add a second one. */
async function waitingNamesake(
  ledger: Ledger,
  { session, question }: AskRequest,
): Promise<string | undefined> {
  // A session may have no record yet, and the write says what is wrong with any other name.
  const id = await resolveSession(ledger, session).catch(() => undefined);
  return id && waitingAs(readById(ledger.root, id), question);
}

async function hold(ledger: Ledger, request: AskRequest, id?: string): Promise<Held> {
  const { options, recommendation, assumeRepo: assumed, dryRun } = request;
  const decision = {
    title: request.question,
    options: options.length > 0 ? options : undefined,
    recommendation,
  };
  const from = { held_decisions: [{ id, ...decision }] };
  const outcome = await writeSession(
    ledger,
    { session: request.session, from, assumeRepo: assumed, dryRun },
    undefined,
  );
  const { record } = outcome.data;
  const sent = assumeRepo(decision, assumed === true ? knownRepo(record) : assumed);
  const session = toSession({ record });
  const stored = storedAs(session, maskRecord(sent).record);
  // The words that were sent may also be all that an answered question had.
  const named =
    stored.answer &&
    session.waiting.find(({ name, text }) => name === id && foldProse(text) === foldProse(stored.text));
  return { outcome, session, question: named ?? stored };
}

/** Asks an answered question again under a new id, or updates the waiting one that has its title. */
async function holdAnew(
  ledger: Ledger,
  request: AskRequest,
  { outcome, session, question }: Held,
): Promise<Held> {
  const id = waitingAs(session, question.text) ?? nextDecisionId(outcome.data.record);
  const held = await hold(ledger, request, id);
  if (!held.question.answer) return held;
  throw new LedgerError(
    "not-applied",
    `This was answered before, as ${question.name}, and cannot be asked anew.`,
    {
      hint: "Word it differently.",
    },
  );
}

/** Finds the stored decision that the sent one became, matching in the same order as a patch does. */
function storedAs({ waiting, answered }: Session, sent: JsonObject): Question {
  const decisions = [...answered, ...waiting].filter(({ kind }) => kind === "decision");
  const found =
    decisions.findLast(({ fingerprint }) => fingerprint === questionFingerprint(sent)) ??
    decisions.findLast(({ item }) => restates(sent, asObject(item.value))) ??
    waiting.findLast(({ text }) => foldProse(text) === foldProse(itemText(sent)));
  if (found) return found;
  throw new LedgerError("not-found", "The question is stored, and cannot be told from the others.", {
    hint: "`sessledger list --held` shows what waits.",
  });
}

/** After this long, a receipt may be missing only because it lies before the part of the transcript that is searched. */
const RECEIPT_IN_SIGHT_MS = 60 * 60_000;

/** The same words asked again are a new question, unless whoever asks is still owed the answer to the last. */
interface Asker {
  /** The session's own agent, and not a script or another session. */
  isAgent: boolean;
  /** Whether the asker lacks this answer. False in doubt: asking twice costs less than acting on an old "yes". */
  isOwed(answered: Question): Promise<boolean>;
  noteAsked(question: Question, waits: boolean): void;
  noteGiven(news: News): void;
}

function askerOf(host: Host, session: Session, caller: Caller | undefined): Asker {
  const { id } = session;
  const inbox = inboxOf(host, id);
  const agentLacks = async ({ key }: News): Promise<boolean> =>
    !briefedKeys(host, id).includes(key) && (await untoldNews(host, session)).some((one) => one.key === key);

  if (isSameSession(caller, id)) {
    return {
      isAgent: true,
      async isOwed(answered) {
        const news = answerNews(answered);
        if (!(await agentLacks(news))) return false;
        const handed = inbox.read(`handed-${news.key}`);
        if (!handed) return true;
        const isInSight = Math.abs(host.now() - handed.at) < RECEIPT_IN_SIGHT_MS;
        return isInSight && (await receivedAmong(host, id, [news]))?.length === 0;
      },
      noteAsked: () => {},
      noteGiven: ({ key }) => inbox.write(`handed-${key}`),
    };
  }
  const noteOf = ({ fingerprint }: Question) => `asked-${fingerprint}-${digest(caller?.id ?? "")}` as const;
  return {
    isAgent: false,
    async isOwed(answered) {
      const how = inbox.read(noteOf(answered))?.text;
      // Whoever asked without waiting left the answer to the agent.
      return how === "waited" || (how === "asked" && (await agentLacks(answerNews(answered))));
    },
    noteAsked: (question, waits) => inbox.write(noteOf(question), waits ? "waited" : "asked"),
    noteGiven: ({ question }) => question && inbox.write(noteOf(question), "given"),
  };
}

const POLL_MS = 250;
const CHECK_LISTENER_MS = 30_000;

interface AnswerWait {
  /** As it was when the question was asked. */
  session: Session;
  question: Question;
  seconds: number;
  /** The session's own agent waits, and can reply to a question back. */
  isAgent: boolean;
  signal?: AbortSignal;
}

/**
 * Polls the local record for an answer or a question back. Undefined once the time is up or the caller aborts. The
 * question is followed by its wording, since a merge may renumber it. Only the listener talks to the remote.
 */
async function awaitAnswer(ledger: Ledger, wait: AnswerWait): Promise<News | undefined> {
  const { host, root, delivery } = ledger;
  const { session, seconds, isAgent, signal } = wait;
  const { id } = session;
  const [inbox, deadline] = [inboxOf(host, id), host.now() + seconds * 1000];
  const lock = inbox.lock(isAgent ? "agent-waits" : "other-waits");
  const isNew = ({ key }: News): boolean => !inbox.wasTold(key) && !inbox.read(`handed-${key}`);
  let release = tryLock(host, lock);
  try {
    if (delivery !== "offline") expectAnswer(ledger, id);
    for (let [mark, checkedAt] = ["", host.now()]; !signal?.aborted; await host.sleep(POLL_MS)) {
      const now = recordMark(root, id);
      const changed = now === mark ? undefined : readById(root, id);
      mark = now;
      const standing = changed && questionIn(changed, wait);
      if (standing?.answer) return answerNews(standing);
      const back = standing && isAgent ? questionsBack(standing).find(isNew) : undefined;
      if (back) return back;
      if (host.now() >= deadline) break;
      // Another wait of this session may have held the lock.
      release ??= tryLock(host, lock);
      if (delivery === "offline" || host.now() - checkedAt < CHECK_LISTENER_MS) continue;
      checkedAt = host.now();
      keepExpecting(ledger, id);
    }
    return undefined;
  } finally {
    release?.();
  }
}

/** The same words may have been asked and answered before, and that answer is never this question's. */
function questionIn({ id, waiting, answered }: Session, { session, question }: AnswerWait): Question {
  const isTwin = ({ fingerprint }: Question): boolean => fingerprint === question.fingerprint;
  const keysOf = (one: Question): string[] =>
    [one.answer, ...one.earlierAnswers].map((answer) => answerNews({ ...one, answer }).key);
  const earlier = session.answered.filter(isTwin).flatMap(keysOf);
  const twins = [
    ...waiting,
    ...answered.filter((one) => !keysOf(one).some((key) => earlier.includes(key))),
  ].filter(isTwin);
  const standing = twins.find(({ name }) => name === question.name) ?? twins[0];
  if (standing) return standing;
  throw new LedgerError("not-applied", `${question.name} was reworded or withdrawn while it waited.`, {
    hint: `\`sessledger show ${id}\` says what is asked now.`,
  });
}
