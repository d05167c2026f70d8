import { accessSync, constants } from "node:fs";
import { dirname, join, relative } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { type FileAction, pathsOf } from "../../core/wrap/actions.ts";
import { attempt, isFolder, isWithin, realPath, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { editableText, edited, foresee } from "./foresee.ts";

/** Where a wrap acts. `host.cwd` is the session's folder. */
export interface WrapContext {
  host: Host;
  ledger: string;
  /** The repository around the session's folder, or else that folder. */
  project: string;
}

/** What a shell would have expanded: `*.log`, `{a,b}`, `$HOME/x`, `~user/x`. Names such as `[id].tsx` and `$slug.tsx` are real. */
const FOR_A_SHELL = /[*?]|\{[^/]*,[^/]*\}|(?:^|\/)(?:\$\{|\$[A-Z_]+(?:\/|$)|~[^/]+\/)/;
/** From the home folder: a hidden entry of its own, or anything in a folder of keys. */
const SETTINGS_OR_KEYS =
  /^\.[^/]+$|^(?:\.(?:ssh|gnupg|aws|azure|kube|docker|password-store)|Library\/Keychains)\//;
const SYSTEM = /^(?:\/private)?\/(?:etc|usr|s?bin|lib(?:64)?|boot|dev|proc|sys)\//;

export const refuse = (message: string): LedgerError => new LedgerError("disk", message);

/** Throws what would stop the action, between the `earlier` and the `later` ones that are still to be taken. */
export function checkFileAction(
  place: WrapContext,
  action: FileAction,
  { earlier = [], later = [] }: { earlier?: FileAction[]; later?: FileAction[] },
): void {
  for (const path of pathsOf(action)) {
    if (/\/\.git(?:\/|$)/i.test(path) || isWithin(realPath(place.ledger, true), path)) {
      throw refuse(`${path} belongs to git or to the ledger.`);
    }
    const missing = missingPart(path);
    if (FOR_A_SHELL.test(missing) || (action.type === "delete" && /\[.+\]/.test(missing))) {
      throw refuse(`${path} does not exist, and patterns and variables are not expanded. Name each file.`);
    }
  }
  const found = foresee(earlier, action.path);
  if (action.type !== "delete" && action.type !== "promote") {
    if (!found && "home" in action && readsAsSentence(action.home ?? "", action.path)) {
      throw refuse(
        `The home "${action.home}" reads as a sentence, and no such file exists. Give the path alone, or create the file first.`,
      );
    }
    const before = editableText(found);
    if (edited(action, before) !== before && found && "at" in found && !isWritable(found.at)) {
      throw refuse(`${action.path} is read-only.`);
    }
    return;
  }
  const reason = whyNoScratch(place, action.path);
  if (reason) throw refuse(`${action.path} is no scratch: ${reason}.`);
  if (action.type === "promote") {
    if (!found) throw refuse(`${action.path} does not exist.`);
    if (foresee(earlier, action.to)) throw refuse(`${action.to} exists already.`);
    if (isWithin(action.path, action.to)) throw refuse(`${action.path} cannot be moved into itself.`);
    return;
  }
  const refill = later.findIndex((one) => one.type === "promote" && one.to === action.path);
  const source = later[refill]?.path;
  if (found && source && !foresee([...earlier, ...later.slice(0, refill)], source)) {
    throw refuse(
      `${action.path} is not deleted, since ${source}, which is to take its place, does not exist.`,
    );
  }
}

/** The end of a path that is not on the disk. */
function missingPart(path: string): string {
  let present = path;
  while (!statOf(present)) present = dirname(present);
  return relative(present, path);
}

/** "noted in docs/adr.md" and "see adr.md" do, and "docs/Design notes.md" does not. */
function readsAsSentence(home: string, path: string): boolean {
  const missing = missingPart(path);
  return /\s/.test(home.includes("/") ? dirname(missing) : missing);
}

function isWritable(path: string): boolean {
  return attempt(() => accessSync(path, constants.W_OK) ?? true) === true;
}

function whyNoScratch({ host, ledger, project }: WrapContext, path: string): string | undefined {
  const real = (folder: string): string => realPath(folder, true);
  const home = real(host.home);
  if ([host.cwd, home, ledger].some((folder) => isWithin(path, real(folder))) || statOf(join(path, ".git"))) {
    return "it holds a repository, the session's folder or the home folder";
  }
  const inHome = isWithin(home, path) ? relative(home, path) : undefined;
  if (SETTINGS_OR_KEYS.test(inHome ?? "")) return "it is one of the home folder's settings or keys";
  // A project or a temporary folder that takes in the whole home does not make the home's settings scratch.
  const holds = (folder: string): boolean => folder !== "/" && isWithin(folder, path);
  const temporary = [host.variables.TMPDIR || "/tmp", "/tmp", "/var/tmp"]
    .map(real)
    .filter((one) => one !== path);
  const isInProject = holds(real(project)) && !(isWithin(real(project), home) && inHome?.startsWith("."));
  const isTemporary = temporary.some((one) => holds(one) && (inHome === undefined || !isWithin(one, home)));
  if (isInProject || isTemporary) return undefined;
  if (SYSTEM.test(path) && inHome === undefined) return "it belongs to the system";
  return isFolder(path) && !statOf(path)?.isSymbolicLink()
    ? "it is a folder outside the project and the temporary folders"
    : undefined;
}
