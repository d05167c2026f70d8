// Stricter rules for words that the tool took from a conversation. Nobody wrote those for the record, or read them over,
// so a word too many costs little there. Every find is a guess, so that `check` only warns of one in an older record.
import { UUID_SOURCE } from "../../base/uuid.ts";
import { isLabelledHarmless, isObjectId } from "./long-words.ts";
import { looksRandom } from "./randomness.ts";
import { matchesOf, RANDOM_WORD, type Secret } from "./secret.ts";
import { isPlaceholder, isReference, isTechnicalTerm, looksPicked } from "./values.ts";

const LABEL =
  "pass ?(?:word|phrase|code)|passwd|pw|(?<=\\b(?:db|admin|root|wifi|my) )pass|(?<=\\b(?:the|my|our|your|its) )(?:pin|secret)(?: code| word)?|(?:seed|recovery) phrase|mnemonic|passwort|contraseña|mot de passe|senha|wachtwoord";
const PLACE = "(?: (?:for|of|on|to)(?: [\\w.@/'-]{1,30}){1,4}?)?";
const IS = " (?:is|was|will be|ist|es|est|é)(?: now| still| just| set to)?:?|['’]s";
const TOLD = new RegExp(
  `(?<![\\w/.-])(?:(?:set|reset|changed?|updated?) (?:[\\w'-]{1,20} ){0,3}(?:${LABEL})${PLACE} to|(?:${LABEL})${PLACE}(?:${IS}|\\*{0,2}(?<sign>:| =)\\*{0,2})|(?<near>pass(?:word|phrase|code)|pw))(?: {1,4}|(?<=:)\\n{1,2})(?=\\S)`,
  "giu",
);
/** Up to the end of the clause. A sign inside a word does not end it. */
const PHRASE = /(?:(?![.,;:!?)]+(?:\s|$))\S){1,200}(?: (?:(?![.,;:!?)]+(?:\s|$))\S){1,200}){0,23}/y;
const LINKING =
  "not|never|no|in|on|at|of|to|for|from|by|via|with|without|as|only|also|always|already|being|been|too|so|and|or|but|if|when|where|what|which|that|this|it|its|there|here|because|before|after|until|unless|under|inside|into|through|per|either|one|optional|your|their|now|still|then|yet|again|anywhere|is|are|was|must|should|can|will|than";
const NEXT_CLAUSE =
  / (?:and then|but|so|because|if|when|which|please|[-–—]+) .*| and (?:the|it|i|my|then|you)\b.*/i;
const DESCRIBING =
  "(?:requir|expir|(?:un)?chang|hash|salt|encrypt|stor|mask|reject|accept|need|rotat|updat|sav|leak|ignor|us|hard-?cod|expos|logg|remov|(?:un)?defin)ed|(?:in)?correct|(?:in)?valid|wrong|right|missing|empty|blank|weak|strong|long(?:er)?|short(?:er)?|fine|ok|good|bad|set|unset|sent|read|kept|shown|written|given|known|unknown|hidden|lost|gone|present|absent|visible|available|different|safe|secure|null|string|text|plain ?text";
/** "The password is wrong" and "is stored in the vault" tell of a password. "Is correct horse battery" tells one. */
const TELLS_OF_IT = new RegExp(
  `^(?:(?:${LINKING}|the (?:same|one|only|problem|issue)|an? (?:secret|string|hash|random|default|placeholder|variable|\\w+ed))\\b(?![\\w-]*\\d)|(?:${DESCRIBING})$|(?:${DESCRIBING}|\\w+(?:ed|ly))(?: (?:${LINKING}|the|an?|${DESCRIBING})\\b))`,
  "i",
);

function passwordsInSentences(text: string): Secret[] {
  return matchesOf(TOLD, text).flatMap(({ 0: lead, index, groups: { sign, near } = {} }) => {
    const start = index + lead.length;
    PHRASE.lastIndex = start;
    const clause = PHRASE.exec(text)?.[0].replace(NEXT_CLAUSE, "") ?? "";
    const first = clause.split(" ")[0] ?? "";
    const bare = first.replace(/^["'`*“‘]+|["'`*”’]+$/g, "");
    if (!/[\p{L}\d]/u.test(bare) || isPlaceholder(bare) || isPlaceholder(clause)) return [];
    if (isReference(bare) || isTechnicalTerm(bare)) return [];
    // After a colon a name in code is as likely as a password, and with nothing between them any word is.
    const isCode = sign !== undefined && /^[a-z]+(?:[A-Z_]\w*)+\W*$|^[a-z]+[({[<]/.test(first);
    if (near ? !looksPicked(bare) : isCode || TELLS_OF_IT.test(clause)) return [];
    return [{ kind: "password", start, end: start + (near ? first : clause).length, certain: false }];
  });
}

/** As in "log in with admin / tulip42". */
const USER_AND_PASSWORD =
  /\b(?:log ?in|sign ?in|cred(?:ential)?s)(?::| is| are| with| as){1,2} [\w.@+-]{1,60}(?: \/ |[/:])(\S{5,200}[^\s.,;:)])/dgi;

function passwordsAfterUsers(text: string): Secret[] {
  return matchesOf(USER_AND_PASSWORD, text).flatMap(({ 1: value = "", indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    const isPassword =
      looksPicked(value) && !isPlaceholder(value) && !isTechnicalTerm(value) && !value.includes("/");
    return isPassword ? [{ kind: "password", start, end, certain: false }] : [];
  });
}

/** A word that stands by itself, and so is no part of a path, a link, a file's name or a longer name. */
const BARE_WORD = new RegExp(
  `(?<![\\w/\\\\.@#+-])(?:${UUID_SOURCE}|(?:[a-z]{2,8}[_-])?[a-z\\d]{20,512})(?![\\w/+-]|\\.\\w)`,
  "gi",
);
const KEY_NEARBY = /(?:key|token|secret|passw|credential|auth\b|bearer)[^.\n]{0,60}\s{0,4}$/i;
const SAYS_HASH = /(?:hash|sha|md5|digest|checksum|commit|revision|trace|\bids?\b|[a-z]I[dD])[^.\n]{0,30}$/i;

function bareKeys(text: string): Secret[] {
  return matchesOf(BARE_WORD, text).flatMap(({ 0: word, index: start }) => {
    const before = text.slice(Math.max(0, start - 80), start);
    const body = word.replace(/^[a-z]{2,8}[_-](?=[a-z\d]{20})/i, "");
    if (isLabelledHarmless(before) || isObjectId(word) || !/\d/.test(body) || !/[a-z]/i.test(body)) return [];
    const isHex = /^[0-9a-f-]+$/i.test(body);
    // Conversations are full of commits and session ids, so those two forms need a word that says "key".
    const isUsuallyHarmless = isHex && (body.length === 40 || body.length < 32 || body.includes("-"));
    const isKey = isUsuallyHarmless
      ? KEY_NEARBY.test(before) && !SAYS_HASH.test(before)
      : isHex || (looksRandom(body) && !/^0x[0-9a-f]{40}$/i.test(body));
    return isKey ? [{ kind: RANDOM_WORD, start, end: start + word.length, certain: false }] : [];
  });
}

/** The secrets in a quote that the usual rules miss. */
export const quotedSecrets = (text: string): Secret[] => [
  ...passwordsInSentences(text),
  ...passwordsAfterUsers(text),
  ...bareKeys(text),
];
