export const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
/** A word, or a run of a script without spaces. Its Unicode classes are slow to build, so it is built when needed. */
export const runsPattern = (): RegExp =>
  (runs ??= new RegExp(
    `([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+|\\p{Extended_Pictographic}`,
    "gu",
  ));
let runs: RegExp | undefined;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
export const startsUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word);
// Accents, and the vowel points of Hebrew and Arabic. Other scripts spell with their marks.
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]|[\u064b-\u065f]|\ufe0f/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};

export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL_MARKS, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
}
