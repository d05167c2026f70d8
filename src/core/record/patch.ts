import { LedgerError } from "../errors.ts";
import { entriesOf, isObject, type Json, type JsonObject, own, type Path, toPointer } from "../json/value.ts";
import { pairItems } from "./items.ts";

/** Objects merge, list items are added or updated by their key, and nothing is dropped. */
export function applyPatch(record: JsonObject, patch: JsonObject, path: Path = []): JsonObject {
  const patched = entriesOf(patch).map(
    ([key, value]) => [key, patchValue(own(record, key), value, [...path, key])] as const,
  );
  return { ...record, ...Object.fromEntries(patched) };
}

/** Each field that the patch names takes the patch's value whole, and null removes it. */
export function replaceFields(record: JsonObject, patch: JsonObject): JsonObject {
  return {
    ...record,
    ...Object.fromEntries(entriesOf(patch).map(([key, value]) => [key, value ?? undefined])),
  };
}

function patchValue(old: Json | undefined, value: Json, path: Path): Json {
  if (old == null) return value;
  if (value === null || value === "") return old;
  if (Array.isArray(old)) return patchList(old, Array.isArray(value) ? value : [value], path);
  if (!isObject(old)) return value;
  if (isObject(value)) return applyPatch(old, value, path);
  throw new LedgerError(
    "not-applied",
    `The patch would drop the object at ${toPointer(path)}. Nothing was written.`,
    {
      hint: "Give an object there, or add --replace.",
    },
  );
}

function patchList(old: Json[], items: Json[], path: Path): Json[] {
  const list = [...old];
  const pairs = pairItems(items, old);
  items.forEach((item, at) => {
    const index = pairs[at];
    if (index === undefined) list.push(item);
    // A plain string that names an existing item adds nothing to it.
    else if (isObject(item)) list[index] = patchValue(old[index], item, [...path, index]);
  });
  return list;
}
