import { timeOf } from "../../base/dates.ts";
import { digest } from "../../base/digest.ts";
import { asList, asObject, asText, type JsonObject } from "../../base/json/value.ts";
import type { StoredFields } from "./stored.ts";

// A message for a session's agent is an observation with an `id` and a `message`, which says how far it has got.

export interface Message {
  readonly id: string;
  readonly text: string;
  readonly by?: string;
  readonly at?: number;
  /** It has been neither delivered nor passed on. */
  readonly isQueued: boolean;
  readonly deliveredAt?: number;
  /** The ledger's issue on which its sender is to hear that it was delivered. */
  readonly issue?: number;
  readonly stored: JsonObject;
}

/** What becomes of a queued message. */
export type MessageOutcome =
  | { message: "delivered" | "delivered as a note"; delivered_at: string }
  | { message: "passed on"; passed_to: string };

const QUEUED = "queued";

/** The keys that make a message of an observation. `origin` is anything that no other message has. */
export const asMessage = (origin: string, issue?: number) => ({
  id: `message-${digest(origin)}`,
  message: QUEUED,
  issue,
});

/** In the order in which they were sent. */
export function messagesOf({ observations }: StoredFields): Message[] {
  const messages = asList(observations).flatMap((item): Message | [] => {
    const stored = asObject(item);
    const [id, text] = [asText(stored.id), asText(stored.what)];
    if (!id?.startsWith("message-") || !text) return [];
    return {
      id,
      text,
      by: asText(stored.by),
      at: timeOf(stored.at),
      isQueued: stored.message === QUEUED,
      deliveredAt: timeOf(stored.delivered_at),
      issue: Number.isInteger(stored.issue) ? Number(stored.issue) : undefined,
      stored,
    };
  });
  return messages.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
}

export const queuedMessages = (record: StoredFields): Message[] =>
  messagesOf(record).filter(({ isQueued }) => isQueued);

/** `outcomes` is by a message's id. */
export function withOutcomes(record: JsonObject, outcomes: Map<string, MessageOutcome>): JsonObject {
  const observations = asList(record.observations).map((item) => {
    const outcome = outcomes.get(asText(asObject(item).id) ?? "");
    return outcome ? { ...asObject(item), ...outcome } : item;
  });
  return { ...record, observations };
}

/** Adds those of `messages` that the record lacks. */
export function withMessages(record: JsonObject, messages: Message[]): JsonObject {
  const known = new Set(messagesOf(record).map(({ id }) => id));
  const added = messages.filter(({ id }) => !known.has(id)).map(({ stored }) => stored);
  return { ...record, observations: [...asList(record.observations), ...added] };
}
