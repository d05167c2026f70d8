import { toFindings } from "../../core/check/finding.ts";
import { orphanProblem } from "../../core/check/identity-rules.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { withOngoingFromName } from "../../core/ledger/layout.ts";
import { idOf } from "../../core/record/id.ts";
import { readRecord } from "../../core/record/read.ts";
import { maskRecord, mayHoldSecret } from "../../core/secrets/mask.ts";
import type { Outcome } from "../outcome.ts";
import { requireFolder } from "./open.ts";
import { rulebookOnDisk } from "./rulebook.ts";
import { workFiles } from "./work-files.ts";

export interface StoredRecord {
  id: string;
  /** Inside the ledger. */
  path: string;
  /** Masked, and not checked against the schema: any field may have any shape. */
  record: JsonObject;
}

/** Every session on disk. A file that cannot be read is named in the notices, and hides no other. */
export async function allRecords(root: string): Promise<Outcome<StoredRecord[]>> {
  requireFolder(root);
  const outcome: Outcome<StoredRecord[]> = { data: [], findings: [], notices: [] };
  for (const { path, bytes } of workFiles(root, await rulebookOnDisk(root))) {
    const { text, record, problems } = readRecord(bytes);
    const id = idOf(record);
    if (record && id !== undefined) {
      const masked = mayHoldSecret(text) ? maskRecord(record).record : record;
      outcome.data.push({ id, path, record: withOngoingFromName(masked, path) });
    } else {
      const [finding] = toFindings(path, text, record ? [orphanProblem(record.session_id)] : problems);
      outcome.notices.push(`Left out ${path}:${finding?.line}: ${finding?.message}`);
    }
  }
  return outcome;
}
