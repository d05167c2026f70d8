import { parseObject } from "../../core/base/json/value.ts";
import type { TranscriptEntry } from "../../core/harness/conversation/event.ts";
import { LINE_HARNESSES } from "../../core/harness/read-transcript.ts";
import { attempt, statOf } from "../../io/base/files.ts";
import { isCompressed, readLinesFrom, TAIL_BYTES } from "../../io/harness/lines.ts";
import { readDatabase } from "../../io/harness/sqlite.ts";
import { DATABASE_HARNESSES, entriesAfter, mayBeInDatabase } from "../harness/databases.ts";
import { entriesOfFile, findFiles, wholeFilesAt } from "../harness/files.ts";
import type { Survey } from "./survey.ts";

const LONG_TAIL_BYTES = 16 * 1024 * 1024;

interface Wanted {
  id: string;
  harness?: string;
  /** Where a record says that its transcript was. */
  path?: string;
}

/** A session's transcripts, oldest first. A hook or a record also knows of one that lies in another home. */
export function transcriptsOf(survey: Survey, { id, path }: Wanted): string[] {
  const named = [survey.sessions.get(id)?.transcriptPath, path].filter((one) => one !== undefined);
  return (
    findFiles(survey, id)?.paths ?? named.filter((one) => attempt(() => statOf(one))?.isFile()).slice(0, 1)
  );
}

/** A session's entries, all of them or only those near its end. Nothing where this machine has no transcript of it. */
export async function entriesOfSession(
  survey: Survey,
  wanted: Wanted,
  part: "all" | "end",
): Promise<Iterable<TranscriptEntry> | undefined> {
  const { id, harness = "" } = wanted;
  const from = async (source: Source): Promise<TranscriptEntry[]> =>
    [...(await entriesFrom(source))].flatMap(([entry]) => entry ?? []);
  if (mayBeInDatabase(wanted)) {
    const listed = (await survey.listed()).find(({ trace }) => trace.id === id);
    return listed && from({ id, harness: listed.harness.name, path: listed.path });
  }
  const paths = transcriptsOf(survey, wanted);
  const path = paths.at(-1);
  if (path === undefined) return undefined;
  if (part === "end" && !isCompressed(path) && !wholeFilesAt(path)) {
    const position = tailOf(path);
    const near = await from({ id, harness, path, position });
    const showsTurn = near.some(({ events }) =>
      events.some(({ kind }) => kind === "call" || kind === "reply"),
    );
    // One line, such as a call that writes a large file, can be longer than the end that is read.
    return showsTurn || position === 0
      ? near
      : from({ id, harness, path, position: Math.max(0, position - LONG_TAIL_BYTES) });
  }
  return (function* () {
    for (const one of paths) yield* entriesOfFile(survey, one, id);
  })();
}

export const tailOf = (path: string): number => Math.max(0, (statOf(path)?.size ?? 0) - TAIL_BYTES);

export const databaseHarnessOf = ({ harness }: { harness: string }) =>
  DATABASE_HARNESSES.find(({ name }) => name === harness);

/** A transcript or a database, and the byte or row to read on from. */
type Source = Wanted & { harness: string; position?: number };

/** Each line or row with the position after it, and with its entry if that is the session's own. */
export async function entriesFrom(source: Source): Promise<Iterable<[TranscriptEntry | undefined, number]>> {
  const { id, harness, path = "", position } = source;
  const database = databaseHarnessOf(source);
  if (database) return readDatabase(path, (query) => entriesAfter(query, database, id, position));
  const parse = LINE_HARNESSES.find(({ name }) => name === harness)?.store.parser(id);
  return (function* () {
    for (const [text, end] of readLinesFrom(path, position ?? 0)) {
      const entry = parse?.(parseObject(text ?? "") ?? {});
      // A resumed session's file can hold lines of the session that it came from.
      yield [entry?.session === id ? entry : undefined, end];
    }
  })();
}
