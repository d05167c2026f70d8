import { groupBy } from "../../base/group.ts";
import { type CatalogueEntry, placeOf, plainLabel } from "../../ledger/catalogue/entry.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { workBranch } from "../../record/session/threads.ts";

/** Twice what a brief has room for, so that some are left when steps are finished and questions answered. */
const OF_EACH_KIND = 6;

export const placeKey = (session: SessionSummary): string => plainLabel(placeOf(session) ?? "");

export const hasEnded = ({ status }: SessionSummary): boolean =>
  status !== "in_progress" && status !== "held";

/** Closing a session days later does not make it the latest. */
export const recency = ({ lastSeenAt = 0 }: SessionSummary): number => lastSeenAt;

/** For each repository or folder name, and for each `branchKey`, the few sessions out of which its brief is made. */
export function shortlistsOf(entries: CatalogueEntry[]): Map<string, CatalogueEntry[]> {
  const byPlace = [...groupBy(entries, placeKey)];
  // Two folders of one name get a shortlist each, unless they have the same remote.
  const apart = (some: CatalogueEntry[]) => [
    ...groupBy(some, ({ repo, host, cwd }) => repo ?? `${host} ${cwd}`).values(),
  ];
  return new Map(
    byPlace.flatMap(([place, some]) => [
      [place, apart(some).flatMap(shortlist)],
      ...ofEachBranch(place, some),
    ]),
  );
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

/** Work on an older branch is seldom taken up again, and every start reads the list of them all. */
const BRANCHES_A_PLACE = 40;
const OF_A_BRANCH = 3;

export const branchKey = (place: string, branch: string): string => `${place} ${branch}`;

function ofEachBranch(place: string, entries: CatalogueEntry[]): [string, CatalogueEntry[]][] {
  const latest = entries.filter(({ branch }) => workBranch(branch)).sort((a, b) => recency(b) - recency(a));
  return [...groupBy(latest, ({ branch = "" }) => branchKey(place, branch))]
    .slice(0, BRANCHES_A_PLACE)
    .map(([key, some]) => [key, some.slice(0, OF_A_BRANCH)]);
}
