import { looksLikeRecord, usualPaths } from "../../core/record/format/layout.ts";
import { sessionIn } from "../../core/record/format/read.ts";
import { idKey } from "../../core/record/id.ts";
import { storedTable, type TableKind, tableAt } from "../../io/git/file-table.ts";
import type { Repository } from "../../io/git/repository.ts";
import { objectId } from "../../io/git/work-status.ts";

const MISFILED: TableKind<string> = {
  name: "misfiled",
  covers: looksLikeRecord,
  rowOf({ path, bytes }) {
    const id = sessionIn(path, bytes);
    return id === undefined || usualPaths(id).includes(path.toLowerCase()) ? undefined : idKey(id);
  },
};

/** The last answer for each repository, since a batch of writes asks about one commit many times. */
const latest = new WeakMap<Repository, { commit: string; files: Map<string, string> }>();

/** In a new clone this reads every record. A writer does it before it takes the lock, so that no other waits. */
export async function catchUpOnMisfiled(repo: Repository): Promise<void> {
  const head = await repo.readObject("HEAD");
  if (head) await misfiledAt(repo, objectId("commit", head));
}

/** Maps each record file that is not named for its id to the key of that id. */
export async function misfiledAt(repo: Repository, commit: string): Promise<Map<string, string>> {
  const known = latest.get(repo);
  if (known?.commit === commit) return known.files;
  const files = await tableAt(repo, MISFILED, commit, storedTable(repo, MISFILED));
  latest.set(repo, { commit, files });
  return files;
}
