import {
  asList,
  asObject,
  asText,
  canonical,
  fromPointer,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
  toPointer,
  valueAt,
} from "../../base/json/value.ts";
import { identityOf, pairItems } from "../match-items.ts";
import { decisionKey } from "../questions/decisions.ts";
import { questionFingerprint } from "../questions/wording.ts";

// A conflict's pointer counts list items, so it goes stale when a list is reordered or a proposal moves. The entry
// therefore also says what it is about: `question`, a fingerprint and an id, or `items`, one for each list on the way.

const PROPOSAL_KEYS_AS_DECISION = new Map([
  ["recommendation", "title"],
  ["key_insight", "description"],
]);

/** The part of `path` that leads to a question, if it leads into one. */
export function questionPath(path: Path): Path | undefined {
  const length =
    path[0] === "agent_proposal"
      ? 1
      : path[0] === "held_decisions" || path[0] === "earlier_proposals"
        ? 2
        : Infinity;
  return path.length > length ? path.slice(0, length) : undefined;
}

/** Adds to a conflict what its pointer leads through in `record`. */
export function anchorConflict(record: JsonObject, conflict: JsonObject): JsonObject {
  const path = fromPointer(asText(conflict.pointer) ?? "");
  const toQuestion = questionPath(path);
  const question = toQuestion && valueAt(record, toQuestion);
  const steps = listSteps(record, path).filter((step) => step >= (toQuestion?.length ?? 0));
  const items = steps.map((step) => identityOf(valueAt(record, path.slice(0, step + 1)) ?? null));
  return {
    ...conflict,
    question: question
      ? { id: asObject(question).id, fingerprint: questionFingerprint(question) }
      : undefined,
    items: items.length > 0 ? items : undefined,
  };
}

/** Where the value that won is now. Nothing when its item has gone, or an answer's question has been reworded. */
export function locateConflict(record: JsonObject, conflict: JsonObject): Path | undefined {
  const stored: Path = fromPointer(asText(conflict.pointer) ?? "");
  const { question } = conflict;
  const path = isObject(question) ? locateInQuestion(record, question, stored) : stored;
  if (!path) return undefined;
  const items = [...asList(conflict.items)];
  for (let step = (isObject(question) && questionPath(path)?.length) || 0; step < path.length; step++) {
    const list = valueAt(record, path.slice(0, step));
    if (!Array.isArray(list)) {
      if (items.length > 0 && list === undefined) return undefined;
      continue;
    }
    const item = items.shift();
    const index =
      item === undefined ? Number(path[step]) : findItem(item, list, path.slice(0, step), Number(path[step]));
    if (index === undefined || list[index] === undefined) return undefined;
    path[step] = index;
  }
  return path;
}

/** Earlier releases stored only the pointer. Such a conflict is anchored as soon as a change moves its item. */
export function followConflicts(before: JsonObject, after: JsonObject): JsonObject {
  if (!Array.isArray(after.conflicts)) return after;
  const known = new Set(asList(before.conflicts).map(canonical));
  const follow = (conflict: Json): Json => {
    if (!isObject(conflict) || conflict.question || conflict.items || !known.has(canonical(conflict))) {
      return conflict;
    }
    const anchored = anchorConflict(before, conflict);
    const hasMoved = toPointer(locateConflict(after, anchored) ?? []) !== conflict.pointer;
    return hasMoved && (anchored.question ?? anchored.items) ? anchored : conflict;
  };
  return { ...after, conflicts: after.conflicts.map(follow) };
}

function listSteps(record: JsonObject, path: Path): number[] {
  return [...path.keys()].filter((step) => Array.isArray(valueAt(record, path.slice(0, step))));
}

/** Items that look alike cannot be told apart, so the one at the stored index is tried first. */
function findItem(identity: Json, list: Json[], path: Path, index: number): number | undefined {
  if (sameJson(identityOf(list[index] ?? null), identity)) return index;
  return pairItems([identity], list.map(identityOf), path)[0];
}

function locateInQuestion(record: JsonObject, anchor: JsonObject, path: Path): Path | undefined {
  const stored = questionPath(path) ?? [];
  const [key = "", ...rest] = path.slice(stored.length).map(String);
  const indexed = (field: string): Path[] => asList(record[field]).map((_, index) => [field, index]);
  const places = [
    stored,
    ...indexed("earlier_proposals").toReversed(),
    ...indexed("held_decisions"),
    ["agent_proposal"],
  ];
  const hasId = (place: Path): boolean => decisionKey(valueAt(record, place)) === decisionKey(anchor);
  const worded = places.filter((place) => {
    const question = valueAt(record, place);
    return question != null && questionFingerprint(question) === anchor.fingerprint;
  });
  // Only an answer is tied to the exact wording. Any other value follows the question's number.
  const place =
    worded.find(hasId) ??
    worded[0] ??
    (key === "answer" ? undefined : places.find((one) => valueAt(record, one) != null && hasId(one)));
  if (!place) return undefined;
  const hasBecomeDecision = place[0] === "held_decisions" && stored[0] !== "held_decisions";
  return [...place, (hasBecomeDecision && PROPOSAL_KEYS_AS_DECISION.get(key)) || key, ...rest];
}
