import type { Query } from "../query/find.ts";

// The list of sessions keeps its filters in the address, under the names of `list`'s flags. `q` holds the words.

const WITH_VALUE = [
  "q",
  "status",
  "repo",
  "project",
  "host",
  "harness",
  "team",
  "name",
  "ref",
  "commit",
  "closed-by",
  "date",
  "since",
  "until",
];
/** These need no value. */
export const SWITCHES = ["held", "steps", "published", "closed"] as const;
/** Links that earlier exports made keep working. */
const EARLIER_NAMES = new Map([
  ["from", "since"],
  ["to", "until"],
]);

/** The filters in the query part of an address. Whatever is no filter is dropped. */
export function filtersIn(search: string): URLSearchParams {
  const filters = new URLSearchParams();
  for (const [written, value] of new URLSearchParams(search)) {
    const name = EARLIER_NAMES.get(written) ?? written;
    if (SWITCHES.some((one) => one === name) || (WITH_VALUE.includes(name) && value.trim() !== "")) {
      filters.append(name, value);
    }
  }
  return filters;
}

/** A commit's URL or `owner/repo@hash`. A record may hold the hash alone, so only that is searched for. */
const COMMIT_ADDRESS = /(?:https?:\/\/\S+\/commits?\/|[\w.-]+\/[\w.-]+@)([0-9a-f]{7,64})\b\S*/gi;

export function queryOf(filters: URLSearchParams): Query {
  const all = (name: string): string[] | undefined => (filters.has(name) ? filters.getAll(name) : undefined);
  const last = (name: string): string | undefined => all(name)?.at(-1);
  return {
    words: filters.getAll("q").map((text) => text.replace(COMMIT_ADDRESS, "$1")),
    status: all("status"),
    repo: all("repo"),
    project: all("project"),
    host: all("host"),
    harness: all("harness"),
    team: all("team"),
    name: all("name"),
    ref: all("ref"),
    commit: all("commit"),
    closedBy: all("closed-by"),
    date: last("date"),
    since: last("since"),
    until: last("until"),
    held: filters.has("held"),
    steps: filters.has("steps"),
    published: last("published") || filters.has("published"),
    closed: filters.has("closed"),
  };
}
