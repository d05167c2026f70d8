import { join } from "node:path";
import { LedgerError, toLedgerError } from "../../core/errors.ts";
import { count } from "../../core/render/text.ts";
import type { GitAction } from "../../core/wrap/actions.ts";
import type { Effect, Plan, Step } from "../../core/wrap/plan.ts";
import { isWithin } from "../../io/files.ts";
import { commitPaths, pushBranch, pushRemoteOf, workState } from "../../io/git/work-repository.ts";
import type { Host } from "../../io/host.ts";
import { backupFolder } from "../ledger/backup.ts";
import { applyFileAction, checkFileAction } from "./file-actions.ts";

/** Stops at the first failure, so that half of a plan is never committed. */
export async function carryOut(
  host: Host,
  ledger: string,
  { steps }: Plan,
  approved: Set<number>,
): Promise<Effect[]> {
  const effects: Effect[] = [];
  const trash = backupFolder(host);
  for (const step of steps) {
    const { number, action } = step;
    const effect: Effect = { number, result: "skipped", said: "not approved" };
    const hasFailed = effects.some(({ result }) => result === "failed");
    effects.push(effect);
    if (!approved.has(number)) continue;
    Object.assign(
      effect,
      hasFailed ? { result: "not run", said: "an earlier step failed" } : { result: "done" },
    );
    try {
      if (hasFailed) continue;
      if (action.type === "git") await applyGit(host, step, action, effect);
      else {
        checkFileAction(host, ledger, action);
        Object.assign(effect, applyFileAction(action, join(trash, String(number))));
      }
    } catch (thrown) {
      Object.assign(effect, { result: "failed", said: toLedgerError(thrown).message });
    }
  }
  return effects;
}

/** Fills in `effect` as it goes, so that a commit is on record even when its push fails. */
async function applyGit(
  host: Host,
  { files = [], problem }: Step,
  { action, message = "" }: GitAction,
  effect: Effect,
): Promise<void> {
  effect.said = "left as it is";
  if (action === "leave") return;
  const before = await workState(host, host.cwd);
  if (problem || !before) throw new LedgerError("git", problem ?? "The work tree has gone.");
  const place = { host, root: before.root };
  const paths = before.changes.filter((path) => files.some((one) => isWithin(one, path)));
  if (paths.length > 0) await commitPaths(place, paths, message);
  const after = (await workState(host, host.cwd)) ?? before;
  effect.commit = after.head !== before.head || action === "push" ? (after.head ?? undefined) : undefined;
  const left = paths.filter((path) => after.changes.includes(path));
  if (left.length > 0) {
    throw new LedgerError("git", `After the commit these are still changed: ${left.join(", ")}.`);
  }
  effect.said =
    paths.length > 0
      ? `committed ${count(paths.length, "file")} as ${after.head?.slice(0, 7)}`
      : "there was nothing to commit";
  if (action !== "push" || !after.branch) return;
  const remote = await pushRemoteOf(place, after.branch);
  effect.pushed = (await pushBranch(place, remote, after.branch)) === after.head;
  if (!effect.pushed) {
    throw new LedgerError("remote", `After the push, ${after.branch} on the remote is not at this commit.`);
  }
  effect.said += `, and pushed ${after.branch}`;
}
