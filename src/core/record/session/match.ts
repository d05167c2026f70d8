import { LedgerError } from "../../base/errors.ts";
import { asText, compareText, type JsonObject } from "../../base/json/value.ts";
import { shorten } from "../../base/text.ts";
import { isUuid } from "../../base/uuid.ts";
import { idKey } from "../id.ts";
import { namesOf, type SessionSummary, titleOf } from "./summary.ts";

const MIN_PREFIX = 8;

export interface Candidate {
  id: string;
  record: JsonObject;
  /** Where it runs now, as `HOST:NAME`. */
  place?: string;
}

/** As much of a session as a lookup matches and an error names. */
export function candidateOf(session: Pick<SessionSummary, "id"> & Partial<SessionSummary>): Candidate {
  const { id, status, title, names = [], host, day } = session;
  return { id, record: { status, title, names: [...names], host, date: day } };
}

/** The sessions that an id, a prefix or a name could mean. A whole id beats the other two. */
export function matchSessions(session: string, known: Candidate[]): Candidate[] {
  const key = idKey(session);
  const exact = known.filter(({ id }) => idKey(id) === key);
  const matches =
    exact.length > 0
      ? exact
      : known.filter(
          ({ id, record }) =>
            namesOf(record).includes(session) || (key.length >= MIN_PREFIX && idKey(id).startsWith(key)),
        );
  return [...new Map(matches.map((match) => [idKey(match.id), match])).values()];
}

/** Such as: "Retry failed uploads" in laptop:build (ID). The id is whole, since it is what settles the doubt. */
function asPeopleSayIt({ id, record, place }: Candidate): string {
  const [title, host, status, day] = [
    titleOf(record),
    asText(record.host),
    asText(record.status),
    asText(record.date),
  ];
  const when = [status?.replaceAll("_", " "), day && `of ${day}`].filter(Boolean).join(", ");
  const where = place ? `in ${code(place)}` : [host && `on ${host}`, when].filter(Boolean).join(", ");
  if (!title && !where) return id;
  return `${[title ? `"${shorten(title, 60)}"` : "the session", where].filter(Boolean).join(" ")} (${id})`;
}

const code = (text: string): string => `\`${text.replaceAll("`", "'")}\``;

const MAX_NAMED = 5;

export function ambiguous(session: string, matches: Candidate[], besides?: string): LedgerError {
  const candidates = matches.map(({ id, record, place }) => ({
    session_id: id,
    status: asText(record.status) ?? null,
    title: titleOf(record) ?? null,
    ...(place && { place }),
  }));
  // Those that run come first, and then the newest.
  const keyOf = ({ place, record }: Candidate): string => (place ? "9" : (asText(record.date) ?? ""));
  const named = matches
    .toSorted((a, b) => compareText(keyOf(b), keyOf(a)))
    .slice(0, MAX_NAMED)
    .map(asPeopleSayIt);
  const more = matches.length > named.length ? [`${matches.length - named.length} more`] : [];
  const places = matches.flatMap(({ place }) => place ?? []);
  const byPlace = places.length > 1 && new Set(places).size === places.length;
  return new LedgerError(
    "ambiguous",
    `"${session}" is ambiguous. It could mean ${[...named, ...more].join(", or ")}${besides ? `, ${besides}` : ""}.`,
    {
      hint: byPlace
        ? `Give the machine and the pane, as ${code(places[0] ?? "")}, or the whole session id.`
        : "Give the whole session id.",
      data: { candidates },
    },
  );
}

/** For each of `ids`, the shortest start that is no other's. A start that reads as a whole id will not do. */
export function uniquePrefixes(ids: string[]): (id: string) => string {
  const keys = ids.map(idKey).sort();
  const shared = (a: string, b = ""): number => {
    let length = 0;
    while (length < a.length && a[length] === b[length]) length++;
    return length;
  };
  const lengths = new Map(
    keys.map((key, at) => [key, 1 + Math.max(shared(key, keys[at - 1]), shared(key, keys[at + 1]))]),
  );
  return (id) => (isUuid(id) ? id.slice(0, Math.max(MIN_PREFIX, lengths.get(idKey(id)) ?? Infinity)) : id);
}
