import type { LedgerFile } from "../../core/check/check-file.ts";
import { toFindings } from "../../core/check/finding.ts";
import { orphanProblem } from "../../core/check/identity-rules.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { idInName, SESSIONS_FOLDER, withOngoingFromName } from "../../core/ledger/layout.ts";
import { idKey, idOf } from "../../core/record/id.ts";
import { glance, readRecord } from "../../core/record/read.ts";
import { maskRecord, mayHoldSecret } from "../../core/secrets/mask.ts";
import { type FoundFile, listLedgerFiles, readLedgerFile } from "../../io/record-files.ts";
import type { Outcome } from "../outcome.ts";
import { requireFolder } from "./open.ts";
import { type Rulebook, rulebookOnDisk } from "./rulebook.ts";

export interface StoredRecord {
  id: string;
  /** Inside the ledger. */
  path: string;
  /** Not checked against the schema: any field may have any shape. */
  record: JsonObject;
}

/** Masked, and exact to the digit. What cannot be read is named in `notices`. */
export function readWhole(
  { path, bytes, isLink }: LedgerFile,
  notices: string[],
): (StoredRecord & { text: string }) | undefined {
  const { text, record, problems } = readRecord(bytes);
  const id = idOf(record);
  if (record && id !== undefined) {
    return {
      id,
      path,
      text,
      record: withOngoingFromName(mayHoldSecret(text) ? maskRecord(record).record : record, path),
    };
  }
  const [finding] = toFindings(path, text, record ? [orphanProblem(record.session_id)] : problems);
  notices.push(
    isLink
      ? `Left out ${path}: it is a symbolic link.`
      : `Left out ${path}:${finding?.line}: ${finding?.message}`,
  );
  return undefined;
}

/** Each session once, quickly and NOT masked: for choosing among records, and not for showing them. */
export function* scanRecords(
  root: string,
  book: Rulebook,
  notices: string[],
): Generator<StoredRecord & { text: string; file: LedgerFile }> {
  const seen = new Map<string, string>();
  // Of two files for one session the one that bears its id wins, so the others wait.
  const files = listLedgerFiles(root).filter(({ path }) => book.isRecordPath(path));
  const isStray = ({ path }: FoundFile): number =>
    Number(!path.startsWith(SESSIONS_FOLDER) && !idInName(path));
  for (const listed of files.sort((a, b) => isStray(a) - isStray(b))) {
    const file = readLedgerFile(root, listed);
    if (!file) continue;
    const { path } = file;
    const found = glance(file.bytes) ?? readWhole(file, notices);
    if (!found) continue;
    const { id, text, record } = found;
    const first = seen.get(idKey(id));
    if (first) {
      notices.push(
        `Left out ${path}: ${first} holds the same session. \`sessledger check --fix\` folds them.`,
      );
    } else {
      seen.set(idKey(id), path);
      yield { id, path, text, file, record: withOngoingFromName(record, path) };
    }
  }
}

/** Every session on disk, masked. A file that cannot be read is named in the notices, and hides no other. */
export async function allRecords(root: string): Promise<Outcome<StoredRecord[]>> {
  requireFolder(root);
  const outcome: Outcome<StoredRecord[]> = { data: [], findings: [], notices: [] };
  for (const { file } of scanRecords(root, await rulebookOnDisk(root), outcome.notices)) {
    const whole = readWhole(file, outcome.notices);
    if (whole) outcome.data.push({ id: whole.id, path: whole.path, record: whole.record });
  }
  return outcome;
}
