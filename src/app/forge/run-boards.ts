// The machines' boards in a run of the Action.

import { DAY_MS } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import {
  type BoardsView,
  outdatedStatusReply,
  renderStatusReply,
  STATUS_MARKER,
  statusMarker,
  TROUBLE_MARKER,
} from "../../core/forge/board-post.ts";
import { withinAllowancePosted } from "../../core/forge/session-lines.ts";
import { type Allowance, withinAllowance } from "../../core/live/board/board.ts";
import { passedOverLine } from "../../core/live/board/overview.ts";
import { idKey } from "../../core/record/id.ts";
import { uniquePrefixes } from "../../core/record/session/match.ts";
import { summariseWaiting } from "../../core/record/session/question.ts";
import { statusLabel } from "../../core/record/status.ts";
import { fileUrl } from "../../core/text/forge-markdown.ts";
import { isRefusal } from "../../io/forge/client.ts";
import { isOurs, keepComment, putComment } from "../../io/forge/comments.ts";
import { commentsOn, commentsSince } from "../../io/forge/repo-comments.ts";
import { readAllowance } from "../ledger/boards/allowance.ts";
import { type Boards, sortOut } from "../ledger/boards/board-cache.ts";
import { fetchBoards } from "../ledger/boards/fetch-boards.ts";
import { remoteOf } from "./checkout.ts";
import { listQuestionIssues } from "./question-issues.ts";
import type { Run } from "./run.ts";

const boardsOfRuns = new WeakMap<Run, Promise<Boards>>();

/** Fetched once in a run. No machine writes to a ledger in a subfolder, so that has none. */
export function boardsInRun(run: Run): Promise<Boards> {
  const boards = boardsOfRuns.get(run) ?? fetchForRun(run);
  boardsOfRuns.set(run, boards);
  return boards;
}

async function fetchForRun(run: Run): Promise<Boards> {
  const { checkout, host, warnings } = run;
  if (checkout?.prefix !== "") return { boards: [], passedOver: [] };
  try {
    const { boards, passedOver } = sortOut(await fetchBoards(checkout.repo, remoteOf(checkout)), host.now());
    warnings.push(...passedOver.map((one) => passedOverLine(one, oneLine)));
    return {
      boards: run.withholdsWords ? boards.map((board) => withinAllowance(board, () => "facts")) : boards,
      passedOver,
    };
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    const problem = `The boards could not be fetched. ${error.message}`;
    warnings.push(problem);
    return { boards: [], passedOver: [], problem };
  }
}

/** The open issues of each session's questions. Without them a post only lacks its links. */
export async function questionLinks(run: Run): Promise<BoardsView["questionsOf"]> {
  const issues = await listQuestionIssues(run, { state: "open" }).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return [];
  });
  const { server, repo } = run.site;
  return (id) =>
    issues
      .filter((issue) => idKey(issue.id) === idKey(id))
      .sort((a, b) => a.number - b.number)
      .map(({ name, number }) => ({ name, url: `${server}/${repo}/issues/${number}` }));
}

export async function viewOfBoards(run: Run): Promise<BoardsView> {
  const { boards, ...faults } = await boardsInRun(run);
  const files = new Map(boards.length > 0 ? run.files.map((file) => [idKey(file.id ?? ""), file]) : []);
  // A record may have been closed or answered since its machine last looked.
  const current = boards.map((board) => ({
    ...board,
    sessions: board.sessions.map((session) => {
      const record = files.get(idKey(session.session_id))?.record;
      const questions = summariseWaiting(record ?? {}).map(({ name }) => name);
      return record ? { ...session, record: statusLabel(record), questions } : session;
    }),
  }));
  const onBoards = boards.flatMap(({ sessions }) => sessions.map(({ session_id }) => idKey(session_id)));
  return {
    ...faults,
    boards: current,
    now: run.host.now(),
    shortId: uniquePrefixes([...new Set([...files.keys(), ...onBoards])]),
    recordUrl(id) {
      const file = files.get(idKey(id));
      return file && fileUrl(run.site, file.path);
    },
    questionsOf: onBoards.length > 0 ? await questionLinks(run) : () => [],
  };
}

/** False where the forge refused, and a later run may do better. */
export async function replyWithStatus(
  run: Run,
  { id, issue }: { id: number; issue: number },
): Promise<boolean> {
  const address = { repo: run.site.repo, number: issue };
  try {
    await keepComment(run.client, address, statusMarker(id), renderStatusReply(id, await viewOfBoards(run)));
    return true;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    run.warnings.push(`A /status on issue ${issue} could not be answered: ${error.message}`);
    // A retry would not help with a locked or deleted issue.
    return error.status === 403 || error.status === 404;
  }
}

/**
 * Takes what the ledger no longer allows out of our posts about boards. A reply to `/status` can be on any issue, so each
 * is emptied once it is a day old, and only the recent comments need be searched. `readUpTo` is how far earlier runs got.
 */
export async function scrubBoardPosts(
  run: Run,
  trackingIssue: number | undefined,
  readUpTo: number | undefined,
): Promise<void> {
  const { client, site, checkout, host, withholdsWords } = run;
  if (!checkout || run.dryRun) return;
  const byLedger = await readAllowance(checkout.repo);
  const allowed = (id: string): Allowance =>
    withholdsWords && byLedger(id) !== "nothing" ? "facts" : byLedger(id);
  const recent = await commentsSince(client, site.repo, (readUpTo ?? host.now() - 30 * DAY_MS) - 2 * DAY_MS);
  const tracked = trackingIssue ? await commentsOn(client, { repo: site.repo, number: trackingIssue }) : [];
  for (const existing of new Map([...recent, ...tracked].map((one) => [one.id, one])).values()) {
    const isStatus = await isOurs(client, existing, STATUS_MARKER);
    if (!isStatus && !(await isOurs(client, existing, TROUBLE_MARKER))) continue;
    const isOutdated = isStatus && host.now() - existing.createdAt > DAY_MS;
    const body = isOutdated
      ? outdatedStatusReply(existing.body)
      : withinAllowancePosted(existing.body, allowed);
    await putComment(client, { repo: site.repo, number: existing.issue }, { marker: "", body, existing });
  }
}
