import * as z from "zod/mini";
import { timeOf } from "../../core/base/dates.ts";
import { type Client, expectCreated, parseReply, repoParameters } from "./client.ts";
import { createOnce, type IssueAddress, postModel } from "./comments.ts";

const pullModel = z.object({
  number: z.optional(z.number()),
  title: z.nullish(z.string()),
  body: z.nullish(z.string()),
  created_at: z.nullish(z.string()),
  state: z.string(),
  html_url: z.string(),
  user: postModel.shape.user,
  merged_at: z.nullish(z.string()),
  merge_commit_sha: z.nullish(z.string()),
  head: z.object({
    ref: z.string(),
    label: z.nullish(z.string()),
    sha: z.string(),
    repo: z.nullish(z.object({ full_name: z.string() })),
  }),
});

export interface PullRequest {
  number?: number;
  /** Its title and its description. */
  texts: string[];
  openedAt?: number;
  url: string;
  branch: string;
  commit: string;
  author?: string;
  mergeCommit?: string;
  state: "open" | "merged" | "declined";
}

function toPullRequest({
  number,
  title,
  body,
  created_at,
  state,
  html_url,
  user,
  merged_at,
  merge_commit_sha,
  head,
}: z.infer<typeof pullModel>): PullRequest {
  // Once a branch is deleted, Gitea keeps its name only in the label.
  const branch = head.ref.startsWith("refs/pull/") ? (head.label ?? head.ref) : head.ref;
  return {
    number,
    texts: [title ?? "", body ?? ""],
    openedAt: timeOf(created_at),
    url: html_url,
    branch,
    commit: head.sha,
    author: user?.login,
    mergeCommit: (merged_at && merge_commit_sha) || undefined,
    state: state === "open" ? "open" : merged_at ? "merged" : "declined",
  };
}

function isOwn({ head }: z.infer<typeof pullModel>, repo: string): boolean {
  return (head.repo?.full_name ?? repo).toLowerCase() === repo.toLowerCase();
}

/** Nothing for a fork's, whose branch anyone may name. */
export async function ownPull(
  { octokit }: Client,
  { repo, number }: IssueAddress,
): Promise<PullRequest | undefined> {
  const pull = parseReply(
    pullModel,
    (await octokit.pulls.get({ ...repoParameters(repo), pull_number: number })).data,
  );
  return isOwn(pull, repo) ? toPullRequest(pull) : undefined;
}

const stateModel = z.extend(z.pick(pullModel, { state: true, merged_at: true }), {
  draft: z.nullish(z.boolean()),
});

/** Of any repository's pull request, in a reader's words. */
export async function pullState({ octokit }: Client, { repo, number }: IssueAddress): Promise<string> {
  const reply = await octokit.pulls.get({ ...repoParameters(repo), pull_number: number });
  const { state, merged_at, draft } = parseReply(stateModel, reply.data);
  if (state === "open") return draft ? "a draft" : "open";
  return merged_at ? "merged" : "closed without a merge";
}

/** The repository's own pull requests, without those from forks. */
async function* listPulls(
  { octokit }: Client,
  repo: string,
  filter: { state: "open" | "all"; head?: string },
): AsyncGenerator<PullRequest> {
  for await (const { data } of octokit.paginate.iterator(octokit.pulls.list, {
    ...repoParameters(repo),
    ...filter,
    per_page: 100,
  })) {
    const pulls = parseReply(z.array(pullModel), data);
    yield* pulls.filter((pull) => isOwn(pull, repo)).map(toPullRequest);
  }
}

export async function openPullBranches(client: Client, repo: string): Promise<string[]> {
  const branches: string[] = [];
  for await (const { branch } of listPulls(client, repo, { state: "open" })) branches.push(branch);
  return branches;
}

export async function findPull(
  client: Client,
  repo: string,
  branch: string,
): Promise<PullRequest | undefined> {
  // Gitea ignores the filter.
  for await (const pull of listPulls(client, repo, {
    state: "all",
    head: `${repoParameters(repo).owner}:${branch}`,
  })) {
    if (pull.branch === branch) return pull;
  }
  return undefined;
}

const reviewsModel = z.array(z.extend(postModel, { state: z.string(), submitted_at: z.nullish(z.string()) }));

/** The reviews that were handed in and approve nothing, each with the words above its comments on lines. */
export async function objectionsTo({ octokit }: Client, { repo, number }: IssueAddress) {
  const parameters = { ...repoParameters(repo), pull_number: number, per_page: 100 };
  return parseReply(reviewsModel, await octokit.paginate(octokit.pulls.listReviews, parameters)).filter(
    // GitHub's names, and Gitea's.
    ({ state }) => ["CHANGES_REQUESTED", "COMMENTED", "REQUEST_CHANGES", "COMMENT"].includes(state),
  );
}

export function createPull(
  client: Client,
  repo: string,
  pull: { head: string; base: string; title: string; body: string },
): Promise<PullRequest> {
  return createOnce(
    async () => {
      const reply = await client.octokit.pulls.create({ ...repoParameters(repo), ...pull });
      expectCreated(reply);
      return toPullRequest(parseReply(pullModel, reply.data));
    },
    () => findPull(client, repo, pull.head),
  );
}

/** GitHub's API, GitHub Enterprise's, or that of a forge such as Gitea, which answers at /api/v1. */
export async function apiUrlOf(server: string): Promise<string> {
  if (/^https:\/\/(?:\w+\.)?github\.com$/.test(server)) return "https://api.github.com";
  if (/^https:\/\/[\w-]+\.ghe\.com$/.test(server)) return server.replace("//", "//api.");
  const reply = await fetch(`${server}/api/v1/version`, {
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
  }).catch(() => undefined);
  await reply?.body?.cancel();
  return `${server}/api/${reply && [200, 401, 403].includes(reply.status) ? "v1" : "v3"}`;
}
