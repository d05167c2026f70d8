import * as z from "zod/mini";
import { inBatch, withoutDelivery } from "../ledger/delivery.ts";
import { type Ledger, requireRepository } from "../ledger/ledger.ts";
import { isLedger } from "../ledger/location.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { currentUpstream } from "../ledger/remote/upstream.ts";
import { flag } from "../ledger/request-fields.ts";
import type { SyncReport } from "../ledger/sync/sync-ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import { type Swept, sweep } from "../live/sweep.ts";
import { passOnAnswers } from "../questions/answers/pass-on-answers.ts";
import { startSummaries } from "../record/summaries/start-summaries.ts";
import { updateHealth } from "./doctor/update-health.ts";

const sweepRequest = z.strictObject({
  /** First save the tmux panes. */
  snapshot: flag,
  /** A hook started this sweep, and nobody waits for it. */
  background: flag,
  dryRun: flag,
});

export const sweepAndSync = useCase(sweepRequest, async (ledger, request) => {
  const { snapshot, background = false, dryRun } = request;
  let outcome: Awaited<ReturnType<typeof sweepThenSync>> | undefined;
  try {
    outcome = await sweepThenSync(ledger, request);
    if (!dryRun) outcome.notices.push(...startSummaries(ledger));
    return outcome;
  } finally {
    // A hook has looked after its own session's answers.
    if (!dryRun && !background) await passOnAnswers(ledger);
    // The timer's command is the only sweep that takes a snapshot.
    if (!dryRun) await updateHealth(ledger, snapshot ? "timer" : background ? "hook" : "hand");
    // Last, so that the board has the links that were just found broken. It goes out even if the sync has failed.
    if (!dryRun && ledger.delivery === "background") {
      const { publishBoardNow, publishBoardWhenDue } = await import("../live/board/publish-board.ts");
      if (background) await publishBoardWhenDue(ledger);
      else {
        const notices = await publishBoardNow(ledger, { hasSynced: outcome?.synced !== undefined });
        outcome?.notices.push(...notices);
      }
    }
  }
});

/** A timer may end whatever its command leaves running, so a sweep in the foreground syncs before it returns. */
async function sweepThenSync(
  ledger: Ledger,
  { snapshot, background = false, dryRun }: z.output<typeof sweepRequest>,
): Promise<Outcome<Swept> & { synced?: SyncReport }> {
  const sweepInto = (into: Ledger) => sweep({ ledger: into, dryRun }, { background, snapshot });
  const maySync = ledger.delivery === "background" && !background && !dryRun;
  // If the ledger cannot be opened, the sweep fails in the same way, and notes that for `doctor`.
  const syncs = maySync && (await hasUpstream(ledger).catch(() => false));
  if (!syncs) return inBatch(ledger, sweepInto);
  const { data, notices } = await sweepInto(withoutDelivery(ledger));
  const synced = await (await import("../ledger/sync/sync-now.ts")).syncNow(ledger, {});
  return { data, findings: synced.findings, notices: [...notices, ...synced.notices], synced: synced.data };
}

async function hasUpstream(ledger: Ledger): Promise<boolean> {
  if (!isLedger(ledger.root)) return false;
  const repo = await requireRepository(ledger);
  return (await currentUpstream(repo)) !== undefined;
}
