import { join, resolve } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { fingerprint, listFolder } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { type ObjectReader, startReader } from "./cat-file.ts";
import { askGit, complaintOf, type GitPlace, git, tryGit } from "./command.ts";

/** An origin, a key, and a value unless the key stands alone. */
const CONFIG_ENTRY = /([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g;

export interface Repository extends GitPlace, ObjectReader {
  gitDir: string;
  /** Holds the objects and refs. It differs from `gitDir` in a linked work tree. */
  commonDir: string;
  config: Map<string, string>;
  /** The files that `config` comes from or could come from, each with its fingerprint when it was read. */
  configFiles: Map<string, string>;
}

/** Opens the repository whose work tree is exactly `root`. One that merely encloses it is never found. */
export async function openRepository(host: Host, root: string): Promise<Repository | undefined> {
  const settings = await readSettings(host, root);
  return settings && { host, root, ...settings, ...startReader({ host, root, gitDir: settings.gitDir }) };
}

export async function isRepository(host: Host, root: string): Promise<boolean> {
  return (await readSettings(host, root)) !== undefined;
}

/** Reads git's config again if one of its files has changed. False when the folder is no repository any more. */
export async function refreshRepository(repo: Repository): Promise<boolean> {
  if ([...repo.configFiles].every(([path, known]) => fingerprint(path) === known)) return true;
  const settings = await readSettings(repo.host, repo.root);
  Object.assign(repo, settings);
  return settings !== undefined;
}

type Settings = Pick<Repository, "gitDir" | "commonDir" | "config" | "configFiles">;

async function readSettings(host: Host, root: string): Promise<Settings | undefined> {
  const place = { host, root, gitDir: join(root, ".git") };
  // Taken before git reads them, so that a change in between is seen next time.
  const configFiles = new Map(usualConfigFiles(place).map((path) => [path, fingerprint(path)]));
  const [paths, listing = ""] = await Promise.all([
    tryGit(place, ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"]),
    askGit(place, ["config", "--list", "--show-origin", "-z"]),
  ]);
  if (paths.status === null) {
    throw new LedgerError("git", paths.stderr, { hint: "Install git 2.31 or later." });
  }
  // A timer often finds an older git than the shell that made the ledger.
  if (/unknown repository extension/.test(paths.stderr)) {
    throw new LedgerError("git", `This git is too old for ${root}: ${complaintOf(paths)}`, {
      hint: "Put the git that made it first on the PATH. For `refstorage`, that git can also convert it: git refs migrate --ref-format=files",
    });
  }
  const [gitDir, commonDir] = paths.stdout.toString().split("\n");
  if (!paths.ok || !gitDir || !commonDir) return undefined;
  const config = new Map<string, string>();
  for (const [, origin = "", key = "", value = "true"] of listing.matchAll(CONFIG_ENTRY)) {
    config.set(key, value);
    const path = origin.startsWith("file:") && resolve(root, origin.slice("file:".length));
    if (path && !configFiles.has(path)) configFiles.set(path, fingerprint(path));
  }
  if (config.get("extensions.objectformat") === "sha256") {
    throw new LedgerError("config", `${root} is a SHA-256 repository, which sessledger cannot write to.`, {
      hint: "Copy its records into an empty folder and run `sessledger init` there.",
    });
  }
  return { gitDir, commonDir, config, configFiles };
}

/** git names no file that is missing or empty, and one of these may be written later. */
function usualConfigFiles({ host: { home, variables }, gitDir }: GitPlace & { gitDir: string }): string[] {
  return [
    join(gitDir, "config"),
    variables.GIT_CONFIG_GLOBAL || join(home, ".gitconfig"),
    join(variables.XDG_CONFIG_HOME || join(home, ".config"), "git/config"),
  ];
}

/** Safe to repeat, also after a run that was killed half-way. */
export async function initRepository(host: Host, root: string): Promise<void> {
  await git({ host, root }, ["init", "--quiet", "--initial-branch=main", "--object-format=sha1", root]);
}

export async function setConfig(repo: Repository, key: string, value: string): Promise<void> {
  if (repo.config.get(key) === value) return;
  await git(repo, ["config", "--replace-all", "--", key, value]);
  repo.config.set(key, value);
}

export function isEnabled(repo: Repository, key: string): boolean {
  return /^(?:true|yes|on|1)$/i.test(repo.config.get(key) ?? "");
}

/** Packs loose objects once there are about a thousand. Packing is upkeep, so a failure stops nothing. */
export async function pack(repo: Repository): Promise<void> {
  await tryGit(repo, [
    "-c",
    "gc.auto=1000",
    "-c",
    "gc.autoDetach=false",
    "-c",
    "gc.cruftPacks=true",
    "gc",
    "--auto",
    "--quiet",
  ]);
}

/** Deletes every object that no ref holds, reflogs first. git spares the stash's, which is the user's work. Nobody may write meanwhile. */
export async function dropUnreachable(repo: Repository): Promise<void> {
  const settings = ["gc.reflogExpire=now", "gc.reflogExpireUnreachable=now"];
  await git(repo, [...settings.flatMap((setting) => ["-c", setting]), "gc", "--quiet", "--prune=now"]);
}

/** Estimates the number of loose objects from one of the 256 folders, as git does. */
export function needsPacking(repo: Repository): boolean {
  return listFolder(join(repo.commonDir, "objects/17")).filter(({ name }) => name.length === 38).length > 4;
}
