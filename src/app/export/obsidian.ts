import { join } from "node:path";
import * as z from "zod/mini";
import { encode } from "../../core/base/json/decode.ts";
import { boxesIn } from "../../core/export/boxes.ts";
import type { TaskPlan } from "../../core/export/plan-tasks.ts";
import { planVault, type VaultPlan } from "../../core/export/plan-vault.ts";
import { vaultPages } from "../../core/export/vault-pages.ts";
import { idKey } from "../../core/record/id.ts";
import { backUp, backupFolder } from "../ledger/backup.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { findVault, readVaultSettings } from "./find-vault.ts";
import { readPagesAfterRemovals } from "./removed-pages.ts";
import { exportRequest, exportTo } from "./select.ts";
import { type Ticked, takeTicks } from "./take-ticks.ts";
import { type FileReport, type PageWriter, pageWriter, requireInside } from "./write-pages.ts";

interface Archived {
  entries: number;
  note: string;
  /** The handoff note as it was. Null under --dry-run. */
  backup: string | null;
}

interface ObsidianExport extends FileReport, Pick<VaultPlan, "sessions" | "orphans"> {
  vault: string;
  hub: string;
  handoff: string;
  ticked: Ticked[];
  archived: Archived | null;
}

const obsidianRequest = z.extend(exportRequest, {
  vault: z.optional(z.string()),
  /** Also export each session, selected or not, that has a box in the vault which differs from its step. */
  everyBox: flag,
});

/** Takes the vault's new ticks into the records, and then writes the records into the vault. */
export const exportObsidian = useCase(
  obsidianRequest,
  async (ledger, request): Promise<Outcome<ObsidianExport>> => {
    const { host } = ledger;
    const settings = readVaultSettings(host);
    const vault = findVault(host, request.vault, settings);
    return exportTo(ledger, request, { destination: vault }, async (selection) => {
      const { records, only } = selection;
      const found = await readPagesAfterRemovals(ledger, vault, selection, request.dryRun);
      const pages = vaultPages(found.pages, settings);
      const boxes = boxesIn(pages, selection, (id) => request.everyBox || !only || only.has(idKey(id)));
      const { ticks, notices: unclear } = boxes.newTicks();
      const ticked = await takeTicks(ledger, records, ticks, request.dryRun);
      if (request.everyBox) {
        const ids = [...ticked.data.map(({ session_id }) => session_id), ...boxes.outdated()];
        for (const id of ids) only?.add(idKey(id));
      }
      const plan = planVault(selection, pages, settings, host.now());
      const { sessions, notes, hub, tasks, orphans } = plan;
      requireInside(
        vault,
        [...notes, hub, tasks.handoff].map(({ path }) => path),
      );
      const writer = pageWriter(host, vault, request.dryRun);
      for (const change of [...notes, hub]) writer.write(change);
      const archived = writeTasks(writer, tasks, request.dryRun ? undefined : backupFolder(host));
      return {
        data: {
          vault,
          hub: hub.path,
          handoff: tasks.handoff.path,
          sessions,
          ...writer.report,
          ticked: ticked.data,
          archived,
          orphans,
        },
        notices: [...found.notices, ...unclear, ...ticked.notices, ...plan.notices],
      };
    });
  },
);

/** Backup, archive, handoff: wherever this stops, each entry is in at least one note. */
function writeTasks(
  writer: PageWriter,
  { handoff, archive, archived }: TaskPlan,
  backups?: string,
): Archived | null {
  if (!archive || archived === 0) {
    for (const change of archive ? [archive, handoff] : [handoff]) writer.write(change);
    return null;
  }
  if (backups) backUp(backups, [{ path: handoff.path, bytes: encode(handoff.before ?? "") }]);
  if (!writer.write(archive, true) || !writer.write(handoff)) return null;
  return { entries: archived, note: archive.path, backup: backups ? join(backups, handoff.path) : null };
}
