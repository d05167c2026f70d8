// Finds the transcripts and databases in a folder.
import { basename, join } from "node:path";
import type { Harness, LineStore } from "../../core/harness/harness.ts";
import { LINE_HARNESSES } from "../../core/harness/read-transcript.ts";
import { isFolder, listFolder, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { filesBelow, newDisk, transcriptFolders } from "../../io/harness/disk.ts";
import { DATABASE_HARNESSES, type Database, isNamedAsDatabase } from "./databases.ts";
import { wholeFilesAt } from "./files.ts";

/** Also matches forms that cannot be read, such as `.jsonl.gz`, so that an import reports them. */
const TRANSCRIPT = /\.jsonl(?:\.(?:zst|gz|xz|bz2|lz4|br|zip|enc))?$/;

/** A resumed session's `.json` file stays beside the `.jsonl` that replaces it, and is skipped. */
const isTranscript = (path: string): boolean =>
  TRANSCRIPT.test(path) || (wholeFilesAt(path) !== undefined && !statOf(`${path}l`));
const isDatabase = (path: string): boolean =>
  DATABASE_HARNESSES.some(({ store }) => isNamedAsDatabase(store, path));

function transcriptsIn(folders: string[], { holds }: LineStore): string[] {
  return folders
    .filter(isFolder)
    .flatMap(filesBelow)
    .filter((path) => (holds?.test(path) ?? true) && isTranscript(path));
}

export function ownTranscripts(host: Host, harness: Harness & { store: LineStore }): string[] {
  return [...new Set(transcriptsIn(transcriptFolders(host, newDisk(), harness), harness.store))];
}

/** The transcripts and databases at a path. In a harness's home, prompt histories lie beside them and are left out. */
export function filesAt(path: string): string[] {
  if (!isFolder(path)) return statOf(path) ? [path] : [];
  const inDatabaseHomes = DATABASE_HARNESSES.flatMap(({ home, store }) => {
    const profiles = home?.profiles && join(path, home.profiles.folder);
    const beside = listFolder(path).map(({ name }) => join(path, name));
    return [...beside, ...(profiles && isFolder(profiles) ? filesBelow(profiles) : [])].filter((file) =>
      isNamedAsDatabase(store, file),
    );
  });
  const inHome = new Set([
    ...LINE_HARNESSES.flatMap(({ store }) =>
      transcriptsIn(
        store.folders.map((folder) => join(path, folder)),
        store,
      ),
    ),
    ...inDatabaseHomes,
  ]);
  return inHome.size > 0
    ? [...inHome]
    : filesBelow(path).filter((file) => isTranscript(file) || isDatabase(file));
}

/** Tells a database's harness by the start of the file's name, so that a copy such as `state-backup.db` is recognised. */
export function databaseAt(path: string): Database[] {
  if (!path.endsWith(".db")) return [];
  const named = DATABASE_HARNESSES.find(({ store }) =>
    basename(path).startsWith(basename(store.fileName, ".db")),
  );
  const harness = named ?? DATABASE_HARNESSES[0];
  return harness ? [{ harness, path }] : [];
}
