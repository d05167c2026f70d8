import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { count } from "../../../core/base/text.ts";
import { requireSeatName } from "../../../core/live/watch/seat-judgments.ts";
import { idKey } from "../../../core/record/id.ts";
import { newDisk } from "../../../io/harness/disk.ts";
import { checkDelivery } from "../../ledger/delivery.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { flag, sessionName, words } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { existingLedger } from "../../ledger/write/open-for-writing.ts";
import { surveyWithPanes } from "../../machine/survey.ts";
import { namedSession, openSessions, recordsToWatch, type WatchSurvey } from "./choose-sessions.ts";
import {
  newTurns,
  newWaitOrEnd,
  refresh,
  skipHistory,
  type TranscriptAdvance,
  type Watched,
} from "./follow-session.ts";
import { machineFingerprint } from "./liveness.ts";
import { type Cursor, type Seat, takeSeat } from "./seats.ts";
import { newAnswers, recordChange, skipOldAnswers, type WatchEvent } from "./watch-events.ts";

/** An agent without hooks may announce itself nowhere, so the machine is surveyed this often in any case. */
const SURVEY_EVERY_MS = 60_000;

const watchRequest = z.strictObject({
  /** None stands for all that are open here. */
  sessions: z._default(z.array(sessionName), []),
  seat: words,
  /** Return after the first event. */
  once: flag,
  intervalSeconds: z._default(z.number().check(z.positive()), 2),
  timeoutSeconds: z.optional(z.number().check(z.gte(0))),
  dryRun: flag,
});

/** Reports an event to the caller. Returns false when the caller no longer listens. */
type Tell = (event: Outcome<WatchEvent>) => Promise<boolean>;

interface Watch {
  ledger: Ledger;
  request: z.output<typeof watchRequest>;
  tell: Tell;
  seat: Seat;
  survey: WatchSurvey;
  watched: Map<string, Watched>;
}

/** Watches until the request is met, and returns notices for the caller. */
export const watchSessions = useCase(watchRequest, async (ledger, request, tell: Tell): Promise<string[]> => {
  const { host } = ledger;
  const { sessions, timeoutSeconds = Infinity } = request;
  const deadline = host.now() + timeoutSeconds * 1000;
  await existingLedger(ledger);
  const seat = takeSeat(host, requireSeatName(request.seat), { remember: !request.dryRun });
  try {
    const records = await recordsToWatch(ledger);
    const survey = { ...(await surveyWithPanes(host)), records };
    const watch: Watch = { ledger, request, tell, seat, survey, watched: new Map() };
    for (const name of sessions) await adopt(watch, await namedSession(survey, ledger, name));
    // What was open when the seat last watched everything may have ended since.
    for (const cursor of sessions.length === 0 && seat.surveyed ? seat.cursors : []) {
      if (!cursor.over) await adopt(watch, cursor);
    }
    await adoptNewcomers(watch);
    seat.save();
    host.progress(`The seat ${seat.name} watches ${count(watch.watched.size, "session")}.`);
    return await watchUntil(watch, deadline);
  } finally {
    seat.leave();
  }
});

async function watchUntil(watch: Watch, deadline: number): Promise<string[]> {
  const { request, seat, survey, watched } = watch;
  const { host } = survey;
  for (let [mark, surveyedAt] = ["", 0]; ; ) {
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
    for (const [key, one] of watched) {
      if (!(await tellAnswers(watch, one))) return [];
      if (!(await recordAndTell(watch, one, await newTurns(survey, one)))) return [];
      if (!(await recordAndTell(watch, one, await newWaitOrEnd(survey, one)))) return [];
      if (one.life.end && !one.nextPath) watched.delete(key);
    }
    if (request.sessions.length > 0 && watched.size === 0) return ["Every session that was named is over."];
    if (host.now() >= deadline) {
      throw new LedgerError("not-applied", `The watch timed out after ${request.timeoutSeconds} s.`, {
        hint: "Repeat the command. The seat goes on where it stopped.",
      });
    }
    await host.sleep(Math.min(request.intervalSeconds * 1000, deadline - host.now()));
  }
}

const hasJustDied = ({ life: { end }, cursor }: Watched): boolean =>
  end?.event === "died" && end.key !== cursor.over;

async function surveyAgain({ survey, watched }: Watch): Promise<void> {
  Object.assign(survey, await surveyWithPanes(survey.host));
  for (const one of watched.values()) await refresh(survey, one);
}

/** Without `since`, a session that the seat does not know yet is followed from now on. */
async function adopt(watch: Watch, { id, harness }: Pick<Cursor, "id" | "harness">, since?: number) {
  const { ledger, seat, survey, watched } = watch;
  const known = seat.cursors.find((cursor) => idKey(cursor.id) === idKey(id));
  const one: Watched = {
    cursor: known ?? { id, harness, position: 0, since: since ?? 0, turn: {} },
    life: {},
  };
  await refresh(survey, one);
  if (!known && since === undefined) await skipHistory(survey, one);
  if (!known) seat.cursors.push(one.cursor);
  if (one.life.end?.key !== one.cursor.over) one.cursor.over = undefined;
  skipOldAnswers(ledger, one.cursor);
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

/** Reports the session's new answers. Returns false when the watch should stop. */
async function tellAnswers({ ledger, request, tell, seat }: Watch, { cursor }: Watched): Promise<boolean> {
  for (const { key, event } of newAnswers(ledger, seat.name, cursor)) {
    if (!(await tell({ data: event, findings: [], notices: [] }))) return false;
    cursor.answers?.push(key);
    seat.save();
    if (request.once) return false;
  }
  return true;
}

/** The cursor moves last, so that a crash can repeat an event but not lose one. False when the watch should stop. */
async function recordAndTell(watch: Watch, one: Watched, steps: TranscriptAdvance[]): Promise<boolean> {
  const { ledger, request, tell, seat, survey } = watch;
  const { dryRun, once } = request;
  const { cursor } = one;
  for (const { change, ...advance } of steps) {
    const isNews = change && !(change.event === "waiting" && change.key === cursor.waited);
    if (isNews) {
      const event = await recordChange(survey, { ledger, dryRun, seat: seat.name }, one, change);
      if (event.data.commit) event.notices.push(...(await checkDelivery(ledger)));
      if (!(await tell(event))) return false;
    }
    Object.assign(cursor, advance, change?.event === "waiting" ? { waited: change.key } : {});
    if (isNews) seat.save();
    if (isNews && once) return false;
  }
  return true;
}
