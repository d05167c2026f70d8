import { filtersIn } from "../core/reading/page/address.ts";

// Routes are in the fragment, so that a link works from disk and tells a host nothing.
export type Route =
  { view: "home" } | { view: "sessions"; filters: URLSearchParams } | { view: "record"; id: string };

export const HOME_LINK = "#/";

export function recordLink(id: string): string {
  return `#/session/${id}`;
}

export function sessionsLink(filters: URLSearchParams | Record<string, string> = {}): string {
  const query = new URLSearchParams(filters).toString();
  return `#/sessions${query && `?${query}`}`;
}

export function parseRoute(hash: string): Route {
  const id = /^#\/session\/(.+)/.exec(hash)?.[1];
  // Unlike decodeURIComponent, this takes a stray percent sign as it is.
  if (id) return { view: "record", id: new URLSearchParams(`id=${id}`).get("id") ?? id };
  const sessions = /^#\/sessions(\?.*)?$/.exec(hash);
  return sessions ? { view: "sessions", filters: filtersIn(sessions[1] ?? "") } : { view: "home" };
}
