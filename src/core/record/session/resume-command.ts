import { shellWord } from "../../base/shell-word.ts";
import { harnessNamed } from "../../harness/all.ts";
import { holdsFor, readFlags } from "../../harness/flags.ts";
import type { Harness } from "../../harness/harness.ts";
import { harnessOf, type SessionSummary } from "./summary.ts";

/** A launch alias is one word that cannot be more than a command's name. */
export const isPlainAlias = (alias: string): boolean => /^[\w/~][\w.+/-]{0,199}$/.test(alias);

/** How a session was launched, as the machine that it ran on knows it. */
interface Launch {
  alias?: string;
  flags?: string[];
}

/** Anyone who can push can write a record, so it passes on only flags that take rights away. */
function trueRestrictions(claimed: readonly string[], { program }: Harness): string[] {
  return claimed.filter((word) => {
    const [given] = readFlags(program?.flags ?? [], [word]).given;
    return given && holdsFor(given.flag.restricts, given.values);
  });
}

type Resumable = Pick<SessionSummary, "id" | "harness" | "cwd"> &
  Partial<Pick<SessionSummary, "restrictions">>;

/** The command that resumes a session, to be typed on its host. */
export function resumeCommand(session: Resumable, { alias = "", flags }: Launch = {}): string | undefined {
  const { id, cwd, restrictions = [] } = session;
  const harness = harnessNamed(harnessOf(session));
  if (!harness) return undefined;
  // At a terminal a control character is a key, and no quoting makes it text.
  const typable = (flags ?? trueRestrictions(restrictions, harness)).filter((word) => !/\p{Cc}/u.test(word));
  const [program, ...args] = harness.resume(id, typable);
  const enter = cwd && /^\/\P{Cc}{0,298}$/u.test(cwd) ? `cd ${shellWord(cwd)} && ` : "";
  return `${enter}${isPlainAlias(alias) ? alias : program} ${args.map(shellWord).join(" ")}`;
}
