import { timeOf, utc } from "../../base/dates.ts";
import { LedgerError } from "../../base/errors.ts";
import { asObject, type JsonObject } from "../../base/json/value.ts";
import { checkInput } from "../../ledger/check/check-input.ts";
import { type Edit, type Edited, editRecord, type Writer } from "../../record/edit/edit.ts";
import { messagesOf } from "../../record/session/messages.ts";
import { isClosed } from "../../record/status.ts";
import {
  AlreadyAnswered,
  answerQuestion,
  type Replied,
  requireQuestion,
  rewordedMeanwhile,
} from "../answer-question.ts";
import { messageToQueue } from "../brief/message.ts";
import { closeReply } from "./commands.ts";
import { type Order, unknownSession } from "./orders.ts";

/** What a finding in a comment's own text gives as its file. */
export const COMMENT_FILE = "(comment)";

type Decide = Extract<Order, { verb: "decide" }>;

/**
 * Carries out an order on a record. The writer is the comment's author, at the comment's time, so a run that meets
 * a comment for the second time recognises its own work and changes nothing.
 */
export function obey(
  stored: JsonObject | undefined,
  order: Order,
  writer: Writer,
): Edited & { replied?: Replied } {
  const { id } = order;
  if (order.verb === "tell") return tell(stored, order, writer);
  if (!stored) throw unknownSession(id);
  const edit = (change: Partial<Edit>, text?: string): Edited => {
    checkInput({ file: COMMENT_FILE, text: "", patch: { "/comment": text } }, id, stored.repo);
    return editRecord(stored, { id, idSource: "manual", ...change }, writer);
  };
  switch (order.verb) {
    case "decide": {
      const replied = decide(stored, order, writer);
      return { record: replied.record, notices: [], replied, allows: replied.allows };
    }
    case "snooze":
      return edit({ patch: { review_after: order.until } });
    case "note":
      return edit({ observe: order.text }, order.text);
    case "close": {
      const { closed_at } = asObject(asObject(stored.metadata).reopened_from);
      if (!isClosed(stored.status) && (timeOf(closed_at) ?? 0) >= writer.now) {
        return { record: stored, notices: [] };
      }
      if (stored.do_not_close && !order.force) {
        throw new LedgerError("do-not-close", `${id} is ONGOING, held open on purpose.`, {
          hint: `To close it all the same: \`${closeReply(id, true)}\``,
        });
      }
      return edit({ closing: { notes: order.notes, force: order.force } }, order.notes);
    }
  }
}

function tell(
  stored: JsonObject | undefined,
  order: Extract<Order, { verb: "tell" }>,
  writer: Writer,
): Edited {
  const { id, text, as, facts } = order;
  if (!stored && !facts) throw unknownSession(id);
  if (stored && messagesOf(stored).some((one) => one.id === as?.id)) return { record: stored, notices: [] };
  const edit = {
    id,
    idSource: "given",
    patch: stored ? {} : facts,
    observe: messageToQueue(text),
    observedAs: as,
  };
  return editRecord(stored, edit, writer);
}

function decide(stored: JsonObject, order: Decide, { name: by, now }: Writer): Replied {
  const { id, reply: text, isConversation, force, mayNotAllow } = order;
  // A question that is asked again in the same words has an issue of its own.
  if (order.isLate && !requireQuestion(stored, order).answer) throw rewordedMeanwhile();
  try {
    return answerQuestion(stored, order, { text, by, at: utc(now), isConversation, force, mayNotAllow });
  } catch (error) {
    if (!(error instanceof AlreadyAnswered)) throw error;
    const { name, answer } = error.question;
    const message = `That was answered meanwhile, by ${answer?.by ?? "someone"}: "${answer?.text}".`;
    throw new LedgerError("not-applied", message, {
      hint: `To change it: \`/decide ${id} ${name} --force ANSWER\``,
    });
  }
}
