/** A stretch of text to mask. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
  /** Its shape proves it, as with a vendor's token prefix. Any other secret is a guess from the text around it. */
  certain: boolean;
}

/** The kind of a long random word that has neither a known maker nor a name. */
export const RANDOM_WORD = "random-word";
/** The kind of a word from the user's config. */
export const PRIVATE_WORD = "word";

export const maskFor = (kind: string): string => `[masked ${kind}]`;

/** Every match of a global expression. Unlike `matchAll` it does not copy the expression, which is slow. */
export function matchesOf(regex: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  regex.lastIndex = 0;
  for (let match = regex.exec(text); match; match = regex.exec(text)) matches.push(match);
  return matches;
}

/** Blanks escapes such as \n and %20, which would glue a letter to the front of a token. Offsets stay. */
export function withoutEscapes(text: string): string {
  return text.replace(/\\[nrt]|%[0-9A-F]{2}/g, (escaped) => " ".repeat(escaped.length));
}
