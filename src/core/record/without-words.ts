import {
  asList,
  asObject,
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  sameJson,
} from "../base/json/value.ts";
import { hasWrittenTitle } from "./facts/apply-facts.ts";
import { isWithoutWords } from "./removal.ts";

// The one list of the places where a record holds words of its conversation.

const QUOTING_FIELDS = /^\/(?:recap|harvest|observations)(?:\/|$)/;

/** The record without its conversation. Times, counts and all that somebody wrote for the record stay. */
export function withoutConversation(record: JsonObject): JsonObject {
  const conflicts = asList(record.conflicts).flatMap((conflict) => {
    const pointer = asText(asObject(conflict).pointer) ?? "";
    if (!QUOTING_FIELDS.test(pointer)) return [conflict];
    return pointer.endsWith("/quote") ? [] : [withoutQuotes(conflict)];
  });
  return {
    ...withoutNewWords(record, {}),
    conflicts: Array.isArray(record.conflicts) ? conflicts : record.conflicts,
  };
}

export const quotesConversation = (record: JsonObject | undefined): boolean =>
  record !== undefined && !sameJson(record, withoutConversation(record));

/** What `remove --words` leaves. */
export function markedWithoutWords(record: JsonObject): JsonObject {
  return {
    ...withoutConversation(record),
    // The name of a session in its harness is its title too, and is read from the transcript.
    claude_session_name: undefined,
    names: undefined,
    metadata: { ...asObject(record.metadata), without_words: true },
  };
}

/** Removes the quotes from a record that is marked `without_words`. Any other record is left as it is. */
export const enforceWithoutWords = (record: JsonObject): JsonObject =>
  isWithoutWords(record) ? markedWithoutWords(record) : record;

/** For the policy `recap: "facts"`: the record with none of its conversation but what `known` holds already. */
export function withoutNewWords(record: JsonObject, known: JsonObject): JsonObject {
  const isDerived = record.title != null && !hasWrittenTitle(record);
  const knownQuotes = new Set(
    [...asList(known.observations), ...asList(asObject(known.harvest).items)].map(quoteOf),
  );
  const isKnown = (item: Json): boolean => knownQuotes.has(quoteOf(item));
  const { recap, observations, harvest } = record;
  return {
    ...record,
    ...(isDerived && record.title !== known.title ? titleOf(known) : {}),
    recap: recap === undefined || sameJson(recap, known.recap) ? recap : withoutQuotes(recap),
    observations: Array.isArray(observations)
      ? observations.map((item) => (isKnown(item) ? item : withoutQuotes(item)))
      : observations,
    harvest: isObject(harvest) && Array.isArray(harvest.items) ? unquotedHarvest(harvest, isKnown) : harvest,
  };
}

const titleOf = ({ title, title_source, title_digest }: JsonObject): JsonObject => ({
  title,
  title_source,
  title_digest,
});

const quoteOf = (item: Json): Json | undefined => (isObject(item) ? item.quote : item);

/** An agent's note on a moment stays. A mined moment, or one that is a bare string, is nothing but its quote. */
function unquotedHarvest(harvest: JsonObject, isKnown: (item: Json) => boolean): JsonObject | undefined {
  const items = asList(harvest.items).flatMap((item) => {
    if (isKnown(item)) return [item];
    return isObject(item) && item.mined !== true ? [withoutQuotes(item)] : [];
  });
  return items.length === 0 && harvest.mined === true ? undefined : { ...harvest, items };
}

/** The policy's choice: a recap with the conversation's words, or only with its times and counts. */
export type RecapMode = "words" | "facts";

export function withoutQuotes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutQuotes);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    entriesOf(value).flatMap(([key, item]) => (key === "quote" ? [] : [[key, withoutQuotes(item)]])),
  );
}
