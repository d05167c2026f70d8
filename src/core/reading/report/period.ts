import { DAY_MS, dayOf } from "../../base/dates.ts";
import { idKey } from "../../record/id.ts";
import { needsSince } from "../../record/session/needs.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { daysOf, periodTest } from "../query/conditions.ts";
import type { Filters } from "../query/filters.ts";
import type { ReportPeriod } from "./model.ts";

/** The seven days that end with this one. */
export const weekUpTo = (until: string): ReportPeriod => ({
  since: dayOf(Date.parse(until) - 6 * DAY_MS),
  until,
});

export function latestDay(sessions: SessionSummary[]): string | undefined {
  return sessions
    .flatMap((session) => daysOf(needsSince(session)))
    .sort()
    .at(-1);
}

/** Sorts sessions into what `buildReport` takes. */
export function chooseSessions<One extends SessionSummary>(
  sessions: One[],
  period: ReportPeriod,
  filters?: Filters,
): { active: One[]; earlier: One[]; waiting: One[]; continued: Set<string> } {
  const [isActive, hadBegun] = [periodTest(period, filters), periodTest({ until: period.until })];
  const mayHaveAnswer = ({ answeredAt }: One): boolean =>
    answeredAt !== undefined && dayOf(answeredAt) >= period.since;
  return {
    active: sessions.filter(isActive),
    earlier: sessions.filter((session) => mayHaveAnswer(session) && !isActive(session)),
    waiting: sessions.filter((session) => session.day === undefined || hadBegun(session)),
    continued: continuedAmong(sessions),
  };
}

/** The `idKey`s of the sessions whose conversation a later one has taken up. */
export const continuedAmong = (sessions: readonly SessionSummary[]): Set<string> =>
  new Set(sessions.flatMap(({ derivedFrom }) => (derivedFrom ? idKey(derivedFrom) : [])));
