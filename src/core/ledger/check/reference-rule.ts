import type { Problem } from "../../base/finding.ts";
import { MAX_PER_RULE } from "../../base/finding.ts";
import {
  asList,
  asObject,
  forEachString,
  type JsonObject,
  mapStrings,
  type Path,
} from "../../base/json/value.ts";
import { knownRepo } from "../../record/facts/apply-facts.ts";
import {
  type BareReference,
  issueKey,
  MAY_HOLD_REFERENCE,
  qualify,
  replaceBare,
  scanReferences,
} from "../../text/references/references.ts";
import { isRepoName } from "../../text/references/repo-name.ts";

const VERBATIM_OR_PATH = new Set<Path[number]>([
  "quote",
  "last_input",
  "cwd",
  "path",
  "related_files",
  "files_touched",
  "branch",
  "binding",
]);
// A value in `conflicts` is not what the record says, and may have come from a verbatim field.
const TOP_LEVEL_EXEMPT = new Set<Path[number] | undefined>([
  "session_id",
  "tmux_session_name",
  "claude_session_name",
  "names",
  "team",
  "host",
  "project",
  "transcript",
  "conflicts",
]);

/** One pasted list must not put a comment on every issue of a project. */
export const MAX_BACKLINKS = 50;

export function isProse(path: Path): boolean {
  // Those of a session's pull requests that are to get a back-link stand under `related` too.
  if (path[0] === "recap" && path[1] === "pull_requests") return false;
  return !TOP_LEVEL_EXEMPT.has(path[0]) && !path.some((step) => VERBATIM_OR_PATH.has(step));
}

export function readReferences(
  record: JsonObject,
  forgeHost?: string,
): { issues: string[]; problems: Problem[] } {
  const issues = new Map<string, string>();
  const problems: Problem[] = [];
  let overLimitAt: Path | undefined;
  forEachString(record, (text, path) => {
    if (!MAY_HOLD_REFERENCE.test(text) || !isProse(path)) return;
    const found = scanReferences(text, forgeHost);
    for (const issue of found.issues) if (!issues.has(issueKey(issue))) issues.set(issueKey(issue), issue);
    if (issues.size > MAX_BACKLINKS) overLimitAt ??= [...path];
    for (const bare of found.bare.slice(0, MAX_PER_RULE - problems.length)) {
      problems.push(bareProblem(bare, [...path], record));
    }
  });
  asList(asObject(record.related).issues).forEach((item, index) => {
    if (typeof item === "string" && !/#\d|gh-\d|:\/\//i.test(item)) problems.push(unlinkedProblem(index));
  });
  const named = [...issues.values()];
  if (overLimitAt) problems.push(limitProblem(named, overLimitAt));
  return { issues: named, problems };
}

function limitProblem(issues: string[], path: Path): Problem {
  return {
    rule: "many-references",
    path,
    message: `The record names ${issues.length} issues, and only the first ${MAX_BACKLINKS} get a back-link. The first without one is ${issues[MAX_BACKLINKS]}.`,
    hint: "Put the references that need no back-link in backticks.",
  };
}

function bareProblem(bare: BareReference, path: Path, record: JsonObject): Problem {
  const repo = knownRepo(record);
  const qualified = isRepoName(repo) ? qualify(bare, repo) : undefined;
  const named = isRepoName(repo) && bare.prefix === "" ? repo : "owner/repo";
  const write = qualified ? `${qualified} (--assume-repo does that)` : `${named}#${bare.number}`;
  return {
    rule: "bare-ref",
    path,
    offset: bare.offset,
    message: `${bare.text} does not say which repository it is in.`,
    hint: `Write ${write}. If it is not an issue, put it in backticks: \`${bare.text}\`.`,
  };
}

function unlinkedProblem(index: number): Problem {
  return {
    rule: "unlinked-issue",
    path: ["related", "issues", index],
    message: "This entry names no issue, so it makes no back-link.",
    hint: "Write owner/repo#n.",
  };
}

/** Reads bare references as issues of `repo`, where that is their only reading. */
export function assumeRepo(record: JsonObject, repo: unknown): JsonObject {
  if (!isRepoName(repo)) return record;
  return mapStrings(record, (text, path) =>
    isProse(path) ? replaceBare(text, (bare) => qualify(bare, repo)) : text,
  );
}
