import { toLedgerError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { type Edit, editRecord } from "../../core/record/edit.ts";
import type { Host } from "../../io/host.ts";
import { type Write, type Written, writeRecord } from "../write-record.ts";

export interface Target {
  root: string;
  dryRun?: boolean;
}

export type Attempt = { written: Written; notices: string[] } | { problem: string };

/** One of many writes. A fault in this record is its own; one in the ledger, the lock or the disk stops them all. */
export async function attemptWrite(host: Host, write: Write): Promise<Attempt> {
  try {
    const { data, notices } = await writeRecord(host, write);
    return { written: data, notices };
  } catch (thrown) {
    const error = toLedgerError(thrown);
    if (!["invalid", "not-applied", "not-found"].includes(error.code)) throw thrown;
    const finding = error.findings.find(({ severity }) => severity === "error");
    return {
      problem: finding
        ? `${finding.rule}${finding.pointer && ` at ${finding.pointer}`}: ${finding.message} ${finding.hint}`
        : `${error.message} ${error.hint}`,
    };
  }
}

/** Automatic facts follow a closing onto its review branch. */
export function writeFacts(
  host: Host,
  { root, dryRun }: Target,
  edit: Edit,
  finish = (record: JsonObject) => record,
): Promise<Attempt> {
  return attemptWrite(host, {
    root,
    dryRun,
    id: edit.id,
    verb: edit.imported ? "import" : "record",
    route: "existing",
    edit(stored, writer) {
      const edited = editRecord(stored, edit, writer);
      return { ...edited, record: finish(edited.record) };
    },
  });
}
