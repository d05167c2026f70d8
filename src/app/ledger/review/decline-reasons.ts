import { timeOf, wholeSeconds } from "../../../core/base/dates.ts";
import type { JsonObject } from "../../../core/base/json/value.ts";
import { once } from "../../../core/base/once.ts";
import { shorten } from "../../../core/base/text.ts";
import { readComment } from "../../../core/questions/comments/commands.ts";
import { OWN_POST } from "../../../core/questions/comments/receipt.ts";
import { storedWords } from "../../../core/record/questions/answer.ts";
import { maskText } from "../../../core/text/secrets/mask.ts";
import type { Client } from "../../../io/forge/client.ts";
import { mayPush } from "../../../io/forge/people.ts";
import { objectionsTo, type PullRequest } from "../../../io/forge/pulls.ts";
import { commentsOn, originOf, type RepoComment } from "../../../io/forge/repo-comments.ts";

const MAX_REASONS = 10;
const MAX_LENGTH = 3000;

/**
 * What those who may push wrote on a declined closing, as observations with no `id`, which its agent hears as notes.
 * They hold nothing of this machine or this moment, so two machines that both add one add the same.
 */
export async function declineReasons(client: Client, repo: string, pull: PullRequest): Promise<JsonObject[]> {
  if (pull.number === undefined) return [];
  const address = { repo, number: pull.number };
  const permissions = new Map<string, Promise<boolean>>();
  const counts = async ({
    user,
    body,
  }: Pick<RepoComment, "user"> & { body?: string | null }): Promise<boolean> => {
    if (!user || !body?.trim() || body.startsWith(OWN_POST)) return false;
    const { login, type } = user;
    return (
      type !== "Bot" &&
      !login.endsWith("[bot]") &&
      once(permissions, login, () => mayPush(client, repo, login))
    );
  };

  const said: { by: string; at: number; text: string }[] = [];
  const comments = await commentsOn(client, address);
  for (const comment of comments) {
    const text = (await counts(comment)) && (await typedIn(client, comment, comments, pull));
    if (text) said.push({ by: comment.login, at: comment.createdAt, text });
  }
  for (const review of await objectionsTo(client, address)) {
    const { user, body, submitted_at } = review;
    if (user && body && (await counts(review))) {
      said.push({ by: user.login, at: timeOf(submitted_at) ?? 0, text: body });
    }
  }
  return said
    .sort((a, b) => a.at - b.at)
    .slice(-MAX_REASONS)
    .map(({ by, at, text }) => ({
      at: wholeSeconds(at),
      by,
      what: storedWords(`Declined the closing: ${shorten(maskText(text.trim()), MAX_LENGTH)}`),
    }));
}

/** A comment without the mail that it replies to. Nothing for an automatic mail, or a command, which the Action obeys. */
async function typedIn(
  client: Client,
  comment: RepoComment,
  all: RepoComment[],
  pull: PullRequest,
): Promise<string | undefined> {
  const { byMail, name } = await originOf(client, comment);
  const own = all.filter(({ body }) => body.startsWith(OWN_POST));
  const notifiedAt = all.findLast(
    (other) => other.id < comment.id && (other.login !== comment.login || own.includes(other)),
  )?.createdAt;
  const content = readComment(comment.body, {
    posts: [...pull.texts, ...own.map(({ body }) => body)],
    ownLogin: own[0]?.login ?? pull.author ?? "",
    byMail,
    senderNames: name ? [comment.login, name] : [comment.login],
    delayMs: comment.createdAt - (notifiedAt ?? pull.openedAt ?? 0),
  });
  return content.kind === "words" ? content.text : undefined;
}
