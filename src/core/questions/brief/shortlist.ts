import { groupBy } from "../../base/group.ts";
import { type CatalogueEntry, placeOf, plainLabel } from "../../ledger/catalogue/entry.ts";
import type { SessionSummary } from "../../record/session/summary.ts";

/** Twice what a brief has room for, so that some are left when steps are finished and questions answered. */
const OF_EACH_KIND = 6;

export const placeKey = (session: SessionSummary): string => plainLabel(placeOf(session) ?? "");

export const hasEnded = ({ status }: SessionSummary): boolean =>
  status !== "in_progress" && status !== "held";

/** Closing a session days later does not make it the latest. */
export const recency = ({ lastSeenAt = 0 }: SessionSummary): number => lastSeenAt;

/** For each repository or folder name, the few sessions out of which its brief is made. */
export function shortlistsOf(entries: CatalogueEntry[]): Map<string, CatalogueEntry[]> {
  const byPlace = [...groupBy(entries, placeKey)];
  // Two folders of one name get a shortlist each, unless they have the same remote.
  const apart = (some: CatalogueEntry[]) => [
    ...groupBy(some, ({ repo, host, cwd }) => repo ?? `${host} ${cwd}`).values(),
  ];
  return new Map(byPlace.map(([place, some]) => [place, apart(some).flatMap(shortlist)]));
}

function shortlist(entries: CatalogueEntry[]): CatalogueEntry[] {
  const latest = entries.toSorted((a, b) => recency(b) - recency(a));
  const kinds = [
    latest.filter(hasEnded),
    latest.filter((entry) => !hasEnded(entry)),
    latest.filter(({ stepsLeft }) => stepsLeft),
    latest.filter(({ waiting }) => waiting.length > 0),
    latest.filter(({ answeredAt }) => answeredAt).sort((a, b) => (b.answeredAt ?? 0) - (a.answeredAt ?? 0)),
  ];
  return [...new Set(kinds.flatMap((kind) => kind.slice(0, OF_EACH_KIND)))];
}
