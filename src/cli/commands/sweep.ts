import { count } from "../../core/base/text.ts";
import { defineCommand, writer } from "../command.ts";

export const sweepCommand = defineCommand({
  define: () =>
    writer("sweep", "Record what the hooks have noted, and sync. The timer runs this.", [
      "",
      "--snapshot",
    ]).option("--snapshot", "first save the tmux panes"),
  async run({ ledger, flags: { dryRun, snapshot } }) {
    const { sweepAndSync } = await import("../../app/setup/sweep-and-sync.ts");
    const { synced, ...outcome } = await sweepAndSync(ledger, { dryRun, snapshot });
    const { recorded, problems } = outcome.data;
    const lines = [
      `${dryRun ? "Would record" : "Recorded"} ${count(recorded.length, "session")}.`,
      ...recorded.map(({ session_id, status }) => `  ${session_id} (${status})`),
      ...problems,
      ...(synced ? [`Pushed ${count(synced.pushed, "commit")} and received ${synced.received}.`] : []),
    ];
    return { ...outcome, lines };
  },
});
