import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { needsPacking, pack, type Repository, refreshRepository } from "../../../io/git/repository.ts";
import { tryLock } from "../../../io/machine/lock.ts";
import { requireRepository } from "../ledger.ts";
import { deliveryState } from "../remote/delivery-state.ts";
import { delivererLock, readOutbox } from "../remote/outbox.ts";
import { useCase } from "../use-case.ts";
import { syncLedger } from "./sync-ledger.ts";

/** GitHub advises six pushes a minute at most. */
const PUSH_GAP_MS = 10_000;
/** The pauses after each failure. When they run out the process ends, and the next command starts another. */
const RETRY_AFTER_SECONDS = [10, 20, 40, 80, 160, 320];
const POLL_MS = 2000;

/** The one detached process of a ledger. It pushes what has gathered, and ends when nothing is left. */
export const deliverInBackground = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const repo = await requireRepository(ledger);
  for (;;) {
    const release = tryLock(repo.host, delivererLock(repo));
    if (!release) return;
    const tried = await drain(repo)
      .finally(() => (needsPacking(repo) ? pack(repo) : undefined))
      .finally(release);
    // A writer that found the lock held has started no deliverer, so the outbox is read again once the lock is free.
    if (["", tried].includes(await waiting(repo))) return;
  }
});

/** The tips of the unpushed branches as one string, or "" when all is pushed. */
async function waiting(repo: Repository): Promise<string> {
  // The ledger may have been deleted, or its remote changed, during a pause.
  if (!(await refreshRepository(repo))) return "";
  const { tips, times } = await readOutbox(repo);
  return times.length > 0 ? tips.join() : "";
}

/** Syncs until all is pushed or the retries run out. Returns the tips that it last tried to push. */
async function drain(repo: Repository): Promise<string> {
  for (let failures = 0; ; ) {
    if ((await waiting(repo)) === "") return "";
    const sinceLastPush = repo.host.now() - (deliveryState(repo).pushedAt ?? 0);
    await repo.host.sleep(Math.min(PUSH_GAP_MS, Math.max(0, PUSH_GAP_MS - sinceLastPush)));
    const tried = await waiting(repo);
    if (tried === "") return "";
    // syncLedger has noted a failure, for the next command to report.
    const failure = await syncLedger(repo, {}).then(() => undefined, toLedgerError);
    const pause = RETRY_AFTER_SECONDS[failures++];
    // Bad credentials do not mend by waiting, and the next command may bring better ones.
    if (pause === undefined || !(failure?.passing || failure?.code === "locked")) return tried;
    await pauseUntilWrite(repo, pause * 1000);
  }
}

async function pauseUntilWrite(repo: Repository, ms: number): Promise<void> {
  const before = await waiting(repo);
  for (let waited = 0; waited < ms && before !== "" && (await waiting(repo)) === before; waited += POLL_MS) {
    await repo.host.sleep(POLL_MS);
  }
}
