import { groupBy } from "../../base/group.ts";
import {
  asList,
  asObject,
  entriesOf,
  forEachString,
  isObject,
  type Json,
  type JsonObject,
  own,
} from "../../base/json/value.ts";
import { foldProse, itemText, withoutKeys } from "../items.ts";
import {
  decisionKey,
  isAnswered,
  numberDecisions,
  numberedDecisions,
  withdrawnNumbers,
} from "../questions/decisions.ts";
import { ANSWER_KEYS, answerText, asDecision, storedAnswerText, wordingOf } from "../questions/wording.ts";
import {
  patchDecisions,
  patchProposal,
  type QuestionContext,
  restates,
  withEarlierProposal,
} from "./patch-questions.ts";
import { type PatchEvent, patchObject } from "./patch-values.ts";

/** Adds a patch to a record. No item is dropped, and an answer stays with the wording that was answered. */
export function applyPatch(
  record: JsonObject,
  given: JsonObject,
  context: QuestionContext = { events: [], elsewhere: [] },
): JsonObject {
  const patch = withoutCopiedAnswers(record, given, context.events);
  const { held_decisions: decisions, agent_proposal: proposal } = patch;
  const byRule = [
    ...(Array.isArray(decisions) && Array.isArray(record.held_decisions ?? []) ? ["held_decisions"] : []),
    ...(isObject(proposal) && isObject(record.agent_proposal) ? ["agent_proposal"] : []),
  ];
  let next = patchObject(record, withoutKeys(patch, byRule), [], context.events);
  if (byRule.includes("held_decisions")) {
    next.held_decisions = patchDecisions(numberedDecisions(record), asList(decisions), {
      ...context,
      elsewhere: [...context.elsewhere, ...withdrawnNumbers(record)],
    });
  }
  if (byRule.includes("agent_proposal")) next = patchProposal(next, asObject(proposal), context);
  return next;
}

/**
 * `record --replace`: each field that the patch names takes the patch's value whole, and null removes it. That can
 * drop a question, but it cannot move an answer to other words.
 */
export function replaceInRecord(record: JsonObject, given: JsonObject, context: QuestionContext): JsonObject {
  const patch = withoutCopiedAnswers(record, given, context.events);
  const replaced = entriesOf(patch).map(([key, value]) => [key, value ?? undefined] as const);
  const next = { ...record, ...Object.fromEntries(replaced) };
  if (Array.isArray(patch.held_decisions)) {
    next.held_decisions = replaceDecisions(numberedDecisions(record), patch.held_decisions, {
      ...context,
      elsewhere: [...context.elsewhere, ...withdrawnNumbers(record)],
    });
  }
  const [old, proposal] = [record.agent_proposal, patch.agent_proposal];
  if (isObject(proposal) && isObject(old) && isAnswered(old) && wordingOf(proposal) !== wordingOf(old)) {
    next.earlier_proposals = withEarlierProposal(next, old);
  }
  context.events.push(...droppedText(record, next, patch));
  return next;
}

function replaceDecisions(stored: Json[], items: Json[], { events, elsewhere }: QuestionContext): Json[] {
  const used = new Set(items.map(decisionKey));
  const byKey = new Map([...elsewhere, ...stored].map((old) => [decisionKey(old), old]));
  const byWording = new Map(stored.map((old) => [wordingOf(old), old]));
  const list = items.flatMap((item): Json[] => {
    const decision = isObject(item) ? item : { title: item };
    if (decisionKey(decision) === undefined) {
      const twin = byWording.get(wordingOf(decision));
      if (used.has(decisionKey(twin))) return [decision];
      used.add(decisionKey(twin));
      return [{ ...decision, id: asObject(twin).id }];
    }
    const old = byKey.get(decisionKey(decision));
    if (old === undefined || wordingOf(old) === wordingOf(decision)) return [decision];
    if (!stored.includes(old)) return [{ ...decision, id: undefined }];
    if (!isAnswered(old)) return [decision];
    // The question may have been given its new number by an earlier run of this very patch.
    const twin = byWording.get(wordingOf(decision));
    const id = used.has(decisionKey(twin)) ? undefined : asObject(twin).id;
    const text = `${decisionKey(old)?.toUpperCase()} keeps the wording that was answered. The new question has another number.`;
    events.push({ kind: "notice", text });
    return [old, id !== undefined && answerText(twin) ? (twin ?? null) : { ...decision, id }];
  });
  return numberDecisions(list, [...stored, ...elsewhere]);
}

/** Each text that a replaced field held, and holds no longer. */
function droppedText(before: JsonObject, after: JsonObject, patch: JsonObject): PatchEvent[] {
  return entriesOf(patch).flatMap(([field]) => {
    const kept = new Set<string>();
    const moved = field === "agent_proposal" ? after.earlier_proposals : undefined;
    forEachString([own(after, field) ?? null, moved ?? null], (text) => kept.add(text));
    const dropped: PatchEvent[] = [];
    forEachString(own(before, field), (old, path) => {
      if (old !== "" && !kept.has(old)) dropped.push({ kind: "replaced", path: [field, ...path], old });
    });
    return dropped;
  });
}

/**
 * A patch is often an edited copy of the record, and then an old answer comes along with new wording. This takes out
 * each answer that the same number or title, or an earlier proposal, has for other words.
 */
function withoutCopiedAnswers(record: JsonObject, patch: JsonObject, events: PatchEvent[]): JsonObject {
  const clean = (question: Json, sources: Json[]): Json => {
    const text = storedAnswerText(question);
    if (!isObject(question) || text === undefined) return question;
    const answered = sources.filter(isObject).filter((old) => storedAnswerText(old) === text);
    if (answered.length === 0 || answered.some((old) => restates(question, old))) return question;
    events.push({ kind: "copied-answer", question: itemText(asDecision(question)) });
    return withoutKeys(question, ANSWER_KEYS);
  };
  const { held_decisions: decisions, agent_proposal: proposal } = patch;
  const stored = numberedDecisions(record).filter(isObject);
  const titleOf = (item: Json): string => foldProse(itemText(item));
  const [byKey, byTitle] = [groupBy(stored, decisionKey), groupBy(stored, titleOf)];
  const sourcesOf = (item: Json): Json[] => {
    const key = decisionKey(item);
    return (key === undefined ? byTitle.get(titleOf(item)) : byKey.get(key)) ?? [];
  };
  return {
    ...patch,
    held_decisions: Array.isArray(decisions)
      ? decisions.map((item) => clean(item, sourcesOf(item)))
      : decisions,
    agent_proposal:
      proposal && clean(proposal, [record.agent_proposal ?? null, ...asList(record.earlier_proposals)]),
  };
}
