import { join } from "node:path";
import { utc } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { HOME_VARIABLES } from "../../core/harness/all.ts";
import { ENV, RESTORE, SWEEP } from "../../core/setup/jobs.ts";
import { withSetting } from "../../core/setup/json-settings.ts";
import { statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { OBEYABLE, type Obeyable } from "../config/reach.ts";
import {
  baselineFile,
  configFile,
  readBaseline,
  readConfig,
  readSettingsText,
} from "../config/user-config.ts";
import type { Installation } from "../machine/health/installation.ts";
import { launcherPath, type ProgramPlan, planProgram, programPaths } from "./install-program.ts";
import { pathFolders } from "./lasting-node.ts";
import { type Planned, planHarnesses } from "./plan-harnesses.ts";
import { whyLeftAlone } from "./settings-file.ts";
import { CRONTAB, restoresAtLogin, type TimerKind, timerChanges, usualTimer } from "./timer.ts";

/** A timer starts with next to no environment, and must find the same files as this shell. */
const TIMER_VARIABLES = [
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
  ...HOME_VARIABLES.filter((name) => name !== "XDG_CONFIG_HOME"),
  "CLAUDE_SESSIONDATA_ROOT",
  "SESSLEDGER_BINDINGS",
  "TMUX_TMPDIR",
  "TZ",
];
const USUAL_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

interface SetupChoices {
  root: string;
  undo?: boolean;
  wake?: boolean;
  keepTranscripts?: number;
  timer?: TimerKind;
  /** Absent, it stays as it is. */
  restoreAtLogin?: boolean;
  exclude: string[];
  /** Absent, it stays as it is. */
  obey?: Obeyable[];
}

export interface SetupPlan extends Planned {
  root: string;
  timer: TimerKind;
  program: Installation["program"];
  installs?: ProgramPlan;
  restoresAtLogin: boolean;
}

export async function planSetup(
  host: Host,
  { root, undo, wake, keepTranscripts, timer: chosen, restoreAtLogin, exclude, obey }: SetupChoices,
): Promise<SetupPlan> {
  const program = programPaths(host);
  const plan = planHarnesses(host, { program, root, undo, wake, keepTranscripts });
  const { changes, problems } = plan;

  const timer = undo ? "none" : (chosen ?? (await usualTimer(host)));
  if (timer === "none" && !undo && !chosen) {
    problems.push(
      "This machine has no systemd user session, launchd or cron. Have `sessledger sweep --snapshot` run every 15 minutes, or pass --timer none.",
    );
  }
  const scheduled = (verb: string): string[] => [
    ENV,
    ...timerEnvironment(host),
    // macOS lists a job under the name of the file that it runs.
    ...(timer === "launchd" ? [launcherPath(host)] : program),
    verb,
    "--ledger",
    root,
  ];
  const sweep = [...scheduled("sweep"), "--snapshot"];
  if (sweep.some((word) => /\p{Cc}/u.test(word))) {
    throw new LedgerError(
      "usage",
      "A path holds a line break or a control character, which a timer cannot take.",
      { hint: "Rename it." },
    );
  }
  const commands = new Map([[SWEEP, sweep]]);
  if (restoreAtLogin ?? (await restoresAtLogin(host))) commands.set(RESTORE, scheduled("restore"));
  if (restoreAtLogin && timer === "none" && !undo) {
    problems.push("With no scheduler, nothing runs restore at login.");
  }
  changes.push(...(await timerChanges(host, timer, commands, problems)));

  const known = readConfig(host).exclude;
  const settings = Object.entries({
    exclude: exclude.some((glob) => !known.includes(glob)) ? [...new Set([...known, ...exclude])] : undefined,
    obey: obey && OBEYABLE.filter((one) => obey.includes(one)),
  }).filter(([, value]) => value);
  if (!undo && settings.length > 0) {
    const before = readSettingsText(configFile(host));
    const after = settings.reduce((text, [key, value]) => withSetting(text, [key], value), before ?? "{}\n");
    changes.push({ path: configFile(host), before, after });
  }
  if (!undo && readBaseline(host) === undefined) {
    changes.push({ path: baselineFile(host), after: `${JSON.stringify({ at: utc(host.now()) })}\n` });
  }
  const writable = changes.filter((change) => {
    if (change.before === change.after) return false;
    const problem = change.path !== CRONTAB && whyLeftAlone(change);
    if (problem) problems.push(problem);
    return !problem;
  });
  return {
    ...plan,
    installs: undo ? undefined : planProgram(host),
    root,
    timer,
    program,
    restoresAtLogin: commands.has(RESTORE),
    changes: writable,
  };
}

/** Only the folders that hold git and tmux are taken from PATH, so that another shell plans the same timer. */
function timerEnvironment(host: Host): string[] {
  const [{ variables }, folders] = [host, pathFolders(host)];
  const needed = ["git", "tmux"].flatMap(
    (program) => folders.find((folder) => statOf(join(folder, program))) ?? [],
  );
  return [
    `PATH=${[...new Set([...needed, ...USUAL_PATH])].join(":")}`,
    ...TIMER_VARIABLES.flatMap((name) => (variables[name] ? `${name}=${variables[name]}` : [])),
  ];
}
