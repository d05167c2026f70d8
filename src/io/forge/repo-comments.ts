import * as z from "zod/mini";
import { timeOf, wholeSeconds } from "../../core/base/dates.ts";
import { messageOf } from "../../core/base/errors.ts";
import { type Client, ForgeError, parseReply, repoParameters } from "./client.ts";
import { type Comment, type IssueAddress, isOwnAccount, postModel } from "./comments.ts";

const commentModel = z.extend(postModel, {
  id: z.number(),
  node_id: z.nullish(z.string()),
  // The one address that GitHub and Gitea both give, for issues and pull requests alike.
  html_url: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  reactions: z.nullish(z.object({ total_count: z.number() })),
});

/** A comment, with where and when it was written. */
export interface RepoComment extends Comment {
  body: string;
  login: string;
  /** Its name in GitHub's GraphQL API. Gitea has none. */
  nodeId?: string;
  issue: number;
  isOnPull: boolean;
  createdAt: number;
  updatedAt: number;
  /** Gitea's list does not say. */
  mayHaveReactions: boolean;
}

function toComments(data: unknown): RepoComment[] {
  return parseReply(z.array(commentModel), data)
    .flatMap(({ id, node_id, body, user, html_url, created_at, updated_at, reactions }) => {
      const [, kind, number] = /\/(issues|pulls?)\/(\d+)#[^/]*$/.exec(html_url) ?? [];
      if (kind === undefined) return [];
      return {
        id,
        nodeId: node_id ?? undefined,
        user,
        body: body ?? "",
        login: user?.login ?? "",
        issue: Number(number),
        isOnPull: kind !== "issues",
        createdAt: timeOf(created_at) ?? 0,
        updatedAt: timeOf(updated_at) ?? 0,
        mayHaveReactions: reactions?.total_count !== 0,
      };
    })
    .sort((a, b) => a.id - b.id);
}

/** The repository's comments that were written or edited at `since` or later, oldest first. */
export async function commentsSince(
  { octokit }: Client,
  repo: string,
  since: number,
): Promise<RepoComment[]> {
  const parameters = { ...repoParameters(repo), since: wholeSeconds(since), per_page: 100 };
  return toComments(await octokit.paginate(octokit.issues.listCommentsForRepo, parameters));
}

export async function commentsOn(
  { octokit }: Client,
  { repo, number }: IssueAddress,
): Promise<RepoComment[]> {
  const parameters = { ...repoParameters(repo), issue_number: number, per_page: 100 };
  return toComments(await octokit.paginate(octokit.issues.listComments, parameters));
}

const ORIGIN_QUERY = `query ($id: ID!) {
  node(id: $id) { ... on IssueComment { createdViaEmail author { ... on User { name } } } }
}`;

const originModel = z.object({
  node: z.object({
    createdViaEmail: z.boolean(),
    author: z.nullish(z.object({ name: z.nullish(z.string()) })),
  }),
});

/** Whether a comment came by mail, and the name in its writer's profile. Only GraphQL tells. */
export async function originOf(
  { octokit }: Client,
  { nodeId }: RepoComment,
): Promise<{ byMail?: boolean; name?: string }> {
  if (nodeId === undefined) return {};
  // An error of the query itself comes with the status 200, and so passes the client's own handling.
  const reply = await octokit.graphql(ORIGIN_QUERY, { id: nodeId }).catch((error: unknown) => {
    throw error instanceof ForgeError ? error : new ForgeError(messageOf(error), 0);
  });
  const { createdViaEmail, author } = parseReply(originModel, reply).node;
  return { byMail: createdViaEmail, name: author?.name ?? undefined };
}

/** Not a thumb: under a personal token, the owner's own thumb would pass for the Action's. */
const OBEYED = "rocket";

const reactionsModel = z.nullish(z.array(z.object({ content: z.string(), user: postModel.shape.user })));

export async function isMarkedObeyed(client: Client, repo: string, commentId: number): Promise<boolean> {
  const { data } = await client.octokit.reactions.listForIssueComment({
    ...repoParameters(repo),
    comment_id: commentId,
    content: OBEYED,
    per_page: 100,
  });
  for (const { content, user } of parseReply(reactionsModel, data) ?? []) {
    if (content === OBEYED && (await isOwnAccount(client, user))) return true;
  }
  return false;
}

/** Adding the reaction twice changes nothing. */
export async function markObeyed({ octokit }: Client, repo: string, commentId: number): Promise<void> {
  await octokit.reactions.createForIssueComment({
    ...repoParameters(repo),
    comment_id: commentId,
    content: OBEYED,
  });
}
