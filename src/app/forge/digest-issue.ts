import { DAY_MS } from "../../core/base/dates.ts";
import {
  DIGEST_MARKER,
  type Digest,
  digestMarker,
  renderDigest,
  weekToTell,
} from "../../core/forge/digest.ts";
import { isValid } from "../../core/ledger/check/check-file.ts";
import { sessionOfFile, summaryOfFile } from "../../core/ledger/check/from-checked.ts";
import { repoOfIssue } from "../../core/ledger/mentions.ts";
import { whatIsLeft, whyKept } from "../../core/reading/dismissal.ts";
import { buildReport } from "../../core/reading/report/build.ts";
import type { ReportPeriod } from "../../core/reading/report/model.ts";
import { chooseSessions } from "../../core/reading/report/period.ts";
import type { Session } from "../../core/record/session/session.ts";
import type { SessionSummary } from "../../core/record/session/summary.ts";
import { fileUrl } from "../../core/text/forge-markdown.ts";
import { isRepoName } from "../../core/text/references/repo-name.ts";
import { type Client, isRefusal } from "../../io/forge/client.ts";
import { createIssue, listOwnIssues, updateIssue } from "../../io/forge/issues.ts";
import { pullState } from "../../io/forge/pulls.ts";
import { ownersOf } from "../ledger/remote/owners.ts";
import { clientFor } from "./link-issue.ts";
import type { Run } from "./run.ts";

const MAX_STATES = 50;

/** Opens the issue that tells the past week, unless there is one, and closes those before it. */
export async function openDigest(
  run: Run,
  request: { tokens: Map<string, string>; ledgerIsPrivate: boolean },
): Promise<void> {
  const { client, site, book, host } = run;
  const week = weekToTell(host.now());
  if (!week || !book.policy.digest || run.dryRun) return;
  const { finished, ...sessions } = sessionsOfWeek(run, week);
  if (sessions.active.length === 0) return;
  const isThisWeeks = ({ body }: { body?: string | null }): boolean =>
    body?.startsWith(digestMarker(week)) === true;
  const recent = await listOwnIssues(client, site.repo, DIGEST_MARKER, {
    state: "all",
    since: host.now() - 3 * DAY_MS,
  });
  if (!recent.some(isThisWeeks)) {
    const rules = { now: host.now(), staleDays: book.policy.audit.stale_days };
    const report = buildReport({ period: week, rules, ...sessions });
    const refs = report.repositories.flatMap(({ pull_requests }) =>
      pull_requests.lines.flatMap(({ ref }) => ref ?? []),
    );
    const paths = new Map(run.files.map(({ id, path }) => [id, path]));
    const owners = await ownersOf(run);
    const issue = renderDigest(report, {
      owners,
      finished: finished.map(({ id }) => id),
      // A public ledger must not say what a link token sees of a private repository.
      states: await statesOf(run, refs, request.ledgerIsPrivate ? request.tokens : new Map<string, string>()),
      recordUrl: (id) => (paths.has(id) ? fileUrl(site, paths.get(id) ?? "") : undefined),
    });
    await createIssue(client, site.repo, { ...issue, assignees: owners });
  }
  for (const issue of await listOwnIssues(client, site.repo, DIGEST_MARKER, { state: "open" })) {
    if (!isThisWeeks(issue)) {
      await updateIssue(client, { repo: site.repo, number: issue.number }, { state: "closed" });
    }
  }
}

function sessionsOfWeek({ files, host }: Run, week: ReportPeriod) {
  const byId = new Map(files.filter(isValid).map((file) => [file.id, file]));
  const { active, earlier, ...others } = chooseSessions([...byId.values()].map(summaryOfFile), week);
  const whole = (some: SessionSummary[]): Session[] =>
    some.flatMap(({ id }) => byId.get(id) ?? []).map(sessionOfFile);
  const sessions = whole(active);
  const finished = sessions.filter((one) => !whyKept(one, host.now()) && !whatIsLeft(one, others.continued));
  return { ...others, active: sessions, earlier: whole(earlier), finished };
}

/** Those that a digest has listed as finished, and that still are, with nothing done since it was opened. */
export function sessionsToDismiss(run: Run, digest: Digest & { openedAt: number }): Session[] {
  return sessionsOfWeek(run, digest.week).finished.filter(
    ({ id, lastActivityAt = 0 }) => digest.listsAsFinished(id) && lastActivityAt <= digest.openedAt,
  );
}

async function statesOf(run: Run, refs: string[], tokens: Map<string, string>): Promise<Map<string, string>> {
  const [states, clients] = [new Map<string, string>(), new Map<string, Client>()];
  for (const ref of refs.slice(0, MAX_STATES)) {
    const repo = repoOfIssue(ref);
    const address = { repo, number: Number(ref.slice(repo.length + 1)) };
    try {
      if (isRepoName(repo)) {
        states.set(ref, await pullState(clientFor({ run, tokens, clients }, repo), address));
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return states;
}
