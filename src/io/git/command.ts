import { rmSync } from "node:fs";
import { LedgerError } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import { statOf } from "../base/files.ts";
import type { Host, Variables } from "../base/host.ts";
import { type Ran, type RunOptions, run } from "../base/run.ts";

/** Where git runs. With `gitDir` it never looks further up, so it cannot reach an enclosing repository. */
export interface GitPlace {
  host: Host;
  root: string;
  gitDir?: string;
  commonDir?: string;
  /** Where new objects go in place of the repository's own folder: see passing-objects.ts. */
  objectDir?: string;
}

/** A harness or a git hook passes these variables on for another repository. */
export const OF_ANOTHER_REPOSITORY =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|QUARANTINE_PATH|CONFIG|IMPLICIT_WORK_TREE)$/;
/** These would change what a path matches, or print the ledger's token. */
const UNWANTED = /^GIT_(?:\w+_PATHSPECS|TRACE\w*|CURL_VERBOSE)$/;
const REF_LOCK_WAIT_MS = 3000;
const SETTINGS = [
  "core.fsync=committed,index,reference",
  `core.filesRefLockTimeout=${REF_LOCK_WAIT_MS}`,
  `core.packedRefsTimeout=${REF_LOCK_WAIT_MS}`,
  `reftable.lockTimeout=${REF_LOCK_WAIT_MS}`,
  "maintenance.auto=false",
  "gc.auto=0",
  "log.showSignature=false",
];

export function gitInvocation(
  { host, root, gitDir, objectDir }: GitPlace,
  args: string[],
  extra: Variables = {},
): { args: string[]; variables: Variables } {
  const inherited = Object.entries(host.variables).filter(
    ([name]) => !OF_ANOTHER_REPOSITORY.test(name) && !UNWANTED.test(name),
  );
  const place = gitDir ? [`--git-dir=${gitDir}`, `--work-tree=${root}`] : [];
  return {
    args: [...place, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args],
    variables: {
      ...Object.fromEntries(inherited),
      LC_ALL: "C",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_LITERAL_PATHSPECS: "1",
      ...(objectDir && { GIT_OBJECT_DIRECTORY: objectDir }),
      ...extra,
    },
  };
}

/** Runs git, and again after clearing a lock that a killed git left behind. To write in the user's repository, see as-user.ts. */
export async function tryGit(place: GitPlace, args: string[], options: RunOptions = {}): Promise<Ran> {
  const invocation = gitInvocation(place, args, options.variables);
  for (let tries = 0; ; tries++) {
    const ran = await run(place.host, "git", invocation.args, {
      ...options,
      cwd: place.root,
      variables: invocation.variables,
    });
    const lock = ran.ok ? undefined : blockingLock(place, ran.stderr);
    if (lock === undefined || tries === 5) return ran;
    const age = place.host.now() - (statOf(lock)?.mtimeMs ?? place.host.now());
    // A live git holds these locks for milliseconds.
    if (Math.abs(age) >= REF_LOCK_WAIT_MS) rmSync(lock, { force: true });
    else await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function blockingLock(
  { root, gitDir = `${root}/.git`, commonDir = gitDir }: GitPlace,
  stderr: string,
): string | undefined {
  const own = stderr.replace(/^remote:.*$/gm, "");
  // One lock guards a whole reftable. git does not name it, and some commands do not even say that a lock stopped them.
  const ofReftables = [commonDir, gitDir].map((folder) => `${folder}/reftable/tables.list.lock`);
  const held = /cannot lock references|branch rename failed/.test(own) && ofReftables.find(statOf);
  if (held) return held;
  const config = /could not lock config file (.+): File exists/.exec(own)?.[1];
  const lock = config ? `${config}.lock` : /Unable to create '(.+\.lock)': File exists/.exec(own)?.[1];
  return [gitDir, commonDir].some((folder) => lock?.startsWith(`${folder}/`)) ? lock : undefined;
}

export async function git(place: GitPlace, args: string[], options: RunOptions = {}): Promise<string> {
  const ran = await tryGit(place, args, options);
  if (ran.ok) return ran.stdout.toString();
  throw new LedgerError("git", `git ${args[0]} failed in ${place.root}: ${complaintOf(ran)}`, {
    hint: "Committed records are safe. Remove the cause, then repeat the command.",
  });
}

/** The one line of output, or nothing when git says no. */
export async function askGit(place: GitPlace, args: string[]): Promise<string | undefined> {
  const ran = await tryGit(place, args);
  return ran.ok ? ran.stdout.toString().trimEnd() : undefined;
}

const PROGRESS =
  /^(?:hint:|(?:remote: *)?(?:(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Delta compression|Total \d))/;

export function complaintOf({ stderr, timedOut }: Pick<Ran, "stderr" | "timedOut">): string {
  if (timedOut) return "no answer before the deadline";
  const lines = stderr.split(/[\r\n]+/).filter((line) => !PROGRESS.test(line));
  return oneLine(maskText(lines.join("\n"))).slice(0, 600);
}
