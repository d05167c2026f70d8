import { setFailed, setOutput, summary } from "@actions/core";
import { openRunnersLedger, runAction } from "../app/forge/run-action.ts";
import { toLedgerError } from "../core/base/errors.ts";
import { isError } from "../core/base/finding.ts";
import { verdict } from "../core/text/findings/finding-text.ts";
import { hostOf } from "../io/base/host.ts";
import { annotate, inert } from "./annotations.ts";
import { ledgerFolder, readRequest } from "./inputs.ts";
import { outputsOf } from "./outputs.ts";
import { renderSummary } from "./summary.ts";

async function main(): Promise<void> {
  const host = hostOf(process, __filename, false);
  const request = readRequest(host);
  const ledger = openRunnersLedger(host, ledgerFolder(host), request);
  const report = await runAction(ledger, request).finally(() => ledger.close());
  annotate(report);
  if (host.variables.GITHUB_OUTPUT) {
    for (const [name, value] of Object.entries(outputsOf(report))) setOutput(name, value);
  }
  if (host.variables.GITHUB_STEP_SUMMARY) await summary.addRaw(renderSummary(report, request.dryRun)).write();
  // `link` and `audit` are one job each, and leave the verdict to a step that checks.
  const givesVerdict = request.mode === "auto" || request.mode === "check";
  if (report.failure) setFailed(inert(report.failure));
  else if (givesVerdict && report.findings.some(isError)) setFailed(verdict(report.records, report.findings));
}

main().catch((error: unknown) => {
  const { message, hint } = toLedgerError(error);
  setFailed(inert(`${message} ${hint}`));
});
