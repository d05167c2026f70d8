import { utc } from "../../../core/base/dates.ts";
import { LedgerError } from "../../../core/base/errors.ts";
import { asText, type JsonObject } from "../../../core/base/json/value.ts";
import type { ActivityChange } from "../../../core/harness/conversation/turns.ts";
import type { Pane } from "../../../core/harness/terminal/pane.ts";
import { placeName } from "../../../core/live/board/where-runs.ts";
import type { WatchEvent } from "../../../core/live/watch/event.ts";
import { describeChange, observationFor } from "../../../core/live/watch/observation.ts";
import { judgeOf } from "../../../core/live/watch/seat-judgments.ts";
import { shortName } from "../../../core/machine/host-names.ts";
import { editRecord } from "../../../core/record/edit/edit.ts";
import { idKey } from "../../../core/record/id.ts";
import { uniquePrefixes } from "../../../core/record/session/match.ts";
import { titleOf } from "../../../core/record/session/summary.ts";
import { excerpt } from "../../../core/text/secrets/excerpt.ts";
import { maskText } from "../../../core/text/secrets/mask.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import type { FactsTarget } from "../../ledger/write/write-facts.ts";
import { attemptWrite } from "../../ledger/write/write-many.ts";
import { gatherFacts } from "../../machine/session-facts.ts";
import type { WatchSurvey } from "./choose-sessions.ts";
import type { Watched } from "./follow-session.ts";

const STATUS_AFTER = { ended: "unreviewed", died: "interrupted" } as const;

/** A step of the seat that is in no transcript. `told` moves the seat on, once its event, if any, has been told. */
export interface SeatNews {
  event?: WatchEvent;
  told(): void;
}

export async function recordChange(
  survey: WatchSurvey,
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
      ...aboutSession(survey, id, written?.record, life.pane),
      seat,
      at,
      what: describeChange(change),
      reply: change.reply ? excerpt(change.reply, 20_000) : null,
      commit: written?.commit ?? null,
    },
    findings: [],
    notices: [...(gathered?.notices ?? []), ...notices],
  };
}

/** A session as people name it. Its title is the record's, and so holds no words that the ledger keeps out. */
export function aboutSession(
  { host, records, live }: WatchSurvey,
  id: string,
  record: JsonObject | undefined,
  pane?: Pane,
): Pick<WatchEvent, "session_id" | "short_id" | "name" | "title" | "judge"> {
  const start = idKey(id).slice(0, 8);
  const alike = [...records.keys(), ...live.map((one) => idKey(one.id))].filter((key) =>
    key.startsWith(start),
  );
  const [ranOn, onRecord] = [asText(record?.host), asText(record?.tmux_session_name)];
  const isHere = pane !== undefined || isThisMachine(host, ranOn);
  const name = isHere ? (pane?.sessions[0] ?? onRecord) : placeName(shortName(ranOn ?? ""), onRecord);
  // The last resorts of `titleOf` would only repeat the name.
  const title = record && titleOf({ ...record, tmux_session_name: undefined, project: undefined });
  return {
    session_id: id,
    short_id: uniquePrefixes([...new Set([idKey(id), ...alike])])(id),
    name: name ? maskText(name) : null,
    title: title ?? null,
    judge: judgeOf(record) ?? null,
  };
}
