import { cleanDay, cleanInstant } from "../../base/dates.ts";
import type { Problem } from "../../base/finding.ts";
import {
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
} from "../../base/json/value.ts";
import { RECORD_SHAPE, type Shape } from "../../base/record-shape.ts";
import { harnessNamed } from "../../harness/all.ts";
import { cleanId } from "../id.ts";

const STATUS_ALIASES = new Map([
  ["ongoing", "in_progress"],
  ["done", "complete"],
  ["closed", "complete"],
  ["completed", "complete"],
]);
const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

/** Mends what has exactly one right answer. Whatever has none is left for the rules to name. */
export function normalise(typed: JsonObject): { record: JsonObject; problems: Problem[] } {
  const problems: Problem[] = [];
  const record = cleanObject(typed, RECORD_SHAPE, [], problems);
  const status = keyword(asText(record.status) ?? "");
  if (STATUS_ALIASES.has(status)) record.status = STATUS_ALIASES.get(status);
  if (status === "ongoing") record.do_not_close ??= true;
  const harness = keyword(asText(record.harness) ?? "").replace(/_code$/, "");
  if (harnessNamed(harness)) record.harness = harness;
  for (const field of ["session_id", "derived_from"]) {
    const id = record[field];
    if (typeof id === "string") record[field] = cleanId(id);
  }
  return { record, problems };
}

function keyword(text: string): string {
  return text
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/\.$/, "")
    .replace(/[\s-]+/g, "_");
}

function cleanObject(object: JsonObject, shape: Shape, path: Path, problems: Problem[]): JsonObject {
  const cleaned = new Map<string, Json>();
  for (const [typedKey, typedValue] of entriesOf(object)) {
    const known = typedKey.trim().toLowerCase();
    const field = shape.fields?.get(known);
    const key = field ? known : typedKey;
    const value = field ? cleanValue(typedValue, field, [...path, key], problems) : typedValue;
    if (cleaned.has(key) && !sameJson(cleaned.get(key), value)) {
      problems.push({
        rule: "duplicate-key",
        path: [...path, typedKey],
        onKey: true,
        message: `The key "${key}" stands twice in one object, in different letter case.`,
        hint: "Join the two values under one key.",
      });
    }
    cleaned.set(key, value);
  }
  return Object.fromEntries(cleaned);
}

function cleanValue(value: Json, shape: Shape, path: Path, problems: Problem[]): Json {
  const { item, types } = shape;
  if (value === null) return value;
  if (item) {
    const items = Array.isArray(value) ? value : value === "" ? [] : [value];
    return items.map((one, index) => cleanValue(one, item, [...path, index], problems));
  }
  if (isObject(value)) return cleanObject(value, shape, path, problems);
  if (typeof value === "string") return cleanText(value, shape);
  if (typeof value !== "number") return value;
  if (types.includes("instant")) return cleanInstant(value) ?? value;
  if (types.includes("day")) return cleanDay(String(value)) ?? value;
  // A tmux session named 3, or a version 1, arrives as a number. 1.10 would arrive as 1.1.
  const wantsText = types.includes("string") || types.includes("version");
  return wantsText && Number.isInteger(value) ? cleanText(String(value), shape) : value;
}

function cleanText(text: string, { types: [type], choices }: Shape): Json {
  if (choices) return choices.includes(keyword(text)) ? keyword(text) : text;
  if (type === "version") {
    return text.trim().replace(/^v?(\d+)(\.\d+)?$/, (_, major, minor = ".0") => `${major}${minor}.0`);
  }
  if (type === "boolean") return BOOLEANS.get(keyword(text)) ?? text;
  if (type !== "day" && type !== "instant") return text;
  if (text.trim() === "") return null;
  return (type === "day" ? cleanDay(text) : cleanInstant(text)) ?? text;
}
