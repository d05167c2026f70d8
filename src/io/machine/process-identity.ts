import { spawnSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { attempt, listFolder } from "../base/files.ts";
import type { Host } from "../base/host.ts";

export const PS_DEADLINE_MS = 5000;
/** ps counts whole seconds, and so do the times of some file systems. */
const ROUNDING_MS = 3000;

/** Names the boot and the container in which process ids mean the same thing. Linux only. */
export function pidSpace(): string | undefined {
  return attempt(
    () => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim() + readlinkSync("/proc/self/ns/pid"),
  );
}

/** 0 where a sandbox hides it. */
export function bootTime(host: Pick<Host, "now">): number {
  return attempt(() => host.now() - uptime() * 1000) ?? 0;
}

/** The fields of /proc/PID/stat from the state on. The name before them may hold anything. */
export function statFields(pid: number): string[] | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** When a live process started, which tells it from a later one with its id. Linux only. */
export function startTime(pid: number): string | undefined {
  const fields = statFields(pid);
  return fields?.[0] === "Z" ? "ended" : fields?.[19];
}

/** Reads the `etime` of ps, which is `[[days-]hours:]minutes:seconds`. */
export function elapsedMs(etime: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = etime.split(/[-:]/).map(Number).reverse();
  return 1000 * (seconds + 60 * (minutes + 60 * (hours + 24 * days)));
}

/** Whether the process with an id has run since `time`, and so is the one that had the id then. Undefined if ps fails. */
export function hasRunSince(host: Host, pid: number, time: number): boolean | undefined {
  // Taken first, so that a slow ps makes the process look older, never younger.
  const now = host.now();
  const { status, stdout } = spawnSync("ps", ["-o", "stat=,etime=", "-p", String(pid)], {
    env: host.variables,
    encoding: "utf8",
    timeout: PS_DEADLINE_MS,
  });
  const [state, etime] = status === 0 ? stdout.trim().split(/\s+/) : [];
  if (!state || !etime) return undefined;
  return !state.startsWith("Z") && now - elapsedMs(etime) <= time + ROUNDING_MS;
}

/** Whether a git other than our own readers is at work in a folder. Undefined where that cannot be seen. */
export function isGitRunningIn(folder: string): boolean | undefined {
  if (pidSpace() === undefined) return undefined;
  return listFolder("/proc").some(({ name }) => {
    const args = /^\d+$/.test(name)
      ? attempt(() => readFileSync(`/proc/${name}/cmdline`, "utf8"))?.split("\0")
      : undefined;
    if (!/(?:^|\/)git$/.test(args?.[0] ?? "") || args?.includes("cat-file")) return false;
    return `${attempt(() => readlinkSync(`/proc/${name}/cwd`))}/`.startsWith(`${folder}/`);
  });
}
