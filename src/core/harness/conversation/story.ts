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
  /** Named in full in a person's prompts. */
  issues: string[];
}

export const isSubstantial = ({ text }: Said): boolean => text.length >= SUBSTANTIAL_LENGTH;

export function addToStory(story: Story, event: Event, time: number | undefined): void {
  switch (event.kind) {
    case "prompt": {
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
  if (isSubstantial(reply) && mayBeLast) story.substantialReply = reply;
}
