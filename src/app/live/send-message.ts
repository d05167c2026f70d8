import * as z from "zod/mini";
import { LedgerError, messageOf } from "../../core/base/errors.ts";
import { isEchoOf, messageToType } from "../../core/questions/brief/message.ts";
import { SENT } from "../../core/questions/brief/news.ts";
import { quoteBareReferences } from "../../core/text/references/references.ts";
import { excerpt } from "../../core/text/secrets/excerpt.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag, sessionName } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import type { Written } from "../ledger/write/write-record.ts";
import { findIdlePrompt, typeAndEnter } from "../machine/type-to-agent.ts";
import { writeSession } from "../record/record-session.ts";
import { resolveSessionOrPane } from "../record/session-or-pane.ts";

const MAX_NOTED = 2000;

const sendRequest = z.strictObject({ session: sessionName, text: z.string(), dryRun: flag });

/** Relays a message that somebody on this machine gives. Nothing from the ledger is ever typed any other way. */
export const sendMessage = useCase(
  sendRequest,
  async (ledger, { session, text: given, dryRun }): Promise<Outcome<Written & { sent: boolean }>> => {
    const { host } = ledger;
    const text = messageToType(given);
    const id = await resolveSessionOrPane(ledger, session);
    const note = { session: id, observe: `${SENT}: ${quoteBareReferences(excerpt(text, MAX_NOTED))}` };
    // The note is tried first as a dry run, so that no message is sent that the record would refuse.
    const planned = await writeSession(ledger, { ...note, dryRun: true }, undefined);
    const found = await findIdlePrompt(host, id);
    if ("reason" in found) {
      throw new LedgerError("not-applied", `Nothing was sent to ${id}: ${found.reason}.`, {
        hint: `Send it when the agent is idle, or leave it for its next prompt: sessledger record ${id} --observe TEXT`,
      });
    }
    if (dryRun) return { ...planned, data: { ...planned.data, sent: false } };
    if (!(await typeAndEnter(host, found, text, (shown) => isEchoOf(text, shown)))) {
      throw new LedgerError(
        "not-applied",
        "The message was typed and not entered: the prompt then showed something else.",
        {
          hint: "Look at the pane, and press Enter or clear its prompt.",
        },
      );
    }
    const noted = await writeSession(ledger, note, undefined).catch((error: unknown) => ({
      ...planned,
      notices: [`The message was sent, and is not noted in the record: ${messageOf(error)}`],
    }));
    return { ...noted, data: { ...noted.data, sent: true } };
  },
);
