import { utc } from "../../../core/base/dates.ts";
import { messageNews } from "../../../core/questions/brief/news.ts";
import {
  type Message,
  type MessageOutcome,
  queuedMessages,
  withMessages,
  withOutcomes,
} from "../../../core/record/session/messages.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { writeRecord } from "../../ledger/write/write-record.ts";
import type { Survey } from "../../machine/survey.ts";
import { inboxOf } from "../../questions/answers/inbox.ts";
import { ringIfDue } from "../../questions/answers/ring.ts";
import { isObeyed } from "../../questions/answers/untold.ts";
import { canBeWoken } from "../waits/standing.ts";
import { type Visit, type WaitState, writeWithFacts } from "../waits/wait-writes.ts";

const MAX_CLEARINGS = 5;

/** The sessions that were cleared on the way to this one, the latest first. */
export function clearedBefore({ bound }: Survey, id: string): string[] {
  const ids: string[] = [];
  for (
    let at = bound.get(id)?.derivedFrom;
    at && ids.length < MAX_CLEARINGS;
    at = bound.get(at)?.derivedFrom
  ) {
    // One that has been resumed gets its own messages.
    if (bound.get(at)?.ended) ids.push(at);
  }
  return ids;
}

/** Takes one step towards the delivery of a session's queued messages. The hooks give them to the agent. */
export async function deliverMessages(visit: Visit, session: Session | undefined): Promise<WaitState> {
  const { ledger, survey, standing } = visit;
  const { host } = ledger;
  const { id, activity, prompt } = standing;
  if (activity && (await takeOverMessages(visit))) return "moving";
  if (!session) return "settled";
  const untold = await noteDeliveries(ledger, session);
  const waking = untold.map(messageNews).filter((news) => isObeyed(host, id, news));
  if (waking.length === 0 || !activity || !canBeWoken(survey, standing)) return "settled";
  if (activity.state === "busy" || prompt?.isDialog) return "open";
  for (const { key } of waking) inboxOf(host, id).write(`due-${key}`);
  return (await ringIfDue(host, session)) ? "moving" : "settled";
}

/** Notes in the record which queued messages the agent has had, and gives the others. */
async function noteDeliveries(ledger: Ledger, { id, stored }: Session): Promise<Message[]> {
  const { host } = ledger;
  const queued = queuedMessages(stored);
  const told = queued.filter((one) => inboxOf(host, id).wasTold(messageNews(one).key));
  await storeOutcomes(ledger, id, told, (one) => ({
    message: isObeyed(host, id, messageNews(one)) ? "delivered" : "delivered as a note",
    delivered_at: utc(host.now()),
  }));
  return queued.filter((one) => !told.includes(one));
}

/** Moves here what was still queued when a session was cleared. True if that has changed this session's record. */
async function takeOverMessages(visit: Visit): Promise<boolean> {
  const { ledger, survey, standing } = visit;
  const { host, root } = ledger;
  let hasTaken = false;
  for (const earlier of clearedBefore(survey, standing.id).flatMap((id) => readById(root, id) ?? [])) {
    const left = await noteDeliveries(ledger, earlier);
    if (left.length === 0) continue;
    for (const { key } of left.map(messageNews)) {
      if (inboxOf(host, earlier.id).read(`local-${key}`)) inboxOf(host, standing.id).write(`local-${key}`);
    }
    // First the copy, so that a crash between the two commits loses none. A repeat adds none twice.
    const { keptOut, commit } = await writeWithFacts(visit, "record", (record) => withMessages(record, left));
    if (keptOut) continue;
    await storeOutcomes(ledger, earlier.id, left, () => ({ message: "passed on", passed_to: standing.id }));
    hasTaken ||= commit !== null;
  }
  return hasTaken;
}

async function storeOutcomes(
  ledger: Ledger,
  id: string,
  messages: Message[],
  outcomeOf: (message: Message) => MessageOutcome,
): Promise<void> {
  if (messages.length === 0) return;
  const outcomes = new Map(messages.map((one) => [one.id, outcomeOf(one)]));
  await writeRecord(ledger, {
    id,
    verb: "record",
    automatic: true,
    edit: (stored = {}) => ({ record: withOutcomes(stored, outcomes), notices: [] }),
  });
}
