import type { GitStep, PrintedCommit } from "../../harness/conversation/git-commands.ts";
import type { CommitAttempt } from "../../harness/conversation/trace.ts";

export interface MadeCommit extends PrintedCommit {
  /** The folder that git ran in, where the transcript shows it. */
  folder?: string;
  /** The command made the repository that it is in. */
  inNewRepository: boolean;
  /** It replaces the commit before it. */
  amends?: boolean;
}

/** One move of a work tree's HEAD. */
export interface ReflogEntry {
  sha: string;
  /** To the second. */
  time: number;
  /** Such as `commit (amend): …` or `checkout: moving from a to b`. */
  action: string;
  subject: string;
}

const ACTIONS: Record<string, RegExp> = {
  commit: /^commit\b/,
  "cherry-pick": /^(?:cherry-pick|commit \(cherry-pick\)): (?!fast-forward)/,
  revert: /^revert: /,
  merge: /^(?:merge [^:]*: Merge made|commit \(merge\))/,
  am: /^am: /,
};
const MADE_NOTHING = /^(?:nothing (?:added )?to commit|no changes added to commit)/m;
/** A message that stands in the command, and is no variable's or program's output. */
const LITERAL_MESSAGE = /(?:\s-[a-z]*m|--message[= ]) *(?:'|"?[^"'$`\s-])|<<-? *['"]?\w/;

/** The folders whose reflog may hold a commit that git did not print. */
export function quietFolders({ steps, printed, from, to }: CommitAttempt): string[] {
  const candidates = steps.filter(({ verb }) => verb in ACTIONS);
  if (printed.length >= candidates.length || from === undefined || to === undefined) return [];
  return [...new Set(candidates.flatMap(({ folder }) => folder ?? []))];
}

/** The commits that a command made. `reflogs` run from old to new. */
export function commitsOf(attempt: CommitAttempt, reflogs: Map<string, ReflogEntry[]>): MadeCommit[] {
  const { steps, printed, command } = attempt;
  const inNewRepository = /\bgit +(?:-C +\S+ +)?init\b|\bmktemp\b/.test(command);
  // If each git step printed one commit, they pair up in order. Otherwise the folder is known only if all steps share it.
  const isOneFolder = steps.every(({ folder }) => folder === steps[0]?.folder);
  const folderOf = (index: number): string | undefined =>
    steps[printed.length === steps.length ? index : isOneFolder ? 0 : -1]?.folder;
  const amends = (index: number): boolean | undefined =>
    printed.length === steps.length ? steps[index]?.amends : steps.every((step) => step.amends);
  return [
    ...printed.map((commit, index) => ({
      ...commit,
      folder: folderOf(index),
      inNewRepository,
      amends: amends(index),
    })),
    ...quietFolders(attempt).flatMap((folder) => {
      const reflog = reflogs.get(folder) ?? [];
      const here = steps.filter((step) => step.folder === folder);
      return quietCommits(attempt, here, reflog).map((entry) => ({
        sha: entry.sha,
        subject: entry.subject,
        branch: branchAt(reflog, entry),
        folder,
        inNewRepository,
        amends: entry.action.startsWith("commit (amend)"),
      }));
    }),
  ];
}

/**
 * Other sessions commit in the same repository at the same time, so the time proves nothing by itself. A commit
 * must also carry the command's message, or be the only one that could be the work of a command that succeeded.
 */
function quietCommits(attempt: CommitAttempt, steps: GitStep[], reflog: ReflogEntry[]): ReflogEntry[] {
  const { from = 0, to = 0, command, output, ok, printed } = attempt;
  if (MADE_NOTHING.test(output)) return [];
  const during = reflog.filter(
    ({ time, action }) =>
      time >= from - (from % 1000) && time <= to && steps.some(({ verb }) => ACTIONS[verb]?.test(action)),
  );
  const named = during.filter(({ subject }) => isQuotedIn(command, subject));
  const isUnnamed = steps.some(({ verb }) => verb !== "commit") || !LITERAL_MESSAGE.test(command);
  const succeeded = ok && steps.every(({ decidesStatus }) => decidesStatus);
  const own = named.length > 0 ? named : isUnnamed && succeeded ? during : [];
  // A command that failed may have failed before its commit, unless it went on to show it.
  const proven = own.filter(({ sha }) => ok || output.includes(sha.slice(0, 7)));
  return own.length > steps.length
    ? []
    : proven.filter(({ sha }) => !printed.some((one) => isSameCommit(one.sha, sha)));
}

/** Whether a subject is a whole argument of a command, or the whole first line of one. */
function isQuotedIn(command: string, subject: string): boolean {
  const plain = (text: string): string => text.replace(/'\\''/g, "'").replaceAll("\\", "");
  const [text, wanted] = [plain(command), plain(subject)];
  const forms = [`'${wanted}'`, `"${wanted}"`, `'${wanted}\n`, `"${wanted}\n`, `\n${wanted}\n`];
  const bare = /(?:\s-[a-z]*m +|--message[= ])([^\s'";&|]+)/g;
  return (
    forms.some((form) => text.includes(form)) || [...text.matchAll(bare)].some(([, word]) => word === wanted)
  );
}

function branchAt(reflog: ReflogEntry[], entry: ReflogEntry): string | undefined {
  const moved = (one: ReflogEntry): string | undefined =>
    /^checkout: moving from \S+ to (\S+)$/.exec(one.action)?.[1];
  const branch = reflog.slice(0, reflog.indexOf(entry)).map(moved).findLast(Boolean);
  return branch === undefined || /^[0-9a-f]{7,40}$|[~^]|^(?:origin|refs)\//.test(branch) ? undefined : branch;
}

/** Those of `commits`, which run from old to new, that a later one has amended. */
export function amendedAmong<One extends MadeCommit>(commits: One[]): One[] {
  return commits.flatMap(({ amends, folder, branch }, at) => {
    const before = amends ? commits.slice(0, at).findLast((one) => one.folder === folder) : undefined;
    return before && before.branch === branch ? before : [];
  });
}

/** git lengthens a short hash as a repository grows. */
export function isSameCommit(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}
