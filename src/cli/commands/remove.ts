import type { Approves, Purge } from "../../app/record/purge-session.ts";
import { count } from "../../core/base/text.ts";
import { defineCommand, reader, writer } from "../command.ts";
import { SESSION } from "../flags.ts";

export const removeCommand = defineCommand({
  define: () =>
    writer("remove", "Remove a record for good. Only a person who gives its id to `record` brings it back.", [
      "3f2a9c1e",
      "3f2a9c1e --words",
    ])
      .argument("<session>", SESSION)
      .option("--words", "keep the record, and take out all that came from its conversation"),
  async run({ ledger, args: [session], flags: { words, dryRun } }) {
    const { removeSession } = await import("../../app/record/remove-session.ts");
    const outcome = await removeSession(ledger, { session, words, dryRun });
    const { session_id, paths, changed, commit } = outcome.data;
    const what = words ? `the conversation from ${session_id}` : session_id;
    const done = commit ? `Removed ${what} in commit ${commit.slice(0, 7)}` : `Would remove ${what}`;
    const already = `${session_id} ${words ? "is without words" : "was removed"} already.`;
    const lines = [changed ? done : already, ...paths.map((path) => `  ${path}`)];
    return { ...outcome, lines };
  },
});

export const purgeCommand = defineCommand({
  define: () =>
    reader(
      "purge",
      "Take a session's conversation and its earlier versions out of history, here and on the remote. It shows the plan first.",
      ["3f2a9c1e", "3f2a9c1e --yes"],
    )
      .argument("<session>", SESSION)
      .option("--yes", "do not ask")
      .option("--dry-run", "fetch, show the plan, and change nothing"),
  async run({ ledger, args: [session], flags, json, emit }) {
    const { purgeSession } = await import("../../app/record/purge-session.ts");
    let wasShown = false;
    const askPerson: Approves = async (plan) => {
      wasShown = true;
      await emit({ ...plan, lines: planLines(plan.data) });
      const { confirm } = await import("@clack/prompts");
      return (await confirm({ message: "Purge it? This cannot be undone.", initialValue: false })) === true;
    };
    const asks = ledger.host.interactive && !json;
    const outcome = await purgeSession(ledger, { ...flags, session }, asks ? askPerson : undefined);
    const { applied, session_id } = outcome.data;
    const lines = [
      ...(wasShown ? [] : planLines(outcome.data)),
      ...(applied ? [`Purged ${session_id}.`] : []),
    ];
    return { ...outcome, lines };
  },
});

function planLines({
  session_id,
  record_stays,
  versions,
  commits,
  branches,
  deleted,
  out_of_reach,
}: Purge): string[] {
  const steps = [
    record_stays
      ? "Keep the record with what was written for it, and without its conversation"
      : "Keep the session removed",
    ...(versions > 0
      ? [
          `Take ${count(versions, "version")} of it out of history, which gives ${count(commits, "commit")} a new hash`,
        ]
      : []),
    ...(branches.length > 0 ? [`Replace on the remote: ${branches.join(", ")}`] : []),
    "Empty this clone's reflogs, and clear the session from caches and state files",
    ...deleted.map((path) => `Delete ${path}`),
  ];
  return [
    `Purge ${session_id}`,
    ...steps.map((step) => `  - ${step}`),
    "Out of its reach",
    ...out_of_reach.map((place) => `  - ${place}`),
  ];
}
