import { type News, newsOf } from "../../../core/questions/brief/news.ts";
import type { Session } from "../../../core/record/session/session.ts";
import type { Host } from "../../../io/base/host.ts";
import { obeyed } from "../../config/reach.ts";
import { inboxOf } from "./inbox.ts";

export const briefedKeys = (host: Host, id: string): string[] =>
  inboxOf(host, id).read("briefed")?.text.split("\n").filter(Boolean) ?? [];

/** A message from another machine or a comment is only a note, unless this machine's owner has chosen otherwise. */
export const isObeyed = (host: Host, id: string, { key }: News): boolean =>
  inboxOf(host, id).read(`local-${key}`) !== undefined || obeyed(host).includes("messages");

/** A note wakes nobody, and a message only once the monitor has found the agent idle. */
export const wakesAgent = (host: Host, id: string, { kind, key }: News): boolean =>
  kind === "message" ? inboxOf(host, id).read(`due-${key}`) !== undefined : kind !== "note";

/**
 * What a session's agent is not known to have. The result of a wait counts only once the transcript shows it: the
 * harness may have given the call up, the agent may have been killed, or the output may have gone to a file.
 */
export async function untoldNews(host: Host, session: Session): Promise<News[]> {
  const inbox = inboxOf(host, session.id);
  const news = newsOf(session)
    .filter(({ key, question }) => !question?.wait || inbox.read(`due-${key}`))
    .map(
      (one): News =>
        one.kind === "message" && !isObeyed(host, session.id, one) ? { ...one, kind: "note" } : one,
    );
  const untold = (): News[] => news.filter(({ key }) => !inbox.wasTold(key));
  const handed = untold().filter(({ key }) => inbox.read(`handed-${key}`));
  if (handed.length > 0) {
    const { receivedAmong } = await import("./receipts.ts");
    for (const { key } of (await receivedAmong(host, session.id, handed)) ?? []) inbox.markTold(key);
  }
  return untold();
}

/** The news that the agent is to be woken for. What its brief holds already is none. */
export async function reasonsToWake(host: Host, session: Session | undefined): Promise<News[]> {
  if (!session) return [];
  const briefed = briefedKeys(host, session.id);
  return (await untoldNews(host, session)).filter(
    (one) => wakesAgent(host, session.id, one) && !briefed.includes(one.key),
  );
}
