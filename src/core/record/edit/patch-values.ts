import { LedgerError } from "../../base/errors.ts";
import {
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  own,
  type Path,
  toPointer,
} from "../../base/json/value.ts";
import { labelOf, proseDiffers } from "../items.ts";
import { matchItems } from "../match-items.ts";

/** What a patch did that its writer may not expect. */
export type PatchEvent =
  | { kind: "replaced"; path: Path; old: string }
  | { kind: "kept-both"; path: Path; similar: Path }
  | { kind: "copied-answer"; question: string }
  | { kind: "notice"; text: string };

/** Objects merge, list items are added or updated by their identity, and nothing is dropped. Adds to `events`. */
export function patchObject(
  record: JsonObject,
  patch: JsonObject,
  path: Path,
  events: PatchEvent[],
): JsonObject {
  const patched = entriesOf(patch).map(
    ([key, value]) => [key, patchValue(own(record, key), value, [...path, key], events)] as const,
  );
  return { ...record, ...Object.fromEntries(patched) };
}

/** A title that served to find an item keeps its stored spelling. With an id, a patch can correct that too. */
export function withStoredTitle(item: JsonObject, old: Json): JsonObject {
  const title = isObject(old) ? asText(old.title) : labelOf(old);
  const isRespelt =
    title !== undefined && asText(item.title) !== undefined && !proseDiffers(item.title, title);
  return isRespelt && item.id == null ? { ...item, title } : item;
}

function patchValue(old: Json | undefined, value: Json, path: Path, events: PatchEvent[]): Json {
  if (old == null) return value;
  if (value === null || value === "") return old;
  if (Array.isArray(old)) return patchList(old, Array.isArray(value) ? value : [value], path, events);
  if (!isObject(old)) {
    if (typeof old === "string" && old !== "" && old !== value) events.push({ kind: "replaced", path, old });
    return value;
  }
  if (isObject(value)) return patchObject(old, value, path, events);
  throw new LedgerError(
    "not-applied",
    `The patch would drop the object at ${toPointer(path)}. Nothing was written.`,
    {
      hint: "Give an object there, or add --replace.",
    },
  );
}

function patchList(old: Json[], items: Json[], path: Path, events: PatchEvent[]): Json[] {
  const list = [...old];
  const matches = matchItems(items, old, path);
  items.forEach((item, at) => {
    const { same, similar } = matches[at] ?? {};
    if (same === undefined) {
      if (similar !== undefined) {
        events.push({ kind: "kept-both", path: [...path, list.length], similar: [...path, similar] });
      }
      list.push(item);
    } else if (isObject(item)) {
      // Only an object can add to the item that it names. A stored string is its label and no more.
      const stored = old[same] ?? null;
      const given = withStoredTitle(item, stored);
      list[same] = isObject(stored) ? patchObject(stored, given, [...path, same], events) : given;
    }
  });
  return list;
}
