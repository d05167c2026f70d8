import * as z from "zod/mini";
import { dayOf } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import type { CatalogueEntry } from "../../core/ledger/catalogue/entry.ts";
import { periodOf } from "../../core/reading/query/conditions.ts";
import { type Filters, filtersModel } from "../../core/reading/query/filters.ts";
import { buildReport } from "../../core/reading/report/build.ts";
import { fitReport } from "../../core/reading/report/fit.ts";
import { periodInWords, type Report, type ReportPeriod } from "../../core/reading/report/model.ts";
import { chooseSessions, latestDay, weekUpTo } from "../../core/reading/report/period.ts";
import { sessionFromMasked } from "../../core/record/session/session.ts";
import { openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { readWhole } from "../ledger/catalogue/read-session.ts";
import { requireFolder } from "../ledger/ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import { askCatalogue, shortIdsIn } from "./list-sessions.ts";

const reportRequest = z.extend(filtersModel, {
  /** Lines of each part. By default a repository gets room for its work. */
  limit: z.optional(z.union([z.number().check(z.positive()), z.literal("all")])),
});

export const reportPeriod = useCase(reportRequest, async (ledger, { limit, ...filters }) => {
  const { host, root } = ledger;
  requireFolder(root);
  const period = periodAsked(filters, host.now());
  const catalogue = await openCatalogue(ledger);
  // A question waits, and is answered, long after its session's last day. So the period narrows only afterwards.
  const ofAnyDay = { ...filters, date: undefined, since: undefined, until: undefined, words: [] };
  const { sessions, rules, notices, whyNone } = await askCatalogue(ledger, catalogue, ofAnyDay);
  const { active, earlier, ...others } = chooseSessions(sessions, period, filters);
  const whole = (entries: CatalogueEntry[]) =>
    Array.from(readWhole(root, entries, notices), sessionFromMasked);
  const report = buildReport({ period, rules, active: whole(active), earlier: whole(earlier), ...others });
  if (report.sessions === 0) notices.push(whyNone ?? whyQuiet(report, sessions));
  return {
    data: fitReport(report, limit === "all" ? Infinity : limit),
    findings: [],
    notices,
    shortId: shortIdsIn(catalogue),
  };
});

/** With no first day, it is the week up to the last one. */
function periodAsked(filters: Filters, now: number): ReportPeriod {
  const { since, until = dayOf(now) } = periodOf(filters, now);
  if (since === undefined) return weekUpTo(until);
  if (since <= until) return { since, until };
  throw new LedgerError("usage", `The period would start on ${since}, after its end on ${until}.`, {
    hint: "Give --since the earlier day, and --until the later.",
  });
}

function whyQuiet(report: Report, sessions: CatalogueEntry[]): string {
  const latest = latestDay(sessions);
  const advice = latest
    ? `The latest was on ${latest}: try --until ${latest} alone.`
    : "`sessledger list` shows those that have no day.";
  return `No session was active in the period, ${periodInWords(report)}. ${advice}`;
}
