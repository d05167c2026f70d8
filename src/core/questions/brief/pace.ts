import { DAY_MS, timeOf } from "../../base/dates.ts";
import type { Session } from "../../record/session/session.ts";
import { isClosed } from "../../record/status.ts";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** A person who is at hand answers within minutes, and one who was asleep by the next day. */
const WHILE_WAITING = [
  { until: 5 * MINUTE, pause: 10 * SECOND },
  { until: DAY_MS, pause: 45 * SECOND },
  { until: Infinity, pause: 15 * MINUTE },
];

/** Most changes of mind come at once. */
const AFTER_AN_ANSWER = [
  { until: 5 * MINUTE, pause: 10 * SECOND },
  { until: HOUR, pause: 45 * SECOND },
  { until: DAY_MS, pause: 5 * MINUTE },
];

/** The pause between polls of the remote for a session that began to wait at `since`. Undefined if it needs none. */
export function pauseFor({ waiting, answeredAt }: Session, since: number, now: number): number | undefined {
  const exchanges = waiting.flatMap(({ askedBack }) => askedBack.map(({ at, reply }) => reply?.at ?? at));
  const lastExchangeAt = Math.max(since, ...exchanges.map((at) => timeOf(at) ?? 0));
  const pauses = [
    waiting.length > 0 ? pauseIn(WHILE_WAITING, now - lastExchangeAt) : undefined,
    answeredAt === undefined ? undefined : pauseIn(AFTER_AN_ANSWER, now - answeredAt),
  ].filter((pause) => pause !== undefined);
  return pauses.length > 0 ? Math.min(...pauses) : undefined;
}

/** A time far in the future comes from a wrong clock, and must not keep the polling at its fastest until then. */
const pauseIn = (paces: typeof WHILE_WAITING, age: number): number | undefined =>
  paces.find(({ until }) => (age < -HOUR ? -age : age) < until)?.pause;

/** A session that was wrapped up is not set to work again unasked. Its next prompt brings the answer. */
export const expectsAnswer = (session: Session, now: number): boolean =>
  !isClosed(session.status) && pauseFor(session, now, now) !== undefined;
