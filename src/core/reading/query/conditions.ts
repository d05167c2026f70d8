import { cleanDay, DAY_MS, dayOf } from "../../base/dates.ts";
import { LedgerError } from "../../base/errors.ts";
import { hashTyped, SHORTEST_HASH } from "../../ledger/catalogue/commits.ts";
import { type CatalogueEntry, type Lookup, plainLabel } from "../../ledger/catalogue/entry.ts";
import { packagesLike } from "../../ledger/catalogue/packages.ts";
import { isSameCommit } from "../../record/facts/commits.ts";
import { type NeedRules, needsOf } from "../../record/session/needs.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { STATUS_NAMES } from "../../record/status.ts";
import { issueKey, isWordForIssue, scanReferences } from "../../text/references/references.ts";
import { parseRemoteUrl } from "../../text/references/repo-name.ts";
import type { Filters } from "./filters.ts";

// The filters as tests of a session. They are kept out of filters.ts, so that the page need not bundle zod.

const usage = (flag: string, typed: string, hint: string): LedgerError =>
  new LedgerError("usage", `${flag} cannot take "${typed}".`, { hint });

function statusNamed(typed: string): string {
  const name = plainLabel(typed).replace(/[\s-]/, "_");
  if (STATUS_NAMES.includes(name)) return name;
  throw usage("--status", typed, `Write one of ${STATUS_NAMES.join(", ")}.`);
}

/** What the catalogue can answer by itself. All must hold. `ref`, `file` and `here` are not among them. */
export function lookupsFor(filters: Filters): Lookup[] {
  const { status, repo, project, host, harness, team, name, commit, closedBy } = filters;
  return [
    {
      status: status?.flatMap((typed) => typed.split(",")).map(statusNamed),
      repo: repo?.map((typed) => parseRemoteUrl(typed)?.repo ?? typed),
      project,
      hashStart: commit?.map((typed) => hashTyped(typed).slice(0, SHORTEST_HASH)),
      host,
      harness,
      team,
      name,
      closedBy,
    },
    {
      status: filters.closed || closedBy ? ["closed"] : undefined,
      has: filters.held ? ["needs"] : undefined,
    },
    { has: filters.published ? ["packages"] : undefined },
    { has: filters.steps ? ["steps"] : undefined },
  ];
}

/** The filters that no lookup can answer, as a test of each session that the lookups found. */
export function entryTestFor(filters: Filters, rules: NeedRules): (entry: CatalogueEntry) => boolean {
  const { held, published, date, since, until } = filters;
  const hashes = filters.commit?.map(hashTyped);
  const isInPeriod =
    (date ?? since ?? until) === undefined ? undefined : periodTest(periodOf(filters, rules.now), filters);
  return (entry) =>
    (!held || needsOf(entry, rules).length > 0) &&
    (!published || packagesLike(entry.packages, published).length > 0) &&
    (!hashes || hashes.some((hash) => entry.hashes?.some((made) => isSameCommit(made, hash)) ?? false)) &&
    (!isInPeriod || isInPeriod(entry));
}

export interface TypedIssue {
  key: string;
  /** Where the URL's host is neither github.com nor the ledger's forge. */
  otherHost?: string;
}

const WHOLE_ISSUE = /^(?:[\w-]+\/[\w.-]+#\d+|https?:\/\/\S+\/(?:issues|pulls?)\/\d+\S*)$/;

/** `app#12`, for a repository of that name under any owner. `C#8` and `PR#12` name none. */
function isShortIssue(typed: string): boolean {
  const name = /^([\w.-]{2,})#[1-9]\d*$/.exec(typed)?.[1];
  return name !== undefined && !isWordForIssue(name);
}

export const isIssue = (word: string): boolean => WHOLE_ISSUE.test(word) || isShortIssue(word);

export function issueTyped(typed: string, forgeHost: string | undefined): TypedIssue {
  if (isShortIssue(plainLabel(typed))) return { key: plainLabel(typed) };
  const host = URL.canParse(typed) ? new URL(typed).host : forgeHost;
  const [key, other] = scanReferences(typed.normalize("NFKC"), host).issues.map(issueKey);
  if (!key || other) throw usage("--ref", typed, "Write owner/repo#12, repo#12, or the issue's URL.");
  return { key, otherHost: host === forgeHost || host === "github.com" ? undefined : host };
}

function dayFrom(flag: string, typed: string, now: number): string {
  const ago = { today: "0", yesterday: "1" }[plainLabel(typed)] ?? /^(\d{1,5})d$/.exec(typed)?.[1];
  const day = typeof ago === "string" ? dayOf(now - Number(ago) * DAY_MS) : cleanDay(typed);
  if (day) return day;
  throw usage(flag, typed, "Write a day such as 2026-01-31, or today, yesterday or 7d.");
}

/** Days such as 2026-01-31, both included. An absent one sets no bound. */
export interface Period {
  since?: string;
  until?: string;
}

export function periodOf({ date, since = date, until = date }: Filters, now: number): Period {
  const day = (flag: string, typed?: string): string | undefined =>
    typed === undefined ? undefined : dayFrom(date ? "--date" : flag, typed, now);
  return { since: day("--since", since), until: day("--until", until) };
}

export function overlaps({ since = "", until = "9" }: Period, days: string[]): boolean {
  return days.some((day) => day >= since) && days.some((day) => day <= until);
}

export const daysOf = (...times: (number | undefined)[]): string[] =>
  times.flatMap((time) => (time === undefined ? [] : dayOf(time)));

/** A session counts on every day from the first of these to the last. With --closed or --closed-by, only on the day it was closed. */
export function activeDays(
  { day, startedAt, lastActivityAt, closedAt }: SessionSummary,
  { closed, closedBy }: Filters,
): string[] {
  return closed || closedBy ? daysOf(closedAt) : daysOf(startedAt, lastActivityAt).concat(day ?? []);
}

export function periodTest(period: Period, filters: Filters = {}): (session: SessionSummary) => boolean {
  return (session) => overlaps(period, activeDays(session, filters));
}
