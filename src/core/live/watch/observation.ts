import { utc } from "../../base/dates.ts";
import { digest } from "../../base/digest.ts";
import { asList, asObject, type JsonObject } from "../../base/json/value.ts";
import type { ActivityChange } from "../../harness/conversation/turns.ts";
import { quoteBareReferences } from "../../text/references/references.ts";
import { excerpt } from "../../text/secrets/excerpt.ts";

const WHAT = {
  idle: "Went idle",
  waiting: "Waits for a person",
  ended: "Ended",
  died: "Died: its process vanished",
};

// Watching must never push a record past its size limit, so quotes get shorter as the list grows.
const QUOTE_LENGTHS = [
  { below: 300_000, length: 2000 },
  { below: 600_000, length: 100 },
];

export function describeChange({ event, detail }: ActivityChange): string {
  return detail ? `${WHAT[event]} (${quoteBareReferences(excerpt(detail, 100))})` : WHAT[event];
}

/** The observation to add to the record for a wake event, or the reason why none is added. */
export function observationFor(
  record: JsonObject | undefined,
  change: ActivityChange,
  { seat, now }: { seat: string; now: number },
): JsonObject | "known" | "full" {
  const observations = asList(record?.observations);
  const id = `${change.event}-${digest(change.key)}${digest(`${change.key}.`.repeat(2))}`;
  if (observations.some((one) => asObject(one).id === id)) return "known";
  const size = new TextEncoder().encode(JSON.stringify(observations, null, 6)).length;
  const room = QUOTE_LENGTHS.find(({ below }) => size < below);
  if (!room) return "full";
  return {
    id,
    at: utc(change.time ?? now),
    by: quoteBareReferences(seat),
    what: describeChange(change),
    quote: change.reply && excerpt(change.reply, room.length),
  };
}
