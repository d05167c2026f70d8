import { DIGEST_MARKER } from "../../core/forge/digest.ts";
import { withinAllowancePosted } from "../../core/forge/session-lines.ts";
import { NEWS_MARKER, withoutTitlesOf } from "../../core/forge/tracking-issue.ts";
import { type CheckedFile, claimedId } from "../../core/ledger/check/check-file.ts";
import { sessionOfFile } from "../../core/ledger/check/from-checked.ts";
import { withoutQuotesOf } from "../../core/questions/comments/our-text.ts";
import { OWN_POST } from "../../core/questions/comments/receipt.ts";
import type { QuestionIssue } from "../../core/questions/plan-issues.ts";
import {
  emptiedComment,
  emptiedIssue,
  sessionPartIn,
  sessionPartOf,
  WHY_EMPTIED,
} from "../../core/questions/question-issue.ts";
import { WAIT_MARKER } from "../../core/questions/waits/wait-text.ts";
import { POLICY_FILE } from "../../core/record/format/layout.ts";
import { idKey } from "../../core/record/id.ts";
import { isWithoutWords, REMOVED_FOLDER } from "../../core/record/removal.ts";
import { forwardedWaits } from "../../core/record/session/question.ts";
import { isRefusal } from "../../io/forge/client.ts";
import { isOurs, putComment } from "../../io/forge/comments.ts";
import { listOwnIssues, updateIssue } from "../../io/forge/issues.ts";
import { commentsOn } from "../../io/forge/repo-comments.ts";
import { toQuestionIssue } from "./question-issues.ts";
import type { Run } from "./run.ts";
import { filesAtTip } from "./run-files.ts";

// Words that have left the ledger must leave its issues too, the closed ones included.

/** An issue takes a few writes, and GitHub allows 500 an hour. The next run goes on. */
const MAX_SCRUBBED = 50;

/** Whether a push may have taken words out. One whose changes are unknown, as after a purge, may have. */
export function mayTakeWordsOut({ files, withholdsWords }: Run, changed: Set<string> | undefined): boolean {
  if (!changed || withholdsWords || changed.has(POLICY_FILE)) return true;
  const present = new Map(files.map((file) => [file.path, file]));
  return [...changed].some((path) => {
    const file = present.get(path);
    return file
      ? isWithoutWords(file.record)
      : path.startsWith(`${REMOVED_FOLDER}/`) || path.endsWith(".json");
  });
}

/** Empties the issues of removed sessions, and takes the conversation out of those that may no longer quote it. */
export async function scrubIssues(
  run: Run,
  branch: string,
  trackingIssue: number | undefined,
): Promise<void> {
  const own = await listOwnIssues(run.client, run.site.repo, OWN_POST, { state: "all" });
  const issues = own.flatMap((issue) => toQuestionIssue(issue) ?? []);
  // A checkout that is older than an issue lacks its session too, so only the tip shows a removal.
  const files = own.length > 0 ? await filesAtTip(run, branch) : undefined;
  if (!files || run.dryRun) return;
  const byId = new Map(files.map((file) => [idKey(claimedId(file) ?? ""), file]));
  const keepsNoWords = (file: CheckedFile): boolean => run.withholdsWords || isWithoutWords(file.record);

  let scrubbed = 0;
  for (const issue of issues) {
    const file = byId.get(idKey(issue.id));
    if (file && !(file.record && keepsNoWords(file))) continue;
    if (!file) await emptyIssue(run, issue, WHY_EMPTIED.session);
    else if (quotesRemovedWait(issue, file)) await emptyIssue(run, issue, WHY_EMPTIED.words);
    else if (!(await redrawIssue(run, issue, file))) continue;
    if (++scrubbed === MAX_SCRUBBED) break;
  }
  const mayBeNamed = (id: string): boolean => {
    const file = byId.get(idKey(id));
    return file !== undefined && !keepsNoWords(file);
  };
  for (const digest of own.filter(({ body }) => body?.startsWith(DIGEST_MARKER))) {
    const [number, old] = [digest.number, digest.body ?? ""];
    const body = withinAllowancePosted(old, (id) => (mayBeNamed(id) ? "words" : "nothing"));
    if (body === old) continue;
    await editComments(run, number, (comment, isOwn) => (isOwn ? comment : withoutQuotesOf(comment, [old])));
    await updateIssue(run.client, { repo: run.site.repo, number }, { body });
  }
  if (trackingIssue === undefined) return;
  await editComments(run, trackingIssue, (body, isOwn) =>
    isOwn && body.startsWith(NEWS_MARKER) ? withoutTitlesOf(body, mayBeNamed) : body,
  );
}

/** All of a wait's issue is conversation. Without its words the wait is another question, which gets its own issue. */
function quotesRemovedWait({ body, fingerprint }: QuestionIssue, { record = {} }: CheckedFile): boolean {
  return body.includes(WAIT_MARKER) && !forwardedWaits(record).some((one) => one.fingerprint === fingerprint);
}

// The comments go first: once the issue's own text has changed, no later run could tell what they quote.

async function emptyIssue(run: Run, { number, title, body }: QuestionIssue, why: string): Promise<void> {
  await editComments(run, number, (comment, isOwn) =>
    isOwn ? emptiedComment(comment, why) : withoutQuotesOf(comment, [title, body]),
  );
  await updateIssue(run.client, { repo: run.site.repo, number }, { ...emptiedIssue(why), state: "closed" });
}

async function redrawIssue(run: Run, { number, body }: QuestionIssue, file: CheckedFile): Promise<boolean> {
  const [old, present] = [sessionPartIn(body), sessionPartOf(run.site, sessionOfFile(file))];
  if (old === undefined || old === present) return false;
  await editComments(run, number, (comment, isOwn) => (isOwn ? comment : withoutQuotesOf(comment, [old])));
  await updateIssue(run.client, { repo: run.site.repo, number }, { body: body.replace(old, () => present) });
  return true;
}

/** A reply by mail carries the whole issue along, so people's comments are edited too. */
async function editComments(
  { client, site, warnings }: Run,
  number: number,
  edit: (body: string, isOwn: boolean) => string,
): Promise<void> {
  const address = { repo: site.repo, number };
  for (const existing of await commentsOn(client, address)) {
    const body = edit(existing.body, await isOurs(client, existing, OWN_POST));
    if (body === existing.body) continue;
    await putComment(client, address, { marker: "", body, existing }).catch((error: unknown) => {
      if (!isRefusal(error) || error.status !== 403) throw error;
      warnings.push(
        `A comment on issue ${number} quotes words that were removed, and cannot be edited. Delete it.`,
      );
    });
  }
}
