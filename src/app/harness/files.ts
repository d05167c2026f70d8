// The sessions of the harnesses that keep them in files of JSON lines.
import { basename } from "node:path";
import { messageOf, systemCode } from "../../core/base/errors.ts";
import { detectEncoding } from "../../core/base/json/decode.ts";
import { count } from "../../core/base/text.ts";
import type { TranscriptEntry } from "../../core/harness/conversation/event.ts";
import { addEntry, type Trace } from "../../core/harness/conversation/trace.ts";
import type { LineStore } from "../../core/harness/harness.ts";
import {
  entriesIn,
  LINE_HARNESSES,
  readTranscript,
  type Transcript,
} from "../../core/harness/read-transcript.ts";
import { idKey } from "../../core/record/id.ts";
import { readUpTo, statOf } from "../../io/base/files.ts";
import { transcriptFolders } from "../../io/harness/disk.ts";
import { MAX_LINE_BYTES, readLines } from "../../io/harness/lines.ts";
import type { DiskReader } from "./disk-reader.ts";

export interface SessionFiles {
  harness: string;
  /** Oldest first, and never empty. */
  paths: string[];
}

export function findFiles(
  { host, disk }: Pick<DiskReader, "host" | "disk">,
  id: string,
): SessionFiles | undefined {
  for (const harness of LINE_HARNESSES.filter(({ ids }) => ids?.form.test(id) ?? true)) {
    const paths = harness.store.filesOf(disk, transcriptFolders(host, disk, harness), id);
    if (paths.length > 0) return { harness: harness.name, paths };
  }
  return undefined;
}

/** A transcript's lines. One that an older release of its harness wrote as a single JSON object is converted to lines. */
function linesOf({ disk }: Pick<DiskReader, "disk">, path: string): Iterable<string | null> {
  const wholeFiles = wholeFilesAt(path);
  const whole = wholeFiles && disk.json(path);
  return whole ? wholeFiles.linesOf(whole).map((line) => JSON.stringify(line)) : readLines(path);
}

export const wholeFilesAt = (path: string): LineStore["wholeFiles"] =>
  LINE_HARNESSES.find(({ store }) => store.wholeFiles?.path.test(path))?.store.wholeFiles;

export function* entriesOfFile(
  { disk }: Pick<DiskReader, "disk">,
  path: string,
  id: string,
): Generator<TranscriptEntry> {
  for (const entry of entriesIn(linesOf({ disk }, path), undefined, { disk, path })) {
    if (idKey(entry.session) === idKey(id)) yield entry;
  }
}

/** Reads a file into `traces`, with what its harness keeps about each session beside it. */
export function readFile({ disk }: DiskReader, path: string, traces = new Map<string, Trace>()): Transcript {
  const transcript = readTranscript(linesOf({ disk }, path), traces, { disk, path });
  for (const { id, harness, subagentOnly } of transcript.traces) {
    const meta = !subagentOnly && transcript.harness?.store.metaBeside?.(disk, path, id);
    if (meta) addEntry(traces, harness, { session: id, events: [meta] });
  }
  return transcript;
}

/** The traces of a session's subagents, at any depth. One that cannot be read is named in `notices`. */
export function subagentsOf(reader: DiskReader, trace: Trace, path: string, notices: string[]): Trace[] {
  const store = LINE_HARNESSES.find(({ name }) => name === trace.harness)?.store;
  const read = (files: string[] = [], id: string): Trace[] =>
    files.flatMap((file) => {
      try {
        return readTranscript(readLines(file), undefined, { disk: reader.disk, path: file }).traces.filter(
          (one) => one.id === id,
        );
      } catch (error) {
        if (!systemCode(error)) throw error;
        notices.push(`${file} cannot be read: ${messageOf(error)}.`);
        return [];
      }
    });
  const found = read(store?.subagentFiles?.(reader.disk, path, trace.id), trace.id);
  const children = new Set(trace.children);
  for (const child of children) {
    // A session can also talk to agents that it did not start.
    for (const one of read(findFiles(reader, child)?.paths, child)) {
      if (one.subagentOf !== trace.id && !children.has(one.subagentOf ?? "")) continue;
      found.push(one);
      for (const grandchild of one.children) children.add(grandchild);
    }
  }
  return found;
}

/** Notices about the lines of a transcript that were skipped or not understood. */
export function flawsOf(
  given: string,
  { harness, release, objects, unknown, damaged, oversized }: Transcript,
): string[] {
  return [
    damaged.count > 0 &&
      `${given}: skipped ${count(damaged.count, "damaged line")}, the first at line ${damaged.firstLine}.`,
    oversized > 0 && `${given}: skipped ${count(oversized, "line")} of over ${MAX_LINE_BYTES / 2 ** 20} MB.`,
    unknown > objects / 2 &&
      `${given}: ${unknown} of its ${objects} lines are of unknown kinds. ${harness?.label ?? "Its harness"}${release ? ` ${release}` : ""} may be newer than this release: upgrade sessledger.`,
  ].filter((notice) => notice !== false);
}

/** Why no session could be read from a file. Undefined if the file is sound and has none. */
export function whyUnreadable(
  path: string,
  { traces, objects, unknown, damaged, oversized }: Transcript,
): string | undefined {
  if (traces.length > 0) return "its session id is not a UUID";
  if (unknown > objects / 2) {
    return "its lines are of unknown kinds, so its harness may be newer than this release";
  }
  if (oversized > 0) return `it has a line of over ${MAX_LINE_BYTES / 2 ** 20} MB`;
  if (damaged.count === 0) return undefined;
  const start = statOf(path)?.isFIFO() ? undefined : readUpTo(path, 1);
  if (start && detectEncoding(start) !== "utf-8") return "it is UTF-16, and a transcript is UTF-8";
  const form = /\.jsonl(\.(?!zst$)\w+)$/.exec(basename(path))?.[1];
  return form
    ? `a ${form} file cannot be read, so unpack it`
    : `line ${damaged.firstLine} is not a JSON object`;
}
