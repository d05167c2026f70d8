import type { Allowance } from "../../../core/live/board/board.ts";
import { likelyPaths } from "../../../core/record/format/layout.ts";
import { readRecord } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { isWithoutWords } from "../../../core/record/removal.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import { readRefs } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { upstreamOf } from "../remote/upstream.ts";
import { markedIds, purgesAt, removedInHistory } from "../removal/removals.ts";
import { rulebookOnDisk } from "../rulebook.ts";

/**
 * What a board may say of each session: the gate's rules, for text that is in no record. The remote's branch counts
 * too, since a clone does not follow a purge until somebody accepts it there.
 */
export async function readAllowance(repo: Repository): Promise<(id: string) => Allowance> {
  const [{ policy, keepsNoWords }, refs] = await Promise.all([rulebookOnDisk(repo.root), readRefs(repo)]);
  const [removed, purged] = [new Set<string>(), new Set<string>()];
  for (const tip of new Set([refs.head, refs.all.get(upstreamOf(repo, refs.branch)?.tracking ?? "")])) {
    for (const id of await markedIds(repo, tip)) removed.add(id);
    for (const id of (await purgesAt(repo, tip)).keys()) purged.add(id);
  }
  const inTrailers = new Set(refs.head ? await removedInHistory(repo, refs.head) : []);
  const byPolicy = keepsNoWords ? "facts" : policy.recap === "words" ? "words" : "titles";
  return (id) => {
    const bytes = recordBytes(repo.root, id);
    if (removed.has(idKey(id)) || (!bytes && inTrailers.has(idKey(id)))) return "nothing";
    // Ten machines have hundreds of sessions, so only a record that may bear the mark is parsed.
    const mayBeMarked = bytes && Buffer.from(bytes).includes("without_words");
    const isMarked = mayBeMarked && isWithoutWords(readRecord(bytes).record);
    return isMarked || purged.has(idKey(id)) ? "facts" : byPolicy;
  };
}

function recordBytes(root: string, id: string): Uint8Array | undefined {
  for (const path of likelyPaths(id)) {
    const file = readLedgerPath(root, path);
    if (file) return file.bytes;
  }
  return undefined;
}
