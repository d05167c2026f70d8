import { groupBy } from "../base/group.ts";
import { oneLine } from "../base/text.ts";
import { idKey } from "../record/id.ts";
import { itemName } from "../record/session/item-text.ts";
import type { Session } from "../record/session/session.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { linesOf } from "./lines.ts";
import type { Page } from "./pages.ts";
import type { Records, Selection } from "./selection.ts";
import { findStamp, lineHash, lineHashesIn } from "./stamp.ts";
import {
  finishedFact,
  sessionMark,
  sessionMarkOf,
  spentTickFact,
  type Task,
  taskIdsIn,
  taskStates,
  tasksOf,
  taskWords,
} from "./tasks.ts";
import type { VaultPages } from "./vault-pages.ts";

// A step's box stands in its session's note, and in the handoff note, its archive, or a note of the user's that the
// line was moved to. A tick in any of them goes to the record. The record's state goes to all but the user's notes.

/** The list marker, the sign in the box, and the words up to the end of the line, with the id among them. */
const TASK_LINE = /^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+)\[([ xX])\](?=\s)(.*?\s\^sl-([a-z0-9]+-[a-z0-9]+).*)/gm;
const SKIP_MARK = / \(skipped\)(?= (?:\(unverified|✅|\^sl-))/;

/** A line whose box may differ from its step's state. */
interface Box extends Match {
  page: Page;
  /** Where the line starts in the page's text. */
  offset: number;
  isTicked: boolean;
}

interface Boxes {
  /** The ticks that the records lack, and a notice for each that could mean two steps. */
  newTicks(): { ticks: SessionTask[]; notices: string[] };
  /** The ids of the sessions that have a box which an export would change. */
  outdated(): string[];
  /** What a session's note must go on remembering of old ticks in the user's notes. */
  spentTicks(sessionId: string): string[];
  /** Gives the boxes in a text the state that their steps have. A new tick stays. */
  update(text: string): string;
}

/** Looks only at the boxes of the sessions that `isWanted` picks by id. */
export function boxesIn(
  vault: VaultPages,
  { sessions, records }: Selection,
  isWanted: (sessionId: string) => boolean,
): Boxes {
  const { notes, handoff, archive, others } = vault;
  const textOf = ({ text = "" }: Page): string => text;
  const sessionsByMark = groupBy(sessions, ({ id }) => sessionMark(id));
  const ownPages = [handoff, archive, ...notes.values()];
  const matcher = taskMatcher(records, [
    [handoff, archive, ...others].map(textOf).join("\n"),
    ...[...notes.values()].map(textOf),
  ]);

  /** Answered from the cache, so that no record is parsed for the many boxes that agree with their step. */
  const mayDiffer = (summary: SessionSummary, id: string, isTicked: boolean): boolean => {
    const { open, done, hasNamesakes } = taskStates(records, summary);
    return hasNamesakes || (isTicked ? open : done).includes(id);
  };
  const match = (id: string, isTicked: boolean, words: string): Match | undefined => {
    const marked = sessionsByMark.get(sessionMarkOf(id)) ?? [];
    const differs = marked.some((summary) => isWanted(summary.id) && mayDiffer(summary, id, isTicked));
    return differs ? matcher(id, words, marked) : undefined;
  };
  const boxesOf = (pages: Page[]): Box[] =>
    pages.flatMap((page) =>
      [...textOf(page).matchAll(TASK_LINE)].flatMap(({ 2: sign, 3: words = "", 4: id = "", index }) => {
        const found = match(id, sign !== " ", words);
        return found ? { ...found, page, offset: index, isTicked: sign !== " " } : [];
      }),
    );
  const remembers = ({ session: { id } }: SessionTask, fact: string): boolean =>
    lineHashesIn(findStamp(notes.get(idKey(id))?.text ?? "", { kind: "note", id })).includes(lineHash(fact));
  const wasReopened = (one: SessionTask): boolean =>
    !one.task.step.done && remembers(one, finishedFact(one.task.id));
  const needsTick = ({ task, rivals }: Match, isTicked: boolean): boolean =>
    !rivals && !isTicked && task.step.done;
  const needsClearing = (found: Match, isTicked: boolean): boolean =>
    !found.rivals && isTicked && wasReopened(found);

  const usersTicks = boxesOf(others).filter(({ isTicked }) => isTicked);
  const spent = usersTicks.filter((box) => wasReopened(box) || remembers(box, spentTickFact(box.task.id)));
  return {
    newTicks() {
      const [ticks, notices] = [new Map<string, SessionTask>(), [] as string[]];
      const ticked = ownPages.filter((page) => /\[[xX]\]/.test(textOf(page)));
      for (const box of [...boxesOf(ticked), ...usersTicks.filter((one) => !spent.includes(one))]) {
        const open = [box, ...(box.rivals ?? [])].find(({ task }) => !task.step.done);
        if (!box.isTicked || !open || wasReopened(open)) continue;
        if (box.rivals) notices.push(unclear(box, open));
        else ticks.set(box.task.id, open);
      }
      return { ticks: [...ticks.values()], notices };
    },
    outdated: () =>
      boxesOf(ownPages)
        .filter((box) => needsTick(box, box.isTicked) || needsClearing(box, box.isTicked))
        .map(({ session }) => session.id),
    spentTicks: (sessionId) =>
      spent.flatMap(({ session, task }) => (session.id === sessionId ? spentTickFact(task.id) : [])),
    update: (text) =>
      text.replace(TASK_LINE, (line, marker: string, sign: string, words: string, id: string) => {
        const isTicked = sign !== " ";
        // A step that is done is no longer skipped, so a ticked line with that mark is out of date too.
        const isUpToDateTick = isTicked && !SKIP_MARK.test(words);
        const found = match(id, isTicked, words) ?? (isTicked && !isUpToDateTick && match(id, false, words));
        if (!found) return line;
        if (needsClearing(found, isTicked)) return `${marker}[ ]${words}`;
        return needsTick(found, isUpToDateTick) ? `${marker}[x]${words.replace(SKIP_MARK, "")}` : line;
      }),
  };
}

function unclear({ page, offset }: Box, { session, task }: SessionTask): string {
  const line = linesOf(page.text?.slice(0, offset) ?? "").length + 1;
  return `${page.path}:${line}: this tick may not mean the step "${oneLine(itemName(task.step))}", so it was not taken. If it does, run \`sessledger done ${session.id} ${task.number}\`. If not, delete the ^sl- id from the line.`;
}

/** The Tasks plug-in writes the day of a tick before the block id. */
const AFTER_WORDS = /\s+(?:✅ \d{4}-\d\d-\d\d\s+)?\^sl-[^]*/;

export interface SessionTask {
  session: Session;
  task: Task;
}

/** The step that a line stands for. With `rivals`, it may as well stand for one of those. */
type Match = SessionTask & { rivals?: SessionTask[] };

/** `words` is the line after its box. `sessions` are those that have the id's mark: nearly always one. */
type Matcher = (id: string, words: string, sessions: SessionSummary[]) => Match | undefined;

/**
 * An id names a step by its title and its place among steps of that title. Where a title repeats, that place can
 * change, and a line that was copied may have become another task. In both cases the line's words must agree too.
 * Each of `texts` should hold an id only once.
 */
function taskMatcher(records: Records, texts: string[]): Matcher {
  let census: { present: Set<string>; copied: Set<string> } | undefined;
  const isDoubtful = ({ id, hasNamesake, namesakeId }: Task): boolean => {
    census ??= countIds(texts);
    return hasNamesake || census.present.has(namesakeId) || census.copied.has(id);
  };
  return (id, words, sessions) => {
    const steps = sessions
      .flatMap((summary) => records.read(summary) ?? [])
      .flatMap((session) => tasksOf(session).map((task) => ({ session, task })));
    const [named, ...sameId] = steps.filter(({ task }) => task.id === id);
    if (!named) return undefined;
    // The id is a short hash, which two sessions or two titles can share.
    if (sameId.length > 0) return { ...named, rivals: sameId };
    if (!isDoubtful(named.task)) return named;
    const namesakes = steps.filter(({ task }) => task.namesakeId === named.task.namesakeId);
    const fitting = namesakes.filter(({ task }) => hasWordsOf(words, task));
    const areAlike = new Set(fitting.map(({ task }) => plain(taskWords(task, "whole")))).size === 1;
    if (areAlike && fitting.includes(named)) return named;
    return fitting.length === 1 ? fitting[0] : { ...named, rivals: namesakes };
  };
}

function countIds(texts: string[]): { present: Set<string>; copied: Set<string> } {
  const idsByText = texts.map(taskIdsIn);
  const repeats = (ids: string[]): string[] =>
    [...groupBy(ids, (id) => id).values()].flatMap((same) => same.slice(1));
  return { present: new Set(idsByText.flat()), copied: new Set(idsByText.flatMap(repeats)) };
}

const plain = (words: string): string => oneLine(words.replace(" (skipped)", ""));

function hasWordsOf(words: string, task: Task): boolean {
  // The line may be older than the step's namesake.
  const beforeNamesake = taskWords({ ...task, hasNamesake: false }, "short");
  const spellings = [taskWords(task, "whole"), taskWords(task, "short"), beforeNamesake];
  return spellings.map(plain).includes(plain(words.replace(AFTER_WORDS, "")));
}
