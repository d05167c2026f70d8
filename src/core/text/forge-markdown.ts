import { oneLine, shorten } from "../base/text.ts";
import { maskText } from "./secrets/mask.ts";

/** GitHub refuses a body over 65,536 characters. */
export const MAX_BODY = 59_000;

const PLAIN_WORD = /^[\p{L}\p{N}\p{M}\p{Extended_Pictographic}(),.;:?!'"’“”…—–%/+=-]+$/u;
const LINKS_BY_ITSELF = /:\S|www\.|gh-\d|[0-9a-f]{7}/i;
/** The text's own code span may hold blanks, and stays one piece. */
const WORD_OR_SPAN = /[("']?`[^` ][^`]{0,200}`[^` ]*(?= |$)|[^ ]+/g;
const STARTS_A_BLOCK = /^(?:[-+=]+|\d+[.)])$/;

/** A code span is the one thing that stops links, mentions and markup. A backslash or an entity does not. */
export const code = (text: string): string => spanOf(oneLine(maskText(text)) || " ");

const longestRun = (text: string, mark: string): number =>
  (text.match(new RegExp(`${mark}+`, "g")) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

function spanOf(line: string): string {
  const longest = longestRun(line, "`");
  const [fence, pad] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + pad + line + pad + fence;
}

/** Record text for a comment: ordinary words stay prose, and any other word goes into a code span. */
export function prose(text: string, length = 200): string {
  const line = shorten(oneLine(maskText(text.slice(0, 20_000))), length);
  return (line.match(WORD_OR_SPAN) ?? [""])
    .map((word, index) => {
      const isPlain =
        PLAIN_WORD.test(word) && !LINKS_BY_ITSELF.test(word) && !(index === 0 && STARTS_A_BLOCK.test(word));
      return isPlain ? word : code(word.replace(/^([("']?)`([^`]+)`([^`]*)$/, "$1$2$3"));
    })
    .join(" ");
}

/** A text of several lines as a quotation, each line as `prose`. */
export const proseLines = (text: string): string => quotation(text, (line) => prose(line, Infinity));

/** A text with every character as it is. Code spans wrap on a phone, where a block would hide the end of a long line. */
export const verbatim = (text: string): string => quotation(text, (line) => spanOf(maskText(line)));

const MAX_QUOTATION = 36_000;

function quotation(text: string, render: (line: string) => string): string {
  const lines = text.split(/\r\n?|\n/);
  const quoted = lines.map((line) => (line.trim() ? `> ${render(line)}  ` : ">")).join("\n");
  if (quoted.length <= MAX_QUOTATION) return quoted;
  // Markup for each line or word can make a text several times as long, and a block adds next to nothing.
  const [fence = ""] = ["`", "~"]
    .map((mark) => mark.repeat(Math.max(2, longestRun(text, mark)) + 1))
    .sort((a, b) => a.length - b.length);
  return [fence, maskText(lines.join("\n")), fence].join("\n");
}

export const mentions = (logins: readonly string[]): string => logins.map((login) => `@${login}`).join(" ");

/** Where a ledger's files can be seen on the web. */
export interface LedgerSite {
  server: string;
  repo: string;
  /** A branch or a commit. */
  ref: string;
  /** The ledger's folder inside the repository: empty, or ending in a slash. */
  prefix: string;
}

export function fileUrl({ server, repo, ref, prefix }: LedgerSite, path: string): string {
  const escaped = `${ref}/${prefix}${path}`.split("/").map(encodeURIComponent).join("/");
  return `${server}/${repo}/blob/${escaped.replaceAll("(", "%28").replaceAll(")", "%29")}`;
}

export function fileLink(site: LedgerSite, path: string, label: string): string {
  return `[${code(label)}](${fileUrl(site, path)})`;
}

/** Names an issue without leaving a back-reference on it. */
export function quietIssueLink({ server }: LedgerSite, issue: string): string {
  const url = `https://redirect.github.com/${issue.replace("#", "/issues/")}`;
  return server === "https://github.com" ? `[${code(issue)}](${url})` : code(issue);
}

/** As many whole blocks as fit in `room` characters, and a line that counts the rest. */
export function blocksThatFit(blocks: string[], room: number): string[] {
  let used = 0;
  const shown = blocks.filter((block) => (used += block.length + 1) <= room);
  return shown.length === blocks.length ? blocks : [...shown, `- and ${blocks.length - shown.length} more`];
}

export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `### ${heading}`, "", ...lines] : [];
}
