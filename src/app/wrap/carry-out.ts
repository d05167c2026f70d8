import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode, toLedgerError } from "../../core/base/errors.ts";
import { type FileAction, isFileAction, pathsOf } from "../../core/wrap/actions.ts";
import type { Effect, PlanStep } from "../../core/wrap/plan.ts";
import { contentMark } from "../../io/base/content-mark.ts";
import { isWithin, statOf, writeAtomically, writeInPlace } from "../../io/base/files.ts";
import { backupFolder } from "../ledger/backup.ts";
import { checkFileAction, refuse, type WrapContext } from "./check-file-action.ts";
import { editableText, edited, foresee } from "./foresee.ts";
import { applyGitStep } from "./git-step.ts";
import { markOf, type Progress, saveProgress, stepKey } from "./progress.ts";

const fileActionsOf = (steps: PlanStep[]): FileAction[] =>
  steps.map(({ action }) => action).filter(isFileAction);

/** Stops at the first failure, so that half of a plan is never committed. Each step that is done is saved at once. */
export async function carryOut(
  place: WrapContext,
  steps: PlanStep[],
  approved: Set<number>,
  progress: Progress,
): Promise<Effect[]> {
  const effects: Effect[] = [];
  const trash = backupFolder(place.host);
  const done = fileActionsOf(steps.filter((step) => step.done));

  const takeFileStep = ({ number }: PlanStep, action: FileAction): Partial<Effect> => {
    const later = steps.slice(number).filter((step) => approved.has(step.number) && !step.done);
    checkFileAction(place, action, { later: fileActionsOf(later) });
    const before = markOf(action);
    const { said, path, kept } = applyFileAction(action, join(trash, String(number)));
    progress.steps[stepKey(action)] = { before, left: "", finished: false, path };
    done.push(action);
    for (const one of done.filter((other) => overlap(action, other))) {
      const saved = progress.steps[stepKey(one)];
      if (saved) saved.left = markOf(one);
    }
    saveProgress(place.host, progress);
    return { said, path, kept };
  };

  for (const step of steps) {
    const { number, action } = step;
    const hasFailed = effects.some(({ result }) => result === "failed");
    const effect: Effect = { number, result: "done", said: "in the record" };
    effects.push(effect);
    try {
      if (step.done && isFileAction(action)) {
        Object.assign(effect, { said: "by an earlier run", path: progress.steps[stepKey(action)]?.path });
      } else if (!approved.has(number)) Object.assign(effect, { result: "skipped", said: "not approved" });
      else if (hasFailed) Object.assign(effect, { result: "not run", said: "an earlier step failed" });
      else if (isFileAction(action)) Object.assign(effect, takeFileStep(step, action));
      else if (action.type === "git" && action.action === "leave") effect.said = "left as it is";
      else if (action.type === "git") {
        await applyGitStep(place, step, action, { actions: fileActionsOf(steps), done, pending: [] }, effect);
      }
    } catch (thrown) {
      Object.assign(effect, { result: "failed", said: toLedgerError(thrown).message });
    }
  }
  return effects;
}

const overlap = (one: FileAction, other: FileAction): boolean =>
  pathsOf(one).some((a) => pathsOf(other).some((b) => isWithin(a, b) || isWithin(b, a)));

const textAt = (path: string): string | undefined => editableText(foresee([], path));

/** Acts, and reads the effect back. What a file held goes below `trash`. */
function applyFileAction(action: FileAction, trash: string): Pick<Effect, "said" | "path" | "kept"> {
  const { path } = action;
  const kept = join(trash, path);
  if (action.type === "promote") {
    move(path, action.to);
    return { said: `moved to ${action.to}`, path: action.to };
  }
  if (action.type === "delete") {
    if (!statOf(path)) return { said: "it was gone already" };
    mkdirSync(trash, { recursive: true, mode: 0o700 });
    move(path, kept);
    return { said: `kept in ${kept}`, path, kept };
  }
  const before = textAt(path);
  const after = edited(action, before);
  if (after === before) return { said: "it was there already", path };
  const losesText = before !== undefined && !after.startsWith(before);
  if (losesText) writeAtomically(kept, before, { mode: 0o600 });
  if (before === undefined) writeAtomically(path, after);
  else writeInPlace(path, before, after);
  if (textAt(path) !== after) throw refuse(`${path} does not read back as it was written.`);
  return { said: "written and read back", path, kept: losesText ? kept : undefined };
}

function move(from: string, to: string): void {
  const mark = contentMark(from, { whole: true });
  const check = (): void => {
    if (contentMark(to, { whole: true }) !== mark) throw refuse(`${to} does not read back as ${from} was.`);
  };
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    check();
    rmSync(from, { recursive: true });
  }
  check();
}
