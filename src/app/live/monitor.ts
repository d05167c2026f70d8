import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { toLedgerError } from "../../core/base/errors.ts";
import { liveSession } from "../../core/machine/machine.ts";
import { forwardedWaits } from "../../core/record/session/question.ts";
import { attempt, fingerprint, listFolder } from "../../io/base/files.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { newDisk } from "../../io/harness/disk.ts";
import { obeyed, readGraceMinutes } from "../config/reach.ts";
import { configFile, loadPrivateWords } from "../config/user-config.ts";
import { mayBeInDatabase } from "../harness/databases.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isLedger } from "../ledger/location.ts";
import { useCase } from "../ledger/use-case.ts";
import { keepMonitoringIfSetUp, noteMonitorProblems, tryMonitorLock } from "../machine/monitor-state.ts";
import type { RunningAgent } from "../machine/read-activity.ts";
import { transcriptsOf } from "../machine/session-entries.ts";
import { type Survey, surveyWithPanes } from "../machine/survey.ts";
import { recordMark } from "../questions/answers/inbox.ts";
import { publishBoardIfDue, publishBoardWhenDue } from "./board/publish-board.ts";
import { clearedBefore, deliverMessages } from "./messages/deliver-messages.ts";
import { dueAt, forwardedSign, forwardWait } from "./waits/forward-wait.ts";
import { isSettled, settleWait } from "./waits/settle-wait.ts";
import { runningAgents, standingOf } from "./waits/standing.ts";
import type { WaitState } from "./waits/wait-writes.ts";
import { machineFingerprint } from "./watch/liveness.ts";
import { remotePoller } from "./watch/poll-remote.ts";

/** Between rounds, and while a wait or a message is open, when a person may be looking at a phone. */
const [ROUND_MS, WATCHFUL_ROUND_MS] = [4000, 1500];
/** An agent without hooks may announce itself nowhere. */
const SURVEY_EVERY_MS = 60_000;
/** A prompt that only the screen shows changes no file. */
const SCREEN_EVERY_MS = 10_000;
const RETRY_MS = 60_000;
/** A reply can cross a session's end on the way, and its writer must then be told. */
const ENDED_EVERY_MS = 10 * 60_000;

/** What the monitor remembers of a session. All that must outlive it is in the record and the inbox. */
interface Tended {
  session: RunningAgent;
  path?: string;
  /** The sessions that were cleared on the way to it, whose messages it inherits. */
  cleared: string[];
  /** Stand for the conversation at the last round and at the last visit, and for the records at the last visit. */
  seen?: string;
  visited?: string;
  recorded?: string;
  /** When to visit it even if nothing has changed. */
  againAt: number;
  /** A wait or a message of it is not settled. */
  isUnsettled: boolean;
  /** The last prompt that was forwarded, or kept out by the gate, for as long as it lasts. */
  forwarded?: string;
  /** What the board would say of it. */
  shown?: string;
  problem?: string;
}

/**
 * The one detached process that looks after this machine's running agents. It forwards the waits that last, hands
 * replies and messages to their agents, and keeps the board up to date. A round only compares the times of files, and a
 * session is read when one of its own has changed.
 */
export const monitor = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const release = isLedger(ledger.root) && tryMonitorLock(ledger);
  if (!release) return;
  const needsSuccessor = await tendAll(ledger).finally(release);
  if (needsSuccessor()) keepMonitoringIfSetUp(ledger);
  // The last agents may have died.
  else await publishBoardWhenDue(ledger);
});

/** Returns what tells whether a successor is needed: after an upgrade, or for an agent that has started this moment. */
async function tendAll(ledger: Ledger): Promise<() => boolean> {
  const { host, root } = ledger;
  const releaseMark = (): string => [host.entry, machinePath(host, "installation")].map(fingerprint).join();
  const [ownRelease, tended] = [releaseMark(), new Map<string, Tended>()];
  const all = (): Tended[] => [...tended.values()];
  const markOfMachine = (): string =>
    machineFingerprint(
      host,
      all().map(({ session }) => ({ pid: session.agent?.pid })),
    );
  const [remote, keepBoard] = [remotePoller(ledger), boardKeeper(ledger)];
  const last = { mark: "", settings: "", problems: "", surveyedAt: 0, endedAt: 0 };
  const hasElapsed = (since: number, ms: number): boolean => Math.abs(host.now() - since) > ms;
  let [survey, obeysMessages]: [Survey?, boolean?] = [];

  while (isLedger(root)) {
    if (releaseMark() !== ownRelease) return () => true;
    if (hasElapsed(last.endedAt, ENDED_EVERY_MS)) {
      last.endedAt = host.now();
      takeInEnded(ledger, tended);
    }
    const [mark, settings] = [markOfMachine(), fingerprint(configFile(host))];
    let failure: string | undefined;
    try {
      if (!survey || mark !== last.mark || hasElapsed(last.surveyedAt, SURVEY_EVERY_MS)) {
        survey = await surveyWithPanes(host);
        Object.assign(last, { mark, surveyedAt: host.now() });
        takeIn(survey, tended);
      } else Object.assign(survey, { at: host.now(), disk: newDisk(), reflogs: new Map() });
      if (settings !== last.settings) {
        [last.settings, obeysMessages] = [settings, obeyed(host).includes("messages")];
        for (const one of all()) one.againAt = 0;
      }
      for (const one of all()) await tendIfDue(ledger, survey, one);
    } catch (error) {
      // Where tmux or the processes cannot be seen, every session would seem to have ended.
      failure = toLedgerError(error).message;
    }
    const problems = [failure, ...all().map(({ problem }) => problem)].filter((one) => one !== undefined);
    if (JSON.stringify(problems) !== last.problems) noteMonitorProblems(ledger, problems);
    last.problems = JSON.stringify(problems);
    for (const [key, { session, isUnsettled }] of tended) {
      if (!session.agent && !isUnsettled) tended.delete(key);
    }
    if (tended.size === 0) return () => !failure && markOfMachine() !== mark;
    keepBoard(
      all()
        .map(({ shown }) => shown)
        .join(),
    );
    if (obeysMessages) remote.pollIfDue({ withBoards: false });
    await host.sleep(all().some(({ isUnsettled }) => isUnsettled) ? WATCHFUL_ROUND_MS : ROUND_MS);
  }
  return () => false;
}

/** Pushes the board once `shown` has changed, without waiting for that, so a remote that hangs holds up no reply. */
function boardKeeper(ledger: Ledger): (shown: string) => void {
  let [known, publishAt, isPublishing] = ["", undefined as number | undefined, false];
  return (shown) => {
    if (isPublishing) return;
    if (shown !== known) publishAt ??= 0;
    if (publishAt === undefined || publishAt > ledger.host.now()) return;
    [known, isPublishing] = [shown, true];
    void publishBoardIfDue(ledger).then((next) => ([publishAt, isPublishing] = [next, false]));
  };
}

/** Takes in the sessions that have ended with a wait unsettled, as at a reboot. */
function takeInEnded({ host, root }: Ledger, tended: Map<string, Tended>): void {
  for (const { name } of listFolder(machinePath(host, "waits")).filter((one) => !tended.has(one.name))) {
    const isOwn = attempt(() => readFileSync(forwardedSign(host, name), "utf8")) === root;
    const session = isOwn ? readById(root, name) : undefined;
    if (!session || forwardedWaits(session.stored).every((one) => isSettled(host, session.id, one))) continue;
    tended.set(name, newlyTended({ id: session.id, harness: session.harness ?? "" }));
  }
}

const newlyTended = (session: RunningAgent): Tended => ({
  session,
  cleared: [],
  againAt: 0,
  isUnsettled: false,
});

function takeIn(survey: Survey, tended: Map<string, Tended>): void {
  const running = runningAgents(survey);
  for (const [key, session] of running) if (!tended.has(key)) tended.set(key, newlyTended(session));
  for (const [key, one] of tended) {
    const { id, harness } = one.session;
    one.session = running.get(key) ?? { id, harness };
    one.cleared = clearedBefore(survey, id);
    // A file that is named by the id alone has no successor.
    if (!one.path?.endsWith(`/${id}.jsonl`) && !mayBeInDatabase(one.session)) {
      one.path = transcriptsOf(survey, one.session).at(-1);
    }
  }
}

async function tendIfDue(ledger: Ledger, survey: Survey, one: Tended): Promise<void> {
  const { session, path, isUnsettled } = one;
  const { id, agent } = session;
  const { status, statusSince } = liveSession(survey, id) ?? {};
  const stored = mayBeInDatabase(session) && (await survey.listed()).find(({ trace }) => trace.id === id);
  const seen = [
    agent?.pid,
    status,
    statusSince,
    stored ? stored.trace.lastTime : path && fingerprint(path),
  ].join();
  // A session that is writing does not wait, and reading it at every round would be most of the work.
  const hasChanged = seen !== one.visited && (seen === one.seen || isUnsettled || !agent);
  if (seen !== one.seen && !hasChanged) one.shown = "busy";
  one.seen = seen;
  const recorded = [id, ...one.cleared].map((each) => recordMark(ledger.root, each)).join();
  if (!hasChanged && recorded === one.recorded && survey.at < one.againAt) return;
  Object.assign(one, { visited: seen, recorded, problem: undefined });
  try {
    one.againAt = await tend(ledger, survey, one);
  } catch (error) {
    Object.assign(one, { problem: `${id}: ${toLedgerError(error).message}`, againAt: survey.at + RETRY_MS });
  }
}

/** Settles a session's waits and messages, and forwards its present wait if that is due. Gives the time for the next visit. */
async function tend(ledger: Ledger, survey: Survey, one: Tended): Promise<number> {
  const { host, root } = ledger;
  loadPrivateWords(host);
  const visit = { ledger, survey, standing: await standingOf(survey, one.session) };
  const { id, prompt, activity } = visit.standing;
  one.shown = activity?.state === "busy" ? "busy" : [activity?.state, activity?.since, one.recorded].join();
  const session = readById(root, id);
  const states: WaitState[] = [];
  for (const question of session ? forwardedWaits(session.stored) : []) {
    if (session) states.push(await settleWait(visit, session, question));
  }
  // A reply that is on its way goes first, or a message would move the pane on before it.
  if (!states.includes("moving")) states.push(await deliverMessages(visit, session));
  one.isUnsettled = states.some((state) => state !== "settled");
  if (states.includes("moving")) return survey.at;

  const graceMinutes = readGraceMinutes(host);
  if (one.forwarded !== prompt?.id) one.forwarded = undefined;
  const mayForward = graceMinutes !== undefined && !one.forwarded;
  const due = (mayForward ? dueAt(visit, session, graceMinutes * 60_000) : undefined) ?? Infinity;
  if (prompt && due <= host.now()) {
    await forwardWait(visit, prompt);
    one.forwarded = prompt.id;
    return survey.at;
  }
  const goesByScreen = !liveSession(survey, id)?.status && (activity?.state === "busy" || prompt?.isDialog);
  return Math.min(due, goesByScreen ? survey.at + SCREEN_EVERY_MS : Infinity);
}
