import { createHash } from "node:crypto";
import { basename, dirname } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { anonymiser } from "../../core/export/anonymise.ts";
import { foreignLine, type HarvestRow, harvestRows, jsonLine } from "../../core/export/harvest-rows.ts";
import { linesOf } from "../../core/export/lines.ts";
import { changeTo } from "../../core/export/pages.ts";
import { selectedSessions } from "../../core/export/selection.ts";
import type { Lookup } from "../../core/ledger/catalogue/entry.ts";
import type { Session } from "../../core/record/session/session.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { configFile, readSettings } from "../config/user-config.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { useCase } from "../ledger/use-case.ts";
import { readPage } from "./read-pages.ts";
import { exportRequest, exportTo, selectSessions } from "./select.ts";
import { type FileReport, pageWriter } from "./write-pages.ts";

// Strict, because a misspelt key would let the names through unnoticed.
const configModel = z.object({
  harvest: z.nullish(
    z.strictObject({ names: z.nullish(z.array(z.string().check(z.trim(), z.minLength(1)))) }),
  ),
});

interface Harvest {
  /** How many sessions gave a moment. */
  sessions: number;
  items: HarvestRow[];
}

interface HarvestExport extends FileReport {
  file: string;
  sessions: number;
  moments: number;
}

const WITH_MOMENTS: Lookup = { has: ["harvest"] };

/** `inputs` is all that a session's rows depend on besides its record. */
function harvester(host: Host): { rowsOf: (session: Session) => HarvestRow[]; inputs: string } {
  const names = readSettings(configModel, configFile(host)).harvest?.names ?? [];
  const anonymise = anonymiser(host.home, names);
  return { rowsOf: (session) => harvestRows(session, anonymise), inputs: JSON.stringify([host.home, names]) };
}

export const readHarvest = useCase(exportRequest, async (ledger, request): Promise<Outcome<Harvest>> => {
  const { rowsOf } = harvester(ledger.host);
  const { data: selection, ...outcome } = await selectSessions(ledger, request, { among: WITH_MOMENTS });
  const sessions = selectedSessions(selection).flatMap((summary) => selection.records.read(summary) ?? []);
  return { ...outcome, data: { sessions: sessions.length, items: sessions.flatMap(rowsOf) } };
});

const harvestRequest = z.extend(exportRequest, { path: z.string() });

const hashOf = (line: string): string => createHash("sha1").update(line).digest("base64");

/** Replaces the file only if it is an earlier harvest. */
export const exportHarvest = useCase(
  harvestRequest,
  async (ledger, request): Promise<Outcome<HarvestExport>> => {
    const { host } = ledger;
    const file = resolvePath(host, request.path);
    const { rowsOf, inputs } = harvester(host);
    return exportTo(ledger, request, { destination: file, among: WITH_MOMENTS }, (selection) => {
      const { records } = selection;
      const page = readPage(dirname(file), basename(file));
      // The cache has only the hashes of a session's lines. The lines themselves are at hand if the file has them.
      const atHand = new Map(linesOf(page.text ?? "").map((line) => [hashOf(line), line]));
      const render = (session: Session): string[] =>
        rowsOf(session).map((row) => {
          const line = `${jsonLine(row)}\n`;
          const hash = hashOf(line);
          atHand.set(hash, line);
          return hash;
        });
      const bySession = selectedSessions(selection).flatMap((summary) => {
        const cached = records.cached(summary, "harvest", render, inputs);
        const session = cached?.every((hash) => atHand.has(hash)) ? undefined : records.read(summary);
        const hashes = session ? render(session) : cached?.filter((hash) => atHand.has(hash));
        return hashes?.length ? [hashes] : [];
      });
      const lines = bySession.flat().map((hash) => atHand.get(hash));
      const change = changeTo(page, lines.join(""));
      if (change.after !== change.before) refuseForeign(file, page.text ?? "");
      const writer = pageWriter(host, dirname(file), request.dryRun);
      writer.write(change);
      return {
        notices: [],
        data: { file, sessions: bySession.length, moments: lines.length, ...writer.report },
      };
    });
  },
);

function refuseForeign(file: string, text: string): void {
  const line = foreignLine(text);
  if (line === undefined) return;
  throw new LedgerError("not-applied", `${file}:${line}: no export wrote this line, so the file is kept.`, {
    hint: "Name another file, or move this one away.",
  });
}
