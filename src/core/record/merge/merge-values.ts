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
} from "../../base/json/value.ts";
import { pairItems, wouldInheritDone } from "../match-items.ts";

type Value = Json | undefined;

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
function mergeLists(lists: Sides<Json[]>, path: Path, settle: SettleClash): Json[] {
  const pair = (items: Json[], list: Json[]) => pairItems(items, list, path);
  const merged: Json[] = [];
  for (const sides of lineUp(lists, pair, pair).flatMap(splitIfFinishedAndRewritten)) {
    const item = mergeItem(sides, [...path, merged.length], settle);
    if (item !== undefined) merged.push(item);
  }
  return merged;
}

/** One side finished a step while the other described it anew. The new description is not done, so both stay. */
function splitIfFinishedAndRewritten(sides: Partial<Sides<Json>>): Sides<Value>[] {
  const { base, pushed, local } = sides;
  const wouldInherit = (open: Value, done: Value): boolean =>
    wouldInheritDone(open ?? null, done ?? null) &&
    asObject(open).description !== asObject(base).description &&
    asObject(base).done !== true;
  if (!wouldInherit(pushed, local) && !wouldInherit(local, pushed)) return [{ base, pushed, local }];
  return [
    { base: undefined, pushed, local: undefined },
    { base: undefined, pushed: undefined, local },
  ];
}

function mergeItem(sides: Sides<Value>, path: Path, settle: SettleClash): Value {
  // A plain string that was paired with an object is that object's title, and adds nothing to it.
  return mergeValues(sides, path, (at, pushed, local) => {
    if (at.length > path.length || isObject(pushed) === isObject(local)) return settle(at, pushed, local);
    return isObject(pushed) ? pushed : local;
  });
}

export interface Sides<T> {
  base: T;
  pushed: T;
  local: T;
}

/** For each of `items`, the index of the same item in `list`. */
export type Pairing<Item> = (items: Item[], list: Item[]) => (number | undefined)[];

/**
 * The versions of each item that either side still has: the pushed items in their order, then those that only the
 * local side has. `pairWithBase` finds what a side's items were, and `pairAdded` finds what both sides added.
 */
export function lineUp<Item>(
  { base, pushed, local }: Sides<Item[]>,
  pairWithBase: Pairing<Item>,
  pairAdded: Pairing<Item>,
): Partial<Sides<Item>>[] {
  const [pushedInBase, localInBase] = [pairWithBase(pushed, base), pairWithBase(local, base)];
  const localOfBase = new Map(localInBase.map((index, at) => [index, at]));
  const partners = pushedInBase.map((index) => (index === undefined ? undefined : localOfBase.get(index)));

  const added = (side: Item[], inBase: (number | undefined)[]) =>
    [...side.entries()].filter(([at]) => inBase[at] === undefined);
  const [newInPushed, newInLocal] = [added(pushed, pushedInBase), added(local, localInBase)];
  const pairs = pairAdded(
    newInLocal.map(([, item]) => item),
    newInPushed.map(([, item]) => item),
  );
  newInLocal.forEach(([at], index) => {
    const [partner] = newInPushed[pairs[index] ?? -1] ?? [];
    if (partner !== undefined) partners[partner] = at;
  });

  const paired = new Set(partners);
  return [
    ...pushed.map((item, at) => ({
      base: base[pushedInBase[at] ?? -1],
      pushed: item,
      local: local[partners[at] ?? -1],
    })),
    ...local.flatMap((item, at) =>
      paired.has(at) ? [] : { base: base[localInBase[at] ?? -1], local: item },
    ),
  ];
}
