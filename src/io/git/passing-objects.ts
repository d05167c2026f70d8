// Objects that only pass through a clone. git reads and writes them in a folder of their own, which is deleted
// afterwards. No ref, reflog or pack of the clone ever holds them, so no setting of gc or fetch can keep them.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clonePath } from "../base/state/stores.ts";
import { startReader } from "./cat-file.ts";
import { fetchObjects, type RemoteFailure } from "./remote.ts";
import type { Repository } from "./repository.ts";

/** `work` gets the repository with its own config and refs, and that folder for new objects. It must set no ref. */
export async function withPassingObjects<Result>(
  repo: Repository,
  work: (passing: Repository) => Promise<Result>,
): Promise<Result> {
  const parent = clonePath(repo, "passingObjects");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(`${parent}/`);
  try {
    const objectDir = join(folder, "objects");
    mkdirSync(join(objectDir, "info"), { recursive: true });
    writeFileSync(join(objectDir, "info/alternates"), `${join(repo.commonDir, "objects")}\n`);
    return await work({ ...repo, objectDir });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One file of each of the remote's commits, cut at `limit` bytes. A commit without that file gives nothing. */
export function fetchFileOfEach(
  repo: Repository,
  remote: string,
  { commits, path, limit }: { commits: string[]; path: string; limit: number },
): Promise<(Buffer | undefined)[] | RemoteFailure> {
  return withPassingObjects(repo, async (passing) => {
    const failure = await fetchObjects(passing, remote, commits);
    if (failure) return failure;
    const reader = startReader(passing);
    return Promise.all(commits.map((commit) => reader.readObject(`${commit}:${path}`, limit))).finally(
      reader.close,
    );
  });
}
