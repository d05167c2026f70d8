import { mkdirSync } from "node:fs";
import { digest } from "../../../core/base/digest.ts";
import { LedgerError, toLedgerError } from "../../../core/base/errors.ts";
import { encode } from "../../../core/base/json/decode.ts";
import {
  type Board,
  isSilent,
  MAX_BOARD_BYTES,
  MAX_BOARD_SESSIONS,
  withinAllowance,
} from "../../../core/live/board/board.ts";
import { sessionsInOrder } from "../../../core/live/board/overview.ts";
import { cloneHome, clonePath } from "../../../io/base/state/stores.ts";
import { readRefs } from "../../../io/git/refs.ts";
import type { RemoteFailure } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { tryLock, withLock } from "../../../io/machine/lock.ts";
import { exclusionTest, loadPrivateWords, readConfig } from "../../config/user-config.ts";
import { readAllowance } from "../../ledger/boards/allowance.ts";
import { sortOut } from "../../ledger/boards/board-cache.ts";
import { ownBoardKeys } from "../../ledger/boards/board-key.ts";
import { type BoardState, readBoardState, saveBoardState } from "../../ledger/boards/board-state.ts";
import { cleanBoards } from "../../ledger/boards/clean-boards.ts";
import { fetchBoards } from "../../ledger/boards/fetch-boards.ts";
import { pushBoard } from "../../ledger/boards/push-board.ts";
import { type Ledger, requireRepository } from "../../ledger/ledger.ts";
import { isLedger } from "../../ledger/location.ts";
import { remoteError } from "../../ledger/remote/remote-errors.ts";
import { type Upstream, upstreamOf } from "../../ledger/remote/upstream.ts";
import { syncLedger } from "../../ledger/sync/sync-ledger.ts";
import { refuseRootInUsersLedger } from "../../ledger/write/transaction.ts";
import { surveyWhatAnswers } from "../../machine/survey.ts";
import { type OwnBoard, readOwnBoard } from "./own-board.ts";
import { startJobForTrouble } from "./start-job.ts";

const PUSH_GAP_MS = 2 * 60_000;
/** A remote that has refused the ref is left to the timer. */
const GAP_AFTER_REFUSAL_MS = 30 * 60_000;
/** An unchanged board is pushed again after this long, so that a machine with no timer does not seem silent. */
const HEARTBEAT_MS = 60 * 60_000;
const WHILE_LOCKED_MS = 10_000;
/** Agents that go down together take a few seconds to do so, and one that exits may not have run its hook yet. */
const SETTLE_MS = 3000;
const MAX_SETTLING_LOOKS = 5;

interface Target {
  ledger: Ledger;
  repo: Repository;
  upstream: Upstream;
}

/**
 * Pushes this machine's board if it has changed, at most every two minutes. Gives the time at which to call again if it
 * held back, or if the push failed for a passing reason. A call that is held back is cheap: it does not look at the sessions.
 * It never throws: `doctor` tells what went wrong.
 */
export async function publishBoardIfDue(ledger: Ledger): Promise<number | undefined> {
  try {
    const target = await targetOf(ledger);
    if (!target) return undefined;
    const { host } = ledger;
    const release = tryLock(host, clonePath(target.repo, "boardLock"));
    if (!release) return host.now() + WHILE_LOCKED_MS;
    try {
      const state = readBoardState(target.repo);
      const heldUntil = nextAttempt(state, host.now());
      if (heldUntil > host.now()) return state.failure?.lasts ? undefined : heldUntil;
      await publish(target, state, { always: false });
      return state.failure && !state.failure.lasts ? nextAttempt(state, host.now()) : undefined;
    } finally {
      release();
    }
  } catch {
    return undefined;
  }
}

/** For a hook's sweep, which nobody waits for: one of them stays until a change that was held back is due. */
export async function publishBoardWhenDue(ledger: Ledger): Promise<void> {
  const { host } = ledger;
  const askedAt = host.now();
  for (let due = await publishBoardIfDue(ledger); due !== undefined; due = await publishBoardIfDue(ledger)) {
    const repo = await requireRepository(ledger);
    const { look, failure } = readBoardState(repo);
    // Another process has looked since, or the push has failed and is left to the timer.
    if (Math.max(look?.at ?? 0, failure?.at ?? 0) >= askedAt) return;
    const release = tryLock(host, clonePath(repo, "boardQueueLock"));
    if (!release) return;
    await host.sleep(Math.max(0, due - host.now())).finally(release);
  }
}

/**
 * For a sweep in the foreground, such as the timer's: pushes the board whether or not it has changed, and looks at the
 * others. Only a clone that `hasSynced` rewrites any of them. Gives notices, and never throws.
 */
export async function publishBoardNow(
  ledger: Ledger,
  { hasSynced }: { hasSynced: boolean },
): Promise<string[]> {
  try {
    const target = await targetOf(ledger);
    if (!target) return [];
    return await withLock(ledger.host, clonePath(target.repo, "boardLock"), PUSH_GAP_MS, async () => {
      const state = readBoardState(target.repo);
      await publish(target, state, { always: true });
      const notices = state.failure ? [`This machine's board was not pushed. ${state.failure.message}`] : [];
      if (hasSynced || !state.failure) await lookAtOthers(target, state, hasSynced);
      return notices;
    });
  } catch (error) {
    return [`The boards could not be looked after. ${toLedgerError(error).message}`];
  }
}

/** Nothing where the ledger is offline, syncs by hand, or has never reached a remote. */
async function targetOf(ledger: Ledger): Promise<Target | undefined> {
  const repo =
    ledger.delivery === "background" && isLedger(ledger.root) ? await ledger.repository() : undefined;
  if (!repo) return undefined;
  refuseRootInUsersLedger(repo);
  mkdirSync(cloneHome(repo), { recursive: true });
  const { branch, all } = await readRefs(repo);
  const upstream = upstreamOf(repo, branch);
  return upstream && all.has(upstream.tracking) ? { ledger, repo, upstream } : undefined;
}

function nextAttempt({ pushed, failure }: BoardState, now: number): number {
  const last = failure?.at ?? pushed?.at ?? 0;
  // A clock that was set back must not hold the board until it has caught up.
  return last > now ? now : last + (failure?.lasts ? GAP_AFTER_REFUSAL_MS : PUSH_GAP_MS);
}

/** Notes the outcome in `state`, and saves that. */
async function publish(target: Target, state: BoardState, { always }: { always: boolean }): Promise<void> {
  const { ledger, repo, upstream } = target;
  const { host } = ledger;
  try {
    loadPrivateWords(host);
    const own = await settledBoard(ledger, state);
    state.look = own.look;
    const [key] = ownBoardKeys(host);
    const last = state.pushed?.key === key ? state.pushed : undefined;
    let board = await forOthers(repo, own);
    const isKnown = last?.digest === digestOf(board) && Math.abs(host.now() - last.at) < HEARTBEAT_MS;
    if (always || !isKnown || state.failure) {
      let pushed = await pushBoard(repo, upstream.remote, { key, board, over: last?.commit });
      if (typeof pushed !== "string" && pushed.fault === "behind") {
        // Another machine has taken something out of this board. Learn what, or this push would put it back.
        // A sync that stops at a purge has still fetched its markers.
        await syncLedger(repo, { receiveOnly: true }).catch(() => {});
        board = await forOthers(repo, own);
        pushed = await pushBoard(repo, upstream.remote, { key, board });
      }
      if (typeof pushed !== "string") {
        state.failure = failureOf(pushed, host.now());
        return;
      }
      state.pushed = { at: host.now(), key, commit: pushed, digest: digestOf(board) };
      state.failure = undefined;
    }
    await startJobForTrouble(repo, upstream, [{ ...board, key }], state);
  } catch (error) {
    const { code, message } = toLedgerError(error);
    state.failure = { at: host.now(), message, lasts: code === "config" || code === "bug" };
  } finally {
    saveBoardState(repo, state);
  }
}

function failureOf(failure: RemoteFailure, at: number): BoardState["failure"] {
  const isRefusal = ["refused", "protected", "secret"].includes(failure.fault);
  const { message, passing } = remoteError(failure);
  return {
    at,
    message: isRefusal ? `The remote refused it: ${failure.complaint}` : message,
    lasts: isRefusal || !passing,
  };
}

const digestOf = (board: Board): string => digest(JSON.stringify({ ...board, at: undefined }));

/** Looks again for as long as more sessions are found dead, so that one event makes one board. */
async function settledBoard(ledger: Ledger, { look: last }: BoardState): Promise<OwnBoard> {
  let known = new Set(last?.died.map(({ id }) => id));
  for (let looks = 1; ; looks++) {
    const survey = await surveyWhatAnswers(ledger.host);
    // Every session would seem to have gone.
    if (survey.processesUnknown) throw new LedgerError("processes", survey.problems.join(" "));
    const own = await readOwnBoard(ledger, survey, last);
    const deaths = own.look.died.map(({ id }) => id);
    if (deaths.every((id) => known.has(id)) || looks === MAX_SETTLING_LOOKS) return own;
    known = new Set(deaths);
    await ledger.host.sleep(SETTLE_MS);
  }
}

/** Without what is excluded, removed or kept without words, and within the limits that a reader sets. */
async function forOthers(repo: Repository, { board, folders }: OwnBoard): Promise<Board> {
  const [isExcluded, allowed] = [exclusionTest(repo.host), await readAllowance(repo)];
  const excludesAny = readConfig(repo.host).exclude.length > 0;
  const all = sessionsInOrder(
    withinAllowance(board, (id) => {
      const known = folders.get(id) ?? [];
      return (known.length === 0 ? excludesAny : known.some(isExcluded)) ? "nothing" : allowed(id);
    }).sessions,
  );
  for (let kept = Math.min(all.length, MAX_BOARD_SESSIONS); ; kept = Math.floor(kept * 0.9)) {
    const fitted = { ...board, sessions: all.slice(0, kept), more: all.length - kept || undefined };
    if (encode(JSON.stringify(fitted)).length < MAX_BOARD_BYTES) return fitted;
  }
}

/** A silent machine cannot start a job for itself. Of those that are heard, the first by name does it. */
async function lookAtOthers(
  { repo, upstream }: Target,
  state: BoardState,
  mayRewrite: boolean,
): Promise<void> {
  const now = repo.host.now();
  const { boards } = sortOut(await (mayRewrite ? cleanBoards : fetchBoards)(repo, upstream.remote), now);
  const [first] = boards
    .filter(({ at }) => now - Date.parse(at) < HEARTBEAT_MS)
    .map(({ key }) => key)
    .sort();
  if (first !== ownBoardKeys(repo.host)[0]) return;
  await startJobForTrouble(
    repo,
    upstream,
    boards.filter((board) => isSilent(board, now)),
    state,
  );
  saveBoardState(repo, state);
}
