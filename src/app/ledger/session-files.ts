import type { Version } from "../../core/ledger/write/replay-session.ts";
import { shardFolder, usualPaths } from "../../core/record/format/layout.ts";
import { sessionIn } from "../../core/record/format/read.ts";
import { idKey } from "../../core/record/id.ts";
import { readVersion } from "../../io/git/file-version.ts";
import type { Repository } from "../../io/git/repository.ts";
import { entryAt, readTree, TREE_MODE, type TreeEntry } from "../../io/git/trees.ts";
import { misfiledAt } from "./misfiled.ts";
import type { Rulebook } from "./rulebook.ts";

/** Every file of a session in a commit, wherever it lies: identity is the id inside a file, never its path. */
export async function sessionFiles(
  repo: Repository,
  book: Rulebook,
  commit: string | undefined,
  id: string,
): Promise<Version[]> {
  if (commit === undefined) return [];
  const usual = usualPaths(id);
  const shard = await entryAt(repo, commit, shardFolder(id));
  const candidates: [string, TreeEntry | undefined][] = [
    ...(await readTree(repo, commit)),
    ...[...(await readTree(repo, shard?.mode === TREE_MODE ? shard.oid : undefined))].map(
      ([name, entry]): [string, TreeEntry] => [`${shardFolder(id)}/${name}`, entry],
    ),
  ].filter(([path]) => usual.includes(path.toLowerCase()));
  for (const [path, key] of await misfiledAt(repo, commit)) {
    if (key === idKey(id)) candidates.push([path, await entryAt(repo, commit, path)]);
  }
  const files: Version[] = [];
  for (const [path, entry] of candidates) {
    const file = entry && book.isRecordPath(path) ? await readVersion(repo, path, entry) : undefined;
    if (file && idKey(sessionIn(path, file.bytes) ?? id) === idKey(id)) files.push(file);
  }
  return files;
}
