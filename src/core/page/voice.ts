export interface Voice {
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
