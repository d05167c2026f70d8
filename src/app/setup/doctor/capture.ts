// Whether sessions end up as records. `doctor` asks, and so does the periodic health check.

import { HARNESSES } from "../../../core/harness/all.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import { cleanId, idKey } from "../../../core/record/id.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { exclusionTest, readBaseline } from "../../config/user-config.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { reviewOf } from "../../ledger/remote/review-branches.ts";
import { wasRemoved } from "../../ledger/removal/removals.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { sessionFiles } from "../../ledger/session-files.ts";
import { readBindings } from "../../machine/bindings/read-bindings.ts";
import { healthOf, noteHealth, type PartState, SIGHTING_GAP_MS, WORKS } from "../../machine/health/faults.ts";
import { harnessesWithDeadHooks, hookedHarnesses } from "../probe-hooks.ts";
import { broken, type CheckContext, command, minuteOf, ok, unchecked, type Verdict } from "./check.ts";
import { sessionsSince, silenceOf, storeFaultOf } from "./evidence.ts";

export function checkSweep(context: CheckContext): Verdict {
  const { sweptAt, faults } = healthOf(context.host, context.ledger.root);
  if (sweptAt === undefined) return ok("None has run yet.");
  if (!faults.sweep) return ok(`The last ran at ${minuteOf(sweptAt)}.`);
  return broken(
    `The last one failed, at ${minuteOf(sweptAt)}. ${faults.sweep.details.join(" ")}`,
    `Remove the cause, then run ${command(context, "sweep")}.`,
  );
}

/** The proof of capture as a whole: it also finds hooks that run well here, and that the harness never calls. */
export async function checkRecords(context: CheckContext): Promise<Verdict[]> {
  const { host, ledger, isBroken } = context;
  const baseline = readBaseline(host);
  if (baseline === undefined) return [];
  const hooked = hookedHarnesses(host);
  const verdicts: Verdict[] = [];
  for (const harness of HARNESSES) {
    const { name, label, setup } = harness;
    const fault = await storeFaultOf(host, harness);
    if (fault) {
      const remedy = `If a variable moves its files, set that here and run ${command(context, "setup")}. If ${label} is a new release, upgrade sessledger.`;
      verdicts.push({ ...broken(fault, remedy), harness: name });
      continue;
    }
    const sessions = await newestSessions(ledger, harness, baseline);
    const [newest] = sessions;
    if (!newest) continue;
    const missing = sessions.filter(({ isRecorded }) => !isRecorded).length;
    const detail = `No record of the newest session, ${newest.id}${missing > 1 ? `, nor of ${missing - 1} before it` : ""}.`;
    const catchUp = `Run ${command(context, "import transcripts")} for the sessions that were missed.`;
    const cause = hooked.includes(name)
      ? (setup?.afterInstall ?? `Start ${label} again, and see that nothing turns its hooks off.`)
      : `Have ${command(context, "sweep")} run now and then.`;
    const isExplained =
      isBroken("hooks", name) || isBroken("sweep") || (!hooked.includes(name) && isBroken("timer"));
    const verdict = newest.isRecorded
      ? ok(`The newest session, ${newest.id}, is recorded.`)
      : isExplained
        ? unchecked(`${detail} A broken link above explains that.`, catchUp)
        : broken(detail, `${cause} ${catchUp}`);
    verdicts.push({ ...verdict, harness: name });
  }
  // Sessions that were imported a moment ago need not wait for the timer to end the alarm.
  if (verdicts.every(({ state }) => state === "ok")) noteHealth(host, ledger.root, { records: WORKS });
  return verdicts;
}

/** One session without a record may be an accident, and is not worth a line after every command. */
const MISSED_IN_A_ROW = 2;

/** The harnesses whose hooks fail or are not called, and those whose sessions cannot be read or get no records. */
export async function checkAgents(ledger: Ledger): Promise<{ hooks: PartState; records?: PartState }> {
  const { host } = ledger;
  const [dead, hooked] = [await harnessesWithDeadHooks(host), hookedHarnesses(host)];
  for (const harness of HARNESSES.filter(({ name }) => hooked.includes(name) && !dead.includes(name))) {
    if (await silenceOf(host, harness).catch(() => undefined)) dead.push(harness.name);
  }
  // A ledger or a config that cannot be read has failed the sweep, which has noted that.
  return { hooks: { details: dead }, records: await unrecorded(ledger, dead).catch(() => undefined) };
}

async function unrecorded(ledger: Ledger, dead: string[]): Promise<PartState> {
  const [baseline, hooked] = [readBaseline(ledger.host), hookedHarnesses(ledger.host)];
  const details: string[] = [];
  if (baseline === undefined) return { details };
  for (const harness of HARNESSES.filter(({ name }) => hooked.includes(name) && !dead.includes(name))) {
    const sessions = await newestSessions(ledger, harness, baseline);
    const missed = sessions.filter(({ isRecorded }) => !isRecorded).length;
    if (missed >= MISSED_IN_A_ROW || (await storeFaultOf(ledger.host, harness))) details.push(harness.name);
  }
  return { details };
}

const MAX_SESSIONS = 3;

/**
 * A harness's last sessions that ought to have a record by now, newest first. It stops at the first that has one.
 * Such a session began after `baseline`, long enough ago for the timer to have come, with a person at it.
 */
async function newestSessions(
  ledger: Ledger,
  harness: Harness,
  baseline: number,
): Promise<{ id: string; isRecorded: boolean }[]> {
  const { host } = ledger;
  const isExcluded = exclusionTest(host);
  const found: { id: string; isRecorded: boolean }[] = [];
  const { sessions } = readBindings(host);
  for await (const { id: stored, firstTime = 0, cwd } of sessionsSince(host, harness, baseline)) {
    const id = cleanId(stored);
    if (host.now() - firstTime < SIGHTING_GAP_MS || isExcluded(cwd) || found.some((one) => one.id === id)) {
      continue;
    }
    const state = await recordOf(ledger, id);
    if (state === "removed" || (!state && sessions.get(idKey(id))?.headless)) continue;
    if (found.push({ id, isRecorded: state === "stored" }) === MAX_SESSIONS || state) break;
  }
  return found;
}

async function recordOf(ledger: Ledger, id: string): Promise<"stored" | "removed" | undefined> {
  const repo = await ledger.repository();
  if (!repo) return undefined;
  const refs = await readRefs(repo);
  const files = await sessionFiles(repo, await rulebookOnDisk(repo.root), refs.head, id);
  if (files.length > 0 || reviewOf(repo, refs, id)) return "stored";
  return (await wasRemoved(repo, refs.head, id)) ? "removed" : undefined;
}
