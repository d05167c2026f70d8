import { dayOf, later, timeOf, utc } from "../../base/dates.ts";
import { LedgerError } from "../../base/errors.ts";
import {
  asObject,
  asText,
  type Json,
  type JsonObject,
  own,
  type Path,
  sameJson,
  toPointer,
} from "../../base/json/value.ts";
import { FORMAT_VERSION, shapeAt } from "../../base/record-shape.ts";
import { atMost } from "../../base/text.ts";
import { excerpt } from "../../text/secrets/excerpt.ts";
import { maskRecord, maskText, type PlacedSecret } from "../../text/secrets/mask.ts";
import {
  applyFacts,
  FACT_FIELDS,
  hasWrittenTitle,
  keepFormerNames,
  WRITABLE_FACTS,
} from "../facts/apply-facts.ts";
import { followConflicts } from "../merge/conflicts.ts";
import { decisionKey, numberedWaiting, waitingDecisions } from "../questions/decisions.ts";
import { withAnswersTied } from "../questions/wording.ts";
import { isClosed, isOpen } from "../status.ts";
import { type RecapMode, withoutQuotes } from "../without-words.ts";
import { applyLifecycle, closingTime, type Lifecycle, reopen } from "./lifecycle.ts";
import { applyPatch, replaceInRecord } from "./patch.ts";
import { type QuestionContext } from "./patch-questions.ts";
import type { PatchEvent } from "./patch-values.ts";

export interface Closing {
  status?: string;
  by?: string;
  notes?: string;
  force?: boolean;
}

/** All that one `record` or `close` asks for. */
export interface Edit {
  id: string;
  idSource: string;
  facts?: JsonObject;
  lifecycle?: Lifecycle;
  /** For a backfill: the status that a new record gets, or that none may be created. An existing status is not changed. */
  imported?: { status: Lifecycle["status"]; mustExist: boolean };
  patch?: JsonObject;
  replace?: boolean;
  observe?: string;
  /** Further keys of that observation. */
  observedAs?: JsonObject;
  ongoing?: boolean;
  reopen?: boolean;
  closing?: Closing;
}

export interface Writer {
  name: string;
  hostname: string;
  /** Whether a record's `host` is the writer's machine, under any of its names. By default none is. */
  isThisMachine?: (host: string) => boolean;
  now: number;
  /** What the policy lets a recap hold. By default it has no words. */
  recap?: RecapMode;
  /** The day of a moment where the writer is. By default it is the day in UTC. */
  dayOf?: (time: number) => string;
  /** The session's held decisions on the other side of a review. A new decision does not take their numbers. */
  decisionsElsewhere?: Json[];
}

export interface Edited {
  record: JsonObject;
  notices: string[];
  masked?: PlacedSecret[];
  /** The fingerprint of the request that a person allows with this edit. */
  allows?: string;
}

export function editRecord(stored: JsonObject | undefined, given: Edit, writer: Writer): Edited {
  // Masked first, or an item that holds a secret would never equal its stored self, and be added again.
  const { recap, ...others } = given.facts ?? {};
  const [patch, facts] = [maskRecord(given.patch ?? {}), maskRecord(others)];
  // The recap needs no masking here: its quotes were masked before they were cut.
  facts.record.recap = recap && writer.recap !== "words" ? withoutQuotes(recap) : recap;
  const { model_summary: claimed, ...meaning } = patch.record;
  // A patch may take a model's summary out, but cannot pass other words off as one.
  const edit = { ...given, patch: claimed === null ? patch.record : meaning };
  const before = stored ?? newRecord(edit, writer);
  // Another machine may have taken the session further than this one has seen.
  const isOvertaken =
    !writer.isThisMachine?.(asText(before.host) ?? "") &&
    later(facts.record.last_activity_at, before.last_activity_at) !== facts.record.last_activity_at;
  const start = edit.reopen
    ? reopen(before)
    : edit.lifecycle && !isOvertaken
      ? applyLifecycle(before, edit.lifecycle)
      : before;
  const { record: observed, notices } = applyFacts(start, facts.record);
  const context: QuestionContext = { events: [], elsewhere: writer.decisionsElsewhere ?? [] };
  let record = followConflicts(before, keepFormerNames(before, applyMeaning(observed, edit, context)));
  notices.push(...patchNotices(stored ?? {}, context.events));
  if (claimed != null && !sameJson(claimed, before.model_summary)) {
    notices.push("The patch's model_summary is left out. Only `sessledger summarise` writes it.");
  }
  if (edit.observe !== undefined) {
    const observation = { at: utc(writer.now), by: writer.name, what: edit.observe, ...edit.observedAs };
    record = applyPatch(record, { observations: [observation] });
  }
  record.date ??= stored ? record.date : (writer.dayOf ?? dayOf)(timeOf(record.started_at) ?? writer.now);
  if (edit.ongoing) record.do_not_close = true;
  if (isClosed(start.status)) record = keepClosed(start, record, edit, notices);
  if (edit.closing || (isClosed(record.status) && !isClosed(start.status))) {
    const notes = asText(asObject(record.metadata).notes);
    record = close(start, record, edit, writer);
    if (notes !== undefined && edit.closing?.notes !== undefined && notes !== maskText(edit.closing.notes)) {
      notices.push(replacedNotice(["metadata", "notes"], notes));
    }
  } else if (isOpen(record.status) && asksForDecision(start, record, edit)) {
    record.status = "held";
  }
  // A write that changes nothing else makes no commit.
  if (!sameJson(record, stored)) record = withAnswersTied(record);
  return { record, notices, masked: [...patch.secrets, ...facts.secrets] };
}

function newRecord({ id, idSource, imported }: Edit, { name, hostname }: Writer): JsonObject {
  if (imported?.mustExist) {
    throw new LedgerError("not-found", `It is a subagent's, and its session, ${id}, has no record.`, {
      hint: "Import that session's transcript too.",
    });
  }
  return {
    version: FORMAT_VERSION,
    session_id: id,
    status: imported?.status ?? "in_progress",
    host: hostname,
    id_source: idSource,
    metadata: { created_by: name, imported: imported && true },
  };
}

function applyMeaning(
  record: JsonObject,
  { patch = {}, replace, imported }: Edit,
  context: QuestionContext,
): JsonObject {
  const metadata = asObject(record.metadata);
  // Recording an imported session is what lets it make back-links.
  const base =
    metadata.imported && !imported ? { ...record, metadata: { ...metadata, imported: undefined } } : record;
  const next = replace ? replaceInRecord(base, patch, context) : applyPatch(base, patch, context);
  next.session_id = record.session_id;
  next.status ??= record.status ?? "in_progress";
  // A title that someone wrote is meaning, even when the old `title_source` came along with it.
  if (next.title !== record.title && next.title_source === record.title_source) next.title_source = undefined;
  if (patch.title && !patch.title_source) next.title_source = undefined;
  if (!next.title_source) next.title_digest = undefined;
  return next;
}

function asksForDecision(before: JsonObject, after: JsonObject, { patch = {} }: Edit): boolean {
  const known = new Set(numberedWaiting(before).map(decisionKey));
  const waiting = numberedWaiting(after);
  // Repeating a patch must not undo the hold that it caused.
  if (before.status === "held" && waitingDecisions(patch).length > 0) return waiting.length > 0;
  return waiting.some((decision) => !known.has(decisionKey(decision)));
}

function keepClosed(before: JsonObject, after: JsonObject, edit: Edit, notices: string[]): JsonObject {
  if (edit.ongoing) {
    throw new LedgerError(
      "not-applied",
      `${edit.id} is closed, so it cannot be ONGOING. Nothing was written.`,
      {
        hint: "Add --reopen.",
      },
    );
  }
  if (isClosed(after.status) && (before.do_not_close || !after.do_not_close)) return after;
  if (!edit.closing) notices.push(`${edit.id} is closed and stays closed. Add --reopen to open it.`);
  return {
    ...after,
    status: isClosed(after.status) ? after.status : before.status,
    do_not_close: before.do_not_close,
  };
}

function close(
  before: JsonObject,
  record: JsonObject,
  { id, closing, patch }: Edit,
  writer: Writer,
): JsonObject {
  if ((record.do_not_close || (closing && before.do_not_close)) && !closing?.force) {
    throw new LedgerError("do-not-close", `${id} is ONGOING (do_not_close is true). Nothing was written.`, {
      hint: `To close it all the same: sessledger close ${id} --force`,
    });
  }
  const metadata = asObject(record.metadata);
  // An open record may still hold the metadata of an earlier closing, which this closing must not inherit.
  const known = isClosed(before.status) ? metadata : asObject(patch?.metadata);
  return {
    ...record,
    status: closing?.status ?? (isClosed(record.status) ? record.status : "complete"),
    do_not_close: record.do_not_close && false,
    metadata: {
      ...metadata,
      closed_by: closing?.by ?? known.closed_by ?? writer.name,
      closed_at: known.closed_at ?? closingTime(record, writer.now),
      notes: closing?.notes ?? metadata.notes,
      reopened_from: undefined,
    },
  };
}

const MAX_NOTICES = 10;

/** Tells the writer what its patch did to `stored`, beyond adding to it. */
function patchNotices(stored: JsonObject, events: PatchEvent[]): string[] {
  const notices = events.flatMap((event) => {
    if (event.kind === "notice") return event.text;
    if (event.kind === "copied-answer") {
      return `The patch's answer to "${excerpt(event.question, 80)}" was given to other words, and is left out. \`sessledger decide\` answers it.`;
    }
    if (event.kind === "kept-both") {
      const [added, similar] = [toPointer(event.path), toPointer(event.similar)];
      return `${added} may be new or an edit of ${similar}, so both are kept. To edit an item, repeat its title and description, or use --replace.`;
    }
    return wasWritten(stored, event.path) ? replacedNotice(event.path, event.old) : [];
  });
  return atMost(MAX_NOTICES, notices, "… ");
}

function replacedNotice(path: Path, old: string): string {
  return `Replaced the text at ${toPointer(path)}, which was "${excerpt(old, 120)}".`;
}

/** Only written text gets a notice when it is replaced. A status, a time or an observed fact gets none. */
function wasWritten(stored: JsonObject, path: Path): boolean {
  const field = String(path[0]);
  if (own(stored, field) == null || field === "session_id") return false;
  if (field === "title") return hasWrittenTitle(stored);
  if (FACT_FIELDS.has(field)) return WRITABLE_FACTS.has(field);
  const { choices, types = [] } = shapeAt(path) ?? {};
  return !choices && !types.includes("instant") && !types.includes("day");
}
