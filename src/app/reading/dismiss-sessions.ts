import * as z from "zod/mini";
import { count } from "../../core/base/text.ts";
import type { CatalogueEntry } from "../../core/ledger/catalogue/entry.ts";
import { checkInput } from "../../core/ledger/check/check-input.ts";
import { CLOSES_AS, dismissRecord, whatIsLeft, whyKept } from "../../core/reading/dismissal.ts";
import { type Filters, filtersModel } from "../../core/reading/query/filters.ts";
import { continuedAmong } from "../../core/reading/report/period.ts";
import { idKey } from "../../core/record/id.ts";
import { sessionFromMasked } from "../../core/record/session/session.ts";
import { isClosed } from "../../core/record/status.ts";
import { readRefs } from "../../io/git/refs.ts";
import { agentSignature } from "../ledger/caller.ts";
import { openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { readWhole } from "../ledger/catalogue/read-session.ts";
import { inBatch } from "../ledger/delivery.ts";
import { type Ledger, requireRepository } from "../ledger/ledger.ts";
import type { Failure, Outcome } from "../ledger/outcome.ts";
import { reviewBranches } from "../ledger/remote/review-branches.ts";
import { flag, sessionName, words } from "../ledger/request-fields.ts";
import { rulebookOnDisk } from "../ledger/rulebook.ts";
import { useCase } from "../ledger/use-case.ts";
import { type Attempt, attempted, attemptWrites } from "../ledger/write/write-many.ts";
import { type Write, type Written, writeRecord } from "../ledger/write/write-record.ts";
import { closeWith } from "../record/close-session.ts";
import { readSession } from "../record/show-session.ts";
import { askCatalogue, shortIdsIn } from "./list-sessions.ts";

/** Other writers wait for the lock no longer than this many commits take. */
const WRITES_AT_ONCE = 200;
/** Each pull request rings a phone. */
const MAX_PULL_REQUESTS = 10;

const dismissRequest = z.extend(filtersModel, {
  /** Without any, every session that the filters find. */
  sessions: z._default(z.array(sessionName), []),
  /** Only those that have left nothing. */
  finished: flag,
  by: z.optional(words),
  notes: z.optional(words),
  /** By default as the policy says. */
  pullRequest: flag,
  yes: flag,
  dryRun: flag,
});

export type Dismissed = Outcome<Dismissal> & { shortId: (id: string) => string };

/** Shows a person the plan, and gives their answer. */
export type Approves = (plan: Dismissed) => Promise<boolean>;

/** Closes unreviewed and interrupted sessions unread. Anything but one named session needs `yes`, or a person's. */
export const dismissSessions = useCase(
  dismissRequest,
  async (ledger, request, approves?: Approves): Promise<Dismissed> => {
    const { sessions: named, finished, by, notes, pullRequest: asked, yes, dryRun, ...filters } = request;
    await requireRepository(ledger);
    checkInput({ file: "(argument)", text: "", patch: { "--notes": notes, "--by": by } }, "", undefined);
    const pullRequest = asked ?? (await rulebookOnDisk(ledger.root)).policy.close.pr;
    const { planned, refused, ...outcome } = await planDismissal(ledger, named, filters, {
      pullRequest,
      finished,
    });
    const { data: plan } = outcome;
    const stop = (message: string, hint: string): Dismissed => ({
      ...outcome,
      error: { code: "not-applied", message, hint },
    });
    if (pullRequest && planned.length > MAX_PULL_REQUESTS) {
      return stop(
        `That would open ${planned.length} pull requests, one for each closing. Nothing was written.`,
        `Choose at most ${MAX_PULL_REQUESTS} sessions, or close them at once with --no-pr.`,
      );
    }
    if (dryRun || planned.length === 0) return { ...outcome, error: refusalOf(refused) };
    if (!yes && named.length !== 1 && !(await approves?.(outcome))) {
      return stop("Nothing was written.", `To dismiss ${count(planned.length, "session")}, add --yes.`);
    }

    const writes = planned.map(
      (session): Write => ({
        id: session.id,
        verb: "close",
        // Should a closing have gone into review since the plan, the edit meets that one and leaves it alone.
        route: "existing",
        edit: (stored, writer) => dismissRecord(stored, session, { by, notes }, writer),
      }),
    );
    const written = await inBatch(ledger, (batched) => writeAll(batched, writes, pullRequest));
    const data: Dismissal = { ...plan, applied: true, sessions: [], kept: [...plan.kept] };
    const notices = [...outcome.notices, ...written.notices];
    plan.sessions.forEach((session, at) => {
      const attempt = written.data[at] ?? { problem: "it was not tried" };
      if ("problem" in attempt) {
        const { session_id, title } = session;
        data.kept.push({ session_id, title, reason: attempt.problem.trim() });
      } else {
        data.sessions.push({ ...session, review: attempt.written.review });
        notices.push(...attempt.notices);
      }
    });
    return { ...outcome, data, notices, error: refusalOf(refused + planned.length - data.sessions.length) };
  },
);

function refusalOf(sessions: number): Failure | undefined {
  if (sessions === 0) return undefined;
  return {
    code: "not-applied",
    message: `${count(sessions, "session")} could not be dismissed.`,
    hint: "Read it with `sessledger show SESSION`, and end it with `sessledger close SESSION`.",
  };
}

async function writeAll(ledger: Ledger, writes: Write[], pullRequest: boolean): Promise<Outcome<Attempt[]>> {
  const attempts: Attempt[] = [];
  if (pullRequest) {
    for (const write of writes) {
      attempts.push(
        await attempted(
          closeWith(ledger, { pullRequest }, (into, route) => writeRecord(into, { ...write, route })),
        ),
      );
    }
  } else {
    const signer = await agentSignature(ledger.host);
    for (let from = 0; from < writes.length; from += WRITES_AT_ONCE) {
      const some = writes.slice(from, from + WRITES_AT_ONCE).map((write) => ({ ...write, signer }));
      attempts.push(...(await attemptWrites(ledger, some)));
    }
  }
  return { data: attempts, findings: [], notices: [] };
}

interface Named {
  session_id: string;
  title: string | null;
}

/** What `dismiss` would do, or with `applied`, what it did. */
interface Dismissal {
  applied: boolean;
  pull_request: boolean;
  sessions: (Named & {
    day: string | null;
    repo: string | null;
    /** Before the dismissal. */
    status: string;
    /** What its conversation left, such as "Stopped on a question". */
    left: string | null;
    review: Written["review"];
  })[];
  kept: (Named & { reason: string })[];
}

interface DismissalPlan extends Outcome<Dismissal> {
  /** In the order of `data.sessions`. */
  planned: CatalogueEntry[];
  /** How many were asked for by name and stay open. */
  refused: number;
  shortId: (id: string) => string;
}

async function planDismissal(
  ledger: Ledger,
  named: string[],
  filters: Filters,
  { pullRequest, finished }: { pullRequest: boolean; finished?: boolean },
): Promise<DismissalPlan> {
  const repo = await requireRepository(ledger);
  const inReview = new Set(reviewBranches(repo, await readRefs(repo)).map(({ id }) => idKey(id)));
  const catalogue = await openCatalogue(ledger);
  const asked = new Set<string>();
  for (const name of named) asked.add(idKey((await readSession(ledger, name, catalogue)).data.id));
  const { sessions, rules, notices, whyNone } = await askCatalogue(ledger, catalogue, {
    ...filters,
    words: [],
  });
  const found = sessions.filter(({ id, status }) =>
    named.length > 0 ? asked.has(idKey(id)) : CLOSES_AS.has(status),
  );
  if (found.length === 0) {
    const none =
      named.length > 0
        ? "The filters leave out every session that was named."
        : "Nothing here is unreviewed or interrupted. `sessledger list --status open` shows what is still open.";
    notices.push(whyNone ?? none);
  }

  const data: Dismissal = { applied: false, pull_request: pullRequest, sessions: [], kept: [] };
  const planned: CatalogueEntry[] = [];
  const continued = continuedAmong(catalogue.find());
  let refused = 0;
  for (const entry of found) {
    const { id, title = null, day = null, status = "" } = entry;
    const isInReview = inReview.has(idKey(id));
    const [whole] = Array.from(readWhole(ledger.root, [entry]), sessionFromMasked);
    const left = (whole && whatIsLeft(whole, continued)) ?? null;
    const reason = isInReview
      ? "its closing is in review"
      : (whyKept(entry, rules.now) ?? (finished && left && `it has left something: ${left}`));
    if (reason) {
      data.kept.push({ session_id: id, title, reason });
      if (named.length > 0 && !isInReview && !isClosed(status)) refused++;
      continue;
    }
    planned.push(entry);
    data.sessions.push({
      session_id: id,
      title,
      day,
      repo: entry.repo ?? entry.project ?? null,
      status,
      left,
      review: null,
    });
  }
  return { data, findings: [], notices, planned, refused, shortId: shortIdsIn(catalogue) };
}
