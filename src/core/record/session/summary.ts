import { cleanDay, dayOf, timeOf } from "../../base/dates.ts";
import {
  asList,
  asObject,
  asText,
  forEachString,
  type Json,
  type JsonObject,
} from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { hasWrittenTitle } from "../facts/apply-facts.ts";
import { harnessOfRecord } from "../id.ts";
import { nameOf } from "../items.ts";
import { isOngoing, isOpen, statusLabel } from "../status.ts";
import { modelSummaryOf } from "./model-summary.ts";
import { lastAnswerTime, type QuestionSummary, summariseWaiting } from "./question.ts";
import { type LeftOff, leftOffIn } from "./retelling.ts";
import type { MaskedRecord, StoredFields } from "./stored.ts";

const MAX_TITLE = 200;

/**
 * The part of a session that lists, filters, the audit and lookups by name need. It is small, masked and plain
 * JSON, and does not depend on the time or the policy, so it can be cached. Times are milliseconds since 1970.
 */
export interface SessionSummary {
  readonly id: string;
  /** The record's file, inside the ledger. */
  readonly path: string;
  /** One line. Absent when nothing in the record could serve as one. */
  readonly title?: string;
  /** As stored, so perhaps none of the known statuses. */
  readonly status?: string;
  /** The status as every view spells it, such as "held, ONGOING". */
  readonly statusLabel: string;
  /** Held open on purpose. */
  readonly ongoing: boolean;
  /** The day that the session is filed under, as 2026-01-31. */
  readonly day?: string;
  /** When it began, or the nearest time that the record knows. */
  readonly startedAt?: number;
  /** Only as the record states it. */
  readonly lastActivityAt?: number;
  /** The last activity, or else the newest time anywhere in the record. */
  readonly lastSeenAt?: number;
  readonly closedAt?: number;
  readonly closedBy?: string;
  /** The closing's notes, or else the outcome. */
  readonly closingReason?: string;
  /** The session needs nobody before this day. */
  readonly reviewAfter?: string;
  /** Its present and former names. */
  readonly names: readonly string[];
  readonly repo?: string;
  readonly repoHost?: string;
  readonly project?: string;
  readonly branch?: string;
  readonly host?: string;
  /** As the record states it. `harnessOf` also goes by the form of the id. */
  readonly harness?: string;
  readonly team?: string;
  readonly cwd?: string;
  /** Launch flags that the record says took rights away. */
  readonly restrictions: readonly string[];
  /** The id of the session that this one was cleared, forked or compressed from. */
  readonly derivedFrom?: string;
  /** Unanswered decisions, then the unanswered proposal. */
  readonly waiting: readonly QuestionSummary[];
  /** When its newest answer was given. */
  readonly answeredAt?: number;
  readonly conflictCount: number;
  /** From the recap. To stay small, a summary has it only for a session that the audit could name. */
  readonly leftOff?: LeftOff;
}

export function summariseMasked({ id, path, record }: MaskedRecord): SessionSummary {
  const { closed_by, notes, dismissed } = asObject(record.metadata);
  const [waiting, conflictCount] = [summariseWaiting(record), asList(record.conflicts).length];
  const couldBeAudited = isOpen(record.status) || isOngoing(record) || waiting.length + conflictCount > 0;
  return {
    id,
    path,
    title: titleOf(record),
    status: asText(record.status),
    statusLabel: statusLabel(record),
    ongoing: isOngoing(record),
    day: dayOfSession(id, record),
    startedAt: startOf(record),
    lastActivityAt: timeOf(record.last_activity_at),
    lastSeenAt: lastSeen(record),
    closedAt: closedAt(record),
    closedBy: asText(closed_by),
    closingReason:
      asText(notes) ?? asText(record.outcome) ?? (dismissed === true ? "Dismissed unread" : undefined),
    reviewAfter: dayIn(record.review_after),
    names: namesOf(record),
    repo: asText(record.repo),
    repoHost: asText(record.repo_host),
    project: asText(record.project),
    branch: asText(record.branch),
    host: asText(record.host),
    harness: asText(record.harness),
    team: asText(record.team),
    cwd: asText(record.cwd),
    restrictions: asList(record.restrictions).flatMap((item) => asText(asObject(item).quote) ?? []),
    derivedFrom: asText(record.derived_from),
    waiting,
    answeredAt: lastAnswerTime(record),
    conflictCount,
    leftOff: couldBeAudited ? leftOffIn(record) : undefined,
  };
}

export function harnessOf({ id, harness }: Pick<SessionSummary, "id" | "harness">): string | undefined {
  return harnessOfRecord({ session_id: id, harness });
}

/** The first of: the title, the mission, the first piece of work, the session's name, its project. */
export function titleOf(record: StoredFields): string | undefined {
  const [work = null] = asList(record.work_completed);
  const candidates = [
    record.title_source === "prompt" && !hasWrittenTitle(record) ? modelTitleOf(record) : undefined,
    record.title,
    record.mission,
    nameOf(work) ?? asObject(work).description,
    record.claude_session_name,
    record.tmux_session_name,
    record.project,
  ];
  for (const candidate of candidates) {
    const line = oneLine(asText(candidate) ?? "");
    if (line) return shorten(line, MAX_TITLE);
  }
  return undefined;
}

/** A model's title is better than a prompt's start, and says whose words it is. */
function modelTitleOf(record: StoredFields): string | undefined {
  const title = modelSummaryOf(record)?.title;
  return title && `${title} (by a model)`;
}

export function namesOf(record: StoredFields): string[] {
  const names = [record.tmux_session_name, record.claude_session_name, ...asList(record.names)];
  return [...new Set(names.flatMap((name) => asText(name) ?? []))];
}

function dayIn(value: Json | undefined): string | undefined {
  const time = timeOf(value);
  return time === undefined ? undefined : dayOf(time);
}

function dayOfSession(id: string, record: StoredFields): string | undefined {
  return (
    dayIn(record.date) ??
    dayIn(record.started_at) ??
    dayIn(record.last_activity_at) ??
    dayIn(asObject(record.metadata).closed_at) ??
    dayIn(asObject(record.wrap).at) ??
    // Some ids start with the day on which they were made.
    cleanDay(/^(?:local-)?(\d{8})[_-]\d{6}[_-]/.exec(id)?.[1] ?? "")
  );
}

export const closedAt = ({ metadata }: JsonObject): number | undefined =>
  timeOf(asObject(metadata).closed_at);

/** When the session began, or the nearest thing that the record knows. */
function startOf(record: JsonObject): number | undefined {
  return (
    timeOf(record.started_at) ?? timeOf(record.date) ?? timeOf(record.last_activity_at) ?? closedAt(record)
  );
}

/**
 * The last activity, or else the newest time anywhere in the record. git is never asked, because in a shallow clone
 * every file seems to have changed just now.
 */
function lastSeen(record: JsonObject): number | undefined {
  let newest = timeOf(record.last_activity_at);
  if (newest !== undefined) return newest;
  forEachString(record, (text, path) => {
    const time = /^(?:at|date|\w+_at)$/.test(String(path.at(-1))) ? timeOf(text) : undefined;
    if (time !== undefined) newest = Math.max(newest ?? time, time);
  });
  return newest;
}
