import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { type LogPlan, planLogs } from "../../core/export/plan-logs.ts";
import { isFolder, statOf } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { configFile, readSettings } from "../config/user-config.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { useCase } from "../ledger/use-case.ts";
import { readPagesAfterRemovals } from "./removed-pages.ts";
import { exportRequest, exportTo } from "./select.ts";
import { type FileReport, pageWriter } from "./write-pages.ts";

interface MarkdownExport extends FileReport, Pick<LogPlan, "sessions" | "index"> {
  dir: string;
}

const configModel = z.object({ markdown: z.nullish(z.strictObject({ folder: z.nullish(z.string()) })) });

/** A relative path starts from the home folder, so that it means one folder wherever a command runs. */
export function configuredLogFolder(host: Host): string | undefined {
  const folder = readSettings(configModel, configFile(host)).markdown?.folder;
  return folder ? resolvePath({ ...host, cwd: host.home }, folder) : undefined;
}

const markdownRequest = z.extend(exportRequest, {
  /** By default the folder that the config names. */
  dir: z.optional(z.string()),
  logsOnly: z.optional(z.boolean()),
});

/** Writes a log and a handoff for each session, and an index of all that the folder holds. */
export const exportMarkdown = useCase(
  markdownRequest,
  async (ledger, request): Promise<Outcome<MarkdownExport>> => {
    const { host } = ledger;
    const dir = request.dir ? resolvePath(host, request.dir) : configuredLogFolder(host);
    if (!dir) {
      throw new LedgerError("usage", "export markdown needs a folder.", {
        hint: `Name one, as in \`sessledger export markdown logs\`, or set markdown.folder in ${configFile(host)}.`,
      });
    }
    if (statOf(dir) && !isFolder(dir)) {
      throw new LedgerError("usage", `${dir} is not a folder.`, {
        hint: "Name a folder. A missing one is made.",
      });
    }
    return exportTo(ledger, request, { destination: dir }, async (selection) => {
      const found = await readPagesAfterRemovals(ledger, dir, selection, request.dryRun);
      const { changes, sessions, index, ...plan } = planLogs(selection, found.pages, request.logsOnly);
      const writer = pageWriter(host, dir, request.dryRun);
      for (const change of changes) writer.write(change);
      return {
        data: { dir, index, sessions, ...writer.report },
        notices: [...found.notices, ...plan.notices],
      };
    });
  },
);
