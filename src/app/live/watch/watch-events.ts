import { utc } from "../../../core/base/dates.ts";
import { LedgerError } from "../../../core/base/errors.ts";
import { oneLine, shorten } from "../../../core/base/text.ts";
import type { ActivityChange } from "../../../core/harness/conversation/turns.ts";
import { describeChange, observationFor } from "../../../core/live/watch/observation.ts";
import { judgeOf } from "../../../core/live/watch/seat-judgments.ts";
import { answerNews } from "../../../core/questions/brief/news.ts";
import { editRecord } from "../../../core/record/edit/edit.ts";
import { excerpt } from "../../../core/text/secrets/excerpt.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import type { FactsTarget } from "../../ledger/write/write-facts.ts";
import { attemptWrite } from "../../ledger/write/write-many.ts";
import { gatherFacts } from "../../machine/session-facts.ts";
import type { Survey } from "../../machine/survey.ts";
import { recordMark } from "../../questions/answers/inbox.ts";
import type { Watched } from "./follow-session.ts";
import type { Cursor } from "./seats.ts";

const STATUS_AFTER = { ended: "unreviewed", died: "interrupted" } as const;

export interface WatchEvent {
  event: ActivityChange["event"] | "answered";
  session_id: string;
  seat: string;
  at: string;
  what: string;
  /** For an answer, its words. */
  reply: string | null;
  /** Null when another seat has recorded it already, and for an answer, which is on record. */
  commit: string | null;
  /** The seat that judges the session. */
  judge: string | null;
}

export async function recordChange(
  survey: Survey,
  { seat, ledger, dryRun }: FactsTarget & { seat: string },
  watched: Watched,
  change: ActivityChange,
): Promise<Outcome<WatchEvent>> {
  const { cursor, life, hasFacts } = watched;
  const { id } = cursor;
  const at = utc(change.time ?? survey.host.now());
  const statusAtEnd =
    change.event === "ended" || change.event === "died" ? STATUS_AFTER[change.event] : undefined;
  // Facts take a read of the whole transcript, which is worth it for a first event and a last one.
  const gathered =
    hasFacts && !statusAtEnd ? undefined : await gatherFacts(survey, { ...cursor, pane: life.pane });
  watched.hasFacts = true;
  const facts = gathered?.facts ?? { last_activity_at: at };
  const isUnused = statusAtEnd && !gathered?.trace?.used && !survey.sessions.get(id)?.used;
  const status = statusAtEnd ?? (life.pid ? ("in_progress" as const) : undefined);
  const attempt = await attemptWrite(ledger, {
    dryRun,
    id,
    verb: "record",
    route: "existing",
    automatic: true,
    edit(stored, writer) {
      if (!stored && isUnused) throw new LedgerError("not-applied", "It had no prompt.");
      const observation = observationFor(stored, change, { seat, now: writer.now });
      if (stored && observation === "known") return { record: stored, notices: [] };
      const patch = typeof observation === "string" ? {} : { observations: [observation] };
      const idSource = life.live ? "registry" : cursor.path ? "transcript" : "binding";
      const lifecycle = status && { status };
      const edited = editRecord(stored, { id, idSource, facts, patch, lifecycle }, writer);
      if (observation === "full") {
        edited.notices.push(`The record of ${id} has no room for more observations.`);
      }
      return edited;
    },
  });
  const notices =
    "problem" in attempt ? [`This was not recorded in ${id}: ${attempt.problem}`.trim()] : attempt.notices;
  const written = "written" in attempt ? attempt.written : undefined;
  return {
    data: {
      event: change.event,
      session_id: id,
      seat,
      at,
      what: describeChange(change),
      reply: change.reply ? excerpt(change.reply, 20_000) : null,
      commit: written?.commit ?? null,
      judge: judgeOf(written?.record) ?? null,
    },
    findings: [],
    notices: [...(gathered?.notices ?? []), ...notices],
  };
}

/** The fingerprint of each cursor's record when it was last read, so that an unchanged one is not read again. */
const lastReadMarks = new WeakMap<Cursor, string>();

/** A seat starts at the present: answers from before it watched the session are history. */
export function skipOldAnswers({ host, root }: Ledger, cursor: Cursor): void {
  cursor.answers ??= (readById(root, cursor.id)?.answered ?? [])
    .map(answerNews)
    .filter(({ at = 0 }) => at <= (cursor.since || host.now()))
    .map(({ key }) => key);
}

export function newAnswers({ host, root }: Ledger, seat: string, cursor: Cursor) {
  const mark = recordMark(root, cursor.id);
  const session = lastReadMarks.get(cursor) === mark ? undefined : readById(root, cursor.id);
  lastReadMarks.set(cursor, mark);
  return (session?.answered ?? []).flatMap((question) => {
    const { key, text, by, at = host.now() } = answerNews(question);
    if (cursor.answers?.includes(key)) return [];
    const what = `${question.name} "${shorten(question.text, 200)}" was answered${by ? ` by ${by}` : ""}`;
    const event: WatchEvent = {
      event: "answered",
      session_id: cursor.id,
      seat,
      at: utc(at),
      what: oneLine(what),
      reply: text,
      commit: null,
      judge: judgeOf(session?.stored) ?? null,
    };
    return { key, event };
  });
}
