import { dayOf } from "../../core/base/dates.ts";

/** The day that a moment falls on for whoever sits at this machine. */
export function localDayOf(time: number): string {
  return dayOf(time - new Date(time).getTimezoneOffset() * 60_000);
}
