import type { OurText } from "./our-text.ts";

// A reply by mail carries our notification along. No phrase of a mail program is looked for here, since there are more
// programs and languages than a list holds. The old mail is known by our name, our words and the forge's footer.

/** What is left of a mail without the old one. It may still end in a signature. */
export interface NewPart {
  lines: string[];
  /** Robots seldom quote what they answer. */
  hadOldMail: boolean;
  /** Apple's mail programs quote the line that introduces the old mail, or end it with a byte-order mark. */
  isFromApple: boolean;
  /** The forge has run the paragraphs together, with no blank between them. */
  isRunTogether: boolean;
}

/** GitHub hides every address in this way. The `>` is left over from a header's angle brackets. */
export const HEADER_ADDRESS = "***@***.***>";
const FORGE_FOOTER =
  /^(?:— ?)?(?:Reply to this email directly|You are receiving this because|View it on Gitea|Message ID: )/;
const HEADER = /^[*| ]*[\p{L}\p{M} -]{1,24}[* ]*[:：|]/u;
const RULE = /^[-_=*—]{3,}(?:[\p{L}\p{M} ]+[-_=*—]{3,})?/u;
const YEAR = /(?<!\d)20\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d/;
const TIME = /\d[:.h]\d\d/;
/** Where two paragraphs may have been run together: "2Sent from…", "filesOn Dec 29…". */
export const SEAM = /(?<=\S)(?=\p{Lu}\p{Ll})(?<![(["'“‘«„/@_-])|(?<=[\w.])(?=\p{Script=Han})/gu;

const isQuoted = (line: string): boolean => line.startsWith(">");
const unquoted = (line: string): string => line.replace(/^[>\s]+/, "");
const hasWords = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);
const isRule = (line: string): boolean => line !== "" && line.replace(RULE, "") === "";
const isPadding = (line: string): boolean => ["", "—", ">"].includes(line) || isRule(line);
const endsInColon = (line: string): boolean => /[:：]$/.test(line);

/** Undefined where the typed lines cannot be told from the quoted notification. `login` is that mail's sender. */
export function withoutOldMail(body: string, ours: OurText, login: string): NewPart | undefined {
  const lines = body.split("\n").map((line) => line.replaceAll("\uFEFF", "").trimEnd());
  const start = introductionIn(lines, login) ?? firstOldLine(lines, ours);
  if (start === undefined) return { lines, hadOldMail: false, isFromApple: false, isRunTogether: false };
  const typedBefore = typedInFrontOf(start.lead);
  const below = typedBelow(lines.slice(start.end), ours, { login, afterHeaders: start.isHeader });
  if (typedBefore === undefined || below === undefined) return undefined;
  const above = lines.slice(0, start.at);
  while (typedBefore === "" && above.length > 0 && isPadding(above.at(-1) ?? "")) above.pop();
  // Words that end in a colon lead to something that is about to be cut off.
  if (typedBefore === "" && endsInColon(above.at(-1) ?? "")) return undefined;
  return {
    lines: [...above, typedBefore, ...below],
    hadOldMail: true,
    isFromApple: start.end > start.at && (isQuoted(lines[start.at] ?? "") || /[:：]\uFEFF/.test(body)),
    isRunTogether: typedBefore !== "",
  };
}

/** The lines from `at` up to `end` introduce the old mail. `lead` is what stands before our name in the first. */
interface Start {
  at: number;
  end: number;
  lead: string;
  isHeader?: boolean;
}

/** "On 5 January, NAME wrote:" or "From: NAME", in any language. */
function introductionIn(lines: string[], login: string): Start | undefined {
  // With a personal token the mail bears the person's full name, so only the address shows the line.
  for (const name of [login, HEADER_ADDRESS]) {
    for (const [at, line] of lines.map(unquoted).entries()) {
      if (!line.includes(name)) continue;
      const lead = line.slice(0, line.indexOf(name));
      const isHeader = HEADER.test(line.replace(RULE, "").trim()) && !YEAR.test(lead);
      if (isHeader && (line.includes("@") || HEADER.test(lines[at + 1] ?? ""))) {
        if (name !== login && !HEADER.test(unquoted(lines[at + 1] ?? ""))) continue;
        const length = lines.slice(at).findIndex((next) => !hasWords(next));
        return { at, end: length < 0 ? lines.length : at + length, lead: "", isHeader };
      }
      // It may be wrapped before the name, or after it.
      const isWrapped = !YEAR.test(line) && isDateLine(unquoted(lines[at - 1] ?? ""));
      const length = lines.slice(at, at + 3).findIndex(endsInColon) + 1;
      const isWhole = length > 0 && !lines.slice(at, at + length).includes("");
      if (isWhole && isWrapped) return { at: at - 1, end: at + length, lead: unquoted(lines[at - 1] ?? "") };
      if (isWhole && (YEAR.test(line) || lead === "")) return { at, end: at + length, lead };
    }
  }
  return undefined;
}

const isDateLine = (line: string): boolean => YEAR.test(line) && TIME.test(line);

/** For a mail with no "NAME wrote:" line: the first quotation of our words, our words unmarked, or the forge's footer. */
function firstOldLine(lines: string[], ours: OurText): Start | undefined {
  const filled = lines.flatMap((line, at) => (line === "" ? [] : [{ line, at }]));
  const index = filled.findIndex(({ line }, nth) => {
    if (FORGE_FOOTER.test(unquoted(line))) return true;
    const [before, after] = [filled[nth - 1]?.line, filled[nth + 1]?.line];
    if (!ours.quotes(line)) return false;
    // One of our lines alone may be a typed option.
    return (
      isQuoted(line) ||
      (before !== undefined && (isRule(before) || (after !== undefined && ours.quotes(after))))
    );
  });
  let at = filled[index]?.at;
  if (at === undefined) return undefined;
  // The forge puts a line of its own above our words, inside the same quotation.
  while (isQuoted(lines[at] ?? "") && isQuoted(lines[at - 1] ?? "")) at--;
  return { at, end: at, lead: "" };
}

/** The introduction begins with a date, after three words at most. Whatever stands before that was typed. */
function typedInFrontOf(lead: string): string | undefined {
  const isDatePhrase = (text: string): boolean =>
    /^(?:[^\s\d]+\s+){0,3}[^\s\d]*\d/.test(text) && YEAR.test(text) && text.split(/\s+/).length <= 16;
  const seam = [...lead.slice(0, 5000).matchAll(SEAM)].findLast(({ index }) =>
    isDatePhrase(lead.slice(index)),
  );
  if (seam) return lead.slice(0, seam.index);
  return lead.trim() === "" || isDatePhrase(lead) || /^[\p{L}\p{M}." ]{1,40}$/u.test(lead) ? "" : undefined;
}

/** What was typed under the old mail. Words in the middle of it mean nothing without the lines around them. */
function typedBelow(
  lines: string[],
  ours: OurText,
  { login, afterHeaders }: { login: string; afterHeaders?: boolean },
): string[] | undefined {
  const rest = withoutFooter(lines);
  if (isQuoted(lines.find(hasWords) ?? "")) {
    const end = rest.findLastIndex(isQuoted) + 1;
    const isInterleaved = rest.slice(0, end).some((line) => hasWords(line) && !isQuoted(line));
    return isInterleaved ? undefined : ["", ...rest.slice(end).filter((line) => line !== "—")];
  }
  // An old mail without `>` marks must be all ours, apart from a mail server's warning on top.
  const first = rest.findIndex((line) => ours.quotes(line));
  const checked = first < 0 ? [] : rest.slice(afterHeaders ? first : 0);
  return checked.every((line) => ours.holds(line) || line.includes(login)) ? [] : undefined;
}

/** The footer is wrapped at will, so it is taken to reach to the end of its paragraph. */
function withoutFooter(lines: string[]): string[] {
  let isInFooter = false;
  return lines.filter((line) => {
    isInFooter = FORGE_FOOTER.test(line) || (isInFooter && line !== "");
    return !isInFooter;
  });
}
