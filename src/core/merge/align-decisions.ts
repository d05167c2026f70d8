import { asList, asObject, isObject, type Json, type JsonObject } from "../json/value.ts";
import { highestNumber } from "../record/decisions.ts";

/**
 * Renumbers held decisions so that one id means one decision on all three sides. Each machine counts
 * by itself, so both can make an H3; the unpushed one moves, and its later edits follow it.
 */
export function alignDecisions(
  base: JsonObject,
  pushed: JsonObject,
  local: JsonObject,
): [JsonObject, JsonObject] {
  const decisionsOf = (record: JsonObject): JsonObject[] => asList(record.held_decisions).filter(isObject);
  const [inBase, inPushed, inLocal] = [decisionsOf(base), decisionsOf(pushed), decisionsOf(local)];
  const moves = new Map<Json | undefined, Json | undefined>();
  const claimed = new Set<Json | undefined>();
  const made = inLocal.filter(({ id }) => !inBase.some((old) => old.id === id));
  const unmatched: JsonObject[] = [];

  for (const decision of [...inBase, ...made].filter(({ id }) => id != null)) {
    const twins = inPushed.filter(
      (other) => other.id != null && !claimed.has(other.id) && isSameDecision(other, decision),
    );
    const current = inLocal.find(({ id }) => id === decision.id) ?? decision;
    const agreed = inPushed.find(
      (other) => other.id === decision.id && !claimed.has(other.id) && isSameDecision(other, current),
    );
    const twin = agreed ?? twins.find(({ id }) => id === decision.id) ?? twins[0];
    if (twin) {
      moves.set(decision.id, twin.id);
      claimed.add(twin.id);
    } else unmatched.push(decision);
  }

  let last = highestNumber([...inBase, ...inPushed, ...inLocal.filter(({ id }) => !moves.has(id))]);
  for (const decision of unmatched) {
    // An old decision with no twin was reworded or removed on the pushed side, and keeps its number.
    const taken = inBase.includes(decision)
      ? claimed.has(decision.id)
      : inPushed.some(({ id }) => id === decision.id);
    if (taken) moves.set(decision.id, `H${++last}`);
  }

  const renumber = (record: JsonObject): JsonObject => {
    if (!Array.isArray(record.held_decisions)) return record;
    const move = (item: Json): Json =>
      moves.has(asObject(item).id) ? { ...asObject(item), id: moves.get(asObject(item).id) } : item;
    return { ...record, held_decisions: record.held_decisions.map(move) };
  };
  return [renumber(base), renumber(local)];
}

function isSameDecision(a: JsonObject, b: JsonObject): boolean {
  return a.title == null && b.title == null ? a.description === b.description : a.title === b.title;
}
