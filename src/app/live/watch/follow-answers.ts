import { join } from "node:path";
import { DAY_MS, utc } from "../../../core/base/dates.ts";
import { oneLine, shorten } from "../../../core/base/text.ts";
import type { WatchEvent } from "../../../core/live/watch/event.ts";
import { answerNews } from "../../../core/questions/brief/news.ts";
import { idKey } from "../../../core/record/id.ts";
import { openStepFor } from "../../../core/record/session/steps.ts";
import { fingerprint } from "../../../io/base/files.ts";
import { cloneAt } from "../../../io/base/state/stores.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { exclusionTest } from "../../config/user-config.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { recordMark } from "../../questions/answers/inbox.ts";
import type { WatchSurvey } from "./choose-sessions.ts";
import type { Seat } from "./seats.ts";
import { aboutSession, type SeatNews } from "./watch-events.ts";

/** An answer is dated by its comment, on another clock, and reaches a clone some time later. */
const LATEST_ARRIVAL_MS = DAY_MS;

/**
 * Follows the answers of the named sessions, or with none named those of every session in the ledger: closed ones and
 * other machines' too. A seat starts at the present, so what is on record when it first asks is history.
 */
export async function followAnswers(
  ledger: Ledger,
  { seat, survey, named }: { seat: Seat; survey: WatchSurvey; named?: () => string[] },
): Promise<() => Promise<SeatNews[]>> {
  const { host, root } = ledger;
  const knownAnswers = (id: string, historyUpTo: number): string[] => {
    const known = seat.answers.find((one) => one.id === idKey(id));
    if (known) return known.keys;
    const given = (readById(root, id)?.answered ?? []).map(answerNews);
    const keys = given.filter(({ at = 0 }) => at <= historyUpTo).map(({ key }) => key);
    seat.answers.push({ id: idKey(id), keys });
    return keys;
  };

  const isFirstTime = !named && seat.answersSince === undefined;
  if (isFirstTime) seat.answersSince = (seat.surveyed ?? host.now()) - LATEST_ARRIVAL_MS;
  const since = named ? Infinity : (seat.answersSince ?? 0);
  let indexMark = "";
  const mayHaveNews = async (): Promise<string[]> => {
    if (named) return named();
    // Every commit and every sync rewrites git's index.
    const mark = fingerprint(join(cloneAt(root).gitDir, "index"));
    if (mark === indexMark) return [];
    indexMark = mark;
    const isExcluded = exclusionTest(host);
    const answered = (await openCatalogue(ledger))
      .find()
      .filter(({ id, answeredAt = 0 }) => answeredAt > since && idKey(id) !== survey.caller)
      .filter((one) => !(isThisMachine(host, one.host) && isExcluded(one.cwd)));
    return answered.map(({ id }) => id);
  };
  if (named || isFirstTime) {
    for (const id of await mayHaveNews()) knownAnswers(id, named ? Infinity : (seat.surveyed ?? Infinity));
    indexMark = "";
  }

  const readMarks = new Map<string, string>();
  return async () =>
    (await mayHaveNews()).flatMap((id) => {
      const mark = recordMark(root, id);
      const session = readMarks.get(idKey(id)) === mark ? undefined : readById(root, id);
      readMarks.set(idKey(id), mark);
      const known = knownAnswers(id, since);
      if (!session) return [];
      return session.answered.flatMap((question) => {
        const { key, text, by, at = host.now() } = answerNews(question);
        if (known.includes(key)) return [];
        const event: WatchEvent = {
          event: "answered",
          ...aboutSession(survey, session.id, session.stored),
          seat: seat.name,
          at: utc(at),
          what: oneLine(
            `${question.name} "${shorten(question.text, 200)}" was answered${by ? ` by ${by}` : ""}`,
          ),
          reply: text,
          step: openStepFor(session.stored, question),
          commit: null,
        };
        return { event, told: () => void known.push(key) };
      });
    });
}
