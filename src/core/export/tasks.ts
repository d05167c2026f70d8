import { digest } from "../base/digest.ts";
import { groupBy } from "../base/group.ts";
import { oneLine, shorten } from "../base/text.ts";
import { idKey } from "../record/id.ts";
import type { Detail, DetailKey, Item } from "../record/session/item.ts";
import { itemLine, itemName } from "../record/session/item-text.ts";
import type { Session } from "../record/session/session.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { inline } from "../text/note-markdown.ts";
import { STEP_DETAILS } from "./handoff.ts";
import { withWikilinks } from "./links.ts";
import type { Records } from "./selection.ts";

// A task is a step as a line with a box. It ends in an Obsidian block id made of its session and its title, which
// survives a tick, a rewording and a move.
const TASK_ID = /(?<=\s\^sl-)[a-z0-9]+-[a-z0-9]+/g;
const MAX_DETAIL = 300;

export interface Task {
  id: string;
  step: Item;
  /** As `done` takes it. */
  number: number;
  /** Another step of the session has the same title. */
  hasNamesake: boolean;
  /** The id that a second step of this title has, or had. */
  namesakeId: string;
}

export const taskIdsIn = (text: string): string[] => (text.includes("^sl-") && text.match(TASK_ID)) || [];

export const sessionMark = (sessionId: string): string => digest(idKey(sessionId));

export const sessionMarkOf = (taskId: string): string => taskId.slice(0, taskId.indexOf("-"));

const titleOf = (step: Item): string => oneLine(itemName(step));

export function tasksOf({ id, steps }: Session): Task[] {
  const byTitle = groupBy(steps, titleOf);
  return steps.map((step, index) => {
    const title = titleOf(step);
    const namesakes = byTitle.get(title) ?? [];
    const idOf = (nth: number): string => `${sessionMark(id)}-${digest(`${nth} ${title}`)}`;
    const [hasNamesake, namesakeId] = [namesakes.length > 1, idOf(1)];
    return { id: idOf(namesakes.indexOf(step)), step, number: index + 1, hasNamesake, namesakeId };
  });
}

/** The ids of a session's tasks, which is all that most exports need of them. */
interface TaskStates {
  open: string[];
  done: string[];
  hasNamesakes: boolean;
}

export function taskStates(records: Records, summary: SessionSummary): TaskStates {
  return records.cached(summary, "tasks", statesOf) ?? { open: [], done: [], hasNamesakes: false };
}

function statesOf(session: Session): TaskStates {
  const tasks = tasksOf(session);
  const ids = (done: boolean): string[] => tasks.filter(({ step }) => step.done === done).map(({ id }) => id);
  return { open: ids(false), done: ids(true), hasNamesakes: tasks.some((task) => task.hasNamesake) };
}

/** A session's note gives a step whole, and the handoff note in short. The box alone says that it is done. */
export function taskWords({ step, hasNamesake }: Task, length: "whole" | "short"): string {
  const isDescription = ({ key }: Detail): number => Number(key === "description");
  const unmarked = {
    ...step,
    done: false,
    details: step.details.toSorted((a, b) => isDescription(b) - isDescription(a)),
  };
  const details: DetailKey[] = hasNamesake ? ["description", ...STEP_DETAILS] : STEP_DETAILS;
  const words =
    length === "whole"
      ? itemLine(unmarked, "all")
      : itemLine(unmarked, details, (text) => shorten(oneLine(text), MAX_DETAIL));
  return withWikilinks(inline(words));
}

export function taskLine(task: Task, length: "whole" | "short"): string {
  return `- [${task.step.done ? "x" : " "}] ${taskWords(task, length)} ^sl-${task.id}`;
}

/** What a note's stamp remembers of a finished step. If the record reopens it, its old ticks are then not taken for new. */
export const finishedFact = (taskId: string): string => `finished ${taskId}`;

/** What the stamp remembers of a reopened step whose old tick stands in a note of the user's, where no export can clear it. */
export const spentTickFact = (taskId: string): string => `spent ${taskId}`;
