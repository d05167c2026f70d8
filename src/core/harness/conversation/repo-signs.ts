// What a session's own commands say of the repository that it works in, for when its folder has gone.

import { isRepoName, repoOfRemote } from "../../text/references/repo-name.ts";
import type { ShellCommand } from "./shell.ts";

/** From the surest to the weakest. A plain `git push` may go to a fork, and `gh api` may ask about a dependency. */
const SOURCES = ["origin", "pull-request", "remote", "api"] as const;

export interface RepoSign {
  repo: string;
  source: (typeof SOURCES)[number];
  /** Where the command ran. Absent for what the harness itself has noted. */
  folder?: string;
}

/** A cheap test that spares most commands the parsing. */
export const MAY_NAME_REPO = /\b(?:push|pull|fetch|remote|gh)\b/;
const MAX_OUTPUT = 20_000;

export function repoSignsIn(steps: ShellCommand[], whole: string): RepoSign[] {
  const output = whole.slice(0, MAX_OUTPUT);
  // The output is that of all steps, so it counts only if they all speak of one repository.
  const isElsewhere = ({ words, folder }: ShellCommand): boolean =>
    /^(?:git|gh)$/.test(words[0] ?? "") &&
    (folder !== steps.at(-1)?.folder ||
      words.some((word) => /^(?:-[CR]|--repo|--git-dir|clone$|submodule$)/.test(word)));
  if (steps.some(isElsewhere)) return [];
  return steps.flatMap(({ words: [program, verb = "", ...args], folder }): RepoSign[] => {
    const signs = (
      source: RepoSign["source"],
      pattern: RegExp,
      text = output,
      read = repoOfRemote,
    ): RepoSign[] =>
      [...text.matchAll(pattern)].flatMap(([, found = ""]) => {
        const repo = read(found);
        return isRepoName(repo) ? { repo, source, folder } : [];
      });
    const [target, ...others] = args.filter((word) => !/^[->]/.test(word));
    if (program === "git" && /^(?:push|pull|fetch)$/.test(verb) && [undefined, "origin"].includes(target)) {
      return signs(target ? "origin" : "remote", /^(?:To|From) (\S+)\r?$/gm);
    }
    if (program === "git" && verb === "remote") {
      return signs(
        "origin",
        others.includes("origin") && target === "get-url" ? /^(\S+)\r?$/gm : /^origin\t(\S+)/gm,
      );
    }
    if (program === "gh" && verb === "pr" && !others[0]?.includes("/")) {
      return signs("pull-request", /(?:^(?:url:\s+)?|"url": ?")(https?:\/\/[^\s"]+?)\/pull\/\d+(?:"|\r?$)/gm);
    }
    const isApi = program === "gh" && verb === "api";
    return isApi
      ? signs("api", /\brepos\/([^/\s]+\/[^/\s]+)\/pulls\/\d/g, args.join(" "), (name) => name)
      : [];
  });
}

/** The repository that the surest of the signs from `folder` agree on. In doubt there is none. */
export function repoBySigns(signs: RepoSign[], folder: string): string | undefined {
  const names = folder.toLowerCase().split(/[/\\]/);
  const own = signs.filter(
    (sign) =>
      (sign.folder ?? folder) === folder &&
      (sign.source !== "api" || names.includes(sign.repo.toLowerCase().split("/")[1] ?? "")),
  );
  const surest = SOURCES.map((source) => own.filter((sign) => sign.source === source)).find(
    ([first]) => first,
  );
  return new Set(surest?.map(({ repo }) => repo.toLowerCase())).size === 1 ? surest?.[0]?.repo : undefined;
}
