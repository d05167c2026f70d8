import * as z from "zod/mini";
import { utc } from "../../../core/base/dates.ts";
import { encode } from "../../../core/base/json/decode.ts";
import { hasComments } from "../../../core/base/json/parse.ts";
import { asText } from "../../../core/base/json/value.ts";
import { looksLikeRecord, usualPaths } from "../../../core/record/format/layout.ts";
import { readRecord, sessionIn } from "../../../core/record/format/read.ts";
import { serialise } from "../../../core/record/format/serialise.ts";
import { idKey } from "../../../core/record/id.ts";
import { mergeRecords } from "../../../core/record/merge/merge-records.ts";
import { markerPath } from "../../../core/record/removal.ts";
import { writeAtomically } from "../../../io/base/files.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import { mergeText } from "../../../io/git/merge-text.ts";
import type { Repository } from "../../../io/git/repository.ts";
import type { Change } from "../../../io/git/trees.ts";
import type { CarryEdits, HandEdit } from "../../../io/git/update-work-tree.ts";
import { setAside } from "../removal/set-aside.ts";

/** Lays each uncommitted edit on top of the file's new version, where it stays uncommitted. */
export function carryHandEdits(repo: Repository, notices: string[]): CarryEdits {
  return async (edits, changes) => {
    const kept = new Map<string, Uint8Array>();
    for (const edit of edits) {
      const { path, before } = edit.change;
      const target = successor(edit, changes);
      const notes = readEditBases(repo);
      const noted = notes.find((note) => note.uncommitted && note.over === before?.oid);
      const base = noted ? noted.base : (before?.oid ?? null);
      const removed = target ? undefined : removedBy(edit, changes);
      if (removed) {
        const old = base && (await repo.readObject(base));
        setAside(repo, {
          id: removed,
          before: old ? [{ path, bytes: old }] : [],
          after: [{ path, bytes: edit.bytes }],
        });
        continue;
      }
      const merged = target?.after && (await merge(repo, edit, base, target.after.oid));
      kept.set(merged ? target.path : path, merged ?? edit.bytes);
      if (merged || !target?.after) continue;
      writeEditBases(repo, [
        ...notes,
        { path: target.path, over: target.after.oid, base, uncommitted: true },
      ]);
      notices.push(
        `${path} has a hand edit that cannot be merged yet, so it stays as it is. The newer version is committed, and is merged in once you commit yours.`,
      );
    }
    return kept;
  };
}

/** The edited record's id, if this move removes its session. Left on disk, the file would read as the record. */
function removedBy({ change, bytes }: HandEdit, changes: Change[]): string | undefined {
  const id = looksLikeRecord(change.path) ? sessionIn(change.path, bytes) : undefined;
  return id && changes.some(({ path, after }) => after && path === markerPath(id)) ? id : undefined;
}

/** The change that holds the file's new version. Closing an ONGOING record renames it. */
function successor({ change, bytes }: HandEdit, changes: Change[]): Change | undefined {
  if (change.after) return change;
  const id = looksLikeRecord(change.path) ? sessionIn(change.path, bytes) : undefined;
  return id === undefined
    ? undefined
    : changes.find(({ path, after }) => after && usualPaths(id).includes(path.toLowerCase()));
}

async function merge(
  repo: Repository,
  { change, bytes }: HandEdit,
  baseOid: string | null,
  newOid: string,
): Promise<Uint8Array | undefined> {
  const newer = await repo.readObject(newOid);
  const base = (baseOid ? await repo.readObject(baseOid) : undefined) ?? new Uint8Array();
  if (!newer) return undefined;
  const [hand, committed] = looksLikeRecord(change.path) ? [bytes, newer].map((one) => readRecord(one)) : [];
  const isSameSession =
    idKey(asText(hand?.record?.session_id) ?? "") === idKey(asText(committed?.record?.session_id) ?? "");
  // Merging by field writes the file anew, which would drop the comments in it.
  if (!hand?.record || !committed?.record?.session_id || !isSameSession || hasComments(hand.text)) {
    return mergeText(repo, { local: bytes, base, pushed: newer });
  }
  // In the user's own file the user's value stays, and the committed one shows under `conflicts`.
  const sides = { base: readRecord(base).record ?? {}, pushed: hand.record, local: committed.record };
  return encode(serialise(mergeRecords(sides, utc(repo.host.now()))));
}

// A hand edit that cannot be merged, such as broken JSON, stays in place while a newer version of the file is
// committed under it. git would then take that version for the edit's base, and the mended edit would undo it.
// So the version that the edit really began from is noted here.

const editBaseModel = z.object({
  /** The file's path, and the committed blob that git now takes for the edit's base. */
  path: z.string(),
  over: z.string(),
  /** The blob that it really began from; null for a new file. */
  base: z.nullable(z.string()),
  /** True for an edit in the work tree, false for a commit that is held back. */
  uncommitted: z.boolean(),
});

export type EditBase = z.infer<typeof editBaseModel>;

const editBasesFile = (repo: Repository): string => clonePath(repo, "editBases");

export function readEditBases(repo: Repository): EditBase[] {
  return readState(editBasesFile(repo), z.array(editBaseModel)) ?? [];
}

export function writeEditBases(repo: Repository, notes: EditBase[]): void {
  const unique = [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()];
  if (JSON.stringify(unique) !== JSON.stringify(readEditBases(repo))) {
    writeAtomically(editBasesFile(repo), JSON.stringify(unique));
  }
}
