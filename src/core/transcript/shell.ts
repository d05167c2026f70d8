import { isRepoName } from "../ledger/repo-name.ts";
import type { Trace } from "./harness.ts";
import { resolveIn } from "./paths.ts";

/** A shell command whose output is worth reading. */
export interface ShellCall {
  commits: boolean;
  opensPullRequest: boolean;
  folder?: string;
}

const WORD = `(?:"[^"\\n]{1,500}"|'[^'\\n]{1,500}'|[^\\s;&|]{1,500})`;
const GIT_COMMIT = new RegExp(
  `\\bgit((?: +(?:-[Cc] +${WORD}|--[\\w-]{1,40})){0,8}) +(?:commit|cherry-pick|revert)\\b`,
);
const FOLDER_CHANGE = new RegExp(`(?:(?:^|[;&|(\\n]) {0,40}cd| -C) +(${WORD})`, "g");

export function shellCall(command: string, cwd: string | undefined): ShellCall | undefined {
  const commit = GIT_COMMIT.exec(command);
  const opensPullRequest = /\bgh +pr +create\b/.test(command);
  if (!commit) return opensPullRequest ? { commits: false, opensPullRequest } : undefined;
  let folder = cwd;
  for (const [, word = ""] of command.slice(0, commit.index + commit[0].length).matchAll(FOLDER_CHANGE)) {
    folder = /[$`]/.test(word) ? undefined : resolveIn(folder, word.replace(/^["']|["']$/g, ""));
  }
  return { commits: true, opensPullRequest, folder };
}

/** Takes only what git and gh themselves print on success, so that a log or a listing adds nothing. */
export function readShellOutput(trace: Trace, call: ShellCall, output: string): void {
  if (call.commits) {
    for (const [, sha = ""] of output.matchAll(/^\[[^\]\n]{1,300} ([0-9a-f]{7,40})\] /gm)) {
      if (!trace.commits.some((known) => known.sha === sha)) trace.commits.push({ sha, folder: call.folder });
    }
  }
  if (!call.opensPullRequest || output.includes("already exists")) return;
  for (const [, repo, number] of output.matchAll(
    /^https?:\/\/[^/\s]+\/([^/\s]+\/[^/\s]+)\/pull\/([1-9]\d*)\r?$/gm,
  )) {
    if (isRepoName(repo)) trace.pullRequests.add(`${repo}#${number}`);
  }
}
