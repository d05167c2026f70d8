import { LedgerError } from "../../base/errors.ts";
import { asObject, asText, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { quoteBareReferences } from "../../text/references/references.ts";
import { maskText } from "../../text/secrets/mask.ts";
import { itemText } from "../items.ts";
import {
  decisionKey,
  nextDecisionId,
  numberedDecisions,
  numberedWaiting,
  replaceAnswer,
  waitingProposal,
  waitsForAnswer,
} from "./decisions.ts";
import { answerText, asDecision } from "./wording.ts";

/** The names that `decide` takes for what still waits. */
export function waitingNames(record: JsonObject): string[] {
  const decisions = numberedWaiting(record);
  return [
    ...decisions.map((one) => asText(asObject(one).id) ?? ""),
    ...(waitingProposal(record) ? ["proposal"] : []),
  ];
}

/** Equal for the ways to type one question's name: H1, h1 and 1. */
export function questionKey(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase().replace(/^\d+$/, "h$&");
}

/** A person's words, with a bare `#n` in backticks. Masked first, since those could split a secret that holds a `#`. */
export const storedWords = (text: string): string => quoteBareReferences(maskText(text));

/** An answer in a patch is a person's words too, so a bare `#n` in it is put in backticks and not refused. */
export function withQuotedAnswers(patch: JsonObject): JsonObject {
  const quoted = (question: Json): Json => {
    const text = answerText(question);
    if (!isObject(question) || text === undefined || quoteBareReferences(text) === text) return question;
    const { answer } = question;
    return {
      ...question,
      answer: isObject(answer) ? { ...answer, text: storedWords(text) } : storedWords(text),
    };
  };
  const { held_decisions: held, agent_proposal: proposal } = patch;
  return {
    ...patch,
    ...(Array.isArray(held) && { held_decisions: held.map(quoted) }),
    ...(proposal && { agent_proposal: quoted(proposal) }),
  };
}

/** Changes one held decision, or the proposal. */
export function changeQuestion(
  record: JsonObject,
  name: string,
  change: (question: JsonObject) => JsonObject,
): JsonObject {
  if (isProposal(record, name)) return { ...record, agent_proposal: change(asObject(record.agent_proposal)) };
  const decisions = numberedDecisions(record);
  const at = decisionAt(decisions, name);
  return { ...record, held_decisions: decisions.with(at, change(asObject(decisions[at]))) };
}

export function withAnswer(record: JsonObject, name: string, answer: JsonObject): JsonObject {
  return releaseHold(changeQuestion(record, name, (question) => replaceAnswer(question, answer)));
}

/** Moves a question to `withdrawn_decisions`, where it keeps its number. */
export function withoutQuestion(record: JsonObject, name: string, withdrawn: JsonObject): JsonObject {
  const decisions = numberedDecisions(record);
  const at = isProposal(record, name) ? undefined : decisionAt(decisions, name);
  const question =
    at === undefined
      ? { ...asDecision(record.agent_proposal ?? null), id: nextDecisionId(record) }
      : decisions[at];
  return releaseHold({
    ...record,
    ...(at === undefined ? { agent_proposal: undefined } : { held_decisions: decisions.toSpliced(at, 1) }),
    withdrawn_decisions: [record.withdrawn_decisions ?? [], { ...asObject(question), withdrawn }].flat(),
  });
}

const isProposal = (record: JsonObject, name: string): boolean =>
  questionKey(name) === "proposal" && isObject(record.agent_proposal);

function decisionAt(decisions: Json[], name: string): number {
  const matches = decisions.filter((one) => questionKey(decisionKey(one) ?? "") === questionKey(name));
  if (matches.length === 1) return decisions.indexOf(matches[0] ?? null);
  const titles = matches.map((one) => `"${itemText(one)}"`).join(" and ");
  throw new LedgerError("ambiguous", `${name} is the id of ${titles || "no decision"}.`, {
    hint: "Give each its own id in the record's file.",
  });
}

const releaseHold = (record: JsonObject): JsonObject =>
  record.status === "held" && !waitsForAnswer(record) ? { ...record, status: "in_progress" } : record;
