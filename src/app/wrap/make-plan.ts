import { basename } from "node:path";
import { messageOf } from "../../core/base/errors.ts";
import { asList, asObject, asText, type JsonObject } from "../../core/base/json/value.ts";
import { foldProse, itemText } from "../../core/record/items.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import { type Action, type FileAction, type Handover, isFileAction } from "../../core/wrap/actions.ts";
import { claimsOf, claimsOfWork } from "../../core/wrap/claims.ts";
import type { PlanStep, WrapPlan } from "../../core/wrap/plan.ts";
import { realPath } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { readWorkTree, type WorkTree } from "../../io/git/work-repository.ts";
import { ground } from "../record/ground.ts";
import { checkFileAction, type WrapContext } from "./check-file-action.ts";
import { planGitStep } from "./git-step.ts";
import { type Progress, savedProgress, wasDoneEarlier } from "./progress.ts";

/** Only reads. `host.cwd` is the session's folder, and `record` is as the wrap would leave it. */
export async function makePlan(
  host: Host,
  ledger: string,
  record: JsonObject,
  { patch, actions, next }: Handover,
): Promise<WrapPlan> {
  const id = asText(record.session_id) ?? "";
  const tree = await readWorkTree(host, host.cwd);
  const git = tree?.state ?? null;
  const steps = await planSteps(
    { host, ledger, project: git?.root ?? host.cwd },
    tree,
    actions.map((action) => withAbsolutePaths(host, action)),
    savedProgress(host, id),
  );
  return {
    session: {
      session_id: id,
      harness: asText(record.harness) ?? null,
      source: asText(record.source) ?? null,
      cwd: host.cwd,
      project: basename(git?.root ?? host.cwd),
      git,
    },
    done: asList(record.work_completed).map((work) => {
      const claims = claimsOfWork(work).map(({ text }) => text);
      const prose = asList(asObject(work).evidence).filter(
        (item) => claimsOfWork({ evidence: [item] }).length === 0,
      );
      return { title: itemText(work), evidence: [...new Set([...claims, ...prose.map(itemText)])] };
    }),
    claims: await ground(host, git, claimsOf(record, patch)),
    steps,
    next: firstOpenStep(next, patch, record),
  };
}

/** `next` comes first, and then the handover's steps. One that it repeats may have been finished since, and the record knows. */
function firstOpenStep(next: string | undefined, patch: JsonObject, record: JsonObject): string | null {
  const titles = (fields: JsonObject, done: boolean): string[] =>
    asList(fields.next_steps)
      .filter((step) => (asObject(step).done === true) === done)
      .map(itemText);
  const open = titles(record, false);
  const finished = new Set(titles(record, true).map(foldProse));
  for (const title of open) finished.delete(foldProse(title));
  return (
    [...(next ? [next] : []), ...titles(patch, false), ...open].find(
      (title) => !finished.has(foldProse(maskText(title))),
    ) ?? null
  );
}

/** An edit follows a link, so that the link stays one. A deletion or a move takes the link itself. */
function withAbsolutePaths(host: Host, action: Action): Action {
  const absolute = (path: string, follow = false): string => realPath(resolvePath(host, path), follow);
  if (action.type === "git") {
    return {
      ...action,
      message: action.message && maskText(action.message),
      paths: action.paths?.map((path) => absolute(path)),
    };
  }
  if (action.type === "promote") return { ...action, path: absolute(action.path), to: absolute(action.to) };
  if (action.type === "delete") return { ...action, path: absolute(action.path) };
  if (!action.path) return action;
  return {
    ...action,
    path: absolute(action.path, true),
    ...("title" in action ? { append: maskText(action.append ?? "") } : {}),
  };
}

/** Checks each step against the disk as the steps before it would leave it. */
async function planSteps(
  place: WrapContext,
  tree: WorkTree | null,
  all: Action[],
  progress: Progress | undefined,
): Promise<PlanStep[]> {
  const actions = all.filter(isFileAction);
  const done = actions.filter((action) => wasDoneEarlier(progress, action));
  const pending: FileAction[] = [];
  const steps: PlanStep[] = [];
  for (const action of all) {
    const step: PlanStep = { number: steps.length + 1, action };
    steps.push(step);
    if (action.type === "git" && action.action !== "leave") {
      Object.assign(step, await planGitStep(place, tree, action, { actions, done, pending }));
    }
    if (!isFileAction(action)) continue;
    if (done.includes(action)) {
      step.done = true;
      continue;
    }
    try {
      const later = actions.slice(actions.indexOf(action) + 1).filter((one) => !done.includes(one));
      checkFileAction(place, action, { earlier: pending, later });
      pending.push(action);
    } catch (error) {
      step.problem = messageOf(error);
    }
  }
  return steps;
}
