import { parseObject } from "../base/json/value.ts";
import type { Session } from "../record/session/session.ts";

const KEYS = [
  "session_id",
  "date",
  "harness",
  "yield",
  "mined",
  "compacted",
  "shape",
  "note",
  "quote",
] as const;

export type HarvestRow = Record<(typeof KEYS)[number], string | boolean | null>;

export function harvestRows(session: Session, anonymise: (text: string) => string): HarvestRow[] {
  const { mined, compacted, moments } = session.harvest;
  const clean = (text = ""): string | null => anonymise(text) || null;
  return moments.map(({ shape, note, quote }) => ({
    // A generated id ends in the name of a folder.
    session_id: clean(session.id),
    date: session.day ?? null,
    harness: clean(session.harness),
    yield: session.harvest.yield,
    mined,
    compacted,
    shape: clean(shape),
    note: clean(note),
    quote: clean(quote),
  }));
}

/** Also escapes what JSON leaves bare, and a terminal would obey or a reader take for the end of a line. */
export function jsonLine(row: HarvestRow): string {
  return JSON.stringify(row).replace(
    /[\p{Cc}\u2028-\u202E\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The number of the first line that no export wrote, such as one to which the user added a key. */
export function foreignLine(text: string): number | undefined {
  const isForeign = (line: string): boolean =>
    line.trim() !== "" && Object.keys(parseObject(line) ?? {}).join() !== KEYS.join();
  return text.split("\n").findIndex(isForeign) + 1 || undefined;
}
