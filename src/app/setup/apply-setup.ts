import { LedgerError } from "../../core/base/errors.ts";
import { encode } from "../../core/base/json/decode.ts";
import type { FileChange } from "../../core/setup/change.ts";
import type { Host } from "../../io/base/host.ts";
import { baselineFile, readSettingsText } from "../config/user-config.ts";
import { backUp, backupFolder } from "../ledger/backup.ts";
import { noteHealth, WORKS } from "../machine/health/faults.ts";
import type { SetupPlan } from "./plan-setup.ts";
import { writeSettings } from "./settings-file.ts";
import { CRONTAB, isTimerStopped, readCrontab, startTimer, stopTimers } from "./timer.ts";

/** Returns what failed. A file that can no longer be parsed stops no other. */
export async function applySetup(
  host: Host,
  { changes, timer, root, installs }: SetupPlan,
): Promise<string[]> {
  await refuseStalePlan(host, changes);
  backUp(
    backupFolder(host),
    changes.flatMap(({ path, before }) => (before ? [{ path, bytes: encode(before) }] : [])),
  );
  installs?.apply();
  await stopTimers(host, changes);
  const problems: string[] = [];
  for (const change of changes.filter(({ path }) => path !== CRONTAB)) {
    try {
      await writeSettings(host, change);
    } catch (error) {
      if (!(error instanceof LedgerError)) throw error;
      problems.push(`${change.path} is left as it is. ${error.message} Mend it and repeat setup.`);
    }
  }
  if (changes.length === 0 && !(await isTimerStopped(host, timer))) return problems;
  // A timer that is started anew has missed nothing yet.
  noteHealth(host, root, { timer: WORKS });
  return [...problems, ...(await startTimer(host, timer, changes))];
}

/** A person may take long to approve, and what was edited meanwhile must not be written over. */
async function refuseStalePlan(host: Host, changes: FileChange[]): Promise<void> {
  for (const { path, before, redo } of changes) {
    if (redo || path === baselineFile(host)) continue;
    if ((path === CRONTAB ? await readCrontab(host) : readSettingsText(path)) === before) continue;
    throw new LedgerError(
      "not-applied",
      `${path} has changed since the plan was shown. Nothing was written.`,
      {
        hint: "Repeat setup.",
      },
    );
  }
}
