// What every view of the boards says, and in which order.

import { compareText } from "../../base/json/value.ts";
import { type Board, type BoardSession, isSilent, type PassedOver } from "./board.ts";

const STATES = ["waiting", "died", "busy", "idle"] as const;

export const needsSomeone = ({ state }: BoardSession): boolean => state === "waiting" || state === "died";

/** Those that wait come first, the longest wait at the top. The others keep their order within a state. */
export function sessionsInOrder(sessions: readonly BoardSession[]): BoardSession[] {
  const keyOf = ({ state, since = "" }: BoardSession): string =>
    `${STATES.indexOf(state)}${state === "waiting" ? since : ""}`;
  return sessions.toSorted((a, b) => compareText(keyOf(a), keyOf(b)));
}

/** Machines where a session waits come first, then those with a death, and then by name. */
export function boardsInOrder<One extends Board>(boards: readonly One[]): One[] {
  const ordered = boards.map((board) => ({ ...board, sessions: sessionsInOrder(board.sessions) }));
  const rank = ({ sessions: [first] }: Board): number =>
    first && needsSomeone(first) ? STATES.indexOf(first.state) : STATES.length;
  return ordered.sort((a, b) => rank(a) - rank(b) || compareText(a.machine, b.machine));
}

/** Such as 45s, 12m, 3h or 2d. */
export function lasted(since: string, now: number): string {
  const seconds = Math.max(0, (now - Date.parse(since)) / 1000);
  const [unit, length] = Object.entries({ d: 86_400, h: 3600, m: 60 }).find(
    ([, size]) => seconds >= size,
  ) ?? ["s", 1];
  return `${Math.floor(seconds / length)}${unit}`;
}

export const doing = ({ state, since }: Pick<BoardSession, "state" | "since">, now: number): string =>
  since ? `${state} ${lasted(since, now)}` : state;

export const newsAge = (board: Board, now: number): string =>
  isSilent(board, now) ? `silent for ${lasted(board.at, now)}` : `heard ${lasted(board.at, now)} ago`;

/** Such as "1 waiting, 3 idle". */
export function tally({ sessions, more }: Board): string {
  const counts = STATES.map(
    (state) => [sessions.filter((one) => one.state === state).length, state] as const,
  );
  const parts = counts.filter(([number]) => number > 0).map((pair) => pair.join(" "));
  return [...parts, ...(more ? [`${more} not listed`] : [])].join(", ") || "no sessions";
}

/** `text` makes a board's text safe for where it is shown. */
export function machineFacts({ release, obey, broken }: Board, text: (text: string) => string): string[] {
  return [
    ...(broken.length > 0 ? [`broken: ${text(broken.join(", "))}`] : []),
    ...(obey.length > 0 ? [`obeys ${text(obey.join(", "))}`] : []),
    `release ${text(release)}`,
  ];
}

export const passedOverLine = ({ key, fault }: PassedOver, text: (text: string) => string): string =>
  `The board ${text(key)} is passed over. It is ${text(fault)}.`;
