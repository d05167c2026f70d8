import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing } from "./files.ts";
import { type Host, resolvePath } from "./host.ts";
import { machinePath } from "./state/stores.ts";

/** The user's own hooks keep one in a folder for each session. Its first line has the folder that it started in. */
export const SESSION_STARTS_FILE = "_claude_session_starts.jsonl";

export function sessionDataRoot(host: Host): string {
  return resolvePath(host, host.variables.CLAUDE_SESSIONDATA_ROOT || "/src/_sessiondata");
}

/** The file that the user's own hooks write. It is only ever read. */
export function existingBindingsFile(host: Host): string {
  return resolvePath(
    host,
    host.variables.SESSLEDGER_BINDINGS || join(sessionDataRoot(host), "data/terminal_bindings.jsonl"),
  );
}

/** One write in append mode, so that the lines of simultaneous hooks do not mix. */
export function appendBinding(host: Host, line: object): void {
  const path = machinePath(host, "bindings");
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "a+", 0o600);
  try {
    const { size } = fstatSync(file);
    const last = Buffer.from("\n");
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    // A line that a crash cut short must not swallow this one.
    writeFileSync(file, `${last[0] === 10 ? "" : "\n"}${JSON.stringify(line)}\n`);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/**
 * Replaces each line for which `shorten` gives a text, which must not be longer. It is padded and written in place,
 * so that a line which a hook appends meanwhile is not lost, and every reader's position holds.
 */
export function shortenBindings(host: Host, shorten: (line: string) => string | undefined): void {
  const file = unlessMissing(() => openSync(machinePath(host, "bindings"), "r+"));
  if (file === undefined) return;
  try {
    const bytes = readFileSync(file);
    for (let start = 0; start < bytes.length; ) {
      const end = bytes.includes(10, start) ? bytes.indexOf(10, start) : bytes.length;
      const shorter = shorten(bytes.toString("utf8", start, end));
      if (shorter !== undefined) {
        const padded = Buffer.alloc(end - start, " ");
        padded.write(shorter);
        writeSync(file, padded, 0, padded.length, start);
      }
      start = end + 1;
    }
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
