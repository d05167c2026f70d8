import { dirname, join } from "node:path";
import { oneLine } from "../../core/render/text.ts";
import type { FileChange } from "../../core/setup/change.ts";
import { launchdAgent, systemdUnits, TIMER_NAME, withCronLine } from "../../core/setup/timers.ts";
import { readIfPresent } from "../../io/files.ts";
import { type Host, xdgFolder } from "../../io/host.ts";
import { run } from "../../io/run.ts";

export type TimerKind = "systemd" | "launchd" | "cron" | "none";
export const CRONTAB = "(crontab)";

const ask = (host: Host, program: string, args: string[], input?: string) =>
  run(host, program, args, { input, silenceMs: 20_000 });

function timerFiles(host: Host): Record<"service" | "timer" | "agent", string> {
  const unit = join(dirname(xdgFolder(host, "CONFIG")), "systemd/user", TIMER_NAME);
  return {
    service: `${unit}.service`,
    timer: `${unit}.timer`,
    agent: join(host.home, "Library/LaunchAgents", `${TIMER_NAME}.plist`),
  };
}

/** Nothing when there is no cron, or when it will not say what it holds. */
async function readCrontab(host: Host): Promise<string | undefined> {
  const { ok, stdout, stderr } = await ask(host, "crontab", ["-l"]);
  return ok ? stdout.toString() : /no crontab/i.test(stderr) ? "" : undefined;
}

/** The kind that is installed already, or else the one that this machine has. */
export async function usualTimer(host: Host): Promise<TimerKind> {
  const { timer, agent } = timerFiles(host);
  const crontab = await readCrontab(host);
  if (crontab && withCronLine(crontab, undefined) !== crontab) return "cron";
  if (readIfPresent(agent) || host.platform === "darwin") return "launchd";
  if (readIfPresent(timer) || (await ask(host, "systemctl", ["--user", "show-environment"])).ok) {
    return "systemd";
  }
  return crontab === undefined ? "none" : "cron";
}

/** Installs one kind and takes out the others, so that there is never more than one. */
export async function timerChanges(
  host: Host,
  kind: TimerKind,
  command: string[],
  problems: string[],
): Promise<FileChange[]> {
  const files = timerFiles(host);
  const units = kind === "systemd" ? systemdUnits(command) : undefined;
  const wanted = [
    [files.service, units?.service],
    [files.timer, units?.timer],
    [files.agent, kind === "launchd" ? launchdAgent(command) : undefined],
  ] as const;
  const changes: FileChange[] = wanted.map(([path, after]) => ({
    path,
    before: readIfPresent(path)?.toString(),
    after,
  }));
  const crontab = await readCrontab(host);
  if (crontab !== undefined) {
    changes.push({
      path: CRONTAB,
      before: crontab,
      after: withCronLine(crontab, kind === "cron" ? command : undefined),
    });
  } else if (kind === "cron") {
    problems.push("The crontab cannot be read, so no timer is set. Is cron installed?");
  }
  return changes;
}

/** Runs before the files are written, while the system can still find what it is to stop. */
export async function stopTimers(host: Host, changes: FileChange[]): Promise<void> {
  const { timer, agent } = timerFiles(host);
  if (changes.some(({ path, after }) => path === timer && !after)) {
    await ask(host, "systemctl", ["--user", "disable", "--now", `${TIMER_NAME}.timer`]);
  }
  if (changes.some(({ path, before }) => path === agent && before)) {
    await ask(host, "launchctl", ["unload", agent]);
  }
}

/** Returns what failed. */
export async function startTimer(host: Host, kind: TimerKind, changes: FileChange[]): Promise<string[]> {
  const crontab = changes.find(({ path }) => path === CRONTAB);
  const steps: [string, string[], string?][] = crontab ? [["crontab", ["-"], crontab.after]] : [];
  if (kind === "systemd") {
    steps.push(
      ["systemctl", ["--user", "daemon-reload"]],
      ["systemctl", ["--user", "enable", "--now", `${TIMER_NAME}.timer`]],
    );
  }
  if (kind === "launchd") steps.push(["launchctl", ["load", "-w", timerFiles(host).agent]]);
  for (const [program, args, input] of steps) {
    const { ok, stderr } = await ask(host, program, args, input);
    if (!ok) {
      return [
        `\`${program} ${args.join(" ")}\` failed, so the timer is not running: ${oneLine(stderr)} Try another --timer.`,
      ];
    }
  }
  return [];
}

export async function isTimerStopped(host: Host, kind: TimerKind): Promise<boolean> {
  if (kind === "systemd") {
    return !(await ask(host, "systemctl", ["--user", "is-active", `${TIMER_NAME}.timer`])).ok;
  }
  return kind === "launchd" && !(await ask(host, "launchctl", ["list", TIMER_NAME])).ok;
}
