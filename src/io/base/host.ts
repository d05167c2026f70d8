import { spawn } from "node:child_process";
import { homedir, hostname, userInfo } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { systemCode } from "../../core/base/errors.ts";

export type Variables = Record<string, string | undefined>;

/** Everything that a command takes from the machine. Only the two `main` files make one. */
export interface Host {
  cwd: string;
  variables: Variables;
  home: string;
  /** What the system calls itself now. To write it down or compare it, see this-machine.ts. */
  hostname: string;
  user: string;
  uid?: number;
  pid: number;
  platform: string;
  /** The Node that runs this program. */
  nodePath: string;
  /** A person is at a terminal, so git may ask for a password. */
  interactive: boolean;
  /** The width that a table must fit, if it goes to a terminal. */
  columns?: number;
  /** The folder that holds `dist` and `action.yml`. */
  installRoot: string;
  /** The file that started this program. */
  entry: string;
  now(): number;
  sleep(ms: number): Promise<void>;
  random(): number;
  /** One line on standard error, during long work. */
  progress(text: string): void;
  /** False when there is no such process. */
  signal(pid: number, signal: NodeJS.Signals | 0): boolean;
  /** From now on the first Ctrl-C aborts this signal, and does not end the program. */
  catchInterrupt(): AbortSignal;
  /** Runs this program again, to outlive the caller and its pane. */
  startDetached(args: string[]): void;
}

export function hostOf(running: NodeJS.Process, entry: string, interactive: boolean): Host {
  const installRoot = dirname(dirname(entry));
  return {
    cwd: currentFolder(running),
    variables: running.env,
    home: homedir(),
    // It can change under a watcher, as when a laptop joins another network.
    get hostname() {
      return hostname();
    },
    user: userName(running.env),
    uid: running.getuid?.(),
    pid: running.pid,
    platform: running.platform,
    nodePath: running.execPath,
    progress: (text) => void running.stderr.write(`${text}\n`),
    interactive,
    installRoot,
    entry,
    now: Date.now,
    sleep: (ms) => setTimeout(ms),
    random: Math.random,
    signal(pid, signal) {
      try {
        return running.kill(pid, signal);
      } catch (error) {
        return systemCode(error) === "EPERM";
      }
    },
    catchInterrupt() {
      const interrupt = new AbortController();
      running.once("SIGINT", () => interrupt.abort());
      return interrupt.signal;
    },
    startDetached(args) {
      const options = { detached: true, stdio: "ignore", cwd: "/" } as const;
      // The commit is durable already, and the next command starts delivery again.
      spawn(running.execPath, [join(installRoot, "dist/cli.js"), ...args], options)
        .on("error", () => {})
        .unref();
    },
  };
}

// An agent's folder can be deleted under it, as a worktree is once merged.
function currentFolder(running: NodeJS.Process): string {
  try {
    return running.cwd();
  } catch {
    running.chdir("/");
    return "/";
  }
}

function userName(variables: Variables): string {
  try {
    return userInfo().username;
  } catch {
    return variables.USER || "unknown";
  }
}

/** Also expands `~`, which arrives as it is from a config file or an agent's tool call. */
export function resolvePath(host: Host, path: string): string {
  return resolve(
    host.cwd,
    path.replace(/^~(?=\/|$)/, () => host.home),
  );
}

const XDG_FOLDERS = { CONFIG: ".config", STATE: ".local/state", DATA: ".local/share" };

export function xdgFolder(host: Pick<Host, "variables" | "home">, kind: keyof typeof XDG_FOLDERS): string {
  const set = host.variables[`XDG_${kind}_HOME`];
  return join(set && isAbsolute(set) ? set : join(host.home, XDG_FOLDERS[kind]), "sessledger");
}
