import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../core/errors.ts";
import { idKey, isLocalId } from "../../core/record/id.ts";
import { digest } from "../../core/render/digest.ts";
import { atMost } from "../../core/render/text.ts";
import type { Plan } from "../../core/wrap/plan.ts";
import { contentMark } from "../../io/content-mark.ts";
import { attempt, listFolder, statOf, writeAtomically } from "../../io/files.ts";
import { type Host, xdgFolder } from "../../io/host.ts";
import { readState } from "../../io/state-files.ts";

/** What a plan that was shown rests on. */
const shownModel = z.object({
  id: z.string(),
  cwd: z.string(),
  actions: z.string(),
  marks: z.record(z.string(), z.string()),
});
export type Shown = z.infer<typeof shownModel>;

const plansFolder = (host: Host): string => join(xdgFolder(host, "STATE"), "plans");
const fileOf = (host: Host, id: string): string => join(plansFolder(host), `${idKey(id)}.json`);

export function groundsOf({ session: { session_id, cwd, git }, steps }: Plan): Shown {
  const paths = steps.flatMap(({ action, files = [] }) =>
    action.type === "git"
      ? files.map((path) => join(git?.root ?? cwd, path))
      : [action.path ?? [], "to" in action ? action.to : []].flat(),
  );
  const marks = Object.fromEntries(
    paths.map((path) => [path, attempt(() => contentMark(path)) ?? "unreadable"]),
  );
  if (steps.some(({ files }) => files)) marks[`the head of ${git?.root}`] = `${git?.branch} ${git?.head}`;
  return { id: session_id, cwd, actions: digest(JSON.stringify(steps.map(({ action }) => action))), marks };
}

export function savePlan(host: Host, shown: Shown): void {
  writeAtomically(fileOf(host, shown.id), JSON.stringify(shown), { mode: 0o600 });
}

export const savedPlan = (host: Host, id: string): Shown | undefined =>
  readState(fileOf(host, id), shownModel);

export function dropPlan(host: Host, id: string): void {
  rmSync(fileOf(host, id), { force: true });
}

/** An id made from the clock must be the same when its plan is approved. After an hour the caller may be another session. */
export function pendingLocalId(host: Host): string | undefined {
  return listFolder(plansFolder(host))
    .filter(({ name }) => host.now() - (statOf(join(plansFolder(host), name))?.mtimeMs ?? 0) < 60 * 60_000)
    .map(({ name }) => savedPlan(host, name.replace(/\.json$/, "")))
    .find((shown) => shown?.cwd === host.cwd && isLocalId(shown.id))?.id;
}

/** An edited plan may be approved whole. Numbers mean something only in the plan that was shown. */
export function refuseStale(shown: Shown, now: Shown, byNumber: boolean): void {
  const isEdited = shown.actions !== now.actions;
  const paths = isEdited
    ? Object.keys(shown.marks).filter((path) => path in now.marks)
    : Object.keys({ ...shown.marks, ...now.marks });
  const changed = paths.filter((path) => shown.marks[path] !== now.marks[path]);
  if (changed.length === 0 && !(isEdited && byNumber)) return;
  const cause =
    changed.length > 0
      ? `${atMost(10, changed, "").join(", ")} changed since it was shown`
      : "its actions are not those that were numbered";
  throw new LedgerError("not-applied", `The plan is stale: ${cause}. Nothing was written.`, {
    hint: "Repeat the command without --approve to see the new plan, and have that approved.",
    data: { changed },
  });
}
