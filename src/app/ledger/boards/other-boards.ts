import { toLedgerError } from "../../../core/base/errors.ts";
import { deadlineMs } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import type { Ledger } from "../ledger.ts";
import { isLedger } from "../location.ts";
import { currentUpstream } from "../remote/upstream.ts";
import { type Boards, boardCache, type FetchedBoard, heldToAllowance, sortOut } from "./board-cache.ts";
import { ownBoardKeys } from "./board-key.ts";
import { fetchBoards } from "./fetch-boards.ts";

/** Somebody waits for the answer, and the last fetch will do for one. */
const PATIENCE_SECONDS = 8;
/** A machine pushes at most every two minutes, so a command that only looks up a name need not ask more often than this. */
export const RECENT_MS = 30_000;

interface Freshness {
  /** No fetch is made while the last attempt is younger than this. `Infinity` never uses the network. */
  maxAgeMs?: number;
  /** The user has asked about other machines, so they are fetched even where syncing is by hand. */
  isAskedFor?: boolean;
}

/**
 * The boards of the other machines, fetched first unless the ledger is offline or syncs by hand. Where the fetch fails
 * they are those of the last one, with a `problem`.
 */
export async function readBoards(
  ledger: Ledger,
  { maxAgeMs = 0, isAskedFor }: Freshness = {},
): Promise<Boards> {
  const { host, root, delivery } = ledger;
  const repo = isLedger(root) ? await ledger.repository() : undefined;
  if (!repo) return { boards: [], passedOver: [] };
  const cache = boardCache(repo);
  const { value: known = [], position: triedAt = 0 } = cache.read() ?? {};
  let [fetched, problem]: [FetchedBoard[]?, string?] = [];
  const mayFetch = delivery === "background" || (delivery === "manual" && isAskedFor);
  if (mayFetch && Math.abs(host.now() - triedAt) >= maxAgeMs) {
    try {
      fetched = await fetchBriefly(repo);
    } catch (error) {
      problem = `The boards could not be fetched, so these are the last known. ${toLedgerError(error).message}`;
      // Read again, since a purge may have dropped the cache meanwhile.
      cache.write(cache.read()?.value ?? [], host.now());
    }
  }
  const own = ownBoardKeys(host);
  const others = (fetched ?? (await heldToAllowance(repo, known))).filter(
    ({ read }) => !own.includes(read.key),
  );
  return { ...sortOut(others, host.now()), problem };
}

/** Whether the last fetch found another machine. Where it did not, looking up a name needs no network. */
export async function knowsOtherMachines(ledger: Ledger): Promise<boolean> {
  const repo = await ledger.repository();
  const known = (repo && boardCache(repo).read()?.value) ?? [];
  return known.some(({ read }) => !ownBoardKeys(ledger.host).includes(read.key));
}

async function fetchBriefly(repo: Repository): Promise<FetchedBoard[]> {
  const upstream = await currentUpstream(repo);
  if (!upstream) return [];
  const SESSLEDGER_TIMEOUT = String(Math.min(PATIENCE_SECONDS, deadlineMs(repo.host.variables) / 1000));
  const host = {
    ...repo.host,
    interactive: false,
    variables: { ...repo.host.variables, SESSLEDGER_TIMEOUT },
  };
  return fetchBoards({ ...repo, host }, upstream.remote);
}
