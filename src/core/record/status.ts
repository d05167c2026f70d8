import { asObject, asText, type Json, type JsonObject } from "../base/json/value.ts";

export const STATUSES = ["in_progress", "held", "interrupted", "unreviewed", "complete", "aborted"] as const;

export function isClosed(status: Json | undefined): boolean {
  return status === "complete" || status === "aborted";
}

export function isOpen(status: Json | undefined): boolean {
  return status === "in_progress" || status === "held" || status === "interrupted";
}

/** A record stays `held` when its session ends, so that end is noted beside the status. */
export function isKnownToBeOver({ status, metadata }: JsonObject): boolean {
  return (status !== "in_progress" && status !== "held") || asObject(metadata).ended === true;
}

export function isOngoing(record: JsonObject): boolean {
  return record.do_not_close === true && !isClosed(record.status);
}

export function statusLabel(record: JsonObject): string {
  const status = asText(record.status) ?? "no status";
  return record.do_not_close === true ? `${status}, ONGOING` : status;
}

/** What `list --status` takes. */
export const STATUS_NAMES = [...STATUSES, "ongoing", "open", "closed"];
