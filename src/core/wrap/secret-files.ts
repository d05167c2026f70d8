import { MADE_UP } from "../text/secrets/file-names.ts";
import { maskRecord, type PlacedSecret } from "../text/secrets/mask.ts";
import { PRIVATE_WORD, RANDOM_WORD } from "../text/secrets/secret.ts";

// Masking may guess freely, since a wrong guess costs a word of a record. Here it would stop a commit, and
// source code is full of `token = next()` and of hashes. So a guess needs more evidence.

/** Files that a program fills with hashes and with names such as "js-tokens". */
const GENERATED = /(?:[.-]lock(?:\.json|\.ya?ml|\.hcl)?|shrinkwrap\.json|\.sum|\.min\.js|\.map|\.snap)$/i;
/** Files in which a value needs no quotes. Elsewhere a bare word is a variable. */
const SETTINGS = /(?:^|\/)\.?[^/.]+$|\.(?:ya?ml|ini|cfg|conf|properties|sh|txt|log|md)$/i;

/** The kinds that masking tells by the name or the address around a value, and not by the value's own form. */
const TOLD_BY_CONTEXT = new Set(["credential", "password"]);
/** In a repository a random word is nearly always a hash or an id, and the user's private words are no secret in their own code. */
const NO_SECRET_HERE = new Set([RANDOM_WORD, PRIVATE_WORD]);

const UTF_16 = /^\uFFFD{2}\0?(?:[^\0]\0){4}/;

/** Each secret is searched with this many characters on both sides of its start: more than the longest private key. */
const OVERLAP = 32 * 1024;

interface FileSecret {
  kind: string;
  line: number;
  /** The secret and the rest of its line, by which one that was committed before is recognised. */
  text: string;
}

/**
 * The secrets in a file that are sure enough to stop a commit. `pieces` is its text in order, and only one piece is held
 * at a time. A secret near the end of a piece may be given twice.
 */
export function* secretsInFile(path: string, pieces: Iterable<string>): Generator<FileSecret> {
  let [text, firstLine] = ["", 1];
  let isUtf16: boolean | undefined;
  function* secretsBefore(end: number): Generator<FileSecret> {
    let [line, counted] = [firstLine, 0];
    for (const { kind, offset } of sureSecrets(path, text).filter((secret) => secret.offset < end)) {
      line += lineBreaksIn(text.slice(counted, offset));
      counted = offset;
      const [found = ""] = /^-----BEGIN[^]*?(?:-----END|$)|^.{0,200}/.exec(text.slice(offset)) ?? [];
      yield { kind, line, text: isUtf16 ? found.split("").join("\0") : found };
    }
  }
  for (const piece of pieces) {
    if (text.length > 2 * OVERLAP) {
      // A secret that starts in the last stretch may be cut off, so it is left to the next search.
      yield* secretsBefore(text.length - OVERLAP);
      firstLine += lineBreaksIn(text.slice(0, -2 * OVERLAP));
      text = text.slice(-2 * OVERLAP);
    }
    // Read as UTF-8, a UTF-16 file has a NUL after each letter. A secret gets them back, to compare with the committed file.
    isUtf16 ??= UTF_16.test(piece);
    text += isUtf16 ? piece.replaceAll("\0", "").replace(/^\uFFFD+/, "") : piece;
  }
  yield* secretsBefore(text.length);
}

const lineBreaksIn = (text: string): number => text.split("\n").length - 1;

function sureSecrets(path: string, text: string): PlacedSecret[] {
  const isBinary = text.includes("\0");
  return maskRecord({ text }).secrets.filter(({ kind, offset, certain }) => {
    // A database or an archive can hold a token as plain text, while chance makes all that is only a guess.
    if (isBinary) return certain;
    if (NO_SECRET_HERE.has(kind)) return false;
    return !TOLD_BY_CONTEXT.has(kind) || isRealValue(path, text, offset);
  });
}

/** Tells a real password from a default such as `postgres`, from a variable, from a badge's link and from a test's. */
function isRealValue(path: string, text: string, offset: number): boolean {
  if (MADE_UP.test(path) || GENERATED.test(path)) return false;
  const [value = ""] = /^[^\s"'`@]*/.exec(text.slice(offset, offset + 200)) ?? [];
  if (value.includes("](")) return false;
  const isLiteral = SETTINGS.test(path) || /["'`@]/.test(text.charAt(offset + value.length));
  return isLiteral && value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value);
}
