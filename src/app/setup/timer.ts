import { dirname, join } from "node:path";
import { shellWord } from "../../core/base/shell-word.ts";
import { oneLine } from "../../core/base/text.ts";
import type { FileChange } from "../../core/setup/change.ts";
import {
  commandInAgent,
  commandInUnit,
  cronSchedule,
  type Job,
  launchdAgent,
  ourCronLines,
  RESTORE,
  SWEEP,
  sweepInCrontab,
  systemdUnits,
  unitOf,
  withCronLines,
} from "../../core/setup/jobs.ts";
import { readIfPresent } from "../../io/base/files.ts";
import { type Host, type Variables, xdgFolder } from "../../io/base/host.ts";
import { runBriefly } from "./run-briefly.ts";

export const TIMER_KINDS = ["systemd", "launchd", "cron", "none"] as const;
export type TimerKind = (typeof TIMER_KINDS)[number];
export const CRONTAB = "(crontab)";

export function jobFiles(host: Host, { name }: Job): Record<"service" | "timer" | "agent", string> {
  const unit = join(dirname(xdgFolder(host, "CONFIG")), "systemd/user", name);
  return {
    service: `${unit}.service`,
    timer: `${unit}.timer`,
    agent: join(host.home, "Library/LaunchAgents", `${name}.plist`),
  };
}

/** Nothing when there is no cron, or when it will not say what it holds. */
export async function readCrontab(host: Host): Promise<string | undefined> {
  const { ok, stdout, stderr } = await runBriefly(host, "crontab", ["-l"]);
  return ok ? stdout.toString() : /no crontab/i.test(stderr) ? "" : undefined;
}

/** The kind that is installed already, or else the one that this machine has. */
export async function usualTimer(host: Host): Promise<TimerKind> {
  const { timer, agent } = jobFiles(host, SWEEP);
  const crontab = await readCrontab(host);
  if (ourCronLines(crontab ?? "").length > 0) return "cron";
  if (readIfPresent(agent) || host.platform === "darwin") return "launchd";
  if (readIfPresent(timer) || (await runBriefly(host, "systemctl", ["--user", "show-environment"])).ok) {
    return "systemd";
  }
  return crontab === undefined ? "none" : "cron";
}

export async function restoresAtLogin(host: Host): Promise<boolean> {
  const { service, agent } = jobFiles(host, RESTORE);
  const lines = ourCronLines((await readCrontab(host)) ?? "");
  return (
    Boolean(readIfPresent(service) ?? readIfPresent(agent)) ||
    lines.some((line) => line.startsWith(cronSchedule(RESTORE)))
  );
}

/** Installs one kind and takes out the others, so that there is never more than one. */
export async function timerChanges(
  host: Host,
  kind: TimerKind,
  commands: Map<Job, string[]>,
  problems: string[],
): Promise<FileChange[]> {
  const changes: FileChange[] = [SWEEP, RESTORE].flatMap((job) => {
    const [files, command] = [jobFiles(host, job), commands.get(job)];
    const units = command && kind === "systemd" ? systemdUnits(job, command) : undefined;
    const wanted = [
      [files.service, units?.service],
      [files.timer, units?.timer],
      [files.agent, command && kind === "launchd" ? launchdAgent(job, command) : undefined],
    ] as const;
    return wanted.map(([path, after]) => ({ path, before: readIfPresent(path)?.toString(), after }));
  });
  const crontab = await readCrontab(host);
  if (crontab !== undefined) {
    changes.push({
      path: CRONTAB,
      before: crontab,
      after: withCronLines(crontab, kind === "cron" ? commands : new Map<Job, string[]>()),
    });
  } else if (kind === "cron") {
    problems.push("The crontab cannot be read, so no timer is set. Is cron installed?");
  }
  return changes;
}

/** Runs before the files are written, while the system can still find what it is to stop. */
export async function stopTimers(host: Host, changes: FileChange[]): Promise<void> {
  for (const job of [SWEEP, RESTORE]) {
    if (changes.some(({ path, after }) => path.endsWith(`/${unitOf(job)}`) && !after)) {
      await runBriefly(host, "systemctl", [
        "--user",
        "disable",
        ...(job.atLogin ? [] : ["--now"]),
        unitOf(job),
      ]);
    }
  }
  const { agent } = jobFiles(host, SWEEP);
  if (changes.some(({ path, before }) => path === agent && before)) {
    for (const domain of launchdDomains(host)) {
      await runBriefly(host, "launchctl", ["bootout", `${domain}/${SWEEP.name}`]);
    }
  }
}

/** The first exists only while the user is logged in at the screen. */
const launchdDomains = ({ uid }: Host): string[] => [`gui/${uid}`, `user/${uid}`];

/** The first of launchd's domains that exists, or that has this job. */
async function launchdDomain(host: Host, job = ""): Promise<string | undefined> {
  for (const domain of launchdDomains(host)) {
    if ((await runBriefly(host, "launchctl", ["print", job ? `${domain}/${job}` : domain])).ok) return domain;
  }
  return undefined;
}

/** Returns what failed. A restore is not started now: launchd and systemd find it at the next login. */
export async function startTimer(host: Host, kind: TimerKind, changes: FileChange[]): Promise<string[]> {
  const crontab = changes.find(({ path }) => path === CRONTAB);
  const steps: [string, string[], string?][] = crontab ? [["crontab", ["-"], crontab.after]] : [];
  if (kind === "systemd") {
    steps.push(
      ["systemctl", ["--user", "daemon-reload"]],
      ["systemctl", ["--user", "enable", "--now", unitOf(SWEEP)]],
    );
    if (readIfPresent(jobFiles(host, RESTORE).service)) {
      steps.push(["systemctl", ["--user", "enable", unitOf(RESTORE)]]);
    }
  }
  // launchd refuses a job that it has already.
  if (kind === "launchd" && (await isTimerStopped(host, kind))) {
    const domain = (await launchdDomain(host)) ?? `user/${host.uid}`;
    steps.push(
      ["launchctl", ["enable", `${domain}/${SWEEP.name}`]],
      ["launchctl", ["bootstrap", domain, jobFiles(host, SWEEP).agent]],
    );
  }
  const failed = (what: string): string[] => [`${what} Try another --timer.`];
  let complaint = "";
  for (const [program, args, input] of steps) {
    const { ok, stderr } = await runBriefly(host, program, args, input);
    complaint = oneLine(stderr);
    if (!ok) {
      return failed(`\`${program} ${args.join(" ")}\` failed, so the timer is not running: ${complaint}`);
    }
  }
  return (await isTimerStopped(host, kind))
    ? failed(
        `${kind} has not taken the job, so the timer is not running.${complaint && ` It said: ${complaint}`}`,
      )
    : [];
}

/** Without lingering, systemd stops a user's services at the last logout, and a restored tmux belongs to one of them. */
export async function logoutProblem(host: Host): Promise<{ message: string; remedy: string } | undefined> {
  const { stdout } = await runBriefly(host, "loginctl", ["show-user", host.user, "--property=Linger"]);
  if (stdout.toString().trim() === "Linger=yes") return undefined;
  return {
    message:
      "Logging out will end the restored tmux and every agent in it, since systemd lets nothing of yours linger.",
    remedy: `Run \`loginctl enable-linger ${shellWord(host.user)}\`.`,
  };
}

export async function isTimerStopped(host: Host, kind: TimerKind): Promise<boolean> {
  if (kind === "systemd") {
    return !(await runBriefly(host, "systemctl", ["--user", "is-active", unitOf(SWEEP)])).ok;
  }
  return kind === "launchd" && !(await launchdDomain(host, SWEEP.name));
}

/** The periodic job as its scheduler holds it now, edits by hand included. */
export interface InstalledTimer {
  kind: Exclude<TimerKind, "none">;
  /** The words that start this program. None where the job runs no sweep. */
  program: string[];
  ledger?: string;
  /** What the sweep starts with: the scheduler's variables and its own, and none of this shell's. */
  variables: Variables;
}

export async function installedTimer(host: Host): Promise<InstalledTimer | undefined> {
  const job = await readScheduledSweep(host);
  if (!job) return undefined;
  const { kind, command } = job;
  const program = command.slice(0, Math.max(0, command.lastIndexOf("sweep")));
  return {
    kind,
    program,
    ledger: command.find((_, at) => command[at - 1] === "--ledger"),
    variables: {
      HOME: host.home,
      USER: host.user,
      LOGNAME: host.user,
      PATH: "/usr/bin:/bin",
      ...job.variables,
      ...assignmentsIn(program),
    },
  };
}

type ScheduledSweep = Pick<InstalledTimer, "kind" | "variables"> & { command: string[] };

async function readScheduledSweep(host: Host): Promise<ScheduledSweep | undefined> {
  const cron = sweepInCrontab((await readCrontab(host)) ?? "");
  if (cron.command.length > 0) return { kind: "cron", ...cron };
  const files = jobFiles(host, SWEEP);
  const [agent, service] = [files.agent, files.service].map((file) => readIfPresent(file)?.toString());
  if (agent !== undefined) {
    // launchd gives its jobs the system's own SSH agent, and no other that a shell may have chosen.
    const socket = host.variables.SSH_AUTH_SOCK;
    const variables = socket?.includes("/com.apple.launchd.") ? { SSH_AUTH_SOCK: socket } : {};
    return { kind: "launchd", command: commandInAgent(agent), variables };
  }
  if (service === undefined) return undefined;
  const { stdout } = await runBriefly(host, "systemctl", ["--user", "show-environment"]);
  // systemd prints a value that holds a blank as $'…'.
  const lines = stdout
    .toString()
    .replace(/=\$'(.*)'$/gm, "=$1")
    .split("\n");
  return { kind: "systemd", command: commandInUnit(service), variables: assignmentsIn(lines) };
}

function assignmentsIn(words: string[]): Variables {
  return Object.fromEntries(
    words.flatMap((word): [string, string][] => {
      const [, name, value = ""] = /^(\w+)=(.*)/.exec(word) ?? [];
      return name ? [[name, value]] : [];
    }),
  );
}
