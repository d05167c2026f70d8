import { FILTERS, type Filters } from "../core/page/filters.ts";

// Routes are in the fragment, so that a link works from disk and tells a host nothing.
export type Route =
  { view: "inbox" } | { view: "sessions"; filters: Filters } | { view: "record"; id: string };

export const INBOX_LINK = "#/";

export function recordLink(id: string): string {
  return `#/session/${id}`;
}

export function sessionsLink(filters: Partial<Filters> = {}): string {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return `#/sessions${query && `?${query}`}`;
}

export function filtersFrom(read: (name: keyof Filters) => string | null): Filters {
  return Object.fromEntries(FILTERS.map((name) => [name, read(name) ?? ""])) as Filters;
}

export function parseRoute(hash: string): Route {
  const id = /^#\/session\/(.+)/.exec(hash)?.[1];
  if (id) return { view: "record", id };
  const sessions = /^#\/sessions(\?.*)?$/.exec(hash);
  if (!sessions) return { view: "inbox" };
  const query = new URLSearchParams(sessions[1]);
  return { view: "sessions", filters: filtersFrom((name) => query.get(name)) };
}
