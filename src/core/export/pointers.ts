import { encode } from "../base/json/decode.ts";
import { oneLine, shorten } from "../base/text.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { inline } from "../text/note-markdown.ts";
import { datedEntriesIn, isRecent, topOfEntries } from "./dated-entries.ts";
import { wordProperty } from "./front-matter.ts";
import { ended, endingOf, linesOf, spaced } from "./lines.ts";
import { linkedFrom } from "./links.ts";
import { findStamp } from "./stamp.ts";
import { taskIdsIn } from "./tasks.ts";
import type { HandoffLimits, VaultSettings } from "./vault-settings.ts";

// mnemo keeps its handoff note as an index. Each session has one line, which points to the note where its steps are:
// - 2026-03-02 · app · open 3 · [[Session — 2026-03-02 Retry failed uploads]]

const POINTER = /^- (\d{4}-\d\d-\d\d) · .*\bopen \d+/m;
const COUNT = /(?<= · open )\d+(?!.* · open \d)/;
const MAX_LINE_BYTES = 200;

export interface LinkedSession {
  summary: SessionSummary;
  /** A wiki link to the session's note. */
  link: string;
}

/** A note with nothing in it yet is an index if mnemo made it, or if mnemo's config is of a version that keeps one. */
export function isIndex(text: string, { maxLineBytes }: VaultSettings["handoff"]): boolean {
  if (POINTER.test(text)) return true;
  if (taskIdsIn(text).length > 0 || datedEntriesIn(text).length > 0) return false;
  return maxLineBytes !== undefined || wordProperty(text, "type") === "meta";
}

const bytesOf = (text: string): number => encode(text).length;

/** Only the project gives way in a line that is too long, since a link that is cut leads nowhere. */
function pointerTo({ summary, link }: LinkedSession, open: number, maxBytes = MAX_LINE_BYTES): string {
  const line = (project: string): string =>
    [`- ${summary.day}`, inline(project), `open ${open}`, link].filter(Boolean).join(" · ");
  let project = shorten(oneLine(summary.project ?? summary.repo ?? ""), MAX_LINE_BYTES);
  while (project && bytesOf(line(project)) > maxBytes) {
    project = project.length > 2 ? shorten(project, project.length - 1) : "";
  }
  return line(project);
}

/** A line that an export may add or take out. */
interface Pointer {
  line: string;
  day: string;
  /** Its place among the note's lines, if it is there. */
  at?: number;
}

/**
 * Gives each recent session of `sessions`, which come newest first, its line, as far as there is room, and takes out
 * those of the old ones. Other lines stay as they are. So does one that somebody has edited, but for its count.
 */
export function withPointers(
  text: string,
  sessions: LinkedSession[],
  countOpen: (summary: SessionSummary) => number,
  { limits, now }: { limits: HandoffLimits; now: number },
): { text: string; leftOut: number } {
  const ending = endingOf(text);
  const lines = linesOf(text);
  const isInWindow = (day: string): boolean => isRecent(Date.parse(day), limits.keepDays, now);
  const places = new Map(
    lines.flatMap((line, at) => (POINTER.test(line) ? linkedFrom(line) : []).map((key) => [key, at])),
  );
  const pointers: Pointer[] = [];
  for (const linked of sessions) {
    const { day } = linked.summary;
    const at = places.get(linkedFrom(linked.link)[0] ?? "");
    if (day === undefined || (at === undefined && !isInWindow(day))) continue;
    const open = countOpen(linked.summary);
    const line = pointerTo(linked, open, limits.maxLineBytes);
    if (at !== undefined) lines[at] = (lines[at] ?? "").replace(COUNT, String(open));
    if (at === undefined || lines[at]?.trimEnd() === line) pointers.push({ line: line + ending, day, at });
  }

  const own = new Set(pointers.map(({ at }) => at));
  const others = lines.filter((_, at) => !own.has(at)).join("");
  const hasList = POINTER.test(text);
  // A new list may need a line end, and a blank line on each side.
  const room = limits.maxKB * 1024 - bytesOf(others) - (hasList ? 0 : 3 * ending.length);
  const recent = pointers.filter(({ day }) => isInWindow(day));
  const fitting = asManyAsFit(recent, room);
  // The last line stays however old it is, since it shows the note's form.
  const last = POINTER.test(others) ? [] : pointers.filter(({ at }) => at !== undefined).slice(0, 1);
  const kept = fitting.length > 0 ? fitting : last;

  const staying = new Set(kept.map(({ at }) => at));
  const added = kept.filter(({ at }) => at === undefined);
  const merged = hasList
    ? withLinesByDay(lines, added, (at) => !own.has(at) || staying.has(at))
    : withFirstLines(text, added.map(({ line }) => line).join(""));
  return { text: merged, leftOut: recent.length - fitting.length };
}

function asManyAsFit(pointers: Pointer[], room: number): Pointer[] {
  let left = room;
  return pointers.filter(({ line }) => (left -= bytesOf(line)) >= 0);
}

/** Each of `added`, which come newest first, goes above the first line that is not newer. */
function withLinesByDay(lines: string[], added: Pointer[], stays: (at: number) => boolean): string {
  const ending = endingOf(lines.join(""));
  const waiting = [...added];
  const take = (count: number): string =>
    waiting
      .splice(0, count)
      .map(({ line }) => line)
      .join("");
  const lastAt = lines.findLastIndex((line) => POINTER.test(line));
  const merged = lines.map((line, at) => {
    const day = POINTER.exec(line)?.[1];
    const above = day === undefined ? "" : take(waiting.filter((one) => one.day >= day).length);
    const below = at === lastAt ? take(waiting.length) : "";
    const present = stays(at) ? line : "";
    return above + (below ? ended(present, ending) : present) + below;
  });
  return merged.join("");
}

function withFirstLines(text: string, list: string): string {
  if (list === "") return text;
  const ending = endingOf(text);
  const top = Math.min(topOfEntries(text), findStamp(text, { kind: "tasks" })?.start ?? text.length);
  const below = text.slice(top);
  return spaced(text.slice(0, top), ending) + list + (below && ending) + below;
}
