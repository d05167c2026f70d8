import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../core/base/digest.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { atMost } from "../../core/base/text.ts";
import { idKey } from "../../core/record/id.ts";
import { isFileAction, pathsOf } from "../../core/wrap/actions.ts";
import type { Effect, WrapPlan } from "../../core/wrap/plan.ts";
import { contentMark } from "../../io/base/content-mark.ts";
import { attempt, isWithin, statOf, writeAtomically } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readState } from "../../io/base/state/state-files.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { fingerprintOf } from "./progress.ts";

const marksModel = z.record(z.string(), z.string());
/** Hashes of the actions and files of a plan that was shown, to tell later whether it is stale. A plan that version 0.2 saved lacks the optional keys. */
const savedPlanModel = z.object({
  id: z.string(),
  cwd: z.string(),
  actions: z.string(),
  marks: marksModel,
  /** What the git step takes: each file with what becomes of it, and where a push goes. */
  git: z.optional(marksModel),
  handover: z.optional(z.string()),
});
type SavedPlan = z.infer<typeof savedPlanModel>;

const PUSH = "what is pushed";
const headKey = (plan: WrapPlan): string => `the head of ${plan.session.git?.root}`;

export const plansFolder = (host: Host): string => machinePath(host, "plans");
const fileOf = (host: Host, id: string): string => join(plansFolder(host), `${idKey(id)}.json`);

export function toSavedPlan(plan: WrapPlan): SavedPlan {
  const { session_id, cwd, git } = plan.session;
  const actions = plan.steps.map(({ action }) => action);
  const { files, removed, push } = plan.steps.find((step) => step.files) ?? {};
  const removals = new Set(removed);
  const taken = (files ?? []).map((file): [string, string] => {
    const path = join(git?.root ?? cwd, file);
    const isProgram = ((attempt(() => statOf(path))?.mode ?? 0) & 0o100) !== 0;
    return [path, removals.has(file) ? "removed" : isProgram ? "executable" : "file"];
  });
  const paths = [...actions.filter(isFileAction).flatMap(pathsOf), ...taken.map(([path]) => path)];
  const marks = Object.fromEntries(
    paths.map((path) => [path, attempt(() => contentMark(path)) ?? "unreadable"]),
  );
  if (files) marks[headKey(plan)] = `${git?.branch} ${git?.head}`;
  if (push) taken.push([PUSH, fingerprintOf([push.url, push.branch])]);
  return {
    id: session_id,
    cwd,
    actions: digest(JSON.stringify(actions)),
    marks,
    git: Object.fromEntries(taken),
  };
}

/** Updates the saved plan with the failed wrap's own changes, so that repeating it is refused only for changes by others. */
export function savedPlanAfter(shown: SavedPlan, effects: Effect[], plan: WrapPlan): SavedPlan {
  const now = toSavedPlan(plan);
  const own = plan.steps.flatMap(({ number, action }) =>
    isFileAction(action) && effects[number - 1]?.result === "done" ? pathsOf(action) : [],
  );
  const hasCommitted = effects.some(({ commit }) => commit === plan.session.git?.head);
  const isOwn = (key: string): boolean =>
    (hasCommitted && key === headKey(plan)) || own.some((path) => isWithin(path, key) || isWithin(key, path));
  const movedOn = (before: SavedPlan["marks"], after: SavedPlan["marks"] = {}): SavedPlan["marks"] =>
    Object.fromEntries(
      Object.entries(after).flatMap(([key, mark]) => {
        const seen = before[key];
        return seen === undefined ? [] : [[key, isOwn(key) ? mark : seen]];
      }),
    );
  // An edited plan that was approved whole has paths of its own, which the user has now answered for.
  const ofActions = plan.steps.flatMap(({ action }) => (isFileAction(action) ? pathsOf(action) : []));
  const answered = Object.entries(now.marks).filter(([key]) => ofActions.includes(key));
  return {
    ...shown,
    actions: now.actions,
    marks: { ...Object.fromEntries(answered), ...movedOn(shown.marks, now.marks) },
    git: shown.git && movedOn(shown.git, now.git),
  };
}

export function savePlan(host: Host, shown: SavedPlan): void {
  writeAtomically(fileOf(host, shown.id), JSON.stringify(shown), { mode: 0o600 });
}

export const savedPlan = (host: Host, id: string): SavedPlan | undefined =>
  readState(fileOf(host, id), savedPlanModel);

export function dropPlan(host: Host, id: string): void {
  rmSync(fileOf(host, id), { force: true });
}

/**
 * An edited plan may be approved whole, as long as git takes nothing that was not shown. Numbers mean something
 * only in the plan that was shown.
 */
export function refuseStale(shown: SavedPlan, now: SavedPlan, byNumber: boolean): void {
  const isEdited = shown.actions !== now.actions;
  const paths = isEdited
    ? Object.keys(shown.marks).filter((path) => path in now.marks)
    : Object.keys({ ...shown.marks, ...now.marks });
  const changedSinceShown = Object.entries(now.git ?? {}).filter(([key, taken]) =>
    shown.git ? shown.git[key] !== taken : isEdited && !(key in shown.marks),
  );
  const changed = [
    ...new Set([
      ...paths.filter((path) => shown.marks[path] !== now.marks[path]),
      ...changedSinceShown.map(([key]) => key),
    ]),
  ];
  if (changed.length === 0 && !(isEdited && byNumber)) return;
  const cause =
    changed.length > 0
      ? `${atMost(10, changed, "").join(", ")} changed since it was shown, or was not in it`
      : "its actions are not those that were numbered";
  throw new LedgerError("not-applied", `The plan is stale: ${cause}. Nothing was written.`, {
    hint: "Repeat the command without --approve to see the new plan, and have that approved.",
    data: { changed },
  });
}
