// `setup` may run from npm's cache or from a clone, and neither lasts. So it copies the program to a folder of its own.
// Each release has a folder there, and the link `current` is all that an upgrade changes. Node resolves that link at
// its start, so a process that runs keeps its release's files.

import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { DAY_MS } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { shellWord } from "../../core/base/shell-word.ts";
import {
  attempt,
  listFolder,
  readIfPresent,
  realPath,
  statOf,
  writeAtomically,
} from "../../io/base/files.ts";
import { type Host, resolvePath, xdgFolder } from "../../io/base/host.ts";
import { filesBelow } from "../../io/harness/disk.ts";
import { type Installation, readInstallation } from "../machine/health/installation.ts";
import { lastingNode, pathFolders } from "./lasting-node.ts";

const PARTS = ["dist", "action.yml"];
const SCRIPT = "current/dist/cli.js";
/** An agent's MCP server or a watcher may run the release before for this long. */
const KEPT_DAYS = 30;

/** Where `setup` put it, so that a shell with other variables finds it too. */
function programFolder(host: Host): string {
  const named = host.variables.SESSLEDGER_PROGRAM_DIR;
  if (named) return resolvePath(host, named);
  const script = readInstallation(host)?.program[1];
  const isInstalled = script?.endsWith(`/${SCRIPT}`) && existsSync(script);
  return script && isInstalled ? script.slice(0, -SCRIPT.length - 1) : xdgFolder(host, "DATA");
}

/** Node and this program, as the hooks and the timer are to name them. */
export const programPaths = (host: Host): Installation["program"] => [
  lastingNode(host),
  join(programFolder(host), SCRIPT),
];

/** A script that starts the program, under the program's own name. */
export const launcherPath = (host: Host): string => join(programFolder(host), "sessledger");
const commandPath = (host: Host): string => join(host.home, ".local/bin/sessledger");

const launcherText = ([node, script]: Installation["program"]): string =>
  `#!/bin/sh\nnode=${shellWord(node)}\n[ -x "$node" ] || node=node\nexec "$node" ${shellWord(script)} "$@"\n`;

/** Two builds may bear one version, so the name also has a hash of the files. */
function releaseName({ installRoot }: Host): string {
  const hash = createHash("sha1");
  for (const path of [...filesBelow(join(installRoot, "dist")).sort(), join(installRoot, "action.yml")]) {
    hash.update(relative(installRoot, path)).update(readFileSync(path));
  }
  return `${manifest.version}-${hash.digest("hex").slice(0, 8)}`;
}

const linkAt = (path: string): string | undefined => attempt(() => readlinkSync(path));

/** A link is ours to replace, as `npm install -g` leaves one there too. A file is somebody's own. */
const mayLinkCommand = (host: Host): boolean => statOf(commandPath(host))?.isSymbolicLink() !== false;

export interface ProgramPlan {
  changes: { path: string; lines: string[] }[];
  /** What a person must do to run the command by its name. */
  advice?: string;
  apply(): void;
}

export function planProgram(host: Host): ProgramPlan {
  const [folder, release, command] = [programFolder(host), releaseName(host), commandPath(host)];
  const [current, launcher, text] = [
    join(folder, "current"),
    launcherPath(host),
    launcherText(programPaths(host)),
  ];
  const former = existsSync(current) ? basename(linkAt(current) ?? "") : undefined;
  const isDue = former !== release || readIfPresent(launcher)?.toString() !== text;
  if (isDue) refuseUnwritable(host, folder);
  const links = linkAt(command) !== launcher && mayLinkCommand(host) && !closedFolderAbove(command);
  const lines = [
    ...(former && former !== release ? [`- sessledger ${former}`] : []),
    `+ sessledger ${release}`,
  ];
  return {
    changes: [
      ...(isDue ? [{ path: folder, lines }] : []),
      ...(links ? [{ path: command, lines: ["+ the command"] }] : []),
    ],
    advice: pathAdvice(host, links || linkAt(command) === launcher),
    apply() {
      if (isDue) {
        installRelease(host, folder, release);
        writeAtomically(launcher, text, { mode: 0o755 });
      }
      if (links) relink(command, launcher);
    },
  };
}

function installRelease(host: Host, folder: string, release: string): void {
  const [releases, current] = [join(folder, "releases"), join(folder, "current")];
  if (!existsSync(join(releases, release))) {
    // A copy that is cut short never bears a release's name.
    const partial = join(releases, `.partial-${host.pid}`);
    for (const part of PARTS) cpSync(join(host.installRoot, part), join(partial, part), { recursive: true });
    // Caches are kept by this time, so the copy takes over those of its original.
    const builtAt = statSync(join(host.installRoot, "dist")).mtimeMs / 1000;
    utimesSync(join(partial, "dist"), builtAt, builtAt);
    renameSync(partial, join(releases, release));
  }
  // A release's days count from when it is replaced.
  attempt(() => utimesSync(current, host.now() / 1000, host.now() / 1000));
  relink(current, join("releases", release));
  for (const { name } of listFolder(releases).filter((one) => one.name !== release)) {
    const age = host.now() - (statOf(join(releases, name))?.mtimeMs ?? 0);
    if (age > KEPT_DAYS * DAY_MS) rmSync(join(releases, name), { recursive: true, force: true });
  }
}

/** By a rename, so that there is no moment without the link. */
function relink(path: string, target: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(`${path}.new`, { force: true });
  symlinkSync(target, `${path}.new`);
  renameSync(`${path}.new`, path);
}

/** The nearest thing above a path that exists, if nothing can be made in it. */
function closedFolderAbove(path: string): string | undefined {
  const above = dirname(path);
  if (!statOf(above)) return closedFolderAbove(above);
  const isOpen = attempt(() => accessSync(`${above}/.`, constants.W_OK) ?? true);
  return isOpen ? undefined : above;
}

function refuseUnwritable(host: Host, folder: string): void {
  const closed = closedFolderAbove(join(folder, "releases"));
  if (!closed) return;
  throw new LedgerError(
    "config",
    `sessledger cannot be installed, since ${closed} cannot be written. Nothing was changed.`,
    {
      hint: `Run \`sudo chown ${shellWord(host.user)} ${shellWord(closed)} && chmod u+w ${shellWord(closed)}\` and repeat setup, or repeat it with \`SESSLEDGER_PROGRAM_DIR=~/.sessledger\` in front.`,
    },
  );
}

const PROFILES: Record<string, string> = { zsh: "~/.zshrc", bash: "~/.bashrc" };

function pathAdvice(host: Host, isLinked: boolean): string | undefined {
  const [launcher, command] = [launcherPath(host), commandPath(host)];
  const own = dirname(isLinked ? command : launcher);
  // npx puts its own folders first, for this one run.
  const folders = pathFolders(host).filter((folder) => !folder.endsWith("/node_modules/.bin"));
  const first = folders.find(
    (folder) => realPath(folder, true) === realPath(own, true) || existsSync(join(folder, "sessledger")),
  );
  if (first && realPath(first, true) === realPath(own, true)) return undefined;
  if (first && realPath(join(first, "sessledger"), true) === realPath(launcher, true)) return undefined;
  const shell = basename(host.variables.SHELL ?? "");
  const line =
    shell === "fish"
      ? `fish_add_path ${shellWord(own)}`
      : `echo ${shellWord(`export PATH="${own.replace(/["$`\\]/g, "\\$&")}:$PATH"`)} >> ${PROFILES[shell] ?? "~/.profile"}`;
  const cause = first
    ? `Another sessledger, in ${first}, comes first on your PATH.`
    : `Your PATH lacks ${own}.`;
  return `${cause} Run this, and open a new shell:\n  ${line}`;
}

export function planRemoval(host: Host): ProgramPlan {
  const [folder, command] = [programFolder(host), commandPath(host)];
  const own = ["current", "releases", "sessledger"].map((name) => join(folder, name)).filter(statOf);
  const isLinked = linkAt(command) === launcherPath(host);
  return {
    changes: [
      ...(own.length > 0 ? [{ path: folder, lines: ["- sessledger"] }] : []),
      ...(isLinked ? [{ path: command, lines: ["- the command"] }] : []),
    ],
    apply() {
      // The ledger may lie in the same folder, so that stays.
      for (const path of [...own, ...(isLinked ? [command] : [])]) {
        rmSync(path, { recursive: true, force: true });
      }
    },
  };
}
