import { LedgerError, toLedgerError } from "../../../core/base/errors.ts";
import { count } from "../../../core/base/text.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import { type Refs, setRef } from "../../../io/git/refs.ts";
import {
  deadlineMs,
  fetchBranches,
  push,
  type RemoteFailure,
  type RemoteFault,
} from "../../../io/git/remote.ts";
import { needsPacking, pack, type Repository } from "../../../io/git/repository.ts";
import { withLock } from "../../../io/machine/lock.ts";
import { cleanBoardsIfOwed } from "../boards/clean-boards.ts";
import type { Outcome } from "../outcome.ts";
import { noteDelivery } from "../remote/delivery-state.ts";
import { mayRetry, remoteError } from "../remote/remote-errors.ts";
import { reviewBranches } from "../remote/review-branches.ts";
import { type Upstream, upstreamOf } from "../remote/upstream.ts";
import { followPurges } from "../removal/follow-purges.ts";
import { endRemovedReviews } from "../removal/removed-reviews.ts";
import type { ReviewState } from "../review/sync-reviews.ts";
import { currentBranch, inTransaction, refuseRootInUsersLedger } from "../write/transaction.ts";
import { integrate } from "./integrate.ts";
import { followRemoteBranch } from "./set-remote.ts";
import type { RewrittenChoice } from "./steps.ts";

interface SyncOptions {
  rewritten?: RewrittenChoice;
  receiveOnly?: boolean;
  /** Closings in review are neither pushed nor tidied. */
  leaveReviews?: boolean;
  dryRun?: boolean;
}

export interface SyncReport {
  pushed: number;
  received: number;
  /** Files whose commits stay on this machine. The findings say why. */
  held: string[];
  reviews: ReviewState[];
}

/** One process at a time exchanges commits with the remote, or rewrites history. */
export function withSyncLock<Result>(repo: Repository, work: () => Promise<Result>): Promise<Result> {
  const { host } = repo;
  refuseRootInUsersLedger(repo);
  return withLock(host, clonePath(repo, "syncLock"), 60_000 + 4 * deadlineMs(host.variables), work);
}

/** Fetches, replays the unpushed commits on the remote's tip, and pushes without force. Writers never wait for the network. */
export async function syncLedger(repo: Repository, options: SyncOptions): Promise<Outcome<SyncReport>> {
  return withSyncLock(repo, async () => {
    const note = (problem: string | null): void => {
      if (!options.dryRun) noteDelivery(repo, { problem });
    };
    try {
      const outcome = await syncOnce(repo, options);
      const { held } = outcome.data;
      note(
        held.length > 0
          ? `${count(held.length, "file")} held back as invalid (${held.slice(0, 3).join(", ")}); \`sessledger sync\` says why.`
          : null,
      );
      return outcome;
    } catch (error) {
      note(toLedgerError(error).message);
      throw error;
    } finally {
      if (!options.dryRun && needsPacking(repo)) await pack(repo);
    }
  });
}

function requireUpstream(repo: Repository, { branch }: Refs): Upstream {
  const upstream = upstreamOf(repo, branch);
  if (upstream) return upstream;
  throw new LedgerError(
    "config",
    `The ledger at ${repo.root} has no remote. Its records are safe on this machine.`,
    { hint: "Run `sessledger init --remote URL`." },
  );
}

async function syncOnce(repo: Repository, options: SyncOptions): Promise<Outcome<SyncReport>> {
  const outcome: Outcome<SyncReport> = {
    data: { pushed: 0, received: 0, held: [], reviews: [] },
    findings: [],
    notices: [],
  };
  const tries = new Map<RemoteFault, number>();
  for (let round = 1; ; round++) {
    const started = repo.host.now();
    const unfetched = await fetchRemote(repo, options);
    const failure = unfetched ?? (await exchange(repo, options, outcome));
    if (failure) tries.set(failure.fault, (tries.get(failure.fault) ?? 0) + 1);
    if (failure && mayRetry(failure, tries.get(failure.fault) ?? 0)) {
      // The pause grows with the length of a round, so machines that slow each other down spread out.
      const roundMs = Math.max(100, repo.host.now() - started);
      await repo.host.sleep(
        repo.host.random() *
          Math.min(roundMs * (failure.fault === "behind" ? 4 : Math.min(round, 2)), 30_000),
      );
      continue;
    }
    if (unfetched) throw remoteError(unfetched);
    // Review branches are pushed even after a failed push, since the usual cause is a protected main branch.
    if (!options.dryRun && !options.receiveOnly && !options.leaveReviews) {
      // This comes first, since pushing a review branch that began before a purge would bring the old history back.
      outcome.notices.push(...(await followPurges(repo)));
      await syncReviewsIfAny(repo, outcome);
      const { remote } = requireUpstream(repo, await currentBranch(repo));
      const { pushed, received } = outcome.data;
      outcome.notices.push(...(await cleanBoardsIfOwed(repo, remote, pushed + received > 0)));
    }
    if (failure) throw remoteError(failure, { ...outcome.data, pushed: 0 });
    return outcome;
  }
}

export async function fetchRemote(
  repo: Repository,
  { dryRun }: SyncOptions,
): Promise<RemoteFailure | undefined> {
  const before = await currentBranch(repo);
  const upstream = requireUpstream(repo, before);
  const known = before.all.get(upstream.tracking);
  // A clone made with plain git has no `seen` ref. Its tracking ref stands in, so that a forced push is still noticed.
  if (known && !before.all.has(upstream.seen)) await setRef(repo, upstream.seen, known);
  const failure = await fetchBranches(repo, upstream.remote);
  if (!failure && !dryRun && !before.all.has(upstream.seen)) {
    await followRemoteBranch(repo, await currentBranch(repo), upstream);
  }
  return failure;
}

async function exchange(
  repo: Repository,
  options: SyncOptions,
  outcome: Outcome<SyncReport>,
): Promise<RemoteFailure | undefined> {
  const { upstream, deliverable, toPush, received, held, notices } = await inTransaction(
    repo,
    async (transaction) => {
      const found = requireUpstream(repo, transaction);
      return { upstream: found, ...(await integrate(transaction, found, options)) };
    },
  );
  const { data } = outcome;
  data.received += received;
  data.held = [...new Set(held.map(({ file }) => file))];
  outcome.findings = held;
  outcome.notices = [...new Set([...outcome.notices, ...notices])];
  if (deliverable === undefined || options.receiveOnly) return undefined;
  data.pushed = toPush;
  if (options.dryRun) return undefined;
  noteDelivery(repo, { pushedAt: repo.host.now() });
  const failure = await push(repo, upstream.remote, deliverable, upstream.branch);
  if (failure && failure.fault !== "unreachable") data.pushed = 0;
  if (failure) return failure;
  await setRef(repo, upstream.tracking, deliverable);
  await setRef(repo, upstream.seen, deliverable);
  return undefined;
}

async function syncReviewsIfAny(repo: Repository, outcome: Outcome<SyncReport>): Promise<void> {
  outcome.notices.push(...(await endRemovedReviews(repo, requireUpstream(repo, await currentBranch(repo)))));
  const refs = await currentBranch(repo);
  if (reviewBranches(repo, refs).length === 0) return;
  const { syncReviews } = await import("../review/sync-reviews.ts");
  const { data, notices } = await syncReviews(repo, requireUpstream(repo, refs));
  outcome.data.reviews = data;
  outcome.notices.push(...notices);
  // Cleaning up can bring facts back from a branch. Should this push fail, the next sync sends them.
  if ((await currentBranch(repo)).head !== refs.head) await exchange(repo, {}, outcome);
}
