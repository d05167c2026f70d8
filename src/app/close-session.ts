import { LedgerError } from "../core/errors.ts";
import type { Host } from "../io/host.ts";
import { existingLedger } from "./ledger/open-for-writing.ts";
import { rulebookOnDisk } from "./ledger/rulebook.ts";
import { currentBranch } from "./ledger/transaction.ts";
import type { Outcome } from "./outcome.ts";
import { type RecordRequest, recordSession } from "./record-session.ts";
import type { SyncReport } from "./sync/sync-ledger.ts";
import { upstreamOf } from "./sync/upstream.ts";
import type { Written } from "./write-record.ts";

/** Closes at once, or in a pull request. `deliver` is false when nothing may go over the network. */
export async function closeSession(
  host: Host,
  request: RecordRequest,
  deliver: boolean,
): Promise<Outcome<Written>> {
  const { root, dryRun } = request;
  const pullRequest = request.pullRequest ?? ((await rulebookOnDisk(root)).policy.close.pr || undefined);
  if (!pullRequest) return recordSession(host, { ...request, pullRequest });

  const repo = await existingLedger(host, root);
  if (!repo || !upstreamOf(repo, (await currentBranch(repo)).branch)) {
    throw new LedgerError(
      "config",
      "A pull request needs a remote, and this ledger has none. Nothing was written.",
      {
        hint: "Run `sessledger init --remote URL`, or close with --no-pr.",
      },
    );
  }
  const { syncLedger } = await import("./sync/sync-ledger.ts");
  const sync = () =>
    syncLedger(repo, {}).catch((error: unknown) => {
      if (error instanceof LedgerError) return error;
      throw error;
    });
  // The branch starts from the remote's tip, which should hold all that this machine knows of the session.
  const first = deliver && !dryRun ? await sync() : undefined;
  const outcome = await recordSession(host, { ...request, pullRequest });
  const { review } = outcome.data;
  if (!review || dryRun) return outcome;

  const second = first instanceof LedgerError && first.data === null ? first : first && (await sync());
  const reviews = second instanceof LedgerError ? reviewsIn(second) : second?.data.reviews;
  review.url = reviews?.find(({ branch }) => branch === review.branch)?.url ?? null;
  if (second instanceof LedgerError) outcome.notices.push(`${second.message} ${second.hint}`);
  else outcome.notices.push(...(second?.notices ?? []));
  if (!reviews)
    outcome.notices.push(
      "The closing waits on its branch. The next sync pushes it and opens the pull request.",
    );
  return outcome;
}

function reviewsIn({ data }: LedgerError): SyncReport["reviews"] | undefined {
  return (data as SyncReport | null)?.reviews;
}
