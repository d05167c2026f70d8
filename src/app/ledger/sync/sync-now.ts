import * as z from "zod/mini";
import { type Ledger, requireRepository } from "../ledger.ts";
import { flag } from "../request-fields.ts";
import { useCase } from "../use-case.ts";
import { syncLedger } from "./sync-ledger.ts";

const syncRequest = z.strictObject({
  /** After a forced push: put back what the remote lost, or follow it. */
  rewritten: z.optional(z.enum(["restore", "accept"])),
  dryRun: flag,
});

/** Receives and delivers before it returns, whatever the ledger's `delivery` is. */
export const syncNow = useCase(syncRequest, async (ledger: Ledger, request) => {
  const repo = await requireRepository(ledger);
  return syncLedger(repo, request).finally(() => (ledger.lastDelivery.at = ledger.host.now()));
});
