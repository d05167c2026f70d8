import { asObject, asText, type Json, type JsonObject } from "../json/value.ts";
import { dayOf, timeOf } from "../record/dates.ts";
import { isClosed } from "../record/status.ts";
import { headline } from "../render/labels.ts";
import { oneLine, shorten } from "../render/text.ts";
import type { Row } from "./data.ts";

const label = (value: Json | undefined, length = 100): string =>
  shorten(oneLine(asText(value) ?? ""), length);

export function titleOf(id: string, record: JsonObject): string {
  return label(headline(record), 160) || label(record.tmux_session_name) || id;
}

export function isOngoing(record: JsonObject): boolean {
  return record.do_not_close === true && !isClosed(record.status);
}

/** When the session began, or the nearest thing that the record knows. */
export function startOf({ started_at, date, last_activity_at, metadata }: JsonObject): number | undefined {
  return (
    timeOf(started_at) ?? timeOf(date) ?? timeOf(last_activity_at) ?? timeOf(asObject(metadata).closed_at)
  );
}

export function rowOf(id: string, record: JsonObject): Row {
  const time = timeOf(record.date) ?? startOf(record);
  return [
    id,
    titleOf(id, record),
    time === undefined ? "" : dayOf(time),
    label(record.status),
    isOngoing(record),
    label(record.repo),
    label(record.host),
    label(record.harness),
    label(record.team),
  ];
}
