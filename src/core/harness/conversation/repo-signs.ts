// What a session's own commands say of the repository that it works in, for when its folder has gone.

import { isRepoName, repoOfRemote } from "../../text/references/repo-name.ts";
import type { ShellCommand } from "./shell.ts";

/**
 * From the surest to the weakest. A plain `git push` may go to a fork, a fork keeps its upstream's module name, and
 * `gh api` may ask about a dependency.
 */
const SOURCES = ["origin", "pull-request", "remote", "module", "api"] as const;

export interface RepoSign {
  repo: string;
  source: (typeof SOURCES)[number];
  /** Where the command ran. Absent for what the harness itself has noted. */
  folder?: string;
}

/** A cheap test that spares most commands the parsing. */
export const MAY_NAME_REPO = /\b(?:push|pull|fetch|remote|gh)\b/;
const MAX_OUTPUT = 20_000;

/** How `go test` reports a package, whatever script ran it. A Go module is named after its repository. */
const TESTED_PACKAGE = /^(?:ok|FAIL|\?) *\tgithub\.com\/([\w.-]+\/[\w.-]+)[/\t]/gm;
export const mayNameModule = (output: string): boolean => output.includes("\tgithub.com/");

export function repoSignsIn(steps: ShellCommand[], whole: string): RepoSign[] {
  const output = whole.slice(0, MAX_OUTPUT);
  // The output is that of all steps, so it counts only if they all speak of one repository.
  const isElsewhere = ({ words, folder }: ShellCommand): boolean =>
    /^(?:git|gh)$/.test(words[0] ?? "") &&
    (folder !== steps.at(-1)?.folder ||
      words.some((word) => /^(?:-[CR]|--repo|--git-dir|clone$|submodule$)/.test(word)));
  if (steps.some(isElsewhere)) return [];
  const isOwnModule = steps.every(({ words }) => !words.some((word) => word.includes("github.com/")));
  return steps.flatMap(({ words: [program, verb = "", ...args], folder }, at): RepoSign[] => {
    const signs = (
      source: RepoSign["source"],
      pattern: RegExp,
      text = output,
      read = repoOfRemote,
    ): RepoSign[] =>
      [...new Set(Array.from(text.matchAll(pattern), ([, found = ""]) => read(found)))].flatMap((repo) =>
        isRepoName(repo) ? { repo, source, folder } : [],
      );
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
    if (program === "gh" && verb === "api") {
      return signs("api", /\brepos\/([^/\s]+\/[^/\s]+)\/pulls\/\d/g, args.join(" "), String);
    }
    return isOwnModule && at === steps.length - 1 ? signs("module", TESTED_PACKAGE, output, String) : [];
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
