import { shorten } from "../../base/text.ts";

// How much of a long text the page shows at first. Listen reads the same part.

/** How many items of a list show at first, and how many each "Show more" adds. */
export const LIST_STEP = 30;

const FOLDED_LINES = 5;
const FOLDED_LENGTH = 240;
/** A fold that hides less than this is more trouble than the text. */
const WORTH_FOLDING = 1.5;

/** The start of a long quote, and a short one whole. */
export function foldedQuote(quote: string): string {
  const lines = quote.split("\n");
  if (lines.length <= FOLDED_LINES * WORTH_FOLDING && quote.length <= FOLDED_LENGTH * WORTH_FOLDING) {
    return quote;
  }
  const firstLines = lines.slice(0, FOLDED_LINES).join("\n").trimEnd();
  return withMarksClosed(shorten(`${firstLines} …`, FOLDED_LENGTH));
}

/** Closes the Markdown that a cut left open, which would otherwise show as backticks or stars. */
export function withMarksClosed(start: string): string {
  const isOpen = (text: string, mark: string | RegExp): boolean => text.split(mark).length % 2 === 0;
  if (isOpen(start, /^ *```/m)) return `${start}\n\`\`\``;
  const lastLine = start.slice(start.lastIndexOf("\n") + 1);
  if (lastLine.trimStart().startsWith("```")) return start.replace(/ ?…$/, "\n…");
  return start + ["`", "**"].filter((mark) => isOpen(lastLine, mark)).join("");
}
