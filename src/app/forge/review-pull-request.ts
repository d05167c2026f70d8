import { type Finding, isError } from "../../core/base/finding.ts";
import { isSensitive, REVIEW_MARKER, type Review, renderReview } from "../../core/forge/review/review.ts";
import type { SessionChange } from "../../core/forge/review/session-change.ts";
import { claimedId } from "../../core/ledger/check/check-file.ts";
import { sessionOfFile } from "../../core/ledger/check/from-checked.ts";
import { previewBacklinks } from "../../core/ledger/mentions.ts";
import { ruleFilesOf } from "../../core/ledger/policy.ts";
import { sessionOfBranch } from "../../core/ledger/review-branch.ts";
import { idKey } from "../../core/record/id.ts";
import { mentions } from "../../core/text/forge-markdown.ts";
import { ForgeError } from "../../io/forge/client.ts";
import { type IssueAddress, keepComment } from "../../io/forge/comments.ts";
import { ownPull } from "../../io/forge/pulls.ts";
import { diffTrees } from "../../io/git/trees.ts";
import { ownersOf } from "../ledger/remote/owners.ts";
import { type LedgerAtCommit, removalsSince } from "./checkout.ts";
import type { Run } from "./run.ts";

/** A fault that was on the base branch already is reported, and does not fail a change that leaves its file alone. */
export async function buildReview(
  run: Run,
  base: LedgerAtCommit | undefined,
  policyFindings: Finding[],
): Promise<Review> {
  const { checkout, files, book, site } = run;
  const isTouched = (path: string): boolean => base?.changed.has(path) ?? true;
  const touched = files.filter(({ path }) => isTouched(path));
  const removed = checkout && base ? await removalsSince(checkout, [base], files, []) : [];
  const everyChange = checkout && base ? await diffTrees(checkout.repo, base.commit, checkout.head) : [];
  const ruleFiles = ruleFilesOf(book.policy).map((path) => `${site.prefix}${path}`);
  const sensitive = everyChange
    .map(({ path }) => path)
    .filter((path) => isSensitive(path, site.prefix, ruleFiles));
  const [ownFaults, oldFaults] =
    sensitive.some((path) => ruleFiles.includes(path)) || !base
      ? [policyFindings, []]
      : [policyFindings.filter((one) => !isError(one)), policyFindings.filter(isError)];
  return {
    findings: [...ownFaults, ...touched.flatMap((file) => file.findings), ...removed],
    inherited: [
      ...oldFaults,
      ...files.filter(({ path }) => !isTouched(path)).flatMap((file) => file.findings.filter(isError)),
    ],
    sensitive,
    sessions: sessionChanges(run, base),
    backlinks: previewBacklinks(touched, book.policy, site.repo),
    rules: { now: run.host.now(), staleDays: book.policy.audit.stale_days },
  };
}

function sessionChanges({ files }: Run, base: LedgerAtCommit | undefined): SessionChange[] {
  const changes = new Map<string, SessionChange>();
  for (const file of base?.records ?? []) {
    const { id, path, record } = file;
    if (id) changes.set(idKey(id), { id, path, before: record && sessionOfFile(file) });
  }
  for (const file of files) {
    const id = claimedId(file);
    const known = changes.get(idKey(id ?? ""));
    if (id === undefined || (!known && base && !base.changed.has(file.path))) continue;
    // A file that cannot be read is among the errors, and has nothing to sum up.
    if (file.record) {
      changes.set(idKey(id), { id, path: file.path, before: known?.before, after: sessionOfFile(file) });
    } else changes.delete(idKey(id));
  }
  return [...changes.values()];
}

/** A read-only token, as a fork's pull request has, cannot comment. The job summary holds the same text. */
export async function postReview(run: Run, number: number, review: Review): Promise<string> {
  const body = renderReview(run.site, review);
  try {
    if (!run.dryRun) {
      const address = { repo: run.site.repo, number };
      const mention = await mentionOfAuthor(run, address).catch(() => "");
      await keepComment(run.client, address, REVIEW_MARKER, body + mention);
    }
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    run.warnings.push(
      `The review is in the job summary only, because the comment could not be written: ${error.message}`,
    );
  }
  return body;
}

/** A closing's description mentions the owners. It was posted with the token of one, and nobody hears their own mention. */
async function mentionOfAuthor(run: Run, address: IssueAddress): Promise<string> {
  const { branch = "", author = "" } = (await ownPull(run.client, address)) ?? {};
  if (sessionOfBranch(branch) === undefined) return "";
  const isOwner = (await ownersOf(run)).includes(author);
  return isOwner ? `\n\n${mentions([author])} This closing waits for you.` : "";
}
