import type { Finding, Problem } from "../../base/finding.ts";
import { decode } from "../../base/json/decode.ts";
import { canonical, valueAt } from "../../base/json/value.ts";
import { ACTION_FOLDER, POLICY_FILE } from "../../record/format/layout.ts";
import { readRecord } from "../../record/format/read.ts";
import { REMOVED_FOLDER } from "../../record/removal.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { isSecretByName } from "../../text/secrets/file-names.ts";
import { findSecrets, joinSecrets } from "../../text/secrets/find.ts";
import { maskRecord } from "../../text/secrets/mask.ts";
import { privateWords } from "../../text/secrets/private-words.ts";
import { RANDOM_WORD } from "../../text/secrets/secret.ts";
import type { LedgerFile } from "./check-file.ts";

function guessesIn({ bytes }: LedgerFile) {
  const { text, record = {} } = readRecord(bytes);
  const guesses = maskRecord(record)
    .secrets.filter(({ certain, kind }) => !certain && kind !== RANDOM_WORD)
    .map((guess) => ({
      ...guess,
      holder: canonical(guess.onKey ? guess.path.at(-1) : valueAt(record, guess.path)),
    }));
  return { text, guesses };
}

/**
 * A commit made with plain git has not been through the writer's masking, and a push cannot be undone. So a named
 * value or a private word that it adds is an error, where one that was there before is only a warning.
 */
export function addedSecrets(before: LedgerFile[], after: LedgerFile[]): Finding[] {
  const known = new Set(before.flatMap((file) => guessesIn(file).guesses.map(({ holder }) => holder)));
  return after.flatMap((file) => {
    const { text, guesses } = guessesIn(file);
    const added = guesses.filter(({ holder }) => !known.has(holder));
    return toFindings(
      file.path,
      text,
      added.map(({ kind, path, onKey, offset }) => ({
        rule: "secret",
        path,
        onKey,
        offset,
        message: `A commit made by hand adds what may be a secret (${kind}).`,
        hint: "Run `sessledger check --fix` to mask it. If it is harmless, push it with plain git.",
      })),
    );
  });
}

/** A file is searched in memory, so a larger one is held back unread. */
export const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

const OR_PUSH = "If it is harmless, push it with plain git.";

/** What a commit made by hand adds to a file that is no record. `before` are the versions that the remote has had. */
export function secretsAddedToFile(before: LedgerFile[], { path, bytes }: LedgerFile): Finding[] {
  // The tool writes these two itself: its own code, and markers that hold a session's id.
  if ([ACTION_FOLDER, REMOVED_FOLDER].some((folder) => path.startsWith(`${folder}/`))) return [];
  const holdBack = (message: string): Finding[] =>
    toFindings(path, "", [
      { rule: "secret", message, hint: `Take it out with \`git rm --cached\`, and commit that. ${OR_PUSH}` },
    ]);
  if (bytes.length > MAX_SEARCHED_BYTES) return holdBack("The file is too large to be searched for secrets.");
  if (before.length === 0 && bytes.length > 0 && isSecretByName(path)) {
    return holdBack("A file of this name usually holds secrets.");
  }
  const known = new Set(before.flatMap((file) => secretsIn(file).secrets.map(({ value }) => value)));
  const { text, secrets } = secretsIn({ path, bytes });
  const problems = secrets
    .filter(({ value }) => !known.has(value))
    .map(
      ({ kind, start }): Problem => ({
        rule: "secret",
        textOffset: start,
        message: `A commit made by hand adds what may be a secret (${kind}).`,
        hint: `Take it out and commit again: only the mended file is pushed. ${OR_PUSH}`,
      }),
    );
  return toFindings(path, text, problems);
}

function secretsIn({ path, bytes }: LedgerFile) {
  const { text } = decode(bytes);
  // The policy must be able to name an owner or a repository that is a private word.
  const words = path === POLICY_FILE ? [] : privateWords(text);
  // In a binary file, chance makes names and short words.
  const isBinary = text.includes("\0");
  const found = [...findSecrets(text), ...words].filter(({ kind, certain }) =>
    isBinary ? certain : kind !== RANDOM_WORD,
  );
  const secrets = joinSecrets(text, found).map((one) => ({ ...one, value: text.slice(one.start, one.end) }));
  return { text, secrets };
}
