import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { answerText, storedAnswerText, tieAnswer } from "./wording.ts";

export function isAnswered(question: Json | undefined): boolean {
  return answerText(question) !== undefined;
}

/** Ids of decisions that differ only in letter case are one id. */
export function decisionKey(decision: Json | undefined): string | undefined {
  return asText(asObject(decision).id)?.toLowerCase();
}

/** Puts an answer in place, whole, and keeps the one that was there. */
export function replaceAnswer(question: JsonObject, answer: Json): JsonObject {
  if (storedAnswerText(question) === undefined) return tieAnswer({ ...question, answer });
  const earlier = [...asList(question.earlier_answers), question.answer ?? null];
  // Answers from before a rewording are marked, so that nobody reads them as replies to the present words.
  const marked = (old: Json): Json => ({
    wording: question.answered_wording,
    ...(isObject(old) ? old : { text: old }),
  });
  return tieAnswer({
    ...question,
    answer,
    earlier_answers: isAnswered(question) ? earlier : earlier.map(marked),
  });
}

export function waitingDecisions(record: JsonObject): Json[] {
  return asList(record.held_decisions).filter((decision) => !isAnswered(decision));
}

export function waitingProposal(record: JsonObject): JsonObject | undefined {
  const proposal = asObject(record.agent_proposal);
  const saysSomething = asText(proposal.recommendation) ?? asText(proposal.key_insight);
  return saysSomething && !isAnswered(proposal) ? proposal : undefined;
}

export function highestNumber(decisions: Json[]): number {
  const numberOf = (decision: Json): number =>
    Number(/^H(\d{1,9})$/i.exec(asText(asObject(decision).id) ?? "")?.[1] ?? 0);
  return decisions.reduce<number>((highest, decision) => Math.max(highest, numberOf(decision)), 0);
}

/** Gives each decision without an id the next H number, so that it can be answered by name. It skips the numbers of `others`. */
export function numberDecisions(decisions: Json[], others: Json[] = []): Json[] {
  let last = highestNumber([...decisions, ...others]);
  return decisions.map((decision) => {
    if (typeof decision === "string") return { id: `H${++last}`, title: decision };
    return isObject(decision) && !decision.id ? { ...decision, id: `H${++last}` } : decision;
  });
}

/** The record's decisions, each under the name that `decide` takes. */
export function numberedDecisions({ held_decisions, withdrawn_decisions }: JsonObject): Json[] {
  return numberDecisions(asList(held_decisions), asList(withdrawn_decisions));
}

export function numberedWaiting(record: JsonObject): Json[] {
  return numberedDecisions(record).filter((decision) => !isAnswered(decision));
}

/** Only the ids of the withdrawn decisions, whose numbers are never given again. */
export function withdrawnNumbers({ withdrawn_decisions }: JsonObject): Json[] {
  return asList(withdrawn_decisions).map((decision) => ({ id: asObject(decision).id }));
}

export function nextDecisionId(record: JsonObject): string {
  return `H${highestNumber([...numberedDecisions(record), ...withdrawnNumbers(record)]) + 1}`;
}

export function waitsForAnswer(record: JsonObject): boolean {
  return waitingDecisions(record).length > 0 || waitingProposal(record) !== undefined;
}
