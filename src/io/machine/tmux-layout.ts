import { accessSync, closeSync, constants, openSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { basename } from "node:path";
import * as z from "zod/mini";
import { parseObject } from "../../core/base/json/value.ts";
import {
  agentModel,
  type Layout,
  type LivePane,
  type LiveWindow,
  type SavedAgent,
} from "../../core/live/restore/snapshot.ts";
import type { Box, WindowLayout } from "../../core/live/restore/window-layout.ts";
import { attempt } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { NO_SERVER, printFormat, tmux, tmuxError, tmuxOrThrow, unescapeName } from "./tmux.ts";

const TYPED = "@sessledger-typed";
const RESTORED = "@sessledger-restored";
const SHELLS = /^-?(?:ba|da|z|k|mk|fi|c|tc|a)?sh$|^nu$/;
const FIELDS = [
  "socket_path",
  "start_time",
  "pid",
  "default-shell",
  RESTORED,
  "session_id",
  "session_name",
  "session_group",
  "window_id",
  "window_index",
  "window_name",
  "window_layout",
  "window_width",
  "window_height",
  "window_active",
  "pane_id",
  "pane_index",
  "pane_current_path",
  "pane_current_command",
  "pane_active",
  "pane_in_mode",
  "pane_dead",
  "cursor_x",
  "pane_tty",
  TYPED,
] as const;

// Prints a saved screen, then starts the shell. The file is an argument, so no path is parsed as shell code.
const SHOW_THEN_SHELL = ["/bin/sh", "-c", 'cat -- "$1"; rm -f -- "$1"; exec "${SHELL:-/bin/sh}" -l', "sh"];

/** tmux expands formats in names and folders, and `#(…)` runs a command. It leaves `#[` as it is. */
const literal = (text: string): string =>
  text.replace(/#+\[?/g, (run) => (run.endsWith("[") ? run : run + run));

/** Nothing when no server runs, or it has no pane. */
export async function readLayout(host: Host): Promise<Layout | undefined> {
  // A folder or a window's name may hold a tab or a line break.
  const gap = `<${host.random().toString(36).slice(2)}>`;
  const ran = await printFormat(
    host,
    ["list-panes", "-a"],
    `${FIELDS.map((field) => `#{${field}}`).join(gap)}${gap}.`,
  );
  if (!ran.ok && !NO_SERVER.test(ran.stderr)) throw tmuxError(ran);
  const rows = ran.stdout
    .toString()
    .split(`${gap}.\n`)
    .slice(0, -1)
    .map((row) => {
      const values = row.split(gap);
      return Object.fromEntries(FIELDS.map((field, at) => [field, values[at] ?? ""])) as Record<
        (typeof FIELDS)[number],
        string
      >;
    });
  const windows = new Map<string, LiveWindow>();
  const groups = new Map<string, string>();
  for (const row of rows.sort((a, b) => Number(a.session_id.slice(1)) - Number(b.session_id.slice(1)))) {
    const session = unescapeName(row.session_name);
    const window = windows.get(row.window_id) ?? {
      id: row.window_id,
      sessionId: row.session_id,
      session,
      index: Number(row.window_index),
      name: row.window_name,
      layout: row.window_layout,
      width: Number(row.window_width),
      height: Number(row.window_height),
      active: row.window_active === "1",
      panes: [],
    };
    windows.set(window.id, window);
    if (row.session_group && window.session !== session) groups.set(session, window.session);
    if (window.panes.some(({ id }) => id === row.pane_id)) continue;
    const command = row.pane_current_command;
    window.panes.push({
      id: row.pane_id,
      index: Number(row.pane_index),
      folder: row.pane_current_path,
      active: row.pane_active === "1",
      atShell:
        (SHELLS.test(command) || command === basename(row["default-shell"])) &&
        row.pane_in_mode === "0" &&
        row.pane_dead !== "1",
      column: Number(row.cursor_x),
      terminal: row.pane_tty,
      typed: z.safeParse(agentModel, parseObject(Buffer.from(row[TYPED], "base64").toString())).data,
    });
  }
  const [first] = rows;
  return (
    first && {
      server: { socket: first.socket_path, started: Number(first.start_time), pid: Number(first.pid) },
      restored: first[RESTORED] !== "",
      windows: [...windows.values()],
      groups: [...groups].map(([session, other]) => ({ session, with: other })),
    }
  );
}

const CRON_SHELL = "/bin/sh";
const NO_SHELL = /\/(?:nologin|false)$/;

/**
 * A tmux server takes the shell for all its panes from the SHELL of whatever starts it. cron sets that to /bin/sh,
 * whatever the account's shell is. Any other value is somebody's choice.
 */
function withLoginShell(host: Host): Host {
  const { SHELL } = host.variables;
  const shell = !SHELL || SHELL === CRON_SHELL ? attempt(accountShell) : undefined;
  return shell ? { ...host, variables: { ...host.variables, SHELL: shell } } : host;
}

/** Throws where the account is unknown, or its shell is gone. */
function accountShell(): string | undefined {
  const { shell } = userInfo();
  if (!shell || NO_SHELL.test(shell)) return undefined;
  accessSync(shell, constants.X_OK);
  return shell;
}

/** A shell in a folder, below the text of a file that it then deletes. */
export interface NewPane {
  folder: string;
  screenFile: string;
}

export interface TmuxIds {
  session: string;
  window: string;
  pane: string;
}

async function createPane(
  host: Host,
  args: string[],
  { folder, screenFile }: NewPane,
): Promise<TmuxIds & { index: number }> {
  const format = "#{session_id} #{window_id} #{pane_id} #{window_index}";
  const printed = await tmuxOrThrow(withLoginShell(host), [
    ...args,
    "-d",
    "-P",
    "-F",
    format,
    "-c",
    literal(folder),
    ...SHOW_THEN_SHELL,
    screenFile,
  ]);
  const [session = "", window = "", pane = "", index] = printed.split(" ");
  return { session, window, pane, index: Number(index) };
}

/** Opens a window in the tmux session with the id `into`, or else in a new session. */
export async function newWindow(
  host: Host,
  into: string | undefined,
  {
    session,
    index,
    name,
    width,
    height,
  }: Pick<LiveWindow, "session" | "name" | "width" | "height"> & { index?: number },
  first: NewPane,
): Promise<TmuxIds> {
  const command = into
    ? ["new-window", "-t", `${into}:`]
    : ["new-session", "-s", literal(session), "-x", `${width}`, "-y", `${height}`];
  const made = await createPane(host, [...command, ...(name ? ["-n", literal(name)] : [])], first);
  // Where the number has been taken meanwhile, the window keeps the one that it has.
  if (index !== undefined && index !== made.index) {
    await tmux(host, ["move-window", "-d", "-s", made.window, "-t", `${made.session}:${index}`]);
  }
  return made;
}

/** Spreads the panes out after each split, so that there is room for the next. */
export async function splitAfter(host: Host, { window, pane }: TmuxIds, next: NewPane): Promise<TmuxIds> {
  const made = await createPane(host, ["split-window", "-t", pane], next).catch(() =>
    createPane(host, ["split-window", "-h", "-t", pane], next),
  );
  await tmux(host, ["select-layout", "-t", window, "tiled"]);
  return made;
}

/** A layout for another number of panes is refused, and the panes stay spread out. */
export async function applyLayout(host: Host, { window }: TmuxIds, { tiled }: WindowLayout): Promise<void> {
  await tmux(host, ["select-layout", "-t", window, tiled]);
}

/** Opens a floating pane. Fails before tmux 3.7. */
export function floatOver(
  host: Host,
  { pane }: TmuxIds,
  { width, height, x, y }: Box,
  next: NewPane,
): Promise<TmuxIds> {
  return createPane(
    host,
    ["new-pane", "-t", pane, "-x", `${width}`, "-y", `${height}`, "-X", `${x}`, "-Y", `${y}`],
    next,
  );
}

export async function focus(
  host: Host,
  { window }: TmuxIds,
  wanted: { pane?: string; active: boolean },
): Promise<void> {
  if (wanted.pane) await tmux(host, ["select-pane", "-t", wanted.pane]);
  if (wanted.active) await tmux(host, ["select-window", "-t", window]);
}

export async function joinGroup(host: Host, name: string, sessionId: string): Promise<void> {
  await tmuxOrThrow(host, ["new-session", "-d", "-s", literal(name), "-t", sessionId]);
}

export async function markTyped(host: Host, pane: string, agent: SavedAgent): Promise<void> {
  await tmuxOrThrow(host, [
    "set-option",
    "-p",
    "-t",
    pane,
    TYPED,
    Buffer.from(JSON.stringify(agent)).toString("base64"),
  ]);
}

export async function markRestored(host: Host): Promise<void> {
  await tmux(host, ["set-option", "-g", RESTORED, "1"]);
}

/** Writes to a pane's screen, as a program in it would. Its shell reads none of this. */
export function showInPane({ terminal }: LivePane, text: string): void {
  const file = openSync(terminal, constants.O_WRONLY | constants.O_NOCTTY);
  try {
    writeFileSync(file, text.replaceAll("\n", "\r\n"));
  } finally {
    closeSync(file);
  }
}
