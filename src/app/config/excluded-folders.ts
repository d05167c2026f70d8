import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { globMatcher } from "../../core/ledger/policy.ts";
import { attempt, listFolder, statOf } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";

const HOME = /^(?:\$HOME|\$\{HOME\}|\$env:HOME|%HOME%|%USERPROFILE%)(?=\/|$)/i;
/** Patterns of likely mistakes in an entry, each with the reason why it would exclude nothing. */
const MISTAKES: [RegExp, fault: string, hint: string][] = [
  [/^$/, "is empty, or no text.", "Write a folder, or delete the entry."],
  [
    /(?:^|\/)(?:\$[{(A-Za-z_]|%\w+%)/,
    "holds a variable, which a timer would not have.",
    "Write the folder in full, or from ~ or $HOME.",
  ],
  [/^~[^/]/, "starts with a ~ that is not your home.", "Write ~/ for your home, or the folder in full."],
  [
    /(?:^[^{]*,|[;:\s])\s*(?:~\/|\$\{?HOME|\/\w)/,
    "looks like several folders.",
    "Give each folder an entry of its own.",
  ],
  [/\\\w|\p{Cc}/u, "holds a backslash.", "Part folders with /."],
];

/** An entry of `exclude` as a glob that is absolute or starts with `**`, or why its meaning is in doubt. */
export function folderGlob(host: Host, entry: string): string | { fault: string; hint: string } {
  const unquoted = entry.replace(/^["'“‘`]\s*(.*?)\s*["'”’`]$/, "$1");
  const path = unquoted.startsWith("file:///") ? unescape(unquoted.slice("file://".length)) : unquoted;
  const [first = "", ...rest] = path.split("/");
  const isHome = HOME.test(first) || first === `~${host.user}`;
  const written = isHome ? ["~", ...rest].join("/") : path;
  const glob = written.startsWith("**")
    ? written.replace(/\/+$/, "")
    : resolvePath({ ...host, cwd: host.home }, written);
  const mistake = MISTAKES.find(([pattern]) => pattern.test(written));
  // A folder may really have such a name.
  return mistake && (written === "" || !attempt(() => statOf(glob)))
    ? { fault: mistake[1], hint: mistake[2] }
    : glob;
}

/** A path that is not there as written stands for those that differ from it in letter case alone. */
function inCaseOfDisk(path: string): string[] {
  if (dirname(path) === path || attempt(() => statOf(path))) return [path];
  const name = basename(path);
  return inCaseOfDisk(dirname(path)).flatMap((parent) => {
    const names = (attempt(() => listFolder(parent)) ?? []).map((entry) => entry.name);
    const alike = names.filter((one) => one.toLowerCase() === name.toLowerCase());
    return [...new Set([name, ...alike])].map((one) => join(parent, one));
  });
}

/** Follows the links in as much of a path as exists. The rest may be a glob, or a folder that has been deleted. */
function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}

const swapCase = (name: string): string =>
  name.replace(/[a-z]/gi, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));

/** Asks the disk, since either kind can be mounted on any system. */
function ignoresCase(path: string): boolean {
  const other = join(dirname(path), swapCase(basename(path)));
  const [found, twin] = [path, other].map((one) => attempt(() => statSync(one)));
  if (found && other !== path) return found.ino === twin?.ino && found.dev === twin.dev;
  return dirname(path) !== path && ignoresCase(dirname(path));
}

function coverTest(globs: string[], nocase: boolean): (folder: string) => boolean {
  const fold = (text: string): string => (nocase ? text.toLowerCase() : text).normalize();
  const folded = globs.map(fold);
  const matches = globMatcher(folded);
  // A folder's name may hold characters that mean something in a glob.
  const covers = (folder: string): boolean =>
    folded.includes(folder) || matches(folder) || (dirname(folder) !== folder && covers(dirname(folder)));
  return (folder) => covers(fold(folder));
}

/** Whether a folder is, or lies in, one that the globs name, by any of the names that lead to it. */
export function folderTest(globs: string[]): (folder: string) => boolean {
  if (globs.length === 0) return () => false;
  const spellings = globs.flatMap((glob) =>
    glob.startsWith("**") ? glob : [glob, ...inCaseOfDisk(glob).flatMap((one) => [one, realPath(one)])],
  );
  const [exactly, inAnyCase] = [coverTest(spellings, false), coverTest(spellings, true)];
  return (folder) =>
    [folder, realPath(folder)].some((path) => exactly(path) || (inAnyCase(path) && ignoresCase(path)));
}

/** True for an entry that has no wildcard, and leads to nothing on this machine. */
export function namesNoFolder(glob: string): boolean {
  return !/[*?[{\\]/.test(glob) && !inCaseOfDisk(glob).some((path) => attempt(() => statOf(path)));
}
