import { LedgerError } from "../../core/base/errors.ts";
import type { Variables } from "../base/host.ts";
import { type Ran, type RunOptions, run } from "../base/run.ts";
import { complaintOf, type GitPlace, OF_ANOTHER_REPOSITORY } from "./command.ts";

// git in the user's own repository. Hooks inherit every variable and `-c` setting that git is given, so
// none of the ledger's is passed. No lock is ever cleared: it is the user's.

/** Runs git as the user would have from a shell in that folder. */
export function runAsUser({ host, root }: GitPlace, args: string[], options: RunOptions = {}): Promise<Ran> {
  const own = Object.entries(host.variables).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
  return run(host, "git", args, {
    ...options,
    cwd: root,
    variables: { ...Object.fromEntries(own), ...options.variables },
  });
}

/** Gives git's output, or throws. A hook may explain its refusal on either stream, so the error quotes both. */
export async function gitAsUser(place: GitPlace, args: string[], options: RunOptions = {}): Promise<string> {
  const ran = await runAsUser(place, args, options);
  if (ran.ok) return ran.stdout.toString();
  const complaint = complaintOf({ ...ran, stderr: ran.stderr + ran.stdout.toString() });
  throw new LedgerError(
    "git",
    `git ${args[0]} failed in ${place.root}: ${complaint || "it gave no reason, as when a hook refuses in silence"}`,
  );
}

/** For commands that only read, and so run no hook: they take no lock, and a file's name is no pattern. */
export const READING: Variables = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
};

/** The answer to a command that only reads, or nothing when git says no. */
export async function askAsUser(place: GitPlace, args: string[]): Promise<string | undefined> {
  const ran = await runAsUser(place, args, { variables: READING });
  return ran.ok ? ran.stdout.toString().replace(/\n$/, "") : undefined;
}

/** Parse and build the NUL-separated lists of git's `-z` option. */
export const splitAtNul = (listing = ""): string[] => listing.split("\0").filter(Boolean);
export const endedWithNul = (items: string[]): string => items.map((item) => `${item}\0`).join("");
