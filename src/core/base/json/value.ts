export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type Path = (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that came from a file, where `constructor` or `__proto__` is only a name. */
export function own(object: JsonObject | undefined, key: string): Json | undefined {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}

export function entriesOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined);
}

export function keysOfAll(...objects: JsonObject[]): string[] {
  return [...new Set(objects.flatMap((object) => Object.keys(object)))];
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** Nothing in place of an empty list, so that its key is left out of the JSON. */
export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function asText(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** One spelling for equal values, whatever their key order. */
export function canonical(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "";
  const members = entriesOf(value).map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`);
  return `{${members.sort().join(",")}}`;
}

export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonical(a) === canonical(b));
}

export function toPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) {
    value = Array.isArray(value) ? value[Number(step)] : own(asObject(value), String(step));
  }
  return value;
}

export function withValueAt(root: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  const inner = withValueAt(valueAt(root, [step]), rest, value);
  if (Array.isArray(root)) return root.toSpliced(Number(step), 1, inner);
  return { ...asObject(root), [step]: inner };
}

/** Visits every string value. `path` is reused between calls, so copy it to keep it. */
export function forEachString(
  value: Json | undefined,
  visit: (text: string, path: Path) => void,
  path: Path = [],
): void {
  if (typeof value === "string") return visit(value, path);
  if (typeof value !== "object" || value === null) return;
  const last = path.push(0) - 1;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) forEachString(value[(path[last] = at)], visit, path);
  } else for (const key in value) forEachString(value[(path[last] = key)], visit, path);
  path.pop();
}

/** A copy with every string value passed through `change`. */
export function mapStrings(record: JsonObject, change: (text: string, path: Path) => string): JsonObject {
  const map = (node: Json, path: Path): Json => {
    if (typeof node === "string") return change(node, path);
    if (Array.isArray(node)) return node.map((item, index) => map(item, [...path, index]));
    return isObject(node)
      ? Object.fromEntries(entriesOf(node).map(([key, item]) => [key, map(item, [...path, key])]))
      : node;
  };
  return asObject(map(record, []));
}

/** The object that a program wrote as JSON, or nothing for any other text. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    // trim() also takes off a byte-order mark.
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
