import { termsOf, termsWanted } from "../../ledger/catalogue/entry.ts";
import { idKey } from "../../record/id.ts";
import type { SessionSource } from "../query/find.ts";
import { bucketOf, type IndexData, type LoadList, type PageEntry, type PageRecord } from "./data.ts";
import { searchIndex } from "./search-index.ts";

/** The one data file that can hold a session's record. */
export const recordFileOf = ({ records }: IndexData, id: string): string =>
  records[bucketOf(idKey(id), records.length)] ?? "";

/** The page's data files, as `findSessions` asks them. */
export function sourceOf(front: IndexData, sessions: PageEntry[], load: LoadList): SessionSource {
  const terms: string[] = [];
  const termsAt = (session: PageEntry, row: number): string =>
    (terms[row] ??= termsOf(session, session.issues ?? []));
  return {
    rules: front.rules,
    forgeHost: new URL(front.forge).host,
    find(lookups, paths) {
      const wanted = termsWanted(lookups);
      return sessions.filter(
        (session, row) =>
          (paths?.has(session.path) ?? true) &&
          wanted.every((anyOf) => anyOf.some((term) => termsAt(session, row).includes(term))),
      );
    },
    search: (patterns) => searchIndex(patterns, front.words, load),
    async recordsOf(entries) {
      const ids = new Set(entries.map(({ id }) => id));
      const files = new Set([...ids].map((id) => recordFileOf(front, id)));
      const lists = await Promise.all([...files].map((name) => load<PageRecord>(name)));
      return lists.flat().filter(({ id }) => ids.has(id));
    },
  };
}
