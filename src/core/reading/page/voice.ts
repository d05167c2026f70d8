import { runsPattern, startsUnspaced } from "../../ledger/catalogue/words.ts";

interface Voice {
  lang: string;
  localService: boolean;
  default: boolean;
}

const LANGUAGES_BY_SCRIPT: [RegExp, string[]][] = [
  // Kana comes before Han, which Japanese also uses.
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

/** A guess at the length of a word, in a script without spaces. */
const UNSPACED_WORD = 3;

/**
 * The languages of the script that a text is written in, and none for Latin. One foreign word does not decide it.
 * Nor need the script have most of the words: code and its terms are English in any language.
 */
export function languagesOf(text: string): string[] {
  const words = (text.match(runsPattern()) ?? []).filter((word) => /\p{L}/u.test(word));
  const countOf = (some: string[]): number =>
    some.reduce((sum, word) => sum + (startsUnspaced(word) ? Math.ceil(word.length / UNSPACED_WORD) : 1), 0);
  const all = countOf(words);
  const written = LANGUAGES_BY_SCRIPT.find(([script]) => {
    const own = countOf(words.filter((word) => script.test(word)));
    return own > all / (own > 1 ? 3 : 2);
  });
  return written?.[1] ?? [];
}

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
  const ofScript = languagesOf(text);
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
