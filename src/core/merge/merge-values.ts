import {
  asList,
  asObject,
  isObject,
  type Json,
  type JsonObject,
  keysOfAll,
  own,
  type Path,
  sameJson,
} from "../json/value.ts";
import { pairItems } from "../record/items.ts";

type Value = Json | undefined;

export interface Sides<T> {
  base: T;
  pushed: T;
  local: T;
}

/** Chooses between two plain values that both sides changed. */
export type SettleClash = (path: Path, pushed: Json, local: Json) => Value;

function mergeValues({ base, pushed, local }: Sides<Value>, path: Path, settle: SettleClash): Value {
  if (sameJson(pushed, local) || sameJson(base, local)) return pushed;
  if (sameJson(base, pushed)) return local;
  // An edit beats a removal.
  if (pushed == null || local == null) return pushed ?? local ?? null;
  if (isObject(pushed) && isObject(local)) {
    return mergeObjects({ base: asObject(base), pushed, local }, path, settle);
  }
  if (Array.isArray(pushed) && Array.isArray(local)) {
    return mergeLists({ base: asList(base), pushed, local }, path, settle);
  }
  return settle(path, pushed, local);
}

export function mergeObjects(
  { base, pushed, local }: Sides<JsonObject>,
  path: Path,
  settle: SettleClash,
): JsonObject {
  return Object.fromEntries(
    keysOfAll(pushed, local).map((key) => {
      const sides = { base: own(base, key), pushed: own(pushed, key), local: own(local, key) };
      return [key, mergeValues(sides, [...path, key], settle)];
    }),
  );
}

/** The pushed items keep their order, and the items that only the local side has follow. */
function mergeLists({ base, pushed, local }: Sides<Json[]>, path: Path, settle: SettleClash): Json[] {
  const pushedInBase = pairItems(pushed, base);
  const localInBase = pairItems(local, base);
  const localOfBase = new Map(localInBase.map((index, at) => [index, at]));
  const partners = pushedInBase.map((index) => (index === undefined ? undefined : localOfBase.get(index)));
  pairTheRest(
    partners,
    pushed,
    local,
    (at) => pushedInBase[at] === undefined,
    (at) => localInBase[at] === undefined,
  );

  const merged: Json[] = [];
  const add = (sides: Sides<Value>): void => {
    const item = mergeItem(sides, [...path, merged.length], settle);
    if (item !== undefined) merged.push(item);
  };
  pushed.forEach((item, at) =>
    add({ base: base[pushedInBase[at] ?? -1], pushed: item, local: local[partners[at] ?? -1] }),
  );
  const paired = new Set(partners);
  local.forEach((item, at) => {
    if (!paired.has(at)) add({ base: base[localInBase[at] ?? -1], pushed: undefined, local: item });
  });
  return merged;
}

/** Pairs the items that both sides added. */
function pairTheRest(
  partners: (number | undefined)[],
  pushed: Json[],
  local: Json[],
  isNewInPushed: (index: number) => boolean,
  isNewInLocal: (index: number) => boolean,
): void {
  const newInPushed = [...pushed.keys()].filter(isNewInPushed);
  const newInLocal = [...local.keys()].filter(isNewInLocal);
  const pairs = pairItems(
    newInPushed.map((at) => pushed[at] ?? null),
    newInLocal.map((at) => local[at] ?? null),
  );
  newInPushed.forEach((at, index) => {
    partners[at] = newInLocal[pairs[index] ?? -1];
  });
}

function mergeItem(sides: Sides<Value>, path: Path, settle: SettleClash): Value {
  // A plain string that was paired with an object is that object's title, and adds nothing to it.
  return mergeValues(sides, path, (at, pushed, local) => {
    if (at.length > path.length || isObject(pushed) === isObject(local)) return settle(at, pushed, local);
    return isObject(pushed) ? pushed : local;
  });
}
