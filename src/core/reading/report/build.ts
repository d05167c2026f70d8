import { groupBy } from "../../base/group.ts";
import { compareText } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { hashesOf } from "../../ledger/catalogue/commits.ts";
import { plainLabel } from "../../ledger/catalogue/entry.ts";
import { type NeedRules, needsOf, needsSince } from "../../record/session/needs.ts";
import type { Session } from "../../record/session/session.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { STATUSES } from "../../record/status.ts";
import { commitLines, decidedLines, doneLines, leftLines, publishedLines, waitLine } from "./lines.ts";
import type { Line, Part, Report, ReportPeriod, RepositoryReport } from "./model.ts";

const MAX_NAME = 140;

interface ReportInput {
  period: ReportPeriod;
  rules: NeedRules;
  /** The sessions that were active in the period. */
  active: Session[];
  /** Sessions that were not active in the period. Only the answers that they got in it are reported. */
  earlier: Session[];
  /** The sessions whose needs are reported, however old they are. */
  waiting: SessionSummary[];
}

const repoOrProject = ({ repo, project }: SessionSummary): string =>
  shorten(oneLine(repo ?? project ?? ""), MAX_NAME);

/** The whole report. `fitReport` makes it short. */
export function buildReport(input: ReportInput): Report {
  const { period, rules, active, earlier } = input;
  const waiting = input.waiting.filter((session) => needsOf(session, rules).length > 0);
  const byRepository = <One extends SessionSummary>(sessions: One[]): Map<string, One[]> =>
    groupBy(sessions, (session) => plainLabel(repoOrProject(session)));
  const [activeAt, earlierAt, waitingAt] = [
    byRepository(active),
    byRepository(earlier),
    byRepository(waiting),
  ];
  const repositories = Array.from(byRepository([...active, ...earlier, ...waiting]), ([key, [first]]) => ({
    name: (first && repoOrProject(first)) || null,
    ...reportOn({
      ...input,
      active: activeAt.get(key) ?? [],
      earlier: earlierAt.get(key) ?? [],
      waiting: waitingAt.get(key) ?? [],
    }),
  }))
    .filter(({ sessions, waits, decided }) => sessions + waits.total + decided.total > 0)
    .sort((a, b) => b.sessions - a.sessions || compareText(a.name ?? "", b.name ?? ""));
  return { ...period, sessions: active.length, repositories };
}

function reportOn({ period, rules, active, earlier, waiting }: ReportInput): Omit<RepositoryReport, "name"> {
  const sessions = mostTellingFirst(active);
  const byStatus = groupBy(sessions, ({ status }) => STATUSES.find((one) => one === status) ?? "other");
  const needs = waiting
    .toSorted((a, b) => (needsSince(a) ?? 0) - (needsSince(b) ?? 0) || compareText(a.id, b.id))
    .flatMap((session) => needsOf(session, rules).map((need) => ({ session, need })));
  const waits = ["question", "conflict", "overdue"].flatMap((kind) =>
    needs.filter(({ need }) => need.kind === kind).map(({ session, need }) => waitLine(session, need)),
  );
  return {
    sessions: sessions.length,
    statuses: Object.fromEntries(
      Array.from(byStatus, ([status, { length }]) => [status, length] as const).sort((a, b) => b[1] - a[1]),
    ),
    commits: new Set(sessions.flatMap(({ stored }) => hashesOf(stored))).size,
    waits: partOf(waits),
    done: partOf(interleave(sessions.map(doneLines))),
    shipped: partOf([...sessions.flatMap(publishedLines), ...interleave(sessions.map(commitLines))]),
    decided: partOf(
      interleave([
        ...mostTellingFirst(earlier).map((session) => decidedLines(session, period, false)),
        ...sessions.map((session) => decidedLines(session, period, true)),
      ]),
    ),
    left: partOf(interleave(sessions.map(leftLines))),
  };
}

const partOf = (lines: Line[]): Part => ({ total: lines.length, lines });

/** The first line of each session, then the second of each, so that no session crowds the others out. */
function interleave(bySession: Line[][]): Line[] {
  return bySession
    .flatMap((lines) => lines.map((line, turn) => ({ line, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ line }) => line);
}

/** Sessions with written work or a summary first, then those that changed the most, then the latest. */
function mostTellingFirst(sessions: Session[]): Session[] {
  const isTold = ({ work, summary, outcome }: Session): number =>
    Number(work.length > 0 || Boolean(summary ?? outcome));
  return sessions.toSorted(
    (a, b) =>
      isTold(b) - isTold(a) ||
      b.commits.length - a.commits.length ||
      b.files.length - a.files.length ||
      (needsSince(b) ?? 0) - (needsSince(a) ?? 0) ||
      compareText(a.id, b.id),
  );
}
