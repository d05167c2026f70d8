import { folderAfterCd, type ShellCommand } from "./shell.ts";

/** A step that can make a commit. */
export interface GitStep extends Omit<ShellCommand, "words"> {
  verb: string;
  amends: boolean;
}

export interface PrintedCommit {
  sha: string;
  branch?: string;
  subject: string;
}

const VERBS = ["commit", "cherry-pick", "revert", "rebase", "merge", "am"];
const MAX_STEPS = 50;

/** A cheap test that spares most commands the parsing. */
export const MAY_COMMIT = new RegExp(`\\b(?:${VERBS.join("|")})\\b`);

export function gitSteps(steps: ShellCommand[]): GitStep[] {
  return steps
    .flatMap(({ words: [program, ...args], ...step }): GitStep[] => {
      let [folder, at] = [step.folder, 0];
      for (; args[at]?.startsWith("-"); at += /^-[Cc]$/.test(args[at] ?? "") ? 2 : 1) {
        if (args[at] === "-C") folder = folderAfterCd(folder, args[at + 1] ?? "");
      }
      const verb = args[at] ?? "";
      return program === "git" && VERBS.includes(verb) && !args.includes("--dry-run")
        ? [{ ...step, folder, verb, amends: args.includes("--amend") }]
        : [];
    })
    .slice(0, MAX_STEPS);
}

/** Only the line that git prints for a new commit, so that a log adds nothing. */
export function printedCommits(output: string): PrintedCommit[] {
  return [...output.matchAll(/^\[([^\]\n]{1,300}) ([0-9a-f]{7,40})\] (.{0,5000})/gm)].map(
    ([, head = "", sha = "", subject = ""]) => ({
      sha,
      branch: /^(\S+)(?: \([^)]*\))?$/.exec(head)?.[1],
      subject,
    }),
  );
}
