import * as z from "zod/mini";
import { type Client, expectCreated, ForgeError, parseReply, repoParameters } from "./client.ts";

export interface IssueAddress {
  repo: string;
  number: number;
}

export const postModel = z.object({
  body: z.nullish(z.string()),
  user: z.nullish(z.object({ login: z.string(), type: z.optional(z.string()) })),
});
const commentsModel = z.array(z.extend(postModel, { id: z.number() }));

export type Comment = z.infer<typeof commentsModel>[number];

/** Anyone can paste a marker, so a post is ours only by its marker and its author. */
export async function isOurs(
  client: Client,
  { body, user }: z.infer<typeof postModel>,
  marker: string,
): Promise<boolean> {
  return (body?.startsWith(marker) ?? false) && isOwnAccount(client, user);
}

export async function isOwnAccount(
  client: Client,
  user: z.infer<typeof postModel>["user"],
): Promise<boolean> {
  if (!user) return false;
  const login = await client.login();
  return login === null ? user.type === "Bot" || user.login.endsWith("[bot]") : user.login === login;
}

export function sameText(a: string | null | undefined, b: string): boolean {
  return a?.replaceAll("\r\n", "\n").trim() === b.trim();
}

export async function findComment(
  client: Client,
  { repo, number }: IssueAddress,
  marker: string,
): Promise<Comment | undefined> {
  const { octokit } = client;
  const parameters = { ...repoParameters(repo), issue_number: number, per_page: 100 };
  for await (const { data } of octokit.paginate.iterator(octokit.issues.listComments, parameters)) {
    for (const comment of parseReply(commentsModel, data)) {
      if (await isOurs(client, comment, marker)) return comment;
    }
  }
  return undefined;
}

/** Creates something that `find` can find again. After a lost reply it looks before it tries once more. */
export async function createOnce<Made>(
  create: () => Promise<Made>,
  find: () => Promise<Made | undefined>,
): Promise<Made> {
  for (let tries = 1; ; tries++) {
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof ForgeError) || (error.status !== 0 && error.status < 500)) throw error;
      const made = await find();
      if (made !== undefined) return made;
      if (tries === 2) throw error;
    }
  }
}

interface Posting {
  marker: string;
  body: string;
  existing: Comment | undefined;
}

export async function putComment(
  client: Client,
  issue: IssueAddress,
  { marker, body, existing }: Posting,
): Promise<void> {
  const repo = repoParameters(issue.repo);
  if (existing) {
    if (!sameText(existing.body, body)) {
      await client.octokit.issues.updateComment({ ...repo, comment_id: existing.id, body });
    }
    return;
  }
  await createOnce<unknown>(
    async () =>
      expectCreated(await client.octokit.issues.createComment({ ...repo, issue_number: issue.number, body })),
    () => findComment(client, issue, marker),
  );
}

/** Keeps exactly one comment with this marker on an issue or a pull request. */
export async function keepComment(
  client: Client,
  issue: IssueAddress,
  marker: string,
  body: string,
): Promise<void> {
  await putComment(client, issue, { marker, body, existing: await findComment(client, issue, marker) });
}
