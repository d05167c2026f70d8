import type { LedgerFile } from "../../../core/ledger/check/check-file.ts";
import { orphanProblem } from "../../../core/ledger/check/identity-rules.ts";
import { likelyPaths } from "../../../core/record/format/layout.ts";
import { readRecord } from "../../../core/record/format/read.ts";
import { idKey, idOf } from "../../../core/record/id.ts";
import { maskParsed } from "../../../core/record/session/from-parsed.ts";
import type { MaskedRecord } from "../../../core/record/session/stored.ts";
import { toFindings } from "../../../core/text/findings/to-findings.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";

/** A file's masked record, or the notice that says why it is left out. */
export function readMasked({ path, bytes, isLink }: LedgerFile): MaskedRecord | { notice: string } {
  if (isLink) return { notice: `Left out ${path}: it is a symbolic link.` };
  const { text, record, problems } = readRecord(bytes);
  const id = idOf(record);
  if (record && id !== undefined) return maskParsed({ id, path, record, text });
  const [finding] = toFindings(path, text, record ? [orphanProblem(record.session_id)] : problems);
  return { notice: `Left out ${path}:${finding?.line}: ${finding?.message}` };
}

/**
 * The whole records of sessions that the catalogue gave, one at a time, so that a large answer is never held whole.
 * `sessionFromMasked` makes a `Session` of one. One that has gone since is named in `notices`.
 */
export function* readWhole(
  root: string,
  sessions: Iterable<{ id: string; path: string }>,
  notices: string[] = [],
): Generator<MaskedRecord> {
  for (const { id, path } of sessions) {
    const readAt = (place: string): MaskedRecord | undefined => {
      const file = readLedgerPath(root, place);
      const read = file && readMasked(file);
      return read && "id" in read && idKey(read.id) === idKey(id) ? read : undefined;
    };
    // A write in the meantime may have renamed the file, to or from ONGOING.
    const whole = readAt(path) ?? likelyPaths(id).map(readAt).find(Boolean);
    if (whole) yield whole;
    else notices.push(`Left out ${path}: it changed while it was being read.`);
  }
}
