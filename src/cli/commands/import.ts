import { Argument } from "commander";
import { count, oneLine } from "../../core/base/text.ts";
import { defineCommand, writer } from "../command.ts";
import { assumeRepoOption } from "../flags.ts";

export const importCommand = defineCommand({
  define: () =>
    writer("import", "Bring in past sessions, a commit each.", [
      "transcripts",
      "inventory ~/old-inventory",
      "receipts",
    ])
      .addArgument(new Argument("<kind>", "what to import").choices(["transcripts", "inventory", "receipts"]))
      .argument("[path...]", "files or folders; by default the harnesses' own, or the receipts folder")
      .option("--harvest", "also mine the moments that a transcript shows mechanically")
      .addOption(assumeRepoOption()),
  async run({ ledger, args: [kind, paths], flags: { dryRun, assumeRepo, harvest } }) {
    const { importSessions } = await import("../../app/record/import/import-sessions.ts");
    const outcome = await importSessions(ledger, { kind, paths, harvest, assumeRepo, dryRun });
    const {
      created,
      updated,
      unchanged,
      files_skipped,
      empty,
      headless,
      excluded,
      folder_unknown,
      not_coding,
      removed,
      left_out,
      harvest: mining,
    } = outcome.data;
    const passedOver = Object.entries({
      empty,
      headless,
      excluded,
      "in an unknown folder": folder_unknown,
      removed,
      "no coding work": not_coding,
      "left out": left_out.length,
    })
      .filter(([, number]) => number > 0)
      .map(([why, number]) => `${number} ${why}`);
    const lines = [
      ...left_out.map(({ file, reason }) => oneLine(`Left out ${file}: ${reason}`)),
      `${dryRun ? "Would import" : "Imported"} ${count(created, "new session")}; ${updated} updated, ${unchanged} unchanged.`,
      ...(passedOver.length > 0 ? [`Passed over: ${passedOver.join(", ")}.`] : []),
      ...(mining
        ? [
            `Mined ${count(mining.mined, "moment")} mechanically, of the shapes ${mining.shapes.join(", ")}. The other shapes need an agent: see \`wrap --harvest-only\`.`,
          ]
        : []),
      ...(files_skipped > 0
        ? [`${count(files_skipped, "file")} had not changed since the last import.`]
        : []),
    ];
    return { ...outcome, lines };
  },
});
