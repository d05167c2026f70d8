import { defineCommand, writer } from "../command.ts";
import { SESSION } from "../flags.ts";

export const doneCommand = defineCommand({
  define: () =>
    writer("done", "Finish a session's steps.", ["3f2a9c1e 2", '. "Add jitter" "Update the manual"'])
      .argument("<session>", SESSION)
      .argument(
        "<step...>",
        "a number as `list --steps` gives it, a title, or words that only one title has",
      ),
  async run({ ledger, args: [session, steps], flags: { dryRun } }) {
    const { finishedLines, finishSteps } = await import("../../app/record/finish-steps.ts");
    const outcome = await finishSteps(ledger, { session, steps, dryRun });
    return { ...outcome, lines: finishedLines(outcome.data, dryRun ? "Would finish" : "Finished") };
  },
});
