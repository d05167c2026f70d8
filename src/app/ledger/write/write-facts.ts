import type { JsonObject } from "../../../core/base/json/value.ts";
import { type Edit, editRecord } from "../../../core/record/edit/edit.ts";
import type { Ledger } from "../ledger.ts";
import { type Attempt, attemptWrite } from "./write-many.ts";
import { type Write } from "./write-record.ts";

export interface FactsTarget {
  ledger: Ledger;
  dryRun?: boolean;
}

/** A write of observed facts. It goes to the session's review branch, if there is one. */
export function factsWrite(
  { dryRun }: FactsTarget,
  edit: Edit,
  finish = (record: JsonObject) => record,
): Write {
  return {
    dryRun,
    id: edit.id,
    verb: edit.imported ? "import" : "record",
    route: "existing",
    automatic: true,
    seenIn: [edit.facts?.cwd],
    edit(stored, writer) {
      const edited = editRecord(stored, edit, writer);
      return { ...edited, record: finish(edited.record) };
    },
  };
}

export function writeFacts(target: FactsTarget, edit: Edit): Promise<Attempt> {
  return attemptWrite(target.ledger, factsWrite(target, edit));
}
