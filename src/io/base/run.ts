import { spawn, spawnSync } from "node:child_process";
import type { Host, Variables } from "./host.ts";

export interface RunOptions {
  cwd?: string;
  variables?: Variables;
  input?: string | Uint8Array;
  /** End the program, and all that it started, when it has printed nothing for this long. */
  silenceMs?: number;
  /** With `silenceMs`: end it after this long, whatever it prints. */
  longestMs?: number;
  /** Do not wait for what the program leaves running. A deadline implies this. */
  mayLeaveChildren?: boolean;
}

export interface Ran {
  ok: boolean;
  status: number | null;
  timedOut: boolean;
  stdout: Buffer;
  stderr: string;
}

const LONGEST_RUN_MS = 15 * 60_000;

/** Runs a program without a shell. With a deadline it gets a session of its own, and so no terminal to prompt on. */
export function run(host: Host, program: string, args: string[], options: RunOptions = {}): Promise<Ran> {
  const {
    cwd,
    variables = host.variables,
    input,
    silenceMs,
    longestMs = LONGEST_RUN_MS,
    mayLeaveChildren = silenceMs !== undefined,
  } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env: variables, detached: silenceMs !== undefined });
    const output: Record<"stdout" | "stderr", Buffer[]> = { stdout: [], stderr: [] };
    let timedOut = false;
    const expire = (): void => {
      timedOut = true;
      if (child.pid) host.signal(-child.pid, "SIGKILL");
      finish(null);
    };
    const timers =
      silenceMs === undefined ? [] : [setTimeout(expire, silenceMs), setTimeout(expire, longestMs)];
    const finish = (status: number | null): void => {
      for (const timer of timers) clearTimeout(timer);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({
        ok: status === 0,
        status,
        timedOut,
        stdout: Buffer.concat(output.stdout),
        stderr: Buffer.concat(output.stderr).toString(),
      });
    };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (chunk: Buffer) => {
        output[name].push(chunk);
        if (silenceMs !== undefined) timers[0]?.refresh();
      });
    }
    child.on("close", finish).on("error", (error) => {
      output.stderr.push(Buffer.from(`${program} could not be started (${error.message}). Is it installed?`));
      finish(null);
    });
    // A shared SSH connection, or a hook's background job, outlives git and keeps its standard error open.
    child.on("exit", (status) => {
      if (mayLeaveChildren) timers.push(setTimeout(() => setImmediate(finish, status), 1000));
    });
    // A program that fails early closes its input; its exit status tells the story.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Hands the terminal to a program, such as an editor, and says whether it ended well. */
export function runAtTerminal(host: Host, program: string, args: string[]): boolean {
  return spawnSync(program, args, { stdio: "inherit", env: host.variables }).status === 0;
}
