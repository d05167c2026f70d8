import { groupBy } from "../../../core/base/group.ts";
import { compareText } from "../../../core/base/json/value.ts";
import {
  type CatalogueEntry,
  issuesOf,
  type Lookup,
  termsOf,
  termsWanted,
  toEntry,
} from "../../../core/ledger/catalogue/entry.ts";
import { filePattern, filesText, scoreOf, searchText } from "../../../core/ledger/catalogue/search.ts";
import type { LedgerFile } from "../../../core/ledger/check/check-file.ts";
import type { Matches } from "../../../core/reading/query/find.ts";
import { idInName, SESSIONS_FOLDER } from "../../../core/record/format/layout.ts";
import { sessionIn } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { privateWordsInUse } from "../../../core/text/secrets/private-words.ts";
import { listLedgerFiles, readLedgerFile } from "../../../io/base/record-files.ts";
import { askGit } from "../../../io/git/command.ts";
import {
  addRow,
  type FileTable,
  type StoredTable,
  storedTable,
  type TableKind,
  tableAt,
} from "../../../io/git/file-table.ts";
import { hasUnfinishedMove } from "../../../io/git/move-branch.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { readWorkStatus } from "../../../io/git/work-status.ts";
import type { Ledger } from "../ledger.ts";
import { forgeOf, upstreamOf } from "../remote/upstream.ts";
import { type Rulebook, rulebookOnDisk } from "../rulebook.ts";
import { readMasked } from "./read-session.ts";

/**
 * The ledger's sessions at one moment, as its files read, hand edits included. Each session is there once, and
 * masked. `readWhole` gives the whole records of those that it finds.
 */
export interface Catalogue {
  /** The rules under which the files were read. */
  book: Rulebook;
  /** Names each file that is left out: it cannot be read, or another holds its session. */
  notices: string[];
  /** How many files cannot be read. */
  unreadable: number;
  /** The id of every file, also of one that is left out. An id may come twice. */
  ids(): string[];
  /** The paths of a session's files, including those that are left out. */
  pathsOf(id: string): string[];
  get(id: string): CatalogueEntry | undefined;
  /** The sessions for which every lookup holds, in no particular order. With `paths`, only those in these files. */
  find(lookups?: Lookup[], paths?: { has(path: string): boolean }): CatalogueEntry[];
  count(lookups?: Lookup[]): number;
  textIndex(): Promise<TextIndex>;
}

/** Finds records by their words, and by the files that they name. It gives the paths of the records' own files. */
interface TextIndex {
  /** The records that name any of these files or folders. */
  naming(files: string[]): Set<string>;
  /** Groups of scored records: first those with every word, then those that lack one, and so on. No group is empty. */
  search(patterns: string[]): Iterable<Matches>;
}

// The long texts are bytes, which come out of the cache without being copied. A query decodes only those that it finds.

/** `entry` is JSON. */
type Readable = { id: string; path: string; terms: string; entry: Buffer };
type SessionRow = Readable | { id: string; notice: string };

interface TextRow {
  words: Buffer;
  files: string;
}

/** The catalogue, brought up to date. A missing folder has no sessions. */
export async function openCatalogue(ledger: Ledger): Promise<Catalogue> {
  const repo = await ledger.repository();
  const forge = forgeOf(repo && upstreamOf(repo, undefined));
  const book = await rulebookOnDisk(ledger.root, forge && new URL(forge.server).host);
  const { sessions, text } = tableKinds(book);
  // The cache is read while git works.
  const reading = readDiskState(ledger, repo, (path) => book.isRecordPath(path));
  const stored = repo && storedTable(repo, sessions);
  const state = await reading;
  let textIndex: Promise<TextIndex> | undefined;
  return {
    book,
    // The text table is nearly as large as the records, so it is built only at the first search.
    textIndex: () =>
      (textIndex ??= tableOnDisk(state, text, repo && storedTable(repo, text)).then(textIndexOf)),
    ...answersFrom(await tableOnDisk(state, sessions, stored)),
  };
}

function tableKinds(book: Rulebook): { sessions: TableKind<SessionRow>; text: TableKind<TextRow> } {
  const { forgeHost } = book.rules;
  const settings = [book.policy.ignore, book.policy.schema, privateWordsInUse(), forgeHost];
  const covers = (path: string): boolean => book.isRecordPath(path);
  const sessionRow: TableKind<SessionRow>["rowOf"] = (file) => {
    const read = readMasked(file);
    if ("notice" in read) return { id: sessionIn(file.path, file.bytes) ?? "", notice: read.notice };
    const entry = toEntry(read);
    const terms = termsOf(entry, issuesOf(read, forgeHost));
    return { id: read.id, path: file.path, terms, entry: Buffer.from(JSON.stringify(entry)) };
  };
  const textRow: TableKind<TextRow>["rowOf"] = (file) => {
    const read = readMasked(file);
    return "notice" in read
      ? undefined
      : { words: Buffer.from(searchText(read.record)), files: filesText(read.record) };
  };
  return {
    sessions: { name: "sessions", settings, covers, rowOf: sessionRow },
    text: { name: "text", settings, covers, rowOf: textRow },
  };
}

function answersFrom(table: FileTable<SessionRow>): Omit<Catalogue, "book" | "textIndex"> {
  const faults: string[] = [];
  const byId = new Map<string, Readable>();
  const losers: Readable[] = [];
  for (const row of table.values()) {
    if ("notice" in row) {
      faults.push(row.notice);
      continue;
    }
    const rival = byId.get(idKey(row.id));
    const wins = !rival || compareFiles(row.path, rival.path) < 0;
    if (wins) byId.set(idKey(row.id), row);
    if (rival) losers.push(wins ? rival : row);
  }
  const doubled = losers.map(
    ({ id, path }) =>
      `Left out ${path}: ${byId.get(idKey(id))?.path} holds the same session. \`sessledger check --fix\` folds them.`,
  );
  const listed = [...byId.values()];
  const matching = (lookups: Lookup[] = []) => {
    const wanted = termsWanted(lookups);
    return listed.filter(({ terms }) => wanted.every((any) => any.some((term) => terms.includes(term))));
  };
  const parsed = ({ entry }: Readable): CatalogueEntry => JSON.parse(entry.toString()) as CatalogueEntry;
  return {
    notices: [...faults.sort(), ...doubled.sort()],
    unreadable: faults.length,
    ids: () => Array.from(table.values(), ({ id }) => id).filter(Boolean),
    pathsOf: (id) => [...table].flatMap(([path, row]) => (idKey(row.id) === idKey(id) ? path : [])).sort(),
    get(id) {
      const row = byId.get(idKey(id));
      return row && parsed(row);
    },
    find: (lookups, paths) =>
      matching(lookups)
        .filter(({ path }) => paths?.has(path) ?? true)
        .map(parsed),
    count: (lookups) => matching(lookups).length,
  };
}

/** Orders the files of one session, and the first is the one used. A file named for its id comes before any other. */
function compareFiles(a: string, b: string): number {
  const isMisnamed = (path: string): boolean => !path.startsWith(SESSIONS_FOLDER) && !idInName(path);
  return Number(isMisnamed(a)) - Number(isMisnamed(b)) || compareText(a, b);
}

function textIndexOf(table: FileTable<TextRow>): TextIndex {
  const rows = [...table];
  return {
    naming(typed) {
      const patterns = typed.map(filePattern);
      return new Set(
        rows.flatMap(([path, { files }]) => (patterns.some((one) => files.includes(one)) ? path : [])),
      );
    },
    *search(patterns) {
      const wanted = patterns.map((one) => Buffer.from(one));
      const byMissing = groupBy(rows, ([, { words }]) => wanted.filter((one) => !words.includes(one)).length);
      for (let missing = 0; missing < patterns.length; missing++) {
        const scores = new Map(
          byMissing.get(missing)?.map(([path, { words }]) => [path, scoreOf(words.toString(), patterns)]),
        );
        if (scores.size > 0) yield { missing, scores };
      }
    },
  };
}

const MAX_TRIES = 8;

/** The files on disk at one moment, as a commit and what differs from it. */
interface DiskState {
  /** Absent where git can tell nothing, and then every file counts as edited. */
  base?: { repo: Repository; head: string };
  /** The paths at which the commit is out of date. Absent when there are none. */
  differs?: (path: string) => boolean;
  /** The records that stand at those paths now. */
  edited: Iterable<LedgerFile>;
}

async function readDiskState(
  ledger: Ledger,
  repo: Repository | undefined,
  isRecordPath: (path: string) => boolean,
): Promise<DiskState> {
  const { root } = ledger;
  function* readFiles(wanted: (path: string) => boolean, enters?: (folder: string) => boolean) {
    for (const found of listLedgerFiles(root, enters)) {
      const file = wanted(found.path) && isRecordPath(found.path) ? readLedgerFile(root, found) : undefined;
      if (file) yield file;
    }
  }
  for (let tries = 1; ; tries++) {
    const status = repo && (await readWorkStatus(repo));
    if (!repo || !status?.head) return { edited: { [Symbol.iterator]: () => readFiles(() => true) } };
    const base = { repo, head: status.head };
    if (status.differing.length === 0) return { base, edited: [] };

    // On macOS git composes the accents in a name, and a folder's listing does not.
    const listed = new Set(status.differing.map((path) => path.normalize()));
    const parents = new Set([...listed].flatMap(foldersAbove));
    const differs = (path: string): boolean => isAtOrUnder(listed, path.normalize());
    const wasMoving = hasUnfinishedMove(repo);
    const edited = [...readFiles(differs, (folder) => parents.has(folder.normalize()) || differs(folder))];
    // A writer moves the branch and then the files. In between a record can be missing or half written.
    const wasStill = !wasMoving && (await askGit(repo, ["rev-parse", "HEAD"])) === base.head;
    if (wasStill || tries === MAX_TRIES) return { base, differs, edited };
    // This waits for the write that is under way.
    await ledger.repository();
  }
}

function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function isAtOrUnder(listed: Set<string>, path: string): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (listed.has(path.slice(0, end))) return true;
  }
  return false;
}

/** The table for the files on disk, hand edits included. */
async function tableOnDisk<Row>(
  { base, differs, edited }: DiskState,
  kind: TableKind<Row>,
  stored: StoredTable<Row>,
): Promise<FileTable<Row>> {
  const table = base ? await tableAt(base.repo, kind, base.head, stored) : new Map<string, Row>();
  for (const path of table.keys()) if (differs?.(path)) table.delete(path);
  for (const file of edited) addRow(table, kind, file);
  return table;
}
