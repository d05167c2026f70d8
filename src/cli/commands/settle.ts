import { Option } from "commander";
import { count, oneLine } from "../../core/base/text.ts";
import { defineCommand, writer } from "../command.ts";
import { SESSION } from "../flags.ts";

export const settleCommand = defineCommand({
  define: () =>
    writer("settle", "List or settle the values that lost a merge.", [
      "3f2a9c1e",
      "3f2a9c1e 1 --take",
      "3f2a9c1e --keep",
    ])
      .argument("<session>", SESSION)
      .argument("[conflict]", "a conflict's number or pointer; by default all")
      .addOption(
        new Option("--keep", "keep the record's value, and drop the one that lost").conflicts("take"),
      )
      .option("--take", "put the value that lost in its place"),
  async run({ ledger, args: [session, which], flags: { keep, take, dryRun } }) {
    const { settleSession } = await import("../../app/record/settle-conflicts.ts");
    const choice = take ? "take" : keep ? "keep" : undefined;
    const outcome = await settleSession(ledger, { session, which, choice, dryRun });
    const { session_id, commit, conflicts } = outcome.data;
    const lines = [
      ...(commit ? [`Settled in commit ${commit.slice(0, 7)}.`] : []),
      `${session_id} ${dryRun && choice ? "would have" : "has"} ${count(conflicts.length, "conflict")}.`,
      ...conflicts.flatMap(({ number, pointer, kept, lost, item }) => [
        `${number}. ${oneLine(item === undefined ? pointer : `${pointer}, in "${item}"`)}`,
        `   --keep ${JSON.stringify(kept)}`,
        `   --take ${JSON.stringify(lost)}`,
      ]),
    ];
    return { ...outcome, lines };
  },
});
