import * as z from "zod/mini";
import { LedgerError, messageOf } from "../../core/base/errors.ts";
import { inBatch } from "../ledger/delivery.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { upstreamOf } from "../ledger/remote/upstream.ts";
import { flag, words } from "../ledger/request-fields.ts";
import { rulebookOnDisk } from "../ledger/rulebook.ts";
import type { SyncReport } from "../ledger/sync/sync-ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import { existingLedger } from "../ledger/write/open-for-writing.ts";
import type { ReviewRoute } from "../ledger/write/review-target.ts";
import { currentBranch } from "../ledger/write/transaction.ts";
import type { Written } from "../ledger/write/write-record.ts";
import type { Exit } from "../machine/exit-agent.ts";
import { sharedFields, writeSession } from "./record-session.ts";

const closeRequest = z.strictObject({
  ...sharedFields,
  by: z.optional(words),
  notes: z.optional(words),
  status: z.optional(z.enum(["complete", "aborted"])),
  /** By default as the policy says. */
  pullRequest: flag,
  /** Then tell the agent to exit, if its prompt is idle and empty. */
  exit: flag,
});

export const closeSession = useCase(
  closeRequest,
  async (ledger, request): Promise<Outcome<Written & { exit?: Exit }>> => {
    const { by, notes, status, force } = request;
    const closing = { by, notes, status, force };
    const outcome = await closeWith(ledger, request, (into, route) =>
      writeSession(into, { ...request, closing }, route),
    );
    if (!request.exit || request.dryRun) return outcome;

    // Only after the commit: when the agent is the pane's command, the pane goes with it.
    const { exitAgent, refused } = await import("../machine/exit-agent.ts");
    const exit = await exitAgent(ledger.host, outcome.data.session_id).catch((error: unknown) =>
      refused(messageOf(error)),
    );
    const data = { ...outcome.data, exit };
    if (exit.gone) return { ...outcome, data };
    const [what, hint] = exit.entered
      ? ["was told to exit and has not", "Look at its pane."]
      : ["was not told to exit", "Repeat the command once it is idle, or exit it yourself."];
    const message = `The closing is committed. The agent ${what}: ${exit.reason}.`;
    return { ...outcome, data, error: { code: "not-applied", message, hint } };
  },
);

type WriteClosing = (ledger: Ledger, route: ReviewRoute) => Promise<Outcome<Written>>;

/** Closes at once, or in a pull request. */
export async function closeWith(
  ledger: Ledger,
  request: { pullRequest?: boolean; dryRun?: boolean },
  write: WriteClosing,
): Promise<Outcome<Written>> {
  const { root } = ledger;
  const pullRequest = request.pullRequest ?? ((await rulebookOnDisk(root)).policy.close.pr || undefined);
  if (!pullRequest) return write(ledger, pullRequest === undefined ? "existing" : "never");

  const repo = await existingLedger(ledger);
  if (!repo || !upstreamOf(repo, (await currentBranch(repo)).branch)) {
    throw new LedgerError(
      "config",
      "A pull request needs a remote, and this ledger has none. Nothing was written.",
      {
        hint: "Run `sessledger init --remote URL`, or close with --no-pr.",
      },
    );
  }
  return inBatch(ledger, (batched) => closeInReview(batched, request.dryRun, write));
}

/** Syncs before and after the write, even where delivery is manual, since a pull request needs a push. */
async function closeInReview(
  ledger: Ledger,
  dryRun: boolean | undefined,
  write: WriteClosing,
): Promise<Outcome<Written>> {
  // The branch starts from the remote's tip, which should hold all that this machine knows of the session.
  const before = ledger.delivery !== "offline" && !dryRun ? await attemptSync(ledger) : undefined;
  const outcome = await write(ledger, "open");
  const { review } = outcome.data;
  if (!review || dryRun) return outcome;

  const { reviews, notices = [] } = (before?.reviews ? await attemptSync(ledger) : before) ?? {};
  review.url = reviews?.find(({ branch }) => branch === review.branch)?.url ?? null;
  outcome.notices.push(...notices);
  if (!reviews) {
    outcome.notices.push(
      "The closing waits on its branch. The next sync pushes it and opens the pull request.",
    );
  }
  return outcome;
}

/** The closing is durable without the network, so a failure is a notice. No `reviews` means that the remote was not reached. */
async function attemptSync(ledger: Ledger): Promise<{ reviews?: SyncReport["reviews"]; notices: string[] }> {
  const { syncNow } = await import("../ledger/sync/sync-now.ts");
  try {
    const { data, notices } = await syncNow(ledger, {});
    return { reviews: data.reviews, notices };
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    return {
      reviews: (error.data as SyncReport | null)?.reviews,
      notices: [`${error.message} ${error.hint}`],
    };
  }
}
