import { oneLine, shorten } from "../../base/text.ts";
import { ownWords } from "../../harness/conversation/own-words.ts";
import { requestIn } from "../../text/gist.ts";
import { quoteBareReferences } from "../../text/references/references.ts";
import { maskText } from "../../text/secrets/mask.ts";

const TITLE_LENGTH = 100;
const SCANNED_LENGTH = 20_000;

/** Masks before it cuts, since half a token no longer looks like one. */
export function deriveTitle(text: string): string {
  const line = oneLine(maskText(text.trim().slice(0, SCANNED_LENGTH)));
  return quoteBareReferences(maskText(shorten(line, TITLE_LENGTH)));
}

export function titleOfPrompt(prompt: string): string | undefined {
  const words = ownWords(prompt);
  return words ? deriveTitle(requestOf(words)) : undefined;
}

/** Masked first, since a secret is recognised by what stands around it. */
export const requestOf = (prompt: string): string =>
  requestIn(maskText(prompt.trim().slice(0, SCANNED_LENGTH)));
