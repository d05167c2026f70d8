import { DAY_MS, dayAhead, dayOf } from "../../base/dates.ts";
import { LedgerError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { cleanId, idKey, isSessionId } from "../../record/id.ts";
import { questionKey } from "../../record/questions/answer.ts";
import { ambiguous, matchSessions } from "../../record/session/match.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import type { AskedQuestion } from "../question-issue.ts";
import { splitFirstWord, type TypedCommand, USAGE } from "./commands.ts";

/** What a comment asks for, tied to one session. */
export type Order = { id: string } & (
  | {
      verb: "decide";
      name: string;
      /** The wording that the writer answered, where that is known. */
      fingerprint?: string;
      /** The question's issue was ended before this could be stored. */
      isLate?: boolean;
      reply: string;
      /** A plain reply on the question's issue, and no `/decide`. */
      isConversation?: boolean;
      force?: boolean;
      /** Why its writer may not allow a plan or a permission. */
      mayNotAllow?: string;
    }
  | { verb: "close"; notes?: string; force: boolean }
  | { verb: "snooze"; until: string }
  | { verb: "note"; text: string }
  /** `as` has the keys that make it a message. `caveat` and `facts` are those of its route. */
  | { verb: "tell"; text: string; as?: JsonObject; caveat?: string; facts?: JsonObject }
);

type KnownSession = Pick<SessionSummary, "id" | "names" | "startedAt" | "waiting">;

export interface CommentPlace {
  /** When the comment was written. */
  at: number;
  sessions: KnownSession[];
  /** The session of the question's issue or the closing's pull request that the comment is on. */
  sessionId?: string;
  question?: AskedQuestion & { isEnded: boolean };
}

const QUESTION_NAME = /^(?:h\d+|proposal)$/i;
const ID_START = /^(?=.*\d)[0-9a-f]{8}[0-9a-f-]*$/i;
const MAX_SNOOZE_DAYS = 366;

function misuse(verb: TypedCommand["verb"], what: string): LedgerError {
  return new LedgerError("usage", what, { hint: `Write \`${USAGE[verb]}\`.` });
}

/** Names are reused, so a session that began after the comment is never the one that it names. */
function sessionsMeant(word: string, { sessions, at }: CommentPlace): string[] {
  const candidates = sessions.map(({ id, names, startedAt = 0 }) => ({
    id,
    record: { names: startedAt <= at ? [...names] : [] },
  }));
  const matches = matchSessions(word, candidates);
  if (matches.length > 1) throw ambiguous(word, matches);
  return matches.map(({ id }) => id);
}

export function unknownSession(word: string): LedgerError {
  return new LedgerError("not-found", `No session has the id, prefix or name "${word}".`, {
    hint: "Check it against the audit; a prefix needs eight characters. A record that is not pushed yet is waited for.",
    passing: true,
  });
}

/** Takes SESSION off the front. Where it may be left out, only an id counts as one, since a name is also a word. */
function takeSession({ verb, rest }: TypedCommand, context: CommentPlace): [string, string] {
  const [word, others] = splitFirstWord(rest);
  const { sessionId } = context;
  if (sessionId === undefined && word === "") throw misuse(verb, "The session is missing.");
  const looksLikeId = ID_START.test(word) || isSessionId(cleanId(word));
  const [id] = word === "" ? [] : sessionsMeant(word, context);
  if (sessionId === undefined || looksLikeId) {
    // A whole id may be that of a session which is on its review branch alone.
    if (id === undefined && !isSessionId(cleanId(word))) throw unknownSession(word);
    return [id ?? cleanId(word), others];
  }
  if (id === undefined) return [sessionId, rest];
  if (idKey(id) === idKey(sessionId)) return [sessionId, others];
  throw new LedgerError("ambiguous", `"${word}" is also the name of another session, ${id}.`, {
    hint: `Put the id of the session that you mean after /${verb}. The one here is ${sessionId}.`,
  });
}

/** A reply on a question's issue. */
export function answerOrder(
  question: NonNullable<CommentPlace["question"]>,
  reply: string,
  how: { isConversation: true } | { force: boolean },
): Order {
  const { id, name, fingerprint, isEnded } = question;
  return { verb: "decide", id, name, fingerprint, isLate: isEnded, reply, ...how };
}

/** On a question's issue its name may be left out too. A first word that could name another question does so. */
function decideOrder({ rest, force }: TypedCommand, id: string, text: string, context: CommentPlace): Order {
  const [name, reply] = splitFirstWord(text);
  const here = context.question && idKey(context.question.id) === idKey(id) ? context.question : undefined;
  const { waiting = [] } = context.sessions.find((session) => idKey(session.id) === idKey(id)) ?? {};
  const followsSession = text !== rest && reply !== "";
  const isName =
    followsSession ||
    QUESTION_NAME.test(name) ||
    waiting.some((one) => one.name.toLowerCase() === name.toLowerCase());
  if (here && !isName) return answerOrder(here, text, { force });
  if (reply === "") throw misuse("decide", "The question or the answer is missing.");
  if (here && questionKey(here.name) === questionKey(name)) return answerOrder(here, reply, { force });
  return { verb: "decide", id, name, reply, force };
}

function snoozeDay(text: string, at: number): string {
  const day = dayAhead(text, at);
  if (day !== undefined && day >= dayOf(at) && day <= dayOf(at + MAX_SNOOZE_DAYS * DAY_MS)) return day;
  throw new LedgerError("usage", `"${text}" is no time within the next year.`, {
    hint: `Write \`${USAGE.snooze}\`, with days (7d), weeks (2w) or a day (${dayOf(at + DAY_MS)}).`,
  });
}

const MISSING = { note: "The note is empty.", tell: "The message is empty.", snooze: "The time is missing." };

export function toOrder(command: TypedCommand, context: CommentPlace): Order {
  const { verb, force } = command;
  if (verb === "dismiss") {
    throw new LedgerError("usage", "`/dismiss` goes alone, on a week's digest.", {
      hint: `For one session, write \`${USAGE.close}\`.`,
    });
  }
  const [id, text] = takeSession(command, context);
  if (verb === "decide") return decideOrder(command, id, text, context);
  if (verb === "close") return { verb, id, notes: text || undefined, force };
  if (text === "") throw misuse(verb, MISSING[verb]);
  return verb === "snooze" ? { verb, id, until: snoozeDay(text, context.at) } : { verb, id, text };
}
