import { LedgerError } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import type { Host } from "../base/host.ts";
import { type Ran, run } from "../base/run.ts";

const FIELDS = [
  "pane_id",
  "pane_pid",
  "window_index",
  "pane_index",
  "start_time",
  "pane_in_mode",
  "socket_path",
  "session_name",
  "@team",
  "alternate_on",
  "pane_tty",
  "pane_title",
];
const FORMAT = FIELDS.map((field) => `#{${field}}`).join("\t");
const DOLLAR_PROBE = "$sessledger-probe:";
export const NO_SERVER =
  /no server running|error connecting to .*\((?:No such file|Connection refused)|could not be started|server exited|no current target/;

// Without -u, as under cron, tmux turns tabs and accents into underscores.
export function tmux(host: Host, args: string[], silenceMs = 10_000): Promise<Ran> {
  // An argument that ends in a semicolon would start a second command.
  return run(host, "tmux", ["-u", ...args.map((arg) => arg.replace(/;$/, "\\;"))], { silenceMs });
}

/**
 * Runs a command that prints a format. tmux 3.4 puts a backslash before each `$` that could begin a variable, which
 * would change names and folders. A `$` of our own shows whether this tmux does.
 */
export async function printFormat(
  host: Host,
  args: string[],
  format: string,
  silenceMs?: number,
): Promise<Ran> {
  const ran = await tmux(host, [...args, "-F", `${DOLLAR_PROBE}${format}`], silenceMs);
  const printed = ran.stdout.toString();
  const plain = printed.startsWith("\\") ? printed.replace(/\\(?=\$[A-Za-z_{])/g, "") : printed;
  return { ...ran, stdout: Buffer.from(plain.replaceAll(DOLLAR_PROBE, "")) };
}

/** tmux stores a session's name with `\` escaped, and in older releases also `$`. */
export const unescapeName = (name: string): string => name.replace(/\\([\\$])/g, "$1");

export function tmuxError({ stderr, timedOut }: Ran): LedgerError {
  return new LedgerError("tmux", `tmux failed: ${timedOut ? "it did not answer" : oneLine(stderr)}`, {
    hint: /Operation not permitted|Permission denied/.test(stderr)
      ? "This process may not reach tmux's socket, as in an agent's sandbox. Run the command outside the sandbox, or name the session by its id."
      : "Nothing was entered, and committed records are safe. Check `tmux ls`.",
  });
}

export async function tmuxOrThrow(host: Host, args: string[]): Promise<string> {
  const ran = await tmux(host, args);
  if (!ran.ok) throw tmuxError(ran);
  return ran.stdout.toString().trimEnd();
}

function parsePanes({ stdout }: Ran): Pane[] {
  const panes = new Map<string, Pane>();
  for (const line of stdout.toString().split("\n")) {
    const [
      id = "",
      pid,
      window = "",
      index = "",
      started,
      inMode,
      socket = "",
      escaped = "",
      team,
      alternate,
      tty,
      ...title
    ] = line.split("\t");
    if (!/^%\d+$/.test(id)) continue;
    const pane = panes.get(id) ?? {
      id,
      pid: Number(pid),
      sessions: [],
      window,
      index,
      socket,
      serverStarted: Number(started),
      inMode: inMode !== "0",
      title: title.join(" "),
      onAlternateScreen: alternate === "1",
      tty,
      team: team || undefined,
    };
    pane.sessions.push(unescapeName(escaped));
    panes.set(id, pane);
  }
  return [...panes.values()];
}

/** No server, and no tmux, both mean no panes. */
export async function listPanes(host: Host, deadlineMs?: number): Promise<Pane[]> {
  const ran = await printFormat(host, ["list-panes", "-a"], FORMAT, deadlineMs);
  if (ran.ok || NO_SERVER.test(ran.stderr)) return parsePanes(ran);
  throw tmuxError(ran);
}

/** The pane that this process runs in. For a missing one tmux exits 0 with empty fields, so the answer is checked. */
export async function ownPane(host: Host, deadlineMs: number): Promise<Pane | undefined> {
  const { TMUX, TMUX_PANE } = host.variables;
  if (!TMUX || !TMUX_PANE) return undefined;
  return parsePanes(
    await printFormat(host, ["display-message", "-p", "-t", TMUX_PANE], FORMAT, deadlineMs),
  ).find(({ id }) => id === TMUX_PANE);
}

/** The screen and `history` lines above it. A pane that has gone has none. */
export async function capturePane(
  host: Host,
  { id }: { id: string },
  { history = 0, styled = false } = {},
): Promise<string> {
  const { stdout } = await tmux(host, [
    "capture-pane",
    "-p",
    "-J",
    ...(styled ? ["-e"] : []),
    "-S",
    String(-history),
    "-t",
    id,
  ]);
  return stdout.toString();
}

export async function sendKeys(
  host: Host,
  { id }: { id: string },
  keys: { text: string } | "Enter" | "C-u",
): Promise<void> {
  const typed = typeof keys === "string" ? [keys] : ["-l", "--", keys.text];
  await tmuxOrThrow(host, ["send-keys", "-t", id, ...typed]);
}

/** Pastes the text. Sent as keys, it would be commands to an input box in vim's normal mode. */
export async function pasteText(host: Host, { id }: { id: string }, text: string): Promise<void> {
  const buffer = `sessledger-${host.pid}`;
  await tmuxOrThrow(host, ["set-buffer", "-b", buffer, "--", text]);
  await tmuxOrThrow(host, ["paste-buffer", "-p", "-d", "-b", buffer, "-t", id]);
}

/** A variable that the enclosing tmux server hands to every new pane. */
export async function serverVariable(host: Host, name: string): Promise<string | undefined> {
  if (!host.variables.TMUX) return undefined;
  const line = (await tmux(host, ["show-environment", "-g", name])).stdout.toString().trim();
  return line.startsWith(`${name}=`) ? line.slice(name.length + 1) : undefined;
}
