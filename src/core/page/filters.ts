import type { Row } from "./data.ts";

export const ONGOING = "ONGOING";
export const FACETS = ["status", "repo", "host", "harness", "team"] as const;
export const FILTERS = ["q", ...FACETS, "from", "to"] as const;

export type Facet = (typeof FACETS)[number];
/** An empty value filters nothing. */
export type Filters = Record<(typeof FILTERS)[number], string>;

export interface Listed extends Record<Facet, string> {
  /** Its place in the catalogue, by which the search index knows it. */
  row: number;
  id: string;
  title: string;
  day: string;
  ongoing: boolean;
}

export function toListed(
  [id, title, day, status, ongoing, repo, host, harness, team]: Row,
  row: number,
): Listed {
  return { row, id, title, day, status, ongoing, repo, host, harness, team };
}

function valuesOf(session: Listed, facet: Facet): string[] {
  return facet === "status" && session.ongoing ? [session.status, ONGOING] : [session[facet]];
}

/** Every filter but the search. A session with no day is outside every range of days. */
export function passes(session: Listed, filters: Filters): boolean {
  const { from, to } = filters;
  return (
    FACETS.every((facet) => !filters[facet] || valuesOf(session, facet).includes(filters[facet])) &&
    (!from || session.day >= from) &&
    (!to || (session.day !== "" && session.day <= to))
  );
}

export function choicesOf(sessions: Listed[], facet: Facet): string[] {
  return [...new Set(sessions.flatMap((session) => valuesOf(session, facet)))].filter(Boolean).sort();
}
