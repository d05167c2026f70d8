import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { atMost } from "../../core/base/text.ts";
import { MAX_SEARCHED_BYTES } from "../../core/ledger/check/added-secrets.ts";
import { isSecretByName } from "../../core/text/secrets/file-names.ts";
import type { CommitFile } from "../../core/wrap/plan.ts";
import { secretsInFile } from "../../core/wrap/secret-files.ts";
import { attempt, statOf } from "../../io/base/files.ts";
import { committedText, type WorkTree } from "../../io/git/work-repository.ts";
import type { CommitRequest } from "./choose-files.ts";
import { type Foreseen, foresee } from "./foresee.ts";

const MB = 1024 * 1024;
/** How much of the removed files is held in memory. A secret that only the rest has counts as new. */
const MAX_REMOVED = 4 * MAX_SEARCHED_BYTES;

/** Where the commit would add a secret or a file that is too large to search, in words that give no secret away. */
export async function secretsProblem(
  tree: WorkTree,
  files: CommitFile[],
  { named = [], pending }: CommitRequest,
): Promise<string | undefined> {
  const [places, unsearched]: [string[], string[]] = [[], []];
  let removedTexts: string[] | undefined;
  for (const { path, take } of files) {
    const absolute = join(tree.root, path);
    if (take === "removal" || named.includes(absolute)) continue;
    const file = foresee(pending, absolute);
    const size = sizeOf(file);
    if (!file || size === 0) continue;
    if (isSecretByName(path)) places.push(`${path} (by its name)`);
    else if (size > MAX_SEARCHED_BYTES) unsearched.push(path);
    else {
      let known: string[] | undefined;
      for (const { kind, line, text } of secretsInFile(
        path,
        "text" in file ? [file.text] : piecesOf(file.at),
      )) {
        // A secret that the head has in this file, or in one that it may have been renamed from, is not new.
        removedTexts ??= await textsOfRemoved(tree, files);
        known ??= [await committedText(tree, path, MAX_SEARCHED_BYTES), ...removedTexts];
        if (known.some((old) => old.includes(text))) continue;
        places.push(`${path} (${kind} in line ${line})`);
        break;
      }
    }
  }
  const listed = (names: string[]): string => atMost(10, names, "").join(", ");
  const causes = [
    places.length > 0 && `The commit would take a secret: ${listed(places)}.`,
    unsearched.length > 0 &&
      `The commit would take a file of over ${MAX_SEARCHED_BYTES / MB} MB, unsearched for secrets: ${listed(unsearched)}.`,
  ].filter(Boolean);
  return causes.length > 0
    ? `${causes.join(" ")} Take it out or have git ignore the file. To commit the file as it is, name it in "paths".`
    : undefined;
}

/** A link or a submodule has no text to commit. */
function sizeOf(file: Foreseen): number {
  if (!file || "text" in file) return file?.text.length ?? 0;
  const stats = statOf(file.at);
  return stats?.isFile() ? stats.size : 0;
}

/** Nothing for a file that cannot be opened, which git cannot commit either. */
function* piecesOf(path: string): Generator<string> {
  const file = attempt(() => openSync(path, "r"));
  if (file === undefined) return;
  try {
    const [buffer, decoder] = [Buffer.allocUnsafe(MB), new StringDecoder()];
    for (let length = readSync(file, buffer); length > 0; length = readSync(file, buffer)) {
      yield decoder.write(buffer.subarray(0, length));
    }
  } finally {
    closeSync(file);
  }
}

async function textsOfRemoved(tree: WorkTree, files: CommitFile[]): Promise<string[]> {
  const texts: string[] = [];
  let room = MAX_REMOVED;
  for (const { path } of files.filter(({ take }) => take === "removal")) {
    const text = await committedText(tree, path, Math.min(room, MAX_SEARCHED_BYTES));
    texts.push(text);
    room -= text.length;
  }
  return texts;
}
