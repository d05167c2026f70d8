import { asList, asObject, type JsonObject } from "../../base/json/value.ts";
import { wordsIfAny } from "../session/item.ts";
import { isKnownToBeOver, isOngoing } from "../status.ts";

/** Whether the sweep should ask a model: the session has ended, shipped nothing, and nobody has said how it went. */
export function wantsSummary(record: JsonObject): boolean {
  const { commits, pull_requests } = asObject(record.recap);
  const hasShipped =
    [record.commits, commits].some((list) => asList(list).length > 0) ||
    asList(pull_requests).some((pull) => asObject(pull).role !== "read");
  const isTold =
    record.model_summary != null ||
    [record.outcome, record.summary, record.work_completed].some((value) => wordsIfAny(value));
  return isKnownToBeOver(record) && !isOngoing(record) && !hasShipped && !isTold;
}
