/** Recognises the Action's own posts, after a forge has rendered them and a mail program has wrapped and quoted them. */
export interface OurText {
  /** Whether a line is some part of what we wrote. A short one may be so by chance. */
  holds(line: string): boolean;
  /** Whether a line surely quotes us: it is one of our lines whole, or a part that is too long for chance. */
  quotes(line: string): boolean;
}

const MIN_QUOTE_LETTERS = 12;
const LIST_MARK = /^[\s>]*(?:\w{1,2}[.)]|[-*•·o])\s+/;

/** Only the letters and digits that a reader sees. */
export function lettersOf(text: string): string {
  return text
    .replace(/<!--.*?-->|<\/?sub>|https?:\/\/[^\s>]+/g, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

export function ourTextIn(posts: readonly string[]): OurText {
  const whole = posts.map(lettersOf).join(" ");
  const forms = (line: string): string[] => [line, line.replace(LIST_MARK, "")].map(lettersOf);
  const lines = new Set(posts.flatMap((post) => post.split("\n")).flatMap(forms));
  return {
    holds: (line) => forms(line).some((letters) => whole.includes(letters)),
    quotes: (line) =>
      forms(line).some(
        (letters) =>
          letters !== "" &&
          (lines.has(letters) || (letters.length >= MIN_QUOTE_LETTERS && whole.includes(letters))),
      ),
  };
}

/** A comment without the lines that quote some posts of ours, however they are wrapped. */
export function withoutQuotesOf(comment: string, posts: readonly string[]): string {
  const ours = ourTextIn(posts);
  const whole = posts.map(lettersOf).filter((letters) => letters.length >= MIN_QUOTE_LETTERS);
  let isQuote = false;
  const kept = comment.split("\n").filter((line, at) => {
    const letters = lettersOf(line);
    // The first line may be an option that was typed.
    const starts = ours.quotes(line) && (at > 0 || line.startsWith(">"));
    isQuote = starts || whole.some((post) => letters.includes(post)) || (isQuote && ours.holds(line));
    return !isQuote;
  });
  return kept.join("\n") || "(A quotation was taken out.)";
}
