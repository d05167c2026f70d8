import { stringify } from "../../base/json/numbers.ts";
import { isObject, type Json, type JsonObject, own } from "../../base/json/value.ts";
import { RECORD_SHAPE, type Shape } from "../../base/record-shape.ts";

/** Known keys in the schema's order, then unknown ones sorted, so that a diff shows only what changed. */
export function serialise(record: JsonObject): string {
  return `${stringify(inOrder(record, RECORD_SHAPE))}\n`;
}

function inOrder(value: Json | undefined, shape: Shape | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => inOrder(item, shape?.item) ?? null);
  if (!isObject(value)) return value;
  const fields = shape?.fields;
  const unknown = Object.keys(value).filter((key) => !fields?.has(key));
  const keys = [...(fields?.keys() ?? []), ...unknown.sort()];
  return Object.fromEntries(keys.map((key) => [key, inOrder(own(value, key), fields?.get(key))]));
}
