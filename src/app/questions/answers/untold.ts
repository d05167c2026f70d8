import { type News, newsOf } from "../../../core/questions/brief/news.ts";
import type { Session } from "../../../core/record/session/session.ts";
import type { Host } from "../../../io/base/host.ts";
import { inboxOf } from "./inbox.ts";

export const briefedKeys = (host: Host, id: string): string[] =>
  inboxOf(host, id).read("briefed")?.text.split("\n").filter(Boolean) ?? [];

/**
 * What a session's agent is not known to have. The result of a wait counts only once the transcript shows it: the
 * harness may have given the call up, the agent may have been killed, or the output may have gone to a file.
 */
export async function untoldNews(host: Host, session: Session): Promise<News[]> {
  const inbox = inboxOf(host, session.id);
  const news = newsOf(session).filter(({ key, question }) => !question?.wait || inbox.read(`due-${key}`));
  const untold = (): News[] => news.filter(({ key }) => !inbox.wasTold(key));
  const handed = untold().filter(({ key }) => inbox.read(`handed-${key}`));
  if (handed.length > 0) {
    const { receivedAmong } = await import("./receipts.ts");
    for (const { key } of (await receivedAmong(host, session.id, handed)) ?? []) inbox.markTold(key);
  }
  return untold();
}

/** The answers and questions back that the agent lacks. Notes wake nobody, and nor does news that its brief already holds. */
export async function reasonsToWake(host: Host, session: Session | undefined): Promise<News[]> {
  if (!session) return [];
  const briefed = briefedKeys(host, session.id);
  return (await untoldNews(host, session)).filter(({ key, question }) => question && !briefed.includes(key));
}
