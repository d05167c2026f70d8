import * as z from "zod/mini";
import { count } from "../../core/base/text.ts";
import { auditSessions } from "../../core/reading/audit/audit.ts";
import { idKey } from "../../core/record/id.ts";
import { readRefs } from "../../io/git/refs.ts";
import { openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { requireFolder } from "../ledger/ledger.ts";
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
  const data = auditSessions(
    {
      candidates: catalogue.find([{ has: ["needs"] }]),
      countOf: (status) => catalogue.count([{ status: [status] }]),
    },
    { now: ledger.host.now(), staleDays: staleDays ?? book.policy.audit.stale_days, inReview },
  );
  const notice = `${count(unreadable, "file")} could not be audited. \`sessledger check\` says why.`;
  return { data, findings: [], notices: unreadable > 0 ? [notice] : [] };
});
