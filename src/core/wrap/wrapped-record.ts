import { quoteBareReferences } from "../check/references.ts";
import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../json/value.ts";
import { utc } from "../record/dates.ts";
import { harvestYield } from "../record/harvest.ts";
import { itemText } from "../record/items.ts";
import { excerpt } from "../secrets/excerpt.ts";
import { maskText } from "../secrets/mask.ts";
import { ITEM_FIELDS } from "./actions.ts";
import { markClaims } from "./claims.ts";
import type { Effect, Plan, WorkState } from "./plan.ts";
import { describeAction, describeWork } from "./plan-text.ts";

const prose = (text: string): string => quoteBareReferences(excerpt(text, 1000));

/** What the transcript shows beats what the agent says of a compaction. */
export function withYield(record: JsonObject, compacted: boolean | undefined): JsonObject {
  if (!isObject(record.harvest) && !compacted) return record;
  const harvest = { ...asObject(record.harvest), compacted: compacted || asObject(record.harvest).compacted };
  return { ...record, harvest: { ...harvest, yield: harvestYield({ harvest }) } };
}

/** Adds what was checked and what was done. An item that was turned down keeps its words, and is marked skipped. */
export function withWrap(
  given: JsonObject,
  plan: Plan,
  effects: Effect[],
  { git, now }: { git: WorkState | null; now: number },
): JsonObject {
  const record = markClaims(given, plan.claims);
  const failed = effects.find(({ result }) => result === "failed");
  for (const { number, action } of plan.steps) {
    const result = effects.find((effect) => effect.number === number)?.result;
    if (
      (action.type !== "decision" && action.type !== "defer") ||
      !(result === "done" || result === "skipped")
    ) {
      continue;
    }
    const skipped = result === "skipped" || (action.type === "defer" && !action.home) || undefined;
    const mark = (item: Json): Json =>
      itemText(item) === maskText(action.title) && (skipped || isObject(item))
        ? { ...(isObject(item) ? item : { title: item }), skipped }
        : item;
    record[ITEM_FIELDS[action.type]] = asList(record[ITEM_FIELDS[action.type]]).map(mark);
  }
  const isNext = (step: Json): boolean => itemText(step) === maskText(plan.next ?? "");
  const steps = asList(record.next_steps);
  if (plan.next) {
    record.next_steps = [
      steps.find(isNext) ?? { title: plan.next },
      ...steps.filter((step) => !isNext(step)),
    ];
  }

  const earlier = asObject(record.wrap);
  const written = effects.flatMap(({ number, result, path, kept }) =>
    result === "done" && path
      ? [{ action: plan.steps[number - 1]?.action.type, path, kept: kept && { path: kept } }]
      : [],
  );
  const { commit = asText(asObject(earlier.git).commit), pushed = false } =
    effects.find((effect) => effect.commit) ?? {};
  const step = failed && plan.steps[failed.number - 1];
  const isNew = ({ action, path }: (typeof written)[number]): boolean =>
    !asList(earlier.written).some((old) => asObject(old).path === path && asObject(old).action === action);
  record.wrap = {
    ...earlier,
    at: failed ? earlier.at : utc(now),
    written: [
      ...asList(earlier.written),
      ...written.filter(
        (one, at) => one.kept || (isNew(one) && written.findIndex(({ path }) => path === one.path) === at),
      ),
    ],
    git: { state: prose(describeWork(git)), commit, pushed: commit === undefined ? undefined : pushed },
    failed: step && prose(`${describeAction(step.action)}: ${failed.said}`),
  };
  return record;
}
