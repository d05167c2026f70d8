import * as z from "zod/mini";
import type { CatalogueEntry } from "../../core/ledger/catalogue/entry.ts";
import type { Filters } from "../../core/reading/query/filters.ts";
import { filtersModel } from "../../core/reading/query/filters.ts";
import { type Found, findSessions, type SessionSource, whyNone } from "../../core/reading/query/find.ts";
import { layoutFor } from "../../core/reading/query/rows.ts";
import { renderTable } from "../../core/reading/query/table.ts";
import { uniquePrefixes } from "../../core/record/session/match.ts";
import { type Need, type NeedRules, needsOf } from "../../core/record/session/needs.ts";
import { resolvePath } from "../../io/base/host.ts";
import { type Catalogue, openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { readWhole } from "../ledger/catalogue/read-session.ts";
import { type Ledger, requireFolder } from "../ledger/ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import { sessionsOfFolder } from "../machine/folder-sessions.ts";

/** Free words and filters. */
const queryModel = z.extend(filtersModel, { words: z._default(z.array(z.string()), []) });

const listRequest = z.extend(queryModel, {
  limit: z.optional(z.number().check(z.positive())),
  shortIds: z.optional(z.boolean()),
});

/** A session that `list` found. `readWhole` gives its whole record. */
export interface Listed {
  session: CatalogueEntry;
  needs: Need[];
  /** Under `shortIds`, the shortest start of the id that is no other session's. */
  shortId?: string;
}

interface QueryResult extends Found {
  rules: NeedRules;
  /** Where no session was found: why, and what to try. */
  whyNone?: string;
}

export const listSessions = useCase(listRequest, async (ledger, { limit, shortIds, ...query }) => {
  requireFolder(ledger.root);
  const catalogue = await openCatalogue(ledger);
  const { sessions, rules, notices, whyNone } = await askCatalogue(ledger, catalogue, query);
  const prefixOf = shortIds ? shortIdsIn(catalogue) : undefined;
  const data = sessions
    .slice(0, limit)
    .map((session) => ({ session, needs: needsOf(session, rules), shortId: prefixOf?.(session.id) }));
  return { data, findings: [], notices, whyNone };
});

export const shortIdsIn = (catalogue: Catalogue): ((id: string) => string) =>
  uniquePrefixes([...new Set(catalogue.ids())]);

/** What `list` finds, for a use case that has the catalogue open. The notices include the catalogue's own. */
export async function askCatalogue(
  { host, root }: Ledger,
  catalogue: Catalogue,
  query: z.output<typeof queryModel>,
): Promise<QueryResult> {
  const { file, here } = query;
  const rules = { now: host.now(), staleDays: catalogue.book.policy.audit.stale_days };
  const folder = here
    ? await sessionsOfFolder(host, resolvePath(host, here === true ? "." : here))
    : undefined;
  const naming = file && (await catalogue.textIndex()).naming(file);
  const source: SessionSource = {
    rules,
    forgeHost: catalogue.book.rules.forgeHost,
    search: async (patterns) => (await catalogue.textIndex()).search(patterns),
    recordsOf: (entries) => Promise.resolve(readWhole(root, entries)),
    find(lookups, among) {
      const paths =
        among && naming ? { has: (path: string) => among.has(path) && naming.has(path) } : (among ?? naming);
      return folder
        ? catalogue.find([...lookups, folder.lookup], paths).filter(folder.includes)
        : catalogue.find(lookups, paths);
    },
  };
  const { sessions, notices } = await findSessions(source, query);
  return {
    sessions,
    rules,
    notices: [...catalogue.notices, ...notices],
    whyNone: sessions.length > 0 ? undefined : whyNone(query, catalogue.count(), folder?.name),
  };
}

/** What `list` found, as the table that suits its filters. */
export function listedLines(listed: Listed[], filters: Filters, width?: number): Iterable<string> {
  const view = layoutFor(filters);
  const rows = listed.flatMap(({ session, needs, shortId = session.id }) =>
    view.rows(session, needs).map((cells) => [shortId, ...cells]),
  );
  return renderTable([{ heading: "SESSION" }, ...view.columns], rows, width);
}
