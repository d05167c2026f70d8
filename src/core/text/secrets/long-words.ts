import { UUID_SOURCE } from "../../base/uuid.ts";
import { hasMixedCase, looksRandom, noiseInLongWord } from "./randomness.ts";
import { matchesOf, RANDOM_WORD, type Secret } from "./secret.ts";

const TOKEN_LENGTH = 20;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w+-]/.test(String.fromCharCode(code))),
);
const HASH_OR_UUID = new RegExp(`^(?:[0-9a-f]+|${UUID_SOURCE})$`);
/** How agents, model APIs and payment APIs begin the ids of their objects. */
const ID_PREFIX =
  "(?:ses|session|msg|prt|toolu|srvtoolu|call|req|resp|rs|fc|run|step|thread|asst|chatcmpl|cmpl|file|batch|msgbatch|org|proj|user|acct|cus|sub|evt|price|prod|pi|ch|dpl|prj|team|id)[_-]";
const PREFIXED_ID = new RegExp(`^${ID_PREFIX}(?:(?:vrtx|bdrk)_)?[A-Za-z0-9]+$`);

/**
 * Whether the text holds a word that could be any maker's token: long, generated, and neither a hash nor an id. It
 * goes by shape alone, so a rule set can learn a new maker without a change here.
 */
export function hasTokenLikeWord(text: string): boolean {
  // Every record passes through here. Looking back from where a long word would end skips most characters, which
  // an expression cannot do.
  for (let start = 0; start + TOKEN_LENGTH <= text.length; ) {
    let at = start + TOKEN_LENGTH - 1;
    while (at >= start && isInWord(text, at)) at--;
    if (at < start) {
      for (at = start + TOKEN_LENGTH; at < text.length && isInWord(text, at); ) at++;
      if (isTokenLike(text.slice(start, at))) return true;
    }
    start = at + 1;
  }
  return false;
}

function isInWord(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_WORD[code] === 1;
}

function isTokenLike(word: string): boolean {
  if (HASH_OR_UUID.test(word) || !/[A-Z]|[a-z\d]{16}/.test(word)) return false;
  return noiseInLongWord(word) >= 6 && !PREFIXED_ID.test(word);
}

const RANDOM_LENGTH = 32;
const CANDIDATE = /[\w+/-]{24,}={0,2}/g;
/** A prefix that says "key", after which a shorter body will do, and one in a single case. */
const KEY_PREFIX =
  /^(?:[a-z]{1,10}[_-](?:live|test|prod|sk|pat|api|secret|token)|sk|key|tok|token|secret|pat|apikey)[_-]([A-Za-z0-9]{20,})/;
/** What stands before a digest, a public key, embedded data or an id. */
const SAYS_HARMLESS =
  /(?:\b(?:sha-?\d*|md5|h1|hash|digest|checksum|integrity|fingerprint|etag|nonce|cursor|commit|session|thread|record(?:ed| of)?|removes|resume|id|uuid|public[ _-]?key|pubkey)|[_-]id|base64,|\b(?:ssh|ecdsa)-[\w@.-]{1,30})[\\"'`*:= ]{0,6}$/i;
const HARMLESS_START =
  /^(?:sha\d{1,3}-|pk_(?:live|test)_|Qm[1-9A-Za-z]{44}$|0x[0-9a-fA-F]{40}$|iVBORw0|\/9j\/|AAAA[BCE])/;
const PUBLIC_BLOCK =
  /-----BEGIN (?:CERTIFICATE|[A-Z ]{0,10}PUBLIC KEY|[A-Z]{3} SIGNATURE)[A-Z ]{0,10}-----[\w+/=\s]*/g;

export const isObjectId = (word: string): boolean => PREFIXED_ID.test(word);

/** Whether the text before a word calls it an id or a digest. */
export const isLabelledHarmless = (before: string): boolean =>
  SAYS_HARMLESS.test(before) || /[a-z]I[dD][\\"':= ]{1,6}$/.test(before);

/** A field that holds an id, a digest or a path, whatever its value looks like. */
export function isHarmlessField(name: string): boolean {
  return (
    SAYS_HARMLESS.test(name.slice(-40)) ||
    /[a-z]I[dD]$|^(?:derived_from|path|cwd|branch|sessions)$/.test(name)
  );
}

function isRandomWord(word: string): boolean {
  if (HARMLESS_START.test(word) || PREFIXED_ID.test(word)) return false;
  // A few letters over and over are padding.
  if (new Set(word.slice(0, 200)).size < 6) return false;
  const body = KEY_PREFIX.exec(word)?.[1];
  if (body) return looksRandom(body);
  // In one case it cannot be told from a hash.
  const mixed = word.split(/[_+/-]/).filter(hasMixedCase);
  const letters = mixed.join("");
  return word.length >= RANDOM_LENGTH && letters.length >= 25 && looksRandom(mixed.join(" "));
}

/** Base64 has slashes too, but no words between them. */
function isPath(word: string, before: string): boolean {
  if (!word.includes("/")) return false;
  const followsHostOrDot = /[.~:]$/.test(before) && /^[a-z]*\//.test(word);
  return followsHostOrDot || (/(?:^|\/)(?:[a-z_-]{3,}|[A-Z][a-z]{3,})\//.test(word) && !/[+=]/.test(word));
}

/** Long random words of no known maker. Ids, digests, public keys and the parts of a path or a link stay. */
export function randomWords(source: string): Secret[] {
  const text = source.replace(PUBLIC_BLOCK, (block) => " ".repeat(block.length));
  return matchesOf(CANDIDATE, text).flatMap(({ 0: word, index: start }) => {
    const end = start + word.length;
    const before = text.slice(Math.max(0, start - 40), start);
    const isFileName = /^\.[a-z][a-z\d]{1,4}\b/.test(text.slice(end, end + 7));
    return isRandomWord(word) && !isLabelledHarmless(before) && !isFileName && !isPath(word, before)
      ? [{ kind: RANDOM_WORD, start, end, certain: false }]
      : [];
  });
}
