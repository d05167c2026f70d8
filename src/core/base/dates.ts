import type { Json } from "./json/value.ts";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const CLOCK =
  /(?:T|,? +(?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?)?$/i;
const MAX_LENGTH = 64;
export const DAY_MS = 86_400_000;

/** The day in a spelling that has only one reading. 01/02/2026 has two. */
export function cleanDay(typed: string): string | undefined {
  if (typed.length > MAX_LENGTH) return undefined;
  const text = typed.normalize("NFKC").trim().replace(CLOCK, "").toLowerCase();
  const parts = /^(\d{4})(\d\d)(\d\d)$/.exec(text)?.slice(1) ?? dateParts(text);
  if (parts.length !== 3) return undefined;
  const [year, month, day] = yearFirst(parts);
  const iso = `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
  const time = /^\d{4}-\d\d-\d\d$/.test(iso) ? Date.parse(iso) : Number.NaN;
  return Number.isFinite(time) && dayOf(time) === iso ? iso : undefined;
}

function dateParts(text: string): string[] {
  return text
    .replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, "")
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, "")
    .split(/[\s,./年月日-]+/)
    .filter(Boolean);
}

function yearFirst(parts: string[]): (number | string | undefined)[] {
  const named = parts.map((part) =>
    part.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(part)) + 1,
  );
  const [a = 0, b = 0, c = 0] = parts.map((part, index) => named[index] || Number(part));
  if (/^\d{4}$/.test(parts[0] ?? "")) return [parts[0], b, c];
  if (named[0] || (!named[1] && b > 12)) return [parts[2], a, b];
  return named[1] || a > 12 || a === b ? [parts[2], b, a] : [];
}

/** The instant in UTC, or the day when no time was given. A time without a zone has no one reading. */
export function cleanInstant(typed: string | number): string | undefined {
  const text = String(typed).normalize("NFKC").trim();
  if (text.length > MAX_LENGTH) return undefined;
  if (/^(?:\d{10}(?:\.\d+)?|\d{13})$/.test(text)) {
    return utc(Number(text) * (Number(text) < 1e10 ? 1000 : 1)).replace(".000", "");
  }
  const day = cleanDay(text);
  const clock = CLOCK.exec(text);
  if (!day || !clock) return day;
  const [, hours = "", minutes, seconds = "00", fraction, half, zone] = clock;
  if (!zone) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const [, offsetHours = "+00", offsetMinutes = "00"] = /([+-]\d\d):?(\d\d)?/.exec(zone) ?? [];
  const time = Date.parse(
    `${day}T${String(hour).padStart(2, "0")}:${minutes}:${seconds}${offsetHours}:${offsetMinutes}`,
  );
  return Number.isFinite(time) ? utc(time).replace(".000", fraction ? `.${fraction}` : "") : undefined;
}

export function utc(time: number): string {
  return new Date(time).toISOString();
}

export function dayOf(time: number): string {
  return utc(time).slice(0, 10);
}

/** A day in any spelling, or a number of days or weeks from `now`, such as 7d or 2 weeks. */
export function dayAhead(typed: string, now: number): string | undefined {
  const [, amount, unit = ""] = /^(\d{1,4}) ?(d|days?|w|weeks?)\.?$/i.exec(typed.trim()) ?? [];
  return amount === undefined
    ? cleanDay(typed)
    : dayOf(now + Number(amount) * (/^w/i.test(unit) ? 7 : 1) * DAY_MS);
}

export function timeOf(value: Json | undefined): number | undefined {
  const time = typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isFinite(time) ? time : undefined;
}

export function later(a: Json | undefined, b: Json | undefined): Json | undefined {
  return (timeOf(b) ?? -Infinity) > (timeOf(a) ?? -Infinity) ? b : a;
}

export function earlier(a: Json | undefined, b: Json | undefined): Json | undefined {
  return (timeOf(b) ?? Infinity) < (timeOf(a) ?? Infinity) ? b : a;
}

/** An ISO time without milliseconds, for people and for the forge's filters. */
export const wholeSeconds = (time: number): string => utc(time).replace(/\.\d+Z$/, "Z");
