import { LedgerError } from "../../core/base/errors.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { hasRemote } from "../ledger/remote/outbox.ts";
import { runsHere } from "../ledger/remote/waiting-list.ts";
import { syncLedger } from "../ledger/sync/sync-ledger.ts";
import { resolveSessionOrPane } from "../record/session-or-pane.ts";

/**
 * The id of the session that a seat names. A board can show one whose record has not been received yet, or has changed
 * since, and a seat in a sandbox cannot sync. So the record of one that does not run here is received first.
 */
export async function sessionToActOn(ledger: Ledger, name: string): Promise<string> {
  const id = await resolveSessionOrPane(ledger, name);
  if (await runsHere(ledger.host, id)) return id;
  const repo = ledger.delivery === "background" ? await ledger.repository() : undefined;
  try {
    if (repo && hasRemote(repo)) await syncLedger(repo, { receiveOnly: true });
  } catch (error) {
    // Offline, the record that is here will do: the next sync merges it.
    if (!(error instanceof LedgerError) || !readById(ledger.root, id)) throw error;
  }
  return id;
}
