import { withOngoingFromName } from "../../record/format/layout.ts";
import { normalise } from "../../record/format/normalise.ts";
import { keepAnswersThroughMasking } from "../../record/questions/wording.ts";
import type { Session } from "../../record/session/session.ts";
import { sessionFromMasked } from "../../record/session/session.ts";
import type { MaskedRecord } from "../../record/session/stored.ts";
import { type SessionSummary, summariseMasked } from "../../record/session/summary.ts";
import { maskRecord } from "../../text/secrets/mask.ts";
import type { CheckedFile } from "./check-file.ts";

/** The check has looked for secrets already, so only a file in which it found one is masked. */
function mask({ id = "", path, record = {}, findings }: CheckedFile): MaskedRecord {
  const hasSecret = findings.some(({ rule }) => rule === "secret" || rule === "possible-secret");
  const clean = normalise(
    hasSecret ? keepAnswersThroughMasking(record, maskRecord(record).record) : record,
  ).record;
  return { id, path, record: withOngoingFromName(clean, path) };
}

/** For the Action, which has already checked every file that it renders. */
export const sessionOfFile = (file: CheckedFile): Session => sessionFromMasked(mask(file));

export const summaryOfFile = (file: CheckedFile): SessionSummary => summariseMasked(mask(file));
