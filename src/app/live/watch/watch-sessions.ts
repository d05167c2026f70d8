import * as z from "zod/mini";
import { count } from "../../../core/base/text.ts";
import { isOver } from "../../../core/live/watch/board-changes.ts";
import type { WatchEvent } from "../../../core/live/watch/event.ts";
import { requireSeatName } from "../../../core/live/watch/seat-judgments.ts";
import { idKey } from "../../../core/record/id.ts";
import { attempt } from "../../../io/base/files.ts";
import { newDisk } from "../../../io/harness/disk.ts";
import { callerIfKnown } from "../../ledger/caller.ts";
import { checkDelivery } from "../../ledger/delivery.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { flag, sessionName, words } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { existingLedger } from "../../ledger/write/open-for-writing.ts";
import { surveyWithPanes } from "../../machine/survey.ts";
import { namedSession, openSessions, recordsToWatch, type WatchSurvey } from "./choose-sessions.ts";
import { followAnswers } from "./follow-answers.ts";
import { followByRecord, newsElsewhere } from "./follow-elsewhere.ts";
import {
  newTurns,
  newWaitOrEnd,
  refresh,
  skipHistory,
  type TranscriptAdvance,
  type Watched,
} from "./follow-session.ts";
import { type Handover, noteHandover, settleHandover, takeBackHandover } from "./handed-events.ts";
import { machineFingerprint } from "./liveness.ts";
import { type RemotePoller, remotePoller } from "./poll-remote.ts";
import { type Cursor, type Seat, takeSeat } from "./seats.ts";
import { recordChange, type SeatNews } from "./watch-events.ts";

/** An agent without hooks may announce itself nowhere, so the machine is surveyed this often in any case. */
const SURVEY_EVERY_MS = 60_000;

const watchRequest = z.strictObject({
  /** None stands for all that are open here, and for the answers of every session. */
  sessions: z._default(z.array(sessionName), []),
  /** With no session named, also follow those on the other machines' boards. */
  all: flag,
  seat: words,
  /** Return as soon as there are events, with all that there are. */
  once: flag,
  intervalSeconds: z._default(z.number().check(z.positive()), 2),
  timeoutSeconds: z.optional(z.number().check(z.gte(0))),
  dryRun: flag,
});

interface Listener {
  /** Reports an event. False where the listener did not take it, which ends the watch and keeps it for the next. */
  tell: (event: Outcome<WatchEvent>) => Promise<boolean>;
  /** Set where the events reach an agent together, once the watch has returned. */
  handover?: Handover;
  /** Fires when the listener has gone. */
  signal?: AbortSignal;
}

interface Watch {
  ledger: Ledger;
  request: z.output<typeof watchRequest>;
  listener: Listener;
  seat: Seat;
  survey: WatchSurvey;
  watched: Map<string, Watched>;
  /** The named sessions that are on other machines, by `idKey`. */
  namedElsewhere: Set<string>;
  remote: RemotePoller;
  told: number;
}

const REPEATED = "The seat's last result did not reach its agent, so those events are told again.";

/** Watches until the request is met. Its error, if any, is that the time ran out. */
export const watchSessions = useCase(
  watchRequest,
  async (ledger, request, given: Listener): Promise<Outcome<null>> => {
    const { host } = ledger;
    const deadline = host.now() + (request.timeoutSeconds ?? Infinity) * 1000;
    await existingLedger(ledger);
    const seat = takeSeat(host, requireSeatName(request.seat), { remember: !request.dryRun });
    try {
      const isRepeat = await settleHandover(host, seat);
      const listener = { ...given, handover: given.handover && { ...given.handover, isRepeat } };
      const watch = await begin(ledger, request, listener, seat);
      const { notices, error } = await watchUntil(watch, deadline);
      if (listener.signal?.aborted) takeBackHandover(seat);
      seat.save();
      const all = [...(isRepeat ? [REPEATED] : []), ...watch.remote.notices(), ...notices];
      return { data: null, findings: [], notices: all, error };
    } catch (error) {
      // The events that were gathered for an agent are lost with the error.
      if (given.handover) attempt(() => [takeBackHandover(seat), seat.save()]);
      throw error;
    } finally {
      seat.leave();
    }
  },
);

async function begin(
  ledger: Ledger,
  request: Watch["request"],
  listener: Listener,
  seat: Seat,
): Promise<Watch> {
  const { host } = ledger;
  const { sessions } = request;
  const [records, caller] = [await recordsToWatch(ledger), await callerIfKnown(host)];
  const survey = { ...(await surveyWithPanes(host)), records, caller: caller && idKey(caller.id) };
  const remote = remotePoller(ledger);
  const watch: Watch = {
    ledger,
    request,
    listener,
    seat,
    survey,
    remote,
    watched: new Map(),
    namedElsewhere: new Set(),
    told: 0,
  };
  for (const name of sessions) {
    const found = await namedSession(survey, ledger, name, {
      boards: remote.boards,
      followed: seat.elsewhere,
    });
    if (found.isElsewhere) watch.namedElsewhere.add(idKey(found.id));
    else await adopt(watch, found);
  }
  // What was open when the seat last watched everything may have ended since.
  for (const cursor of sessions.length === 0 && seat.surveyed ? seat.cursors : []) {
    if (!cursor.over && idKey(cursor.id) !== survey.caller) await adopt(watch, cursor);
  }
  return watch;
}

async function watchUntil(watch: Watch, deadline: number): Promise<Pick<Outcome<null>, "notices" | "error">> {
  const { ledger, request, listener, seat, survey, watched, namedElsewhere, remote } = watch;
  const { host } = survey;
  const isNamed = request.sessions.length > 0;
  const looksElsewhere = isNamed ? namedElsewhere.size > 0 : request.all === true;
  const named = isNamed ? () => [...watched.keys(), ...namedElsewhere] : undefined;
  const newAnswers = await followAnswers(ledger, { seat, survey, named });
  const isFollowed = (id: string): boolean => !isNamed || namedElsewhere.has(idKey(id));
  const runElsewhere = () =>
    seat.elsewhere.filter((one) => looksElsewhere && isFollowed(one.id) && !isOver(one));
  await adoptNewcomers(watch);
  const first = looksElsewhere ? newsElsewhere(ledger, watch, await remote.boards(), isFollowed) : [];
  for (const news of first) if (!news.event) news.told();
  for (const id of namedElsewhere) followByRecord(ledger, seat, survey, id);
  seat.save();
  host.progress(`The seat ${seat.name} watches ${count(watched.size + runElsewhere().length, "session")}.`);

  const stopped = { notices: [] };
  for (let [mark, surveyedAt] = ["", 0]; !listener.signal?.aborted; ) {
    const at = host.now();
    const cursors = [...watched.values()].map(({ cursor }) => cursor);
    const now = machineFingerprint(host, cursors);
    if (now !== mark || at - surveyedAt > SURVEY_EVERY_MS) {
      surveyedAt = at;
      await surveyAgain(watch);
      // A death takes a second survey: an end line may have been written after the lines were read.
      if ([...watched.values()].some(hasJustDied)) await surveyAgain(watch);
      await adoptNewcomers(watch);
      seat.save();
    } else Object.assign(survey, { at, disk: newDisk(), reflogs: new Map() });
    mark = now;
    remote.pollIfDue({ withBoards: looksElsewhere });
    const hasMoreToRead = [...watched.values()].some(({ nextPath }) => nextPath);
    if (!(await tellNews(watch, await newAnswers()))) return stopped;
    for (const [key, one] of watched) {
      if (!(await recordAndTell(watch, one, await newTurns(survey, one)))) return stopped;
      if (!(await recordAndTell(watch, one, await newWaitOrEnd(survey, one)))) return stopped;
      if (one.life.end && !one.nextPath) watched.delete(key);
    }
    const fromAfar = looksElsewhere ? newsElsewhere(ledger, watch, await remote.boards(), isFollowed) : [];
    if (!(await tellNews(watch, fromAfar))) return stopped;

    const isAnswered = request.once && watch.told > 0;
    if (isAnswered && (!hasMoreToRead || host.now() >= deadline)) return stopped;
    if (isNamed && watched.size + runElsewhere().length === 0) {
      return { notices: ["Every session that was named is over."] };
    }
    if (host.now() >= deadline) {
      const message = `The watch timed out after ${request.timeoutSeconds} s.`;
      return {
        notices: [],
        error: {
          code: "not-applied",
          message,
          hint: "Repeat the command. The seat goes on where it stopped.",
        },
      };
    }
    if (!isAnswered) await host.sleep(Math.min(request.intervalSeconds * 1000, deadline - host.now()));
  }
  return stopped;
}

const hasJustDied = ({ life: { end }, cursor }: Watched): boolean =>
  end?.event === "died" && end.key !== cursor.over;

async function surveyAgain({ survey, watched }: Watch): Promise<void> {
  Object.assign(survey, await surveyWithPanes(survey.host));
  for (const one of watched.values()) await refresh(survey, one);
}

/** Without `since`, a session that the seat does not know yet is followed from now on. */
async function adopt(watch: Watch, { id, harness }: Pick<Cursor, "id" | "harness">, since?: number) {
  const { seat, survey, watched } = watch;
  const known = seat.cursors.find((cursor) => idKey(cursor.id) === idKey(id));
  const one: Watched = {
    cursor: known ?? { id, harness, position: 0, since: since ?? 0, turn: {} },
    life: {},
  };
  await refresh(survey, one);
  if (!known && since === undefined) await skipHistory(survey, one);
  if (!known) seat.cursors.push(one.cursor);
  if (one.life.end?.key !== one.cursor.over) one.cursor.over = undefined;
  watched.set(idKey(id), one);
}

async function adoptNewcomers(watch: Watch): Promise<void> {
  const { request, seat, survey, watched } = watch;
  if (request.sessions.length === 0) {
    const since = seat.surveyed;
    for (const found of await openSessions(survey, since ?? Infinity, watched)) {
      await adopt(watch, found, since);
    }
    seat.surveyed = survey.at;
  }
  // A harness that compresses a conversation continues it under a new id, and the watch follows it there.
  for (const { trace } of await survey.listed()) {
    const parent = watched.get(idKey(trace.derivedFrom ?? ""));
    if (parent?.life.end?.detail && !trace.subagentOf && !watched.has(idKey(trace.id))) {
      await adopt(watch, trace, 0);
    }
  }
  seat.watching = [...watched.values()].filter(({ life }) => !life.end).map(({ cursor }) => cursor.id);
}

/** False when the watch should stop. */
async function tell(watch: Watch, event: Outcome<WatchEvent>): Promise<boolean> {
  const { listener, seat } = watch;
  if (listener.signal?.aborted) return false;
  if (listener.handover) noteHandover(seat, listener.handover);
  const isTaken = await listener.tell(event);
  if (isTaken) watch.told++;
  return isTaken;
}

async function tellNews(watch: Watch, all: SeatNews[]): Promise<boolean> {
  for (const news of all) {
    if (news.event && !(await tell(watch, { data: news.event, findings: [], notices: [] }))) return false;
    news.told();
    if (news.event || news === all.at(-1)) watch.seat.save();
  }
  return true;
}

/** The cursor moves last, so that a crash can repeat an event but not lose one. False when the watch should stop. */
async function recordAndTell(watch: Watch, one: Watched, steps: TranscriptAdvance[]): Promise<boolean> {
  const { ledger, request, seat, survey } = watch;
  const { dryRun } = request;
  const { cursor } = one;
  for (const { change, ...advance } of steps) {
    const isNews = change && !(change.event === "waiting" && change.key === cursor.waited);
    if (isNews) {
      const event = await recordChange(survey, { ledger, dryRun, seat: seat.name }, one, change);
      if (event.data.commit) event.notices.push(...(await checkDelivery(ledger)));
      if (!(await tell(watch, event))) return false;
    }
    Object.assign(cursor, advance, change?.event === "waiting" ? { waited: change.key } : {});
    if (isNews) seat.save();
  }
  return true;
}
