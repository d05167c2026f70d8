import { lastSegment } from "../transcript/paths.ts";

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

const INTERPRETER = /^(?:node|bun|deno|python[\d.]*|(?:ba|da|z)?sh)$/;
const CLOCK_SLACK_MS = 5000;

/** The harness that a command line starts, directly or through an interpreter. */
export function harnessOf([program = "", ...args]: string[]): string | undefined {
  const path =
    INTERPRETER.test(lastSegment(program) ?? "") && args[0] !== "-c"
      ? (args.find((arg) => !arg.startsWith("-")) ?? "")
      : program;
  if (/\/claude-code\/cli\.js$|\/claude\/versions\/[\d.]+$/.test(path)) return "claude";
  return /^(claude|codex|hermes)(?:\.(?:[cm]?js|py|exe)|-(?:x86_64|aarch64)-[\w-]+)?$/.exec(
    lastSegment(path) ?? "",
  )?.[1];
}

/** For Hermes, -p names a profile. */
export function isHeadless(harness: string, argv: string[]): boolean {
  if (harness === "claude") return argv.includes("-p") || argv.includes("--print");
  return harness === "codex" && argv.slice(1).includes("exec");
}

/** A process and those above it, nearest first. */
export function lineage(processes: Pick<Processes, "get">, pid: number): Process[] {
  const line: Process[] = [];
  for (
    let found = processes.get(pid);
    found && line.length < 64;
    found = found.parent > 0 ? processes.get(found.parent) : undefined
  ) {
    line.push(found);
  }
  return line;
}

export function isUnder(processes: Processes, pid: number, ancestor: number): boolean {
  return lineage(processes, pid).some((one) => one.pid === ancestor);
}

/** The process that something was said of at `time`, if it still runs. Ids are reused, above all after a reboot. */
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

/** The agent that ran a hook: the nearest process above it that is no mere wrapper. */
export function hookCaller(above: Process[]): Process | undefined {
  const isWrapper = ({ argv: [program = "", flag = ""] }: Process): boolean =>
    /^(?:env|timeout|npx|npm(?: exec.*)?)$/.test(lastSegment(program) ?? "") ||
    (/^-?(?:ba|da|z|k|fi)?sh$/.test(lastSegment(program) ?? "") && /^-l?c$|^-l$/.test(flag));
  return above.find((one) => !isWrapper(one));
}
