import { lastSegment } from "../../base/paths.ts";

export interface Process {
  pid: number;
  parent: number;
  argv: string[];
  startedAt: number;
  /** Tells this process from a later one with its id, where the system allows. */
  stamp?: string;
  /** It is the one that keys typed at its terminal would reach. */
  foreground: boolean;
}

export type Processes = Map<number, Process>;

const SHELL = /^-?(?:ba|da|z|k|fi|a|t?c|xon|elvi|pw)?sh$|^-?nu$/;
const CLOCK_SLACK_MS = 5000;
/** `ps` gives the start of a process only to the second. */
export const START_SLACK_MS = 1000;

/** A process and those above it, nearest first. */
export function lineage(processes: Pick<Processes, "get">, pid: number): Process[] {
  const line: Process[] = [];
  for (let found = processes.get(pid); found && line.length < 64; ) {
    line.push(found);
    found = found.parent > 0 ? processes.get(found.parent) : undefined;
  }
  return line;
}

export function isUnder(processes: Processes, pid: number, ancestor: number): boolean {
  return lineage(processes, pid).some((one) => one.pid === ancestor);
}

/** The process that had this pid at `time`, if it still runs. Ids are reused, above all after a reboot. */
export function stillRunning(
  processes: Processes,
  { pid, stamp }: { pid?: number; stamp?: string },
  time: number,
): Process | undefined {
  const found = processes.get(pid ?? 0);
  const isSame = stamp && found?.stamp ? stamp === found.stamp : found && startedBy(found, time);
  return isSame ? found : undefined;
}

export function startedBy({ startedAt }: Process, time: number): boolean {
  return startedAt <= time + CLOCK_SLACK_MS;
}

/** The agent that ran a hook: its nearest ancestor that is no wrapper, such as `env`, `sh -c` or a watchdog script. */
export function hookCaller(above: Process[]): Process | undefined {
  const isWrapper = ({ argv: [program = "", flag = "", script = ""] }: Process): boolean =>
    [flag, script].some((word) => word.endsWith("watchdog.py")) ||
    /^(?:env|timeout|npx|npm(?: exec.*)?)$/.test(lastSegment(program) ?? "") ||
    (SHELL.test(lastSegment(program) ?? "") && /^-l?c$|^-l$/.test(flag));
  return above.find((one) => !isWrapper(one));
}

/** The programs that keys typed in a pane would reach, apart from shells. */
export function programsIn(processes: Processes, panePid: number): Process[] {
  return [...processes.values()].filter(
    ({ pid, argv: [program = ""], foreground }) =>
      foreground && !SHELL.test(lastSegment(program) ?? "") && isUnder(processes, pid, panePid),
  );
}
