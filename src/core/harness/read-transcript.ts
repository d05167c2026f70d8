import { parseObject } from "../base/json/value.ts";
import { HARNESSES } from "./all.ts";
import type { TranscriptEntry } from "./conversation/event.ts";
import { addEntry, type Trace } from "./conversation/trace.ts";
import type { FileOnDisk, Harness, LineStore, Parser } from "./harness.ts";

export const LINE_HARNESSES = HARNESSES.filter(
  (harness): harness is Harness & { store: LineStore } => harness.store?.kind === "lines",
);

/** How well a file could be read. */
interface Tally {
  harness?: Harness & { store: LineStore };
  /** The harness's release, as the latest line that names one gives it. */
  release?: string;
  /** The lines that are a JSON object, and those of them that are of a kind unknown to this release. */
  objects: number;
  unknown: number;
  /** Lines that are not a JSON object, and the number of the first. */
  damaged: { count: number; firstLine?: number };
  oversized: number;
}

export interface Transcript extends Tally {
  /** Of the sessions in this file. */
  traces: Trace[];
}

const emptyTally = (): Tally => ({ objects: 0, unknown: 0, damaged: { count: 0 }, oversized: 0 });

/** Reads line by line, whatever the harness, and counts into `tally`. `null` stands for a line that was too long to hold. */
export function* entriesIn(
  lines: Iterable<string | null>,
  tally = emptyTally(),
  file?: FileOnDisk,
): Generator<TranscriptEntry> {
  let parse: Parser | undefined;
  let number = 0;
  for (const text of lines) {
    number++;
    if (text === null) tally.oversized++;
    const line = text ? parseObject(text) : undefined;
    if (line) {
      tally.objects++;
      tally.harness ??= LINE_HARNESSES.find(({ store }) => store.recognises(line));
      const store = tally.harness?.store;
      const release = store?.releaseIn?.(line);
      if (typeof release === "string" && /^\d[\w.+-]{0,40}$/.test(release)) tally.release = release;
      if (!(store ? store.knows(line) : LINE_HARNESSES.some((one) => one.store.knows(line)))) tally.unknown++;
      const entry = (parse ??= store?.parser(undefined, file))?.(line);
      if (entry) yield entry;
    } else if (text?.trim()) {
      tally.damaged.count++;
      tally.damaged.firstLine ??= number;
    }
  }
}

/** A session that spans files is read into the same `traces`, oldest file first. */
export function readTranscript(
  lines: Iterable<string | null>,
  traces = new Map<string, Trace>(),
  file?: FileOnDisk,
): Transcript {
  const tally = emptyTally();
  const ids = new Set<string>();
  for (const entry of entriesIn(lines, tally, file)) {
    addEntry(traces, tally.harness?.name ?? "", entry);
    ids.add(entry.session);
  }
  return { ...tally, traces: [...traces.values()].filter(({ id }) => ids.has(id)) };
}
