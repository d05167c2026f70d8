import { Option } from "commander";
import { count } from "../../core/base/text.ts";
import { defineCommand, reader } from "../command.ts";

export const syncCommand = defineCommand({
  define: () =>
    reader("sync", "Receive from the remote and deliver to it now.", ["", "--rewritten restore"])
      .option("--dry-run", "fetch, say what would happen, and change no record")
      .addOption(
        new Option(
          "--rewritten <choice>",
          "after a forced push: put back what the remote lost, or follow it",
        ).choices(["restore", "accept"]),
      ),
  async run({ ledger, flags: { rewritten, dryRun } }) {
    const { syncNow } = await import("../../app/ledger/sync/sync-now.ts");
    const { passOnAnswers } = await import("../../app/questions/answers/pass-on-answers.ts");
    const outcome = await syncNow(ledger, { rewritten, dryRun });
    if (!dryRun) await passOnAnswers(ledger);
    const { pushed, received, held, reviews } = outcome.data;
    const moved = dryRun
      ? `Would push ${count(pushed, "commit")} and receive ${received}.`
      : `Pushed ${count(pushed, "commit")} and received ${received}.`;
    const lines = [
      pushed + received > 0 || held.length > 0 ? moved : "Up to date.",
      ...held.map(
        (path) =>
          `Held back: ${path}. Mend it and commit, or run \`sessledger check --fix\`; the next sync delivers it.`,
      ),
      ...reviews.map(
        ({ session_id, state, url }) => `Closing of ${session_id}: ${state}${url ? `, ${url}` : ""}`,
      ),
    ];
    return { ...outcome, lines };
  },
});
