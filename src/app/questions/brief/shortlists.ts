import { cloneCache } from "../../../io/base/state/cache.ts";
import { cloneAt } from "../../../io/base/state/stores.ts";
import { askGit } from "../../../io/git/command.ts";
import type { LedgerAddress } from "../../ledger/remote/waiting-list.ts";

// A hook has no time to open the catalogue. So a cache lists, for each repository, the few records that its brief could
// use, as of one commit. It holds no record text: those records, and all that changed since, are read afresh.

/** The number of changed files after which the cache is renewed, and the number after which it is not used at all. */
const RENEW_AFTER = 25;
const USELESS_AFTER = 1500;

/** For each repository or folder name, the paths of some records. Its position is a commit. */
export const shortlistsCache = ({ host, root }: LedgerAddress) =>
  cloneCache<Map<string, string[]>, string>({ host, root, ...cloneAt(root) }, "shortlists");

/** Gives the paths of the records to read for a brief on these repositories or folder names. */
type Shortlisted = (places: string[]) => string[];

/** Leaves the renewal of the cache to another process, and waits for that only if there is no cache to use. */
export async function readShortlists(
  address: LedgerAddress,
  patienceMs: number,
): Promise<Shortlisted | undefined> {
  const { host, root } = address;
  const position = () => shortlistsCache(address).read()?.position;
  const before = position();
  const cached = await caughtUp(address);
  if (!cached || cached.changes > RENEW_AFTER) {
    host.startDetached(["background", "shortlists", "--ledger", root]);
  }
  if (cached) return cached.shortlisted;
  const deadline = host.now() + patienceMs;
  while (position() === before && host.now() < deadline) await host.sleep(20);
  return (await caughtUp(address))?.shortlisted;
}

async function caughtUp({
  host,
  root,
}: LedgerAddress): Promise<{ changes: number; shortlisted: Shortlisted } | undefined> {
  const cache = shortlistsCache({ host, root }).read();
  if (!cache) return undefined;
  const diff = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", cache.position, "HEAD", "--"];
  const changed = (await askGit({ host, root, ...cloneAt(root) }, diff))?.split("\0").filter(Boolean);
  if (!changed || changed.length > USELESS_AFTER) return undefined;
  return {
    changes: changed.length,
    shortlisted: (places) => [
      ...new Set([...places.flatMap((one) => cache.value.get(one) ?? []), ...changed]),
    ],
  };
}
