import { type NewPart, SEAM } from "./old-mail.ts";
import type { OurText } from "./our-text.ts";

// What a mail program adds under the typed words is cut off only where its form gives it away. A line that could be
// either makes the whole mail unclear: it might be a condition, and it might be an advertisement.

const SIGNATURE_MARK = /^--\s*$/;
const STOCK_LINE =
  /(?:Sent from (?:my |Outlook|Gmail|Mail |Yahoo|Proton)|Get Outlook for |Von meinem |Envoyé de mon |Enviado desde mi )(?:\S+ ?){0,4}$/;
/** Apple's line names the device in every language. */
const APPLE_LINE = /^(?:\p{Lu}\p{Ll}*(?: \p{Ll}+){1,3} |\p{Script=Han}+ ?)(?:iPhone|iPad)(?: \p{Ll}+)?$/u;
const SPEAKS_OF_MAIL = /mail|messag|iphone|ipad|android|outlook|galaxy|smartphone/i;
const CONTACT = /\*\*\*@|https?:|www\.|\+?\d[\d ()/-]{7,}\d/;
const SIGN_OFF = /^\p{Lu}\p{Ll}+(?: \p{L}+)?,$/u;
const NAME = /^\p{Lu}[\p{L}.'’-]*(?: \p{Lu}[\p{L}.'’-]*){0,3}$/u;
const MAX_PARAGRAPH = 400;
/** Mail programs wrap at 72 to 78 characters. */
const WRAPPED_LINE = 50;

interface Sender {
  /** The login, and the name in the profile. */
  names: string[];
  /** Whether some words pick an option or give a command, which no signature does. */
  isOrder(text: string): boolean;
}

/** The typed words of a mail. Undefined where they cannot be told from a signature. */
export function withoutSignature(part: NewPart, ours: OurText, sender: Sender): string | undefined {
  const mark = part.lines.findIndex((line) => SIGNATURE_MARK.test(line));
  const marked = (mark < 0 ? part.lines : part.lines.slice(0, mark)).join("\n").trim();
  // Everything above a `--` line counts as typed.
  if (mark >= 0 && !part.isRunTogether) return withoutNameBlock(marked, ours, sender) || undefined;
  const text = withoutNameBlock(withoutStockLine(marked, part, ours), ours, sender);
  const [first = "", ...others] = text.split("\n");
  const isWhole =
    !(part.isRunTogether && hasSeam(first, ours)) &&
    others.every((line, at) => isSurelyTyped(line, others[at + 1], sender)) &&
    text
      .split(/\n\n+/)
      .slice(1)
      .every((paragraph) => paragraph.length <= MAX_PARAGRAPH);
  return isWhole && text !== "" ? text : undefined;
}

function withoutStockLine(text: string, { isRunTogether, isFromApple }: NewPart, ours: OurText): string {
  const lineStart = text.lastIndexOf("\n") + 1;
  const seams = isRunTogether ? [...text.matchAll(SEAM)].map(({ index }) => index) : [];
  const mayBeApple = (isFromApple || isRunTogether) && !ours.holds("iPhone") && !ours.holds("iPad");
  const start = [lineStart, ...seams.slice(-5)].findLast((at) => {
    const line = text.slice(at);
    return STOCK_LINE.exec(line)?.index === 0 || (mayBeApple && at > 0 && APPLE_LINE.test(line));
  });
  return text.slice(0, start).trim();
}

/** A name under a short greeting or the sender's own name, and under it nothing but a title, a firm and addresses. */
function withoutNameBlock(text: string, ours: OurText, { names }: Sender): string {
  const lines = text.split("\n");
  const known = names.flatMap((name) => [name, name.split(" ")[0] ?? ""]);
  const isCardLine = (line: string): boolean =>
    line === "" ||
    (line.length <= 80 &&
      (CONTACT.test(line)
        ? line.split(" ").length <= 8
        : /^\P{Ll}/u.test(line) && !/(?:^| )\p{Ll}{4}|[!?]$|^P\.?S\b/u.test(line)));
  const start = lines.findIndex((line, at) => {
    if (at === 0 || /[:：,]$/.test(lines.slice(0, at).join("").trimEnd())) return false;
    const nameAt = SIGN_OFF.test(line) ? at + (lines[at + 1] === "" ? 2 : 1) : at;
    const name = lines[nameAt] ?? "";
    const isName = known.includes(name.replace(/^[-–—/] ?/, "")) || (nameAt > at && NAME.test(name));
    const card = lines.slice(nameAt + 1);
    return isName && !ours.quotes(name) && card.length <= 12 && card.every(isCardLine);
  });
  return start < 0 ? text : lines.slice(0, start).join("\n").trim();
}

/** Whether paragraphs seem run together in a line. A word such as "SQLite" does not count if our text has it. */
function hasSeam(line: string, ours: OurText): boolean {
  return line.split(" ").some((word) => word.search(SEAM) > 0 && !ours.holds(word));
}

/** A sentence, a part of one, or an item of a list. */
function isSurelyTyped(line: string, next: string | undefined, sender: Sender): boolean {
  if (line === "" || sender.isOrder(line)) return true;
  if (SPEAKS_OF_MAIL.test(line) || CONTACT.test(line)) return false;
  const isListItem = /^\s*(?:[-*•]|\d{1,2}[.)]) \S/.test(line);
  const isSentence = /[.!?:。！？]["'”)]?$/.test(line) && !/^(?:\p{Lu}\S* )+\p{Lu}\S*$/u.test(line);
  return isListItem || isSentence || /^\p{Ll}/u.test(line) || (line.length >= WRAPPED_LINE && Boolean(next));
}
