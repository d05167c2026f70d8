import * as z from "zod/mini";
import { type Client, isRefusal, parseReply, repoParameters } from "./client.ts";

/** The logins that an issue can be assigned to. An organisation is never among them. */
export async function assignableLogins({ octokit }: Client, repo: string): Promise<string[]> {
  const users = await octokit.paginate(octokit.issues.listAssignees, {
    ...repoParameters(repo),
    per_page: 100,
  });
  return parseReply(z.array(z.object({ login: z.string() })), users).map(({ login }) => login);
}

/** A comment's `author_association` is no permission, so the forge is asked. */
export async function mayPush(client: Client, repo: string, login: string): Promise<boolean> {
  try {
    const { data } = await client.octokit.repos.getCollaboratorPermissionLevel({
      ...repoParameters(repo),
      username: login,
    });
    return ["owner", "admin", "write"].includes(
      parseReply(z.object({ permission: z.string() }), data).permission,
    );
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.status === 404) return false;
    // Gitea does not tell a job's token, but assigns only to those who may write. GitHub also assigns to readers.
    if (error.status !== 403 || !client.apiUrl.endsWith("/api/v1")) throw error;
    return (await assignableLogins(client, repo)).includes(login);
  }
}
