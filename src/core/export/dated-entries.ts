import { DAY_MS, timeOf } from "../base/dates.ts";
import { encode } from "../base/json/decode.ts";
import { headOf } from "./front-matter.ts";
import { ended, endingOf, linesOf, spaced } from "./lines.ts";
import { sessionMarkOf, type Task, taskIdsIn, taskLine } from "./tasks.ts";
import type { HandoffLimits } from "./vault-settings.ts";

/** A section of the handoff note whose heading holds a date. */
interface DatedEntry {
  start: number;
  end: number;
  time: number;
}

export function datedEntriesIn(text: string): DatedEntry[] {
  const entries: DatedEntry[] = [];
  let offset = headOf(text).length;
  let open: { entry: DatedEntry; depth: number } | undefined;
  let fence = "";
  for (const line of linesOf(text.slice(offset))) {
    const [, marks = "", info = ""] = /^\s*(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks.startsWith(fence) && !info.trim()) fence = "";
    const depth = fence ? undefined : /^ {0,3}(#{1,6})\s/.exec(line)?.[1]?.length;
    if (depth !== undefined && (!open || depth <= open.depth)) {
      if (open) open.entry.end = offset;
      const time = depth > 1 ? timeOf(/\d{4}-\d\d-\d\d/.exec(line)?.[0]) : undefined;
      open = time === undefined ? undefined : { entry: { start: offset, end: text.length, time }, depth };
      if (open) entries.push(open.entry);
    }
    offset += line.length;
  }
  return entries;
}

interface SessionTasks {
  heading: string;
  tasks: Task[];
}

/** A task goes after its session's last one, or else into a new entry above the others. */
export function addTasks(text: string, sessions: SessionTasks[]): string {
  if (sessions.length === 0) return text;
  const ending = endingOf(text);
  const lines = linesOf(text);
  const lastLines = new Map(
    lines.flatMap((line, at) => taskIdsIn(line).map((id) => [sessionMarkOf(id), at])),
  );
  const entries: string[] = [];
  for (const { heading, tasks } of sessions) {
    const [first] = tasks;
    if (!first) continue;
    const added = tasks.map((task) => taskLine(task, "short") + ending).join("");
    let at = lastLines.get(sessionMarkOf(first.id));
    if (at === undefined) {
      entries.push(heading + ending + ending + added);
      continue;
    }
    // Indented lines are the user's remarks on the task above them.
    while (/^[ \t]+\S/.test(lines[at + 1] ?? "")) at++;
    lines[at] = ended(lines[at] ?? "", ending) + added;
  }
  const joined = lines.join("");
  if (entries.length === 0) return joined;
  const top = topOfEntries(joined);
  const below = joined.slice(top);
  return spaced(joined.slice(0, top), ending) + entries.join(ending) + (below && ending) + below;
}

/** A new entry must not come between a heading of the user's and its subsections. */
export function topOfEntries(text: string): number {
  return datedEntriesIn(text).find(({ start }) => text.startsWith("## ", start))?.start ?? text.length;
}

/** Any box but a ticked or a cancelled one, since themes add states such as [/] for "under way". */
const OPEN_TASK = /^(?:[^\S\r\n]|>)*(?:(?:[-*+]|\d+[.)])[^\S\r\n]*)+\[[^xX\]-]?\](?![(\]])/m;

export function isOversize(text: string, { maxKB }: HandoffLimits): boolean {
  return encode(text).length > maxKB * 1024;
}

export const isRecent = (time: number, keepDays: number, now: number): boolean =>
  Math.floor((now - time) / DAY_MS) <= keepDays;

export const hasOpenTask = (text: string): boolean => OPEN_TASK.test(text);

/** Takes out the entries that are old and hold no open task, and those that `alsoLeaves` picks. */
export function takeClosedEntries(
  text: string,
  keepDays: number,
  now: number,
  alsoLeaves?: (entry: string) => boolean,
): { rest: string; taken: string[] } {
  const taken: string[] = [];
  let [rest, from] = ["", 0];
  for (const { start, end, time } of datedEntriesIn(text)) {
    const entry = text.slice(start, end);
    if ((isRecent(time, keepDays, now) || hasOpenTask(entry)) && !alsoLeaves?.(entry)) continue;
    taken.push(entry);
    rest += text.slice(from, start);
    from = end;
  }
  return { rest: rest + text.slice(from), taken };
}

/** An export that was cut short after it wrote the archive has left its entries there already. */
export function withEntries(archive: string, entries: string[]): string {
  const ending = endingOf(archive);
  const held = new Set(datedEntriesIn(archive).map(({ start, end }) => archive.slice(start, end).trimEnd()));
  const added = entries.filter((entry) => !held.has(entry.trimEnd()));
  return added.length > 0 ? [archive, ...added].map((part) => spaced(part, ending)).join("") : archive;
}
