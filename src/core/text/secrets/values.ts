import { hasMixedCase, looksRandom, noiseShare } from "./randomness.ts";

// Judges a value that stands where a secret could. All tests here see a bounded start of the value.

const LITERAL =
  /^(?:true|false|yes|null|nil|none|undefined|unset|empty|redacted|hidden|required|optional|str|string|bool|boolean|password|token|secret|bearer|basic|await|include|same-origin)$/i;
const STAND_IN =
  /^(?:\[masked|\$[{(]|\{\{|[#%]\{|%\(|%[sd]$|%\w+%$|<[^<>]*>|<[\w -]+$|<<|\[[\w -]+\]$|\{[\w.]*\}|[*x•.…_-]+$|.{0,16}(?:\.{3}|…|\*{3}|x{4})$|(?:your|my|some)[_ -][a-z_ -]+$|op:\/\/|vault:|arn:|ENC\[)/i;
const UPPER_SNAKE = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;

const readsAsWords = (value: string): boolean => noiseShare(value) < 0.3;

/** Stands for a secret, and is none: a variable, a template, a mask or a literal. */
export function isPlaceholder(value: string): boolean {
  const variable = /^\$(?:env:)?([A-Za-z_]\w*|\d$)(?:$|[/:.@-])/.exec(value)?.[1];
  if (variable) {
    return (
      variable.length < 6 ||
      /pass|secret|token/i.test(variable) ||
      noiseShare(variable) < 0.1 ||
      (variable.includes("_") && readsAsWords(variable))
    );
  }
  return STAND_IN.test(value) || LITERAL.test(value) || (UPPER_SNAKE.test(value) && readsAsWords(value));
}

const TECHNICAL_TERM =
  /^(?:(?:oauth|saml|openid|oidc|fido|ntlmv?|kerberos|base|sha|md|aes|rsa|[hrep]s|pbkdf|pkcs|argon|blake|chacha|ed|x|utf|tls|ipv|http|u?int|varchar)-?\d{1,5}(?:\.\d)?(?:id|[abdis])?|auth0|1password|2fa|k8s|u2f)(?:-[a-z]{2,10})?$/i;

/** The name of a protocol, an algorithm or an encoding. Its digits make it look like a password. */
export const isTechnicalTerm = (value: string): boolean => TECHNICAL_TERM.test(value);

const LINK_ISSUE_DATE_OR_FLAG = /^https?:\/\/|^[\w./-]*#\d+$|^\d{4}-\d\d-\d\d|^[A-Z]:\\|^--?[a-z-]+$/;
const PATH = /^(?:[.~]{0,2}\/[\w.@/-]+|[\w.-]+(?:\/[\w.-]+)+)(?::\d+)*$/;
const MEMBER = "(?:(?:\\??\\.|::|->)[A-Za-z_][\\w$]*)";
/** The name at the start of a call, an index or a type, or a whole chain of members. */
const EXPRESSION = new RegExp(`^[&*!@]?[A-Za-z_][\\w$]*(?:${MEMBER}*(?=[([<])|${MEMBER}+!?$)`);

/** Says where something is: a path, a link, an issue, a date, or an expression in code. */
export function isReference(value: string): boolean {
  if (LINK_ISSUE_DATE_OR_FLAG.test(value)) return true;
  if (PATH.test(value)) return /^(?:~|\.\.?|\/[a-z]{3,})\//.test(value) || readsAsWords(value);
  if (/^[\w$.]+\((?:["']|\)$|$)/.test(value)) return true;
  const name = EXPRESSION.exec(value)?.[0] ?? "";
  return name.length > 2 && readsAsWords(name) && !isGenerated(value.slice(name.length + 1), 12);
}

/** What a machine issues: random, and long enough not to be a short commit hash or a model's name. */
export function isGenerated(value: string, length: number): boolean {
  if (value.length < length || /\s/.test(value)) return false;
  return looksRandom(value) && (/\d/.test(value) || hasMixedCase(value) || value.length >= 16);
}

/** What a person picks as a password, as against the next word of a sentence. */
export function looksPicked(value: string): boolean {
  const isMixed = /[a-z]/i.test(value) && /\d|[!@#$%^&*+]./.test(value);
  return (
    value.length >= 6 && (isMixed || isGenerated(value, 8) || /^\d+$|^[a-z]+(?:-[a-z]+){3,}$/.test(value))
  );
}
