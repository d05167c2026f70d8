import type { Ledger } from "../../app/ledger/ledger.ts";
import type { Approver } from "../../app/wrap/run-wrap.ts";
import { defineCommand, type Emit, writer } from "../command.ts";
import { assumeRepoOption, nonEmpty, patchFrom, SESSION } from "../flags.ts";
import { describeWrite } from "../output.ts";

export const wrapCommand = defineCommand({
  define: () =>
    writer("wrap", "Check a session's claims, carry out an approved plan, close it and write a receipt.", [
      "--from wrap.json",
      "--from wrap.json --approve 1,3",
      "--from harvest.json --harvest-only",
    ])
      .argument("[session]", `${SESSION}, which is the default`)
      .requiredOption(
        "--from <file>",
        "record fields, `next` and `actions` as JSON, or - for standard input",
        nonEmpty,
      )
      .option("--approve <answer>", "all, numbers such as 1,3, none, or cancel", nonEmpty)
      .option("--harvest-only", "for an old session resumed: write its log and harvest, and nothing else")
      .option(
        "--logs <dir>",
        "where --harvest-only writes the log; by default in the config's log folder, or the state folder",
        nonEmpty,
      )
      .option("--local-id", "make an id if no harness gives one")
      .option("--harness <name>", "the program that runs the session", nonEmpty)
      .addOption(assumeRepoOption())
      .option("--force", "wrap an ONGOING session")
      .option("--pr", "put the closing in a pull request")
      .option("--no-pr", "close at once, whatever the policy says"),
  async run({ ledger, args: [session], flags, json, readStandardInput, emit }) {
    const { harvestOnly } = await import("../../app/wrap/harvest-only.ts");
    const { runWrap } = await import("../../app/wrap/run-wrap.ts");
    const { wrapText } = await import("../../app/wrap/wrap-text.ts");
    const { approve, harness, dryRun, localId, assumeRepo, force, pr, logs } = flags;
    const from = await patchFrom(flags.from, readStandardInput);
    const request = { session, from, approve, harness, localId, assumeRepo, force, pullRequest: pr, dryRun };
    if (flags.harvestOnly) {
      const outcome = await harvestOnly(ledger, { ...request, logs });
      const { written, log } = outcome.data;
      const { lines } = describeWrite({ ...outcome, data: written }, ["Harvested", "Would harvest"]);
      return { ...outcome, lines: [...lines, ...(log ? [`  ${log}`, "Safe to /clear."] : [])] };
    }
    const approver = ledger.host.interactive && !json ? await atTerminal(ledger, emit) : undefined;
    const outcome = await runWrap(ledger, request, approver);
    return { ...outcome, lines: [wrapText(outcome)] };
  },
});

async function atTerminal(ledger: Ledger, emit: Emit): Promise<Approver> {
  const { planText } = await import("../../app/wrap/wrap-text.ts");
  const { askApproval, editInput } = await import("../ask-approval.ts");
  return {
    async ask(planned) {
      await emit({ ...planned, lines: [planText(planned.data)] });
      return askApproval(planned.data);
    },
    edit: (handover, use) => editInput(ledger.host, handover, use),
  };
}
