import { utc } from "../../base/dates.ts";
import { groupBy } from "../../base/group.ts";
import { type JsonObject, unlessEmpty } from "../../base/json/value.ts";
import { isBelow, lastSegment, withoutWorktree } from "../../base/paths.ts";
import { repoBySigns } from "../../harness/conversation/repo-signs.ts";
import type { TouchedIssue } from "../../harness/conversation/shipped.ts";
import type { Trace } from "../../harness/conversation/trace.ts";
import { issueKey, quoteBareReferences } from "../../text/references/references.ts";
import { hostOfRemote, isRepoName, repoOfRemote } from "../../text/references/repo-name.ts";
import { cleanId, isSessionId } from "../id.ts";
import { amendedAmong, isSameCommit, type MadeCommit } from "./commits.ts";
import { type Presence, recapOf } from "./recap.ts";
import { deriveTitle, requestOf } from "./title.ts";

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
  const remoteUrl = trace.remoteUrl ?? checkout?.remoteUrl ?? "";
  const repo = repoOfRemote(remoteUrl);
  const signs = all.flatMap(({ repoSigns }) => repoSigns);
  const guessed = (checkout ?? trace.remoteUrl) || !trace.cwd ? undefined : repoBySigns(signs, trace.cwd);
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
  const amended = amendedAmong(made);
  const named = made
    .filter((commit) => !amended.includes(commit))
    .map((commit) => ({
      ...commit,
      commit: [isOwn(commit) ? repo : repoOfRemote(remoteOf(commit) ?? ""), commit.sha]
        .filter(Boolean)
        .join("@"),
    }));
  const touched = all.flatMap((one) => one.issues);
  const issues = issuesOf(touched, trace, checkouts);
  const pullRequests = pullRequestsOf(touched, ({ folder = "" }) =>
    folder === trace.cwd && guessed ? guessed : onlyRepoOf(checkouts.get(folder)),
  );
  // A subagent often works on a branch of its own, which says nothing of where the session stands.
  const committedOn = made
    .filter((commit) => isOwn(commit) && !commit.bySubagent)
    .flatMap(({ branch }) => branch ?? []);
  const branches = [...trace.branches, ...committedOn];
  const branch = label(committedOn.at(-1) ?? trace.lastEdit?.branch ?? branches[0]);
  const [cwd, packages] = [label(trace.cwd), packagesOf(all)];
  return {
    harness: trace.harness,
    ...titleOf(trace, branch, pullRequests.find(({ role }) => role === "opened")?.title),
    source: /^[a-z][\w.-]{0,40}$/i.test(trace.source ?? "")
      ? quoteBareReferences(trace.source ?? "")
      : undefined,
    project: cwd && lastSegment(checkout?.project ?? withoutWorktree(start ?? cwd)),
    claude_session_name: label(trace.name),
    started_at: trace.firstTime === undefined ? undefined : utc(trace.firstTime),
    last_activity_at: trace.lastTime === undefined ? undefined : utc(trace.lastTime),
    cwd,
    repo,
    repo_host: hostOfRemote(remoteUrl),
    guessed_repo: guessed,
    branch,
    branches_seen: branches.length > 1 ? branches : undefined,
    derived_from: isSessionId(trace.derivedFrom, trace.harness) ? cleanId(trace.derivedFrom) : undefined,
    transcript: trace.subagentOnly || !path ? undefined : { path },
    files_touched: [
      ...new Set([...all.flatMap((one) => [...one.files]), ...made.flatMap(({ files = [] }) => files)]),
    ].sort(),
    commits: named.map(({ commit }) => commit),
    amended: unlessEmpty(amended.map(({ sha }) => sha)),
    related: issues.length > 0 ? { issues } : undefined,
    published: packages.length > 0 ? { packages } : undefined,
    recap: trace.subagentOnly
      ? undefined
      : recapOf(trace, { subagents, commits: named, pullRequests, presence }),
  };
}

const onlyRepoOf = (checkout: Checkout | undefined): string | undefined =>
  checkout?.hasOneRemote ? repoOfRemote(checkout.remoteUrl ?? "") : undefined;

const isIssueName = (name: string): boolean => isRepoName(/^(.*)#[1-9]\d{0,14}$/.exec(name)?.[1]);

/** These get back-links, so no repository is guessed for them. */
function issuesOf(touched: TouchedIssue[], { story }: Trace, checkouts: FromGit["checkouts"]): string[] {
  const names = touched
    .filter(({ role }) => role !== "read")
    .map(({ repo, number, folder = "" }) => `${repo ?? onlyRepoOf(checkouts.get(folder))}#${number}`);
  const valid = [...names, ...story.issues].filter(isIssueName);
  return [...new Map(valid.map((name) => [issueKey(name), name])).values()].slice(0, MAX_LISTED);
}

/** Each once, with the largest part that the session had in it and its latest title. Those that it opened come first. */
function pullRequestsOf(touched: TouchedIssue[], repoOf: (one: TouchedIssue) => string | undefined) {
  const named = touched
    .map((one) => ({ ...one, ref: `${one.repo ?? repoOf(one)}#${one.number}` }))
    .filter(({ role, ref }) => role && isIssueName(ref));
  const titled = groupBy(named, ({ ref }) => issueKey(ref));
  const byRole = ["opened", "updated", "read"].flatMap((role) =>
    named.filter((one) => one.role === role).map(({ ref }) => ({ ref, role })),
  );
  return [...groupBy(byRole, ({ ref }) => issueKey(ref))].flatMap(([key, [first]]) =>
    first ? { ...first, title: titled.get(key)?.findLast(({ title }) => title)?.title } : [],
  );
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

/** `/review` or `/review 12` says what was done, and only its branch says to what. */
const BARE_COMMAND = /^\/[\w:-]+(?: \S+)?$/;

function titleOf({ titles }: Trace, branch: string | undefined, pullRequest: string | undefined): JsonObject {
  const { custom, generated, plan, prompt = titles.inherited } = titles;
  const asked =
    prompt && (BARE_COMMAND.test(prompt) && branch ? `${prompt} on ${branch}` : requestOf(prompt));
  const sources = [
    ["custom", custom],
    ["generated", generated],
    ["prompt", plan],
    ["pull-request", pullRequest],
    ["prompt", asked],
  ];
  const [source, text] = sources.find(([, one]) => one?.trim()) ?? [];
  return text ? { title: deriveTitle(text), title_source: source } : {};
}
