import { oneLine } from "../../base/text.ts";

// An agent writes Markdown, full of paths, hashes and code. A person who reads it aloud passes over those.

/** A quote may be cut before its block ends. */
const FENCED_CODE = /^ *(```|~~~)[^`\n]*\n[^]*?(?:^ *\1.*|(?![^]))|```[^]*?(?:```|(?![^]))/gm;
const RULE_OR_TABLE_RULE = /^[-*_=|: ]{3,}$/gm;
const LINE_MARKS = /^[ \t]*(?:(?:#{1,6}|[-*+•>]) +)+/gm;
const ENDS_A_CLAUSE = /[.?!:;,…。？！][*_`"'”)]*$/;

/** Markdown without its blocks of code, rules, and the marks of headings, lists and tables. What was a line of its own ends as a sentence. */
export function withoutLayout(markdown: string): string {
  const lines = markdown.replace(FENCED_CODE, "").replace(RULE_OR_TABLE_RULE, "").trim().split(/\r?\n/);
  return lines
    .map((line, at) => {
      const words = line
        .replace(LINE_MARKS, "")
        .trim()
        .replace(/^\|(.*?)\|?$/, (_, cells: string) => cells.trim().replace(/ *\| */g, ", "));
      const next = lines[at + 1];
      // A sentence that was only wrapped goes on in lower case.
      const goesOn = next === undefined || /^\s*\p{Ll}/u.test(next);
      return !words || goesOn || ENDS_A_CLAUSE.test(words) ? words : `${words}.`;
    })
    .join("\n");
}

/** With the command on its first line, up to its closing word or the end of the quote. */
const HERE_DOCUMENT = /^.*?<<-? ?(?:(["'])(\w+)\1|([A-Z][A-Z_]+)\b)[^]*?(?:\s\2\3\b(?:\s*\)"?)?|(?![^]))/gm;
const CODE_SPAN = /`([^`\n]+)`/g;
const MAX_SPOKEN_CODE = 60;
const PATH_LIKE = /(?<![\w.~@/\\-])(?:[A-Z]:)?[\w.~@*-]*(?:[/\\][\w.@*-]+)+[/\\]?(?::\d+(?:[:-]\d+)?)?/g;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/.source;
/** Digits alone are a number, and letters alone a word such as "defaced". */
const HASH = /(?:[\w.-]+\/[\w.-]+@[0-9a-f]{7,64}|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64})/.source;
const IDENTIFIER = new RegExp(`(?: (?:as|at|in))? ?(?<![\\w/.-])(?:${UUID}|${HASH})(?![\\w/-])`, "gi");

/** The text as a person would read it aloud, on one line. */
export function speakable(markdown: string): string {
  const prose = markdown.replace(FENCED_CODE, "").replace(CODE_SPAN, (_, code: string) => spokenCode(code));
  return oneLine(
    withoutLayout(prose.includes("<<") ? prose.replace(HERE_DOCUMENT, "") : prose)
      .replace(/!?\[([^\]\n]*)\]\([^)\s]*\)/g, "$1")
      .replace(/\bhttps?:\/\/([^\s/]+)(?:\S*[^\s.,;:!?)])?/g, "$1")
      .replace(/<\/?[a-z][\w-]*>/g, " ")
      .replace(/ \([0-9a-f]{7,64}\)/g, "")
      .replace(IDENTIFIER, "")
      .replace(PATH_LIKE, (path) => (isPath(path) ? fileName(path) : path))
      .replace(/(?<![A-Z])#(?=\d)|(?<=PR)#(?=\d)/g, " number ")
      .replace(/\[[ x]\] |\*\*|~~|`|(?<!\S)#{2,6}(?= )/g, "")
      .replace(/(?<![\w*])\*(\S[^*\n]*)\*/g, "$1")
      .replaceAll("[…]", "…")
      .replace(/ (?:\||>|<-|[-=]>)(?= )/g, ",")
      .replaceAll("_", " ")
      .replace(/\([\s,]*\)/g, ""),
  )
    .replace(/ (?=[.,;:?!](?: |$))|(?<=\() /g, "")
    .replace(/^[.,;:] ?/, "");
}

function spokenCode(code: string): string {
  // Between backticks, two slashes make a path and never a choice of words.
  if (/^[\w.~@*-]*(?:\/[\w.@*-]+){2,}\/?$/.test(code)) return fileName(code);
  const words = code.replace(PATH_LIKE, (path) => (isPath(path) ? fileName(path) : path));
  return words.length > MAX_SPOKEN_CODE || /[|&$<>;{}\\]/.test(words) ? "some code" : words;
}

/** Not "and/or", a date or `owner/repo`. */
function isPath(text: string): boolean {
  return /^(?:[A-Z]:|~|\.\w*\.?)?[/\\]|[/\\]$|\.[a-z]\w{0,4}(?::[\d:-]+)?\.?$|(?:[/\\]\D[^/\\]*){3}/.test(
    text,
  );
}

function fileName(path: string): string {
  const name = path.split(/[/\\]/).findLast((part) => /\w/.test(part)) ?? "";
  return name.replace(/:[\d:-]+$/, "");
}
