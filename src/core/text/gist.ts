// Picks the words that say what was achieved, out of a reply or a list of commits, and what was wanted, out of a prompt.

import { oneLine } from "../base/text.ts";

const MAX_SCANNED = 6000;
const FEWEST_WORDS = 4;

/** A path of several folders tells a reader no more than its file's name does. */
const LONG_PATH = /(?<![\w/:.~-])@?(?:[~.]{0,2}\/)?(?:[\w.@-]+\/){3,}([\w.-]+)(?::\d+(?:-\d+)?)?/g;

const COURTESY =
  /^(?:(?:hi|hey|hello|ok(?:ay)?|so|now|please)[,!]? +|(?:can|could|would|will) you +|I(?:'d| would) like (?:you )?to +|I (?:want|need) you to +)+/i;

/** A prompt's request, without the courtesies around it. */
export function requestIn(prompt: string): string {
  const words = prompt.replace(LONG_PATH, "$1").replace(/^[❯›] +/, "");
  const request = words.replace(COURTESY, "");
  if (request === words || !request.includes(" ")) return words;
  const plain = /\byou +$/i.test(words.slice(0, -request.length))
    ? request.replace(/(?:,? (?:for me|please))*\?(\s|$)/, (_, next: string) => (next ? `.${next}` : ""))
    : request;
  return plain.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/** Sentences that every reply has: a cheer, the state of the checks, a lead-in, an offer. */
const SAYS_NOTHING = [
  /^(?:all|both|everything|the \w+|tests?|lint\w*|ci|checks?)\b[^.:—]{0,60}\b(?:pass\w*|green|clean|done|complete\w*|verified)\b[^:—]{0,50}$/i,
  /^(?:(?:now )?(?:here(?:'s| is| are)|let me|I (?:now )?have|I see|I can see)|you(?:'re| are| were) (?:right|correct))\b/i,
  /^(?:good|great) (?:question|catch|point)\b/i,
  /^(?:\S+ ){0,5}(?:(?:tests?|checks?|lint\w*)(?: \w+)? pass\w*|looks? (?:good|fine|correct))\W*$/i,
  /\b(?:that|with|following|follows|are|is|to)$/,
  /[?？]$/,
];
const CHEER =
  /^(?:(?:perfect|excellent|great|good|done|fixed|all (?:done|clean|green)|yes|ok(?:ay)?)\b *[!.,—-]+ *)+/i;

/** The first sentence of a reply that says something about the work. */
export function claimIn(reply: string): string | undefined {
  const lines = reply
    .slice(0, MAX_SCANNED)
    .replace(/^ *```[^]*?(?:^ *```|(?![^]))/gm, "")
    .split("\n")
    // Tables, quotations and headings hold no sentence. A heading such as "Fixed: the login loop" is one.
    .filter((line) => !/^\s*(?:[|>]|#+ (?!.*: ))/.test(line))
    .map((line) =>
      line
        .replace(/\*\*|^\s*(?:#+|[-*•]) +/g, "")
        .replace(/^\s*(?:\d+[.)] +|\p{Extended_Pictographic}\uFE0F? *)/u, "")
        .replace(LONG_PATH, "$1"),
    );
  const sentences = lines.flatMap((line) =>
    oneLine(line)
      .replace(CHEER, "")
      .split(/(?<=[.!?]) (?=[\p{Lu}`])/u),
  );
  return sentences
    .map((sentence) => sentence.replace(CHEER, "").replace(/:$/, ""))
    .find(
      (sentence) => wordsIn(sentence) >= FEWEST_WORDS && !SAYS_NOTHING.some((kind) => kind.test(sentence)),
    );
}

/** Code and asides are no words. A script that is written without spaces has about one in two characters. */
function wordsIn(sentence: string): number {
  const prose = sentence.replace(/`[^`]*`|\([^)]*\)/g, "");
  const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{1,2}/gu;
  return (prose.replace(unspaced, " word ").match(/(?<![\w/.-])\p{L}{2,}(?![\w/])/gu) ?? []).length;
}

const CHORE =
  /^(?:merge |revert "?merge|wip\b|(?:fixup|squash|amend)!|(?:chore|style)\b|(?:\w+ ){0,2}fix(?:es)?$)|\b(?:(?:no)?lint\w*|g?o?fmt|prettier|typos?|rebase|(?:review|PR|bot) comments?|feedback)\b/i;

/** The first two subjects that are no merge, lint or review chore. */
export function mainSubjects(subjects: readonly string[]): string | undefined {
  return [...new Set(subjects.filter((subject) => !CHORE.test(subject)))].slice(0, 2).join("; ") || undefined;
}
