import { Option } from "commander";
import type { Ledger } from "../../app/ledger/ledger.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { defineCommand, type Result, writer } from "../command.ts";
import { assumeRepoOption, nonEmpty, patchFrom, repeated, SESSION } from "../flags.ts";
import { describeWrite } from "../output.ts";

/** The argument and the flags that `record` and `close` share. */
const recorder = (...definition: Parameters<typeof writer>) =>
  writer(...definition)
    .argument("[session]", SESSION)
    .option("--from <file>", "a JSON patch to the record, or - for standard input", nonEmpty)
    .option("--transcript <file>", "take the facts from an agent's transcript", nonEmpty)
    .option("--tmux <name>", "the session in this tmux session, or in the pane NAME:WINDOW.PANE", nonEmpty)
    .option("--harness <name>", "the program that runs the session", nonEmpty)
    .option(
      "--seat <name>",
      "sign the criteria and the judgment as this seat, which claims the judging",
      nonEmpty,
    )
    .option("--criteria <ref>", "add a link to what the session is judged by", nonEmpty)
    .option("--judgment <ref>", "add a link to the judgment", nonEmpty)
    .option("--replace", "the fields in --from replace the stored ones, and null removes one")
    .addOption(assumeRepoOption());

export const recordCommand = defineCommand({
  define: () =>
    recorder("record", "Create or update a session's record, in one commit.", [
      '. --did "Added backoff" --evidence upload.js --next "Add jitter"',
      "--tmux build --ongoing",
      "--all",
      "--transcript session.jsonl",
      "3f2a9c1e --from work.json",
      '. --observe "Tests pass; acme/app#7 is next"',
    ])
      .option("--did <text>", "add a piece of finished work; may be repeated", repeated)
      .option("--evidence <ref>", "a commit or file that shows the last --did. It is checked", repeated)
      .option("--next <text>", "add a step that is left; may be repeated", repeated)
      .option("--review-after <day>", "it needs nobody before this day, such as 2026-01-31 or 7d", nonEmpty)
      .option("--observe <text>", "add an observation", nonEmpty)
      .option("--ongoing", "hold the session open on purpose")
      .option("--reopen", "open a closed record again")
      .option("--force", "judge a session that another seat judges")
      .addOption(
        new Option("--all", "record the session in every tmux pane").conflicts([
          "from",
          "transcript",
          "tmux",
          "harness",
          "did",
          "evidence",
          "next",
          "reviewAfter",
          "observe",
          "reopen",
          "replace",
          "criteria",
          "judgment",
        ]),
      ),
  async run({ ledger, args: [session], flags: { all, ...flags }, readStandardInput }) {
    if (all && session !== undefined) {
      throw new LedgerError("usage", "--all takes no session.", { hint: "Leave out one of the two." });
    }
    if (all) return recordEveryPane(ledger, flags.dryRun, flags.ongoing);
    const { recordSession } = await import("../../app/record/record-session.ts");
    const from = flags.from && (await patchFrom(flags.from, readStandardInput));
    const outcome = await recordSession(ledger, { ...flags, session, from });
    return describeWrite(outcome, ["Recorded", "Would record"]);
  },
});

async function recordEveryPane(ledger: Ledger, dryRun?: boolean, ongoing?: boolean): Promise<Result> {
  const { recordAll } = await import("../../app/live/record-all.ts");
  const outcome = await recordAll(ledger, { dryRun, ongoing });
  const { recorded, skipped } = outcome.data;
  const changed = recorded.filter((one) => one.changed);
  const lines = [
    ...changed.map(({ pane, session_id, evidence }) => `${pane}  ${session_id}, by ${evidence}`),
    ...skipped.map(({ pane, reason }) => `${pane}  skipped. ${reason}`),
    `${dryRun ? "Would record" : "Recorded"} ${count(changed.length, "session")}; ${recorded.length - changed.length} unchanged, ${skipped.length} skipped.`,
  ];
  return { ...outcome, lines };
}

export const closeCommand = defineCommand({
  define: () =>
    recorder("close", "Record a session and close it.", [
      '3f2a9c1e --notes "Shipped in acme/app#7"',
      "3f2a9c1e --from work.json --pr",
      "--tmux build --exit",
    ])
      .option("--by <who>", "who closes it; by default git's user name", nonEmpty)
      .option("--notes <text>", "why it is closed", nonEmpty)
      .addOption(
        new Option("--status <status>", "how it ended; by default complete").choices(["complete", "aborted"]),
      )
      .option("--force", "close an ONGOING session, or judge one that another seat judges")
      .option("--exit", "then type /exit, if its prompt is idle and empty")
      .option("--pr", "put the closing in a pull request")
      .option("--no-pr", "close at once, whatever the policy says"),
  async run({ ledger, args: [session], flags: { pr, ...flags }, readStandardInput }) {
    const { closeSession } = await import("../../app/record/close-session.ts");
    const from = flags.from && (await patchFrom(flags.from, readStandardInput));
    const outcome = await closeSession(ledger, { ...flags, session, from, pullRequest: pr });
    const result = describeWrite(
      outcome,
      outcome.data.review ? ["Proposed closing", "Would propose closing"] : ["Closed", "Would close"],
    );
    return outcome.data.exit?.gone
      ? { ...result, lines: [...result.lines, "  the agent has exited"] }
      : result;
  },
});
