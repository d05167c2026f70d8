import { LedgerError } from "../../core/base/errors.ts";
import { type Finding, isError } from "../../core/base/finding.ts";
import { ruleFilesOf } from "../../core/ledger/policy.ts";
import { POLICY_FILE } from "../../core/record/format/layout.ts";
import { toFindings } from "../../core/text/findings/to-findings.ts";
import type { Host } from "../../io/base/host.ts";
import { type Client, connect, ForgeError, newPace } from "../../io/forge/client.ts";
import { describeRepo } from "../../io/forge/issues.ts";
import { type Ledger, openLedger, requireFolder } from "../ledger/ledger.ts";
import { defaultRulebook, type Rulebook, rulebookInGit, rulebookOnDisk } from "../ledger/rulebook.ts";
import { useCase } from "../ledger/use-case.ts";
import { checkWorkFiles, withWorkDuplicates } from "../ledger/work-files.ts";
import {
  type Checkout,
  type LedgerAtCommit,
  ledgerAtCommit,
  ledgerTree,
  openCheckout,
  pullRequestBase,
  removalsSince,
  withWordsWithheld,
} from "./checkout.ts";
import { isOpenToAll, publicLedgerFailure, stopMachinesQuoting } from "./public-ledger.ts";
import { auditsNow, type EarlierLedgers, isComment, publish } from "./publish.ts";
import { buildReview, postReview } from "./review-pull-request.ts";
import { type ActionReport, type ActionRequest, actionRequest, type Run } from "./run.ts";

/** The ledger as a runner has checked it out. A runner ends whatever a step leaves running, so no delivery is left to the background. */
export function openRunnersLedger(host: Host, root: string, { token, server }: ActionRequest): Ledger {
  // git sends this token to the runner's own forge, and to no other.
  const variables = {
    ...host.variables,
    SESSLEDGER_TOKEN: undefined,
    GH_TOKEN: token,
    GITHUB_SERVER_URL: server,
  };
  return openLedger({ ...host, variables }, { root, delivery: "manual" });
}

export const runAction = useCase(actionRequest, async (ledger, request) => {
  requireFolder(ledger.root);
  const checkout = await openCheckout(ledger, `${request.server}/${request.repo}.git`);
  return checkAndPublish(ledger, checkout, request).finally(() => checkout?.repo.close());
});

async function checkAndPublish(
  { host, root }: Ledger,
  checkout: Checkout | undefined,
  request: ActionRequest,
): Promise<ActionReport> {
  const { server, repo, event } = request;
  const forgeHost = new URL(server).host;
  const onDisk = await rulebookOrFindings(root, forgeHost);
  const base = checkout && event.pullRequest && (await pullRequestBase(checkout, event.pullRequest));
  let { book } = onDisk;
  if (event.pullRequest) {
    book = await (base
      ? rulebookInGit(checkout.repo, [await ledgerTree(checkout, base.rules)], forgeHost)
      : defaultRulebook(forgeHost));
  }

  const pace = newPace();
  const site = {
    server,
    repo,
    ref: event.pullRequest?.head ?? event.branch ?? checkout?.head ?? "HEAD",
    prefix: checkout?.prefix ?? "",
  };
  const client = connect(host, request.apiUrl, request.token, pace);
  const { known, refusal } = await withRepository(client, request);
  const withholdsWords = known.event.isPrivate !== true && !book.policy.public;
  const alone = withWordsWithheld(checkWorkFiles(root, book), withholdsWords);
  const run: Run = {
    host,
    root,
    site,
    checkout,
    book,
    withholdsWords,
    alone,
    files: withWorkDuplicates(root, alone),
    client,
    pace,
    dryRun: request.dryRun,
    warnings: [],
  };
  if (!event.pullRequest) return handleBranchEvent(run, known, onDisk.findings, refusal);

  if (!base) {
    run.warnings.push(
      "The base commit could not be fetched, so every file counts as changed and the default policy applies.",
    );
  }
  const start = await ledgerAtCommit(run, base?.start);
  const review = await buildReview(run, start, onDisk.findings);
  const body = await postReview(
    { ...run, dryRun: run.dryRun || request.mode !== "auto" },
    event.pullRequest.number,
    review,
  );
  const { findings, inherited } = review;
  // By the policy that the pull request proposes, or else the one that applies the remedy could never pass.
  const proposed = { ...run, book: onDisk.book };
  const failure = isOpenToAll(proposed, known)
    ? publicLedgerFailure(proposed, (path) => start?.changed.has(path) ?? true)
    : undefined;
  return { site, records: alone.length, findings, inherited, review: body, warnings: run.warnings, failure };
}

/** A scheduled run's event does not describe the repository, so the forge is asked. */
async function withRepository(
  client: Client,
  request: ActionRequest,
): Promise<{ known: ActionRequest; refusal?: ForgeError }> {
  const { event, token, repo } = request;
  if (event.defaultBranch !== undefined && event.isPrivate !== undefined) return { known: request };
  try {
    if (token === "") throw new ForgeError("the input token is empty", 401);
    const asked = await describeRepo(client, repo);
    const { defaultBranch = asked.default_branch, isPrivate = asked.private } = event;
    return { known: { ...request, event: { ...event, defaultBranch, isPrivate } } };
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return { known: request, refusal: error };
  }
}

async function rulebookOrFindings(
  root: string,
  forgeHost: string,
): Promise<{ book: Rulebook; findings: Finding[] }> {
  try {
    const book = await rulebookOnDisk(root, forgeHost);
    return { book, findings: await book.warnings() };
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    const { findings, message, hint } = error;
    return {
      book: await defaultRulebook(forgeHost),
      findings:
        findings.length > 0 ? findings : toFindings(POLICY_FILE, "", [{ rule: "settings", message, hint }]),
    };
  }
}

/** A push, a comment or a scheduled run. Under a broken policy nothing is posted, since nobody knows what it allows. */
async function handleBranchEvent(
  run: Run,
  request: ActionRequest,
  policyFindings: Finding[],
  /** Why the forge did not say whether the repository is private. */
  refusal?: ForgeError,
): Promise<ActionReport> {
  const { checkout, site, warnings } = run;
  const { mode, event } = request;
  const report: ActionReport = { site, records: 0, findings: [], inherited: [], warnings };
  const past: EarlierLedgers = { beforePush: await ledgerAtCommit(run, event.before) };
  if (!past.beforePush && /[^0]/.test(event.before ?? "")) {
    warnings.push(
      "The commit before this push cannot be fetched, so a record that it removed may go unnoticed.",
    );
  }
  const mayWrite = !policyFindings.some(isError) && mode !== "check";
  const isPublic = isOpenToAll(run, request);
  const isOnDefaultBranch = event.name === "schedule" || event.branch === event.defaultBranch;
  const policyNews =
    isPublic && mayWrite && isOnDefaultBranch && !run.dryRun
      ? await stopMachinesQuoting(run, request.pushToken || request.token)
      : undefined;
  try {
    if (mayWrite && refusal) throw refusal;
    if (mayWrite) await publish(run, request, report, past);
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    if (error.throttled || !auditsNow(request)) {
      warnings.push(`The forge refused (${error.message}). The next run makes up what is owed.`);
    } else {
      report.failure = `The audit issue could not be written (${error.message}). The job needs "issues: write", and the repository needs issues turned on.`;
    }
  }

  const isJudged = judgedPaths(run, request, past.beforePush);
  // Anyone can comment in a public repository, so a comment's run fails only when it has news.
  const exposure =
    isPublic && (policyNews || !isComment(request))
      ? publicLedgerFailure(run, policyNews ? () => true : isJudged, policyNews)
      : undefined;
  if (exposure) report.failure = [exposure, report.failure].filter(Boolean).join(" ");
  const findings = [...policyFindings, ...run.files.flatMap((file) => file.findings)];
  // The run that should have seen a removal may have been cancelled, so both earlier commits are compared.
  const earlier = [...new Set([past.beforePush, past.atState])].filter((one) => one !== undefined);
  const removals = checkout ? await removalsSince(checkout, earlier, run.files, event.messages) : [];
  return {
    ...report,
    records: run.alone.length,
    findings: [...findings.filter((finding) => isJudged(finding.file) || !isError(finding)), ...removals],
    inherited: findings.filter((finding) => !isJudged(finding.file) && isError(finding)),
  };
}

/** The files whose errors fail this run, which sends a mail: those that a push changed, none for a comment, all for the daily run. */
function judgedPaths(
  { book }: Run,
  request: ActionRequest,
  beforePush: LedgerAtCommit | undefined,
): (path: string) => boolean {
  if (request.mode === "check") return () => true;
  if (isComment(request)) return () => false;
  const changed = beforePush?.changed;
  if (!changed || ruleFilesOf(book.policy).some((path) => changed.has(path))) return () => true;
  return (path) => changed.has(path);
}
