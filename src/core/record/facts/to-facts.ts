import { utc } from "../../base/dates.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { isBelow, lastSegment } from "../../base/paths.ts";
import type { Trace } from "../../harness/conversation/trace.ts";
import { issueKey, quoteBareReferences } from "../../text/references/references.ts";
import { isRepoName, repoOfRemote } from "../../text/references/repo-name.ts";
import { cleanId, isSessionId } from "../id.ts";
import { isSameCommit, type MadeCommit } from "./commits.ts";
import { type Presence, recapOf } from "./recap.ts";
import { deriveTitle } from "./title.ts";

const MAX_LISTED = 500;
const MAX_LABEL = 4096;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\//;

/** What this machine knows of a folder that the session used. */
export interface Checkout {
  root: string;
  /** The same for every work tree of a repository. */
  project: string;
  remoteUrl?: string;
  /** With several, as in a fork, a number alone may mean an issue of any. */
  hasOneRemote?: boolean;
}

/** What the work repositories that are at hand add to a conversation. */
export interface FromGit {
  checkouts: Map<string, Checkout | undefined>;
  /** Each commit with the absolute paths of its files. */
  commits: (MadeCommit & { files?: string[]; bySubagent?: boolean })[];
}

interface TraceContext extends FromGit {
  path?: string;
  subagents: Trace[];
  presence?: Presence;
}

/** The record fields that a transcript proves. Subagents add their work, and nothing else. */
export function toFacts(
  trace: Trace,
  { path, subagents, checkouts, commits, presence }: TraceContext,
): JsonObject {
  const all = [trace, ...subagents];
  const start = trace.projectFolder ?? trace.cwd;
  const checkout = checkouts.get(trace.cwd ?? "") ?? checkouts.get(start ?? "");
  const repo = repoOfRemote(trace.remoteUrl ?? checkout?.remoteUrl ?? "");
  const isOwn = ({ folder }: MadeCommit): boolean => {
    const other = checkouts.get(folder ?? "");
    return other ? other.project === checkout?.project : Boolean(folder && start && isBelow(start, folder));
  };
  const remoteOf = ({ folder = "" }: MadeCommit): string | undefined => checkouts.get(folder)?.remoteUrl;
  // An agent tries things out in repositories that it throws away.
  const isScratch = (commit: MadeCommit): boolean =>
    !isOwn(commit) &&
    !remoteOf(commit) &&
    (commit.folder ? TEMPORARY.test(commit.folder) : commit.inNewRepository);
  const made = commits
    .filter((commit, index) => commits.findIndex(({ sha }) => isSameCommit(sha, commit.sha)) === index)
    .filter((commit) => !isScratch(commit));
  const named = made.map((commit) => ({
    ...commit,
    commit: [isOwn(commit) ? repo : repoOfRemote(remoteOf(commit) ?? ""), commit.sha]
      .filter(Boolean)
      .join("@"),
  }));
  const [issues, packages] = [issuesOf(trace, subagents, checkouts), packagesOf(all)];
  // A subagent often works on a branch of its own, which says nothing of where the session stands.
  const committedOn = made
    .filter((commit) => isOwn(commit) && !commit.bySubagent)
    .flatMap(({ branch }) => branch ?? []);
  const branches = [...trace.branches, ...committedOn];
  const cwd = label(trace.cwd);
  return {
    harness: trace.harness,
    ...titleOf(trace),
    source: /^[a-z][\w.-]{0,40}$/i.test(trace.source ?? "")
      ? quoteBareReferences(trace.source ?? "")
      : undefined,
    project: cwd && lastSegment(checkout?.project ?? start ?? cwd),
    claude_session_name: label(trace.name),
    started_at: trace.firstTime === undefined ? undefined : utc(trace.firstTime),
    last_activity_at: trace.lastTime === undefined ? undefined : utc(trace.lastTime),
    cwd,
    repo,
    branch: label(committedOn.at(-1) ?? branches[0]),
    branches_seen: branches.length > 1 ? branches : undefined,
    derived_from: isSessionId(trace.derivedFrom, trace.harness) ? cleanId(trace.derivedFrom) : undefined,
    transcript: trace.subagentOnly || !path ? undefined : { path },
    files_touched: [
      ...new Set([...all.flatMap((one) => [...one.files]), ...made.flatMap(({ files = [] }) => files)]),
    ].sort(),
    commits: named.map(({ commit }) => commit),
    related: issues.length > 0 ? { issues } : undefined,
    published: packages.length > 0 ? { packages } : undefined,
    recap: trace.subagentOnly ? undefined : recapOf(trace, { subagents, commits: named, presence }),
  };
}

function issuesOf(trace: Trace, subagents: Trace[], checkouts: FromGit["checkouts"]): string[] {
  const touched = [trace, ...subagents]
    .flatMap(({ issues }) => issues)
    .map(({ repo, number, folder = "" }) => {
      const { hasOneRemote, remoteUrl = "" } = checkouts.get(folder) ?? {};
      return `${repo ?? (hasOneRemote ? repoOfRemote(remoteUrl) : undefined)}#${number}`;
    });
  const valid = [...touched, ...trace.story.issues].filter((name) =>
    isRepoName(/^(.*)#[1-9]\d{0,14}$/.exec(name)?.[1]),
  );
  return [...new Map(valid.map((name) => [issueKey(name), name])).values()].slice(0, MAX_LISTED);
}

function packagesOf(traces: Trace[]): JsonObject[] {
  // The reference rule reads these names, and would take `gh-1` in one for an issue.
  const all = traces
    .flatMap(({ published }) => published)
    .map((one) => ({
      ...one,
      name: quoteBareReferences(one.name.slice(0, 214)),
      version: quoteBareReferences(one.version.slice(0, 100)),
    }));
  // Python's files spell a name with underscores, and its index with hyphens.
  const keyed = all.map(
    (one) => [Object.values(one).join(" ").replaceAll("_", "-").toLowerCase(), one] as const,
  );
  return [...new Map(keyed).values()].slice(0, MAX_LISTED);
}

function label(text: string | undefined): string | undefined {
  return text !== undefined && text.length <= MAX_LABEL ? text : undefined;
}

function titleOf({ titles: { custom, generated, prompt, inherited } }: Trace): JsonObject {
  const [source, text] =
    Object.entries({ custom, generated, prompt: prompt ?? inherited }).find(([, one]) => one?.trim()) ?? [];
  return text ? { title: deriveTitle(text), title_source: source } : {};
}
