import { groupBy } from "../base/group.ts";
import {
  asObject,
  asText,
  canonical,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  own,
  type Path,
  sameJson,
} from "../base/json/value.ts";
import { shapeAt } from "../base/record-shape.ts";
import { foldProse, labelOf, nameOf, proseDiffers, withoutKeys } from "./items.ts";

// When two list items are the same item. Patches, merges, `settle` and `wrap` all ask here.
// Questions have a stricter rule, in wording.ts.

/** These say what became of an item, and not which item it is. */
const MARKS = ["done", "skipped", "verified"];
/** When more items than this share a label, only an exact match counts, so that a huge list takes no quadratic time. */
const MAX_NAMESAKES = 100;

interface Item {
  index: number;
  value: Json;
  fields: JsonObject;
  id?: string;
  label?: string;
  /** A title is prose, and is compared loosely. A path, a ref or a tag must match exactly. */
  isTitle: boolean;
  foldedLabel?: string;
  description?: string;
}

interface ItemMatch {
  /** The index of the same item. */
  same?: number;
  /** Without one, the index of an item with the same id or label, of which this might have been an edit. */
  similar?: number;
}

/**
 * Finds each of `items` in `list`, the list at `path` in a record. The surest evidence is used first, and no
 * index is given twice. An item that could be either new or an edit has no match, so that both are kept.
 */
export function matchItems(items: Json[], list: Json[], path: Path): ItemMatch[] {
  const holdsTitles = shapeAt(path)?.item?.fields?.has("title") === true;
  const read = (values: Json[]): Item[] => values.map((value, index) => readItem(value, index, holdsTitles));
  const [given, stored] = [read(items), read(list)];
  const [unmatched, free] = [new Set(given), new Set(stored)];
  const matches: ItemMatch[] = items.map(() => ({}));

  const pairBy = (
    keyOf: (item: Item) => string | undefined,
    choose: (item: Item, candidates: Item[]) => Item | undefined,
  ): void => {
    if (unmatched.size === 0) return;
    const groups = groupBy(free, keyOf);
    for (const item of unmatched) {
      const candidates = groups.get(keyOf(item) ?? "") ?? [];
      const found = choose(item, candidates);
      if (!found) continue;
      candidates.splice(candidates.indexOf(found), 1);
      matches[item.index] = { same: found.index };
      unmatched.delete(item);
      free.delete(found);
    }
  };
  const first = (_: Item, [candidate]: Item[]): Item | undefined => candidate;
  const onlyOneThat =
    (fits: (item: Item, old: Item) => boolean) =>
    (item: Item, candidates: Item[]): Item | undefined =>
      candidates.length > MAX_NAMESAKES
        ? undefined
        : singleOut(
            item,
            candidates.filter((old) => fits(item, old) && !wouldInheritDone(item.value, old.value)),
          );

  const namesakes = [given, stored].map((side) => groupBy(side, ({ foldedLabel }) => foldedLabel));
  const isLabelUnique = ({ foldedLabel = "" }: Item): boolean =>
    namesakes.every((groups) => groups.get(foldedLabel)?.length === 1);
  // A label that several items share does not identify one surely enough to overwrite its text.
  const isSameByLabel = (item: Item, old: Item): boolean =>
    sharesLabel(item, old) &&
    (isLabelUnique(item) || sharesDescription(item, old) || !wouldOverwrite(item, old));

  pairBy(({ value }) => canonical(value), first);
  pairBy(({ value, fields }) => canonical(isObject(value) ? withoutKeys(fields, MARKS) : value), first);
  pairBy(({ id }) => id, onlyOneThat(isSameById));
  pairBy(
    ({ foldedLabel, description = "" }) => foldedLabel && `${foldedLabel}\n${description}`,
    onlyOneThat(isSameByLabel),
  );
  pairBy(({ foldedLabel }) => foldedLabel, onlyOneThat(isSameByLabel));

  const [byId, byLabel] = [groupBy(free, ({ id }) => id), groupBy(free, ({ foldedLabel }) => foldedLabel)];
  for (const item of unmatched) {
    const namesake = byLabel.get(item.foldedLabel ?? "")?.[0];
    const similar =
      byId.get(item.id ?? "")?.[0] ?? (namesake && sharesLabel(item, namesake) ? namesake : undefined);
    matches[item.index] = { similar: similar?.index };
  }
  return matches;
}

/** For each of `items`, the index of the same item in `list`. */
export function pairItems(items: Json[], list: Json[], path: Path): (number | undefined)[] {
  return matchItems(items, list, path).map(({ same }) => same);
}

/** Enough of an item to find it again, after its list has been reordered. */
export function identityOf(item: Json): Json {
  if (!isObject(item)) return item;
  const { id, title, path, ref, description } = item;
  return labelOf(item) === undefined ? withoutKeys(item, MARKS) : { id, title, path, ref, description };
}

/** A finished step does not match an item with another description, or new work would be marked as done. */
export function wouldInheritDone(item: Json, old: Json): boolean {
  const [given, stored] = [asObject(item), asObject(old)];
  return stored.done === true && given.done !== true && proseDiffers(given.description, stored.description);
}

function readItem(value: Json, index: number, holdsTitles: boolean): Item {
  const fields = asObject(value);
  const [label, description] = [labelOf(value), asText(fields.description)];
  return {
    index,
    value,
    fields,
    id: fields.id == null || fields.id === "" ? undefined : (asText(fields.id) ?? canonical(fields.id)),
    label,
    isTitle: isObject(value) ? label === fields.title : holdsTitles,
    foldedLabel: label && (foldProse(label) || label),
    description: description && foldProse(description),
  };
}

/** Agents number their items from 1 at each checkpoint, so an id counts only where the words do not contradict it. */
function isSameById(item: Item, old: Item): boolean {
  const names = [nameOf(item.value), nameOf(old.value)];
  if (names.some(Boolean)) return !proseDiffers(names[0], names[1]) || sharesDescription(item, old);
  return !proseDiffers(item.description, old.description);
}

function sharesLabel(item: Item, old: Item): boolean {
  const idsAgree = item.id === undefined || old.id === undefined || item.id === old.id;
  return idsAgree && (item.label === old.label || (item.isTitle && old.isTitle));
}

function sharesDescription(item: Item, old: Item): boolean {
  return item.description !== undefined && item.description === old.description;
}

function wouldOverwrite(item: Item, old: Item): boolean {
  return entriesOf(item.fields).some(
    ([key, value]) => key !== "title" && proseDiffers(value, own(old.fields, key)),
  );
}

/**
 * Picks among several candidates: one that the item does not contradict, then an open one, then one that it leaves
 * unchanged.
 */
function singleOut(item: Item, candidates: Item[]): Item | undefined {
  let left = candidates;
  for (const isLikelier of [
    (old: Item) => !wouldOverwrite(item, old),
    (old: Item) => old.fields.done !== true,
  ]) {
    if (left.length > 1 && left.some(isLikelier)) left = left.filter(isLikelier);
  }
  const addsNothingTo = (old: Item): boolean =>
    entriesOf(item.fields).every(([key, value]) => key === "title" || sameJson(value, own(old.fields, key)));
  return left.length === 1 ? left[0] : left.find(addsNothingTo);
}
