import { mkdirSync } from "node:fs";
import { wholeSeconds } from "../../core/base/dates.ts";
import { toLedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { cloneHome } from "../../io/base/state/stores.ts";
import { needsPacking, pack, type Repository } from "../../io/git/repository.ts";
import { lockHolder } from "../../io/machine/lock.ts";
import type { Ledger } from "./ledger.ts";
import { isLedger } from "./location.ts";
import type { Outcome } from "./outcome.ts";
import { deliveryState } from "./remote/delivery-state.ts";
import { delivererLock, hasRemote, readOutbox } from "./remote/outbox.ts";
import { backupNotices } from "./removal/set-aside.ts";
import { rulebookOnDisk } from "./rulebook.ts";

/** A delivery that this process has just tried would only fail again. */
const RETRY_AFTER_MS = 10_000;

/**
 * Every write ends here. It starts the push of unpushed commits, and packs loose objects. Gives notices, and never fails
 * the write. `hasCommitted` spares asking git whether anything waits.
 */
export function arrangeDelivery(ledger: Ledger, hasCommitted = false): Promise<string[]> {
  if (ledger.batch) {
    ledger.batch.hasWritten = true;
    return Promise.resolve([]);
  }
  const arrange = async (repo: Repository): Promise<string[]> => {
    const isWaiting = async () =>
      hasCommitted ? hasRemote(repo) : (await readOutbox(repo)).times.length > 0;
    if (ledger.delivery !== "background") {
      if (needsPacking(repo)) await pack(repo);
    } else if (needsPacking(repo) || (await isWaiting())) startDeliverer(ledger, repo);
    return [];
  };
  return withRepository(ledger, arrange).catch(asNotice);
}

/** The ledger for work that syncs by itself afterwards: its writes start no deliverer to race with that sync. */
export function withoutDelivery(ledger: Ledger): Ledger {
  return { ...ledger, batch: { hasWritten: false } };
}

/** Gives the writes that `work` makes one delivery, at its end, also when it fails part of the way. */
export async function inBatch<Result extends Outcome<unknown>>(
  ledger: Ledger,
  work: (ledger: Ledger) => Promise<Result>,
): Promise<Result> {
  const batched = withoutDelivery(ledger);
  const deliver = async () => (batched.batch?.hasWritten ? arrangeDelivery(ledger) : []);
  const outcome = await work(batched).catch(async (error: unknown) => {
    await deliver();
    throw error;
  });
  return { ...outcome, notices: [...outcome.notices, ...(await deliver())] };
}

/** Gives the notices that background syncs had nobody to show to. A front end calls it after every request. */
export async function checkDelivery(ledger: Ledger, { afterFailure = false } = {}): Promise<string[]> {
  const backups = await withRepository(ledger, (repo) => backupNotices(repo, ledger.host)).catch(() => []);
  return [...backups, ...(await checkOutbox(ledger, afterFailure))];
}

/**
 * Warns of commits that have waited too long, and restarts a delivery that has failed. After a request that failed
 * it only warns, since the cause may be the same.
 */
function checkOutbox(ledger: Ledger, afterFailure: boolean): Promise<string[]> {
  const { host, root, delivery, lastDelivery } = ledger;
  return withRepository(ledger, async (repo) => {
    const { times } = await readOutbox(repo);
    if (times.length === 0) return [];
    const { problem } = deliveryState(repo);
    const hasJustTried = host.now() - (lastDelivery.at ?? 0) < RETRY_AFTER_MS;
    if (!afterFailure && problem && delivery === "background" && !hasJustTried) startDeliverer(ledger, repo);

    const since = times.reduce((oldest, time) => Math.min(oldest, time));
    if (host.now() - since < (await rulebookOnDisk(root)).policy.sync.warn_after_minutes * 60_000) return [];
    const why = problem ?? "No sync has run since. Run `sessledger sync`.";
    return [`${count(times.length, "unpushed commit")}, waiting since ${wholeSeconds(since)}. ${why}`];
  }).catch((error: unknown) => (afterFailure ? [] : asNotice(error)));
}

function startDeliverer({ host, root, lastDelivery }: Ledger, repo: Repository): void {
  lastDelivery.at = host.now();
  mkdirSync(cloneHome(repo), { recursive: true });
  if (!lockHolder(host, delivererLock(repo))) host.startDetached(["background", "deliver", "--ledger", root]);
}

async function withRepository(
  ledger: Ledger,
  work: (repo: Repository) => Promise<string[]>,
): Promise<string[]> {
  const repo = isLedger(ledger.root) ? await ledger.repository() : undefined;
  return repo ? work(repo) : [];
}

/** Whatever goes wrong here must not hide the result of the request itself. */
const asNotice = (error: unknown): string[] => [
  `Delivery could not be looked after: ${toLedgerError(error).message}`,
];
