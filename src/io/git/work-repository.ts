import { LedgerError } from "../../core/errors.ts";
import type { WorkState } from "../../core/wrap/plan.ts";
import type { Host } from "../host.ts";
import { askGit, complaintOf, type GitPlace, git, tryGit } from "./command.ts";
import { deadlineMs, NO_PROMPTS } from "./remote.ts";

// The user's own repository: its hooks, identity and credentials apply, and the ledger's token does not.

export async function workState(host: Host, folder: string): Promise<WorkState | null> {
  const root = await askGit({ host, root: folder }, ["rev-parse", "--show-toplevel"]);
  if (!root) return null;
  const place = { host, root };
  const [branch = null, head = null, status] = await Promise.all([
    askGit(place, ["symbolic-ref", "-q", "--short", "HEAD"]),
    askGit(place, ["rev-parse", "-q", "--verify", "HEAD"]),
    git(place, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]),
  ]);
  return {
    root,
    branch,
    head,
    changes: [
      ...new Set(
        status
          .split("\0")
          .filter(Boolean)
          .map((entry) => entry.slice(3)),
      ),
    ],
  };
}

/** Only for a commit that some branch, tag or the head holds. One that was amended away will be pruned. */
export async function subjectOf(place: GitPlace, hash: string): Promise<string | undefined> {
  const subject = hash
    ? await askGit(place, ["log", "-1", "--format=%s", `${hash}^{commit}`, "--"])
    : undefined;
  if (subject === undefined) return undefined;
  return (await askGit(place, ["rev-list", "-1", hash, "--not", "--all", "--"])) === "" ? subject : undefined;
}

export async function lastCommitOf(place: GitPlace, path: string): Promise<string | undefined> {
  return (await askGit(place, ["log", "-1", "--format=%h", "--", path])) || undefined;
}

export async function trackedAmong(place: GitPlace, paths: string[]): Promise<string[]> {
  const listing =
    paths.length > 0 ? await askGit(place, ["ls-files", "-z", "--full-name", "--", ...paths]) : "";
  return listing?.split("\0").filter(Boolean) ?? [];
}

/** Commits these paths alone. What else the user has staged stays staged. */
export async function commitPaths(place: GitPlace, paths: string[], message: string): Promise<void> {
  const input = paths.map((path) => `${path}\0`).join("");
  await git(place, ["update-index", "--add", "--remove", "-z", "--stdin"], { input });
  const ran = await tryGit(
    place,
    ["commit", "--quiet", "--only", `--message=${message}`, "--pathspec-from-file=-", "--pathspec-file-nul"],
    { input },
  );
  if (!ran.ok) {
    throw new LedgerError(
      "git",
      `git commit failed: ${complaintOf({ ...ran, stderr: ran.stderr + ran.stdout.toString() })}`,
    );
  }
}

export async function pushRemoteOf(place: GitPlace, branch: string): Promise<string> {
  for (const key of [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`]) {
    const remote = await askGit(place, ["config", "--get", key]);
    if (remote && remote !== ".") return remote;
  }
  return "origin";
}

/** Pushes to the branch of the same name, without force, and gives the commit that the remote then has there. */
export async function pushBranch(
  place: GitPlace,
  remote: string,
  branch: string,
): Promise<string | undefined> {
  const { interactive, variables } = place.host;
  // A pre-push hook may run tests in silence for a long time.
  const options = interactive ? {} : { variables: NO_PROMPTS, silenceMs: 10 * deadlineMs(variables) };
  const ref = `refs/heads/${branch}`;
  await git(place, ["push", "--progress", "--no-follow-tags", "--", remote, `${ref}:${ref}`], options);
  const url = (await askGit(place, ["remote", "get-url", "--push", "--", remote])) ?? remote;
  const isElsewhere = url !== (await askGit(place, ["remote", "get-url", "--", remote]));
  return (await git(place, ["ls-remote", "--", isElsewhere ? url : remote, ref], options)).split("\t")[0];
}
