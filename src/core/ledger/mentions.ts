import { once } from "../base/once.ts";
import { POLICY_FILE } from "../record/format/layout.ts";
import { issueKey } from "../text/references/references.ts";
import { type CheckedFile, isValid, type ValidFile } from "./check/check-file.ts";
import { MAX_BACKLINKS } from "./check/reference-rule.ts";
import { globMatcher, type Policy } from "./policy.ts";

export interface Mention {
  issue: string;
  /** The keys by which records name it. There are several once it has moved. */
  keys: string[];
  sessions: ValidFile[];
}

/** The issues that valid records mention, by key. `moved` maps an issue's old key to where it lives now. */
export function mentionsIn(
  files: CheckedFile[],
  policy: Policy,
  moved: Record<string, string> = {},
): Map<string, Mention> {
  const mentions = new Map<string, Mention>();
  const anyMoved = Object.keys(moved).length > 0;
  for (const file of files.filter(isValid)) {
    if (file.imported && !policy.backlinks.imported) continue;
    for (const written of file.issues.slice(0, MAX_BACKLINKS)) {
      const issue = (anyMoved && moved[issueKey(written)]) || written;
      const mention = mentions.get(issueKey(issue)) ?? { issue, keys: [], sessions: [] };
      mentions.set(issueKey(issue), mention);
      if (!mention.keys.includes(issueKey(written))) mention.keys.push(issueKey(written));
      if (mention.sessions.at(-1) !== file) mention.sessions.push(file);
    }
  }
  return mentions;
}

export function repoOfIssue(issue: string): string {
  return issue.slice(0, issue.lastIndexOf("#"));
}

export function ownerOf(repoOrIssue: string): string {
  return repoOrIssue.slice(0, repoOrIssue.indexOf("/"));
}

/** By default only the ledger owner's repositories, since a session may have worked in a stranger's. */
export function allowedGlobs({ backlinks }: Policy, ledgerRepo: string | undefined): string[] | undefined {
  return backlinks.repos ?? (ledgerRepo === undefined ? undefined : [`${ownerOf(ledgerRepo)}/*`]);
}

export function allowTest(globs: string[]): (issue: string) => boolean {
  const matches = globMatcher(
    globs.map((glob) => (glob === "*" ? "*/*" : glob)),
    { nocase: true },
  );
  const known = new Map<string, boolean>();
  return (issue) => {
    const repo = repoOfIssue(issue);
    return once(known, repo, () => matches(repo));
  };
}

export function howToAllow(globs: string[], repo: string): string {
  const repos = [...globs.filter((glob) => glob.toLowerCase() !== `!${repo.toLowerCase()}`), repo];
  return `To allow it, put "backlinks": { "repos": ${JSON.stringify(repos)} } in ${POLICY_FILE}.`;
}

export interface Preview {
  issue: string;
  sessions: string[];
  /** Null while the ledger has neither an owner nor a list of repositories. */
  allowed: boolean | null;
}

export function previewBacklinks(
  files: CheckedFile[],
  policy: Policy,
  ledgerRepo: string | undefined,
): Preview[] {
  const globs = allowedGlobs(policy, ledgerRepo);
  const allows = globs && allowTest(globs);
  return [...mentionsIn(files, policy).values()].map(({ issue, sessions }) => ({
    issue,
    sessions: sessions.map(({ id }) => id),
    allowed: allows?.(issue) ?? null,
  }));
}
