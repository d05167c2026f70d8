const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** The number that one lower-case word stands for, in digits or spelt out. */
export function numberIn(word: string): number | undefined {
  if (/^\d{1,9}$/.test(word)) return Number(word);
  return NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : undefined;
}

/** "5", "five" and "5 retries" could each be taken for the fifth option. "2. Wait", in second place, could not. */
function readsAsNumber(text: string, at: number): boolean {
  const plain = text.normalize("NFKC").trim().toLowerCase();
  if (new RegExp(`^${at + 1}[.):] `).test(plain)) return false;
  return /^[-+~<>\p{Sc}]? ?\d/u.test(plain) || numberIn(plain) !== undefined;
}

const lettersFor = (at: number): string =>
  (at < 26 ? "" : lettersFor(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26));

/** What each option is shown under, and may be picked by. */
export function optionLabels(texts: readonly string[]): string[] {
  const needsLetters = texts.some(readsAsNumber);
  return texts.map((_, at) => (needsLetters ? lettersFor(at) : String(at + 1)));
}
