import { type CatalogueEntry, plainLabel, toEntry } from "../../../core/ledger/catalogue/entry.ts";
import { type Briefing } from "../../../core/questions/brief/brief.ts";
import { branchKey, placeKey, shortlistsOf } from "../../../core/questions/brief/shortlist.ts";
import { idKey } from "../../../core/record/id.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { sessionFromMasked } from "../../../core/record/session/session.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import { readMasked } from "../../ledger/catalogue/read-session.ts";
import type { FolderSessions } from "../../machine/folder-sessions.ts";

const MAX_CLEARS = 3;

/** The keys of the shortlists that a folder's brief is made of. */
export const placesOf = ({ lookup, branch }: FolderSessions): string[] =>
  (lookup.place ?? [])
    .map(plainLabel)
    .flatMap((place) => (branch ? [place, branchKey(place, branch)] : place));

/** A session's record, and those of the sessions that it was cleared from. `cleared` is the last, if it has no record yet. */
export function ownAndClearedSessions(root: string, id: string, cleared?: string): Session[] {
  const own = readById(root, id);
  const past = own ? [own] : [];
  for (let from = cleared ?? own?.derivedFrom; from && past.length <= MAX_CLEARS; ) {
    const earlier = readById(root, from);
    if (!earlier || past.some((one) => one.id === earlier.id)) break;
    past.push(earlier);
    from = earlier.derivedFrom;
  }
  return past;
}

/** The records in `paths` that the folder's brief may mention. An unreadable one is left to `check`. */
export function otherSessionsToBrief(
  root: string,
  paths: string[],
  folder: FolderSessions,
  own: Briefing["own"],
): Session[] {
  const places = placesOf(folder);
  const byId = new Map<string, { entry: CatalogueEntry; whole: () => Session }>();
  for (const path of paths) {
    const file = readLedgerPath(root, path);
    const read = file && readMasked(file);
    if (!read || "notice" in read || own.some(({ id }) => idKey(id) === idKey(read.id))) continue;
    const entry = toEntry(read);
    if (places.includes(placeKey(entry)) && folder.includes(entry)) {
      byId.set(idKey(read.id), { entry, whole: () => sessionFromMasked(read) });
    }
  }
  const shortlists = shortlistsOf([...byId.values()].map(({ entry }) => entry));
  return [...new Set(places.flatMap((key) => shortlists.get(key) ?? []))].flatMap(
    ({ id }) => byId.get(idKey(id))?.whole() ?? [],
  );
}
