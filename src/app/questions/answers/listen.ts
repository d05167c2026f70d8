import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { expectsAnswer, pauseFor } from "../../../core/questions/brief/pace.ts";
import type { Session } from "../../../core/record/session/session.ts";
import type { Host } from "../../../io/base/host.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { remoteTip } from "../../../io/git/remote.ts";
import { lockHolder, tryLock } from "../../../io/machine/lock.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import { type Ledger, requireRepository } from "../../ledger/ledger.ts";
import { isLedger } from "../../ledger/location.ts";
import { deliveryState } from "../../ledger/remote/delivery-state.ts";
import { readOutbox } from "../../ledger/remote/outbox.ts";
import { upstreamOf } from "../../ledger/remote/upstream.ts";
import {
  expectAnswer,
  lastPoll,
  listenerLock,
  notePoll,
  stopExpecting,
  successorLock,
  waitingList,
} from "../../ledger/remote/waiting-list.ts";
import { syncLedger } from "../../ledger/sync/sync-ledger.ts";
import { useCase } from "../../ledger/use-case.ts";
import { surveyWhatAnswers } from "../../machine/survey.ts";
import { inboxOf, recordMark } from "./inbox.ts";
import { ringIfDue } from "./ring.ts";

const LOCAL_POLL_MS = 1000;
const RING_POLL_MS = 3000;
const SURVEY_EVERY_MS = 60_000;
/** The listener may be in the middle of a connection that hangs. */
const SUCCESSOR_PATIENCE_MS = 5 * 60_000;

/**
 * The one detached process that waits for answers to this machine's sessions. It receives from the remote, wakes a
 * session whose answer has come, and ends when no running session expects one.
 */
export const listen = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const { host } = ledger;
  // A session that began to wait while the lock was held started no listener, so the list is read again.
  while (isAnyoneWaiting(ledger)) {
    const release = tryLock(host, listenerLock(ledger)) ?? (await takeOver(ledger));
    if (!release) return;
    await listenWhileAnyoneWaits(ledger).finally(release);
    if (hasSuccessor(ledger)) return;
  }
});

const isAnyoneWaiting = (ledger: Ledger): boolean => isLedger(ledger.root) && waitingList(ledger).length > 0;
const hasSuccessor = (ledger: Ledger): boolean =>
  lockHolder(ledger.host, successorLock(ledger)) !== undefined;

/** Gets the lock from a listener that does not reach the remote, if this process does. */
async function takeOver(ledger: Ledger): Promise<(() => void) | undefined> {
  const { host } = ledger;
  const isNeeded = (): boolean => {
    const poll = lastPoll(ledger);
    return isAnyoneWaiting(ledger) && (!poll || poll.problem !== undefined);
  };
  if (ledger.delivery !== "background" || !isNeeded() || !(await askRemote(ledger)).tip) return undefined;
  const withdraw = isNeeded() && tryLock(host, successorLock(ledger));
  if (!withdraw) return undefined;
  try {
    // The listener exits on seeing the successor's lock, so this process takes over even if it recovers.
    for (const deadline = host.now() + SUCCESSOR_PATIENCE_MS; host.now() < deadline; await host.sleep(100)) {
      const release = tryLock(host, listenerLock(ledger));
      if (release) return release;
    }
    return undefined;
  } finally {
    withdraw();
  }
}

interface CheckedSession {
  mark: string;
  session: Session;
  /** When to check it again even if its record has not changed. */
  againAt: number;
}

async function listenWhileAnyoneWaits(ledger: Ledger): Promise<void> {
  const { host, root } = ledger;
  const [seen, pollRemote] = [new Map<string, CheckedSession>(), remotePollerFor(ledger)];
  let [surveyedAt, polledAt] = [0, 0];
  // A clock that was set back must not delay the next poll.
  const hasElapsed = (since: number, ms: number): boolean => Math.abs(host.now() - since) >= ms;
  for (; isAnyoneWaiting(ledger) && !hasSuccessor(ledger); await host.sleep(LOCAL_POLL_MS)) {
    if (hasElapsed(surveyedAt, SURVEY_EVERY_MS)) {
      surveyedAt = host.now();
      seen.clear();
      // Where the processes cannot be read, nobody is known to have gone.
      await dropEndedSessions(ledger).catch(() => {});
    }
    const pauses: number[] = [];
    for (const { id, since } of waitingList(ledger)) {
      const [mark, known] = [recordMark(root, id), seen.get(id)];
      const checked =
        known?.mark === mark && host.now() < known.againAt ? known : await checkSession(ledger, id, mark);
      if (!checked) continue;
      seen.set(id, checked);
      pauses.push(pauseFor(checked.session, since, host.now()) ?? Infinity);
    }
    if (ledger.delivery === "background" && hasElapsed(polledAt, Math.min(...pauses))) {
      polledAt = host.now();
      notePoll(ledger, await pollRemote().catch((error: unknown) => toLedgerError(error).message));
    }
  }
}

const hasWaiter = (host: Host, id: string): boolean =>
  (["agent-waits", "other-waits"] as const).some((name) => lockHolder(host, inboxOf(host, id).lock(name)));

async function dropEndedSessions(ledger: Ledger): Promise<void> {
  const { host, root } = ledger;
  const listed = waitingList(ledger);
  const survey = await surveyWhatAnswers(host);
  for (const { id } of listed.filter((one) => !presenceOf(survey, one.id, survey.bound.get(one.id)))) {
    if (!readById(root, id) || !hasWaiter(host, id)) stopExpecting(ledger, id);
  }
}

/** Asks for the remote's newest commit. That takes no lock and writes nothing, and is all that most polls do. */
async function askRemote(ledger: Ledger) {
  const repo = await requireRepository(ledger);
  const refs = await readRefs(repo);
  const upstream = upstreamOf(repo, refs.branch);
  const tip = upstream && (await remoteTip(repo, upstream.remote, upstream.branch));
  return { repo, upstream, tip, hasMoved: upstream !== undefined && tip !== refs.all.get(upstream.seen) };
}

/** The returned function polls the remote once, syncs if needed, and returns the problem if there is one. */
function remotePollerFor(ledger: Ledger): () => Promise<string | undefined> {
  let triedToPush = "";
  return async () => {
    const { repo, upstream, tip, hasMoved } = await askRemote(ledger);
    if (!upstream) return undefined;
    // Only a sync says why the remote does not answer, and once is enough.
    const known = tip ? undefined : lastPoll(ledger)?.problem;
    if (known) return known;
    // The question itself may be stuck here, because whoever asked it cannot reach the remote.
    const stuck = tip && deliveryState(repo).problem ? (await readOutbox(repo)).tips.join() : "";
    if (tip && !hasMoved && ["", triedToPush].includes(stuck)) return undefined;
    triedToPush = stuck;
    await syncLedger(repo, { leaveReviews: true });
    return undefined;
  };
}

async function checkSession(ledger: Ledger, id: string, mark: string): Promise<CheckedSession | undefined> {
  const { host, root } = ledger;
  const session = readById(root, id);
  // A writer may be moving the file at this moment.
  if (!session) return undefined;
  // One session's fault must not end the listening for all.
  const isRinging = await ringIfDue(host, session).catch(() => true);
  if (isRinging || expectsAnswer(session, host.now()) || hasWaiter(host, id)) {
    return { mark, session, againAt: isRinging ? host.now() + RING_POLL_MS : Infinity };
  }
  stopExpecting(ledger, id);
  // It may have asked again since the record was read.
  if (recordMark(root, id) !== mark) expectAnswer(ledger, id);
  return undefined;
}
