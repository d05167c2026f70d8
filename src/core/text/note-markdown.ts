import { oneLine } from "../base/text.ts";
import { code } from "./forge-markdown.ts";

// Comments on a forge make odd words harmless with code spans. That will not do here, since Obsidian's plug-ins run
// code spans, so this file uses backslashes.

/** Dataview runs a span that starts with = or $=. The others are looked for in the raw text. */
const ACTS_IN_CODE = /^\s*\$?=|<[%!]|%%|\[\[|\^sl-/;
/** Only at the start of a word: a URL would swallow the opening backtick and bare what follows. */
const CODE_SPAN = /((?<=(?:^|\s)[("'“‘]{0,3})`[^`]+`(?!`))/;
const MARKUP = new RegExp(
  [
    /[`*[]/,
    /\\(?=[!-/:-@[-`{-~]|$)/,
    /&(?=#?\w+;)/,
    /(?<![\p{L}\p{N}])[#_]|_(?![\p{L}\p{N}])/u,
    /(?<!\S)\^/,
    // Maths and strike-through can end only after a non-space.
    /(?<=\S)[$~]/,
    /(?<=%)%|(?<==)=|(?<=:):/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);
const BLOCK_START = /^(?:\d+(?=[.)](?:\s|$))|(?=[>|:=]|[-+](?![\p{L}\p{N}])|-\p{Pd}))/u;

/** A lone surrogate would not read back from the disk as it was written. */
const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, "\uFFFD");

function escapeWords(text: string): string {
  return (
    text
      .replace(MARKUP, "\\$&")
      // Templater also reads the rendered page, where an escape is gone.
      .replaceAll("<%", "<&NoBreak;%")
      .replace(/<(?! )/g, "&lt;")
  );
}

function escapeLine(line: string): string {
  return wellFormed(line)
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 1 && !ACTS_IN_CODE.test(part.slice(1)) ? part : escapeWords(part)))
    .join("")
    .replace(BLOCK_START, "$&\\");
}

/** Record text on one line, with only those characters escaped that could act. It must follow a space. */
export function inline(text: string): string {
  return escapeLine(oneLine(text));
}

/** A path or a command. */
export function literal(text: string): string {
  return ACTS_IN_CODE.test(oneLine(text)) ? inline(text) : code(wellFormed(text));
}

/** Record text with its lines and spacing. Indentation becomes no-break spaces, which start no code block. */
export function verbatim(text: string): string[] {
  return text
    .replace(/[^\P{Cc}\t\r\n]|[\u202A-\u202E\u2066-\u2069]/gu, " ")
    .trimEnd()
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => {
      const words = line.trim();
      const indent = line.slice(0, line.indexOf(words)).replaceAll("\t", "    ");
      return "\u00A0".repeat(indent.length) + escapeLine(words);
    });
}

/** For front matter, which has no escapes: an invisible word joiner parts a link or a Templater command. */
export function property(text: string): string {
  return wellFormed(oneLine(text)).replace(/<(?=%)|\[(?=\[)|\](?=\()/g, "$&\u2060");
}
