import { InvalidArgumentError } from "commander";
import { defineCommand, reader } from "../command.ts";

export const auditCommand = defineCommand({
  define: () =>
    reader("audit", "List the sessions that are overdue or wait for someone.", [
      "",
      "--stale-days 30",
    ]).option("--stale-days <n>", "days without activity before a session is overdue", days),
  async run({ ledger, flags, json }) {
    const { auditLedger } = await import("../../app/reading/audit-ledger.ts");
    const { renderAudit, TERMINAL } = await import("../../core/reading/audit/report.ts");
    const outcome = await auditLedger(ledger, flags);
    if (json) return { ...outcome, lines: [] };
    // The report can be long, and its sessions were masked as they were read, so it skips the output's second masking.
    const lines = renderAudit(outcome.data, TERMINAL).split("\n");
    return { ...outcome, data: null, lines: [], many: { lines } };
  },
});

function days(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError("Write a number of days.");
  return Number(text);
}
