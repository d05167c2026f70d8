import { asText, type JsonObject } from "../../base/json/value.ts";
import { maskRecord } from "../../text/secrets/mask.ts";
import { mayHoldSecret } from "../../text/secrets/suspect.ts";
import { withOngoingFromName } from "../format/layout.ts";
import { keepAnswersThroughMasking } from "../questions/wording.ts";
import type { Session } from "./session.ts";
import { sessionFromMasked } from "./session.ts";
import type { MaskedRecord } from "./stored.ts";

/** A record as it was parsed from its file, not yet masked. */
interface ParsedRecord {
  readonly record: JsonObject;
  /** By default the record's own. */
  readonly id?: string;
  /** Inside the ledger. */
  readonly path?: string;
  /** The file's text. With it, a record that plainly holds no secret is spared the slow walk that masks. */
  readonly text?: string;
}

export function maskParsed({
  record,
  id = asText(record.session_id) ?? "",
  path = "",
  text,
}: ParsedRecord): MaskedRecord {
  const isClean = text !== undefined && !mayHoldSecret(text);
  return {
    id,
    path,
    record: withOngoingFromName(
      isClean ? record : keepAnswersThroughMasking(record, maskRecord(record).record),
      path,
    ),
  };
}

export const toSession = (parsed: ParsedRecord): Session => sessionFromMasked(maskParsed(parsed));
