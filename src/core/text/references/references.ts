import { isRepoName } from "./repo-name.ts";

export interface BareReference {
  /** As written: `#12`, `PR#12` or `GH-12`. */
  text: string;
  offset: number;
  /** The word glued to the front of the `#`, if any. */
  prefix: string;
  number: string;
}

interface References {
  bare: BareReference[];
  /** `owner/repo#n`, each once, in its first spelling. */
  issues: string[];
}

export const MAY_HOLD_REFERENCE = /#[1-9]|gh-[1-9]|\/(?:issues|pulls?)\/[1-9]/i;
const URL_SOURCE =
  '\\b(?:[a-z][a-z0-9+.-]{0,20}://|www\\.|(?:file|turn|mailto):(?=[^\\s#]))(?:\\[masked [\\w-]{1,30}\\]|[^\\s<>"`()\\]]|\\([^\\s()]{0,200}\\)){1,4096}';
const TOKENS = new RegExp(
  `(${URL_SOURCE})|&#\\d+;|\\]\\(#[^\\s)]{0,200}\\)|(#|\\bgh-)([1-9]\\d*)(?!\\w)`,
  "gi",
);
const ISSUE_URL =
  /^(?:https?:\/\/)?(?:www\.|redirect\.)?([^/]+)\/([^/]+\/[^/]+)\/(?:issues|pulls?)\/([1-9]\d*)(?!\w)/i;

export function issueKey(issue: string): string {
  return issue.toLowerCase();
}

/** `forgeHost` is a second host, beside github.com, whose issue URLs are references. */
export function scanReferences(source: string, forgeHost?: string): References {
  const bare: BareReference[] = [];
  if (!MAY_HOLD_REFERENCE.test(source)) return { bare, issues: [] };
  // Most often the text is one reference and nothing else.
  if (/^\w[\w-]{0,38}\/\w[\w-]{0,99}#[1-9]\d*$/.test(source) && !/gh-/i.test(source)) {
    return { bare, issues: [source] };
  }
  const issues = new Map<string, string>();
  const addIssue = (issue: string): void =>
    void issues.set(issueKey(issue), issues.get(issueKey(issue)) ?? issue);
  const text = blankCode(source);
  let previousEnd = 0;
  // Not matchAll, which copies the expression each time.
  TOKENS.lastIndex = 0;
  for (let match = TOKENS.exec(text); match; match = TOKENS.exec(text)) {
    const { 0: token, 1: url, 2: sign, 3: number, index } = match;
    const before = sign === "#" ? pathBefore(text, previousEnd, index) : "";
    previousEnd = index + token.length;
    if (url) {
      const [, host = "", repo, issue] = ISSUE_URL.exec(url) ?? [];
      if (["github.com", forgeHost].includes(host.toLowerCase()) && isRepoName(repo)) {
        addIssue(`${repo}#${issue}`);
      }
    } else if (isRepoName(before)) {
      addIssue(before + token);
    } else if (number && !isPathOrLanguage(before)) {
      const prefix = before === "" || /[./-]$/.test(before) ? "" : before;
      bare.push({ text: prefix + token, offset: index - prefix.length, prefix, number });
    }
  }
  return { bare, issues: [...issues.values()] };
}

function isPathOrLanguage(before: string): boolean {
  return (before.includes("/") && !before.endsWith("/")) || /(?:^|-)[CF]$/i.test(before);
}

function pathBefore(text: string, floor: number, end: number): string {
  let start = end;
  while (start > floor && /[\w./-]/.test(text.charAt(start - 1))) start--;
  const path = text.slice(start, end);
  // Dashes and an ellipsis are prose. So is the slash in "a/b#1/c/d#2".
  return path.replace(start === floor && floor > 0 ? /^[./-]+/ : /^(?:-+|[\w-]*\.{2,}(?![./]))/, "");
}

export function blankCode(text: string): string {
  let blanked = "";
  for (const [start, end] of codeSpans(text)) {
    blanked += text.slice(blanked.length, start) + " ".repeat(end - start);
  }
  return blanked + text.slice(blanked.length);
}

export function replaceBare(text: string, replacement: (bare: BareReference) => string | undefined): string {
  let replaced = "";
  let from = 0;
  for (const bare of scanReferences(text).bare) {
    replaced += text.slice(from, bare.offset) + (replacement(bare) ?? bare.text);
    from = bare.offset + bare.text.length;
  }
  return replaced + text.slice(from);
}

/** For text that the tool copies into prose, which must never make a record unwritable. */
export function quoteBareReferences(text: string): string {
  // A stray backtick would pair with the new ones, and leave the reference outside.
  for (const source of [text, text.replaceAll("`", "'")]) {
    const quoted = replaceBare(source, (bare) => `\`${bare.text}\``);
    if (scanReferences(quoted).bare.length === 0) return quoted;
  }
  return `\`${text.replaceAll("`", "'").replace(/\s+/g, " ")}\``;
}

/** For a conversation's words that the tool copies into prose: they must make no back-link either. */
export function quoteAllReferences(text: string): string {
  if (!MAY_HOLD_REFERENCE.test(text)) return text;
  const quoted = text
    .replaceAll("`", "'")
    .replace(/\S+/g, (word) => (MAY_HOLD_REFERENCE.test(word) ? `\`${word}\`` : word));
  return quoteBareReferences(quoted);
}

/** The reference in `repo`, unless it could as well be a colour or another repository's. */
export function qualify({ prefix, number }: BareReference, repo: string): string | undefined {
  if (number.length >= 6) return undefined;
  if (prefix === "" || repo.toLowerCase().endsWith(`/${prefix.toLowerCase()}`)) return `${repo}#${number}`;
  return isWordForIssue(prefix) ? `${prefix} ${repo}#${number}` : undefined;
}

/** As in `PR#12`, where `app#12` names a repository. */
export const isWordForIssue = (prefix: string): boolean => /^(?:pr|mr|pull|issue|bug)s?$/i.test(prefix);

type Range = [start: number, end: number];

/** Markdown code spans and fences, in linear time: a run of backticks pairs with the next run of its length. */
function codeSpans(text: string): Range[] {
  if (!text.includes("`")) return [];
  const marks = [...text.matchAll(/`+|\n[ \t\r]*\n/g)];
  const partners = new Map<number, number>();
  const nextOfLength = new Map<number, number>();
  for (let at = marks.length - 1; at >= 0; at--) {
    const mark = marks[at]?.[0] ?? "";
    if (mark.startsWith("\n")) {
      // Only a fence reaches across a blank line.
      nextOfLength.delete(1);
      nextOfLength.delete(2);
      continue;
    }
    const partner = nextOfLength.get(mark.length);
    if (partner !== undefined) partners.set(at, partner);
    nextOfLength.set(mark.length, at);
  }
  const spans: Range[] = [];
  for (let at = 0; at < marks.length; at++) {
    const partner = partners.get(at);
    const [opening, closing] = [marks[at], marks[partner ?? -1]];
    if (partner === undefined || !opening || !closing) continue;
    spans.push([opening.index, closing.index + closing[0].length]);
    at = partner;
  }
  return spans;
}
