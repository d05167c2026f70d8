import { UUID } from "../../base/uuid.ts";
import { hasMixedCase, looksRandom, noiseShare } from "./randomness.ts";
import type { Secret } from "./secret.ts";
import { isGenerated, isPlaceholder, isReference, isTechnicalTerm, looksPicked } from "./values.ts";

// Finds values by the name that stands before them, in code, config files, commands and prose.

const NAME = /pass|pw|secret|token|key|credential|auth|bearer/gi;
const REST_OF_WORD = "(?<=pass)(?:word|wd|phrase|code)|(?<=pw)d|(?<=credential)s|(?<=auth)orization";
/** As in secretKey and apiKeyProd, but not in author, keyboard, tokens or tokenizer. */
const GLUED_WORD = "(?<!auth|pass|key|pw)(?!s\\b|iz)[a-z]{1,12}|prod|dev|test|staging";
const SENTENCE_GOES_ON = '[.,;] | (?!(?:is|was|to|for|value)\\b)[a-z]{1,11}[.,]?(?:[ "]|$)';
/** Apart from NAME, because it takes milliseconds to compile and most runs never need it. */
const REST_OF_LABEL = new RegExp(
  `(?:${REST_OF_WORD})?(?:${GLUED_WORD})?(?:[_-][a-z\\d]{1,12}|\\d){0,4}(?![\\w-]|${SENTENCE_GOES_ON})`,
  "iy",
);

/** The next name of a secret that a value could follow. It is found in a record's raw JSON too. */
export function nextLabel(text: string, from = 0): { start: number; end: number } | undefined {
  for (let name = matchAt(NAME, text, from); name; name = NAME.exec(text)) {
    if (matchAt(REST_OF_LABEL, text, NAME.lastIndex)) {
      return { start: name.index, end: REST_OF_LABEL.lastIndex };
    }
  }
  return undefined;
}

const QUOTE = `\\\\{0,7}["'\`]`;
const BLANK = "[ \\t\\u00a0]";
const BREAK = `(?:\\s|\\\\{1,4}[nrt])`;
const CLOSER = `(?:${QUOTE})?\\]?[*_]{0,2}`;
/** What may stand between a name and its value. Each that fits is tried, until one leads to a secret. */
const LINKS: [Tie, RegExp][] = (
  [
    ["assigned", `${CLOSER}[:?+]?=(?![=>\\s])`],
    ["assigned", `>(?=[^<>\\s]{1,200}</)`],
    ["assigned", `(?:${QUOTE})?,?${BREAK}{1,40}(?:${QUOTE})?value(?:${QUOTE})?[:=]${BLANK}{0,8}`],
    ["assigned", `${QUOTE},${QUOTE}value${QUOTE}:`],
    [
      "labelled",
      `${CLOSER}(?:: ?&?[a-z]{3,6}(?= ?=)| string(?= =))?${BLANK}{0,40}(?::=|=>|[?!=]?==?|:(?!:|//)|：)(?:[*_]{1,2}(?=\\s))?${BLANK}{0,40}`,
    ],
    ["labelled", `${CLOSER}(?: for [\\w.@/ -]{1,40}?)? (?:is|was)(?: now| set to)?:? `],
    ["labelled", `${CLOSER} for [\\w.@/ -]{1,40}: `],
    ["near", `${QUOTE}, ?(?=${QUOTE})|\\((?=${QUOTE})`],
    ["near", `${CLOSER}(?:(?: to| \\|)?${BLANK}{1,40}|:${BREAK}{1,40})`],
  ] satisfies [Tie, string][]
).map(([tie, source]) => [tie, new RegExp(source, "iy")]);

const OPENING_QUOTE = new RegExp(`(?:\\[ ?|[bfr])?(${QUOTE})`, "y");
const SCHEME = /(?:basic|bearer|token|bot|apikey|api-key|key) {1,4}/iy;
/** A bare value ends at a blank or a closing quote, or where the next parameter or tag begins. */
const BARE = /(?:(?![&;,] ?[\w.-]{1,40}=|<\/|\)?\]\(|\\[nrt"']|["'](?![A-Za-z\d]))[^\s`]){1,4096}/y;
const JUDGED_LENGTH = 100;
const MAX_QUOTED = 4096;

function matchAt(regex: RegExp, text: string, at: number): RegExpExecArray | null {
  regex.lastIndex = at;
  return regex.exec(text);
}

const afterScheme = (text: string, at: number): number => at + (matchAt(SCHEME, text, at)?.[0].length ?? 0);

/** Leaves out the punctuation of the sentence or the code around a value. */
function withoutTail(value: string): string {
  const closers = /[([{]/.test(value) ? ".,;:" : ".,;:)]}";
  let end = value.length;
  while (end > 0 && closers.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

function quotedEnd(text: string, start: number, quote: string): number | undefined {
  const rest = text.slice(start, start + MAX_QUOTED);
  let at = rest.indexOf(quote);
  while (at > 0 && rest[at - 1] === "\\") at = rest.indexOf(quote, at + 1);
  return at < 0 || rest.lastIndexOf("\n", at) >= 0 ? undefined : start + at;
}

function secretAfter(text: string, name: string, from: number): Secret | undefined {
  const strength = strengthOf(name);
  if (!strength) return undefined;
  // The strictest separator is tried first, so a value that it found harmless is not tested again.
  let rejected = -1;
  for (const [linkTie, link] of LINKS) {
    // An id can end in "pw" or "key" by chance.
    if (!matchAt(link, text, from) || (linkTie === "near" && name.length > 16 && looksRandom(name))) continue;
    const opening = matchAt(OPENING_QUOTE, text, link.lastIndex);
    const start = afterScheme(text, link.lastIndex + (opening?.[0].length ?? 0));
    const closing = opening?.[1] ? quotedEnd(text, start, opening[1]) : undefined;
    const bareIn = (part: string): string => withoutTail(matchAt(BARE, part, 0)?.[0] ?? "");
    const head = text.slice(start, Math.min(closing ?? Infinity, start + JUDGED_LENGTH));
    const value = closing === undefined ? bareIn(head) : head;
    // Backticks hold code as often as a value.
    const quoted = closing !== undefined && opening?.[1] !== "`";
    if (start === rejected || !isSecretValue(value, strength, tieOf(linkTie, name, quoted), quoted)) {
      rejected = start;
      continue;
    }
    return {
      kind: "credential",
      start,
      end: closing ?? start + bareIn(text.slice(start)).length,
      certain: false,
    };
  }
  return undefined;
}

/** Quotes, a flag or the name of an environment variable show that this is no sentence. */
function tieOf(tie: Tie, name: string, quoted: boolean): Tie {
  if (tie === "near") return name.startsWith("--") ? "labelled" : tie;
  return quoted || /^[A-Z\d_]+_PASSWORD$/.test(name) ? "assigned" : tie;
}

/** The whole name that a label ends, with the word before it where that is part of it, as in "API key". */
function nameEndingAt(text: string, labelStart: number, end: number): string {
  const before = text.slice(Math.max(0, labelStart - 40), labelStart).replace(/\\[nrt]/g, "\n");
  const label = text.slice(labelStart, end);
  const start = /^(?:key|token)/i.test(label) ? /(?<![\w-])(?:\w+ |[\w-]*)$/ : /(?<![\w-])[\w-]*$/;
  return (start.exec(before)?.[0] ?? "") + label;
}

const TEST_NAME =
  /:? +(?:(?:Test|Benchmark|Example|Fuzz)[A-Z_]|test[_A-Z-]|\S{1,200}[._](?:test|spec|sh|py|go)\b)/y;

/** `PASS` as a test runner prints it, before the name of a test. */
function isTestVerdict(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 4), start);
  if (text.slice(start, end) !== "PASS" || /\w$/.test(before.replace(/\\[nt]$/, ""))) return false;
  return (before === "--- " && text[end] === ":") || matchAt(TEST_NAME, text, end) !== null;
}

export function namedSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (let label = nextLabel(text); label; ) {
    const { start, end } = label;
    // The user's name in a URL, as in x-access-token:…@host, and the kind in a mask.
    const isNoLabel = /:\/\/[\w-]*$|\[masked [\w-]*$/.test(text.slice(Math.max(0, start - 60), start));
    const secret =
      isNoLabel || isTestVerdict(text, start, end)
        ? undefined
        : secretAfter(text, nameEndingAt(text, start, end), end);
    if (secret) found.push(secret);
    label = nextLabel(text, secret?.end ?? end);
  }
  return found;
}

/** A whole string that is a secret by the key or the flag that it stands under. */
export function secretUnder(name: string, value: string): Secret | undefined {
  const strength = nextLabel(name) && !/\s\S+\s\S+\s/.test(name) ? strengthOf(name) : undefined;
  if (!strength) return undefined;
  const start = afterScheme(value, 0);
  return isSecretValue(value.slice(start, start + JUDGED_LENGTH), strength, "assigned", true)
    ? { kind: "credential", start, end: value.length, certain: false }
    : undefined;
}

/**
 * `password` and `secret`: a person may have picked the value, so it can be any text. `token`: a machine issued it.
 * `key`: the name has harmless uses too, so only a long random value counts.
 */
type Strength = "password" | "secret" | "token" | "key";

/** How a value is tied to its name: `name=value` or in quotes, `name: value`, or only by standing after it. */
type Tie = "assigned" | "labelled" | "near";

const STAGE = "(?: (?:prod|production|dev|development|staging|test|local|live|old|new|base|value|\\d+))*$";
const STRENGTHS: [Strength, RegExp][] = [
  ["password", new RegExp(`(?:pass(?:word|wd|phrase|code)|(?:\\w |^db|^pg|^ssh)(?:pass|pwd?)|^pwd)${STAGE}`)],
  ["secret", new RegExp(`secret(?: ?key)?${STAGE}`)],
  [
    "token",
    new RegExp(
      `(?:token|(?:api|access|private|account|auth|master|signing|encryption|license|app) ?key|credentials?|authorization|bearer|(?:^| )(?:pass|pw))${STAGE}`,
    ),
  ],
  ["key", /(?:^| )(?:key|auth|password|secret|token|apikey)(?: |$)/],
];
/** A name for something about a secret, or for a key or a token that opens nothing. */
const HARMLESS =
  /(?:(?:^| )(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|s3|map|row|host|ssh|gpg|dedupe?|lock|storage|site) key|(?:page|next|continuation|sync|cancellation) token|(?:first|second|third|one|single|render|tests?|must|should|will|to|all) pass| (?:id|ids|name|file|path|dir|url|uri|type|ref|arn|hash|sha|digest|fingerprint|length|count|limit|usage|ttl|prefix|version))$/;

/** As in Kubernetes and Helm, where such a setting holds the name of a secret that is kept elsewhere. */
const NAMES_ANOTHER =
  /(?:^| )(?:pull|existing|tls|cert|certificate|ca|registry|external|sealed|from) secret$/;

/** What a name says of its value, however it is spelt: DB_PASS, dbPass, --db-pass. */
function strengthOf(name: string): Strength | undefined {
  const words = name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])|([A-Za-z])(\d+$)/g, "$1$3 $2$4")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
  if (NAMES_ANOTHER.test(words)) return "key";
  return HARMLESS.test(words) ? undefined : STRENGTHS.find(([, regex]) => regex.test(words))?.[0];
}

const NAMES_A_SECRET = /passw|passphrase|pwd|secret|token/i;
/** As in password=db_password, and password: "Enter your password". */
const VARIABLE = /^[a-z]*(?:_[a-z]+|[A-Z][a-z]+)+$/;
const MESSAGE = /^[A-Z][a-z]*(?:,? [a-z]+)+[.:!?]?$/;
const SHORT_HASH = /^[0-9a-f]{7,12}$/;

/** Random letters that happen to be nearly pronounceable. */
const isOddlyCased = (value: string): boolean =>
  /^[A-Za-z]{12,}$/.test(value) &&
  hasMixedCase(value) &&
  !NAMES_A_SECRET.test(value) &&
  noiseShare(value) > 0.1;

/** Whether a value is a secret, given its name. `quoted` also holds for a whole string in a record. */
function isSecretValue(value: string, strength: Strength, tie: Tie, quoted: boolean): boolean {
  if (value.length < 4 || isPlaceholder(value)) return false;
  if (tie !== "assigned" && isTechnicalTerm(value)) return false;
  const isLiteralPassword = quoted && strength === "password" && !/^[.~]{0,2}\//.test(value);
  if (!isLiteralPassword && isReference(value)) return false;
  if (strength === "key") return isGenerated(value, tie === "near" ? 24 : 16) && !UUID.test(value);
  if (tie === "near") {
    return (
      isGenerated(value, strength === "password" ? 8 : 16) && !SHORT_HASH.test(value) && !UUID.test(value)
    );
  }
  if (strength !== "token" && tie === "assigned") {
    const isAbout = NAMES_A_SECRET.test(value) && (quoted ? MESSAGE : VARIABLE).test(value);
    return !isAbout && (strength === "password" || value.split(" ").length <= 4);
  }
  if (strength === "password") return looksPicked(value) || isOddlyCased(value);
  if (tie === "labelled" && SHORT_HASH.test(value)) return false;
  const hasLettersAndDigits = /^\S{6,}$/.test(value) && /[a-z]/i.test(value) && /\d/.test(value);
  return (
    isGenerated(value, 6) ||
    (tie === "assigned" && isOddlyCased(value)) ||
    (hasLettersAndDigits && (tie === "assigned" || noiseShare(value) > 0.1))
  );
}
