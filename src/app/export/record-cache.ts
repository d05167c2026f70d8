import { digest } from "../../core/base/digest.ts";
import type { Records } from "../../core/export/selection.ts";
import { idKey } from "../../core/record/id.ts";
import type { Session } from "../../core/record/session/session.ts";
import { sessionFromMasked } from "../../core/record/session/session.ts";
import type { SessionSummary } from "../../core/record/session/summary.ts";
import { privateWordsInUse } from "../../core/text/secrets/private-words.ts";
import { readLedgerFile } from "../../io/base/record-files.ts";
import { machineCache } from "../../io/base/state/cache.ts";
import { objectId } from "../../io/git/work-status.ts";
import { readMasked, readWhole } from "../ledger/catalogue/read-session.ts";
import type { Ledger } from "../ledger/ledger.ts";

// Parsing, masking and rendering a record takes far longer than hashing it. So an export keeps what it derived from
// each record under the hash of its file. That is fingerprints and flags, and no record text. Deleting it loses nothing.

interface Row {
  /** Of the record's file. Empty where that is not known, and then the row is not stored. */
  hash: string;
  /** By name: a digest of the inputs, and the value. */
  values: Record<string, [string, unknown]>;
}

export interface RecordCache extends Records {
  /** From now on the session reads as this, whatever its file holds. */
  replace(session: Session): void;
  /** Keeps what is known of these sessions for the next export. */
  save(sessions: SessionSummary[]): void;
}

/** `notices` gets one for each record that has gone since the catalogue was read. */
export function openRecordCache(
  { host, root }: Ledger,
  cacheName: string | undefined,
  notices: string[],
): RecordCache {
  const cache = cacheName && machineCache<Map<string, Row>>(host, cacheName, privateWordsInUse());
  const stored = (cache && cache.read()?.value) || new Map<string, Row>();
  const rows = new Map<string, Row>();
  const sessions = new Map<string, Session | undefined>();
  let hasGrown = false;

  /** Reads a record's file, and forgets what was derived from any other version of it. */
  const readFileAndRow = ({ id, path }: SessionSummary) => {
    const found = readLedgerFile(root, { path, isLink: false });
    const hash = found ? objectId("blob", found.bytes) : "";
    const known = rows.get(id) ?? stored.get(id);
    const row = known?.hash === hash ? known : { hash, values: {} };
    rows.set(id, row);
    return { found, row };
  };
  const read = (summary: SessionSummary): Session | undefined => {
    const { id } = summary;
    if (sessions.has(id)) return sessions.get(id);
    const { found, row } = readFileAndRow(summary);
    const masked = found && readMasked(found);
    const isIt = masked && "id" in masked && idKey(masked.id) === idKey(id);
    if (!isIt) row.hash = "";
    const [whole] = isIt ? [masked] : readWhole(root, [summary], notices);
    return sessions.set(id, whole && sessionFromMasked(whole)).get(id);
  };

  return {
    read,
    cached<Value>(summary: SessionSummary, name: string, derive: (session: Session) => Value, inputs = "") {
      const rowOf = (): Row => rows.get(summary.id) ?? readFileAndRow(summary).row;
      const [wanted, kept] = [digest(inputs), rowOf().values[name]];
      if (kept?.[0] === wanted) return kept[1] as Value;
      const session = read(summary);
      if (!session) return undefined;
      const value = derive(session);
      rowOf().values[name] = [wanted, value];
      hasGrown = true;
      return value;
    },
    replace(session) {
      sessions.set(session.id, session);
      rows.set(session.id, { hash: "", values: {} });
    },
    save(present) {
      if (!cache || !hasGrown) return;
      const kept = present.flatMap(({ id }): [string, Row][] => {
        const row = rows.get(id) ?? stored.get(id);
        return row?.hash ? [[id, row]] : [];
      });
      cache.write(new Map(kept), undefined);
    },
  };
}
