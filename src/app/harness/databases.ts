// The sessions of the harnesses that keep them in a database.
import { basename, join, resolve } from "node:path";
import { messageOf } from "../../core/base/errors.ts";
import { HARNESSES } from "../../core/harness/all.ts";
import type { TranscriptEntry } from "../../core/harness/conversation/event.ts";
import { addEntry, type Trace } from "../../core/harness/conversation/trace.ts";
import type { DatabaseStore, Harness, Query } from "../../core/harness/harness.ts";
import { isSessionId } from "../../core/record/id.ts";
import { homesOf } from "../../io/harness/disk.ts";
import { readDatabase } from "../../io/harness/sqlite.ts";
import { readConfig } from "../config/user-config.ts";
import type { DiskReader } from "./disk-reader.ts";

/** A database does not say whether a session still runs, so one that has been silent this long counts as ended. */
export const SILENCE_THAT_ENDS_MS = 24 * 60 * 60_000;

type DatabaseHarness = Harness & { store: DatabaseStore };

export const DATABASE_HARNESSES = HARNESSES.filter(
  (harness): harness is DatabaseHarness => harness.store?.kind === "database",
);

export const mayBeInDatabase = ({ id, harness }: { id: string; harness?: string }): boolean =>
  DATABASE_HARNESSES.some(({ name, ids }) => name === harness || ids?.form.test(id));

export interface Database {
  harness: DatabaseHarness;
  path: string;
}

/** A session's row in its database. The trace lacks whatever only its messages tell. */
export interface ListedSession extends Database {
  trace: Trace;
}

export const isNamedAsDatabase = ({ fileName, otherNames }: DatabaseStore, path: string): boolean =>
  basename(path) === fileName || otherNames?.test(basename(path)) === true;

export function databasesHere({ host, disk }: Pick<DiskReader, "host" | "disk">): Database[] {
  return DATABASE_HARNESSES.flatMap((harness) => {
    const { store } = harness;
    const moved = host.variables[store.variable ?? ""];
    const paths = homesOf(host, { name: harness.name, home: store.home ?? harness.home }).flatMap(
      (folder) => [
        ...(moved ? [resolve(folder, moved)] : []),
        join(folder, store.fileName),
        ...(store.otherNames ? disk.list(folder).filter((path) => isNamedAsDatabase(store, path)) : []),
      ],
    );
    return [...new Set(paths)].filter((path) => disk.modifiedAt(path)).map((path) => ({ harness, path }));
  });
}

/** `others` counts the sessions that are no coding work. A database that cannot be read is named, and hides no other. */
export async function listSessions(
  reader: DiskReader,
  databases: Database[],
): Promise<{ listed: ListedSession[]; others: number; unreadable: { file: string; reason: string }[] }> {
  const found: Awaited<ReturnType<typeof listSessions>> = { listed: [], others: 0, unreadable: [] };
  for (const { harness, path } of databases) {
    const { name, store } = harness;
    const sources = store.codingSources && [
      ...store.codingSources,
      ...(readConfig(reader.host).sources?.[name] ?? []),
    ];
    const [traces, parse] = [new Map<string, Trace>(), store.parser()];
    let unknown: string[] = [];
    try {
      const rows = await readDatabase(path, (query) => {
        unknown = store.unknownTables?.(query) ?? [];
        return store.sessions(query);
      });
      for (const entry of rows.flatMap((row) => parse(row) ?? [])) {
        if (isSessionId(entry.session, name)) addEntry(traces, name, entry);
      }
    } catch (error) {
      if (unknown.length === 0) found.unreadable.push({ file: path, reason: whyNotRead(harness, error) });
    }
    for (const table of unknown) {
      const reason = `has the table ${table}, which is unknown to this release, so upgrade sessledger`;
      found.unreadable.push({ file: path, reason });
    }
    for (const trace of traces.values()) {
      // A subagent is as private as the session that started it.
      const top = rootTraceOf(traces, trace);
      if (!sources || top.source === undefined || sources.includes(top.source)) {
        found.listed.push({ harness, path, trace });
      } else found.others++;
    }
  }
  return found;
}

/** The session that a subagent works for, at any depth, or else the session itself. */
export function rootTraceOf(traces: Map<string, Trace>, trace: Trace): Trace {
  let top = trace;
  for (let depth = 0; depth < 16; depth++) top = traces.get(top.subagentOf ?? "") ?? top;
  return top;
}

export function whyNotRead({ label }: Harness, error: unknown): string {
  const cause = messageOf(error);
  const remedy = /locked|busy/.test(cause)
    ? ". Another program holds it, so try again later"
    : /no such (?:table|column)/.test(cause)
      ? ". Its version is unknown to this release, so upgrade sessledger"
      : "";
  return `cannot be read as ${/^[AEIOU]/.test(label) ? "an" : "a"} ${label} database: ${cause}${remedy}`;
}

/** A session's entries after a position, each with its own position. */
export function entriesAfter(
  query: Query,
  { store }: DatabaseHarness,
  id: string,
  after = 0,
): [TranscriptEntry, number][] {
  const parse = store.parser(id);
  return store.messages(query, id, after).flatMap((item) => {
    const entry = parse(item);
    return entry ? [[entry, Number(item.position)]] : [];
  });
}

/** Completes the traces of listed sessions with their messages, opening the database once. `more` gets each session's entries. */
export function readMessages(
  { harness, path }: Database,
  listed: Trace[],
  more?: (id: string, entries: TranscriptEntry[]) => void,
): Promise<Trace[]> {
  return readDatabase(path, (query) =>
    listed.map((outline) => {
      const trace = structuredClone(outline);
      const entries = entriesAfter(query, harness, trace.id).map(([entry]) => entry);
      for (const entry of entries) addEntry(new Map([[trace.id, trace]]), harness.name, entry);
      more?.(trace.id, entries);
      // The session's row decides whether it has ended. Replaying its prompts above has reset `ending`.
      return { ...trace, ending: outline.ending };
    }),
  );
}
