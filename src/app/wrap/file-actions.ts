import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { LedgerError, systemCode } from "../../core/errors.ts";
import { MAX_BYTES } from "../../core/json/parse.ts";
import type { Action, GitAction } from "../../core/wrap/actions.ts";
import { editText } from "../../core/wrap/edit-text.ts";
import type { Effect } from "../../core/wrap/plan.ts";
import { contentMark } from "../../io/content-mark.ts";
import { isWithin, readUpTo, realPath, statOf, writeAtomically } from "../../io/files.ts";
import type { Host } from "../../io/host.ts";

type FileAction = Exclude<Action, GitAction>;

const refuse = (message: string): LedgerError => new LedgerError("disk", message);

function textAt(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  const bytes = stats.isFile() ? readUpTo(path, MAX_BYTES) : undefined;
  const text = bytes?.toString();
  if (
    text === undefined ||
    stats.size > MAX_BYTES ||
    text.includes("\0") ||
    !bytes?.equals(Buffer.from(text))
  ) {
    throw refuse(`${path} is not a UTF-8 text file of at most 1 MB.`);
  }
  return text;
}

function edited(
  action: Exclude<FileAction, { type: "delete" | "promote" }>,
  before: string | undefined,
): string {
  const after = editText(before, action);
  if (typeof after !== "string") throw refuse(`${action.path}: ${after.problem}`);
  return after;
}

/** Throws what would stop the action. What an `earlier` action writes cannot be judged yet. */
export function checkFileAction(
  host: Host,
  ledger: string,
  action: FileAction,
  earlier: Action[] = [],
): void {
  const { path } = action;
  if (path === undefined) return;
  for (const one of action.type === "promote" ? [path, action.to] : [path]) {
    if (/\/\.git(?:\/|$)/i.test(one) || isWithin(realPath(ledger, true), one)) {
      throw refuse(`${one} belongs to git or to the ledger.`);
    }
  }
  if (action.type !== "delete" && action.type !== "promote") {
    if (!earlier.some((one) => ("to" in one ? one.to : "path" in one && one.path) === path)) {
      edited(action, textAt(path));
    }
    return;
  }
  if (
    [host.cwd, host.home, ledger].some((folder) => isWithin(path, realPath(folder, true))) ||
    statOf(join(path, ".git"))
  ) {
    throw refuse(`${path} is no scratch: it holds a repository, the session's folder or the home folder.`);
  }
  if (action.type === "promote" && Boolean(statOf(path)) === Boolean(statOf(action.to))) {
    throw refuse(statOf(path) ? `${action.to} exists already.` : `${path} does not exist.`);
  }
}

/** Acts, and reads the effect back. What a file held goes below `trash`. Repeating an action changes nothing. */
export function applyFileAction(action: FileAction, trash: string): Omit<Effect, "number" | "result"> {
  const { path } = action;
  if (path === undefined) return { said: "in the record" };
  const kept = join(trash, path);
  if (action.type === "delete" || action.type === "promote") {
    const to = action.type === "promote" ? action.to : kept;
    if (!statOf(path)) {
      return { said: action.type === "promote" ? "it was there already" : "it was gone already" };
    }
    if (action.type === "delete") mkdirSync(trash, { recursive: true, mode: 0o700 });
    move(path, to);
    return action.type === "promote"
      ? { said: `moved to ${to}`, path: to }
      : { said: `kept in ${kept}`, path, kept };
  }
  const before = textAt(path);
  const after = edited(action, before);
  if (after === before) return { said: "it was there already", path };
  const losesText = before !== undefined && !after.startsWith(before);
  if (losesText) writeAtomically(kept, before, { mode: 0o600 });
  writeAtomically(path, after);
  if (textAt(path) !== after) throw refuse(`${path} does not read back as it was written.`);
  return { said: "written and read back", path, kept: losesText ? kept : undefined };
}

function move(from: string, to: string): void {
  const mark = contentMark(from, { whole: true });
  const check = (): void => {
    if (contentMark(to, { whole: true }) !== mark) throw refuse(`${to} does not read back as ${from} was.`);
  };
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    check();
    rmSync(from, { recursive: true });
  }
  check();
}
