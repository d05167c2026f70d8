import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LedgerError, messageOf } from "../../core/base/errors.ts";
import type { CommitFile } from "../../core/wrap/plan.ts";
import { unlessMissing } from "../base/files.ts";
import type { Variables } from "../base/host.ts";
import { askAsUser, endedWithNul, gitAsUser, runAsUser, splitAtNul } from "./as-user.ts";
import { heldIndexLock, type WorkTree } from "./work-repository.ts";

const LOCK_WAIT_MS = 15_000;

interface Committed {
  commit: string;
  /** What the commit changed, with whatever a hook added. */
  files: string[];
}

/**
 * Commits these files alone, and calls `onCommit` unless they change nothing. It stages them in a copy of the
 * index, so a refusal leaves the user's own as it was. `git commit --only` cannot serve: it would put a file
 * that was removed with `git rm --cached` back from the disk.
 */
export async function commitFiles(
  tree: WorkTree,
  files: CommitFile[],
  message: string,
  onCommit: (committed: Committed) => void,
): Promise<void> {
  const copy = join(tree.gitDir, `sessledger-index-${tree.host.pid}`);
  const variables = { GIT_INDEX_FILE: copy };
  try {
    // git trusts an entry by comparing the file's time with the index's own.
    unlessMissing(() => cpSync(join(tree.gitDir, "index"), copy, { preserveTimestamps: true }));
    await stageOnly(tree, files, variables);
    const staged = await entriesOf(tree, variables);
    const difference = [
      "diff",
      "--cached",
      "--quiet",
      "--no-ext-diff",
      "--no-textconv",
      "--ignore-submodules=none",
    ];
    if (!(await runAsUser(tree, difference, { variables })).ok) {
      if ((await headOf(tree)) !== tree.state.head) {
        throw new LedgerError("git", `Another commit was made in ${tree.root} meanwhile.`);
      }
      await gitAsUser(tree, ["commit", "--quiet", `--message=${message}`], {
        variables,
        mayLeaveChildren: true,
      });
      const changed = ["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", "HEAD", "--"];
      onCommit({ commit: (await headOf(tree)) ?? "", files: splitAtNul(await gitAsUser(tree, changed)) });
    }
    const committed = await entriesOf(tree, variables);
    const byHooks = [...staged.keys(), ...committed.keys()].filter(
      (path) => staged.get(path) !== committed.get(path),
    );
    await updateOwnIndex(tree, new Set([...files.map(({ path }) => path), ...byHooks]), committed);
  } finally {
    rmSync(copy, { force: true });
  }
}

const headOf = async (tree: WorkTree): Promise<string | null> =>
  (await askAsUser(tree, ["rev-parse", "-q", "--verify", "HEAD"])) ?? null;

async function updateIndex(
  tree: WorkTree,
  flags: string[],
  lines: string[],
  variables?: Variables,
): Promise<void> {
  if (lines.length > 0) {
    await gitAsUser(tree, ["update-index", "-z", ...flags], { variables, input: endedWithNul(lines) });
  }
}

async function stageOnly(tree: WorkTree, files: CommitFile[], variables: Variables): Promise<void> {
  const pathsTo = (wanted: CommitFile["take"]): string[] =>
    files.filter(({ take }) => take === wanted).map(({ path }) => path);
  const taken = new Set(files.map(({ path }) => path));
  const others = tree.status.tracked.filter(({ path, isStaged }) => isStaged && !taken.has(path));
  const unstaged = others.map(({ path, inHead }) => `${inHead}\t${path}`);
  await updateIndex(tree, ["--index-info"], unstaged, variables);
  await updateIndex(tree, ["--force-remove", "--stdin"], pathsTo("removal"), variables);
  await updateIndex(tree, ["--add", "--replace", "--stdin"], pathsTo("disk"), variables);
}

/** Each path's mode, object and stage. */
async function entriesOf(tree: WorkTree, variables: Variables): Promise<Map<string, string>> {
  const lines = splitAtNul(await gitAsUser(tree, ["ls-files", "--stage", "-z"], { variables }));
  return new Map(
    lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(0, line.indexOf("\t"))]),
  );
}

/** Without this the user's next commit would undo ours. What else they have staged stays staged. */
async function updateOwnIndex(
  tree: WorkTree,
  paths: Set<string>,
  entries: Map<string, string>,
): Promise<void> {
  try {
    await heldIndexLock(tree, LOCK_WAIT_MS);
    await updateIndex(
      tree,
      ["--force-remove", "--stdin"],
      [...paths].filter((path) => !entries.has(path)),
    );
    const kept = [...entries].filter(([path]) => paths.has(path));
    await updateIndex(
      tree,
      ["--index-info"],
      kept.map(([path, entry]) => `${entry}\t${path}`),
    );
  } catch (error) {
    throw new LedgerError(
      "git",
      `The index does not hold what was committed yet, so repeat the wrap before you commit anything. ${messageOf(error)}`,
    );
  }
  // The new entries have no file times, and scripts that ask git's plumbing would take them for changed.
  await runAsUser(tree, ["update-index", "-q", "--refresh"]);
}
