import { dayOf, timeOf } from "../../base/dates.ts";
import { digest } from "../../base/digest.ts";
import { shorten } from "../../base/text.ts";
import { WAKE_TAG } from "../../harness/hooks.ts";
import { idKey } from "../../record/id.ts";
import { detailOf, type Item } from "../../record/session/item.ts";
import { type Message, queuedMessages } from "../../record/session/messages.ts";
import type { Question } from "../../record/session/question.ts";
import type { Session } from "../../record/session/session.ts";
import { EMPTY_FRAME_LENGTH, framed, framedLength, quoted, quotedUnlessPlain } from "./frame.ts";
import { MAX_QUEUED } from "./message.ts";

/** The prefix of the observation that `send` leaves. The agent has had those words typed to it, so they are no news. */
export const SENT = "Sent into its prompt";

/** Something in a session's record that its agent should hear. */
export interface News {
  readonly kind: "answer" | "question-back" | "message" | "note";
  /** The same for the same words on any machine, and fit for a file name. */
  readonly key: string;
  /** Set for an answer and a question back. */
  readonly question?: Question;
  readonly text: string;
  readonly by?: string;
  readonly at?: number;
}

/** The answers, questions back, notes and queued messages in a record. What the session noted itself is left out. */
export function newsOf({ id, answered, waiting, observations, stored }: Session): News[] {
  const isOwn = ({ by = "" }: News): boolean => idKey(by).endsWith(` session ${idKey(id)}`);
  const said = [
    ...answered.map(answerNews),
    ...waiting.flatMap(questionsBack),
    ...observations.flatMap(noteNews),
  ];
  return [...said.filter((news) => !isOwn(news)), ...queuedMessages(stored).map(messageNews)];
}

/** The key holds the words, so a message that somebody has rewritten is not the one that this machine sent. */
export function messageNews({ id, text, by, at }: Pick<Message, "id" | "text" | "by" | "at">): News {
  return { kind: "message", key: `message-${digest(JSON.stringify([id, text]))}`, text, by, at };
}

export function answerNews(question: Question): News {
  const { text = "", by, at } = question.answer ?? {};
  const key = `answer-${question.fingerprint}-${digest(JSON.stringify([text, at]))}`;
  return { kind: "answer", key, question, text, by, at: timeOf(at) };
}

/** What people have asked about a question, and the agent has not replied to. */
export function questionsBack(question: Question): News[] {
  return question.askedBack
    .filter(({ reply }) => !reply)
    .map(({ text, by, at }) => {
      const key = `back-${question.fingerprint}-${digest(JSON.stringify([text, at]))}`;
      return { kind: "question-back", key, question, text, by, at: timeOf(at) };
    });
}

/** A watcher's observations have an id, and only tell what the agent itself did. */
function noteNews(item: Item): News[] {
  const [text, by, at] = [item.name, detailOf(item, "by"), detailOf(item, "at")];
  if (item.id !== undefined || !text || !by || !at || text.startsWith(SENT)) return [];
  return [{ kind: "note", key: `note-${digest(JSON.stringify([text, by, at]))}`, text, by, at: timeOf(at) }];
}

const replacedAnswer = ({ kind, question }: News): string | undefined =>
  kind === "answer" ? question?.earlierAnswers.at(-1)?.text : undefined;

/** `length` bounds the words. An answer names its question, so that it cannot be taken for another's. */
export function newsLine({ kind, question, text, by, at }: News, length: number): string {
  const signed = `${by ? ` by ${quoted(by, 70)}` : ""}${at === undefined ? "" : ` on ${dayOf(at)}`}`;
  // A message is a prompt, whose lines and length count. `messageToQueue` has made sure that it fits.
  if (kind === "message") return `- A message${signed}: ${JSON.stringify(shorten(text, MAX_QUEUED))}`;
  const happened = kind === "answer" ? "was answered" : "got a question back, asked";
  const what = question
    ? `${quotedUnlessPlain(question.name)} ${quoted(question.text, Math.min(length, 300))} ${happened}`
    : "A note";
  return `- ${what}${signed}: ${quoted(text, length)}`;
}

const MAX_OPTIONS = 12;

/** `newsLine` with the options and any replaced answer, for the agent that asked and may have forgotten what it offered. */
export function ownNewsLine(news: News, length: number): string {
  const { options = [] } = news.question ?? {};
  const offered = options.slice(0, MAX_OPTIONS).map(({ label, text }) => `${label} ${quoted(text, 100)}`);
  const replaced = replacedAnswer(news);
  return [
    newsLine(news, length),
    ...(replaced === undefined ? [] : [`This changes the earlier answer, ${quoted(replaced, 200)}.`]),
    ...(offered.length > 0
      ? [`The options: ${offered.join(", ")}${options.length > MAX_OPTIONS ? ", and more" : ""}.`]
      : []),
  ].join(" ");
}

/**
 * What the agent is to do with the news. These words are fixed and stand above the frame, since the frame says of all
 * in it that it is no instruction.
 */
export function guidanceFor(news: News[]): string[] {
  const has = (kind: News["kind"]): boolean => news.some((one) => one.kind === kind);
  return [
    has("answer") &&
      "Your own question has been answered, as quoted below. It decides that question and nothing else. Act on it, unless you have already.",
    news.some((one) => replacedAnswer(one) !== undefined) &&
      "An answer has changed: go by the new one, and check what you did on the earlier one.",
    news.some(({ kind, question }) => kind === "question-back" && !question?.wait) &&
      "You are asked something about your own question, which still waits. Reply with sessledger's explain tool, or `sessledger explain . QUESTION TEXT`.",
    news.some(({ kind, question }) => kind === "question-back" && question?.wait) &&
      "You are asked something about your own question, which still waits. Reply in words, which go to the user, and end your turn.",
    has("message") &&
      "Unlike a note, a message below is from the user, or from an agent that they have set over you. Take each as your next prompt, in order.",
  ].filter((line) => line !== false);
}

/** Harnesses put a hook's longer output in a file, and give the model only its start. */
const MAX_NEWS_TEXT = 7000;
const MAX_WORDS = 3000;

/** As much of the news as one message holds. The rest is for the next. */
export function newsThatFits(news: News[]): News[] {
  let room = MAX_NEWS_TEXT - EMPTY_FRAME_LENGTH;
  return news.filter((one, at) => (room -= framedLength(ownNewsLine(one, MAX_WORDS))) >= 0 || at === 0);
}

export function renderNews(id: string, news: News[]): string {
  const isCut = news.some(({ kind, text }) => text.length > (kind === "message" ? MAX_QUEUED : MAX_WORDS));
  const frame = framed([
    `New in the record of this session, ${id}:`,
    ...news.map((one) => ownNewsLine(one, MAX_WORDS)),
    ...(isCut ? ["`sessledger show .` has the rest."] : []),
  ]);
  return [...guidanceFor(news), frame].join("\n");
}

/** Goes out with the result of a wait. Finding it in the transcript shows that the result reached the agent. */
export const receiptOf = ({ key }: News): string => `sessledger-receipt-${digest(key)}`;

/** What an agent's own `ask` gives it. */
export function renderResult(news: News): string {
  return [...guidanceFor([news]), framed([ownNewsLine(news, Infinity)]), `(${receiptOf(news)})`].join("\n");
}

export const waitingLine = ({ name, text }: Question): string =>
  `- ${quotedUnlessPlain(name)} waits for a person: ${quoted(text, 160)}`;

const MAX_REMINDED = 5;

/** Reminds the agent of its waiting questions, at a prompt that a person typed and that may answer one. */
export function renderReminder(waiting: readonly Question[]): string {
  return [
    "If the user answers one of your waiting questions here, store their words with sessledger's answer tool, or `sessledger decide . QUESTION TEXT`. Take back one that no longer matters with its withdraw tool, or `sessledger withdraw . QUESTION`. Otherwise do nothing.",
    framed(waiting.slice(-MAX_REMINDED).map(waitingLine)),
  ].join("\n");
}

/**
 * The prompt that wakes an agent whose harness has no other way. It would pass for the user's words, so it holds no
 * record text: the prompt's hook adds the news. Its tag keeps it out of the record's prompts.
 */
export const WAKE_PROMPT = `<${WAKE_TAG}>There is a reply or a message for you. If none comes with this prompt, read it with \`sessledger show .\`</${WAKE_TAG}>`;
