import { join } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { atMost, count } from "../../core/base/text.ts";
import type { GitAction } from "../../core/wrap/actions.ts";
import type { CommitFile, Effect, PlanStep } from "../../core/wrap/plan.ts";
import { realPath, statOf } from "../../io/base/files.ts";
import { commitFiles } from "../../io/git/work-commit.ts";
import {
  heldIndexLock,
  pushBranch,
  pushOf,
  readWorkTree,
  unfinishedOperation,
  type WorkTree,
} from "../../io/git/work-repository.ts";
import type { WrapContext } from "./check-file-action.ts";
import { type CommitRequest, chooseFiles } from "./choose-files.ts";
import { secretsProblem } from "./commit-secrets.ts";

const LOCK_WAIT_MS = 1000;
const NO_WORK_TREE = "The session's folder is not in a git work tree.";

type FileActions = Omit<CommitRequest, "named">;

/** What a commit would take and where a push would go, or why either would fail. It only reads. */
export async function planGitStep(
  { ledger }: WrapContext,
  tree: WorkTree | null,
  action: GitAction,
  fileActions: FileActions,
): Promise<Pick<PlanStep, "files" | "removed" | "push" | "problem">> {
  if (!tree) return { files: [], problem: NO_WORK_TREE };
  const request = { ...fileActions, named: action.paths };
  const { files, problem } = await chooseFiles(tree, request);
  const { branch } = tree.state;
  const push = action.action === "push" && branch ? await pushOf(tree, branch) : undefined;
  return {
    files: files.map(({ path }) => path),
    removed: files.filter(({ take }) => take === "removal").map(({ path }) => path),
    push,
    problem:
      (await repositoryProblem(tree, ledger)) ??
      (action.action === "push" && !push ? pushProblem(tree) : undefined) ??
      problem ??
      (await filesProblem(tree, files, request)),
  };
}

/**
 * Checks the work tree afresh, as the approved steps have left it, and takes nothing that the plan did not list.
 * It fills in `effect` as it goes, so that a commit is on record even when its push fails.
 */
export async function applyGitStep(
  { host, ledger }: WrapContext,
  step: PlanStep,
  action: GitAction,
  fileActions: FileActions,
  effect: Effect,
): Promise<void> {
  const tree = await readWorkTree(host, host.cwd);
  if (!tree) throw new LedgerError("git", NO_WORK_TREE);
  const request = { ...fileActions, named: action.paths };
  const chosen = await chooseFiles(tree, request);
  const [planned, removed] = [new Set(step.files), new Set(step.removed)];
  const files = chosen.files.filter(
    ({ path, take }) => planned.has(path) && (take === "removal" || !removed.has(path)),
  );
  const problem =
    (await repositoryProblem(tree, ledger)) ??
    (action.action === "push" && !step.push ? pushProblem(tree) : undefined) ??
    // A named file may be missing now only because the step that writes it was turned down.
    (step.problem && chosen.problem) ??
    (await filesProblem(tree, files, request));
  if (problem) throw new LedgerError("git", problem);

  effect.said = "there was nothing to commit";
  if (files.length > 0) {
    await commitFiles(tree, files, action.message ?? "", (committed) => {
      const said = `committed ${count(committed.files.length, "file")} as ${committed.commit.slice(0, 7)}`;
      Object.assign(effect, committed, { said });
    });
  }
  if (!step.push) return;
  effect.commit ??= tree.state.head ?? undefined;
  const { branch } = step.push;
  effect.pushed = (await pushBranch(tree, step.push)) === effect.commit;
  if (!effect.pushed) {
    throw new LedgerError("remote", `After the push, ${branch} on the remote is not at this commit.`);
  }
  effect.said += `, and pushed ${branch}`;
}

async function repositoryProblem(tree: WorkTree, ledger: string): Promise<string | undefined> {
  if (tree.root === realPath(ledger, true)) {
    return "The session's folder is the ledger, where only sessledger commits.";
  }
  const { unmerged } = tree.status;
  if (unmerged.length > 0) {
    return `These paths are unmerged: ${atMost(10, unmerged, "").join(", ")}. Resolve the conflicts and \`git add\` them first.`;
  }
  const operation = await unfinishedOperation(tree);
  if (operation) return `A ${operation} is in progress. Finish it, or run \`git ${operation} --abort\`.`;
  const lock = await heldIndexLock(tree, LOCK_WAIT_MS);
  return (
    lock && `git holds ${lock}. Finish the git command that is open there. If none is, delete that file.`
  );
}

function pushProblem({ state }: WorkTree): string {
  return state.branch
    ? `${state.branch} has no remote to push to, and none is named origin.`
    : "The head is detached, so there is no branch to push.";
}

async function filesProblem(
  tree: WorkTree,
  files: CommitFile[],
  request: CommitRequest,
): Promise<string | undefined> {
  const garbled = files.find(({ path }) => path.includes("\uFFFD") && !statOf(join(tree.root, path)));
  if (garbled) return `The name of ${garbled.path} is not UTF-8. Rename it, or commit it with git.`;
  return secretsProblem(tree, files, request);
}
