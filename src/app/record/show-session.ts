import * as z from "zod/mini";
import { utc } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { checkFile, type LedgerFile } from "../../core/ledger/check/check-file.ts";
import { readStored } from "../../core/ledger/write/plan-write.ts";
import { likelyPaths } from "../../core/record/format/layout.ts";
import { sessionIn } from "../../core/record/format/read.ts";
import { idKey, idOf } from "../../core/record/id.ts";
import { toSession } from "../../core/record/session/from-parsed.ts";
import { type Session } from "../../core/record/session/session.ts";
import { attempt, statOf } from "../../io/base/files.ts";
import { readLedgerPath } from "../../io/base/record-files.ts";
import { readRefs } from "../../io/git/refs.ts";
import { isThisMachine } from "../../io/machine/this-machine.ts";
import type { Catalogue } from "../ledger/catalogue/catalogue.ts";
import { type Ledger, noRecord, requireFolder } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { reviewOf } from "../ledger/remote/review-branches.ts";
import { sessionName } from "../ledger/request-fields.ts";
import { type Rulebook, rulebookOnDisk } from "../ledger/rulebook.ts";
import { sessionFiles } from "../ledger/session-files.ts";
import { useCase } from "../ledger/use-case.ts";
import { resolveSession } from "./resolve-session.ts";

export const showRequest = z.strictObject({ session: sessionName });

/** The session as its file reads now, hand edits included. */
export const showSession = useCase(showRequest, (ledger, { session }) => readSession(ledger, session));

/** A caller that has the catalogue open passes it. Without it, a whole id is most often read with no catalogue. */
export async function readSession(
  ledger: Ledger,
  named: string,
  catalogue?: Catalogue,
): Promise<Outcome<Session>> {
  const { host, root } = ledger;
  requireFolder(root);
  const repo = await ledger.repository();
  const book = await rulebookOnDisk(root);
  const id = await resolveSession(ledger, named, { catalogue });
  const review = repo && reviewOf(repo, await readRefs(repo), id);
  let files = await filesOnDisk(ledger, book, id, catalogue);
  if (files.length === 0 && repo && review) files = await sessionFiles(repo, book, review.tip, id);
  if (files.length === 0) throw noRecord(root, id);
  const { record, path, findings } = readStored(files, utc(host.now()));
  if (!record) {
    throw new LedgerError("invalid", `The record of ${id} cannot be read.`, {
      findings,
      hint: findings[0]?.hint,
    });
  }

  const session = toSession({ id: idOf(record) ?? id, path, record });
  const { transcriptPath, host: ranOn } = session;
  const notices: string[] = [];
  if (review) notices.push(`A closing of ${id} is in review, on the branch ${review.branch}.`);
  if (transcriptPath && ranOn && isThisMachine(host, ranOn) && !attempt(() => statOf(transcriptPath))) {
    notices.push(`The transcript is gone from ${transcriptPath}.`);
  }
  if (files.length > 1 || files.some((file) => checkFile(file, book.rules).findings.length > 0)) {
    notices.push("`sessledger check` has findings for this record.");
  }
  return { data: session, findings: [], notices };
}

/** The session's files in their usual places, or else wherever the catalogue has seen them. */
export async function filesOnDisk(
  ledger: Ledger,
  book: Rulebook,
  id: string,
  catalogue?: Catalogue,
): Promise<LedgerFile[]> {
  const filesAt = (paths: string[]): LedgerFile[] =>
    paths
      .filter((path) => book.isRecordPath(path))
      .flatMap((path) => readLedgerPath(ledger.root, path) ?? [])
      .filter(({ path, bytes }) => idKey(sessionIn(path, bytes) ?? "") === idKey(id));
  const usual = filesAt(likelyPaths(id));
  if (usual.length > 0) return usual;
  if (catalogue) return filesAt(catalogue.pathsOf(id));
  const { openCatalogue } = await import("../ledger/catalogue/catalogue.ts");
  return filesAt((await openCatalogue(ledger)).pathsOf(id));
}
