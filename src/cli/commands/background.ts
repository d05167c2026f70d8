import { Argument } from "commander";
import type { Ledger } from "../../app/ledger/ledger.ts";
import { defineCommand, NOTHING, reader } from "../command.ts";

const JOBS = {
  deliver: async (ledger: Ledger) =>
    (await import("../../app/ledger/sync/deliver-in-background.ts")).deliverInBackground(ledger, {}),
  listen: async (ledger: Ledger) =>
    (await import("../../app/questions/answers/listen.ts")).listen(ledger, {}),
  monitor: async (ledger: Ledger) => (await import("../../app/live/monitor.ts")).monitor(ledger, {}),
  async sweep(ledger: Ledger) {
    await (await import("../../app/setup/sweep-and-sync.ts")).sweepAndSync(ledger, { background: true });
    // A first turn can stop at a dialog of which no hook tells.
    (await import("../../app/machine/monitor-state.ts")).keepMonitoringIfSetUp(ledger);
  },
  summaries: async (ledger: Ledger) =>
    (await import("../../app/record/summaries/summarise-ended.ts")).summariseEnded(ledger, {}),
  shortlists: async (ledger: Ledger) =>
    (await import("../../app/questions/brief/renew-shortlists.ts")).renewShortlists(ledger, {}),
};

/** What `host.startDetached` runs. */
export const backgroundCommand = defineCommand({
  define: () =>
    reader("background", "Run a job that sessledger starts by itself, as a detached process.", ["deliver"])
      .addArgument(new Argument("<job>", "the job").choices(Object.keys(JOBS) as (keyof typeof JOBS)[]))
      .option("--no-sync", "do not push"),
  hidden: true,
  // Nobody reads what it prints, and a deliverer must not start its own successor.
  omitsNotices: ["delivery", "broken-loop", "config"],
  async run({ ledger, args: [job] }) {
    await JOBS[job](ledger);
    return NOTHING;
  },
});
