import { MAY_HOLD_REFERENCE, scanReferences } from "../../text/references/references.ts";
import { describeCall, type Event, type Task } from "./event.ts";
import { hasWords, ownWords } from "./own-words.ts";

/** A reply as long as this says more than "Done." */
const SUBSTANTIAL_LENGTH = 120;
/** A prompt that names more issues is a list or a log, and is not about each of them. */
const MAX_ISSUES_A_PROMPT = 3;

export interface Said {
  text: string;
  time?: number;
}

interface TurnWork {
  edits: number;
  /** The words that ended it. What was said before a call is not among them. */
  reply?: string;
}

/** What a conversation was asked and what it answered. The texts are whole and not masked. */
export interface Story {
  firstPrompt?: Said;
  lastPrompt?: Said;
  reply?: Said;
  substantialReply?: Said;
  summary?: Said;
  tasks?: Task[];
  /** The latest call of the present turn, or else its prompt. */
  doing?: string;
  /** The present turn, the first that came to its end, and the one of those that edited the most. */
  turn?: TurnWork;
  firstTurn?: TurnWork;
  busiestTurn?: TurnWork;
  /** The last call asked for a plan's approval. A person who breaks off there has handed the plan on, or dropped it. */
  endsOnPlan?: boolean;
  /** Named in full in a person's prompts. */
  issues: string[];
}

export const isSubstantial = ({ text }: Said): boolean => text.length >= SUBSTANTIAL_LENGTH;

/** Counts the present turn in, if it has come to its end. */
export function finishedTurns({
  turn,
  firstTurn,
  busiestTurn,
}: Story): Pick<Story, "firstTurn" | "busiestTurn"> {
  if (!turn?.reply) return { firstTurn, busiestTurn };
  return {
    firstTurn: firstTurn ?? turn,
    busiestTurn: turn.edits > (busiestTurn?.edits ?? 0) ? turn : busiestTurn,
  };
}

export function addToStory(story: Story, event: Event, time: number | undefined): void {
  switch (event.kind) {
    case "prompt": {
      Object.assign(story, finishedTurns(story), { endsOnPlan: undefined });
      // A prompt in the middle of a turn goes on with its work.
      story.turn = { edits: story.turn?.reply ? 0 : (story.turn?.edits ?? 0) };
      const text = ownWords(event.text);
      if (text) story.firstPrompt ??= { text, time };
      if (text) story.lastPrompt = { text, time };
      const { issues = [] } =
        event.by === "person" && MAY_HOLD_REFERENCE.test(text) ? scanReferences(text.slice(0, 20_000)) : {};
      if (issues.length <= MAX_ISSUES_A_PROMPT) story.issues.push(...issues);
      story.doing = text;
      return;
    }
    case "reply":
      return addReply(story, { text: event.text, time }, event.last !== false);
    case "summary":
      story.summary = { text: event.text, time };
      return;
    case "tasks":
      story.tasks = event.tasks;
      return;
    case "call":
      story.doing = describeCall(event);
      story.endsOnPlan = event.isPlan;
      story.turn = { edits: (story.turn?.edits ?? 0) + Number(event.tool === "write") };
      return;
    case "turn-end":
      if (event.outcome !== "error" && event.text && event.text.trim() !== story.reply?.text) {
        addReply(story, { text: event.text, time }, true);
      }
  }
}

function addReply(story: Story, reply: Said, mayBeLast: boolean): void {
  if (!hasWords(reply.text)) return;
  story.reply = reply;
  if (mayBeLast) story.turn = { edits: story.turn?.edits ?? 0, reply: reply.text };
  if (isSubstantial(reply) && mayBeLast) story.substantialReply = reply;
}
