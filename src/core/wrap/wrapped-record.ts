import { utc } from "../base/dates.ts";
import { groupBy } from "../base/group.ts";
import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../base/json/value.ts";
import { harvestYield } from "../record/harvest.ts";
import { foldProse, itemText } from "../record/items.ts";
import { followConflicts } from "../record/merge/conflicts.ts";
import { quoteBareReferences } from "../text/references/references.ts";
import { excerpt } from "../text/secrets/excerpt.ts";
import { maskText } from "../text/secrets/mask.ts";
import { ITEM_FIELDS, type ItemAction } from "./actions.ts";
import { markClaims } from "./claims.ts";
import type { Effect, WorkState, WrapPlan } from "./plan.ts";
import { describeAction, describeWork } from "./plan-text.ts";

const prose = (text: string): string => quoteBareReferences(excerpt(text, 1000));

/** Sets the harvest's yield. A compaction that the transcript shows counts, whatever the agent says. */
export function withYield(record: JsonObject, compacted: boolean | undefined): JsonObject {
  if (!isObject(record.harvest) && !compacted) return record;
  const harvest = { ...asObject(record.harvest), compacted: compacted || asObject(record.harvest).compacted };
  return { ...record, harvest: { ...harvest, yield: harvestYield({ harvest }) } };
}

/** Adds what was checked and what was done. An item that was turned down keeps its words, and is marked skipped. */
export function withWrap(
  given: JsonObject,
  plan: WrapPlan,
  effects: Effect[],
  { git, now }: { git: WorkState | null; now: number },
): JsonObject {
  const record = markClaims(given, plan.claims);
  const failed = effects.find(({ result }) => result === "failed");
  for (const type of ["decision", "defer"] as const) {
    const field = ITEM_FIELDS[type];
    if (Array.isArray(record[field])) record[field] = markSkipped(record[field], type, plan, effects);
  }
  if (plan.next) record.next_steps = withFirstStep(asList(record.next_steps), plan.next);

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
  return followConflicts(given, record);
}

/** Finds the items that a plan calls by a title, each with its index. The plan's titles are not masked yet. */
function finderOf(items: Json[]): (title: string) => [number, Json][] {
  const byName = groupBy(items.entries(), ([, item]) => foldProse(itemText(item)));
  return (title) => byName.get(foldProse(maskText(title))) ?? [];
}

/**
 * An action knows its item's title and home only. New items are appended in the order of their actions, so where
 * several fit, the last action takes the last item.
 */
function markSkipped(items: Json[], type: ItemAction["type"], plan: WrapPlan, effects: Effect[]): Json[] {
  const marked = [...items];
  const [called, used] = [finderOf(items), new Set<number>()];
  for (const { number, action } of plan.steps.toReversed()) {
    if (!("title" in action) || action.type !== type) continue;
    const named = called(action.title).filter(([at, one]) => !used.has(at) && asObject(one).done !== true);
    const [index, item] =
      named.findLast(([, one]) => asText(asObject(one).home) === action.home) ?? named.at(-1) ?? [];
    if (index === undefined || item === undefined) continue;
    used.add(index);
    const result = effects.find((effect) => effect.number === number)?.result;
    if (result !== "done" && result !== "skipped") continue;
    const skipped = result === "skipped" || (type === "defer" && !action.home) || undefined;
    if (skipped || isObject(item)) marked[index] = { ...(isObject(item) ? item : { title: item }), skipped };
  }
  return marked;
}

/** Moves one step to the front, or adds it there. Its namesakes stay where they are. */
function withFirstStep(steps: Json[], title: string): Json[] {
  const named = finderOf(steps)(title);
  const [index, step] = named.find(([, one]) => asObject(one).done !== true) ?? named[0] ?? [];
  return [step ?? { title }, ...steps.filter((_, at) => at !== index)];
}
