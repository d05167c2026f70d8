import type { Secret } from "./secretlint.ts";
import { SECRET_NAME } from "./suspect.ts";

const ENDS_IN_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, "i");

// A token may follow an escape such as \n or %20 inside text that was itself escaped.
const START = "(?<=^|[^A-Za-z0-9]|\\\\[nrt]|%[0-9A-F]{2})";
const QUOTE = `\\\\{0,7}["']`;
const BARE_VALUE = `(?<secret>[^\\s"'\`\\\\,;&<>(){}[\\]]+)`;

interface Pattern {
  kind: string;
  /** The group named `secret` is masked, or else the whole match. */
  regex: RegExp;
  accepts?: (value: string) => boolean;
}

const pattern = (kind: string, source: string, flags = "", accepts?: Pattern["accepts"]): Pattern => ({
  kind,
  regex: new RegExp(source, `gd${flags}`),
  accepts,
});

const isPlaceholder = (value: string): boolean =>
  /^(?:\[masked|[$%<{*~]|\.{0,2}\/[a-z.]+\/|x{3,}$|\.{3}|…|process\.env|os\.environ|secrets\.)/i.test(
    value,
  ) ||
  /^(?:true|false|null|none|undefined|redacted|required|string|password|token|secret)$/i.test(value) ||
  /^[A-Z]+(?:_[A-Z]+)+$/.test(value);

const isAssigned = (value: string): boolean => value.length >= 4 && !isPlaceholder(value);

/** Tells "token: 9f8a7b6c" from "token: expired", and from a reference, a date or a link after that word. */
const looksRandom = (value: string): boolean =>
  value.length >= 6 &&
  !isPlaceholder(value) &&
  /\d/.test(value) &&
  /[a-z]/i.test(value) &&
  !/#\d+\W?$|^\d{4}-\d\d-\d\d|^https?:/.test(value);

const looksLikeCredential = (value: string): boolean =>
  looksRandom(value) || /[a-z][A-Z].*[a-z][A-Z]/.test(value);

/** What secretlint misses: tokens of other lengths and makers, headers, and assignments. Each needs a match in suspect.ts. */
const PATTERNS: Pattern[] = [
  pattern(
    "private-key",
    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?=[^]{0,120}[A-Za-z0-9+/]{20})(?:[^]{0,16000}?-----END [A-Z ]{0,40}-----|[A-Za-z0-9+/=\\s\\\\]*)",
  ),
  pattern(
    "github-token",
    "(?:gh[pousr]|github_pat)_\\w{20,}(?:[\\w-]{0,2000}(?:\\.[\\w-]{10,}){2})?",
    "",
    (value) => /[A-Za-z0-9]{16}/.test(value),
  ),
  pattern("api-key", `${START}sk-(?:ant-|proj-|svcacct-|admin-|or-)[\\w-]{20,}`),
  pattern("api-key", `${START}sk-[A-Za-z0-9]{20,}`),
  pattern("stripe-key", `${START}[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`),
  pattern("google-key", `${START}AIza[\\w-]{35,}`),
  pattern("gitlab-token", `${START}glpat-[\\w-]{20,}`),
  pattern("hugging-face-token", `${START}hf_[A-Za-z0-9]{30,}`),
  pattern("jwt", `(?<=^|[^\\w-]|\\\\[nrt])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*`),
  pattern("credential", `bearer[ \\t]{1,8}(?<secret>[\\w.~+/-]{11,}[\\w+/-]=*)`, "i", looksLikeCredential),
  pattern(
    "credential",
    `authorization(?:${QUOTE})?: ?(?:${QUOTE})?(?:basic|token|bearer) (?<secret>[\\w.~+/=-]{8,})`,
    "i",
    isAssigned,
  ),
  pattern(
    "password",
    "://[^\\s/:@[]{0,256}:(?<secret>[^\\s/]{1,512})@(?=[\\w[])",
    "",
    (value) => !isPlaceholder(value),
  ),
  pattern("credential", "https?://(?<secret>[\\w-]{20,512})(?::x-oauth-basic)?@", "", looksRandom),
  pattern(
    "credential",
    `${SECRET_NAME}(?:${QUOTE})? ?[:=] ?${QUOTE}(?<secret>[^"'\\\\\\n]{1,512})${QUOTE}`,
    "i",
    isAssigned,
  ),
  pattern("credential", `${SECRET_NAME}=${BARE_VALUE}`, "i", isAssigned),
  pattern("credential", `${SECRET_NAME}(?<!://[\\w-]{0,60})(?: ?: ?| = ?)${BARE_VALUE}`, "i", looksRandom),
  pattern("credential", `--[a-z-]{0,30}${SECRET_NAME} (?:${QUOTE})?${BARE_VALUE}`, "i", looksRandom),
];

export function patternSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const { kind, regex, accepts } of PATTERNS) {
    for (const match of text.matchAll(regex)) {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
      if (accepts?.(text.slice(start, end)) !== false) found.push({ kind, start, end });
    }
  }
  return found;
}

/** Whether a whole value is a secret by the key, or the flag, that it stands under. */
export function isNamedSecret(name: string, value: string): boolean {
  if (!ENDS_IN_SECRET_NAME.test(name) || /\s/.test(value)) return false;
  return /pass/i.test(name) ? isAssigned(value) : looksRandom(value);
}
