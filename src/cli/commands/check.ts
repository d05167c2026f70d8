import type { Fixed } from "../../app/ledger/check/fix-records.ts";
import { atMost, count } from "../../core/base/text.ts";
import { verdict } from "../../core/text/findings/finding-text.ts";
import { defineCommand, writer } from "../command.ts";
import { assumeRepoOption } from "../flags.ts";

export const checkCommand = defineCommand({
  define: () =>
    writer("check", "Judge records by the rules that the Action uses.", [
      "",
      "draft.json",
      "--fix --assume-repo",
    ])
      .argument("[path...]", "records, folders or ledgers; by default the whole ledger")
      .option("--fix", "mend what has exactly one right answer")
      .addOption(assumeRepoOption()),
  async run({ ledger, args: [paths], flags: { fix, assumeRepo, dryRun } }) {
    const { checkLedger } = await import("../../app/ledger/check/check-ledger.ts");
    const outcome = await checkLedger(ledger, { paths, fix, assumeRepo, dryRun });
    const { records, backlinks, fixed } = outcome.data;
    const links = backlinks.map(
      ({ issue, sessions, allowed }) =>
        `  ${issue} (${count(sessions.length, "session")}${allowed === false ? "; skipped, not in backlinks.repos" : ""})`,
    );
    const lines = [
      ...fixed.map((entry) => describeFix(entry, dryRun)),
      verdict(records, outcome.findings),
      ...(links.length > 0 ? ["Issues that would be back-linked:", ...atMost(10, links, "  ")] : []),
    ];
    return { ...outcome, lines };
  },
});

function describeFix({ path, from, commit }: Fixed, dryRun: boolean | undefined): string {
  const others = from.filter((one) => one !== path);
  const file = others.length > 0 ? `${path} (from ${others.join(", ")})` : path;
  if (dryRun) return `Would fix ${file}`;
  return `Fixed ${file}${commit ? ` in commit ${commit.slice(0, 7)}` : ", and left it uncommitted"}`;
}
