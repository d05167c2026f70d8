import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { readSummarySettings } from "../../config/summary-settings.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { triesInPastDay } from "./tries.ts";

/** Starts the summaries that the config asks for in a process of their own, so that no sweep waits for a model. Gives notices. */
export function startSummaries({ host, root, delivery }: Ledger): string[] {
  try {
    const perDay = readSummarySettings(host)?.per_day ?? 0;
    if (perDay === 0) return [];
    const fault = readState(machinePath(host, "summariesFault"), z.string());
    if (triesInPastDay(host) < perDay) {
      const flags = delivery === "offline" ? ["--no-sync"] : [];
      host.startDetached(["background", "summaries", "--ledger", root, ...flags]);
    }
    return fault ? [`The last summary failed. ${fault}`] : [];
  } catch (error) {
    const { message, hint } = toLedgerError(error);
    return [`No session is summarised. ${message} ${hint}`];
  }
}
