import { count } from "../base/text.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { addTasks, hasOpenTask, isOversize, takeClosedEntries, withEntries } from "./dated-entries.ts";
import { renderFrontMatter } from "./front-matter.ts";
import { endingOf, linesOf, spaced } from "./lines.ts";
import { dayLabel } from "./names.ts";
import { changeTo, type PageChange } from "./pages.ts";
import { isIndex, type LinkedSession, withPointers } from "./pointers.ts";
import type { Records } from "./selection.ts";
import { findStamp, renderStamp } from "./stamp.ts";
import { taskIdsIn, taskStates, tasksOf } from "./tasks.ts";
import type { VaultPages } from "./vault-pages.ts";
import { type HandoffLimits, handoffLimits, type VaultSettings } from "./vault-settings.ts";

interface TaskInput {
  vault: VaultPages;
  records: Records;
  /** Every session that has a note, newest first. An index lists them as the hub does, whichever were asked for. */
  noted: LinkedSession[];
  /** The sessions that this export selected. Their open steps are added to a handoff note that is a task list. */
  exported: LinkedSession[];
  /** Gives each box in a text its step's state. */
  withBoxes: (text: string) => string;
  hubLink: string;
  settings: VaultSettings["handoff"];
  now: number;
}

export interface TaskPlan {
  handoff: PageChange;
  /** Write it before the handoff note, so that a crash between the two loses no entry. */
  archive?: PageChange;
  archived: number;
  notices: string[];
}

const TASKS = { kind: "tasks" };

/** Brings the handoff note up to date in the form that it has: a list of open steps, or mnemo's index of sessions. */
export function planTasks(input: TaskInput): TaskPlan {
  const { vault, records, noted, exported, withBoxes, now } = input;
  const { handoff, archive, others } = vault;
  const asIndex = isIndex(handoff.text ?? "", input.settings);
  const limits = handoffLimits(input.settings, asIndex);
  const before = handoff.text ?? opening(input.hubLink, asIndex);
  const ending = endingOf(before);
  const stamp = findStamp(before, TASKS);
  const unstamped = stamp
    ? before.slice(0, stamp.start) + before.slice(stamp.end).replace(/^[ \t]*(?:\r\n?|\n)/, "")
    : before;
  const offered = new Set([...(stamp?.memory.split(",").filter(Boolean) ?? []), ...taskIdsIn(unstamped)]);

  // Each open step is added once. From then on the line is the user's to tick, reword, move or delete.
  const elsewhere = new Set([archive, ...others].flatMap(({ text = "" }) => taskIdsIn(text)));
  const fresh = (asIndex ? [] : exported).flatMap(({ summary, link }) => {
    const ids = taskStates(records, summary).open.filter((id) => !offered.has(id) && !elsewhere.has(id));
    const session = ids.length > 0 ? records.read(summary) : undefined;
    const tasks = session && tasksOf(session).filter(({ id }) => ids.includes(id));
    return tasks ? { heading: `## ${dayLabel(summary)} ${link}`, tasks } : [];
  });
  const updated = addTasks(withBoxes(unstamped), fresh);

  // The stamp lists the open tasks that were added, so that one which the user deletes is not added again.
  // Archived tasks are left out of it, since the archive note has their ids.
  const stamped = (text: string, moved: string[]): string => {
    const gone = new Set(taskIdsIn([archive.text, ...moved].join("\n")));
    const done = new Set(exported.flatMap(({ summary }) => taskStates(records, summary).done));
    const ids = [...new Set([...offered, ...taskIdsIn(text)])];
    const memory = ids.filter((id) => !gone.has(id) && !done.has(id));
    return spaced(text, ending) + renderStamp(TASKS, memory.join(",")) + ending;
  };
  const countOpen = (summary: SessionSummary): number => taskStates(records, summary).open.length;
  const planOf = (text: string, archived = 0, archiveChange?: PageChange): TaskPlan => {
    const { text: after, leftOut } = asIndex
      ? withPointers(text, noted, countOpen, { limits, now })
      : { text, leftOut: 0 };
    const isFull = !handoff.fault && (leftOut > 0 || isOversize(after, limits));
    const notices = isFull ? [fullNotice(handoff.path, limits, leftOut)] : [];
    return { handoff: changeTo(handoff, after), archive: archiveChange, archived, notices };
  };

  const kept = archive.text === undefined ? undefined : withBoxes(archive.text);
  const whole = planOf(
    updated === unstamped && handoff.text !== undefined ? before : stamped(updated, []),
    0,
    kept === undefined || kept === archive.text ? undefined : changeTo(archive, kept),
  );
  if (whole.notices.length === 0) return whole;
  const { rest, taken } = takeClosedEntries(
    updated,
    limits.keepDays,
    now,
    asIndex ? isExportedList : undefined,
  );
  if (taken.length === 0) return whole;
  const filled = changeTo(archive, withEntries(kept ?? renderStamp({ kind: "archive" }) + ending, taken));
  return filled.fault
    ? { ...whole, archive: filled, notices: [] }
    : planOf(stamped(rest, taken), taken.length, filled);
}

function opening(hubLink: string, asIndex: boolean): string {
  return asIndex
    ? `${renderFrontMatter({ type: "meta" })}\nThe recent sessions of ${hubLink}. Their open steps are in their notes.\n`
    : `Open next steps of the sessions in ${hubLink}.\n`;
}

/**
 * A full index has no room for the lists of steps that exports once added, open or not. The sessions' notes have those
 * steps too, but not one that the user added to the list.
 */
function isExportedList(entry: string): boolean {
  const isUsersTask = (line: string): boolean => hasOpenTask(line) && taskIdsIn(line).length === 0;
  return taskIdsIn(entry).length > 0 && !linesOf(entry).some(isUsersTask);
}

function fullNotice(path: string, { maxKB }: HandoffLimits, leftOut: number): string {
  return leftOut > 0
    ? `${path} has no room in its ${maxKB} KB for ${count(leftOut, "session")}. The hub lists them. To have them here too, raise handoff.maxKB.`
    : `${path} is over ${maxKB} KB, and what is left is open or recent. Tick the steps that are finished.`;
}
