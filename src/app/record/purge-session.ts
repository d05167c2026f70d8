import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { utc } from "../../core/base/dates.ts";
import { LedgerError, refusal } from "../../core/base/errors.ts";
import { encode } from "../../core/base/json/decode.ts";
import { changesNothing, planFile, readStored } from "../../core/ledger/write/plan-write.ts";
import { sameVersions, type Version } from "../../core/ledger/write/replay-session.ts";
import { idKey } from "../../core/record/id.ts";
import { MARKER_TEXT, markerPath, purgeMarkerPath, REMOVED_FOLDER } from "../../core/record/removal.ts";
import { markedWithoutWords } from "../../core/record/without-words.ts";
import { askGit } from "../../io/git/command.ts";
import { createCommit, type Edits } from "../../io/git/commits.ts";
import { type Rewrite, rewriteCommits } from "../../io/git/fast-import.ts";
import { type RemoteFailure, replaceBranches } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { entryAt } from "../../io/git/trees.ts";
import { loadPrivateWords } from "../config/user-config.ts";
import { oweCleanBoards } from "../ledger/boards/clean-boards.ts";
import { type Ledger, requireRepository } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { mayRetry } from "../ledger/remote/remote-errors.ts";
import { type Upstream, upstreamOf } from "../ledger/remote/upstream.ts";
import { followPurges, forcedPushError, forgetFollowed } from "../ledger/removal/follow-purges.ts";
import {
  allTips,
  isOwnRef,
  purgedHistory,
  reviewReplacements,
  type Tip,
} from "../ledger/removal/purged-history.ts";
import { hasMarker, type Purges, purgesAt, purgesBeyond, wasPurged } from "../ledger/removal/removals.ts";
import { setAsideOf } from "../ledger/removal/set-aside.ts";
import { copiesOf } from "../ledger/removal/traces.ts";
import { flag, sessionName } from "../ledger/request-fields.ts";
import { type Rulebook, rulebookOnDisk } from "../ledger/rulebook.ts";
import { sessionFiles } from "../ledger/session-files.ts";
import { integrate } from "../ledger/sync/integrate.ts";
import { fetchRemote, syncLedger, withSyncLock } from "../ledger/sync/sync-ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import {
  addEdits,
  advance,
  currentBranch,
  inTransaction,
  type Transaction,
} from "../ledger/write/transaction.ts";
import { findToRemove, resolveEvenIfRemoved } from "./remove-session.ts";

// Nothing here changes until the remote has taken the new history in one push. From then on this clone follows it as
// any other does. So a purge needs no journal: repeating it finds out from the remote how far it got.

const purgeRequest = z.strictObject({ session: sessionName, yes: flag, dryRun: flag });

/** What `purge` would do, or with `applied`, what it did. */
export interface Purge {
  session_id: string;
  applied: boolean;
  /** The record stays, without its conversation. False for a removed session. */
  record_stays: boolean;
  /** How many versions of the record leave history, and how many commits get a new hash. */
  versions: number;
  commits: number;
  /** The remote's branches that are replaced. */
  branches: string[];
  /** The files of this machine that are deleted, besides caches. */
  deleted: string[];
  out_of_reach: string[];
}

/** Shows a person the plan, and gives their answer. */
export type Approves = (plan: Outcome<Purge>) => Promise<boolean>;

const UNCHANGED = "Nothing was changed here.";

export const purgeSession = useCase(
  purgeRequest,
  async (ledger, { session, yes, dryRun }, approves?: Approves): Promise<Outcome<Purge>> => {
    const repo = await requireRepository(ledger);
    loadPrivateWords(ledger.host);
    const id = await resolveEvenIfRemoved(ledger, session);
    if (dryRun || !yes) {
      const { shown } = await withSyncLock(repo, () => fetchAndPlan(ledger, repo, id));
      const plan = { data: shown, findings: [], notices: [] };
      if (dryRun) return plan;
      if (!(await approves?.(plan))) {
        const hint = "A purge cannot be undone. To carry it out, add --yes.";
        return { ...plan, error: { code: "not-applied", message: "Nothing was changed.", hint } };
      }
    }
    const { shown, upstream } = await withSyncLock(repo, () => replaceHistory(ledger, repo, id));
    for (const backup of setAsideOf(ledger.host, id)) rmSync(backup, { force: true });
    forgetFollowed(repo);
    await oweCleanBoards(repo);
    const followed = upstream
      ? await syncLedger(repo, { rewritten: "accept" })
      : { notices: await withSyncLock(repo, () => followPurges(repo)) };
    return { data: { ...shown, applied: true }, findings: [], notices: followed.notices };
  },
);

interface PurgePlan {
  shown: Purge;
  /** Absent when the history is on this machine alone. */
  upstream?: Upstream;
  /** The tip of the history that is rewritten. */
  tip: string;
  tips: Tip[];
  purges: Purges;
  commits: Rewrite[];
  /** The commit that ends the new history. Absent when an earlier purge has left nothing to do there. */
  last?: { edits: Edits; message: string };
}

async function fetchIfAny(repo: Repository): Promise<void> {
  const failure = upstreamOf(repo, (await currentBranch(repo)).branch) && (await fetchRemote(repo, {}));
  if (failure) throw forcedPushError(failure, UNCHANGED);
}

async function fetchAndPlan(ledger: Ledger, repo: Repository, id: string): Promise<PurgePlan> {
  await fetchIfAny(repo);
  return inTransaction(repo, (transaction) => planPurge(ledger, transaction, id));
}

async function replaceHistory(ledger: Ledger, repo: Repository, id: string): Promise<PurgePlan> {
  for (let tries = 1; ; tries++) {
    const plan = await fetchAndPlan(ledger, repo, id);
    const failure = await applyPlan(repo, plan);
    if (!failure) return plan;
    if (failure.fault !== "behind" || !mayRetry(failure, tries)) throw forcedPushError(failure, UNCHANGED);
  }
}

async function applyPlan(repo: Repository, plan: PurgePlan): Promise<RemoteFailure | undefined> {
  const { upstream, tip, tips, purges, commits, last } = plan;
  if (!last) return undefined;
  const rewritten = await rewriteCommits(repo, commits);
  const to = await createCommit(repo, { base: rewritten.get(tip) ?? tip, ...last });
  if (upstream) {
    return replaceBranches(repo, upstream.remote, [
      { branch: upstream.branch, from: tip, to },
      ...reviewReplacements(upstream, tips, purges, rewritten),
    ]);
  }
  return inTransaction(repo, async (transaction): Promise<RemoteFailure | undefined> => {
    if (transaction.head !== tip) return { fault: "behind", complaint: "records kept being written" };
    await advance(transaction, to);
    return undefined;
  });
}

async function planPurge(ledger: Ledger, transaction: Transaction, id: string): Promise<PurgePlan> {
  const { repo, head = "", all } = transaction;
  const book = await rulebookOnDisk(ledger.root);
  const { files: here, reviews } = await findToRemove(ledger, transaction, book, id);
  if ((await askGit(repo, ["rev-parse", "--is-shallow-repository"])) === "true") {
    throw refused(
      "This clone is shallow, so it lacks the history to rewrite.",
      `Run \`git fetch --unshallow\` in ${repo.root}.`,
    );
  }
  const configured = upstreamOf(repo, transaction.branch);
  const upstream = configured && all.has(configured.tracking) ? configured : undefined;
  const tip = all.get(upstream?.tracking ?? "") ?? head;
  const joined = upstream ? await joinedTip(transaction, upstream, id, here) : undefined;
  const isRemoved = await hasMarker(repo, joined ?? tip, id);
  if (reviews.length > 0 && !isRemoved) {
    throw refused(
      `The closing of ${id} is in review, and would be lost.`,
      `Merge or close its pull request and run \`sessledger sync\`, or run \`sessledger remove ${id}\` first.`,
    );
  }
  const kept = isRemoved ? [] : withoutWords(repo, book, await sessionFiles(repo, book, joined ?? tip, id));

  // No commit has the marker of a purge that is yet to be made.
  const purges: Purges = new Map([[idKey(id), "new"]]);
  const tips = await allTips(repo);
  const { commits, versions } = await purgedHistory(repo, purges, [tip]);
  const onTip = await sessionFiles(repo, book, tip, id);
  const isDone =
    (await wasPurged(repo, tip, id)) &&
    sameVersions(onTip, kept) &&
    [...versions].every((oid) => kept.some((file) => file.oid === oid));
  const marker = (await purgesAt(repo, tip)).get(idKey(id));
  if (isDone && marker) purges.set(idKey(id), marker);
  const everywhere = (
    await purgedHistory(
      repo,
      purges,
      tips.map(({ oid }) => oid),
    )
  ).commits;
  const changed = new Map(everywhere.map(({ oid }) => [oid, oid]));

  const edits: Edits = new Map();
  // A file that the policy ignores is no record, so today's version of it is not the purge's to delete.
  for (const path of commits.find(({ oid }) => oid === tip)?.without ?? []) {
    if (!book.isRecordPath(path)) edits.set(path, (await entryAt(repo, tip, path)) ?? null);
  }
  addEdits(edits, [], kept);
  edits.set(
    purgeMarkerPath(id),
    encode(`This session was purged from history at ${utc(repo.host.now())}.\n`),
  );
  if (kept.length === 0) edits.set(markerPath(id), MARKER_TEXT);
  else edits.set(markerPath(id), null);
  const message = `purge ${id}\n${kept.length === 0 ? `\nRemoves: ${id}\n` : ""}`;

  const reviewsThere = upstream ? reviewReplacements(upstream, tips, purges, changed) : [];
  const replaced = [`refs/heads/${transaction.branch}`, upstream?.tracking];
  const shown: Purge = {
    session_id: id,
    applied: false,
    record_stays: kept.length > 0,
    versions: isDone ? 0 : versions.size,
    commits: isDone ? 0 : commits.length,
    branches: [
      ...(upstream && !isDone ? [upstream.branch] : []),
      ...reviewsThere.map(({ branch }) => branch),
    ],
    deleted: [...copiesOf(repo.host, id), ...setAsideOf(repo.host, id)],
    out_of_reach: [
      ...tips
        .filter(({ ref, oid }) => changed.has(oid) && !isOwnRef(ref) && !replaced.includes(ref))
        .map(({ ref }) => `${ref}, which holds the old history until you delete it`),
      ...(await filesThatName(repo, tip, id, onTip)).map(
        (path) => `${path}, which names the session and may repeat its words`,
      ),
      ...(upstream ? ON_THE_REMOTE : []),
      ...ON_THE_MACHINE,
    ],
  };
  return {
    shown,
    upstream,
    tip,
    tips,
    purges,
    commits: everywhere,
    last: isDone ? undefined : { edits, message },
  };
}

const ON_THE_REMOTE = [
  "Other clones, until each has run `sessledger sync --rewritten accept`",
  "The remote's old commits and replaced boards, until it collects them: run `git gc --prune=now` on a server of your own, or ask the forge's support",
  "The forge's tags, pull requests, forks, mails, logs of runs, and the edit history of its issues and comments",
];
const ON_THE_MACHINE = [
  "The transcript, a pane that shows it, a watcher that still runs, and the binding lines of your own hooks",
  "Exported pages, notes and logs, and commit messages that you wrote",
];

const refused = (cause: string, hint: string): LedgerError =>
  new LedgerError("not-applied", `${cause} ${UNCHANGED}`, { hint });

/** The commit that a sync would push. The edit that takes a secret out may not be pushed yet. */
async function joinedTip(
  transaction: Transaction,
  upstream: Upstream,
  id: string,
  here: Version[],
): Promise<string | undefined> {
  const { repo, all } = transaction;
  const [seen, remote] = [all.get(upstream.seen), all.get(upstream.tracking)];
  // A purge of this very session has reached the remote: an interrupted one, or another machine's.
  const isPurgedThere = purgesBeyond(await purgesAt(repo, seen), await purgesAt(repo, remote)).has(idKey(id));
  const rewritten = isPurgedThere ? "accept" : undefined;
  const { deliverable, held } = await integrate(transaction, upstream, { dryRun: true, rewritten });
  const book = await rulebookOnDisk(repo.root);
  const paths = [...here, ...(await sessionFiles(repo, book, remote, id))].map(({ path }) => path);
  if (held.some(({ file }) => paths.includes(file))) {
    throw refused(
      `A commit to the record of ${id} is held back.`,
      "`sessledger sync` says why. Mend it, or remove the session.",
    );
  }
  return deliverable;
}

function withoutWords(repo: Repository, book: Rulebook, files: Version[]): Version[] {
  const { record, path, findings } = readStored(files, utc(repo.host.now()));
  if (findings.length > 0) throw refusal(findings);
  if (!record) return [];
  const planned = planFile(markedWithoutWords(record), { ...book, path });
  return changesNothing(planned, files) ? files : [{ path: planned.path, bytes: planned.bytes }];
}

/** Other files that contain the id, such as a fork's record, which has the same first prompt. */
async function filesThatName(repo: Repository, tip: string, id: string, own: Version[]): Promise<string[]> {
  const found = (await askGit(repo, ["grep", "-l", "-z", "-i", "-F", "-e", id, tip, "--"])) ?? "";
  return found
    .split("\0")
    .map((line) => line.slice(tip.length + 1))
    .filter(
      (path) => path && !path.startsWith(`${REMOVED_FOLDER}/`) && !own.some((file) => file.path === path),
    );
}
