import { lastSegment } from "../../../core/base/paths.ts";
import { RESTORE } from "../../../core/setup/jobs.ts";
import { statOf } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { readProcesses } from "../../../io/machine/process-table.ts";
import { healthOf, SIGHTING_GAP_MS } from "../../machine/health/faults.ts";
import { runBriefly, whyItFailed } from "../run-briefly.ts";
import { type InstalledTimer, isTimerStopped, jobFiles, logoutProblem, restoresAtLogin } from "../timer.ts";
import { broken, type CheckContext, command, minuteOf, off, ok, repeatSetup, type Verdict } from "./check.ts";
import { wrongLedgerOrRelease } from "./hooks.ts";

const WHERE_TO_LOOK: Record<InstalledTimer["kind"], string> = {
  cron: "Start the cron service, and see that it starts at boot.",
  systemd: "See why with `journalctl --user -u sessledger-sweep`.",
  launchd: "Allow the job under Login Items in System Settings.",
};
/** Hooks count the times that they find the timer has not fired. Once is normal between firings, and twice may be a laptop asleep. */
const MISSED_SIGHTINGS = 3;

export async function checkTimer(context: CheckContext): Promise<Verdict> {
  const { host, ledger, installation, timer } = context;
  if (!timer) {
    return installation?.timer === "none"
      ? off("There is none, so answers arrive and panes are saved only when you run a command.")
      : broken("No timer is installed.", `${repeatSetup(context)} To do without one, add --timer none.`);
  }
  const { kind, program, variables } = timer;
  const subject = `The ${kind} job`;
  const [first, ...rest] = program;
  if (first === undefined) return broken(`${subject} runs no sweep.`, repeatSetup(context));
  const ran = await runBriefly({ ...host, variables }, first, [...rest, "--version"]);
  if (!ran.ok) return broken(`${subject} ${whyItFailed(ran)}`, repeatSetup(context));
  const mismatch = wrongLedgerOrRelease(context, subject, {
    ...timer,
    version: ran.stdout.toString().trim(),
  });
  if (mismatch) return mismatch;
  if (await isTimerStopped(host, kind)) return broken(`${subject} is not running.`, repeatSetup(context));

  const { timerAt, faults } = healthOf(host, ledger.root);
  const remedy = `${WHERE_TO_LOOK[kind]} Or choose another with ${command(context, "setup --timer KIND")}.`;
  if (faults.timer && faults.timer.sightings >= MISSED_SIGHTINGS) {
    return broken(
      `${subject} has not fired since ${minuteOf(timerAt ?? faults.timer.since)}, though agents ran.`,
      remedy,
    );
  }
  const hasJustFired = host.now() - (timerAt ?? 0) < SIGHTING_GAP_MS;
  if (kind === "cron" && !hasJustFired && (await lacksCron(host))) {
    return broken(`${subject} is installed, and no cron is running.`, remedy);
  }
  return ok(`${subject} ${timerAt ? `last fired at ${minuteOf(timerAt)}` : "runs, and has yet to fire"}.`);
}

/** As is usual in a container and under WSL. Where process 1 is hidden, so is cron, and macOS starts it on demand. */
async function lacksCron(host: Host): Promise<boolean> {
  if (host.platform !== "linux") return false;
  const processes = await readProcesses(host);
  const isCron = (argv: string[]) =>
    argv.slice(0, 2).some((word) => /^[a-z]?crond?$/.test(lastSegment(word) ?? ""));
  return processes.has(1) && ![...processes.values()].some(({ argv }) => isCron(argv));
}

/** No verdict where nothing is restored at login. */
export async function checkLogin({ host }: CheckContext): Promise<Verdict[]> {
  if (!(await restoresAtLogin(host))) return [];
  const problem = statOf(jobFiles(host, RESTORE).service) && (await logoutProblem(host));
  return [problem ? broken(problem.message, problem.remedy) : ok("Saved panes are restored.")];
}
