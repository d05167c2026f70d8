import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import { forwardedWaits } from "../../../core/record/session/question.ts";
import { attempt, fingerprint, listFolder } from "../../../io/base/files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { newDisk } from "../../../io/harness/disk.ts";
import { readGraceMinutes } from "../../config/reach.ts";
import { configFile, loadPrivateWords } from "../../config/user-config.ts";
import { mayBeInDatabase } from "../../harness/databases.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isLedger } from "../../ledger/location.ts";
import { useCase } from "../../ledger/use-case.ts";
import { keepMonitoringIfSetUp, noteMonitorProblems, tryMonitorLock } from "../../machine/monitor-state.ts";
import type { RunningAgent } from "../../machine/read-activity.ts";
import { transcriptsOf } from "../../machine/session-entries.ts";
import { type Survey, surveyWithPanes } from "../../machine/survey.ts";
import { recordMark } from "../../questions/answers/inbox.ts";
import { machineFingerprint } from "../watch/liveness.ts";
import { dueAt, forwardedSign, forwardWait } from "./forward-wait.ts";
import { isSettled, settleWait } from "./settle-wait.ts";
import { runningAgents, standingOf } from "./standing.ts";

/** Between rounds, and while a wait is open, when a person may be looking at a phone. */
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
  /** Stand for the conversation at the last round and at the last visit, and for the record at the last visit. */
  seen?: string;
  visited?: string;
  recorded?: string;
  /** When to visit it even if nothing has changed. */
  againAt: number;
  hasOpenWait: boolean;
  /** The last prompt that was forwarded, or kept out by the gate, for as long as it lasts. */
  forwarded?: string;
  problem?: string;
}

/**
 * The one detached process that notices waits, forwards those that last, and hands replies to their agents. A round
 * only compares the times of files, and a session is read when one of its own has changed.
 */
export const monitor = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const release = isLedger(ledger.root) && tryMonitorLock(ledger);
  if (!release) return;
  const isToGoOn = await tendAll(ledger).finally(release);
  if (isToGoOn()) keepMonitoringIfSetUp(ledger);
});

/** Returns what tells whether a successor is needed: after an upgrade, or for an agent that has started this moment. */
async function tendAll(ledger: Ledger): Promise<() => boolean> {
  const { host, root } = ledger;
  const releaseMark = (): string => [host.entry, machinePath(host, "installation")].map(fingerprint).join();
  const [ownRelease, tended] = [releaseMark(), new Map<string, Tended>()];
  const markOfMachine = (): string =>
    fingerprint(configFile(host)) +
    machineFingerprint(
      host,
      [...tended.values()].map(({ session: { id, harness, agent } }) => ({
        id,
        harness,
        pid: agent?.pid,
        position: 0,
        since: 0,
        turn: {},
      })),
    );
  let [survey, mark, settings, problems, surveyedAt, endedAt] = [
    undefined as Survey | undefined,
    "",
    "",
    "",
    0,
    0,
  ];

  while (isLedger(root)) {
    if (releaseMark() !== ownRelease) return () => true;
    if (Math.abs(host.now() - endedAt) > ENDED_EVERY_MS) {
      endedAt = host.now();
      takeInEnded(ledger, tended);
    }
    const now = markOfMachine();
    let failure: string | undefined;
    try {
      if (!survey || now !== mark || Math.abs(host.now() - surveyedAt) > SURVEY_EVERY_MS) {
        [survey, surveyedAt, mark] = [await surveyWithPanes(host), host.now(), now];
        takeIn(survey, tended);
      } else Object.assign(survey, { at: host.now(), disk: newDisk(), reflogs: new Map() });
      const hasNewSettings = settings !== fingerprint(configFile(host));
      settings = fingerprint(configFile(host));
      for (const one of tended.values()) await tendIfDue(ledger, survey, one, hasNewSettings);
    } catch (error) {
      // Where tmux or the processes cannot be seen, every session would seem to have ended.
      failure = toLedgerError(error).message;
    }
    const found = [failure, ...[...tended.values()].map(({ problem }) => problem)].filter(
      (one) => one !== undefined,
    );
    if (JSON.stringify(found) !== problems) noteMonitorProblems(ledger, found);
    problems = JSON.stringify(found);
    for (const [key, { session, hasOpenWait }] of tended)
      if (!session.agent && !hasOpenWait) tended.delete(key);
    if (tended.size === 0) return () => !failure && markOfMachine() !== mark;
    await host.sleep(
      [...tended.values()].some(({ hasOpenWait }) => hasOpenWait) ? WATCHFUL_ROUND_MS : ROUND_MS,
    );
  }
  return () => false;
}

/** Takes in the sessions that have ended with a wait unsettled, as at a reboot. */
function takeInEnded({ host, root }: Ledger, tended: Map<string, Tended>): void {
  for (const { name } of listFolder(machinePath(host, "waits")).filter((one) => !tended.has(one.name))) {
    const isOwn = attempt(() => readFileSync(forwardedSign(host, name), "utf8")) === root;
    const session = isOwn ? readById(root, name) : undefined;
    if (!session || forwardedWaits(session.stored).every((one) => isSettled(host, session.id, one))) continue;
    tended.set(name, {
      session: { id: session.id, harness: session.harness ?? "" },
      againAt: 0,
      hasOpenWait: true,
    });
  }
}

function takeIn(survey: Survey, tended: Map<string, Tended>): void {
  const running = runningAgents(survey);
  for (const [key, session] of running)
    if (!tended.has(key)) tended.set(key, { session, againAt: 0, hasOpenWait: false });
  for (const [key, one] of tended) {
    const { id, harness } = one.session;
    one.session = running.get(key) ?? { id, harness };
    // A file that is named by the id alone has no successor.
    if (!one.path?.endsWith(`/${id}.jsonl`) && !mayBeInDatabase(one.session))
      one.path = transcriptsOf(survey, one.session).at(-1);
  }
}

async function tendIfDue(
  ledger: Ledger,
  survey: Survey,
  one: Tended,
  hasNewSettings: boolean,
): Promise<void> {
  const { session, path, hasOpenWait } = one;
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
  const hasChanged = seen !== one.visited && (seen === one.seen || hasOpenWait);
  one.seen = seen;
  const recorded = recordMark(ledger.root, id);
  if (!hasChanged && !hasNewSettings && recorded === one.recorded && survey.at < one.againAt) return;
  Object.assign(one, { visited: seen, recorded, problem: undefined });
  try {
    one.againAt = await tend(ledger, survey, one);
  } catch (error) {
    Object.assign(one, {
      problem: `${id}: ${toLedgerError(error).message}`,
      againAt: survey.at + RETRY_MS,
    });
  }
}

/** Settles a session's forwarded waits, and forwards its present one if that is due. Gives the time for the next visit. */
async function tend(ledger: Ledger, survey: Survey, one: Tended): Promise<number> {
  const { host, root } = ledger;
  loadPrivateWords(host);
  const visit = { ledger, survey, standing: await standingOf(survey, one.session) };
  const { id, prompt, activity } = visit.standing;
  const session = readById(root, id);
  const states: string[] = [];
  for (const question of session ? forwardedWaits(session.stored) : []) {
    if (session) states.push(await settleWait(visit, session, question));
  }
  one.hasOpenWait = states.some((state) => state !== "settled");
  if (states.includes("moving")) return survey.at;

  const graceMinutes = readGraceMinutes(host);
  if (one.forwarded !== prompt?.id) one.forwarded = undefined;
  const due =
    (graceMinutes === undefined || one.forwarded
      ? undefined
      : dueAt(visit, session, graceMinutes * 60_000)) ?? Infinity;
  if (prompt && due <= host.now()) {
    await forwardWait(visit, prompt);
    one.forwarded = prompt.id;
    return survey.at;
  }
  const goesByScreen = !liveSession(survey, id)?.status && (activity?.state === "busy" || prompt?.isDialog);
  return Math.min(due, goesByScreen ? survey.at + SCREEN_EVERY_MS : Infinity);
}
