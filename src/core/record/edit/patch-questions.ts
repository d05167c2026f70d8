import { groupBy } from "../../base/group.ts";
import {
  asList,
  asObject,
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  type Path,
} from "../../base/json/value.ts";
import { foldProse, itemText, nameOf, proseDiffers, withoutKeys } from "../items.ts";
import {
  decisionKey,
  isAnswered,
  numberDecisions,
  numberedDecisions,
  replaceAnswer,
  withdrawnNumbers,
} from "../questions/decisions.ts";
import { waitOf } from "../questions/wait.ts";
import {
  ANSWER_KEYS,
  answerText,
  asDecision,
  isOtherProposal,
  isWordingKey,
  wordingOf,
} from "../questions/wording.ts";
import { type PatchEvent, patchObject, withStoredTitle } from "./patch-values.ts";

/** Of the decisions that share a title, only the latest are compared, so that a huge list cannot take quadratic time. */
const MAX_CANDIDATES = 20;

export interface QuestionContext {
  events: PatchEvent[];
  /** The session's held decisions on another branch, whose numbers are taken. */
  elsewhere: Json[];
}

/** Adds a decision under the next free number, and gives that number. */
export function holdDecision(
  record: JsonObject,
  decision: JsonObject,
  elsewhere: Json[],
): [JsonObject, string] {
  const taken = [...elsewhere, ...withdrawnNumbers(record)];
  const held_decisions = numberDecisions(
    [...numberedDecisions(record), withoutKeys(decision, ["id"])],
    taken,
  );
  return [{ ...record, held_decisions }, idOf(held_decisions.at(-1))];
}

/** The field is free in form, so a value that is no list is kept as the first item. */
export function withEarlierProposal({ earlier_proposals }: JsonObject, proposal: JsonObject): Json[] {
  return [earlier_proposals ?? [], proposal].flat();
}

const idOf = (decision: Json | undefined): string => asText(asObject(decision).id) ?? "";

/** In a patch, null and the empty string mean "leave this as it is". */
function stated(item: Json): JsonObject {
  if (!isObject(item)) return { title: item };
  return Object.fromEntries(entriesOf(item).filter(([, value]) => value !== null && value !== ""));
}

/** True when every part of the wording that `given` states is as `old` has it. */
export function restates(given: JsonObject, old: JsonObject): boolean {
  return wordingOf({ ...old, ...withStoredTitle(given, old) }) === wordingOf(old);
}

/** An answer is never merged with another, which would leave one person's words under another's name. */
function update(old: JsonObject, given: JsonObject, path: Path, events: PatchEvent[]): JsonObject {
  const unchanged = restates(given, old) ? Object.keys(given).filter((key) => isWordingKey(old, key)) : [];
  const fields = withoutKeys(withStoredTitle(given, old), ["id", "answer", "answered_wording", ...unchanged]);
  const next = patchObject(withoutOutdatedOptions(old, fields, path, events), fields, path, events);
  const [before, text] = [answerText(old), answerText(given)];
  const isOutdated = asList(old.earlier_answers).some((answer) => answerText({ answer }) === text);
  if (text === undefined || text === before || (before !== undefined && isOutdated)) return next;
  if (before !== undefined) events.push({ kind: "replaced", path: [...path, "answer"], old: before });
  return replaceAnswer(next, given.answer ?? null);
}

/** Options are offered together, so new ones replace the old, and with them what was recommended among the old. */
function withoutOutdatedOptions(
  old: JsonObject,
  given: JsonObject,
  path: Path,
  events: PatchEvent[],
): JsonObject {
  const offered = optionsOf(given);
  if (offered.length === 0) return old;
  const dropped = asList(old.options).filter((option) => !offered.includes(foldProse(itemText(option))));
  for (const option of dropped) {
    events.push({ kind: "replaced", path: [...path, "options"], old: itemText(option) });
  }
  // A proposal's recommendation is its headline.
  const isAdviceOutdated = dropped.length > 0 && path[0] === "held_decisions";
  return withoutKeys(old, isAdviceOutdated ? ["options", "recommendation"] : ["options"]);
}

const optionsOf = ({ options }: JsonObject): string[] =>
  asList(options).map((option) => foldProse(itemText(option)));

/** `stored` are numbered already. */
export function patchDecisions(
  stored: Json[],
  items: Json[],
  { events, elsewhere }: QuestionContext,
): Json[] {
  const list = [...stored];
  // A forwarded wait is the harness's own prompt, which no patch can make, reword or answer.
  const decisions = list.filter(isObject).filter((one) => !waitOf(one));
  const taken = new Set([...list, ...elsewhere].map(decisionKey));
  const given = items.filter((item) => !waitOf(item)).map(stated);
  const targets = findDecisions(given, decisions, taken);
  const explanations = new Map<number, string>();

  given.forEach((item, at) => {
    const old = targets[at];
    if (old && (restates(item, old) || (!isAnswered(old) && !mayBeOtherDecision(item, old)))) {
      const index = list.indexOf(old);
      list[index] = update(old, item, ["held_decisions", index], events);
      if (isAnswered(old) && !isAnswered(item) && item.id === undefined) {
        const text = `${idOf(old)} has been answered already. To ask it again, give it an id that is not in use.`;
        events.push({ kind: "notice", text });
      }
      return;
    }
    const isRewording = old && isAnswered(old) && !proseDiffers(nameOf(item), nameOf(old));
    const added = isRewording ? { ...withoutKeys(old, ["id", ...ANSWER_KEYS]), ...item } : item;
    const twin = elsewhere.find((other) => wordingOf(other) === wordingOf(added));
    const isIdFree = item.id !== undefined && !taken.has(decisionKey(item));
    const isTwinFree = twin !== undefined && !list.some((one) => decisionKey(one) === decisionKey(twin));
    if (old && isAnswered(old)) {
      explanations.set(list.length, `${idOf(old)} keeps the wording that was answered.`);
    } else if (old) explanations.set(list.length, `The patch may not mean ${idOf(old)}, so both are kept.`);
    else if (item.id !== undefined && !isIdFree && !isTwinFree) {
      explanations.set(list.length, `${idOf(item)} is another question's number.`);
    }
    list.push({ ...added, id: isIdFree ? item.id : isTwinFree ? idOf(twin) : undefined });
    taken.add(decisionKey(list.at(-1)));
  });

  const numbered = numberDecisions(list, elsewhere);
  for (const [index, why] of explanations) {
    events.push({ kind: "notice", text: `${why} The new question is ${idOf(numbered[index])}.` });
  }
  return numbered;
}

/** Matches each item of a patch to a stored decision. Items that repeat one unchanged are matched first. */
function findDecisions(
  given: JsonObject[],
  decisions: JsonObject[],
  taken: Set<string | undefined>,
): (JsonObject | undefined)[] {
  const titleOf = (question: JsonObject): string => foldProse(nameOf(question) ?? wordingOf(question));
  const [byKey, byTitle] = [groupBy(decisions, decisionKey), groupBy(decisions, titleOf)];
  const byWording = groupBy(decisions, wordingOf);
  const latest = (group: JsonObject[] = []): JsonObject[] => group.slice(-MAX_CANDIDATES).reverse();
  const leads = given.map((item) => {
    const key = decisionKey(item);
    // An id that is not in use asks a new question, even in old words.
    if (key !== undefined && !taken.has(key)) return { item, numbered: [], twins: [], namesakes: [] };
    const numbered = latest(byKey.get(key ?? ""));
    // The writer may still use a number that its question has since lost, so the title is followed too.
    const titled = nameOf(item) === undefined ? (numbered[0] ?? item) : item;
    return {
      item,
      numbered,
      twins: latest(byWording.get(wordingOf(item))),
      namesakes: latest(byTitle.get(titleOf(titled))),
    };
  });

  const targets: (JsonObject | undefined)[] = given.map(() => undefined);
  const free = new Set(decisions);
  const pairBy = (candidatesOf: (lead: (typeof leads)[number]) => JsonObject[]): void =>
    leads.forEach((lead, at) => {
      const target = targets[at] ?? candidatesOf(lead).find((old) => free.has(old));
      targets[at] = target;
      if (target) free.delete(target);
    });
  pairBy(({ item, numbered }) => numbered.filter((old) => restates(item, old)));
  pairBy(({ twins }) => twins);
  pairBy(({ item, namesakes }) => namesakes.filter((old) => restates(item, old)));
  pairBy(({ numbered, namesakes }) => numbered.filter((old) => namesakes.includes(old) && !isAnswered(old)));
  pairBy(({ numbered, namesakes }) => [
    ...namesakes.filter((old) => !isAnswered(old)),
    ...numbered,
    ...namesakes,
  ]);
  return targets;
}

/** A waiting decision is reworded by its number. A title alone only adds to one, and other options make another question. */
function mayBeOtherDecision(item: JsonObject, old: JsonObject): boolean {
  const [offered, stored] = [optionsOf(item), optionsOf(old)];
  const offersOthers =
    offered.length > 0 && stored.length > 0 && !offered.some((option) => stored.includes(option));
  if (decisionKey(item) === decisionKey(old)) return offersOthers && proseDiffers(nameOf(item), nameOf(old));
  return offersOthers || proseDiffers(item.description, old.description);
}

export function patchProposal(
  record: JsonObject,
  item: JsonObject,
  { events, elsewhere }: QuestionContext,
): JsonObject {
  const [old, given] = [asObject(record.agent_proposal), stated(item)];
  const isOther = isOtherProposal(given, old);
  if (restates(given, old) || (!isAnswered(old) && !isOther)) {
    return { ...record, agent_proposal: update(old, given, ["agent_proposal"], events) };
  }
  const agent_proposal = isOther ? given : { ...withoutKeys(old, ANSWER_KEYS), ...given };
  const held = numberedDecisions(record);
  const twin = held.find((one) => !isAnswered(one) && wordingOf(one) === wordingOf(agent_proposal));
  if (twin) {
    const index = held.indexOf(twin);
    const updated = update(asObject(twin), asDecision(agent_proposal), ["held_decisions", index], events);
    events.push({ kind: "notice", text: `That proposal is on record already, as ${idOf(twin)}.` });
    return { ...record, held_decisions: held.with(index, updated) };
  }
  if (isAnswered(old)) {
    events.push({ kind: "notice", text: "The earlier proposal keeps its answer, in /earlier_proposals." });
    return { ...record, agent_proposal, earlier_proposals: withEarlierProposal(record, old) };
  }
  const [next, id] = holdDecision(record, asDecision(old), elsewhere);
  events.push({ kind: "notice", text: `The earlier proposal still waits, now as ${id}.` });
  return { ...next, agent_proposal };
}
