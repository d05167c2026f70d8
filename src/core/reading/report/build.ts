import { groupBy } from "../../base/group.ts";
import { compareText } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { hashesOf } from "../../ledger/catalogue/commits.ts";
import { plainLabel } from "../../ledger/catalogue/entry.ts";
import { idKey } from "../../record/id.ts";
import { type NeedRules, needsOf, needsSince } from "../../record/session/needs.ts";
import type { Session } from "../../record/session/session.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { threadsOf } from "../../record/session/threads.ts";
import { STATUSES } from "../../record/status.ts";
import {
  commitLines,
  decidedLines,
  doneLines,
  leftLines,
  publishedLines,
  pullRequestLines,
  waitLine,
} from "./lines.ts";
import type { Line, Part, Report, ReportPeriod, RepositoryReport, ThreadSummary } from "./model.ts";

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
  /** The `idKey`s of the sessions that a later one was derived from. */
  continued: Set<string>;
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

function reportOn(input: ReportInput): Omit<RepositoryReport, "name"> {
  const { period, rules, active, earlier, waiting, continued } = input;
  const sessions = mostTellingFirst(active);
  const { threads, done } = byThread(sessions);
  const byStatus = groupBy(sessions, ({ status }) => STATUSES.find((one) => one === status) ?? "other");
  const needs = waiting
    .toSorted((a, b) => (needsSince(a) ?? 0) - (needsSince(b) ?? 0) || compareText(a.id, b.id))
    .flatMap((session) => needsOf(session, rules).map((need) => ({ session, need })));
  const waits = ["question", "conflict", "overdue"].flatMap((kind) =>
    needs.filter(({ need }) => need.kind === kind).map(({ session, need }) => waitLine(session, need)),
  );
  const asks = ({ recap: { stoppedOn } }: Session): number =>
    Number(stoppedOn !== undefined && stoppedOn.kind !== "interruption");
  const askingFirst = sessions.toSorted((a, b) => asks(b) - asks(a));
  return {
    sessions: sessions.length,
    statuses: Object.fromEntries(
      Array.from(byStatus, ([status, { length }]) => [status, length] as const).sort((a, b) => b[1] - a[1]),
    ),
    commits: commitsIn(sessions),
    threads,
    waits: partOf(waits),
    pull_requests: partOf(pullRequestLines(sessions, sessions[0]?.repo)),
    done: partOf(done),
    shipped: partOf([...sessions.flatMap(publishedLines), ...interleave(sessions.map(commitLines))]),
    decided: partOf(
      interleave([
        ...mostTellingFirst(earlier).map((session) => decidedLines(session, period, false)),
        ...sessions.map((session) => decidedLines(session, period, true)),
      ]),
    ),
    left: partOf(interleave(askingFirst.map((one) => leftLines(one, continued.has(idKey(one.id)))))),
  };
}

const commitsIn = (sessions: Session[]): number =>
  new Set(sessions.flatMap(({ stored }) => hashesOf(stored))).size;

/** The lines of "Done", in such an order that any first few give each thread room in proportion to its work. */
function byThread(all: Session[]): { threads: ThreadSummary[]; done: Line[] } {
  const places = new Map(all.map((session, at) => [session, at]));
  const weighed = threadsOf(all).map(({ branch, sessions: unsorted }) => {
    const sessions = unsorted.toSorted((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
    const [first] = unsorted.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
    const pulls = sessions.flatMap(({ recap }) => recap.pullRequests.filter(({ role }) => role !== "read"));
    const summary = {
      name: shorten(oneLine(branch ?? first?.title ?? first?.id ?? ""), MAX_NAME),
      session_ids: sessions.map(({ id }) => id),
      commits: commitsIn(sessions),
      pull_requests: [...new Set(pulls.map(({ ref }) => ref))],
    };
    const marks = (session: Session) => ({
      ...(sessions.length > 1 && { thread: summary.name }),
      ...(session.recap.uncommitted &&
        summary.commits + pulls.length === 0 && { uncommitted: true as const }),
    });
    const lines = interleave(
      sessions.map((one) => doneLines(one).map((line) => ({ ...line, ...marks(one) }))),
    );
    return { summary, lines, weight: sessions.reduce((sum, one) => sum + workOf(one), 0) };
  });
  weighed.sort((a, b) => b.weight - a.weight);
  const ranked = weighed.flatMap(({ lines, weight }) =>
    lines.map((line, at) => ({ line, claim: weight / (at + 1) ** 2 })),
  );
  return {
    threads: weighed.map(({ summary }) => summary).filter(({ session_ids }) => session_ids.length > 1),
    done: ranked.sort((a, b) => b.claim - a.claim).map(({ line }) => line),
  };
}

/** Somebody who took the trouble to write of a session has vouched for it. */
const workOf = (session: Session): number =>
  1 + session.commits.length + Math.min(1, session.files.length / 10) + 3 * Number(isTold(session));

const isTold = ({ work, summary, outcome }: Session): boolean =>
  work.length > 0 || Boolean(summary ?? outcome);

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
  return sessions.toSorted(
    (a, b) =>
      Number(isTold(b)) - Number(isTold(a)) ||
      b.commits.length - a.commits.length ||
      b.files.length - a.files.length ||
      (needsSince(b) ?? 0) - (needsSince(a) ?? 0) ||
      compareText(a.id, b.id),
  );
}
