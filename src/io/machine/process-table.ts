import { readFileSync, readlinkSync } from "node:fs";
import { digest } from "../../core/base/digest.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import { believableArgv } from "../../core/harness/all.ts";
import { lineage, type Process, type Processes } from "../../core/harness/terminal/processes.ts";
import { attempt, listFolder } from "../base/files.ts";
import type { Host, Variables } from "../base/host.ts";
import { run } from "../base/run.ts";
import { bootTime, elapsedMs, PS_DEADLINE_MS, pidSpace, statFields } from "./process-identity.ts";

const MS_A_TICK = 10;

function fromProc(host: Host, space: string): (pid: number) => Process | undefined {
  const bootedAt = bootTime(host);
  return (pid) => {
    const fields = statFields(pid);
    if (!fields || fields[0] === "Z") return undefined;
    const [state, parent, group, , , terminalGroup] = fields;
    const argv =
      attempt(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))
        ?.split("\0")
        .filter(Boolean) ?? [];
    const ticks = Number(fields[19]);
    return {
      pid,
      parent: Number(parent),
      argv,
      startedAt: bootedAt + ticks * MS_A_TICK,
      stamp: `${digest(space)}-${ticks}`,
      foreground: group === terminalGroup && state !== "T",
    };
  };
}

/** Lists the processes where there is no /proc. ps does not say where an argument ends. */
export async function processesFromPs(host: Host): Promise<Processes> {
  const ran = await run(host, "ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,etime=,args="], {
    silenceMs: PS_DEADLINE_MS,
  });
  const rows = ran.stdout
    .toString()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state = "Z"]) => !state.startsWith("Z"));
  const processes: Processes = new Map(
    rows.map(([pid, parent, state = "", elapsed = "", ...argv]) => [
      Number(pid),
      {
        pid: Number(pid),
        parent: Number(parent),
        argv: believableArgv(argv),
        startedAt: host.now() - elapsedMs(elapsed),
        foreground: state.includes("+") && !state.startsWith("T"),
      },
    ]),
  );
  // A process that is missing from the list counts as dead, so a list that may be cut short is no list.
  if (ran.ok && processes.has(host.pid)) return processes;
  const cause = ran.timedOut ? "it did not answer" : oneLine(ran.stderr) || "its list is not whole";
  throw new LedgerError("processes", `ps failed, so it is not known which agents run: ${cause}`, {
    hint: "An agent's sandbox may forbid ps. Run the command outside the sandbox, or name the session by its id.",
  });
}

/** Throws where the processes cannot be listed. */
export async function readProcesses(host: Host): Promise<Processes> {
  const space = pidSpace();
  if (space === undefined) return processesFromPs(host);
  const read = fromProc(host, space);
  const all = listFolder("/proc").flatMap(({ name }) =>
    /^\d+$/.test(name) ? (read(Number(name)) ?? []) : [],
  );
  return new Map(all.map((one) => [one.pid, one]));
}

/** The processes above this one, nearest first. None where they cannot be listed. */
export async function readAncestors(host: Host): Promise<Process[]> {
  const space = pidSpace();
  const processes =
    space === undefined ? await processesFromPs(host).catch(() => undefined) : { get: fromProc(host, space) };
  return processes ? lineage(processes, host.pid).slice(1) : [];
}

/** Linux only. */
export function openFiles(pid: number): string[] {
  return (
    attempt(() => listFolder(`/proc/${pid}/fd`))?.flatMap(
      ({ name }) => attempt(() => readlinkSync(`/proc/${pid}/fd/${name}`)) ?? [],
    ) ?? []
  );
}

/** The variables that a process started with. Linux only. */
export function variablesOf(pid: number): Variables {
  const entries = attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8"))?.split("\0") ?? [];
  return Object.fromEntries(
    entries.map((entry) => [entry.split("=", 1)[0] ?? "", entry.slice(entry.indexOf("=") + 1)]),
  );
}
