/** Each line keeps its own ending, so that joining them gives back the same bytes. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** The ending that new lines take. */
export function endingOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export const isBlank = (line: string): boolean => line.trim() === "";

export function ended(text: string, ending: string): string {
  return text === "" || /[\r\n]/.test(text.slice(-1)) ? text : text + ending;
}

/** The text, ready for a new paragraph to follow. */
export function spaced(text: string, ending: string): string {
  const whole = ended(text, ending);
  return isBlank(linesOf(whole.slice(-200)).at(-1) ?? "") ? whole : whole + ending;
}
