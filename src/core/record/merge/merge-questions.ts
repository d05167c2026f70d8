import { groupBy } from "../../base/group.ts";
import {
  asList,
  asObject,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
} from "../../base/json/value.ts";
import { withoutKeys } from "../items.ts";
import {
  decisionKey,
  highestNumber,
  isAnswered,
  numberDecisions,
  numberedDecisions,
  replaceAnswer,
} from "../questions/decisions.ts";
import { waitOf } from "../questions/wait.ts";
import { answerText, asDecision, isOtherProposal, wordingOf } from "../questions/wording.ts";
import { lineUp, mergeObjects, type Pairing, type SettleClash, type Sides } from "./merge-values.ts";

// A question can be renumbered, reworded, or moved from `agent_proposal` to one of the lists, and each side may have
// done another of these. So these fields are merged together, and a question is followed by its wording.

/** Oldest first: where one wording was asked twice, the first asking pairs with the first. */
const QUESTION_FIELDS = [
  "earlier_proposals",
  "withdrawn_decisions",
  "held_decisions",
  "agent_proposal",
] as const;
type Field = (typeof QUESTION_FIELDS)[number];

const isNumbered = (field: Field | undefined): boolean =>
  field === "held_decisions" || field === "withdrawn_decisions";

interface QuestionVersion {
  field: Field;
  value: JsonObject;
  wording: string;
}

type Versions = Partial<Sides<QuestionVersion>>;

/** One question of the merged record. */
interface Placed extends Versions {
  field: Field;
  id?: Json;
  /** It is a rewording that was split from an answered question. The answered one keeps the number. */
  needsNumber?: boolean;
}

/** The merged question fields. Nothing, where one has a shape that the schema refuses: the plain merge keeps that. */
export function mergeQuestions(records: Sides<JsonObject>, settle: SettleClash): JsonObject | undefined {
  const [base, pushed, local] = [fieldsOf(records.base), fieldsOf(records.pushed), fieldsOf(records.local)];
  if (sameJson(pushed, local) || sameJson(base, local)) return pushed;
  if (sameJson(base, pushed)) return local;
  if (![pushed, local].every(isWellFormed)) return undefined;

  const sides = { base: questionsOf(base), pushed: questionsOf(pushed), local: questionsOf(local) };
  const placed = lineUp(sides, pairWithBase, pairAdded)
    .filter((versions) => !wasRemoved(versions))
    .flatMap(splitByWording);
  keepOneProposal(placed);
  giveNumbers(
    placed.filter(({ field }) => isNumbered(field)),
    highestNumber(
      Object.values(sides).flatMap((side) =>
        side.filter(({ field }) => isNumbered(field)).map(({ value }) => value),
      ),
    ),
  );

  const merged = (field: Field): JsonObject[] =>
    placed
      .filter((question) => question.field === field)
      .map((question, index) =>
        mergeQuestion(question, field === "agent_proposal" ? [field] : [field, index], settle),
      );
  const list = (field: Field): Json | undefined => {
    const questions = merged(field);
    return questions.length > 0 || pushed[field] ? questions : undefined;
  };
  return {
    held_decisions: list("held_decisions"),
    withdrawn_decisions: list("withdrawn_decisions"),
    agent_proposal: merged("agent_proposal")[0],
    earlier_proposals: list("earlier_proposals"),
  };
}

function fieldsOf(record: JsonObject): JsonObject {
  return Object.fromEntries(QUESTION_FIELDS.map((field) => [field, record[field]]));
}

function isWellFormed(record: JsonObject): boolean {
  const { held_decisions, withdrawn_decisions, agent_proposal, earlier_proposals } = record;
  const isListOfObjects = (list: Json): boolean => Array.isArray(list) && list.every(isObject);
  return (
    Array.isArray(held_decisions ?? []) &&
    isListOfObjects(numberDecisions(asList(held_decisions))) &&
    isListOfObjects(withdrawn_decisions ?? []) &&
    isListOfObjects(earlier_proposals ?? []) &&
    isObject(agent_proposal ?? {})
  );
}

function questionsOf(record: JsonObject): QuestionVersion[] {
  const lists = {
    earlier_proposals: asList(record.earlier_proposals),
    withdrawn_decisions: asList(record.withdrawn_decisions),
    held_decisions: numberedDecisions(record),
    agent_proposal: [record.agent_proposal ?? null],
  };
  return QUESTION_FIELDS.flatMap((field) =>
    lists[field].filter(isObject).map((value) => ({ field, value, wording: wordingOf(value) })),
  );
}

type KeyOf = (question: QuestionVersion) => string | undefined;

const numberOf: KeyOf = ({ field, value }) => (isNumbered(field) ? decisionKey(value) : undefined);
const BY_WORDING: KeyOf[] = [
  (question) => numberOf(question) && `${numberOf(question)} ${question.wording}`,
  ({ value, wording }) => answerText(value) && `${answerText(value)} ${wording}`,
  ({ wording }) => wording,
];

/** Pairs by each key in turn. Two proposals that are left over are one, unless they recommend different things. */
const pairBy =
  (keys: KeyOf[]): Pairing<QuestionVersion> =>
  (questions, others) => {
    const pairs: (number | undefined)[] = questions.map(() => undefined);
    const free = new Map(others.entries());
    const isProposal: KeyOf = ({ field }) => (field === "agent_proposal" ? field : undefined);
    for (const keyOf of [...keys, isProposal]) {
      const groups = groupBy(free, ([, other]) => keyOf(other));
      questions.forEach((question, at) => {
        const [index, other] = (pairs[at] === undefined && groups.get(keyOf(question) ?? "")?.shift()) || [];
        if (index === undefined || !other) return;
        if (keyOf === isProposal && isOtherProposal(question.value, other.value)) return;
        pairs[at] = index;
        free.delete(index);
      });
    }
    return pairs;
  };

// Each machine counts by itself, so a number shows that a question was reworded, but not that two new ones are one.
const pairWithBase = pairBy([...BY_WORDING, numberOf]);
const pairAdded = pairBy(BY_WORDING);

/** One side dropped it, and the other left it as it was. */
function wasRemoved({ base, pushed, local }: Versions): boolean {
  const content = ({ value }: QuestionVersion): JsonObject => withoutKeys(value, ["id"]);
  const left = pushed && local ? undefined : (pushed ?? local);
  return base !== undefined && left !== undefined && sameJson(content(base), content(left));
}

/** Where the sides' wordings differ and one was answered or withdrawn, they are two questions, and each stays whole. */
function splitByWording({ base, pushed, local }: Versions): Placed[] {
  const sides = [pushed, local].filter((side) => side !== undefined);
  const isAsInBase = ({ field, wording, value }: QuestionVersion): boolean =>
    wording === base?.wording &&
    sameJson(value.answer, base.value.answer) &&
    (field !== "withdrawn_decisions" || field === base.field);
  const id = (isNumbered(pushed?.field) ? pushed : local)?.value.id;
  const isSettled = ({ field, value }: QuestionVersion): boolean =>
    isAnswered(value) || field === "withdrawn_decisions";
  if (
    !pushed ||
    !local ||
    pushed.wording === local.wording ||
    !sides.some(isSettled) ||
    sides.some(isAsInBase)
  ) {
    return [{ base, pushed, local, id, field: fieldOf(sides) }];
  }
  const parts: [Placed, Placed] = [
    { pushed, id, field: pushed.field },
    { local, id, field: local.field },
  ];
  const [answered, other] = isSettled(pushed) ? parts : [parts[1], parts[0]];
  return [answered, { ...other, needsNumber: isNumbered(answered.field) }];
}

/** A question that either side has moved stays moved, except that an answer outweighs a withdrawal. */
function fieldOf(sides: QuestionVersion[]): Field {
  const isIn = (field: Field): boolean => sides.some((side) => side.field === field);
  if (isIn("withdrawn_decisions")) {
    return sides.some(({ value }) => isAnswered(value)) ? "held_decisions" : "withdrawn_decisions";
  }
  return (["held_decisions", "earlier_proposals"] as const).find(isIn) ?? "agent_proposal";
}

/** Only one proposal can be `agent_proposal`: an unanswered one, and of two such the pushed one. The other moves to a list. */
function keepOneProposal(placed: Placed[]): void {
  const hasAnswer = ({ pushed, local }: Placed): boolean =>
    isAnswered(pushed?.value) || isAnswered(local?.value);
  const proposals = placed.filter(({ field }) => field === "agent_proposal");
  const kept = proposals.find((proposal) => !hasAnswer(proposal)) ?? proposals[0];
  for (const proposal of proposals.filter((one) => one !== kept)) {
    proposal.field = hasAnswer(proposal) ? "earlier_proposals" : "held_decisions";
  }
}

/** A number that has been pushed stays. An unpushed decision whose number is taken gets the next one. */
function giveNumbers(decisions: Placed[], highest: number): void {
  let last = highest;
  const wasPushed = ({ pushed, needsNumber }: Placed): boolean => isNumbered(pushed?.field) && !needsNumber;
  const taken = new Set(decisions.filter(wasPushed).map(({ id }) => decisionKey({ id })));
  for (const decision of decisions.filter((one) => !wasPushed(one))) {
    const key = decisionKey({ id: decision.id });
    if (key === undefined || taken.has(key) || decision.needsNumber) decision.id = `H${++last}`;
    taken.add(decisionKey({ id: decision.id }));
  }
}

function mergeQuestion(
  { base, pushed, local, field, id }: Placed,
  path: Path,
  settle: SettleClash,
): JsonObject {
  const valueOf = (side: QuestionVersion | undefined): JsonObject | undefined => {
    if (!side || !isNumbered(field)) return side?.value;
    const value = isNumbered(side.field) ? side.value : asDecision(side.value);
    return { ...(field === "held_decisions" ? withoutKeys(value, ["withdrawn"]) : value), id };
  };
  const [old = {}, theirs, ours] = [base, pushed, local].map(valueOf);
  if (!theirs || !ours) return theirs ?? ours ?? {};
  const rest = (question: JsonObject): JsonObject =>
    withoutKeys(question, ["answer", "options", "withdrawn"]);
  const sides = { base: old, pushed: theirs, local: ours };
  // The agent has acted on what was typed in its pane, so a reply that crossed it on the way is only kept.
  if (waitOf(ours)?.answeredInPane && isAnswered(theirs) && !waitOf(theirs)?.answeredInPane) {
    return {
      ...replaceAnswer(theirs, ours.answer ?? null),
      wait: { ...asObject(ours.wait), undelivered: "moved-on" },
    };
  }
  return {
    ...mergeObjects({ base: rest(old), pushed: rest(theirs), local: rest(ours) }, path, settle),
    options: mergeOptions(sides, [...path, "options"], settle),
    answer: mergeAnswers(sides, [...path, "answer"], settle),
    withdrawn: theirs.withdrawn ?? ours.withdrawn,
  };
}

/** Options are merged whole: a mix of two lists is a question that nobody asked. */
function mergeOptions(
  { base, pushed, local }: Sides<JsonObject>,
  path: Path,
  settle: SettleClash,
): Json | undefined {
  const isSame = (a: JsonObject, b: JsonObject): boolean =>
    wordingOf({ options: a.options }) === wordingOf({ options: b.options });
  if (isSame(base, local) || isSame(pushed, local)) return pushed.options;
  if (isSame(base, pushed) || pushed.options == null) return local.options;
  return local.options == null ? pushed.options : settle(path, pushed.options, local.options);
}

/** An answer is merged whole, so that its words stay with their signer. */
function mergeAnswers(
  { base, pushed, local }: Sides<JsonObject>,
  path: Path,
  settle: SettleClash,
): Json | undefined {
  if (sameJson(base.answer, local.answer)) return pushed.answer;
  if (sameJson(base.answer, pushed.answer) || !isAnswered(pushed)) return local.answer;
  if (!isAnswered(local) || answerText(pushed) === answerText(local)) return pushed.answer;
  return settle(path, pushed.answer ?? null, local.answer ?? null);
}
