import { MAX_BYTES } from "../../core/base/json/parse.ts";
import type { Version } from "../../core/ledger/write/replay-session.ts";
import type { Repository } from "./repository.ts";
import { readRequired, type TreeEntry } from "./trees.ts";

/** A file as a commit has it. A link or a submodule has no bytes. */
export async function readVersion(repo: Repository, path: string, entry: TreeEntry): Promise<Version> {
  const isLink = !entry.mode.startsWith("100");
  return {
    path,
    ...entry,
    isLink,
    bytes: isLink ? new Uint8Array() : await readRequired(repo, entry.oid, MAX_BYTES + 1),
  };
}
