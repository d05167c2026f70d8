import { encode } from "../base/json/decode.ts";
import {
  asList,
  asObject,
  asText,
  canonical,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  sameJson,
} from "../base/json/value.ts";
import { FACT_FIELDS, hasWrittenTitle } from "./facts/apply-facts.ts";
import { idKey } from "./id.ts";

// A removal is marked twice. The trailer is what a person writes, and what `check` asks for. The
// marker file holds where history does not: in a shallow clone, and after a purge.

export const REMOVED_FOLDER = "removed";
export const MARKER_TEXT = encode(
  "This session was removed on purpose. A person can bring it back, by giving its id to `sessledger record`.\n",
);

/** A text file, which nothing takes for a record. */
export const markerPath = (id: string): string => `${REMOVED_FOLDER}/${idKey(id)}.txt`;

export const idOfMarker = (name: string): string | undefined => /^([\w.-]+)\.txt$/.exec(name)?.[1];

export const removalMessage = (id: string): string => `remove ${id}\n\nRemoves: ${id}\n`;

/** A purge's marker tells each clone to clean up. Its content differs from one purge to the next. */
export const purgeMarkerPath = (id: string): string => `${REMOVED_FOLDER}/${idKey(id)}.purged`;

export const idOfPurgeMarker = (name: string): string | undefined => /^([\w.-]+)\.purged$/.exec(name)?.[1];

/** Whether `remove --words` has marked the record, so that nothing may quote its conversation. */
export const isWithoutWords = (record: JsonObject | undefined): boolean =>
  asObject(record?.metadata).without_words === true;

/** The keys of the ids that commit messages name in a `Removes:` line. */
export function removedIn(commitMessages: string): string[] {
  return [...commitMessages.matchAll(/^Removes:(.*)$/gim)].flatMap(([, ids = ""]) =>
    ids
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(idKey),
  );
}

const WATCHED_EVENT = /^(?:idle|waiting|ended|died)-\w+$/;
const BOOKKEEPING = new Set(
  "created_by imported reopened_from harvested_at closed_by closed_at dismissed without_words".split(" "),
);

/** What somebody wrote, without what a hook, a sweep, a watch or an import of transcripts puts there. */
function writtenPart(record: JsonObject): JsonObject {
  return {
    ...Object.fromEntries(entriesOf(record).filter(([key]) => !FACT_FIELDS.has(key))),
    session_id: undefined,
    status: undefined,
    do_not_close: undefined,
    related: undefined,
    model_summary: undefined,
    published: isObject(record.published) ? { ...record.published, packages: undefined } : record.published,
    title: hasWrittenTitle(record) ? record.title : undefined,
    metadata: Object.fromEntries(
      entriesOf(asObject(record.metadata)).filter(([key]) => !BOOKKEEPING.has(key)),
    ),
    observations: asList(record.observations).filter(
      (one) => !WATCHED_EVENT.test(asText(asObject(one).id) ?? ""),
    ),
    harvest: { items: asList(asObject(record.harvest).items).filter((one) => asObject(one).mined !== true) },
  };
}

function newPart(known: Json | undefined, value: Json): Json | undefined {
  if (Array.isArray(value)) {
    const old = new Set(asList(known).map(canonical));
    const added = value.filter((item) => !old.has(canonical(item)));
    return added.length > 0 ? added : undefined;
  }
  if (!isObject(value)) return value === null || sameJson(known, value) ? undefined : value;
  const added = entriesOf(
    Object.fromEntries(entriesOf(value).map(([key, item]) => [key, newPart(asObject(known)[key], item)])),
  );
  return added.length > 0 ? Object.fromEntries(added) : undefined;
}

/** The written fields and items that `after` has and `before` lacks, as a patch. Nothing if there are none. */
export function addedWords(before: JsonObject | undefined, after: JsonObject): JsonObject | undefined {
  const added = newPart(writtenPart(before ?? {}), writtenPart(after));
  return isObject(added) ? added : undefined;
}
