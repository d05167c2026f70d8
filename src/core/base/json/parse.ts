import { type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from "jsonc-parser";
import type { Problem } from "../finding.ts";
import { decode } from "./decode.ts";
import { exactNumber } from "./numbers.ts";
import { positionAt } from "./positions.ts";
import { type Json, type Path } from "./value.ts";

export const MAX_BYTES = 1024 * 1024;
const MAX_DEPTH = 64;

interface Parsed {
  /** The text that the problems' places refer to. */
  text: string;
  /** Absent when the text cannot be read as JSON at all. */
  value?: Json;
  problems: Problem[];
}

/** JSON as it must rest in the ledger: UTF-8, with at most a byte-order mark and CRLF. */
export function parseStrict(bytes: Uint8Array): Parsed {
  return parseBytes(bytes, (text, encoding) => {
    if (encoding !== "utf-8") {
      return { text, problems: [invalidJson(0, "The file is UTF-16.", `Save it as UTF-8, ${RUN_FIX}.`)] };
    }
    return parseFast(text) ?? parseWithPlaces(text, false);
  });
}

/** JSON as people and agents hand it over: also UTF-16, comments, trailing commas and a Markdown fence. */
export function parseForgiving(bytes: Uint8Array): Parsed {
  return parseBytes(bytes, (text) => parseFast(text) ?? parseWithPlaces(blankFence(text), true));
}

export function hasComments(text: string): boolean {
  return stripComments(text) !== text;
}

function parseBytes(bytes: Uint8Array, parse: (text: string, encoding: string) => Parsed): Parsed {
  if (bytes.length > MAX_BYTES) {
    const hint = "Shorten it: keep long logs elsewhere and name their path.";
    return { text: "", problems: [{ rule: "too-large", message: "The file is over 1 MB.", hint }] };
  }
  const { text, encoding, badOffset } = decode(bytes);
  if (badOffset === undefined && !text.includes("\0")) return parse(text, encoding);
  const message = "The file is not UTF-8 text: it is binary, or in another encoding such as Windows-1252.";
  return { text, problems: [invalidJson(badOffset ?? 0, message, "Save it as UTF-8.")] };
}

/** JSON.parse hides repeated keys and rounds long numbers, so it is trusted only when neither can be there. */
function parseFast(text: string): Parsed | undefined {
  try {
    const value = JSON.parse(text) as Json;
    return countKeys(value, 1) === countColons(text) ? { text, value, problems: [] } : undefined;
  } catch {
    return undefined;
  }
}

/** Counts the colons that follow a double quote. Each key has one, so a repeated key makes this exceed the parsed keys. */
function countColons(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) <= 32) before--;
    if (text[before] === '"') count++;
  }
  return count;
}

/** NaN for a value that is too deep, or holds a number that may have been rounded. */
function countKeys(value: Json | undefined, depth: number): number {
  if (typeof value === "number") return Number.isSafeInteger(value) ? 0 : Number.NaN;
  if (typeof value !== "object" || value === null) return 0;
  if (depth > MAX_DEPTH) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item, depth + 1);
  else for (const key in value) count += 1 + countKeys(value[key], depth + 1);
  return count;
}

function parseWithPlaces(text: string, forgiving: boolean): Parsed {
  const errors: ParseError[] = [];
  const problems: Problem[] = [];
  try {
    const root = parseTree(text, errors, { disallowComments: !forgiving, allowTrailingComma: forgiving });
    if (errors[0]) return { text, problems: [syntaxProblem(text, errors[0])] };
    return { text, value: root && toValue(root, [], { text, problems }), problems };
  } catch (error) {
    // Thrown by toValue at the limit, and by the parser's own stack far beyond it.
    if (!(error instanceof RangeError)) throw error;
    const message = `The JSON is nested deeper than ${MAX_DEPTH} levels.`;
    const offset = typeof error.cause === "number" ? error.cause : 0;
    return { text, problems: [{ rule: "too-large", offset, message, hint: "Flatten it." }] };
  }
}

function toValue(node: Node, path: Path, source: Pick<Parsed, "text" | "problems">): Json {
  if (node.type === "number") return exactNumber(source.text.slice(node.offset, node.offset + node.length));
  if (!node.children) return node.value as Json;
  if (path.length >= MAX_DEPTH) throw new RangeError("too deep", { cause: node.offset });
  if (node.type === "array") {
    return node.children.map((item, index) => toValue(item, [...path, index], source));
  }
  const firstAt = new Map<string, number>();
  const entries = node.children.map(({ offset, children: [name, item] = [] }) => {
    const key = String(name?.value);
    const first = firstAt.get(key);
    if (first === undefined) firstAt.set(key, offset);
    else if (source.problems.length < 20) {
      source.problems.push(repeatedKey([...path, key], positionAt(source.text, first).line, offset));
    }
    return [key, item ? toValue(item, [...path, key], source) : null] as const;
  });
  return Object.fromEntries(entries);
}

function repeatedKey(path: Path, firstLine: number, textOffset: number): Problem {
  return {
    rule: "duplicate-key",
    path,
    textOffset,
    message: `The key "${path.at(-1)}" stands twice in one object, first on line ${firstLine}.`,
    hint: "Join the two values under one key.",
  };
}

/** Overwrites the fence with spaces, so that lines and columns stay those of the user's file. */
function blankFence(text: string): string {
  const start = text.length - text.trimStart().length;
  const opening = /^(`{3,}|~{3,})[^\r\n{]*/.exec(text.slice(start));
  const body = text.trimEnd();
  if (!opening?.[1] || !body.endsWith(opening[1])) return text;
  const from = start + opening[0].length;
  return text.slice(0, start) + " ".repeat(opening[0].length) + body.slice(from, -opening[1].length);
}

export const RUN_FIX = "or run `sessledger check --fix`";

const SYNTAX_REMEDIES: Record<string, [cause: string, hint: string]> = {
  CommaExpected: ["A comma is missing", "Put a comma after the value before this one."],
  ColonExpected: ["A colon is missing after the key", 'Write "key": value.'],
  ValueExpected: ["A value is missing", 'Write a value, such as "text" or null.'],
  PropertyNameExpected: ["A key is missing", 'Write "key": value.'],
  CloseBraceExpected: ["The text ends before its closing }", "Add the missing }. Was the file cut short?"],
  CloseBracketExpected: ["The text ends before its closing ]", "Add the missing ]. Was the file cut short?"],
  EndOfFileExpected: ["More text follows the JSON", "Keep one JSON object in the file, and nothing else."],
  UnexpectedEndOfString: [
    "A string is not closed on its line",
    'Add the closing ", and write a line break as \\n.',
  ],
  InvalidEscapeCharacter: ["A string holds an unknown escape", "Write a backslash as \\\\."],
  InvalidUnicode: ["A \\u escape needs four hex digits", "Write a backslash as \\\\."],
  InvalidCharacter: ["A string holds a raw tab or control character", "Write a tab as \\t."],
  InvalidCommentToken: ["JSON allows no comments", `Delete the comment, ${RUN_FIX}.`],
};

function invalidJson(offset: number, message: string, hint: string): Problem {
  return { rule: "invalid-json", offset, message, hint };
}

/** Names the cause of a syntax error. It never quotes the text, which may hold a secret. */
function syntaxProblem(text: string, { error, offset }: ParseError): Problem {
  const marker = /^(?:<{7}|>{7})(?: |$)/m.exec(text);
  if (marker) {
    return invalidJson(
      marker.index,
      "The file holds git conflict markers.",
      "Keep the lines that you want, and delete the <<<<<<<, ======= and >>>>>>> lines.",
    );
  }
  if (text.trim() === "") return invalidJson(0, "The file is empty.", "Write a JSON object in it.");
  const found = text.charAt(offset);
  const before = text.slice(0, offset).trimEnd();
  if (/[\]}]/.test(found) && before.endsWith(",")) {
    return invalidJson(before.length - 1, "JSON allows no trailing comma.", `Delete the comma, ${RUN_FIX}.`);
  }
  if (/^[+-]?(?:NaN|Infinity)/.test(text.slice(offset, offset + 9))) {
    return invalidJson(offset, "NaN and Infinity are not JSON.", "Write a number, or null.");
  }
  const [cause, hint] = SYNTAX_REMEDIES[printParseErrorCode(error)] ?? strayCharacter(found);
  return invalidJson(offset, `${cause}.`, hint);
}

function strayCharacter(found: string): [cause: string, hint: string] {
  if (/[`~]/.test(found)) {
    return ["A Markdown fence stands around the JSON", `Delete the fence lines, ${RUN_FIX}.`];
  }
  if (/['‘’“”„]/.test(found)) {
    return ["Single or curly quotes are not JSON", 'Use straight double quotes: ".'];
  }
  if (/[\p{Z}\p{C}]/u.test(found)) {
    const code = found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return [
      `An invisible character, U+${code}, stands outside a string`,
      "Delete it, or type a plain space.",
    ];
  }
  return [
    "This is not a JSON value",
    "Put keys and text in double quotes; write true, false and null in lower case.",
  ];
}
