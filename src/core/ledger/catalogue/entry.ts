import { unlessEmpty } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import { shorten } from "../../base/text.ts";
import { toHarvest } from "../../record/session/harvest.ts";
import { needsEvenIfPutOff } from "../../record/session/needs.ts";
import { type NumberedStep, numberSteps, stepsOf } from "../../record/session/steps.ts";
import type { MaskedRecord } from "../../record/session/stored.ts";
import { harnessOf, type SessionSummary, summariseMasked } from "../../record/session/summary.ts";
import { isClosed, isOpen } from "../../record/status.ts";
import { issueKey } from "../../text/references/references.ts";
import { readReferences } from "../check/reference-rule.ts";
import { hashesOf, SHORTEST_HASH } from "./commits.ts";
import { type Package, packagesOf } from "./packages.ts";

const MAX_STEP = 300;

/** What the catalogue keeps of a session. Its `harness` also goes by the form of its id. No list is empty. */
export interface CatalogueEntry extends SessionSummary {
  readonly packages?: readonly Package[];
  readonly stepsLeft?: readonly Omit<NumberedStep, "done">[];
  /** Of the commits that it made. */
  readonly hashes?: readonly string[];
  readonly hasHarvest?: true;
}

/** For each way of looking a session up, the values under which it is found. */
const FACETS = {
  status: ({ status, ongoing }) => [
    status,
    ongoing && "ongoing",
    isOpen(status) && "open",
    isClosed(status) && "closed",
  ],
  repo: ({ repo, project }) => [repo ?? project, repo?.split("/")[1]],
  project: ({ project }) => [project],
  /** The repository or folder name, by which `sessionsOfFolder` narrows its search. */
  place: (session) => [placeOf(session)],
  /** Either hash may be the longer, so only their starts are looked up. */
  hashStart: ({ hashes = [] }) => hashes.map((hash) => hash.slice(0, SHORTEST_HASH)),
  host: ({ host }) => [host, host?.split(".")[0]],
  harness: ({ harness }) => [harness],
  team: ({ team }) => [team],
  name: ({ names }) => names,
  closedBy: ({ closedBy }) => [closedBy],
  derivedFrom: ({ derivedFrom }) => [derivedFrom],
  /** "needs" finds every session that `needsOf` could name, now or later. */
  has: (entry) => [
    needsEvenIfPutOff(entry, { now: Infinity, staleDays: 0 }).length > 0 && "needs",
    entry.packages && "packages",
    entry.stepsLeft && "steps",
    entry.hasHarvest && "harvest",
  ],
} satisfies Record<string, (entry: CatalogueEntry) => readonly (string | false | undefined)[]>;

/** Each key must hold, by any of its values. Letter case does not count. An issue is owner/repo#12 or repo#12. */
export type Lookup = { [Facet in Exclude<keyof typeof FACETS, "has"> | "issue"]?: string[] } & {
  has?: ("needs" | "packages" | "steps" | "harvest")[];
};

export function toEntry(masked: MaskedRecord): CatalogueEntry {
  const { record } = masked;
  const summary = summariseMasked(masked);
  const stepsLeft = numberSteps(stepsOf(record))
    .filter(({ done }) => !done)
    .map(({ number, title }) => ({ number, title: shorten(title, MAX_STEP) }));
  return {
    ...summary,
    harness: harnessOf(summary),
    packages: unlessEmpty(packagesOf(record)),
    stepsLeft: unlessEmpty(stepsLeft),
    hashes: unlessEmpty(hashesOf(record)),
    hasHarvest: toHarvest(record).moments.length > 0 || undefined,
  };
}

export const issuesOf = ({ record }: MaskedRecord, forgeHost: string | undefined): string[] =>
  readReferences(record, forgeHost).issues.map(issueKey);

export const plainLabel = (text: string): string => text.normalize("NFKC").trim().toLowerCase();

/** A session's terms hold this text exactly when it has that value: the value is quoted, and so cannot spell a tab. */
const termFor = (facet: string, value: string): string => `\t${facet}=${JSON.stringify(plainLabel(value))}`;

/** An issue as owner/repo#12, and without its owner. */
export const spellingsOf = (issue: string): string[] => [issue, issue.slice(issue.indexOf("/") + 1)];

/** Turns lookups into lists of terms. A session matches if it has one term of every list. */
export function termsWanted(lookups: Lookup[]): string[][] {
  return lookups
    .flatMap((lookup) => Object.entries(lookup))
    .flatMap(([facet, values]) => (values ? [values.map((value) => termFor(facet, value))] : []));
}

/** All that a session can be looked up by, as one text that is searched without being parsed. */
export function termsOf(entry: CatalogueEntry, issues: string[]): string {
  let terms = issues
    .flatMap(spellingsOf)
    .map((issue) => termFor("issue", issue))
    .join("");
  for (const [facet, valuesOf] of Object.entries(FACETS)) {
    for (const value of new Set(valuesOf(entry))) if (value) terms += termFor(facet, value);
  }
  return terms;
}

/** The repository that a session worked in, or else what its folder is called. */
export function placeOf({ repo, project, cwd = "" }: SessionSummary): string | undefined {
  return repo ?? project ?? lastSegment(cwd);
}
