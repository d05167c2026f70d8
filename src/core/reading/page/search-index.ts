import { groupBy } from "../../base/group.ts";
import { compareText } from "../../base/json/value.ts";
import { type SearchedField, scoreOf, searchedFields, textOfFields } from "../../ledger/catalogue/search.ts";
import { startsUnspaced } from "../../ledger/catalogue/words.ts";
import type { StoredFields } from "../../record/session/stored.ts";
import type { Matches } from "../query/find.ts";
import type { LoadList, WordFile } from "./data.ts";

// `list` searches the whole text of every record, which is too much for a phone to load. So the page has an index by
// word. From it, it rebuilds just those words of each record that match, and scores them as `list` does.

/**
 * Two numbers for each time that the word is used: the step from the last use's row to this one's, and the field's
 * place in its record with the field's weight as a last digit.
 */
type Posting = [word: string, uses: number[]];

const KEY_LENGTH = 3;
const NUMBERS_A_FILE = 50_000;
/** In a script without spaces a match may start anywhere in a word, so all such words share a key. */
const UNSPACED_KEY = "~";

const keyOf = (word: string): string => (startsUnspaced(word) ? UNSPACED_KEY : word.slice(0, KEY_LENGTH));

/** The index, cut into the lists of its files. Words that share a key stay together. */
export function indexWords(records: StoredFields[]): { key: string; postings: Posting[] }[] {
  const byWord = new Map<string, { lastRow: number; uses: number[] }>();
  records.forEach((record, row) => {
    searchedFields(record).forEach(({ weight, words }, place) => {
      for (const word of words) {
        const known = byWord.get(word) ?? { lastRow: 0, uses: [] };
        if (known.uses.length === 0) byWord.set(word, known);
        known.uses.push(row - known.lastRow, place * 10 + weight);
        known.lastRow = row;
      }
    });
  });
  const byKey = groupBy(
    Array.from(byWord, ([word, { uses }]): Posting => [word, uses]),
    ([word]) => keyOf(word),
  );
  const files: { key: string; size: number; postings: Posting[] }[] = [];
  for (const [key, postings] of [...byKey].sort(([a], [b]) => compareText(a, b))) {
    const size = postings.reduce((sum, [word, uses]) => sum + word.length + uses.length, 0);
    const last = files.at(-1);
    if (last && last.size + size <= NUMBERS_A_FILE) {
      last.size += size;
      last.postings.push(...postings);
    } else {
      files.push({ key, size, postings });
    }
  }
  return files;
}

/** The file in which the typed word's key would be, and those whose key starts with it. */
function filesFor(typed: string, files: WordFile[]): WordFile[] {
  const wanted = keyOf(typed);
  const first = files.findLast(({ key }) => key <= wanted);
  return files.filter((file) => file === first || file.key.startsWith(wanted));
}

/** As git abbreviates by default. Fewer characters would match by chance. */
const SHORT_HASH = 7;
/** A run of digits is a number, unless it is as long as a whole hash. */
const TYPED_HASH = /^ (?:(?=\d*[a-f])[0-9a-f]{8,64}|\d{40})$/;

/** A record keeps a hash as git printed it, which is often shorter than what the reader pastes. */
const abbreviates = (word: string, pattern: string): boolean =>
  word.length >= SHORT_HASH && pattern.startsWith(word, 1) && TYPED_HASH.test(pattern);

export const isMatch = (pattern: string, word: string): boolean =>
  ` ${word} `.includes(pattern) || abbreviates(word, pattern);

/** The score of each row that has the pattern. */
function scoresFor(pattern: string, postings: Posting[]): Map<number, number> {
  const fieldsByRow = new Map<number, SearchedField[]>();
  for (const [indexed, uses] of postings) {
    if (!isMatch(pattern, indexed)) continue;
    const word = abbreviates(indexed, pattern) ? pattern.trim() : indexed;
    for (let at = 0, row = 0; at < uses.length; at += 2) {
      const [step = 0, field = 0] = uses.slice(at, at + 2);
      row += step;
      const fields = fieldsByRow.get(row) ?? [];
      fieldsByRow.set(row, fields);
      (fields[Math.floor(field / 10)] ??= { weight: field % 10, words: [] }).words.push(word);
    }
  }
  return new Map(
    Array.from(fieldsByRow, ([row, fields]) => [
      row,
      scoreOf(textOfFields(fields.filter(Boolean)), [pattern]),
    ]),
  );
}

export async function searchIndex(patterns: string[], files: WordFile[], load: LoadList): Promise<Matches[]> {
  const byPattern = await Promise.all(
    patterns.map(async (pattern) => {
      const lists = await Promise.all(filesFor(pattern.trim(), files).map(({ name }) => load<Posting>(name)));
      return scoresFor(pattern, lists.flat());
    }),
  );
  const groups = patterns.map((_, missing): Matches => ({ missing, scores: new Map() }));
  for (const row of new Set(byPattern.flatMap((scores) => [...scores.keys()]))) {
    const scores = byPattern.flatMap((one) => one.get(row) ?? []);
    const total = scores.reduce((sum, score) => sum + score);
    groups[patterns.length - scores.length]?.scores.set(String(row), total);
  }
  return groups.filter(({ scores }) => scores.size > 0);
}
