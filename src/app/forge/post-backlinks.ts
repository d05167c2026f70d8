import { keepTest } from "../../core/forge/backlinks/entries.ts";
import { ADVICE, type LinkOutcome } from "../../core/forge/backlinks/outcome.ts";
import {
  changedIssues,
  compactState,
  FAULTS,
  type Fault,
  isSameState,
  type LinkState,
  stillOwed,
} from "../../core/forge/backlinks/owed.ts";
import { isValid } from "../../core/ledger/check/check-file.ts";
import { allowedGlobs, allowTest, howToAllow, mentionsIn, repoOfIssue } from "../../core/ledger/mentions.ts";
import { ruleFilesOf } from "../../core/ledger/policy.ts";
import { ForgeError } from "../../io/forge/client.ts";
import type { LedgerAtCommit } from "./checkout.ts";
import { type Linking, linkIssue, publicRepositories } from "./link-issue.ts";
import type { Run } from "./run.ts";
import { filesAt } from "./run-files.ts";

/** An issue takes three or four requests, and a workflow's token has 1,000 an hour and 500 new comments. */
const MAX_ISSUES_A_RUN = 200;
/** A run for a push retries blocked issues only until it has made this many requests, so that it stays cheap. */
const RETRY_WITHIN_REQUESTS = 7;

interface LinkRequest {
  tokens: Map<string, string>;
  ledgerIsPrivate: boolean;
  runId: number;
  state: LinkState | undefined;
  /** The ledger at the state's commit, and before this push, where git could supply them. */
  atState?: LedgerAtCommit;
  beforePush?: LedgerAtCommit;
  /** A scheduled run tries every refused issue again. */
  retryAll: boolean;
}

/** Works out what is owed from the ledger's state, never from the event alone, and posts as much as GitHub allows. */
export async function postBacklinks(
  run: Run,
  request: LinkRequest,
): Promise<{ outcomes: LinkOutcome[]; state: LinkState | undefined }> {
  const globs = allowedGlobs(run.book.policy, run.site.repo) ?? [];
  const moved = { ...request.state?.moved };
  const mentions = mentionsIn(run.files, run.book.policy, moved);
  const linking: Linking = {
    ...request,
    run,
    allows: allowTest(globs),
    mentions,
    moved,
    keeps: keepTest(run.site, run.files),
    kept: new Set(request.state?.kept),
    clients: new Map(),
    privacy: new Map(),
  };
  // Nothing in the ledger changes when a repository turns public, so the daily run asks.
  const knownPublic = request.state?.publicRepos ?? [];
  const nowPublic = request.retryAll ? await publicRepositories(linking, knownPublic) : knownPublic;
  const turnedPublic = nowPublic.filter((repo) => !knownPublic.includes(repo));
  const toTrim = [...mentions.keys()].filter((issue) => turnedPublic.includes(repoOfIssue(issue)));
  const due = [...new Set([...toTrim, ...dueIssues(linking, request)])].filter(linking.allows);
  const blocked = new Map(
    request.state?.blocked.filter(([issue]) => linking.allows(issue) && !due.includes(issue)),
  );
  const results = await linkIssues(linking, due, blocked, request.retryAll);

  const isFault = (result: string): result is Fault => FAULTS.some((fault) => fault === result);
  const untried = [...blocked].filter(([issue]) => !results.has(issue));
  const faults = [...results].flatMap(([issue, result]): [string, Fault][] =>
    isFault(result) ? [[issue, result]] : [],
  );
  const owed = [
    ...due.filter((issue) => !results.has(issue)),
    ...faults.filter(([, fault]) => fault === "failed").map(([issue]) => issue),
  ];
  // An issue that no record mentions any more, and that still refuses, is dropped from the state.
  const stillBlocked = [...untried, ...faults].filter(
    ([issue, fault]) => fault !== "failed" && linking.mentions.has(issue),
  );

  const name = (issue: string): string => mentions.get(issue)?.issue ?? issue;
  const outcomes: LinkOutcome[] = [
    ...[...results, ...untried].map(([issue, result]) => ({
      issue: name(issue),
      result,
      advice: isFault(result) ? ADVICE[result] : undefined,
    })),
    ...due
      .filter((issue) => !results.has(issue))
      .map((issue) => ({ issue: name(issue), result: "owed" as const })),
    ...Object.entries(moved)
      .filter(([from]) => !request.state?.moved[from])
      .map(([from, to]) => ({
        issue: name(from),
        result: "moved" as const,
        advice: `has moved to ${to}, which got the comment. Write the new reference.`,
      })),
    ...[...mentions]
      .filter(([issue]) => !linking.allows(issue))
      .map(([, { issue }]) => ({
        issue,
        result: "skipped" as const,
        advice: `is in a repository that may not get back-links. ${howToAllow(globs, repoOfIssue(issue))}`,
      })),
  ];
  const head = run.checkout?.head;
  const isWorthKeeping = head !== undefined && (request.state !== undefined || due.length > 0);
  if (!isWorthKeeping) return { outcomes, state: request.state };
  const kept = linking.kept.size > 0 ? [...linking.kept].sort() : undefined;
  const state = compactState(
    {
      commit: head,
      run: request.runId,
      owed,
      blocked: stillBlocked,
      moved,
      kept,
      withheld: run.withholdsWords || undefined,
      publicRepos: nowPublic.length > 0 ? nowPublic : undefined,
    },
    linking.mentions,
  );
  return { outcomes, state: request.state && isSameState(state, request.state) ? request.state : state };
}

/** This push's changes first, then those of runs that never finished, then what earlier runs left. */
function dueIssues({ run, mentions, moved }: Linking, { state, atState, beforePush }: LinkRequest): string[] {
  const changedSince = (earlier: LedgerAtCommit | undefined): string[] => {
    if (!earlier) return [];
    return changedIssues(run.site, mentionsIn(filesAt(run, earlier), run.book.policy, moved), mentions);
  };
  const rulesChanged = ruleFilesOf(run.book.policy).some((path) => atState?.changed.has(path));
  // Nothing tells which issues an invalid record named, once it is mended or removed, but the list of them.
  const invalidChanged = (earlier: LedgerAtCommit): boolean =>
    filesAt(run, earlier).some((file) => earlier.changed.has(file.path) && !isValid(file));
  const kept = state?.kept && (!atState || rulesChanged || invalidChanged(atState)) ? state.kept : [];
  const wordsChanged = state !== undefined && Boolean(state.withheld) !== run.withholdsWords;
  const everything = !atState || rulesChanged || wordsChanged ? [...mentions.keys()].sort() : [];
  return [
    ...new Set([
      ...changedSince(atState ?? beforePush),
      ...(state ? stillOwed(state, mentions) : []),
      ...kept,
      ...everything,
    ]),
  ];
}

async function linkIssues(
  linking: Linking,
  due: string[],
  blocked: Map<string, Fault>,
  retryAll: boolean,
): Promise<Map<string, LinkOutcome["result"]>> {
  const results = new Map<string, LinkOutcome["result"]>();
  const { pace, warnings } = linking.run;
  let somethingWasMended = false;
  let failuresInARow = 0;
  try {
    for (const issue of [...due, ...blocked.keys()].slice(0, MAX_ISSUES_A_RUN)) {
      const tokenArrived = blocked.get(issue) === "no-token" && linking.tokens.has("");
      if (
        blocked.has(issue) &&
        !retryAll &&
        !somethingWasMended &&
        !tokenArrived &&
        pace.requests > RETRY_WITHIN_REQUESTS
      ) {
        continue;
      }
      const result = await linkIssue(linking, issue);
      results.set(issue, result);
      somethingWasMended ||= blocked.has(issue) && ["created", "updated"].includes(result);
      // The forge itself is down. The rest stay owed.
      failuresInARow = result === "failed" ? failuresInARow + 1 : 0;
      if (failuresInARow === 5) break;
    }
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    warnings.push("GitHub is throttling this token. The next run posts the remaining back-links.");
  }
  return results;
}
