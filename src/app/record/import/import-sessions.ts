import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { statOf } from "../../../io/base/files.ts";
import { resolvePath } from "../../../io/base/host.ts";
import { receiptsFolder } from "../../../io/base/state/stores.ts";
import { inBatch } from "../../ledger/delivery.ts";
import { assumedRepo, flag } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { importInventory, importReceipts } from "./import-records.ts";
import { startImport } from "./import-run.ts";
import { importTranscripts } from "./import-transcripts.ts";

const importRequest = z.strictObject({
  kind: z.enum(["transcripts", "inventory", "receipts"]),
  /** Files or folders. By default the harnesses' own, or the receipts folder. */
  paths: z._default(z.array(z.string()), []),
  /** Also mine the moments that a transcript shows mechanically. */
  harvest: flag,
  assumeRepo: assumedRepo,
  dryRun: flag,
});

export type ImportKind = z.output<typeof importRequest>["kind"];

export const importSessions = useCase(importRequest, async (ledger, request) => {
  const { host, root } = ledger;
  const { kind, harvest, dryRun } = request;
  const paths =
    kind === "receipts" && request.paths.length === 0
      ? [receiptsFolder(host)]
      : request.paths.map((path) => resolvePath(host, path));
  const missing = paths.find((path) => !statOf(path));
  if (missing) {
    throw new LedgerError("usage", `${missing} does not exist.`, { hint: "Name a file or a folder." });
  }
  if (kind === "inventory" && (paths.length === 0 || paths.includes(root))) {
    throw new LedgerError("usage", "import inventory needs a folder other than the ledger.", {
      hint: "To make that folder itself the ledger, run `sessledger init`.",
    });
  }
  if (harvest && kind !== "transcripts") {
    throw new LedgerError("usage", "Only transcripts can be mined for a harvest.", {
      hint: "Leave out --harvest.",
    });
  }
  return inBatch(ledger, async (batched) => {
    const run = await startImport({ ledger: batched, dryRun }, harvest);
    if (kind === "transcripts") return importTranscripts(run, paths);
    return kind === "inventory"
      ? importInventory(run, paths, request.assumeRepo)
      : importReceipts(run, paths);
  });
});
