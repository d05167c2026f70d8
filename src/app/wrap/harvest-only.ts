import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { entriesOf } from "../../core/base/json/value.ts";
import { editRecord } from "../../core/record/edit/edit.ts";
import { restoreClosing } from "../../core/record/edit/lifecycle.ts";
import { actsOutside } from "../../core/wrap/actions.ts";
import { withYield } from "../../core/wrap/wrapped-record.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { configuredLogFolder, exportMarkdown } from "../export/markdown.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { words } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { type Written, writeRecord } from "../ledger/write/write-record.ts";
import { readPatch } from "../record/record-session.ts";
import { wrapRequest } from "./wrap-request.ts";
import { CANCELLED, prepareWrap, writeTargetOf } from "./wrap-session.ts";

/** The fields that a log shows. An old session's next steps and questions are out of date. */
const LOG_FIELDS = [
  "title",
  "mission",
  "apps",
  "outcome",
  "work_completed",
  "failures",
  "decisions",
  "harvest",
];

const harvestOnlyRequest = z.extend(wrapRequest, {
  /** Where the log goes. By default the config's log folder, or else in the state folder. */
  logs: z.optional(words),
});

/** For an old session that was resumed: writes its log and harvest, and nothing else. */
export const harvestOnly = useCase(
  harvestOnlyRequest,
  async (ledger, request): Promise<Outcome<{ written: Written; log: string | null }>> => {
    const { host } = ledger;
    const { logs = configuredLogFolder(host) ?? machinePath(host, "logs"), dryRun } = request;
    const prepared = await prepareWrap(ledger, request, readPatch(host, request));
    if (request.approve?.trim().toLowerCase() === "cancel") throw new LedgerError("not-applied", CANCELLED);
    const { id, idSource, facts, patch, actions, next, compacted, notices } = prepared;
    const kept = Object.fromEntries(entriesOf(patch).filter(([field]) => LOG_FIELDS.includes(field)));
    const ignored = [
      ...Object.keys(patch).filter((field) => !LOG_FIELDS.includes(field) && field !== "session_id"),
      ...(next ? ["next"] : []),
      ...(actions.some(actsOutside) ? ["the actions"] : []),
    ];
    const written = await writeRecord(ledger, {
      ...writeTargetOf(prepared),
      dryRun,
      verb: "record",
      edit(stored, writer) {
        // As a backfill, so that an old session posts no back-link for being harvested.
        const edited = editRecord(
          stored,
          { id, idSource, facts, patch: kept, imported: { status: "unreviewed", mustExist: false } },
          writer,
        );
        return { ...edited, record: restoreClosing(withYield(edited.record, compacted), writer.now) };
      },
    });
    const exported =
      dryRun || written.data.review
        ? undefined
        : await exportMarkdown(ledger, { dir: logs, sessions: [id], logsOnly: true });
    const log = exported?.data.sessions[0]?.log;
    const skipped = exported?.data.skipped.find(({ path }) => path === log);
    if (skipped) {
      throw new LedgerError(
        "not-applied",
        `The harvest is recorded, but ${log} was not written: ${skipped.reason}`,
      );
    }
    return {
      data: { written: written.data, log: exported && log ? join(exported.data.dir, log) : null },
      findings: written.findings,
      notices: [
        ...notices,
        ...written.notices,
        ...(exported?.notices ?? []),
        ...(ignored.length > 0 ? [`--harvest-only leaves out ${ignored.join(", ")}.`] : []),
      ],
    };
  },
);
