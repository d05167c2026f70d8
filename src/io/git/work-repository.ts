import { join } from "node:path";
import type { Push, WorkState } from "../../core/wrap/plan.ts";
import { changedPaths, readStatus, type WorkStatus } from "../../core/wrap/work-status.ts";
import { statOf } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { askAsUser, endedWithNul, gitAsUser, READING, runAsUser, splitAtNul } from "./as-user.ts";
import type { GitPlace } from "./command.ts";
import { deadlineMs } from "./remote.ts";
import { operationStoppedIn } from "./unfinished-operation.ts";

/** The user's own repository, as it was when it was read. */
export interface WorkTree extends GitPlace {
  gitDir: string;
  state: WorkState;
  status: WorkStatus;
  /** `status.showUntrackedFiles` is off, as it is where the work tree is a whole home folder. */
  hidesUntracked: boolean;
}

export async function readWorkTree(host: Host, folder: string): Promise<WorkTree | null> {
  const root = await askAsUser({ host, root: folder }, ["rev-parse", "--show-toplevel"]);
  if (!root) return null;
  const place = { host, root };
  const [gitDir = join(root, ".git"), ref, head = null, showsUntracked = ""] = await Promise.all([
    askAsUser(place, ["rev-parse", "--absolute-git-dir"]),
    askAsUser(place, ["symbolic-ref", "-q", "HEAD"]),
    askAsUser(place, ["rev-parse", "-q", "--verify", "HEAD"]),
    askAsUser(place, ["config", "--get", "status.showUntrackedFiles"]),
  ]);
  const hidesUntracked = /^(?:no|false|off|0)$/i.test(showsUntracked);
  const status = readStatus(
    await gitAsUser(
      place,
      [
        "status",
        "--porcelain=v2",
        "-z",
        "--no-renames",
        `--untracked-files=${hidesUntracked ? "no" : "all"}`,
      ],
      { variables: READING },
    ),
  );
  const branch = ref?.replace(/^refs\/heads\//, "") ?? null;
  const state = { root, branch, head, changes: changedPaths(status) };
  return { ...place, gitDir, state, status, hidesUntracked };
}

export function unfinishedOperation(tree: WorkTree): Promise<string | undefined> {
  return operationStoppedIn(tree.gitDir, (name) => askAsUser(tree, ["rev-parse", "-q", "--verify", name]));
}

/** The index's lock, if it outlasts the wait. An editor's own `git status` takes it for a moment. */
export async function heldIndexLock({ host, gitDir }: WorkTree, waitMs: number): Promise<string | undefined> {
  const lock = join(gitDir, "index.lock");
  const deadline = host.now() + waitMs;
  while (statOf(lock)) {
    if (host.now() >= deadline) return lock;
    await host.sleep(50);
  }
  return undefined;
}

const LOG = ["log", "--no-show-signature"];

/** A commit's subject, if a branch, a tag or the head holds it. One that was amended away will be pruned. */
export async function subjectOf(place: GitPlace, hash: string): Promise<string | undefined> {
  const subject = hash
    ? await askAsUser(place, [...LOG, "-1", "--format=%s", `${hash}^{commit}`, "--"])
    : undefined;
  if (subject === undefined) return undefined;
  const unheld = await askAsUser(place, ["rev-list", "-1", hash, "--not", "--all", "--"]);
  return unheld === "" ? subject : undefined;
}

export async function lastCommitOf(place: GitPlace, path: string): Promise<string | undefined> {
  return (await askAsUser(place, [...LOG, "-1", "--format=%h", "--", path])) || undefined;
}

/** Every path in the index, from the root. */
export async function trackedPaths(place: GitPlace): Promise<string[]> {
  return splitAtNul(await gitAsUser(place, ["ls-files", "-z"], { variables: READING }));
}

/** The given paths that the user's ignore rules match. They need not exist. */
export async function ignoredAmong(place: GitPlace, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // This command refuses literal pathspecs. The "./" keeps a leading colon from being read as magic.
  const { stdout } = await runAsUser(place, ["check-ignore", "--no-index", "-z", "--stdin"], {
    variables: { ...READING, GIT_LITERAL_PATHSPECS: undefined },
    input: endedWithNul(paths.map((path) => `./${path}`)),
  });
  return new Set(splitAtNul(stdout.toString()).map((path) => path.slice("./".length)));
}

/** What the head holds at a path, unless that is more than `limit` bytes. */
export async function committedText(place: GitPlace, path: string, limit: number): Promise<string> {
  const size = Number(await askAsUser(place, ["cat-file", "-s", `HEAD:${path}`]));
  return (size <= limit && (await askAsUser(place, ["cat-file", "blob", `HEAD:${path}`]))) || "";
}

/** Where a push of the branch goes, and which commits go with it. Nothing if there is no such remote. */
export async function pushOf(place: GitPlace, branch: string): Promise<Push | undefined> {
  let remote: string | undefined;
  for (const key of [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`]) {
    const value = await askAsUser(place, ["config", "--get", key]);
    if (value !== ".") remote ||= value;
  }
  // A branch may name an address in place of a remote.
  const url = (await askAsUser(place, ["remote", "get-url", "--push", "--", remote || "origin"])) ?? remote;
  if (!url) return undefined;
  remote ||= "origin";
  const log = await askAsUser(place, [
    ...LOG,
    "--format=%h %s",
    "HEAD",
    "--not",
    `--remotes=${remote}`,
    "--",
  ]);
  return { remote, url, branch, commits: log ? log.split("\n") : [] };
}

/** Pushes to the branch of the same name, without force, and gives the commit that the remote then has there. */
export async function pushBranch(
  place: GitPlace,
  { remote, url, branch }: Push,
): Promise<string | undefined> {
  const { interactive, variables } = place.host;
  // A pre-push hook may run tests in silence for a long time. With a deadline, git has no terminal to prompt on.
  const options = interactive ? { mayLeaveChildren: true } : { silenceMs: 10 * deadlineMs(variables) };
  const ref = `refs/heads/${branch}`;
  await gitAsUser(place, ["push", "--progress", "--no-follow-tags", "--", remote, `${ref}:${ref}`], options);
  const isElsewhere = url !== (await askAsUser(place, ["remote", "get-url", "--", remote]));
  return (await gitAsUser(place, ["ls-remote", "--", isElsewhere ? url : remote, ref], options)).split(
    "\t",
  )[0];
}
