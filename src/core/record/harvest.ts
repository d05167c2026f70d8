import { asList, asObject, asText, type Json, type JsonObject } from "../base/json/value.ts";

/** The kinds of moment that a harvest keeps word for word, by the name that `shape` gives them. */
export const HARVEST_SHAPES = new Map([
  ["contradiction", "A reading that contradicted a belief"],
  ["verify-act-readback", "A verify, act, read-back arc"],
  ["provenance", "Where a key fact came from"],
  ["blocked-recovery", "A blocked call and the recovery"],
  ["question-answer", "A question and its answer"],
  ["dead-end", "A dead end and its disproof"],
  ["correction", "A correction by the operator"],
]);

const YIELDS = ["high", "medium", "low"];

/**
 * The stated yield, or else one from the number of shapes. After a compaction an agent quotes from memory, so it
 * is low.
 */
export function harvestYield(record: JsonObject): string {
  const { yield: stated, compacted, mined, items } = asObject(record.harvest);
  if (compacted === true && mined !== true) return "low";
  const kinds = new Set(asList(items).flatMap((item) => asText(asObject(item).shape) ?? [])).size;
  return YIELDS.find((one) => one === stated) ?? (kinds >= 4 ? "high" : kinds >= 2 ? "medium" : "low");
}

/** Adds mined moments to a harvest. A yield that an agent stated for its own moments stays. */
export function withMined(record: JsonObject, mined: Json[], compacted: boolean | undefined): JsonObject {
  const before = asObject(record.harvest);
  const chosen = asList(before.items).filter((item) => asObject(item).mined !== true);
  const known = new Set(asList(before.items).map((item) => asObject(item).quote));
  const items = [...asList(before.items), ...mined.filter((item) => !known.has(asObject(item).quote))];
  if (items.length === chosen.length) return record;
  const stated = chosen.length > 0 && before.compacted !== true ? before.yield : undefined;
  const harvest = { ...before, items, mined: true, compacted: compacted || before.compacted, yield: stated };
  return { ...record, harvest: { ...harvest, yield: harvestYield({ harvest }) } };
}
