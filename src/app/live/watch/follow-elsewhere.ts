import { timeOf, utc } from "../../../core/base/dates.ts";
import { asObject, asText } from "../../../core/base/json/value.ts";
import type { ActivityChange } from "../../../core/harness/conversation/turns.ts";
import type { MachineBoard } from "../../../core/live/board/board.ts";
import { type BoardChange, boardChanges, isOver } from "../../../core/live/watch/board-changes.ts";
import type { WatchEvent } from "../../../core/live/watch/event.ts";
import { describeChange } from "../../../core/live/watch/observation.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { idKey } from "../../../core/record/id.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { isKnownToBeOver } from "../../../core/record/status.ts";
import { maskText } from "../../../core/text/secrets/mask.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { WatchSurvey } from "./choose-sessions.ts";
import type { Seat } from "./seats.ts";
import { aboutSession, type SeatNews } from "./watch-events.ts";

/** A harness notes that it is idle a moment after its reply. */
const REPLY_TO_IDLE_MS = 5000;

/** Makes sure that the seat follows a session that no board shows, as one on a machine with an older release. */
export function followByRecord({ root }: Ledger, seat: Seat, survey: WatchSurvey, id: string): void {
  const session = readById(root, id);
  if (
    !session ||
    isKnownToBeOver(session.stored) ||
    seat.elsewhere.some((one) => idKey(one.id) === idKey(id))
  ) {
    return;
  }
  seat.elsewhere.push({ id, name: aboutSession(survey, id, session.stored).name ?? "" });
}

/**
 * What the followed sessions of other machines have done, as their boards and records tell it. Nothing is written to
 * those records: that is their own machine's job.
 */
export function newsElsewhere(
  { host, root }: Ledger,
  { seat, survey }: { seat: Seat; survey: WatchSurvey },
  boards: MachineBoard[],
  isFollowed: (id: string) => boolean,
): SeatNews[] {
  const eventOf = ({ id, name, title }: BoardChange, seen: ActivityChange): WatchEvent => {
    const session = readById(root, id);
    const change = withRecord(seen, session);
    const about = aboutSession(survey, id, session?.stored);
    return {
      event: change.event,
      ...about,
      name: maskText(name),
      title: title ? maskText(title) : about.title,
      seat: seat.name,
      at: utc(change.time ?? host.now()),
      what: describeChange(change),
      reply: change.reply ? maskText(change.reply) : null,
      commit: null,
    };
  };
  const runsHere = (id: string): boolean => presenceOf(survey, id, survey.bound.get(id)) !== undefined;
  const onBoards = boardChanges(seat.elsewhere, boards, (seat.elsewhereSince ??= host.now()));
  const onRecord = seat.elsewhere
    .filter(({ id, board }) => board === undefined && !onBoards.some((one) => idKey(one.id) === idKey(id)))
    .flatMap((cursor): BoardChange | [] => {
      const { id, name } = cursor;
      const session = readById(root, id);
      if (session && !isKnownToBeOver(session.stored)) return [];
      const event = session?.status === "interrupted" ? "died" : "ended";
      return {
        id,
        name,
        change: isOver(cursor) ? undefined : { event, key: event, time: session?.lastActivityAt },
      };
    });
  return [...onBoards, ...onRecord]
    .filter(({ id }) => isFollowed(id))
    .map((found) => ({
      // One that was resumed on this machine is told of from here.
      event: found.change && !runsHere(found.id) ? eventOf(found, found.change) : undefined,
      told() {
        const others = seat.elsewhere.filter(({ id }) => idKey(id) !== idKey(found.id));
        seat.elsewhere = found.cursor ? [...others, found.cursor] : others;
      },
    }));
}

/** A board has no replies. The record's is given only where it is known to be the one that the session stopped on. */
function withRecord(change: ActivityChange, session: Session | undefined): ActivityChange {
  const { at, quote } = asObject(asObject(session?.stored.recap).reply);
  const isLatest =
    change.event === "idle"
      ? Math.abs((timeOf(at) ?? 0) - (change.time ?? Infinity)) <= REPLY_TO_IDLE_MS
      : change.event === "ended" && session?.status === "unreviewed";
  return isLatest ? { ...change, reply: asText(quote) } : change;
}
