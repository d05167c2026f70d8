import { timeOf } from "../base/dates.ts";
import { LedgerError } from "../base/errors.ts";
import { asList, asObject, type JsonObject } from "../base/json/value.ts";
import { oneLine, shorten } from "../base/text.ts";
import {
  changeQuestion,
  questionKey,
  storedWords,
  withAnswer,
  withoutQuestion,
} from "../record/questions/answer.ts";
import {
  ALLOW,
  needsApproval,
  REFUSE,
  type StoredWait,
  WHY_ONLY_REFUSE,
  WHY_WITHDRAWN,
} from "../record/questions/wait.ts";
import { toSession } from "../record/session/from-parsed.ts";
import {
  EARLIER_PROPOSAL,
  forwardedWaits,
  type Question,
  type SignedText,
} from "../record/session/question.ts";
import { type Session } from "../record/session/session.ts";
import { endsInQuestionMark, pickOption } from "./pick-option.ts";
import { placeOf } from "./waits/wait-text.ts";

// All that can be done to a question once it is asked. Every front end comes here.

/** The placeholder in the `/decide` replies that the audit and the review offer for copying. */
export const ANSWER_PLACEHOLDER = "ANSWER";
/** The page's command has an ellipsis where no answer has been chosen yet. */
const NO_ANSWER = ["", "…", ANSWER_PLACEHOLDER];

export interface QuestionAddress {
  name: string;
  /** The wording that the writer saw, where that is known. */
  fingerprint?: string;
}

export interface SignedBy {
  by: string;
  at: string;
}

interface OwnersReply extends SignedBy {
  text: string;
  /** It was written under the question, as in a conversation: it may ask something back, or pick another option. */
  isConversation?: boolean;
  /** It replaces whatever answer there is. */
  force?: boolean;
  /** Why the writer may not allow a plan or a permission. Absent only for an owner's comment and a person at a terminal. */
  mayNotAllow: string | undefined;
}

export interface Replied {
  record: JsonObject;
  /** As it stands afterwards. */
  question: Question;
  effect: "answered" | "changed" | "asked-back";
  /** Set when this reply allows a request: its fingerprint. */
  allows?: string;
}

/** A question that has an answer, and a reply that may not replace it. */
export class AlreadyAnswered extends LedgerError {
  readonly question: Question;

  constructor(question: Question, { text, by }: SignedText) {
    super(
      "not-applied",
      `${questionInWords(question)} has the answer "${shorten(oneLine(text), 200)}" already${by ? `, by ${by}` : ""}. Nothing was written.`,
      { hint: "Add --force to change it. The earlier answer is kept." },
    );
    this.question = question;
  }
}

export const questionInWords = ({ name, text }: Pick<Question, "name" | "text">): string =>
  `${name} "${shorten(oneLine(text), 200)}"`;

export function questionNamed({ waiting, answered }: Session, name: string): Question | undefined {
  return [...waiting, ...answered].find((question) => questionKey(question.name) === questionKey(name));
}

/** The question with this wording, under whatever name it has now. The name only tells apart two with one wording. */
export function findAsked(
  { waiting, answered }: Session,
  { name, fingerprint }: Required<QuestionAddress>,
): Question | undefined {
  const same = [...waiting, ...answered].filter((question) => question.fingerprint === fingerprint);
  return same.find((question) => questionKey(question.name) === questionKey(name)) ?? same[0];
}

export function rewordedMeanwhile(now?: Question): LedgerError {
  return new LedgerError("not-applied", "That question was reworded or withdrawn meanwhile.", {
    hint: now
      ? `It now reads ${questionInWords(now)}, and takes an answer of its own.`
      : "Nothing was written.",
  });
}

const tooLate = (why: string): LedgerError =>
  new LedgerError("not-applied", `${why} That reply changes nothing.`, {
    hint: "Its next wait gets a question of its own.",
  });

export function requireQuestion(record: JsonObject, { name, fingerprint }: QuestionAddress): Question {
  const session = toSession({ record });
  const named = questionNamed(session, name);
  const question = fingerprint === undefined ? named : findAsked(session, { name, fingerprint });
  if (question) return question;
  const { wait } =
    forwardedWaits(session.stored).find((one) =>
      fingerprint === undefined
        ? questionKey(one.name) === questionKey(name)
        : one.fingerprint === fingerprint,
    ) ?? {};
  if (wait?.withdrawnAs) throw tooLate(WHY_WITHDRAWN[wait.withdrawnAs]);
  if (fingerprint !== undefined) throw rewordedMeanwhile(named);
  const waiting = session.waiting.map((one) => one.name);
  throw new LedgerError("not-found", `${session.id} has no question "${name}".`, {
    hint:
      waiting.length > 0
        ? `These wait: ${waiting.join(", ")}.`
        : "Nothing waits there. `sessledger list --held` shows what does.",
  });
}

/** Applies a person's reply. The same reply again changes nothing, even after later ones. */
export function answerQuestion(record: JsonObject, address: QuestionAddress, reply: OwnersReply): Replied {
  const { by, at, isConversation, force } = reply;
  const typed = reply.text.trim();
  const question = requireQuestion(record, address);
  const { name, answer: standing } = question;
  const replied = (effect: Replied["effect"], next = record): Replied => ({
    record: next,
    question: requireQuestion(next, { name, fingerprint: question.fingerprint }),
    effect,
  });
  if (NO_ANSWER.includes(typed)) {
    throw new LedgerError("usage", "The answer is empty.", { hint: "Give an option, or any words." });
  }
  const isThisReply = (given: SignedText): boolean => given.by === by && timeOf(given.at) === timeOf(at);
  if (question.askedBack.some(isThisReply)) return replied("asked-back");

  const { wait } = question;
  if (wait && !standing) refuseUnfitReply(record, wait, typed);
  const pick = pickOption(question.options, typed);
  if (isConversation && !pick && !standing && endsInQuestionMark(typed)) {
    const asked = { text: storedWords(typed), by, at };
    const add = (stored: JsonObject) => ({ ...stored, asked_back: [...asList(stored.asked_back), asked] });
    return replied("asked-back", changeQuestion(record, name, add));
  }
  const text = storedWords(pick ? pick.option.text + pick.remark : typed);
  if (!standing) {
    const allows = wait && needsApproval(wait) && text === ALLOW ? question.fingerprint : undefined;
    if (allows && reply.mayNotAllow) {
      throw new LedgerError("not-applied", `${reply.mayNotAllow} Nothing was allowed.`, {
        hint: "An owner can allow it on its issue, and a person in its pane or with `sessledger decide` at a terminal.",
      });
    }
    return { ...replied("answered", withAnswer(record, name, { text, by, at })), allows };
  }
  // The agent has acted on a wait's answer at once, so there is nothing left to change.
  if (wait && (standing.text !== text || wait.answeredInPane) && !question.earlierAnswers.some(isThisReply)) {
    const where = wait.answeredInPane ? "in the pane" : `by ${standing.by ?? "someone"}`;
    throw tooLate(`That was answered ${where} already: "${shorten(oneLine(standing.text), 200)}".`);
  }
  if (
    standing.text === text ||
    question.earlierAnswers.some((one) => isThisReply(one) && one.text === text)
  ) {
    return replied(question.earlierAnswers.length > 0 ? "changed" : "answered");
  }
  const picksLater = isConversation && pick && (timeOf(at) ?? 0) >= (timeOf(standing.at) ?? 0);
  if (!(force || picksLater) || name === EARLIER_PROPOSAL) throw new AlreadyAnswered(question, standing);
  return replied("changed", withAnswer(record, name, { text, by, at }));
}

/** Refuses what the agent could not be given, so that its question stays open. */
function refuseUnfitReply(record: JsonObject, wait: StoredWait, typed: string): void {
  const place = placeOf(toSession({ record }), wait, (word) => `\`${word}\``);
  if (wait.paneOnly) {
    throw new LedgerError("not-applied", `${place} cannot take this answer from outside.`, {
      hint: "Answer in its pane.",
    });
  }
  if (wait.onlyRefuse && /^\W*allow\W*$/i.test(typed)) {
    throw new LedgerError(
      "usage",
      `It cannot be allowed from here, since ${WHY_ONLY_REFUSE[wait.onlyRefuse]}.`,
      {
        hint: `${place} takes that in its pane. Here you can reply \`${REFUSE}\`, or give a reason.`,
      },
    );
  }
  if (wait.questions && /^[\d\s,;.]+$|^[a-z]$/i.test(typed)) {
    throw new LedgerError("ambiguous", "Several questions are asked, and that could go with any of them.", {
      hint: "Name an option for each, as in `1a 2b`, or reply in words.",
    });
  }
}

/** Takes a waiting question back. An answer is never taken back with it. */
export function withdrawQuestion(
  record: JsonObject,
  address: QuestionAddress,
  signature: SignedBy,
): { record: JsonObject; question: Question } {
  const question = requireQuestion(record, address);
  if (question.answer) {
    const { message } = new AlreadyAnswered(question, question.answer);
    throw new LedgerError("not-applied", message, { hint: "Only a question that waits can be withdrawn." });
  }
  return { record: withoutQuestion(record, question.name, { ...signature }), question };
}

/** Stores the asker's reply to what a person asked back. One reply serves all that are open. */
export function explainQuestion(
  record: JsonObject,
  address: QuestionAddress,
  { text, by, at }: SignedBy & { text: string },
): { record: JsonObject; question: Question } {
  const question = requireQuestion(record, address);
  const reply = { text: storedWords(text), by, at };
  const last = question.askedBack.at(-1);
  if (!last) {
    throw new LedgerError("not-applied", `Nobody has asked anything about ${questionInWords(question)}.`, {
      hint: "To say more, ask the question again in other words.",
    });
  }
  if (last.reply?.text === reply.text) return { record, question };
  const add = (stored: JsonObject): JsonObject => {
    const asked = asList(stored.asked_back);
    return { ...stored, asked_back: asked.with(-1, { text: last.text, ...asObject(asked.at(-1)), reply }) };
  };
  return { record: changeQuestion(record, question.name, add), question };
}
