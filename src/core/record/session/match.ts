import { LedgerError } from "../../base/errors.ts";
import { asText, type JsonObject } from "../../base/json/value.ts";
import { isUuid } from "../../base/uuid.ts";
import { idKey } from "../id.ts";
import { namesOf, titleOf } from "./summary.ts";

const MIN_PREFIX = 8;

export interface Candidate {
  id: string;
  record: JsonObject;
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

export function ambiguous(session: string, matches: Candidate[], besides?: string): LedgerError {
  const candidates = matches.map(({ id, record }) => ({
    session_id: id,
    status: asText(record.status) ?? null,
    title: titleOf(record) ?? null,
  }));
  const ids = matches.slice(0, 20).map(({ id }) => id);
  const more = matches.length > ids.length ? `, and ${matches.length - ids.length} more` : "";
  return new LedgerError(
    "ambiguous",
    `"${session}" is ambiguous. It could mean ${ids.join(", ")}${more}${besides ? `, ${besides}` : ""}.`,
    {
      hint: "Give the whole session id.",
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
