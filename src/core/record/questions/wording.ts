import { digest } from "../../base/digest.ts";
import {
  asList,
  asObject,
  asText,
  canonical,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
} from "../../base/json/value.ts";
import { evenlySpaced, proseDiffers, withoutKeys } from "../items.ts";
import { waitOf } from "./wait.ts";

// A question is a held decision or a proposal. Its wording is what a person reads before answering, and an
// answer belongs to that wording.

const WORDING_KEYS = new Set([
  "title",
  "description",
  "options",
  "recommendation",
  "key_insight",
  "episode_scope",
  "community_scope",
  "question",
  "text",
]);
/** What was said in reply to a wording. None of it passes to another wording. */
export const ANSWER_KEYS = ["answer", "answered_wording", "earlier_answers", "asked_back"];
const NEVER_WORDING = new Set(["id", "decision_needed_from", "proposed_by", "withdrawn", ...ANSWER_KEYS]);

/** A proposal in the form that it has among the held decisions. Anything else stays as it is. */
export function asDecision(question: Json): JsonObject {
  if (!isObject(question)) return { title: question };
  const [title, description] = [question.recommendation, question.key_insight].flatMap(
    (text) => asText(text) ?? [],
  );
  if (title === undefined || question.title != null) return question;
  // A description of its own must not be overwritten.
  if (question.description != null) return { ...question, title };
  return { ...withoutKeys(question, ["recommendation", "key_insight"]), title, description };
}

/** A question with no title may ask under any key. */
export function isWordingKey(question: JsonObject, key: string): boolean {
  return asText(asDecision(question).title) ? WORDING_KEYS.has(key) : !NEVER_WORDING.has(key);
}

/** Equal for two questions exactly when they ask the same thing, with the same options in the same order. */
export function wordingOf(question: Json): string {
  const decision = asDecision(question);
  const asked = entriesOf(decision).filter(([key]) => isWordingKey(decision, key));
  const wait = waitOf(decision);
  // Two prompts in the same words are two questions, and in a command even the spacing counts.
  const prompt = wait ? JSON.stringify([wait.id, wait.at, wait.quote]) : "";
  return canonical(tidy(Object.fromEntries(asked))) + prompt;
}

/**
 * A short name for a question's wording. It outlasts a new number, an answer, and a proposal's move into
 * `held_decisions` or `earlier_proposals`. Fingerprints are stored, so the way to make one must not change.
 */
export function questionFingerprint(question: Json): string {
  return digest(wordingOf(question));
}

/** Whether `next` proposes something else, rather than adding to `old` or rewording its reasons. */
export function isOtherProposal(next: JsonObject, old: JsonObject): boolean {
  const headline = asText(old.recommendation) ? "recommendation" : "key_insight";
  return proseDiffers(next[headline], old[headline]);
}

/** The words under `answer`, whichever wording they were given to. */
export function storedAnswerText(question: Json | undefined): string | undefined {
  const { answer } = asObject(question);
  return asText(answer) ?? asText(asObject(answer).text);
}

/** The answer to the question as it reads now. Once an answered question is reworded, it has none. */
export function answerText(question: Json | undefined): string | undefined {
  const answered = asText(asObject(question).answered_wording);
  const isReworded = answered !== undefined && answered !== questionFingerprint(question ?? null);
  return isReworded ? undefined : storedAnswerText(question);
}

/** Ties the question's answer to its present wording. */
export function tieAnswer(question: JsonObject): JsonObject {
  return { ...question, answered_wording: questionFingerprint(question) };
}

/** Changes each question of a record. `change` also gets the question in the same place of `other`. */
function mapQuestions(
  record: JsonObject,
  other: JsonObject,
  change: (question: JsonObject, counterpart: Json | undefined) => JsonObject,
): JsonObject {
  const changed = (value: Json, counterpart: Json | undefined): Json => {
    if (Array.isArray(value)) return value.map((item, at) => changed(item, asList(counterpart)[at]));
    return isObject(value) ? change(value, counterpart) : value;
  };
  const fields = ["held_decisions", "agent_proposal", "earlier_proposals"].filter((field) => record[field]);
  const entries = fields.map((field) => [field, changed(record[field] ?? null, other[field])] as const);
  return { ...record, ...Object.fromEntries(entries) };
}

/** Ties the answers that came with a patch or were written by hand. */
export function withAnswersTied(record: JsonObject): JsonObject {
  return mapQuestions(record, {}, (question) =>
    answerText(question) === undefined ? question : tieAnswer(question),
  );
}

/** Masking a word changes a question's fingerprint, and not what it asks. */
export function keepAnswersThroughMasking(unmasked: JsonObject, masked: JsonObject): JsonObject {
  return mapQuestions(masked, unmasked, (question, before) =>
    question.answered_wording && answerText(before) !== undefined ? tieAnswer(question) : question,
  );
}

/** Without what a reader does not see: spacing, empty values, and `{"title": "A"}` for "A". */
function tidy(value: Json): Json | undefined {
  if (typeof value === "string") return evenlySpaced(value) || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => tidy(item) ?? null) : undefined;
  if (!isObject(value)) return value ?? undefined;
  const tidied = Object.fromEntries(entriesOf(value).map(([key, inner]) => [key, tidy(inner)]));
  const keys = entriesOf(tidied).map(([key]) => key);
  return keys.length === 1 && keys[0] === "title" ? tidied.title : tidied;
}
