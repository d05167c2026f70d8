import {
  asList,
  asObject,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
  toPointer,
} from "../json/value.ts";
import { earlier, later, timeOf } from "../record/dates.ts";
import { waitsForAnswer } from "../record/decisions.ts";
import { FACT_FIELDS, hasWrittenTitle, keepFormerNames } from "../record/facts.ts";
import { applyPatch } from "../record/patch.ts";
import { isClosed } from "../record/status.ts";
import { alignDecisions } from "./align-decisions.ts";
import { mergeObjects, type Sides } from "./merge-values.ts";

const BOOKKEEPING = new Set([
  "/session_id",
  "/metadata/created_by",
  "/metadata/closed_at",
  "/metadata/imported",
]);

/**
 * Merges two versions of one session by field. Where meaning clashes with meaning, the pushed value
 * stays and the other goes to `conflicts`, stamped with `at`. No clock decides that.
 */
export function mergeRecords(sides: Sides<JsonObject>, at: string): JsonObject {
  const { pushed } = sides;
  const [base, local] = alignDecisions(sides.base, pushed, sides.local);
  const localIsLater = (timeOf(local.last_activity_at) ?? 0) > (timeOf(pushed.last_activity_at) ?? 0);
  const conflicts: Json[] = [];

  const settle = (path: Path, kept: Json, other: Json): Json | undefined => {
    const pointer = toPointer(path);
    const newer = localIsLater ? other : kept;
    if (pointer === "/last_activity_at") return later(kept, other);
    if (pointer === "/started_at" || pointer === "/date") return earlier(kept, other);
    if (FACT_FIELDS.has(String(path[0]))) return newer;
    if (BOOKKEEPING.has(pointer)) return kept;
    if (pointer === "/do_not_close") return true;
    if (pointer === "/status" && !(isClosed(kept) && isClosed(other))) {
      const statuses = [kept, other];
      return statuses.find(isClosed) ?? statuses.find((status) => status === "held") ?? newer;
    }
    if (pointer === "/title" && !hasWrittenTitle(pushed)) return hasWrittenTitle(local) ? other : newer;
    if (pointer === "/title" && !hasWrittenTitle(local)) return kept;
    const isFiled = asList(pushed.conflicts).some(
      (entry) => asObject(entry).pointer === pointer && sameJson(asObject(entry).value, other),
    );
    if (!isFiled) conflicts.push({ pointer, value: other, at });
    return kept;
  };

  let merged = mergeObjects({ base, pushed, local }, [], settle);
  if ([pushed, local].some((side) => hasWrittenTitle(side) && side.title === merged.title)) {
    merged = { ...merged, title_source: undefined, title_digest: undefined };
  }
  // Each side has answered what the other still waited for.
  if (
    merged.status === "held" &&
    waitsForAnswer(pushed) &&
    waitsForAnswer(local) &&
    !waitsForAnswer(merged)
  ) {
    merged.status = "in_progress";
  }
  merged = withClosing(merged, [pushed, local]);
  merged = keepFormerNames(local, keepFormerNames(pushed, merged));
  return conflicts.length > 0 ? applyPatch(merged, { conflicts }) : merged;
}

/** A closing comes whole: with who and when, and never ONGOING. */
function withClosing(merged: JsonObject, sides: JsonObject[]): JsonObject {
  if (!isClosed(merged.status)) return merged;
  const closers = sides.filter((side) => isClosed(side.status));
  const closed = { ...merged, do_not_close: merged.do_not_close && false };
  const { closed_by, closed_at } = asObject(closers[0]?.metadata);
  return closers.length === 1 && (closed_by || closed_at)
    ? applyPatch(closed, { metadata: { closed_by, closed_at } })
    : closed;
}

/** Folds several files of one session into one. The first wins a clash. */
export function foldRecords(records: JsonObject[], at: string): JsonObject | undefined {
  const [first, ...rest] = records;
  return first && rest.reduce((pushed, local) => mergeRecords({ base: {}, pushed, local }, at), first);
}
