import * as z from "zod/mini";
import { digest } from "../../core/base/digest.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { oldestFirst, type Selection } from "../../core/export/selection.ts";
import type { Lookup } from "../../core/ledger/catalogue/entry.ts";
import { filtersModel } from "../../core/reading/query/filters.ts";
import { whyNone } from "../../core/reading/query/find.ts";
import { idKey } from "../../core/record/id.ts";
import { realPath } from "../../io/base/files.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { withLock } from "../../io/machine/lock.ts";
import { type Catalogue, openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { type Ledger, requireFolder } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag, sessionName } from "../ledger/request-fields.ts";
import type { Rulebook } from "../ledger/rulebook.ts";
import { askCatalogue } from "../reading/list-sessions.ts";
import { resolveSession } from "../record/resolve-session.ts";
import { openRecordCache, type RecordCache } from "./record-cache.ts";

/** What the request of every export has: `list`'s filters, and these. */
export const exportRequest = z.strictObject({
  ...filtersModel.shape,
  /** These are exported even if they hold facts alone. */
  sessions: z.optional(z.array(sessionName)),
  dryRun: flag,
});

const LOCK_WAIT_MS = 120_000;
const NONE_NAMED_PASSES = "No session that was named passes the filters. Try without them.";

interface OpenSelection extends Selection {
  records: RecordCache;
  book: Rulebook;
  /** How many of the ledger's files cannot be read. */
  unreadable: number;
}

/**
 * Every session of the ledger, and which of them were asked for. The list of notices may grow while records are read.
 * The cache `cacheName` holds what earlier exports derived from the records. An export that lists no other sessions can do
 * with those that `among` finds.
 */
export async function selectSessions(
  ledger: Ledger,
  request: z.output<typeof exportRequest>,
  { cacheName, among }: { cacheName?: string; among?: Lookup } = {},
): Promise<Outcome<OpenSelection>> {
  requireFolder(ledger.root);
  const filters = z.parse(filtersModel, request);
  const isFiltered = Object.values(filters).some((value) => value !== undefined && value !== false);
  const catalogue = await openCatalogue(ledger);
  const named = request.sessions && (await namedIn(ledger, catalogue, request.sessions));
  const answer = isFiltered ? await askCatalogue(ledger, catalogue, { ...filters, words: [] }) : undefined;
  const passing = answer?.sessions.map(({ id }) => idKey(id)).filter((key) => named?.has(key) ?? true);
  const sessions = oldestFirst(catalogue.find(among && [among]));
  const notices = [...catalogue.notices];
  if (answer?.whyNone) notices.push(answer.whyNone);
  else if (passing?.length === 0) notices.push(NONE_NAMED_PASSES);
  else if (catalogue.count() === 0) notices.push(whyNone({ words: [] }, 0));
  const { book, unreadable } = catalogue;
  const only = passing ? new Set(passing) : named;
  const records = openRecordCache(ledger, cacheName, notices);
  return {
    data: { sessions, records, only, isNamed: named !== undefined, book, unreadable },
    findings: [],
    notices,
  };
}

type WriteResult<Data> = Omit<Outcome<Data>, "findings">;

/**
 * Runs `write` under the destination's lock, with the sessions selected and the destination's cache open, and then
 * saves that cache. A dry run takes no lock and saves nothing.
 */
export function exportTo<Data>(
  ledger: Ledger,
  request: z.output<typeof exportRequest>,
  { destination, among }: { destination: string; among?: Lookup },
  write: (selection: OpenSelection) => WriteResult<Data> | Promise<WriteResult<Data>>,
): Promise<Outcome<Data>> {
  const { host } = ledger;
  // The lock and the cache lie outside the destination, so that no sync tool copies them.
  const name = `export-${digest(realPath(destination, true))}`;
  const work = async (): Promise<Outcome<Data>> => {
    const { data: selection, notices } = await selectSessions(ledger, request, { cacheName: name, among });
    const written = await write(selection);
    if (!request.dryRun) selection.records.save(selection.sessions);
    return { data: written.data, findings: [], notices: [...notices, ...written.notices] };
  };
  return request.dryRun ? work() : withLock(host, machinePath(host, "exportLocks", name), LOCK_WAIT_MS, work);
}

async function namedIn(ledger: Ledger, catalogue: Catalogue, names: string[]): Promise<Set<string>> {
  const keys = new Set<string>();
  for (const session of names) {
    const id = await resolveSession(ledger, session, { catalogue });
    if (!catalogue.get(id)) {
      throw new LedgerError("not-found", `The ledger at ${ledger.root} has no readable record of ${id}.`, {
        hint: "Run `sessledger sync` if it was recorded on another machine, or `sessledger check` if its file is broken.",
      });
    }
    keys.add(idKey(id));
  }
  return keys;
}
