import * as z from "zod/mini";
import { wholeSeconds } from "../../core/base/dates.ts";
import { isRepoName } from "../../core/text/references/repo-name.ts";
import { type Client, expectCreated, ForgeError, parseReply, repoParameters } from "./client.ts";
import { createOnce, type IssueAddress, isOurs, postModel } from "./comments.ts";

const issueModel = z.extend(postModel, {
  number: z.number(),
  title: z.nullish(z.string()),
  state: z.string(),
  pull_request: z.optional(z.unknown()),
  created_at: z.nullish(z.string()),
  closed_at: z.nullish(z.string()),
});
const placeModel = z.object({
  url: z.string(),
  locked: z.nullish(z.boolean()),
  is_locked: z.nullish(z.boolean()),
});
const repoModel = z.object({ private: z.boolean(), default_branch: z.optional(z.string()) });

export type Issue = z.infer<typeof issueModel>;

async function readIssue({ octokit }: Client, { repo, number }: IssueAddress): Promise<unknown> {
  return (await octokit.issues.get({ ...repoParameters(repo), issue_number: number })).data;
}

/** Where an issue lives now. A read follows a transfer or a rename, and a write would not. */
export async function locateIssue(
  client: Client,
  address: IssueAddress,
): Promise<IssueAddress & { locked: boolean }> {
  const issue = parseReply(placeModel, await readIssue(client, address));
  const [, home, current] = /\/repos\/([^/]+\/[^/]+)\/(?:issues|pulls)\/(\d+)$/.exec(issue.url) ?? [];
  if (!isRepoName(home)) throw new ForgeError("The forge did not say where the issue is.", 0);
  return { repo: home, number: Number(current), locked: Boolean(issue.locked ?? issue.is_locked) };
}

export async function describeRepo({ octokit }: Client, repo: string): Promise<z.infer<typeof repoModel>> {
  return parseReply(repoModel, (await octokit.repos.get(repoParameters(repo))).data);
}

/** Finds our issue by its marker, open or closed. Oldest first, since it is among a ledger's first. */
export async function findIssue(client: Client, repo: string, marker: string): Promise<Issue | undefined> {
  const { octokit } = client;
  const login = await client.login();
  // An installation token does not know its name. It is nearly always the workflow's own.
  for (const creator of login === null ? ["github-actions[bot]", undefined] : [login]) {
    const parameters = {
      ...repoParameters(repo),
      creator,
      state: "all",
      sort: "created",
      direction: "asc",
      per_page: 100,
    } as const;
    for await (const { data } of octokit.paginate.iterator(octokit.issues.listForRepo, parameters)) {
      for (const issue of parseReply(z.array(issueModel), data)) {
        if (!issue.pull_request && (await isOurs(client, issue, marker))) return issue;
      }
    }
  }
  return undefined;
}

/** Our issues whose body starts with `marker`. `since` leaves out those that nothing has happened to since then. */
export async function listOwnIssues(
  client: Client,
  repo: string,
  marker: string,
  { state, since }: { state: "open" | "closed" | "all"; since?: number },
): Promise<Issue[]> {
  const { octokit } = client;
  const parameters = {
    ...repoParameters(repo),
    state,
    since: since ? wholeSeconds(since) : undefined,
    per_page: 100,
  };
  const own: Issue[] = [];
  for (const issue of parseReply(
    z.array(issueModel),
    await octokit.paginate(octokit.issues.listForRepo, parameters),
  )) {
    if (!issue.pull_request && (await isOurs(client, issue, marker))) own.push(issue);
  }
  return own;
}

/** Nothing for one that was deleted. */
export async function getIssue(client: Client, address: IssueAddress): Promise<Issue | undefined> {
  try {
    return parseReply(issueModel, await readIssue(client, address));
  } catch (error) {
    if (error instanceof ForgeError && [404, 410].includes(error.status)) return undefined;
    throw error;
  }
}

export function createIssue(
  client: Client,
  repo: string,
  issue: { marker: string; title: string; body: string; assignees?: string[] },
): Promise<Issue> {
  return createOnce(
    async () => {
      const reply = await client.octokit.issues.create({
        ...repoParameters(repo),
        title: issue.title,
        body: issue.body,
        assignees: issue.assignees,
      });
      expectCreated(reply);
      return parseReply(issueModel, reply.data);
    },
    () => findIssue(client, repo, issue.marker),
  );
}

export async function updateIssue(
  { octokit }: Client,
  { repo, number }: IssueAddress,
  change: { title?: string; body?: string; state?: "open" | "closed" },
): Promise<void> {
  await octokit.issues.update({ ...repoParameters(repo), issue_number: number, ...change });
}
