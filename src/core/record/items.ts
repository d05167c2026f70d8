import { groupBy } from "../group.ts";
import { asObject, asText, canonical, isObject, type Json } from "../json/value.ts";

function labelOf(item: Json): string | undefined {
  if (!isObject(item)) return asText(item);
  return asText(item.title) ?? asText(item.path) ?? asText(item.ref);
}

function idOfItem(item: Json): string | undefined {
  const { id } = asObject(item);
  return id == null || id === "" ? undefined : canonical(id);
}

/**
 * For each of `items`, the index of the same item in `list`: an equal value, else the same `id`, else
 * the same `title`, `path` or `ref`. No index is given twice, so two items that share a title both survive.
 */
export function pairItems(items: Json[], list: Json[]): (number | undefined)[] {
  const pairs: (number | undefined)[] = items.map(() => undefined);
  const taken = new Set<number>();
  for (const keyOf of [canonical, idOfItem, labelOf]) {
    const free = groupBy(list.keys(), (index) => (taken.has(index) ? undefined : keyOf(list[index] ?? null)));
    items.forEach((item, at) => {
      const key = pairs[at] === undefined ? keyOf(item) : undefined;
      if (key === undefined) return;
      const candidates = free.get(key) ?? [];
      const found = candidates.findIndex((index) => idsAgree(item, list[index] ?? null));
      const [index] = found < 0 ? [] : candidates.splice(found, 1);
      if (index === undefined) return;
      pairs[at] = index;
      taken.add(index);
    });
  }
  return pairs;
}

function idsAgree(a: Json, b: Json): boolean {
  const ids = [idOfItem(a), idOfItem(b)];
  return ids.includes(undefined) || ids[0] === ids[1];
}

/** What a list item says in one line, whether it is a plain string or an object. */
export function itemText(item: Json): string {
  const { what, text, name, label, description, note } = asObject(item);
  return (
    labelOf(item) ?? [what, text, name, label, description, note].map(asText).find(Boolean) ?? "(untitled)"
  );
}
