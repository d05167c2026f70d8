import * as z from "zod/mini";
import { utc } from "../../../core/base/dates.ts";
import { readStored } from "../../../core/ledger/write/plan-write.ts";
import type { Version } from "../../../core/ledger/write/replay-session.ts";
import { idKey } from "../../../core/record/id.ts";
import {
  idOfMarker,
  idOfPurgeMarker,
  isWithoutWords,
  markerPath,
  purgeMarkerPath,
  REMOVED_FOLDER,
  removedIn,
} from "../../../core/record/removal.ts";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import { git } from "../../../io/git/command.ts";
import { hasCommit } from "../../../io/git/history.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { entryAt, readTree, TREE_MODE, type TreeEntry } from "../../../io/git/trees.ts";

const cacheModel = z.object({ commit: z.string(), ids: z.array(z.string()) });

export async function hasMarker(repo: Repository, commit: string | undefined, id: string): Promise<boolean> {
  return (await entryAt(repo, commit, markerPath(id))) !== undefined;
}

async function markersAt(repo: Repository, commit: string | undefined): Promise<[string, TreeEntry][]> {
  const folder = await entryAt(repo, commit, REMOVED_FOLDER);
  return [...(await readTree(repo, folder?.mode === TREE_MODE ? folder.oid : undefined))];
}

export async function markedIds(repo: Repository, commit: string | undefined): Promise<string[]> {
  return (await markersAt(repo, commit)).flatMap(([name]) => idOfMarker(name) ?? []);
}

/** For the key of each purged session, the hash of its latest purge's marker. */
export type Purges = Map<string, string>;

export async function purgesAt(repo: Repository, commit: string | undefined): Promise<Purges> {
  return new Map(
    (await markersAt(repo, commit)).flatMap(([name, { oid }]) => {
      const id = idOfPurgeMarker(name);
      return id ? [[id, oid]] : [];
    }),
  );
}

export const purgesBeyond = (known: Purges, all: Purges): Purges =>
  new Map([...all].filter(([id, marker]) => known.get(id) !== marker));

export async function wasPurged(repo: Repository, commit: string | undefined, id: string): Promise<boolean> {
  return (await entryAt(repo, commit, purgeMarkerPath(id))) !== undefined;
}

/** The ids in the trailers of the commits that `tip` has and `since` has not. */
export async function removedSince(
  repo: Repository,
  tip: string,
  since: string | undefined,
): Promise<string[]> {
  const range = since ? [tip, `^${since}`] : [tip];
  return removedIn(await git(repo, ["log", "-i", "--grep=^Removes:", "--format=%B", ...range, "--"]));
}

/** The ids in all `Removes:` lines of the history. Only the commits that are new since the last call are read. */
export async function removedInHistory(repo: Repository, commit: string): Promise<string[]> {
  const file = clonePath(repo, "removed");
  let known = readState(file, cacheModel);
  if (known?.commit !== commit) {
    const since = known && (await hasCommit(repo, known.commit)) ? known.commit : undefined;
    known = {
      commit,
      ids: [...new Set([...(known?.ids ?? []), ...(await removedSince(repo, commit, since))])],
    };
    writeStateIfPossible(file, known);
  }
  return known.ids;
}

/** Whether the ledger's branch marks a session as removed, or as kept without words. */
export interface RemovalState {
  isRemoved: boolean;
  isWithoutWords: boolean;
}

/** `files` are the session's in `commit`. A `Removes:` line counts only if there are none, since a record can come back. */
export async function removalStateOf(
  repo: Repository,
  commit: string | undefined,
  id: string,
  files: Version[],
): Promise<RemovalState> {
  const isInTrailer = async () =>
    commit !== undefined && files.length === 0 && (await removedInHistory(repo, commit)).includes(idKey(id));
  return {
    isRemoved: (await hasMarker(repo, commit, id)) || (await isInTrailer()),
    isWithoutWords:
      (await wasPurged(repo, commit, id)) || isWithoutWords(readStored(files, utc(repo.host.now())).record),
  };
}

/** Whether a session that has no record in `commit` was removed on purpose. */
export async function wasRemoved(repo: Repository, commit: string | undefined, id: string): Promise<boolean> {
  return (await removalStateOf(repo, commit, id, [])).isRemoved;
}
