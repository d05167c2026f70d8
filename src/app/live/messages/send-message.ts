import * as z from "zod/mini";
import { LedgerError, messageOf } from "../../../core/base/errors.ts";
import { whereRuns } from "../../../core/live/board/where-runs.ts";
import { isEchoOf, messageToQueue, messageToType } from "../../../core/questions/brief/message.ts";
import { SENT } from "../../../core/questions/brief/news.ts";
import { quoteBareReferences } from "../../../core/text/references/references.ts";
import { excerpt } from "../../../core/text/secrets/excerpt.ts";
import { RECENT_MS, readBoards } from "../../ledger/boards/other-boards.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { runsHere } from "../../ledger/remote/waiting-list.ts";
import { flag, sessionName } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import type { Written } from "../../ledger/write/write-record.ts";
import { findIdlePrompt, typeAndEnter } from "../../machine/type-to-agent.ts";
import { writeSession } from "../../record/record-session.ts";
import { sessionToActOn } from "../session-to-act-on.ts";
import { queueMessage } from "./queue-message.ts";

const MAX_NOTED = 2000;

const sendRequest = z.strictObject({ session: sessionName, text: z.string(), queue: flag, dryRun: flag });

interface Sent extends Written {
  /** It was typed and entered. */
  sent: boolean;
  /** Set for one that went into the record: its id there, and why it may not wake the agent. */
  queued?: { id: string; caveat?: string };
}

/** Relays a message that somebody on this machine gives. Nothing from the ledger is ever typed any other way. */
export const sendMessage = useCase(
  sendRequest,
  async (ledger, { session, text: given, queue, dryRun }): Promise<Outcome<Sent>> => {
    const text = (queue ? messageToQueue : messageToType)(given);
    const id = await sessionToActOn(ledger, session);
    if (!queue) return typeMessage(ledger, { id, text, dryRun });
    const { queued, ...outcome } = await queueMessage(ledger, { id, text, dryRun });
    return { ...outcome, data: { ...outcome.data, sent: false, queued } };
  },
);

export function sentLine({ session_id: id, sent, queued, commit }: Sent): string {
  if (!queued) return `${sent ? "Sent" : "Would send"} it to ${id}.`;
  const arrival = queued.caveat ?? "It wakes the agent once that is idle.";
  return `${commit ? "Queued" : "Would queue"} it for ${id}. ${arrival} \`sessledger show\` tells when it was delivered.`;
}

async function typeMessage(
  ledger: Ledger,
  { id, text, dryRun }: { id: string; text: string; dryRun?: boolean },
): Promise<Outcome<Sent>> {
  const { host } = ledger;
  const note = { session: id, observe: `${SENT}: ${quoteBareReferences(excerpt(text, MAX_NOTED))}` };
  // The note is tried first as a dry run, so that no message is sent that the record would refuse.
  const planned = await writeSession(ledger, { ...note, dryRun: true }, undefined);
  const found = await findIdlePrompt(host, id);
  if ("reason" in found) throw await cannotType(ledger, id, found.reason);
  if (dryRun) return { ...planned, data: { ...planned.data, sent: false } };
  if (!(await typeAndEnter(host, found, text, (shown) => isEchoOf(text, shown)))) {
    throw new LedgerError(
      "not-applied",
      "The message was typed and not entered: the prompt then showed something else.",
      { hint: "Look at the pane, and press Enter or clear its prompt." },
    );
  }
  const noted = await writeSession(ledger, note, undefined).catch((error: unknown) => ({
    ...planned,
    notices: [`The message was sent, and is not noted in the record: ${messageOf(error)}`],
  }));
  return { ...noted, data: { ...noted.data, sent: true } };
}

async function cannotType(ledger: Ledger, id: string, reason: string): Promise<LedgerError> {
  const isHere = await runsHere(ledger.host, id);
  const { boards } = isHere ? { boards: [] } : await readBoards(ledger, { maxAgeMs: RECENT_MS });
  const [elsewhere] = whereRuns(boards, id, ledger.host.now());
  const why = elsewhere ? `it runs in ${elsewhere.place}, on another machine` : reason;
  return new LedgerError("not-applied", `Nothing was sent to ${id}: ${why}.`, {
    hint: isHere
      ? "Add --queue, and it is delivered once the agent is idle."
      : elsewhere
        ? "Add --queue, which leaves it in the record for that machine to deliver."
        : `Leave it for its next prompt: sessledger record ${id} --observe TEXT`,
  });
}
