// Tells generated text from names that people made up. Entropy cannot: a long identifier has as much as a token.

const PIECES = /[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g;
const SHORT_WORD =
  /^(?:a(?:dd|ll|nd|pi|pp|rg|s|t)|by|cli|db|dev|dir|en[dv]|for|get|git|has|http|https|html|i[dnos]|json|key|log|ma[px]|min|new|no[t]?|o[fnr]|old|out|put|raw|re[fs]|row|run|sdk|se[t]|sql|src|ssh|str|tag|the|to|ui|up|url|use|web|xml)$/i;
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{5}|[aeiou]{4}|q[^u]|[jvxz][^aeiouycpt]|[^aeiouynrbd][jxz]/i;
/** No word or number that people write is this long without a break. */
const UNBROKEN = 16;

const partsOf = (text: string): string[] => text.split(/[^A-Za-z0-9]+/);

function isWord(piece: string): boolean {
  if (piece.length < 4) return SHORT_WORD.test(piece);
  // Among mixed letters, a run of capitals is far more often chance than a word.
  return (
    SHORT_WORD.test(piece) ||
    (piece.length < UNBROKEN && /[a-z]$/.test(piece) && !UNPRONOUNCEABLE.test(piece))
  );
}

function strayPieces(part: string): string[] {
  if (part.length < UNBROKEN && /^(?:[a-z]*|[A-Z]*|\d*|[a-z\d]{2,3}|[A-Z][a-z]+)$/.test(part)) return [];
  return (part.match(PIECES) ?? []).filter((piece) => !isWord(piece));
}

const noiseInPart = (part: string): number => strayPieces(part).join("").length;

/** The share of a text's letters and digits that belongs to no word and to no plain number. */
export function noiseShare(text: string): number {
  const parts = partsOf(text);
  return parts.reduce((sum, part) => sum + noiseInPart(part), 0) / (parts.join("").length || 1);
}

/** Chance makes a few words too. A name has a stray piece or two, as in `parseV2Header`, and seldom three. */
export function looksRandom(text: string): boolean {
  const share = noiseShare(text);
  return share >= 0.45 || (share >= 0.2 && partsOf(text).some((part) => strayPieces(part).length >= 3));
}

export const hasMixedCase = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

/** The count of random characters, leaving out short groups in one case, of which UUIDs, dates and slugs are made. */
export function noiseInLongWord(word: string): number {
  return partsOf(word)
    .filter((part) => part.length >= UNBROKEN || (hasMixedCase(part) && !/^\d+T\d+[a-z]?$/.test(part)))
    .reduce((sum, part) => sum + noiseInPart(part), 0);
}
