import { LedgerError } from "../../base/errors.ts";
import { asText, entriesOf, forEachString, type Json } from "../../base/json/value.ts";
import { resolveIn } from "../../base/paths.ts";
import type { Field, StoredFields } from "../../record/session/stored.ts";
import { fold, runsPattern, startsUnspaced } from "./words.ts";

const weighing = (weight: number, fields: (Field | "recap")[]): [string, number][] =>
  fields.map((field) => [field, weight]);

/** How much a hit in each field counts. A weight must be one digit, and an unlisted field has 1. */
const WEIGHTS = new Map([
  ...weighing(8, ["title"]),
  ...weighing(4, [
    "mission",
    "tags",
    "tmux_session_name",
    "claude_session_name",
    "names",
    "outcome",
    "project",
  ]),
  ...weighing(2, ["work_completed", "decisions", "held_decisions", "next_steps", "failures"]),
  ...weighing(2, ["agent_proposal", "earlier_proposals", "recap"]),
]);
const MAX_HITS = 8;

/** Without case or accents. A run of a script that has no spaces is one word. */
function wordsIn(text: string): string[] {
  const isAscii = /^[ -~]*$/.test(text);
  return (isAscii ? text.toLowerCase().match(/[a-z0-9]+/g) : fold(text).match(runsPattern())) ?? [];
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export interface SearchedField {
  weight: number;
  words: string[];
}

export function searchedFields(record: StoredFields): SearchedField[] {
  return entriesOf(record).map(([field, value]) => ({
    weight: WEIGHTS.get(field) ?? 1,
    words: wordsIn(textsIn(value).join(" ")),
  }));
}

/** What is searched and scored: a line for each field, of its weight and then its words, each between spaces. */
export function textOfFields(fields: SearchedField[]): string {
  return fields.map(({ weight, words }) => `${weight} ${words.join(" ")} `).join("\n");
}

export const searchText = (record: StoredFields): string => textOfFields(searchedFields(record));

/** For each typed word, what `searchText` holds if it matches: at a word's start, or anywhere in a script without spaces. */
export function searchPatterns(query: string): string[] {
  const words = [...new Set(wordsIn(query))];
  if (words.length > 0) return words.map((word) => (startsUnspaced(word) ? word : ` ${word}`));
  throw new LedgerError("usage", `"${query}" holds no word to search for.`, {
    hint: "Write letters, digits or emoji.",
  });
}

/** Repeating a word adds less and less, within a field and over the record. */
export function scoreOf(text: string, patterns: string[]): number {
  let score = 0;
  for (const pattern of patterns) {
    let overFields = 0;
    for (let at = text.indexOf(pattern); at >= 0; ) {
      const weight = Number(text[text.lastIndexOf("\n", at) + 1]);
      const fieldEnd = text.indexOf("\n", at) + 1 || text.length;
      let hits = 0;
      for (; at >= 0 && at < fieldEnd; at = text.indexOf(pattern, at + pattern.length)) {
        // A whole word counts double.
        hits = Math.min(MAX_HITS, hits + (text[at + pattern.length] === " " || pattern[0] !== " " ? 1 : 0.5));
      }
      overFields += (weight * hits) / (hits + 1);
    }
    score += Math.log1p(overFields);
  }
  return score;
}

const PATH_KEYS = new Set<unknown>([
  "files_touched",
  "related_files",
  "path",
  "evidence",
  "written",
  "artifacts",
]);

const withoutBreaks = (path: string): string => path.normalize().replace(/[\0\n]/g, " ");

/** The paths that a record names, as one text in which `filePattern` is looked for. */
export function filesText(record: StoredFields): string {
  const paths = new Set<string>();
  forEachString(record, (text, path) => {
    const key = path.findLast((step) => typeof step === "string");
    if (path[0] !== "transcript" && PATH_KEYS.has(key)) paths.add(resolveIn(asText(record.cwd), text));
  });
  return [...paths].map((path) => `\n/${withoutBreaks(path.replaceAll("\\", "/"))}/`).join("");
}

/** What `filesText` holds when the typed text is a whole path, its last parts, or a folder that it lies in. */
export function filePattern(typed: string): string {
  const wanted = withoutBreaks(typed).replace(/^(?:\.\/)+|\/+$/g, "");
  return `${wanted.startsWith("/") ? "\n" : ""}/${wanted}/`;
}
