import { matchesOf, type Secret } from "./secret.ts";
import { isGenerated, isPlaceholder, isReference } from "./values.ts";

/** A secret that is known by its place: in an address, a command, a header or a block. */
interface Pattern {
  kind: string;
  /** Something that each match holds, also in a record's raw JSON. It ends in one of `@='-`, which are quick to find. */
  sign: string;
  /** The group named `secret` is masked, or else the whole match. */
  regex: RegExp;
  accepts?: (value: string) => boolean;
  isCertain?: (value: string) => boolean;
}

const isGiven = (value: string): boolean => value.length >= 3 && !isPlaceholder(value);
const isIssued = (value: string): boolean => isGenerated(value, 12) && !isPlaceholder(value);

const isInAddress = (value: string): boolean => !isPlaceholder(value) && !/^\$\{?\w+\}?\//.test(value);

const beforeFlag = (program: string): string => `(?:${program})[^|;]{0,500} -`;
const BEFORE_HOST = ":[^\\s@]{0,512}@";
/** An argument, quoted or bare. */
const ARGUMENT = `\\\\?["']?(?<secret>(?<=")[^"\\\\\\n]{1,200}|(?<=')[^'\\n]{1,200}|[^\\s"'\`\\\\]{1,200})`;

/** A program that takes a password after a flag which means something else to others. */
const passwordFlag = (program: string, flag: string): Pattern => ({
  kind: "password",
  sign: beforeFlag(program),
  regex: new RegExp(`\\b(?:${program})[^\\n|;&]{0,200}? (?:${flag})${ARGUMENT}`, "dg"),
  accepts: (value) => isGiven(value) && !value.startsWith("-"),
});

const PATTERNS: Pattern[] = [
  {
    kind: "private-key",
    sign: "PRIVATE KEY[A-Z ]{0,10}-",
    regex:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?=[\s\S]{0,120}[A-Za-z0-9+/]{20})(?:[\s\S]{0,16000}?-----END [A-Z ]{0,40}-----|[A-Za-z0-9+/=\s\\]*)/dg,
    isCertain: () => true,
  },
  {
    kind: "password",
    sign: BEFORE_HOST,
    // A port with a path or a query after it is no password, though an @ may follow. Nor is an image's tag before its digest.
    regex:
      /:\/\/[^\s/:@[]{0,256}:(?!\d{1,5}[/?#])(?<secret>[^\s/]{1,512}|[^\s@]{1,200})@(?=[\w[])(?!sha\d{3}:)/dg,
    accepts: isInAddress,
    isCertain: (value) => isGenerated(value, 12) && /^[A-Za-z\d][\w-]+$/.test(value),
  },
  {
    kind: "password",
    sign: BEFORE_HOST,
    // The user's name is a mail address. In git@host:22 and me@host:path no second @ follows.
    regex:
      /:\/\/[^\s/:@[]{1,128}@[\w.-]{1,128}:(?!\d{1,5}[/?#])(?<secret>[^\s/]{1,512}|[^\s@]{1,200})@(?=[\w[])(?!sha\d{3}:)/dg,
    accepts: isInAddress,
  },
  {
    kind: "credential",
    sign: BEFORE_HOST,
    regex: /https?:\/\/(?<secret>[\w-]{20,512})(?::(?:x-oauth-basic)?)?@/dg,
    accepts: isIssued,
  },
  {
    kind: "password",
    sign: BEFORE_HOST,
    regex: /(?<![\w.-])[\w.-]{1,64}:(?<secret>\S{1,200}?)@(?:tcp|unix)\(/dg,
    accepts: isGiven,
  },
  {
    kind: "password",
    sign: beforeFlag("curl"),
    regex:
      /\bcurl\b(?:[^\n|;]|\\\n){0,400}? (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,100}:(?<secret>[^\s"'`\\]{1,200})/dg,
    accepts: isGiven,
  },
  {
    kind: "credential",
    sign: beforeFlag("curl"),
    regex: /\bcurl\b[^\n|;]{0,400}? -u ["']?(?<secret>[\w-]{16,200}):(?![^\s"'])/dg,
    accepts: isIssued,
  },
  passwordFlag("mysql|mariadb", "-p"),
  passwordFlag("sshpass", "-p ?"),
  passwordFlag("(?:docker|podman|az|oc) login|mongosh|mongodump", "-p "),
  passwordFlag("redis-cli", "-a "),
  passwordFlag("sqlcmd", "-P "),
  passwordFlag("openssl", "-pass(?:in|out)? pass:"),
  {
    kind: "password",
    sign: " (?:by|password) '",
    regex:
      /\b(?:identified(?: with \w{1,40})? by|(?:with|encrypted|login) password) '(?<secret>[^'\n]{1,200})'/dgi,
    accepts: isGiven,
  },
  {
    kind: "credential",
    sign: "cookie[^\\n]{0,500}=",
    regex: /[\w.-]=(?<=[Cc]ookie\\?["']?[: ][^\n]{0,400})(?<secret>[\w%+/.:|=-]{16,})/dg,
    accepts: isIssued,
  },
  {
    kind: "credential",
    sign: "(?:sig|signature|sid|sessionid)=",
    regex:
      /(?:[?&](?:sig|(?:X-(?:Amz|Goog)-)?[Ss]ignature)|\bconnect\.sid|\bPHPSESSID|\bJSESSIONID)=(?<secret>[\w%+/.=-]{16,})/dg,
    accepts: (value) => isIssued(value) && !isReference(value),
  },
];

const SIGNS = [...new Set(PATTERNS.map(({ sign }) => sign))];
// A hyphen after a digit is in a date or a UUID, as most are.
export const PATTERN_SIGN = new RegExp(`[@='-](?<!\\d-)(?<=${SIGNS.join("|")})`, "i");

export function patternSecrets(text: string): Secret[] {
  if (!PATTERN_SIGN.test(text)) return [];
  return PATTERNS.flatMap(({ kind, regex, accepts, isCertain }) =>
    matchesOf(regex, text).flatMap((match) => {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
      const value = text.slice(start, end);
      return accepts?.(value) === false ? [] : [{ kind, start, end, certain: isCertain?.(value) ?? false }];
    }),
  );
}
