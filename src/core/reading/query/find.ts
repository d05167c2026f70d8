import { compareText } from "../../base/json/value.ts";
import { count } from "../../base/text.ts";
import { type CatalogueEntry, issuesOf, type Lookup, spellingsOf } from "../../ledger/catalogue/entry.ts";
import { searchPatterns } from "../../ledger/catalogue/search.ts";
import type { NeedRules } from "../../record/session/needs.ts";
import type { MaskedRecord } from "../../record/session/stored.ts";
import { entryTestFor, isIssue, issueTyped, lookupsFor, type TypedIssue } from "./conditions.ts";
import type { Filters } from "./filters.ts";
import { layoutFor } from "./rows.ts";

// Search and filtering, shared by `list`, which queries the catalogue, and the page, which queries its data files.

/** The records, by their paths, that lack the same number of the words. */
export interface Matches {
  missing: number;
  scores: Map<string, number>;
}

export interface SessionSource {
  /** The sessions for which every lookup holds. With `paths`, only those in these files. */
  find(lookups: Lookup[], paths?: { has(path: string): boolean }): CatalogueEntry[];
  /** The records with all of the words, then those that lack one, and so on. No group is empty. */
  search(patterns: string[]): Promise<Iterable<Matches>>;
  recordsOf(entries: CatalogueEntry[]): Promise<Iterable<MaskedRecord>>;
  rules: NeedRules;
  forgeHost: string | undefined;
}

/** `file` and `here` need a disk, so a source that has one narrows its own `find` by them. */
export type Query = Omit<Filters, "file" | "here"> & { words: string[] };

export interface Found {
  /** The best match first, and then in the order of the filters' view. */
  sessions: CatalogueEntry[];
  /** Says so when no session has every word. */
  notices: string[];
}

export async function findSessions(source: SessionSource, query: Query): Promise<Found> {
  const words = query.words.flatMap((text) => text.split(/\s+/)).filter(Boolean);
  // Among free words an issue still means that issue, and not every record with its number.
  const text = words.filter((word) => !isIssue(word)).join(" ");
  const find = finderFor(source, query, words.filter(isIssue));
  const { found, scores, missing } = await bestMatches(source, text, find);
  const view = layoutFor(query);
  // What waits comes oldest first, however well it matches.
  const scoreOf = ({ path }: CatalogueEntry): number => (query.held ? 0 : (scores?.get(path) ?? 0));
  const sessions = found
    .map((session) => ({ session, score: scoreOf(session), order: view.order(session) }))
    .sort((a, b) => b.score - a.score || a.order - b.order || compareText(a.session.id, b.session.id))
    .map(({ session }) => session);
  return { sessions, notices: missing > 0 ? [`No session has every word. These lack ${missing}.`] : [] };
}

/** The sessions that pass the filters. With `among`, only those in these files. */
type Find = (among?: Map<string, unknown>) => Promise<CatalogueEntry[]>;

function finderFor(source: SessionSource, query: Query, references: string[]): Find {
  const { forgeHost, rules } = source;
  const issueLists = [...(query.ref ? [query.ref] : []), ...references.map((word) => [word])].map((typed) =>
    typed.map((one) => issueTyped(one, forgeHost)),
  );
  // No lookup knows a link to another forge, so for such a URL the records themselves are read.
  const elsewhere = issueLists.filter((issues) => issues.some(({ otherHost }) => otherHost));
  const namesAny = (whole: MaskedRecord, issues: TypedIssue[]): boolean =>
    issues.some(({ key, otherHost }) =>
      issuesOf(whole, otherHost ?? forgeHost)
        .flatMap(spellingsOf)
        .includes(key),
    );
  const lookups = [
    ...lookupsFor(query),
    ...issueLists
      .filter((issues) => !elsewhere.includes(issues))
      .map((issues) => ({ issue: issues.map(({ key }) => key) })),
  ];
  const passes = entryTestFor(query, rules);
  return async (among) => {
    const found = source.find(lookups, among).filter(passes);
    if (elsewhere.length === 0) return found;
    const naming = new Set<string>();
    for (const whole of await source.recordsOf(found)) {
      if (elsewhere.every((issues) => namesAny(whole, issues))) naming.add(whole.id);
    }
    return found.filter(({ id }) => naming.has(id));
  };
}

/** Of the sessions that `find` gives, those that have the most of the words. */
async function bestMatches(
  source: SessionSource,
  text: string,
  find: Find,
): Promise<{ found: CatalogueEntry[]; missing: number; scores?: Map<string, number> }> {
  if (!text) return { found: await find(), missing: 0 };
  for (const { missing, scores } of await source.search(searchPatterns(text))) {
    const found = await find(scores);
    if (found.length > 0) return { found, missing, scores };
  }
  return { found: [], missing: 0 };
}

/** Says that a query found nothing, and what to try. `here` is the name that --here stood for. */
export function whyNone(query: Filters & { words: string[] }, total: number, here?: string): string {
  if (total === 0) {
    return "The ledger has no sessions yet. `sessledger import transcripts` records this machine's past ones, and `sessledger setup` those to come.";
  }
  const { words, date, since, until, commit, ...others } = query;
  const advice = [
    words.length > 0 && "other words",
    (date ?? since ?? until) !== undefined && "a longer period, such as --since 90d",
    commit && "the hash from before a rebase, an amend or a squash",
    Object.values(others).some(Boolean) && "fewer filters",
  ].filter(Boolean);
  return `No session${here === undefined ? "" : ` of ${here}`} matches. The ledger has ${count(total, "session")}. Try ${advice.join(", or ")}.`;
}
