import { oneLine } from "../../base/text.ts";
import { PROPOSAL } from "../../record/session/question.ts";
import type { Session } from "../../record/session/session.ts";
import {
  nameOfRepository,
  PART_HEADINGS,
  partsOf,
  type RepositoryReport,
  tallyInWords,
} from "../report/model.ts";
import type { Card } from "./data.ts";
import { CARD_HEADINGS, fieldLabel } from "./headings.ts";
import { storyOf } from "./story.ts";

// Some engines fall silent after about fifteen seconds of one utterance.
const MAX_UTTERANCE = 160;

const sentences = (...parts: (string | false | undefined)[]): string =>
  parts
    .flatMap((part) => (part ? oneLine(part) : []))
    .map((part) => (/[.?!:…。？！]$/.test(part) ? part : `${part}.`))
    .join(" ");

/** A card as spoken text. One passage is the unit that the Skip button skips. */
export function cardPassage({ session, text, details, quote, question }: Card, nameSession: boolean): string {
  const options = question?.options ?? [];
  return sentences(
    nameSession && session.title !== session.id && (text ? `From ${session.title}` : session.title),
    question && (question.name === PROPOSAL ? "Proposal" : `Decision ${question.name}`),
    text,
    ...details,
    quote,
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

export function sessionPassages(session: Session, cards: Card[]): string[] {
  const { title, mission, closingNotes } = session;
  return [
    sentences(title, fieldLabel(session.statusLabel.toLowerCase()), mission !== title && mission),
    ...cards.map((card) => sentences(!card.question && CARD_HEADINGS[card.kind], cardPassage(card, false))),
    ...storyOf(session).flatMap(({ heading, spoken }) =>
      spoken.map((said, at) => sentences(at === 0 && heading, ...said)),
    ),
    sentences(closingNotes && `Closing notes: ${closingNotes}`),
  ].filter(Boolean);
}

/** Short pieces, cut after a sentence where there is one, else between words. An address is said as its host. */
export function utterancesOf(passage: string): string[] {
  const pieces: string[] = [];
  let rest = oneLine(passage.replace(/\bhttps?:\/\/([^\s/]+)\S*/g, "$1").replaceAll("`", ""));
  while (rest.length > MAX_UTTERANCE) {
    const head = rest.slice(0, MAX_UTTERANCE).replace(/[\uD800-\uDBFF]$/, "");
    const piece = /^.*(?:[.?!] |[。？！])/.exec(head)?.[0] ?? /^.*[ ，、]/.exec(head)?.[0] ?? head;
    pieces.push(piece.trim());
    rest = rest.slice(piece.length).trimStart();
  }
  return rest ? [...pieces, rest] : pieces;
}

interface Voice {
  lang: string;
  localService: boolean;
  default: boolean;
}

// Kana comes before Han, which Japanese also uses.
const LANGUAGES_BY_SCRIPT: [RegExp, string[]][] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, ["ja"]],
  [/\p{sc=Hangul}/u, ["ko"]],
  [/\p{sc=Han}/u, ["zh", "ja"]],
  [/\p{sc=Cyrillic}/u, ["ru", "uk", "bg", "sr"]],
  [/\p{sc=Greek}{2}/u, ["el"]],
  [/\p{sc=Arabic}/u, ["ar", "fa", "ur"]],
  [/\p{sc=Hebrew}/u, ["he"]],
  [/\p{sc=Devanagari}/u, ["hi"]],
  [/\p{sc=Thai}/u, ["th"]],
];

const languageOf = (tag: string): string => tag.toLowerCase().replace(/[-_].*/, "");

/** A voice on the device wins over any other, whatever it speaks. `preferred` are the reader's languages. */
export function chooseVoice<One extends Voice>(
  text: string,
  voices: One[],
  preferred: readonly string[],
): One | undefined {
  const local = voices.filter((voice) => voice.localService);
  const usable = (local.length > 0 ? local : voices).toSorted(
    (a, b) => Number(b.default) - Number(a.default),
  );
  const ofScript = LANGUAGES_BY_SCRIPT.find(([script]) => script.test(text))?.[1] ?? [];
  const isOfOtherScript = (tag: string): boolean =>
    LANGUAGES_BY_SCRIPT.some(([, languages]) => languages.includes(languageOf(tag)));
  const wanted = [
    ...preferred.filter((tag) => ofScript.includes(languageOf(tag))),
    ...ofScript,
    ...preferred.filter((tag) => !isOfOtherScript(tag)),
    "en",
  ];
  const speaking = (tag: string): One[] =>
    usable.filter((voice) => languageOf(voice.lang) === languageOf(tag));
  return wanted.flatMap(speaking)[0] ?? usable[0];
}
