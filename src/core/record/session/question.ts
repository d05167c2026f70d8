import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, isObject, type Json } from "../../base/json/value.ts";
import { itemText, withoutKeys } from "../items.ts";
import { isAnswered, numberedDecisions, waitingProposal } from "../questions/decisions.ts";
import { optionLabels } from "../questions/option-labels.ts";
import { type StoredWait, waitOf } from "../questions/wait.ts";
import { asDecision, questionFingerprint, storedAnswerText } from "../questions/wording.ts";
import { type Detail, entriesIn, type Item, inWords, toItem, wordsIfAny } from "./item.ts";
import type { StoredFields } from "./stored.ts";

/** What `decide` calls the proposal. */
export const PROPOSAL = "proposal";
export const EARLIER_PROPOSAL = "earlier proposal";

/** A held decision or a proposal, as far as a row of a list tells it. */
export interface QuestionSummary {
  readonly kind: "decision" | "proposal";
  /** What `decide` calls it: H1, H2 and so on, or "proposal". */
  readonly name: string;
  readonly text: string;
  /** Who should answer. */
  readonly from?: string;
  readonly options: readonly { readonly text: string }[];
}

export interface QuestionOption {
  /** What a reply may call it: 1, 2 and so on, or A, B where the options are numbers themselves. */
  readonly label: string;
  readonly text: string;
  readonly details: readonly Detail[];
}

export interface SignedText {
  readonly text: string;
  readonly by?: string;
  readonly at?: string;
}

export interface Question extends QuestionSummary {
  readonly options: readonly QuestionOption[];
  /** All else that bears on the answer: the description, the recommendation, the scopes, unfamiliar keys. */
  readonly details: readonly Detail[];
  readonly answer?: SignedText;
  /** The answers to this same wording that `answer` has replaced, oldest first. */
  readonly earlierAnswers: readonly SignedText[];
  /** What people asked about the question before they would answer it, and what its agent replied. */
  readonly askedBack: readonly (SignedText & { readonly reply?: SignedText })[];
  /** Stands for its wording, whatever its name. */
  readonly fingerprint: string;
  /** Set where the question is an agent's own prompt, which the tool has forwarded. */
  readonly wait?: StoredWait;
  /** The whole question as a list item. */
  readonly item: Item;
}

export interface ForwardedWait extends Question {
  readonly wait: StoredWait;
  readonly isWithdrawn: boolean;
}

interface Asked {
  kind: Question["kind"];
  name: string;
  value: Json;
}

const nameOrWords = (value: Json): string => toItem(value).name || inWords(value);

function heldDecisions({ held_decisions, withdrawn_decisions }: StoredFields): Asked[] {
  if (held_decisions == null) return [];
  // Numbered before blank entries are dropped, since `decide` counts those too.
  const numbered = numberedDecisions({ held_decisions: [held_decisions].flat(), withdrawn_decisions });
  return entriesIn(numbered).map((value) => ({ kind: "decision", name: inWords(asObject(value).id), value }));
}

const proposed = (name: string, value: Json): Asked => ({ kind: "proposal", name, value: asDecision(value) });

function waitingIn(record: StoredFields): Asked[] {
  const proposal = waitingProposal(record);
  const decisions = heldDecisions(record).filter(({ value }) => !isAnswered(value));
  return proposal ? [...decisions, proposed(PROPOSAL, proposal)] : decisions;
}

function summarise({ kind, name, value }: Asked): QuestionSummary {
  const { decision_needed_from, options } = asObject(value);
  return {
    kind,
    name,
    text: isObject(value) ? itemText(value) : inWords(value),
    from: asText(decision_needed_from),
    options: entriesIn(asList(options)).map((option) => ({ text: nameOrWords(option) })),
  };
}

function toSignedText(value: Json | undefined): SignedText {
  const { text = value, by, at } = asObject(value);
  return { text: inWords(text), by: wordsIfAny(by), at: wordsIfAny(at) };
}

function toQuestion(asked: Asked): Question {
  const summary = summarise(asked);
  const stored = asObject(asked.value);
  const { options, answer, earlier_answers, asked_back } = stored;
  const answered = isAnswered(stored);
  const isForOtherWords = (given: Json): boolean => !answered || asObject(given).wording != null;
  const wait = waitOf(stored);
  const hidden = [
    "answered_wording",
    ...(wait ? ["wait"] : []),
    ...(!answered && storedAnswerText(stored) ? ["answer"] : []),
  ];
  const request = wait?.quote && wait.quote !== summary.text ? [{ key: "quote", words: wait.quote }] : [];
  const item = toItem(isObject(asked.value) ? withoutKeys(stored, hidden) : asked.value);
  const placed = [
    ...hidden,
    ...["options", "earlier_answers", "asked_back"].filter((key) => Array.isArray(stored[key])),
    ...(summary.from ? ["decision_needed_from"] : []),
    ...(answered ? ["answer"] : []),
  ];
  const labels = optionLabels(summary.options.map(({ text }) => text));
  return {
    ...summary,
    options: entriesIn(asList(options)).map((option, at) => {
      const { name, details } = toItem(option);
      return { label: labels[at] ?? "", text: nameOrWords(option), details: name ? details : [] };
    }),
    details: [
      ...toItem(withoutKeys(stored, placed)).details.filter(({ words }) => words !== summary.text),
      ...request,
    ],
    answer: answered ? toSignedText(answer) : undefined,
    earlierAnswers: entriesIn(asList(earlier_answers))
      .filter((given) => !isForOtherWords(given))
      .map(toSignedText),
    askedBack: entriesIn(asList(asked_back)).map((entry) => {
      const { reply } = asObject(entry);
      return { ...toSignedText(entry), reply: wordsIfAny(reply) ? toSignedText(reply) : undefined };
    }),
    fingerprint: questionFingerprint(asked.value),
    wait,
    item: { ...item, details: [...item.details, ...request], id: asked.name || undefined },
  };
}

export const summariseWaiting = (record: StoredFields): QuestionSummary[] => waitingIn(record).map(summarise);

export const waitingQuestions = (record: StoredFields): Question[] => waitingIn(record).map(toQuestion);

/** Held decisions, then the proposals from the oldest to the present one. */
export function answeredQuestions(record: StoredFields): Question[] {
  const { agent_proposal = null, earlier_proposals } = record;
  return [
    ...heldDecisions(record).filter(({ value }) => isAnswered(value)),
    ...entriesIn(earlier_proposals).map((value) => proposed(EARLIER_PROPOSAL, value)),
    ...(isAnswered(agent_proposal) ? [proposed(PROPOSAL, agent_proposal)] : []),
  ].map(toQuestion);
}

/** Every wait that was forwarded, also those that were withdrawn since, which no other view shows. */
export function forwardedWaits({ held_decisions, withdrawn_decisions }: StoredFields): ForwardedWait[] {
  return [...asList(withdrawn_decisions), ...asList(held_decisions)].flatMap((value) => {
    const wait = waitOf(value);
    if (!wait) return [];
    const { id, withdrawn } = asObject(value);
    return {
      ...toQuestion({ kind: "decision", name: inWords(id), value }),
      wait,
      isWithdrawn: Boolean(withdrawn),
    };
  });
}

export function lastAnswerTime({
  held_decisions,
  earlier_proposals,
  agent_proposal,
}: StoredFields): number | undefined {
  const times = [held_decisions, earlier_proposals, agent_proposal]
    .flat()
    .flatMap((question) => timeOf(asObject(asObject(question).answer).at) ?? []);
  return times.length > 0 ? times.reduce((latest, time) => Math.max(latest, time)) : undefined;
}
