import { isOversize, takeClosedEntries, withEntries } from "./archive.ts";
import { endingOf, spaced } from "./lines.ts";
import { type Change, changeTo, type Page } from "./pages.ts";
import { findStamp, renderStamp } from "./stamp.ts";
import { addTasks, type SessionTasks, taskIdsIn, tickTasks } from "./tasks.ts";
import type { VaultSettings } from "./vault-settings.ts";

export interface TaskInput {
  handoff: Page;
  archive: Page;
  /** Every other page of the vault, the archive included. */
  others: Page[];
  /** Newest first. */
  sessions: SessionTasks[];
  hubLink: string;
  limits: VaultSettings["handoff"];
  now: number;
}

export interface TaskPlan {
  handoff: Change;
  /** To be written first. */
  archive?: Change;
  archived: number;
  notices: string[];
}

const TASKS = { kind: "tasks" };

/** The handoff note gains each open step once. From then on the line is the user's to tick, reword, move or delete. */
export function planTasks({ handoff, archive, others, sessions, hubLink, limits, now }: TaskInput): TaskPlan {
  const before = handoff.text ?? `Open next steps of the sessions in ${hubLink}.\n`;
  const stamp = findStamp(before, TASKS);
  const unstamped = stamp
    ? before.slice(0, stamp.start) + before.slice(stamp.end).replace(/^[ \t]*(?:\r\n?|\n)/, "")
    : before;
  const elsewhere = new Set(others.flatMap(({ text = "" }) => taskIdsIn(text)));
  const offered = new Set([...(stamp?.memory.split(",").filter(Boolean) ?? []), ...taskIdsIn(unstamped)]);
  const done = new Set(sessions.flatMap(({ tasks }) => tasks.filter((one) => one.done).map(({ id }) => id)));
  const fresh = sessions.map(({ heading, tasks }) => ({
    heading,
    tasks: tasks.filter(({ id }) => !done.has(id) && !offered.has(id) && !elsewhere.has(id)),
  }));
  const updated = addTasks(tickTasks(unstamped, done), fresh);

  // The stamp remembers a task that may yet be deleted by hand. The archive remembers its own.
  const stamped = (text: string, moved: string[]): string => {
    const gone = new Set(taskIdsIn([archive.text, ...moved].join("\n")));
    const ids = [...new Set([...offered, ...taskIdsIn(text)])];
    const memory = ids.filter((id) => !gone.has(id) && !done.has(id));
    return spaced(text, endingOf(before)) + renderStamp(TASKS, memory.join(",")) + endingOf(before);
  };
  const whole = updated === unstamped && handoff.text !== undefined ? before : stamped(updated, []);
  const { rest, taken } = takeClosedEntries(updated, limits.keepDays, now);
  if (!isOversize(whole, limits) || taken.length === 0 || handoff.fault) {
    const notices = isOversize(whole, limits) && !handoff.fault ? [stillOversize(handoff, limits)] : [];
    return { handoff: changeTo(handoff, whole), archived: 0, notices };
  }
  const opening = archive.text ?? `${renderStamp({ kind: "archive" })}${endingOf(before)}`;
  const filled = changeTo(archive, withEntries(opening, taken));
  if (filled.fault) return { handoff: changeTo(handoff, whole), archive: filled, archived: 0, notices: [] };
  const thinned = stamped(rest, taken);
  return {
    handoff: changeTo(handoff, thinned),
    archive: filled,
    archived: taken.length,
    notices: isOversize(thinned, limits) ? [stillOversize(handoff, limits)] : [],
  };
}

function stillOversize({ path }: Page, { maxKB }: VaultSettings["handoff"]): string {
  return `${path} is over ${maxKB} KB, and what is left is open or recent. Tick the steps that are finished.`;
}
