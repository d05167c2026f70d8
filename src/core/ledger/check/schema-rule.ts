import { closest } from "fastest-levenshtein";
import { MAX_PER_RULE, type Problem } from "../../base/finding.ts";
import { RUN_FIX } from "../../base/json/parse.ts";
import { fromPointer, type Json, type JsonObject, sameJson, valueAt } from "../../base/json/value.ts";
import { type Shape, shapeAt } from "../../base/record-shape.ts";
import { normalise } from "../../record/format/normalise.ts";
import validate from "./schema-validator.generated.js";

const EXPECTED: Record<string, string> = {
  string: "text in double quotes",
  boolean: "true or false, without quotes",
  array: "a list in [ ]",
  object: "an object in { }",
  version: '"1.0.0"',
  day: 'a day such as "2026-01-31"',
  instant: 'a time with its zone, such as "2026-01-31T14:05:00Z"',
};

/** One problem for each wrong value. The id is left to the orphan rule. */
export function schemaProblems(record: JsonObject): Problem[] {
  if (validate(record)) return [];
  const pointers = new Set(
    (validate.errors ?? [])
      .slice(0, 10 * MAX_PER_RULE)
      .map(({ keyword, instancePath, params }) =>
        keyword === "required" ? `${instancePath}/${String(params.missingProperty)}` : instancePath,
      ),
  );
  // Each alternative of a union complains about the parent. Only the deepest place is the fault.
  for (const pointer of pointers) {
    for (let end = pointer.lastIndexOf("/"); end > 0; end = pointer.lastIndexOf("/", end - 1)) {
      pointers.delete(pointer.slice(0, end));
    }
  }
  pointers.delete("/session_id");
  const { record: mended } = normalise(record);
  return [...pointers].map((pointer) => {
    const path = fromPointer(pointer);
    const value = valueAt(record, path);
    const shape = shapeAt(path) ?? { types: [] };
    return {
      rule: "schema",
      path,
      message: `${path.join(".")} ${fault(value, shape)}.`,
      hint: certainRemedy(value, valueAt(mended, path)) ?? remedy(value, shape),
    };
  });
}

function fault(value: Json | undefined, { choices, types: [type] }: Shape): string {
  if (value === undefined) return "is missing";
  if (typeof value !== "string") return `cannot be ${describe(value)}`;
  const shown = value.length <= 40 ? ` is ${JSON.stringify(value)}, which` : "";
  if (choices) return `${shown} is not a known value`.trim();
  if (type !== "day" && type !== "instant") return "cannot be this text";
  return `${shown} is not an ISO 8601 ${type === "day" ? "day" : "time with a zone"}`.trim();
}

function describe(value: Json): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "number") return "a number";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

function certainRemedy(value: Json | undefined, mended: Json | undefined): string | undefined {
  const spelt = mended === undefined || sameJson(value, mended) ? "" : JSON.stringify(mended);
  return spelt && spelt.length <= 60 ? `Write ${spelt}, ${RUN_FIX}.` : undefined;
}

function remedy(value: Json | undefined, { choices, types }: Shape): string {
  if (!choices) return `Write ${types.map((type) => EXPECTED[type] ?? type).join(", or ")}.`;
  const nearest =
    typeof value === "string"
      ? ` The nearest is "${closest(value.slice(0, 40).toLowerCase(), choices)}".`
      : "";
  return `Write one of ${choices.join(", ")}.${nearest}`;
}
