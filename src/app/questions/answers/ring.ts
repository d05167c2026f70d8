import { isAbsolute } from "node:path";
import { DAY_MS } from "../../../core/base/dates.ts";
import { harnessNamed } from "../../../core/harness/all.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import { processOf } from "../../../core/machine/bound-sessions.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { type News, WAKE_PROMPT } from "../../../core/questions/brief/news.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { harnessOf } from "../../../core/record/session/summary.ts";
import { isClosed } from "../../../core/record/status.ts";
import { statOf } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { run } from "../../../io/base/run.ts";
import { lockHolder, tryLock } from "../../../io/machine/lock.ts";
import { variablesOf } from "../../../io/machine/process-table.ts";
import { mayWake } from "../../config/wake-choice.ts";
import { surveyWhatAnswers } from "../../machine/survey.ts";
import { inboxOf } from "./inbox.ts";
import { reasonsToWake } from "./untold.ts";

/** How long a wait's result has to show in the transcript, before the agent is woken with it too. */
const RECEIPT_MS = 10_000;
/**
 * To ring is to wake an agent. A hook can time out, so a ring that delivered nothing is repeated after these pauses.
 * After the last, the next prompt delivers the news.
 */
const RING_AGAIN_AFTER_MS = [0, 15_000, 60_000, 300_000];
/** An older answer was most likely heard on another machine, before the session was resumed here. */
const STALE_AFTER_MS = 7 * DAY_MS;
const COMMAND_DEADLINE_MS = 20_000;

/** Wakes a session's agent for the news that it lacks. True while a later call has more to do. */
export async function ringIfDue(host: Host, session: Session): Promise<boolean> {
  const { id } = session;
  const inbox = inboxOf(host, id);
  const ringsFor = ({ key }: News): number => Number(inbox.read(`rung-${key}`)?.text ?? 0);
  const owed = (await reasonsToWake(host, session)).filter(
    (one) =>
      // A seat may hand an agent its next task and close the record of the last.
      (one.kind === "message" || !isClosed(session.status)) &&
      host.now() - (one.at ?? host.now()) < STALE_AFTER_MS &&
      ringsFor(one) < RING_AGAIN_AFTER_MS.length,
  );
  if (owed.length === 0 || !mayWake(host)) return false;

  const release = tryLock(host, inbox.lock("ringing"));
  if (!release) return true;
  try {
    // The agent's own wait is about to hand this over.
    if (lockHolder(host, inbox.lock("agent-waits"))) {
      for (const { key } of owed) if (!inbox.read(`handed-${key}`)) inbox.write(`handed-${key}`);
    }
    // A clock that was set back must not delay a ring.
    const isOlder = (note: { at: number } | undefined, ms = Infinity): boolean =>
      !note || Math.abs(host.now() - note.at) >= ms;
    const due = owed.filter(
      (one) =>
        isOlder(inbox.read(`handed-${one.key}`), RECEIPT_MS) &&
        isOlder(inbox.read(`rung-${one.key}`), RING_AGAIN_AFTER_MS[ringsFor(one)]),
    );
    if (due.length === 0) return true;
    for (const one of due) inbox.write(`rung-${one.key}`, String(ringsFor(one) + 1));
    inbox.ring();
    // A queued prompt waits for as long as the agent is busy, so a second would only be a second turn.
    if (await queuePrompt(host, id, harnessNamed(harnessOf(session)))) {
      for (const { key } of due) inbox.write(`rung-${key}`, String(RING_AGAIN_AFTER_MS.length));
    }
    return true;
  } finally {
    release();
  }
}

/** For a harness that is woken by a command of its own. True if that took the prompt. */
async function queuePrompt(host: Host, id: string, harness: Harness | undefined): Promise<boolean> {
  const wake = harness?.setup?.wake;
  if (!harness || wake?.by !== "command") return false;
  const survey = await surveyWhatAnswers(host);
  const bound = survey.bound.get(id);
  // The prompt would wait for a resume, whose brief has the answer anyway.
  if (!presenceOf(survey, id, bound)) return false;
  const agent =
    survey.processes.get(liveSession(survey, id)?.pid ?? 0) ?? (bound && processOf(bound, survey.processes));
  // A timer's PATH lacks the program, and this process may have been started with another home for it.
  const [name = "", ...args] = wake.command(id, WAKE_PROMPT);
  const [running = ""] = agent?.argv ?? [];
  const program =
    isAbsolute(running) && harness.program?.path.test(running) && statOf(running) ? running : name;
  const own = agent ? variablesOf(agent.pid) : {};
  const PATH = [host.variables.PATH, own.PATH].filter(Boolean).join(":");
  const home = harness.home && own.HOME ? { [harness.home.variable]: own[harness.home.variable] } : {};
  const variables = { ...host.variables, ...home, PATH };
  return (await run(host, program, args, { cwd: host.home, variables, silenceMs: COMMAND_DEADLINE_MS })).ok;
}
