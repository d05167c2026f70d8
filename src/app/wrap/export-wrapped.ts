import { join } from "node:path";
import { toLedgerError } from "../../core/base/errors.ts";
import { ownVault } from "../export/find-vault.ts";
import { configuredLogFolder, exportMarkdown } from "../export/markdown.ts";
import { exportObsidian } from "../export/obsidian.ts";
import type { Ticked } from "../export/take-ticks.ts";
import type { FileReport } from "../export/write-pages.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Written } from "../ledger/write/write-record.ts";

/** The absolute path of each page that now shows the session. */
export interface Exported {
  note?: string;
  handoff_note?: string;
  log?: string;
  handoff?: string;
  /** Steps of any session that ticks in the vault have finished. */
  ticked?: Ticked[];
}

/**
 * Writes a closed session into the vault and the log folder that the user's config names. The wrap is safe by now, so
 * whatever goes wrong here is only a notice, and does not keep the other export from running.
 */
export async function exportWrapped(
  ledger: Ledger,
  { session_id: id, review }: Written,
): Promise<{ exported: Exported; notices: string[] }> {
  const { host } = ledger;
  const [exported, notices]: [Exported, string[]] = [{}, []];
  const attemptExport = async (kind: string, isConfigured: () => unknown, run: () => Promise<string[]>) => {
    const command = `\`sessledger export ${kind} --session ${id}\``;
    try {
      if (!isConfigured()) return;
      // Exports read the ledger's own branch, and would take back what a closing that is not there yet had added.
      if (review) notices.push(`The closing is in review. Once it is merged, run ${command}.`);
      else notices.push(...(await run()));
    } catch (error) {
      const { message, hint } = toLedgerError(error);
      notices.push(`The wrap is recorded, but not exported: ${message} ${hint} Then run ${command}.`);
    }
  };

  await attemptExport(
    "obsidian",
    () => ownVault(host),
    async () => {
      const { data, notices: said } = await exportObsidian(ledger, { sessions: [id], everyBox: true });
      const note = data.sessions.find(({ session_id }) => session_id === id)?.note;
      exported.note = ifWritten(data.vault, note, data);
      exported.handoff_note = ifWritten(data.vault, data.handoff, data);
      exported.ticked = data.ticked;
      return [...said, ...skipNotices(data.vault, data)];
    },
  );
  await attemptExport(
    "markdown",
    () => configuredLogFolder(host),
    async () => {
      const { data, notices: said } = await exportMarkdown(ledger, { sessions: [id] });
      exported.log = ifWritten(data.dir, data.sessions[0]?.log, data);
      exported.handoff = ifWritten(data.dir, data.sessions[0]?.handoff, data);
      return [...said, ...skipNotices(data.dir, data)];
    },
  );
  return { exported, notices: [...new Set(notices)] };
}

function ifWritten(folder: string, path: string | undefined, { skipped }: FileReport): string | undefined {
  return path === undefined || skipped.some((one) => one.path === path) ? undefined : join(folder, path);
}

const skipNotices = (folder: string, { skipped }: FileReport): string[] =>
  skipped.map(
    ({ path, reason }) => `The wrap is recorded, but ${join(folder, path)} was not written: ${reason}.`,
  );
