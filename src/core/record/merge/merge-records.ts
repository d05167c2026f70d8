import { earlier, later, timeOf } from "../../base/dates.ts";
import {
  asList,
  asObject,
  canonical,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
  toPointer,
} from "../../base/json/value.ts";
import { applyPatch } from "../edit/patch.ts";
import {
  FACT_FIELDS,
  hasWrittenTitle,
  keepFormerNames,
  laterRecap,
  WRITABLE_FACTS,
} from "../facts/apply-facts.ts";
import { withoutKeys } from "../items.ts";
import { waitingDecisions, waitsForAnswer } from "../questions/decisions.ts";
import { isWithoutWords } from "../removal.ts";
import { isClosed } from "../status.ts";
import { markedWithoutWords } from "../without-words.ts";
import { anchorConflict, followConflicts } from "./conflicts.ts";
import { mergeQuestions } from "./merge-questions.ts";
import { mergeObjects, type Sides } from "./merge-values.ts";
import { conflictsOf } from "./settle.ts";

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
export function mergeRecords(given: Sides<JsonObject>, at: string): JsonObject {
  const sides = withoutBlindDismissal(withoutRemovedWords(given));
  const { base, pushed, local } = sides;
  const localIsLater = (timeOf(local.last_activity_at) ?? 0) > (timeOf(pushed.last_activity_at) ?? 0);
  const conflicts: JsonObject[] = [];

  const settle = (path: Path, kept: Json, other: Json): Json | undefined => {
    const pointer = toPointer(path);
    const newer = localIsLater ? other : kept;
    if (pointer === "/last_activity_at") return later(kept, other);
    if (pointer === "/started_at" || pointer === "/date") return earlier(kept, other);
    if (FACT_FIELDS.has(String(path[0])) && !mayBeWritten(String(path[0]), sides)) return newer;
    if (BOOKKEEPING.has(pointer)) return kept;
    if (pointer === "/do_not_close") return true;
    if (pointer === "/status" && !(isClosed(kept) && isClosed(other))) {
      const statuses = [kept, other];
      return statuses.find(isClosed) ?? statuses.find((status) => status === "held") ?? newer;
    }
    if (pointer === "/title" && !hasWrittenTitle(pushed)) return hasWrittenTitle(local) ? other : newer;
    if (pointer === "/title" && !hasWrittenTitle(local)) return kept;
    conflicts.push({ pointer, value: other, at });
    return kept;
  };

  // These fields are taken whole from one side, since a mix of two observations would describe neither.
  const readings = {
    recap: wholeOf(sides, "recap", laterRecap(pushed.recap, local.recap)),
    model_summary: wholeOf(sides, "model_summary", laterModelSummary(pushed, local)),
    restrictions: wholeOf(sides, "restrictions", (localIsLater ? local : pushed).restrictions),
  };
  const questions = { ...mergeQuestions(sides, settle), ...readings };
  const rest = (record: JsonObject): JsonObject => withoutKeys(record, Object.keys(questions));
  let merged: JsonObject = {
    ...mergeObjects({ base: rest(base), pushed: rest(pushed), local: rest(local) }, [], settle),
    ...questions,
  };
  if ([pushed, local].some((side) => hasWrittenTitle(side) && side.title === merged.title)) {
    merged = { ...merged, title_source: undefined, title_digest: undefined };
  }
  merged = withClosing(withHold(merged, [pushed, local]), [pushed, local]);
  merged = keepFormerNames(local, keepFormerNames(pushed, merged));
  return withConflicts(followConflicts(local, followConflicts(pushed, merged)), conflicts);
}

/** Each side loses its conversation before the merge. Afterwards a derived title could pass for a written one. */
function withoutRemovedWords(sides: Sides<JsonObject>): Sides<JsonObject> {
  const { base, pushed, local } = sides;
  const marked = [pushed, local].filter(isWithoutWords).length;
  const wasLifted = isWithoutWords(base) && marked < 2;
  if (marked === 0 || wasLifted) return sides;
  return {
    base: markedWithoutWords(base),
    pushed: markedWithoutWords(pushed),
    local: markedWithoutWords(local),
  };
}

/** A dismissal closes a session unread, as it stood then. It is undone if the other side has changed anything since. */
function withoutBlindDismissal(sides: Sides<JsonObject>): Sides<JsonObject> {
  const { base, pushed, local } = sides;
  const isDismissed = ({ status, metadata }: JsonObject): boolean =>
    isClosed(status) && asObject(metadata).dismissed === true;
  // Without a common base, as when two files are folded, nothing tells what the dismissal saw.
  if (base.status === undefined || isClosed(base.status)) return sides;
  const unlessBlind = (side: JsonObject, other: JsonObject): JsonObject => {
    if (!isDismissed(side) || isDismissed(other) || sameJson(base, other)) return side;
    const { closed_by, closed_at, dismissed } = asObject(base.metadata);
    const metadata = { ...asObject(side.metadata), closed_by, closed_at, dismissed };
    return { ...side, status: base.status, metadata };
  };
  return { base, pushed: unlessBlind(pushed, local), local: unlessBlind(local, pushed) };
}

/**
 * Whether two values of a fact may be somebody's words. Two machines can well observe different folders or branches
 * for one session. But the tool fills those in only once, and only for a session whose activity it has seen.
 */
function mayBeWritten(field: string, { base, pushed, local }: Sides<JsonObject>): boolean {
  if (field === "team" || field === "repo") return true;
  const wasObserved = [pushed, local].some((side) => side.last_activity_at ?? side.transcript);
  return WRITABLE_FACTS.has(field) && (base[field] != null || !wasObserved);
}

/** The side that changed a field, or `ifBoth`. */
function wholeOf(
  { base, pushed, local }: Sides<JsonObject>,
  field: string,
  ifBoth: Json | undefined,
): Json | undefined {
  if (sameJson(base[field], local[field])) return pushed[field];
  return sameJson(base[field], pushed[field]) ? local[field] : ifBoth;
}

function laterModelSummary(pushed: JsonObject, local: JsonObject): Json | undefined {
  const madeAt = ({ model_summary }: JsonObject): number => timeOf(asObject(model_summary).at) ?? 0;
  return (madeAt(local) > madeAt(pushed) ? local : pushed).model_summary;
}

function withHold(merged: JsonObject, sides: JsonObject[]): JsonObject {
  // Each side answered a question that kept the other side `held`, so the merged record waits for nothing.
  if (merged.status === "held" && sides.every(waitsForAnswer) && !waitsForAnswer(merged)) {
    return { ...merged, status: "in_progress" };
  }
  // One side's last answer ended the hold, while the other side asked something new.
  const isStillHeld =
    merged.status === "in_progress" &&
    sides.some(({ status }) => status === "held") &&
    sides.some(
      (side) => side.status !== "held" && waitingDecisions(side).length < waitingDecisions(merged).length,
    );
  return isStillHeld ? { ...merged, status: "held" } : merged;
}

/** Adds each losing value to `conflicts`, unless the same value is listed for that pointer already. */
function withConflicts(merged: JsonObject, conflicts: JsonObject[]): JsonObject {
  if (conflicts.length === 0) return merged;
  const filed = new Set(conflictsOf(merged).map(({ pointer, lost }) => canonical([pointer, lost])));
  const added = conflicts
    .filter(({ pointer = null, value = null }) => !filed.has(canonical([pointer, value])))
    .map((conflict) => anchorConflict(merged, conflict));
  return added.length > 0 ? { ...merged, conflicts: [...asList(merged.conflicts), ...added] } : merged;
}

/** When one side closed the session, its `closed_by` and `closed_at` are taken together, and ONGOING is cleared. */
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
