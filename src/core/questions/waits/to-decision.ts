import type { JsonObject } from "../../base/json/value.ts";
import { oneLine } from "../../base/text.ts";
import { optionInWords } from "../../harness/content.ts";
import type { ToolQuestion } from "../../harness/conversation/event.ts";
import {
  ALLOW,
  needsApproval,
  REFUSE,
  type StoredWait,
  type WaitKind,
  WORDLESS_TITLES,
} from "../../record/questions/wait.ts";
import { quoteAllReferences } from "../../text/references/references.ts";
import { excerpt, startAndEnd } from "../../text/secrets/excerpt.ts";
import { maskQuote } from "../../text/secrets/mask.ts";

/** With its markup, a request of this length still fits into an issue. */
export const MAX_REQUEST = 16_000;
const MAX_REPLY = 3000;
const MAX_TITLE = 300;
const MAX_OPTIONS = 26;

/** What an agent waits on, unmasked. */
export interface Prompt {
  kind: WaitKind;
  id: string;
  summary: string;
  text: string;
  /** A question tool's questions, or a choice's one question where its options are plain. */
  questions: ToolQuestion[];
}

interface Forwarding {
  at: string;
  number: number;
  pane?: string;
  paneOnly: boolean;
  obeysApprovals: boolean;
  /** How much of the request is stored. */
  room: number;
}

/** Conversation words for a field that is read as prose. */
export const asProse = (text: string, length: number): string => quoteAllReferences(excerpt(text, length));

/** Among several questions an option is named by both places: `2b` is the second option of the second question. */
export const labelAmongSeveral = (question: number, option: number): string =>
  `${question + 1}${String.fromCharCode(97 + option)}`;

/** Characters that a reader does not see, or that reorder what is shown. */
const UNSEEN = /[^\P{C}\n\t]|(?!\uFE0F)\p{Default_Ignorable_Code_Point}|[\u2028\u2029]/gu;

/** A request as the owner is shown it, and why that is not all of it, if it is not. */
export function shownRequest(text: string, room = MAX_REQUEST): { quote: string; flaw?: "cut" | "masked" } {
  const whole = text.replaceAll("\r\n", "\n").trim();
  const isCut = whole.length > room;
  const quote = (isCut ? startAndEnd(whole, room) : maskQuote(whole)).replace(UNSEEN, "\uFFFD");
  return { quote, flaw: isCut ? "cut" : quote === whole ? undefined : "masked" };
}

/** The held decision that stands for a prompt. */
export function toDecision(prompt: Prompt, forwarding: Forwarding): JsonObject {
  const { kind, id, questions } = prompt;
  const { at, number, pane, paneOnly, obeysApprovals, room } = forwarding;
  const title = asProse(oneLine(headlineOf(prompt)), MAX_TITLE) || WORDLESS_TITLES[kind];
  const wait = {
    kind,
    id,
    at,
    number,
    pane: pane && quoteAllReferences(pane),
    pane_only: paneOnly || undefined,
  };
  if (needsApproval(prompt)) {
    const { quote, flaw } = shownRequest(prompt.text, room);
    if (paneOnly) return { title, wait: { ...wait, quote } };
    const only_refuse: StoredWait["onlyRefuse"] = obeysApprovals ? flaw : "off";
    return {
      title,
      options: only_refuse ? [REFUSE] : [ALLOW, REFUSE],
      wait: { ...wait, only_refuse, quote },
    };
  }
  if (questions.length > 1) {
    const { quote } = shownRequest(listOfQuestions(questions), room);
    return { title, wait: { ...wait, questions: questions.length, quote } };
  }
  const { text, options } = questions[0] ?? { text: prompt.text, options: [] };
  const offered = options.slice(0, MAX_OPTIONS).map(({ label, description }) => {
    const name = asProse(oneLine(label), MAX_TITLE) || "…";
    return description ? { title: name, description: asProse(description, MAX_TITLE) } : name;
  });
  const quote =
    kind === "choice" ? startAndEnd(prompt.text, Math.min(room, MAX_REPLY)) : shownRequest(text, room).quote;
  return {
    title,
    options: offered.length > 0 ? offered : undefined,
    wait: { ...wait, quote: oneLine(quote) === title ? undefined : quote },
  };
}

function headlineOf({ kind, summary, questions }: Prompt): string {
  // A secret is recognised by what stands around it, so the text is masked before a part is picked.
  const words = startAndEnd(summary, MAX_REQUEST);
  if (kind === "permission") return words && `Permission: ${words}`;
  if (kind === "plan") return words && `Plan: ${words.split("\n", 1)[0]?.replace(/^[# ]*(?:plan: *)?/i, "")}`;
  if (kind === "question") return words;
  const labels = questions[0]?.options.map(({ label }) => label) ?? [];
  const lines = words.replaceAll("**", "").split("\n");
  const asking = oneLine(lines.filter((line) => !labels.some((label) => line.includes(label))).join(" "));
  const sentences = asking.split(/(?<=[.!?？]) /);
  const from = sentences.findIndex((sentence) => /[?？]/.test(sentence));
  // A long paragraph starts with findings, and a phone's notification shows only a title's start.
  return asking.length > 100 && from > 0 ? sentences.slice(from).join(" ") : asking;
}

function listOfQuestions(questions: ToolQuestion[]): string {
  const lines = questions.map(({ text, options }, question) => [
    text,
    ...options
      .slice(0, MAX_OPTIONS)
      .map((option, at) => `${labelAmongSeveral(question, at)} ${optionInWords(option)}`),
  ]);
  return lines.map((one) => one.join("\n")).join("\n\n");
}
