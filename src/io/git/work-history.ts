// Read-only git queries in the repositories that sessions worked in.
import { basename, dirname, join } from "node:path";
import type { ReflogEntry } from "../../core/record/facts/commits.ts";
import type { Checkout } from "../../core/record/facts/to-facts.ts";
import type { Host } from "../base/host.ts";
import { askGit } from "./command.ts";

/** A commit that takes in a vendored library says nothing by its thousands of files. */
const MAX_FILES_PER_COMMIT = 500;

/** The work tree around any folder, and the remote that names its repository. */
export async function checkoutAround(host: Host, folder: string): Promise<Checkout | undefined> {
  const place = { host, root: folder };
  const [paths = "", listed = ""] = await Promise.all([
    askGit(place, [
      "rev-parse",
      "--path-format=absolute",
      "--show-toplevel",
      "--git-dir",
      "--git-common-dir",
    ]),
    askGit(place, ["config", "--get-regexp", "^remote\\..*\\.url$"]),
  ]);
  const [root, gitDir, commonDir = ""] = paths.split("\n");
  if (!root) return undefined;
  const remotes = new Map(
    [...listed.matchAll(/^remote\.(.*?)\.url (.*)$/gm)].map(([, name, url]) => [name, url]),
  );
  const [only] = remotes.size === 1 ? remotes.values() : [];
  // A linked work tree belongs to `project/.git`, or to a bare `project.git` or `project/.bare`.
  const main = basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir.replace(/\.git$/, "");
  return {
    root,
    project: gitDir === commonDir ? root : main,
    remoteUrl: remotes.get("origin") ?? remotes.get("upstream") ?? only,
    hasOneRemote: only !== undefined,
  };
}

/** The moves of a work tree's HEAD, oldest first. */
export async function readReflog(host: Host, root: string): Promise<ReflogEntry[]> {
  const format = "--format=%h%x00%gd%x00%gs%x00%s";
  const listed = await askGit({ host, root }, ["log", "--walk-reflogs", "--date=unix", format, "HEAD", "--"]);
  return (listed?.split("\n") ?? []).reverse().map((line) => {
    const [sha = "", selector = "", action = "", subject = ""] = line.split("\0");
    return { sha, time: Number(/\{(\d+)\}/.exec(selector)?.[1]) * 1000, action, subject };
  });
}

/** The absolute paths that each commit changed, by its whole hash. A commit that is not there is left out. */
export async function filesOfCommits(
  host: Host,
  root: string,
  shas: string[],
): Promise<Map<string, string[]>> {
  const listed = await askGit({ host, root }, [
    "log",
    "--no-walk",
    "--ignore-missing",
    "--root",
    "--no-renames",
    "--name-only",
    "-z",
    "--format=%x01%H",
    ...shas,
    "--",
  ]);
  const commits = (listed ?? "")
    .split("\x01")
    .map((text) => text.replace("\0\n", "\0").split("\0").filter(Boolean));
  return new Map(
    commits
      .filter((files) => files.length > 1 && files.length <= MAX_FILES_PER_COMMIT + 1)
      .map(([sha = "", ...files]) => [sha, files.map((file) => join(root, file))]),
  );
}
