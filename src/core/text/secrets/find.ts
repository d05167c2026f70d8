import { hasTokenLikeWord, randomWords } from "./long-words.ts";
import { makersTokens, secretlintSecrets } from "./makers.ts";
import { namedSecrets } from "./named.ts";
import { patternSecrets } from "./patterns.ts";
import { RANDOM_WORD, type Secret, withoutEscapes } from "./secret.ts";

/** Every finder's results, the most telling kinds first. They may overlap. */
export function findSecrets(text: string): Secret[] {
  if (text.length < 8) return [];
  const placed = [...patternSecrets(text), ...namedSecrets(text)];
  if (!hasTokenLikeWord(text)) return placed;
  const plain = withoutEscapes(text);
  return [...secretlintSecrets(plain), ...makersTokens(plain), ...placed, ...randomWords(plain)];
}

/** Without its repository the rest of an issue's reference would be a bare one, and get the record refused. */
const REST_OF_REFERENCE = /^[\w./-]{0,150}#\d+/;

/** In the order of the text, with those that overlap made one. */
export function joinSecrets(text: string, secrets: Secret[]): Secret[] {
  const joined: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const end =
      secret.end + (REST_OF_REFERENCE.exec(text.slice(secret.end, secret.end + 170))?.[0].length ?? 0);
    const last = joined.at(-1);
    if (!last || secret.start >= last.end) {
      joined.push({ ...secret, end });
      continue;
    }
    if (last.kind === RANDOM_WORD || (secret.certain && !last.certain)) last.kind = secret.kind;
    last.end = Math.max(last.end, end);
    last.certain ||= secret.certain;
  }
  return joined;
}
