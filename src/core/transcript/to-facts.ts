import { quoteBareReferences } from "../check/references.ts";
import type { JsonObject } from "../json/value.ts";
import { parseRemoteUrl } from "../ledger/repo-name.ts";
import { dayOf, utc } from "../record/dates.ts";
import { cleanId, isSessionId } from "../record/id.ts";
import type { MadeCommit, Trace } from "./harness.ts";
import { lastSegment } from "./paths.ts";
import { deriveTitle } from "./title.ts";

const MAX_PULL_REQUESTS = 500;
const MAX_LABEL = 4096;

/** What this machine knows of a folder that the session used. */
export interface Checkout {
  root: string;
  remoteUrl?: string;
}

interface Surroundings {
  path?: string;
  subagents: Trace[];
  checkouts: Map<string, Checkout | undefined>;
}

/** The record fields that a transcript proves. Subagents add their work, and nothing else. */
export function toFacts(trace: Trace, { path, subagents, checkouts }: Surroundings): JsonObject {
  const all = [trace, ...subagents];
  const checkout = checkouts.get(trace.cwd ?? "");
  const repo = parseRemoteUrl(trace.remoteUrl ?? checkout?.remoteUrl ?? "")?.repo;
  const repoOf = ({ folder = "" }: MadeCommit): string | undefined => {
    const own = checkouts.get(folder);
    if (own && own.root !== checkout?.root) return parseRemoteUrl(own.remoteUrl ?? "")?.repo;
    return own || (trace.cwd && `${folder}/`.startsWith(`${trace.cwd}/`)) ? repo : undefined;
  };
  const commits = all
    .flatMap((one) => one.commits)
    .map((commit) => [repoOf(commit), commit.sha].filter(Boolean).join("@"));
  const pullRequests = [...new Set(all.flatMap((one) => [...one.pullRequests]))].slice(0, MAX_PULL_REQUESTS);
  const cwd = label(trace.cwd);
  return {
    harness: trace.harness,
    ...titleOf(trace),
    source: /^[a-z][\w.-]{0,40}$/i.test(trace.source ?? "")
      ? quoteBareReferences(trace.source ?? "")
      : undefined,
    project: cwd && lastSegment(checkout?.root ?? cwd),
    claude_session_name: label(trace.name),
    date: trace.firstTime === undefined ? undefined : dayOf(trace.firstTime),
    started_at: trace.firstTime === undefined ? undefined : utc(trace.firstTime),
    last_activity_at: trace.lastTime === undefined ? undefined : utc(trace.lastTime),
    cwd,
    repo,
    branch: label(trace.branch),
    derived_from: isSessionId(trace.derivedFrom, trace.harness) ? cleanId(trace.derivedFrom) : undefined,
    transcript: trace.subagentOnly || !path ? undefined : { path },
    files_touched: [...new Set(all.flatMap((one) => [...one.files]))].sort(),
    commits: [...new Set(commits)],
    related: pullRequests.length > 0 ? { issues: pullRequests } : undefined,
  };
}

function label(text: string | undefined): string | undefined {
  return text !== undefined && text.length <= MAX_LABEL ? text : undefined;
}

function titleOf({ titles }: Trace): JsonObject {
  const source = (["custom", "generated", "prompt"] as const).find((kind) => titles[kind]?.trim());
  return source ? { title: deriveTitle(titles[source] ?? ""), title_source: source } : {};
}
