import { DAY_MS, later, timeOf, utc } from "../../base/dates.ts";
import { asObject, type JsonObject } from "../../base/json/value.ts";
import { waitingDecisions } from "../questions/decisions.ts";
import { isClosed, isOpen } from "../status.ts";

const OBSERVED = ["in_progress", "interrupted", "unreviewed"] as const;

/** What the tool has seen of a session's process. */
export interface Lifecycle {
  status: (typeof OBSERVED)[number];
  /** The latest prompt that a hook has noted. */
  promptedAt?: number;
  /** The session is over, and it is no longer known how. A record that already says `interrupted` stays so. */
  mayHaveDied?: boolean;
  /** Its process could not be looked for, so a record keeps the status that it has. */
  isUnseen?: boolean;
}

export function reopen(record: JsonObject): JsonObject {
  if (isOpen(record.status)) return record;
  return {
    ...record,
    status: waitingDecisions(record).length > 0 ? "held" : "in_progress",
    metadata: record.metadata && {
      ...asObject(record.metadata),
      closed_by: undefined,
      closed_at: undefined,
      dismissed: undefined,
    },
  };
}

/**
 * When a closing is said to happen: never before activity that it has seen. By a slow clock alone, an earlier prompt
 * would seem to follow the closing, and reopen it. Activity more than a day ahead is itself from a wrong clock.
 */
export function closingTime(record: JsonObject, now: number): string {
  const active = timeOf(record.last_activity_at) ?? now;
  return utc(active > now && active - now < DAY_MS ? active : now);
}

export function wentOnAfterClosing(record: JsonObject, promptedAt = 0): boolean {
  const { closed_at, harvested_at } = asObject(record.metadata);
  return isClosed(record.status) && promptedAt > (timeOf(later(closed_at, harvested_at)) ?? Infinity);
}

/** Changes only a status that the tool observed, never one that a person set, except that a later prompt reopens a closing. */
export function applyLifecycle(record: JsonObject, lifecycle: Lifecycle): JsonObject {
  const { status, mayHaveDied } = lifecycle;
  if (mayHaveDied && record.status === "interrupted") return record;
  let current = record;
  if (wentOnAfterClosing(record, lifecycle.promptedAt)) {
    const { closed_by, closed_at } = asObject(record.metadata);
    const reopened_from = { status: record.status, closed_by, closed_at };
    current = reopen({ ...record, metadata: { ...asObject(record.metadata), reopened_from } });
  }
  const isObserved = OBSERVED.some((one) => one === current.status);
  if (lifecycle.isUnseen) return current;
  return withEndNoted(isObserved ? { ...current, status } : current, status !== "in_progress");
}

/** The status of a held record does not show that its session is over, and an answer to it must then become a step. */
function withEndNoted(record: JsonObject, isOver: boolean): JsonObject {
  const metadata = asObject(record.metadata);
  const ended = (isOver && record.status === "held") || undefined;
  return ended === metadata.ended ? record : { ...record, metadata: { ...metadata, ended } };
}

/** After a resume that only served a harvest. `harvested_at` keeps that resume from reopening the record again. */
export function restoreClosing(record: JsonObject, now: number): JsonObject {
  const { reopened_from, ...metadata } = asObject(record.metadata);
  const { status = record.status, ...closing } =
    isClosed(record.status) || record.do_not_close ? {} : asObject(reopened_from);
  if (!isClosed(status)) return record;
  return { ...record, status, metadata: { ...metadata, ...closing, harvested_at: closingTime(record, now) } };
}
