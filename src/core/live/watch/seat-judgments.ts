import { digest } from "../../base/digest.ts";
import { LedgerError } from "../../base/errors.ts";
import { asList, asObject, asText, type Json, type JsonObject } from "../../base/json/value.ts";
import { itemText } from "../../record/items.ts";

const JUDGING = ["criteria", "judgment"];

export function requireSeatName(seat: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,59}$/u.test(seat)) return seat;
  throw new LedgerError("usage", `--seat cannot take "${seat}".`, {
    hint: "Write up to 60 letters, digits, dots, dashes and underscores, and start with a letter or a digit.",
  });
}

const judgingLinks = (record: JsonObject | undefined): JsonObject[] =>
  JUDGING.flatMap((kind) => asList(asObject(record?.links)[kind])).map(asObject);

/** The seat that first added its criteria or judgment. */
export function judgeOf(record: JsonObject | undefined): string | undefined {
  return asText(judgingLinks(record).find(({ seat, second }) => seat && !second)?.seat);
}

/** Signs the criteria and judgments of a patch with the seat. If another seat has judged already, `force` is needed. */
export function signJudging(
  stored: JsonObject | undefined,
  patch: JsonObject,
  { seat, force }: { seat?: string; force?: boolean },
): { patch: JsonObject; notices: string[] } {
  const judge = judgeOf(stored);
  if (judgingLinks(patch).length === 0) return { patch, notices: [] };
  const second = judge !== undefined && judge !== seat;
  const held = `The seat ${judge} judges this session.`;
  if (seat === undefined) return { patch, notices: second ? [held] : [] };
  if (second && !force) {
    throw new LedgerError("locked", `${held} Nothing was written.`, {
      hint: "Leave the judging to that seat, or add a second opinion with --force.",
      data: { judge },
    });
  }
  // With an id of its own, a link to the same ref does not replace the other seat's.
  const sign = (link: Json): Json => ({
    ...(typeof link === "string" ? { ref: link } : asObject(link)),
    id: digest(`${seat} ${itemText(link)}`),
    seat,
    second: second || undefined,
  });
  const links = { ...asObject(patch.links) };
  for (const kind of JUDGING) links[kind] &&= asList(links[kind]).map(sign);
  return { patch: { ...patch, links }, notices: second ? [held] : [] };
}
