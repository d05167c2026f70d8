import { hasTokenLikeWord } from "./long-words.ts";
import { nextLabel } from "./named.ts";
import { PATTERN_SIGN } from "./patterns.ts";
import { mayHoldPrivateWord } from "./private-words.ts";
import { quotedSecrets } from "./quoted.ts";
import { matchesOf } from "./secret.ts";

/** False when no finder could find anything. It asks each for the test that the finder itself starts with. */
export function isSuspect(text: string): boolean {
  return (
    nextLabel(text) !== undefined ||
    PATTERN_SIGN.test(text) ||
    hasTokenLikeWord(text) ||
    mayHoldPrivateWord(text)
  );
}

/** For a file's raw text, in which escapes could hide anything. It spares most records a walk through every string. */
export function mayHoldSecret(jsonText: string): boolean {
  return (
    isSuspect(jsonText) || (jsonText.includes("\\") && /\\[u/]/.test(jsonText)) || hasSuspectQuote(jsonText)
  );
}

const QUOTED_VALUE = /"(?:quote|title)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)"/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

function hasSuspectQuote(jsonText: string): boolean {
  return matchesOf(QUOTED_VALUE, jsonText).some(([, raw = ""]) => {
    const quote = raw.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    return quotedSecrets(quote).length > 0;
  });
}
