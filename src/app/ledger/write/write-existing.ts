import { LedgerError } from "../../../core/base/errors.ts";
import type { JsonObject } from "../../../core/base/json/value.ts";
import type { Edited, Writer } from "../../../core/record/edit/edit.ts";
import type { Ledger } from "../ledger.ts";
import type { Outcome } from "../outcome.ts";
import { type Write, type Written, writeRecord } from "./write-record.ts";

/** Writes to the ledger's branch. If the question or step is not found there, tries the session's review branch. */
export function writeWhereItStands(ledger: Ledger, write: Write): Promise<Outcome<Written>> {
  return writeRecord(ledger, write).catch((error: unknown) =>
    error instanceof LedgerError && error.code === "not-found"
      ? writeRecord(ledger, { ...write, route: "existing" })
      : Promise.reject(error),
  );
}

/** Changes something in a record that must be there already. */
export function writeExisting(
  ledger: Ledger,
  write: Omit<Write, "edit"> & { edit(stored: JsonObject, writer: Writer): Edited },
): Promise<Outcome<Written>> {
  return writeWhereItStands(ledger, {
    ...write,
    edit(stored, writer) {
      if (stored) return write.edit(stored, writer);
      throw new LedgerError(
        "not-found",
        `The ledger at ${ledger.root} has no committed record of ${write.id}.`,
        {
          hint: "Run `sessledger sync` if it was recorded on another machine.",
        },
      );
    },
  });
}
