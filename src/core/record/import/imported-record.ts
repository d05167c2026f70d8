import { cleanInstant, timeOf } from "../../base/dates.ts";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  mapStrings,
} from "../../base/json/value.ts";
import { shapeAt } from "../../base/record-shape.ts";
import { quoteBareReferences } from "../../text/references/references.ts";
import { applyPatch } from "../edit/patch.ts";
import { foldProse, itemText } from "../items.ts";
import { mergeRecords } from "../merge/merge-records.ts";
import { isClosed } from "../status.ts";

/** Activity this soon after a wrap-up is only its last messages, and does not mean that the session went on. */
const GRACE_MS = 60 * 60_000;

/** Takes a time on this machine's wall clock, spelt as if it were UTC, to the instant that it was. */
type FromLocal = (asIfUtc: string) => string;

/** Mends what the scripts that keep inventories are known to write: prompts in link notes, and times without a zone. */
export function fromElsewhere(record: JsonObject, fromLocal: FromLocal): JsonObject {
  return mapStrings({ ...record, status: record.status ?? "unreviewed" }, (text, path) => {
    if (path[0] === "links" && path.at(-1) === "note") return quoteBareReferences(text);
    const zoneless =
      shapeAt(path)?.types.includes("instant") && !cleanInstant(text) && cleanInstant(`${text.trim()}Z`);
    return zoneless ? fromLocal(zoneless) : text;
  });
}

/** Joins an imported record to the ledger's own, whose words win. */
export function joinImported(stored: JsonObject | undefined, incoming: JsonObject, at: string): JsonObject {
  if (!stored) return applyPatch(incoming, { metadata: { imported: true } });
  // An old closing must not end a session that is held open, or has gone on since.
  const closedAt = timeOf(asObject(incoming.metadata).closed_at) ?? Infinity;
  const isOutdated =
    !isClosed(stored.status) &&
    (stored.do_not_close === true || (timeOf(stored.last_activity_at) ?? 0) > closedAt + GRACE_MS);
  const local = isOutdated && isClosed(incoming.status) ? { ...incoming, status: stored.status } : incoming;
  return mergeRecords({ base: {}, pushed: stored, local }, at);
}

/** As `joinImported`, for what a receipt says. */
export function joinReceipt(stored: JsonObject | undefined, receipt: JsonObject, at: string): JsonObject {
  if (!stored) return joinImported(stored, receipt, at);
  const news = withoutEchoes(stored, receipt);
  return news ? joinImported(stored, news, at) : stored;
}

// `wrap` writes its receipt from the record, so importing that receipt must not add the record to itself.

/** The record's lists that each list of a receipt is written from. */
const RECEIPT_SOURCES = new Map([
  ["work_completed", ["work_completed"]],
  ["decisions", ["decisions", "held_decisions"]],
  ["next_steps", ["next_steps", "held_decisions"]],
]);

/** A receipt without the lines that only repeat `stored`. Nothing, when all of it was written from that record. */
function withoutEchoes(stored: JsonObject, receipt: JsonObject): JsonObject | undefined {
  const { at, git } = asObject(stored.wrap);
  // An imported receipt leaves text in `wrap.git`. Only `wrap` itself leaves an object.
  const [wrappedAt, writtenAt] = [isObject(git) ? timeOf(at) : undefined, timeOf(asObject(receipt.wrap).at)];
  if (wrappedAt !== undefined && wrappedAt === writtenAt) return undefined;

  const lists = [...RECEIPT_SOURCES].map(([field, sources]): [string, Json[] | undefined] => {
    const known = sources.flatMap((source) => asList(stored[source])).flatMap(namesOf);
    const fresh = asList(receipt[field]).filter(
      (line) => !known.some((name) => isLineOf(name, line, isObject(git))),
    );
    return [field, fresh.length > 0 ? fresh : undefined];
  });
  const isOfEarlierWrap = (wrappedAt ?? -Infinity) > (writtenAt ?? Infinity);
  if (isOfEarlierWrap && lists.every(([, fresh]) => !fresh)) return undefined;
  return { ...receipt, ...Object.fromEntries(lists) };
}

/** Without Markdown's escapes, which a receipt adds. */
const plain = (text: string): string => foldProse(text.replaceAll("\\", ""));

function namesOf(item: Json): string[] {
  const [id, text] = [asText(asObject(item).id), itemText(item)];
  const name = id ? `${id}: ${text}` : text;
  return [text, name, `Waiting for a decision: ${name}`].map(plain);
}

/** In a wrap's receipt, an item's details and marks follow its name. */
function isLineOf(name: string, line: Json, wasWrapped: boolean): boolean {
  const text = plain(itemText(line));
  return (
    text === name ||
    (wasWrapped &&
      text.startsWith(name) &&
      /^\.? (?:· |\((?:done|skipped|unverified))/.test(text.slice(name.length)))
  );
}
