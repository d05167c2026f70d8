import { join } from "node:path";
import { statOf } from "../base/files.ts";

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** The git command that stopped half-way in a repository, if one did. */
export async function operationStoppedIn(
  gitDir: string,
  readRef: (name: string) => Promise<unknown>,
): Promise<string | undefined> {
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    if (statOf(join(gitDir, name))) return operation;
  }
  // A repository that keeps its refs in a reftable has no file for these two.
  for (const name of ["CHERRY_PICK_HEAD", "REVERT_HEAD"] as const) {
    if (await readRef(name)) return OPERATIONS[name];
  }
  return undefined;
}
