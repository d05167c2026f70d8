import { PROPOSAL } from "../../record/session/question.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import {
  nameOfRepository,
  PART_HEADINGS,
  partsOf,
  type RepositoryReport,
  tallyInWords,
} from "../report/model.ts";
import type { Card } from "./data.ts";
import { foldedQuote, LIST_STEP } from "./fold.ts";
import { CARD_HEADINGS, fieldLabel } from "./headings.ts";
import { type OpeningLine, openingOf, stoppedToolCall } from "./opening.ts";
import { speakable } from "./speakable.ts";
import { storyOf } from "./story.ts";
import { languagesOf } from "./voice.ts";

// Some engines fall silent after about fifteen seconds of one utterance.
const MAX_UTTERANCE = 160;

/** Each part as a person would read it, ended as a sentence. */
export const sentences = (...parts: (string | false | undefined)[]): string =>
  parts
    .flatMap((part) => (part && speakable(part)) || [])
    .map((part) => (/[.?!:…。？！]$/.test(part) ? part : `${part}.`))
    .join(" ");

/** A card as spoken text. One passage is the unit that the Skip button skips. */
export function cardPassage(card: Card, nameSession: boolean): string {
  const { session, text, details, quote, quotesToolCall, question } = card;
  const options = question?.options ?? [];
  return sentences(
    nameSession && session.title !== session.id && (text ? `From ${session.title}` : session.title),
    question && (question.name === PROPOSAL ? "Proposal" : `Decision ${question.name}`),
    text,
    ...details,
    !quotesToolCall && quote,
    ...options.map((option) =>
      sentences(`Option ${option.label}: ${option.text}`, option.detail, option.recommended && "Recommended"),
    ),
  );
}

export function repositoryPassages(repository: RepositoryReport): string[] {
  return [
    sentences(`${nameOfRepository(repository)}: ${tallyInWords(repository)}`),
    ...partsOf(repository).flatMap(({ name, lines, total }) =>
      lines.map(({ about, text }, at) =>
        sentences(
          at === 0 && PART_HEADINGS[name],
          about,
          // Commit hashes are not read aloud.
          name === "shipped" ? text.replace(/^[0-9a-f]{7} |(?<=^\d+ commits?): .*/, "") : text,
          at === lines.length - 1 && total > lines.length && `And ${total - lines.length} more`,
        ),
      ),
    ),
  ];
}

/** How much of a record's view the reader has opened. */
export interface Opened {
  isLineUnfolded(whole: string): boolean;
  isQuoteUnfolded(quote: string): boolean;
  /** How many items show in the chapter with this heading. */
  itemsUnder(heading: string): number;
}

const NOTHING_OPENED: Opened = {
  isLineUnfolded: () => false,
  isQuoteUnfolded: () => false,
  itemsUnder: () => LIST_STEP,
};

/** A record's view, as far as it shows. */
export function sessionPassages(session: Session, cards: Card[], opened = NOTHING_OPENED): string[] {
  const { title, closingNotes } = session;
  const lines = openingOf(session).filter(({ label, whole, isQuote }) => whole || (isQuote && label));
  const firstQuote = lines.find(({ isQuote }) => isQuote);
  const isWhole = ({ isCut, whole }: OpeningLine): boolean => !isCut || opened.isLineUnfolded(whole);
  const linePassage = (line: OpeningLine): string => {
    const words = line.whole !== stoppedToolCall(session) && (isWhole(line) ? line.whole : line.short);
    const label = line.label && (words ? `${line.label}:` : line.label);
    return sentences(line === firstQuote && FROM_CONVERSATION, `${line.heading}:`, label, words);
  };
  // What the opening lines said in full is not said again.
  const said = new Set(lines.filter(isWhole).map(({ whole }) => whole));
  const isNew = (parts: (string | undefined)[]): boolean =>
    parts.some((part) => part && !part.endsWith(":") && !said.has(part));
  const story = storyOf(session, (quote) => {
    const start = foldedQuote(quote);
    if (start === quote || opened.isQuoteUnfolded(quote)) return quote;
    // The start of a folded quote is little more than its opening line.
    return lines.some(({ whole }) => whole === quote) ? "" : start;
  });
  return [
    sentences(title, fieldLabel(session.statusLabel.toLowerCase())),
    ...lines.map(linePassage),
    ...cards.map((card) => sentences(!card.question && CARD_HEADINGS[card.kind], cardPassage(card, false))),
    ...story.flatMap(({ heading, spoken }) => {
      const shown = spoken.slice(0, opened.itemsUnder(heading));
      return [
        ...shown.filter(isNew).map((parts, at) => sentences(at === 0 && heading, ...parts)),
        moreInWords(spoken.length - shown.length),
      ];
    }),
    sentences(closingNotes && isNew([closingNotes]) && `Closing notes: ${closingNotes}`),
  ].filter(Boolean);
}

/** What stands for the items behind "Show more". */
export const moreInWords = (hidden: number): string => (hidden > 0 ? `And ${hidden} more.` : "");

/** Short pieces, each of which one voice can say. */
export function utterancesOf(passage: string): string[] {
  const runs: { languages: string; text: string }[] = [];
  for (const sentence of speakable(passage).split(/(?<=[.?!] |[。？！])/)) {
    const languages = languagesOf(sentence).join();
    const last = runs.at(-1);
    if (last?.languages === languages) last.text += sentence;
    else runs.push({ languages, text: sentence });
  }
  return runs.flatMap(({ text }) => shortPieces(text.trim()));
}

/** Cut after a sentence where there is one, else between words. */
function shortPieces(text: string): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > MAX_UTTERANCE) {
    const head = rest.slice(0, MAX_UTTERANCE).replace(/[\uD800-\uDBFF]$/, "");
    const piece = /^.*(?:[.?!] |[。？！])/.exec(head)?.[0] ?? /^.*[ ，、]/.exec(head)?.[0] ?? head;
    pieces.push(piece.trim());
    rest = rest.slice(piece.length).trimStart();
  }
  return rest ? [...pieces, rest] : pieces;
}
