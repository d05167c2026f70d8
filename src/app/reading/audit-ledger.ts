import * as z from "zod/mini";
import { count } from "../../core/base/text.ts";
import type { Board } from "../../core/live/board/board.ts";
import { auditSessions } from "../../core/reading/audit/audit.ts";
import { idKey } from "../../core/record/id.ts";
import { readRefs } from "../../io/git/refs.ts";
import { RECENT_MS, readBoards } from "../ledger/boards/other-boards.ts";
import { openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { type Ledger, requireFolder } from "../ledger/ledger.ts";
import { reviewBranches } from "../ledger/remote/review-branches.ts";
import { useCase } from "../ledger/use-case.ts";

const auditRequest = z.strictObject({
  /** By default the policy's. */
  staleDays: z.optional(z.number().check(z.gte(0))),
});

export const auditLedger = useCase(auditRequest, async (ledger, { staleDays }) => {
  requireFolder(ledger.root);
  const repo = await ledger.repository();
  const inReview = new Set(repo && reviewBranches(repo, await readRefs(repo)).map(({ id }) => idKey(id)));
  const catalogue = await openCatalogue(ledger);
  const { book, unreadable } = catalogue;
  const candidates = catalogue.find([{ has: ["needs"] }]);
  const { boards, problem } = candidates.length > 0 ? await everyBoard(ledger) : { boards: [] };
  const data = auditSessions(
    { candidates, countOf: (status) => catalogue.count([{ status: [status] }]) },
    { now: ledger.host.now(), staleDays: staleDays ?? book.policy.audit.stale_days, inReview, boards },
  );
  const notice = `${count(unreadable, "file")} could not be audited. \`sessledger check\` says why.`;
  return {
    data,
    findings: [],
    notices: [...(unreadable > 0 ? [notice] : []), ...(problem ? [problem] : [])],
  };
});

/** This machine's is made now, unless its processes cannot be seen. */
async function everyBoard(ledger: Ledger): Promise<{ boards: Board[]; problem?: string }> {
  const [{ boards, problem }, { readOwnBoard }, { surveyWhatAnswers }] = await Promise.all([
    readBoards(ledger, { maxAgeMs: RECENT_MS }),
    import("../live/board/own-board.ts"),
    import("../machine/survey.ts"),
  ]);
  const survey = await surveyWhatAnswers(ledger.host);
  const own = survey.processesUnknown ? [] : [(await readOwnBoard(ledger, survey, undefined)).board];
  return { boards: [...own, ...boards], problem };
}
