import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { asText } from "../../core/base/json/value.ts";
import { type Conflict, conflictsOf, settleConflicts } from "../../core/record/merge/settle.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag, sessionName } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { writeRecord } from "../ledger/write/write-record.ts";
import { showSession } from "./show-session.ts";

const settleRequest = z.strictObject({
  session: sessionName,
  /** A conflict's number or pointer. By default all. */
  which: z.optional(z.string()),
  /** Without it the conflicts are only listed. */
  choice: z.optional(z.enum(["keep", "take"])),
  dryRun: flag,
});

export interface Settled {
  session_id: string;
  commit: string | null;
  /** Those that are still open. */
  conflicts: Conflict[];
}

export const settleSession = useCase(
  settleRequest,
  async (ledger, { session, which, choice, dryRun }): Promise<Outcome<Settled>> => {
    const shown = (await showSession(ledger, { session })).data.stored;
    const id = asText(shown.session_id) ?? session;
    if (!choice) {
      return {
        data: { session_id: id, commit: null, conflicts: conflictsOf(shown) },
        findings: [],
        notices: [],
      };
    }
    const { data, notices } = await writeRecord(ledger, {
      id,
      dryRun,
      verb: "settle",
      edit(stored, writer) {
        if (stored) return settleConflicts(stored, choice, which, writer.decisionsElsewhere);
        throw new LedgerError("not-found", `The record of ${id} is not committed.`, {
          hint: "Commit it with git first.",
        });
      },
    });
    return {
      data: { session_id: id, commit: data.commit, conflicts: conflictsOf(data.record) },
      findings: [],
      notices,
    };
  },
);
