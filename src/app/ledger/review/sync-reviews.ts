import { utc } from "../../../core/base/dates.ts";
import { asObject, type JsonObject, sameJson } from "../../../core/base/json/value.ts";
import { isValid } from "../../../core/ledger/check/check-file.ts";
import { commitMessage } from "../../../core/ledger/commit-message.ts";
import { reviewBranchName } from "../../../core/ledger/review-branch.ts";
import { changesNothing, planFile } from "../../../core/ledger/write/plan-write.ts";
import { reopen } from "../../../core/record/edit/lifecycle.ts";
import { applyPatch } from "../../../core/record/edit/patch.ts";
import { applyFacts } from "../../../core/record/facts/apply-facts.ts";
import { mergeRecords } from "../../../core/record/merge/merge-records.ts";
import { isClosed } from "../../../core/record/status.ts";
import type { PullRequest } from "../../../io/forge/pulls.ts";
import { askGit } from "../../../io/git/command.ts";
import { hasCommit, mergeBase } from "../../../io/git/history.ts";
import { deleteRef, setRef } from "../../../io/git/refs.ts";
import { push } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import type { Outcome } from "../outcome.ts";
import { remoteError } from "../remote/remote-errors.ts";
import {
  archiveReview,
  PUSHED_PREFIX,
  type ReviewBranch,
  reviewBranches,
} from "../remote/review-branches.ts";
import type { Upstream } from "../remote/upstream.ts";
import { rulebookInGit } from "../rulebook.ts";
import { quietIfPossible } from "../write/quiet-commit.ts";
import { commit, currentBranch, inTransaction, replacing, type Transaction } from "../write/transaction.ts";
import { type Pulls, pullsOf } from "./pull-request.ts";
import { mergeInto, type SessionInGit, sessionAt, withoutBarredWords } from "./refresh.ts";

export interface ReviewState {
  session_id: string;
  branch: string;
  /** `pushed` means that no pull request is known: `url` is then the page that opens one. */
  state: "unpushed" | "pushed" | PullRequest["state"];
  url: string | null;
}

interface ReviewContext {
  session: SessionInGit;
  upstream: Upstream;
  /** The remote's tip of the ledger's branch. */
  main: string | undefined;
  pulls: Pulls;
  notices: string[];
}

/** Pushes, refreshes or cleans up each closing that is in review. The remote has just been fetched. */
export async function syncReviews(repo: Repository, upstream: Upstream): Promise<Outcome<ReviewState[]>> {
  const notices: string[] = [];
  const refs = await currentBranch(repo);
  const main = refs.all.get(upstream.tracking);
  const book = await rulebookInGit(repo, [main]);
  const pulls = await pullsOf(repo.host, upstream, notices);
  const data: ReviewState[] = [];
  const queue = reviewBranches(repo, refs);
  for (const review of queue) {
    const context = { session: { repo, book, id: review.id }, upstream, main, pulls, notices };
    const pull = review.remote || review.pushed ? await pulls.find(review) : null;
    const ending = await endingOf(context, review, pull);
    const { successor, ...state } = ending
      ? await cleanUp(context, review, ending, pull)
      : { ...(await keepOpen(context, review, pull)), successor: undefined };
    data.push({ session_id: review.id, branch: review.branch, ...state });
    if (successor) {
      queue.push(
        ...reviewBranches(repo, await currentBranch(repo)).filter(({ branch }) => branch === successor),
      );
    }
  }
  return { data, findings: [], notices };
}

/**
 * Whether a review has ended. Without a token, git shows it: a merge puts the closing on main, and a decline
 * deletes the branch.
 */
async function endingOf(
  { session, main }: ReviewContext,
  review: ReviewBranch,
  pull: PullRequest | null | undefined,
): Promise<"merged" | "declined" | undefined> {
  const [onMain, onBranch] = [
    (await sessionAt(session, main)).record,
    (await sessionAt(session, review.remote ?? review.tip)).record,
  ];
  const closedOnMain = isClosed(onMain?.status);
  if (pull?.state === "open") return undefined;
  // A merge that came after our fetch is left for the next sync, which will have it.
  if (pull?.mergeCommit && !closedOnMain && !(await hasCommit(session.repo, pull.mergeCommit))) {
    return undefined;
  }
  if (pull) return pull.state;
  if (!review.remote && !review.pushed) return undefined;
  if (closedOnMain && asObject(onMain?.metadata).closed_at === asObject(onBranch?.metadata).closed_at) {
    return "merged";
  }
  return review.remote ? undefined : "declined";
}

async function cleanUp(
  context: ReviewContext,
  review: ReviewBranch,
  state: "merged" | "declined",
  pull: PullRequest | null | undefined,
) {
  const { session, upstream, pulls, notices } = context;
  const { repo } = session;
  const reasons = state === "declined" ? await pulls.reasonsAgainst(review, pull) : [];
  // Once the branch is gone nothing would ask for them again, so it stays until the next sync.
  if (!reasons) return { state, url: pull?.url ?? null, successor: undefined };
  const isKnown = pull && (await hasCommit(repo, pull.commit));
  const lastPushed = state === "declined" ? (review.remote ?? review.pushed) : review.pushed;
  const reviewed = isKnown ? pull.commit : (lastPushed ?? review.tip);
  const successor = await withLatest(repo, review, (transaction, latest) =>
    endReview(transaction, session, latest, { state, reviewed, reasons }),
  );
  if (review.remote && !(await push(repo, upstream.remote, "", review.branch))) {
    await deleteRef(repo, `refs/remotes/${upstream.remote}/${review.branch}`);
  }
  if (state === "declined") {
    notices.push(
      `The closing of ${review.id} was declined. Its text is kept at refs/sessledger/ended/${review.branch}.`,
    );
  }
  if (successor) {
    notices.push(`${review.id} was closed again after that. The new closing is in review on ${successor}.`);
  }
  return { state, url: pull?.url ?? null, successor };
}

async function keepOpen(
  context: ReviewContext,
  review: ReviewBranch,
  known: PullRequest | null | undefined,
): Promise<Pick<ReviewState, "state" | "url">> {
  const { session, upstream, pulls, notices } = context;
  const { repo } = session;
  const tip = (await withLatest(repo, review, (_, latest) => refresh(context, latest))) ?? review.tip;
  const failure = tip === review.remote ? undefined : await push(repo, upstream.remote, tip, review.branch);
  if (failure) {
    notices.push(`${review.branch} is safe here, and is not pushed yet. ${remoteError(failure).message}`);
    return { state: "unpushed", url: known?.url ?? null };
  }
  if (tip !== review.remote) await setRef(repo, `refs/remotes/${upstream.remote}/${review.branch}`, tip);
  if (tip !== review.pushed) await setRef(repo, PUSHED_PREFIX + review.branch, tip);
  // Only a machine that works on the branch opens its pull request, so that two do not.
  const open = async () =>
    pulls.open(review, (await sessionAt(session, tip)).record ?? {}, session.book.policy);
  const pull = known ?? (known === null && review.local ? await open() : undefined);
  return pull ? { state: pull.state, url: pull.url } : { state: "pushed", url: pulls.compareUrl(review) };
}

/** Merges into the review branch what a reviewer pushed to it, then main's changes to the session. */
async function refresh({ session, main, notices }: ReviewContext, review: ReviewBranch): Promise<string> {
  let tip = review.tip;
  for (const other of [review.remote, main].filter((commit) => commit !== undefined)) {
    const merged = await mergeInto(session, tip, other, other === main);
    if (merged === undefined) {
      notices.push(
        `${review.branch} cannot be refreshed while the record of ${review.id} is invalid on one side.`,
      );
    }
    tip = merged ?? tip;
  }
  tip = await withoutBarredWords(session, tip, review.remote, main);
  if (tip !== review.tip) await setRef(session.repo, `refs/heads/${review.branch}`, tip);
  return tip;
}

/** Reads the review branch again under the lock, since a writer may have added to it while the forge was being asked. */
function withLatest<Result>(
  repo: Repository,
  { branch }: ReviewBranch,
  work: (transaction: Transaction, latest: ReviewBranch) => Promise<Result>,
): Promise<Result | undefined> {
  return inTransaction(repo, async (transaction) => {
    const latest = reviewBranches(repo, transaction).find((review) => review.branch === branch);
    return latest && work(transaction, latest);
  });
}

interface Ending {
  state: "merged" | "declined";
  /** The last commit that the reviewer can have seen. The verdict is not about what was written after it. */
  reviewed: string;
  /** Why it was declined, as observations. */
  reasons: JsonObject[];
}

/**
 * Brings back to the ledger's branch whatever would otherwise go with the review branch, then drops that. A closing
 * that was made after the declined one needs a review of its own: it moves to a new branch, whose name is given.
 */
async function endReview(
  transaction: Transaction,
  session: SessionInGit,
  review: ReviewBranch,
  { state, reviewed, reasons }: Ending,
): Promise<string | undefined> {
  const { repo, book, id } = session;
  const [main, branch, seen] = [
    await sessionAt(session, transaction.head),
    await sessionAt(session, review.tip),
    await sessionAt(session, state === "merged" ? reviewed : await mergeBase(repo, review.tip, reviewed)),
  ];
  const at = utc(repo.host.now());
  let successor: string | undefined;
  let record: JsonObject | undefined;
  if (state === "declined" && branch.record && seen.record && isAnotherClosing(branch.record, seen.record)) {
    successor = reviewBranchName(id, repo.host.now());
    await setRef(repo, `refs/heads/${successor}`, review.tip);
    record = reasons.length > 0 ? (main.record ?? reopen(seen.record)) : undefined;
  } else if (state === "merged" && branch.record && seen.record && main.record) {
    record = mergeRecords({ base: seen.record, pushed: main.record, local: branch.record }, at);
  } else if (branch.record) {
    const base = await declinedClosing(session, reviewed, seen.record);
    record = afterDecline({ base, pushed: main.record, local: branch.record }, at);
  }
  if (record && main.readable) {
    const withReasons = reasons.length > 0 ? [applyPatch(record, { observations: reasons })] : [];
    // A record with no room for the reasons still gets the rest.
    const file = [...withReasons, record]
      .map((one) => planFile(one, { ...book, path: main.path }))
      .find(isValid);
    if (file && !changesNothing(file, main.files)) {
      const plain = commitMessage("record", id);
      const change = { before: main.files, after: [file] };
      const message = main.record ? await quietIfPossible(transaction, book, plain, change) : plain;
      await commit(transaction, replacing(main.files, file), message);
    }
  }
  await archiveReview(repo, review);
  return successor;
}

/** The record as the closing left it. An answer that came later was not turned down, though it was pushed before the verdict. */
async function declinedClosing(
  session: SessionInGit,
  reviewed: string,
  seen: JsonObject | undefined,
): Promise<JsonObject | undefined> {
  const search = ["--first-parent", "--fixed-strings", `--grep=${commitMessage("close", session.id).trim()}`];
  const closing = await askGit(session.repo, ["rev-list", "-1", ...search, reviewed, "--"]);
  return closing ? (await sessionAt(session, closing)).record : seen;
}

function isAnotherClosing(latest: JsonObject, declined: JsonObject): boolean {
  const closingOf = ({ status, metadata }: JsonObject): JsonObject => {
    const { closed_by, closed_at, notes } = asObject(metadata);
    return { status, closed_by, closed_at, notes };
  };
  return isClosed(latest.status) && !sameJson(closingOf(latest), closingOf(declined));
}

/**
 * The closing's words were turned down, but its facts hold, and so does what was written after `base`, such as an
 * answer. A session that is nowhere else stays whole, and open.
 */
function afterDecline(
  { base, pushed, local }: { base?: JsonObject; pushed?: JsonObject; local: JsonObject },
  at: string,
): JsonObject {
  if (!pushed) return reopen(local);
  const { record } = applyFacts(pushed, { ...local, related: undefined });
  if (!base) return record;
  const withoutClosing = (side: JsonObject): JsonObject => ({
    ...side,
    status: record.status,
    do_not_close: record.do_not_close,
    metadata: record.metadata,
  });
  return mergeRecords({ base: withoutClosing(base), pushed: record, local: withoutClosing(local) }, at);
}
