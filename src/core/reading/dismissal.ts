import { LedgerError } from "../base/errors.ts";
import { asObject, asText, type JsonObject } from "../base/json/value.ts";
import { count } from "../base/text.ts";
import { type Edited, editRecord, type Writer } from "../record/edit/edit.ts";
import { idKey } from "../record/id.ts";
import { isPutOff } from "../record/session/needs.ts";
import type { Session } from "../record/session/session.ts";
import { type SessionSummary, summariseMasked } from "../record/session/summary.ts";
import { isClosed } from "../record/status.ts";
import { leftLines } from "./report/lines.ts";

/** The statuses that can be dismissed, and what each becomes. */
export const CLOSES_AS = new Map<string | undefined, "complete" | "aborted">([
  ["unreviewed", "complete"],
  ["interrupted", "aborted"],
]);

/** Why a session may not be closed unread, if it may not. */
export function whyKept(session: SessionSummary, now: number): string | undefined {
  const { status, ongoing, waiting, conflictCount, reviewAfter } = session;
  if (isClosed(status)) return "it is closed already";
  if (ongoing) return "it is ONGOING";
  if (waiting.length > 0) return `it waits for an answer to ${waiting.map(({ name }) => name).join(", ")}`;
  if (conflictCount > 0) return `it has ${count(conflictCount, "conflict")} to settle`;
  if (!CLOSES_AS.has(status)) return `it is ${session.statusLabel}`;
  return isPutOff(session, now) ? `it is put off until ${reviewAfter}` : undefined;
}

/** In the tool's own words, such as "Stopped on a question". Nothing for a session that is finished. */
export function whatIsLeft(session: Session, continued: Set<string>): string | undefined {
  const [line] = leftLines(session, continued.has(idKey(session.id))).slice(-1);
  if (line?.source === "written") return count(session.openSteps.length, "open step");
  return line?.source === "conversation" ? session.leftOff?.state : line?.text;
}

/** The edit under the lock. `planned` is the session as the plan showed it, which it must still be. */
export function dismissRecord(
  stored: JsonObject | undefined,
  planned: SessionSummary,
  { by, notes }: { by?: string; notes?: string },
  writer: Writer,
): Edited {
  const { id, path, lastActivityAt } = planned;
  if (!stored) throw new LedgerError("not-applied", "it has no committed record");
  const session = summariseMasked({ id, path, record: stored });
  const wentOn = (session.lastActivityAt ?? 0) > (lastActivityAt ?? 0);
  const reason = whyKept(session, writer.now) ?? (wentOn ? "it has gone on since the plan" : undefined);
  if (reason) throw new LedgerError("not-applied", reason);

  const { imported, notes: earlier } = asObject(stored.metadata);
  const closing = {
    status: CLOSES_AS.get(session.status),
    by,
    notes: notes && [asText(earlier) ?? [], notes].flat().join("\n"),
  };
  const { record } = editRecord(stored, { id, idSource: "given", closing }, writer);
  // A closing makes an imported record comment on every issue that it names. Nobody has read these, so they stay silent.
  // `dismissed` is a flag and not a text in `notes`, since a record with written words gets a note in the vault.
  return {
    record: { ...record, metadata: { ...asObject(record.metadata), imported, dismissed: true } },
    notices: [],
  };
}
