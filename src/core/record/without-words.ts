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
import { itemText } from "./items.ts";
import { isAnswered } from "./questions/decisions.ts";
import { needsApproval, REFUSE, WORDLESS_TITLES, waitOf } from "./questions/wait.ts";
import { storedAnswerText, tieAnswer } from "./questions/wording.ts";
import { isWithoutWords } from "./removal.ts";

// The one list of the places where a record holds words of its conversation.

const QUOTING_FIELDS = /^\/(?:recap|model_summary|harvest|observations)(?:\/|$)/;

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
    // Without its words a model's summary says nothing, so it goes whole.
    model_summary: record.model_summary == null ? record.model_summary : known.model_summary,
    observations: Array.isArray(observations)
      ? observations.map((item) => (isKnown(item) ? item : withoutQuotes(item)))
      : observations,
    harvest: isObject(harvest) && Array.isArray(harvest.items) ? unquotedHarvest(harvest, isKnown) : harvest,
    ...waitsWithoutNewWords(record, known),
  };
}

/** The lists of decisions, with no conversation in any forwarded wait that `known` does not hold as it is. */
export function waitsWithoutNewWords(record: JsonObject, known: JsonObject): JsonObject {
  const fields = ["held_decisions", "withdrawn_decisions"].filter((field) =>
    asList(record[field]).some(waitOf),
  );
  const withoutWords = (field: string): Json[] =>
    asList(record[field]).map((decision) =>
      asList(known[field]).some((one) => sameJson(one, decision)) ? decision : waitWithoutWords(decision),
    );
  return Object.fromEntries(fields.map((field) => [field, withoutWords(field)]));
}

/** What a person wrote from the phone stays. A picked option, words typed in the pane and the agent's replies go. */
function waitWithoutWords(value: Json): Json {
  const [decision, wait] = [asObject(value), waitOf(value)];
  if (!wait) return value;
  const isApproval = needsApproval(wait);
  const offered = isApproval ? [] : asList(decision.options).map(itemText);
  const unquoted = (answer: Json): Json => {
    const text = storedAnswerText({ answer }) ?? "";
    if (asObject(answer).in_pane && !isApproval) return { ...asObject(answer), text: "Answered in the pane" };
    const [picked] = offered.filter((option) => text.startsWith(option)).sort((a, b) => b.length - a.length);
    if (picked === undefined) return answer;
    return { ...asObject(answer), text: `Option ${offered.indexOf(picked) + 1}${text.slice(picked.length)}` };
  };
  const { answer, earlier_answers, asked_back } = decision;
  const withholdsAllow = isApproval && !wait.paneOnly && !isAnswered(decision);
  const wordless = {
    ...decision,
    title: WORDLESS_TITLES[wait.kind],
    options: withholdsAllow ? [REFUSE] : isApproval ? decision.options : undefined,
    wait: {
      ...asObject(withoutQuotes(decision.wait ?? null)),
      ...(withholdsAllow && { only_refuse: "no-words" }),
    },
    answer: answer && unquoted(answer),
    earlier_answers: earlier_answers && asList(earlier_answers).map(unquoted),
    asked_back:
      asked_back &&
      asList(asked_back).map((asked) => {
        const { reply } = asObject(asked);
        return reply
          ? { ...asObject(asked), reply: { ...asObject(reply), text: "It has replied in its pane." } }
          : asked;
      }),
  };
  return isAnswered(decision) ? tieAnswer(wordless) : wordless;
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
