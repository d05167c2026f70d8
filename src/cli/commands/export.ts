import { Argument } from "commander";
import { describeExport, describeTicks, listed } from "../../app/export/describe-export.ts";
import type { Ledger } from "../../app/ledger/ledger.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import type { Filters } from "../../core/reading/query/filters.ts";
import { defineCommand, type Result, reader } from "../command.ts";
import { filtersOf, repeated, withFilters } from "../flags.ts";

type ExportRequest = Filters & { sessions?: string[]; dryRun?: boolean };

export const exportCommand = defineCommand({
  define: () =>
    withFilters(
      reader("export", "Render the records as notes, logs, a harvest or a page.", [
        "obsidian ~/vault",
        "markdown docs/sessions --here",
        "markdown logs --session 3f2a9c1e",
        "harvest harvest.jsonl",
        "html site",
      ])
        .addArgument(
          new Argument("<kind>", "the rendering").choices(["obsidian", "markdown", "harvest", "html"]),
        )
        .argument(
          "[dest]",
          "the vault, folder or file; by default the config's, and for a harvest standard output",
        )
        .option(
          "--session <session>",
          "only this session, even if it holds facts alone; may be repeated",
          repeated,
        )
        .option("--dry-run", "say what would be written, and write nothing")
        .option("--no-sync", "do not push the steps that ticks in a vault finish"),
    ),
  async run({ ledger, args: [kind, dest], flags }) {
    const render = { obsidian: asObsidian, markdown: asMarkdown, harvest: asHarvest, html: asHtml }[kind];
    return render(ledger, dest, { ...filtersOf(flags), sessions: flags.session, dryRun: flags.dryRun });
  },
});

const ORPHANS = { unlinked: "no note links to it", "no-record": "the ledger has no readable record of it" };

async function asObsidian(
  ledger: Ledger,
  vault: string | undefined,
  request: ExportRequest,
): Promise<Result> {
  const { exportObsidian } = await import("../../app/export/obsidian.ts");
  const { dryRun } = request;
  const outcome = await exportObsidian(ledger, { ...request, vault });
  const { data } = outcome;
  const { archived, orphans } = data;
  const { lines, error } = describeExport(
    data,
    `${count(data.sessions.length, "session")} to ${data.vault}`,
    dryRun,
  );
  lines.unshift(...describeTicks(data.ticked, dryRun));
  if (archived) {
    const moved = `${count(archived.entries, "entry", "entries")} to ${archived.note}`;
    lines.push(dryRun ? `Would move ${moved}.` : `Moved ${moved}. The backup is ${archived.backup}.`);
  }
  lines.push(...listed(orphans.map(({ path, reason }) => `Orphan ${path}: ${ORPHANS[reason]}.`)));
  return { ...outcome, lines, error };
}

async function asMarkdown(ledger: Ledger, dir: string | undefined, request: ExportRequest): Promise<Result> {
  const { exportMarkdown } = await import("../../app/export/markdown.ts");
  const { dryRun } = request;
  const outcome = await exportMarkdown(ledger, { ...request, dir });
  const { data } = outcome;
  return {
    ...outcome,
    ...describeExport(data, `${count(data.sessions.length, "session")} to ${data.dir}`, dryRun),
  };
}

async function asHarvest(ledger: Ledger, file: string | undefined, request: ExportRequest): Promise<Result> {
  const { exportHarvest, readHarvest } = await import("../../app/export/harvest.ts");
  const { jsonLine } = await import("../../core/export/harvest-rows.ts");
  const { dryRun } = request;
  if (file === undefined || file === "-") {
    const outcome = await readHarvest(ledger, request);
    return { ...outcome, lines: outcome.data.items.map(jsonLine) };
  }
  const outcome = await exportHarvest(ledger, { ...request, path: file });
  const { data } = outcome;
  const what = `${count(data.moments, "moment")} of ${count(data.sessions, "session")} to ${data.file}`;
  return { ...outcome, ...describeExport(data, what, dryRun) };
}

async function asHtml(ledger: Ledger, dir: string | undefined, request: ExportRequest): Promise<Result> {
  const { exportHtml } = await import("../../app/export/html.ts");
  if (!dir) {
    throw new LedgerError("usage", "`export html` needs a folder to write the page into.", {
      hint: "Name one: `sessledger export html site`.",
    });
  }
  const outcome = await exportHtml(ledger, { ...request, dir });
  const { index, sessions, written, removed, dry_run } = outcome.data;
  const [write, remove] = dry_run ? ["Would write", "remove"] : ["Wrote", "removed"];
  const change =
    written.length + removed.length === 0
      ? "The page is up to date"
      : `${write} ${count(written.length, "file")}${removed.length > 0 ? ` and ${remove} ${removed.length}` : ""}`;
  return { ...outcome, lines: [`${change}: ${count(sessions, "session")} in ${index}`] };
}
