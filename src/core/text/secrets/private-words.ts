import { matchesOf, PRIVATE_WORD, type Secret } from "./secret.ts";

// The user's words hold for a whole process. Text is masked in many places before it is cut or compared, and all
// of them must agree, so the list is set once here and not handed to each.
let pattern: RegExp | undefined;

/** Changes when the words do, for a cache of masked text. */
export const privateWordsInUse = (): string => pattern?.source ?? "";

const literally = (word: string): string =>
  word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s{1,8}");

export function setPrivateWords(words: string[]): void {
  const spellings = new Set(
    words.flatMap((word) => ["NFC", "NFD", "NFKC"].map((form) => word.trim().normalize(form))),
  );
  const longestFirst = [...spellings].filter(Boolean).sort((a, b) => b.length - a.length);
  // A mask is matched first and passed over, or the word "key" would be found inside one for ever.
  pattern =
    longestFirst.length > 0
      ? new RegExp(`(\\[masked [\\w-]{1,30}\\])|${longestFirst.map(literally).join("|")}`, "giu")
      : undefined;
}

/** A word may be glued to a digit, a sign or a change of case, as in acme2, acme_db and AcmeClient. */
const isInsideWord = (text: string, at: number): boolean =>
  at > 0 &&
  /^(?:[\p{Ll}\p{Lu}]\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll}))/u.test(text.slice(at - 1, at + 2)) &&
  !/^\\[nrt]$/.test(text.slice(at - 2, at));

export function privateWords(text: string): Secret[] {
  return (pattern ? matchesOf(pattern, text) : []).flatMap(({ 0: word, 1: mask, index: start }) => {
    const end = start + word.length;
    return mask || isInsideWord(text, start) || isInsideWord(text, end)
      ? []
      : [{ kind: PRIVATE_WORD, start, end, certain: false }];
  });
}

/** In raw JSON a blank or a quote inside a word may be written as an escape. */
export function mayHoldPrivateWord(jsonText: string): boolean {
  return pattern !== undefined && (jsonText.includes("\\") || jsonText.search(pattern) >= 0);
}
