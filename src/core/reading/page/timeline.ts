import { DAY_MS, dayOf, timeOf } from "../../base/dates.ts";
import type { Period } from "../query/conditions.ts";

const FIRST_MONDAY = 4 * DAY_MS;

/** Numbers the periods of one length, and gives the start of each. */
interface Scale {
  unit: string;
  periodOf(time: number): number;
  startOf(period: number): number;
}

const inDays = (unit: string, days: number): Scale => ({
  unit,
  periodOf: (time) => Math.floor((time - FIRST_MONDAY) / (days * DAY_MS)),
  startOf: (period) => FIRST_MONDAY + period * days * DAY_MS,
});
const inMonths = (unit: string, months: number): Scale => ({
  unit,
  periodOf: (time) =>
    Math.floor((new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth()) / months),
  startOf: (period) => new Date(0).setUTCFullYear(0, period * months),
});

// Decades and millennia are there so that a mistyped year cannot make thousands of bars.
const WIDEST = inMonths("millennium", 12_000);
const SCALES = [
  inDays("day", 1),
  inDays("week", 7),
  inMonths("month", 1),
  inMonths("quarter", 3),
  inMonths("year", 12),
  inMonths("decade", 120),
];

export interface Bar {
  from: string;
  to: string;
  total: number;
  byStatus: Map<string, number>;
}

interface Timeline {
  unit: string;
  bars: Bar[];
}

/**
 * Sessions by the shortest period that fits in `maxBars`, empty periods included. A session counts in every bar from
 * the first of its `days` to the last, as a filter on that bar's days would find it.
 */
export function timelineOf(
  sessions: { days: string[]; status: string }[],
  maxBars: number,
  { since, until }: Period = {},
): Timeline {
  const [earliest, latest] = [timeOf(since) ?? -Infinity, timeOf(until) ?? Infinity];
  const dated = sessions.flatMap(({ days, status }) => {
    const times = days.flatMap((day) => timeOf(day) ?? []);
    const [start, end] = [Math.max(earliest, Math.min(...times)), Math.min(latest, Math.max(...times))];
    return start <= end ? { start, end, status } : [];
  });
  if (dated.length === 0) return { unit: "day", bars: [] };
  const first = dated.reduce((least, { start }) => Math.min(least, start), Infinity);
  const last = dated.reduce((most, { end }) => Math.max(most, end), -Infinity);
  const span = (scale: Scale): number => scale.periodOf(last) - scale.periodOf(first) + 1;
  const scale = SCALES.find((one) => span(one) <= maxBars) ?? WIDEST;
  const offset = scale.periodOf(first);
  const bars = Array.from(
    { length: span(scale) },
    (_, at): Bar => ({
      from: dayOf(Math.max(earliest, scale.startOf(offset + at))),
      to: dayOf(Math.min(latest, scale.startOf(offset + at + 1) - DAY_MS)),
      total: 0,
      byStatus: new Map(),
    }),
  );
  for (const { start, end, status } of dated) {
    for (const bar of bars.slice(scale.periodOf(start) - offset, scale.periodOf(end) - offset + 1)) {
      bar.total++;
      bar.byStatus.set(status, (bar.byStatus.get(status) ?? 0) + 1);
    }
  }
  return { unit: scale.unit, bars };
}
