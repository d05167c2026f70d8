import { defineCommand, reader } from "../command.ts";
import { filtersOf, positive, withFilters } from "../flags.ts";

export const reportCommand = defineCommand({
  define: () =>
    withFilters(
      reader(
        "report",
        "Tell a period by repository and thread: what needs you, the pull requests, and what was done. By default the last 7 days.",
        ["", "--here --since 30d", "--until 2026-01-31 --markdown"],
      ),
    )
      .option("--markdown", "print it as Markdown")
      .option("--all", "leave nothing out, as JSON does")
      .option("--limit <n>", "lines of each part", positive),
  async run({ ledger, flags, json }) {
    const { reportPeriod } = await import("../../app/reading/report-period.ts");
    const { reportMarkdown, reportText } = await import("../../core/reading/report/render.ts");
    const { markdown } = flags;
    const limit = flags.limit ?? (flags.all || (json && !markdown) ? "all" : undefined);
    const { shortId, ...outcome } = await reportPeriod(ledger, { ...filtersOf(flags), limit });
    const { data: report } = outcome;
    if (!markdown) return { ...outcome, lines: json ? [] : reportText(report, shortId, ledger.host.columns) };
    const lines = reportMarkdown(report, shortId);
    return { ...outcome, lines, text: `${lines.join("\n")}\n` };
  },
});
