import { entriesOf, forEachString } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { fold, runsPattern, startsUnspaced } from "../../ledger/catalogue/words.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import type { StoredFields } from "../../record/session/stored.ts";
import { fieldLabel } from "./headings.ts";
import { isMatch } from "./search-index.ts";

const BEFORE_MATCH = 40;
const MAX_EXCERPT = 120;
const MAX_EXCERPTS = 3;

interface Hit {
  pattern: string;
  start: number;
  end: number;
}

function hitsIn(text: string, patterns: string[]): Hit[] {
  return [...text.matchAll(runsPattern())].flatMap(({ 0: word, index }) => {
    const folded = fold(word);
    return patterns
      .filter((pattern) => isMatch(pattern, folded))
      .map((pattern) => {
        // A run of a script without spaces is a whole clause, of which only the typed part is marked.
        const inside = startsUnspaced(word) ? word.indexOf(pattern) : -1;
        const start = index + Math.max(0, inside);
        return { pattern, start, end: start + (inside < 0 ? word : pattern).length };
      })
      .sort((a, b) => a.start - b.start);
  });
}

/** The text in pieces, of which every second one is a match. */
export function splitAtMatches(text: string, patterns: string[]): string[] {
  const pieces: string[] = [];
  let done = 0;
  for (const { start, end } of hitsIn(text, patterns)) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

export function patternsNotIn(text: string, patterns: string[]): string[] {
  const hits = hitsIn(text, patterns);
  return patterns.filter((pattern) => !hits.some((hit) => hit.pattern === pattern));
}

interface Excerpt {
  /** The field, in words. */
  label: string;
  text: string;
}

/** A few places in a record that between them show each of the patterns. */
export function excerptsOf(record: StoredFields, patterns: string[], limit = MAX_EXCERPTS): Excerpt[] {
  const best = limit > 0 && patterns.length > 0 ? excerptOf(record, patterns) : undefined;
  if (!best) return [];
  const unseen = patternsNotIn(best.text, patterns);
  return [best, ...(unseen.length < patterns.length ? excerptsOf(record, unseen, limit - 1) : [])];
}

/** The place that has the most of the patterns. */
function excerptOf(record: StoredFields, patterns: string[]): Excerpt | undefined {
  let best: { field: string; text: string; start: number; found: number } | undefined;
  for (const [field, value] of entriesOf(record)) {
    forEachString(value, (written) => {
      const text = oneLine(written.replace(/\*\*|`|^#{1,6} /gm, ""));
      const hits = hitsIn(text, patterns);
      for (const [at, { start }] of hits.entries()) {
        const near = hits
          .slice(at, at + MAX_EXCERPT)
          .filter(({ end }) => end <= start + MAX_EXCERPT - BEFORE_MATCH);
        const found = Math.max(1, new Set(near.map(({ pattern }) => pattern)).size);
        if (found > (best?.found ?? 0)) best = { field, text, start, found };
      }
    });
  }
  if (!best) return undefined;
  const { field, text, start } = best;
  // From the start of a word, or at least of a character.
  const lead =
    start <= BEFORE_MATCH
      ? text.slice(0, start)
      : `…${text.slice(start - BEFORE_MATCH, start).replace(/^\S* |^[\uDC00-\uDFFF]/, "")}`;
  return {
    label: field === "recap" ? FROM_CONVERSATION : fieldLabel(field),
    text: lead + shorten(text.slice(start), MAX_EXCERPT - lead.length),
  };
}
