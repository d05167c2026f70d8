import { LedgerError } from "../../core/errors.ts";
import { oldestFirst, type Selection } from "../../core/export/session.ts";
import { timeOf } from "../../core/record/dates.ts";
import { idKey } from "../../core/record/id.ts";
import type { Host } from "../../io/host.ts";
import { allRecords, type StoredRecord } from "../ledger/all-records.ts";
import type { Outcome } from "../outcome.ts";
import { resolveSession } from "../resolve-session.ts";

export interface ExportRequest {
  /** The ledger. */
  root: string;
  /** Ids, prefixes or names. These are exported even if they hold facts alone. */
  sessions?: string[];
  dryRun?: boolean;
}

const lastActive = ({ record }: StoredRecord): number => timeOf(record.last_activity_at) ?? 0;

/** One record for each session of the ledger, and which of them were asked for. */
export async function selectSessions(
  host: Host,
  { root, sessions: asked }: ExportRequest,
): Promise<Outcome<Selection>> {
  const { data: stored, findings, notices } = await allRecords(root);
  const latest = new Map<string, StoredRecord>();
  for (const one of stored.toSorted((a, b) => lastActive(b) - lastActive(a))) {
    const used = latest.get(idKey(one.id));
    if (used) notices.push(`Left out ${one.path}: ${used.path} holds the same session.`);
    else latest.set(idKey(one.id), one);
  }
  const named = asked && new Set<string>();
  for (const session of asked ?? []) {
    const id = await resolveSession(host, root, session);
    if (!latest.has(idKey(id))) {
      throw new LedgerError("not-found", `The ledger at ${root} has no readable record of ${id}.`, {
        hint: "Run `sessledger sync` if it was recorded on another machine, or `sessledger check` if its file is broken.",
      });
    }
    named?.add(idKey(id));
  }
  return { data: { sessions: oldestFirst([...latest.values()]), named }, findings, notices };
}
