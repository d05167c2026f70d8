import { shorten } from "../../base/text.ts";
import { maskQuote } from "./mask.ts";

/** How far past the cut a secret that begins before it may reach. */
const MARGIN = 20_000;

/** The start of what was said or printed. It masks before it cuts, since half a token no longer looks like one. */
export function excerpt(text: string, length: number): string {
  const masked = maskQuote(text.trim().slice(0, length + MARGIN)).replace(/\p{Surrogate}/gu, "\uFFFD");
  return maskQuote(shorten(masked, length));
}

const GAP = " […] ";

/** A text that is too long keeps its start and its end, where a reply says what is left. */
export function startAndEnd(text: string, length: number): string {
  const whole = text.trim();
  // The margins are masked with the text and then dropped, so that no cut falls in a secret unseen.
  const near =
    whole.length > 2 * (length + MARGIN)
      ? `${whole.slice(0, length + MARGIN)}\n${whole.slice(-length - MARGIN)}`
      : whole;
  const masked = maskQuote(near);
  const half = Math.floor((length - GAP.length) / 2);
  const end = masked.slice(-half).replace(/^\S{0,40}\s+/, "");
  const cut =
    masked.length <= length ? masked : maskQuote(`${shorten(masked, half).replace(/…$/, "")}${GAP}${end}`);
  return cut.replace(/\p{Surrogate}/gu, "\uFFFD");
}
