import { LedgerError } from "../../core/base/errors.ts";
import type { JsonObject } from "../../core/base/json/value.ts";
import type { Replied } from "../../core/questions/answer-question.ts";
import { obey } from "../../core/questions/comments/obey.ts";
import type { Order } from "../../core/questions/comments/orders.ts";
import { loopTestIn, withRunNoted } from "../../core/questions/loop-test.ts";
import { dismissRecord } from "../../core/reading/dismissal.ts";
import { PUSH_SECRET } from "../../core/record/format/layout.ts";
import { idKey } from "../../core/record/id.ts";
import type { SessionSummary } from "../../core/record/session/summary.ts";
import { readRefs } from "../../io/git/refs.ts";
import { push } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import { type Ledger, openLedger, requireRepository } from "../ledger/ledger.ts";
import { remoteError } from "../ledger/remote/remote-errors.ts";
import { reviewBranches } from "../ledger/remote/review-branches.ts";
import { upstreamOf } from "../ledger/remote/upstream.ts";
import { syncLedger } from "../ledger/sync/sync-ledger.ts";
import { advance, currentBranch, inTransaction } from "../ledger/write/transaction.ts";
import { writeExisting, writeWhereItStands } from "../ledger/write/write-existing.ts";
import { attemptWrites } from "../ledger/write/write-many.ts";
import { type Write, type Written, writeRecord } from "../ledger/write/write-record.ts";
import { listQuestionIssues } from "./question-issues.ts";
import type { Run } from "./run.ts";

const VERBS = { decide: "decide", close: "close", snooze: "record", note: "record", tell: "record" } as const;

const PUSH_REMEDY = `The job needs \`contents: write\`, which \`sessledger init\` puts into the workflow. Past branch rules, it needs a token with a bypass in the secret \`${PUSH_SECRET}\`.`;

/** The runner's checkout, as a ledger that is written like any machine's. */
export interface OrderWriter {
  ledger: Ledger;
  /** Why nothing can be pushed in this run. */
  blocked?: LedgerError;
}

/** Brings the checkout up to the remote's tip. */
export async function openOrderWriter(
  { host, root, checkout }: Run,
  pushToken: string,
): Promise<OrderWriter> {
  const variables = { ...host.variables, GH_TOKEN: pushToken };
  const writer: OrderWriter = { ledger: openLedger({ ...host, variables }, { root, delivery: "offline" }) };
  if (checkout?.prefix !== "") {
    writer.blocked = new LedgerError("config", "The Action cannot write to a ledger in a subfolder.", {
      hint: "Edit the record's file, or give the ledger a repository of its own.",
    });
    return writer;
  }
  await blockOnFailure(writer, async (repo) => {
    await syncLedger(repo, { receiveOnly: true });
  });
  return writer;
}

/** One commit, pushed before this returns. Throws when the order is refused, or could not be pushed. */
export async function writeOrder(
  writer: OrderWriter,
  order: Order,
  author: { login: string; at: number },
): Promise<Replied | undefined> {
  const { ledger } = writer;
  let replied: Replied | undefined;
  if (writer.blocked?.code === "config") throw writer.blocked;
  const write: Write = {
    id: order.id,
    verb: VERBS[order.verb],
    // What cannot be pushed is still tried, so that a comment with a fault of its own is told of that one.
    dryRun: writer.blocked !== undefined,
    edit(stored, base) {
      const edited = obey(stored, order, { ...base, name: author.login, now: author.at });
      ({ replied } = edited);
      return edited;
    },
  };
  const { data } = await (order.verb === "decide" ? writeWhereItStands : writeRecord)(ledger, write);
  if (data.changed && !writer.blocked) await blockOnFailure(writer, (repo) => deliver(repo, data));
  if (data.changed && writer.blocked) throw writer.blocked;
  return replied;
}

/** A commit for each session, and one push. Gives how many were closed. */
export async function writeDismissals(
  writer: OrderWriter,
  sessions: SessionSummary[],
  author: { login: string; at: number },
): Promise<number> {
  if (writer.blocked) throw writer.blocked;
  const repo = await requireRepository(writer.ledger);
  const inReview = new Set(reviewBranches(repo, await readRefs(repo)).map(({ id }) => idKey(id)));
  const writes = sessions
    .filter(({ id }) => !inReview.has(idKey(id)))
    .map(
      (session): Write => ({
        id: session.id,
        verb: "close",
        edit: (stored, base) =>
          dismissRecord(stored, session, {}, { ...base, name: author.login, now: author.at }),
      }),
    );
  const closed = (await attemptWrites(writer.ledger, writes)).filter((one) => "written" in one).length;
  if (closed > 0) await blockOnFailure(writer, () => deliver(repo, { review: null, commit: null }));
  if (writer.blocked) throw writer.blocked;
  return closed;
}

/** Tells each `doctor --loop` that waits that a run has come, and which issue its question has. */
export async function noteLoopTests(run: Run, pushToken: string): Promise<void> {
  const tests = run.files.flatMap(({ id, record }) => (id && loopTestIn(record)?.hasRun === false ? id : []));
  if (tests.length === 0) return;
  const issues = await listQuestionIssues(run, { state: "open" }).catch(() => []);
  const writer = await openOrderWriter(run, pushToken);
  for (const id of tests) {
    const issue = issues.find((one) => idKey(one.id) === idKey(id))?.number;
    await blockOnFailure(writer, async (repo) => {
      // The test may have been given up since this run's commit.
      if (writer.blocked || !readById(run.root, id)) return;
      const edit = (stored: JsonObject) => ({ record: withRunNoted(stored, issue), notices: [] });
      await deliver(repo, (await writeExisting(writer.ledger, { id, verb: "record", edit })).data);
    });
  }
  if (writer.blocked) {
    run.warnings.push(
      `A test of the loop was not answered. ${writer.blocked.message} ${writer.blocked.hint}`,
    );
  }
}

async function deliver(
  repo: Repository,
  { review, commit }: Pick<Written, "review" | "commit">,
): Promise<void> {
  const upstream = upstreamOf(repo, (await currentBranch(repo)).branch);
  if (review && commit && upstream) {
    const failure = await push(repo, upstream.remote, commit, review.branch);
    if (failure) throw remoteError(failure);
    return;
  }
  try {
    const { findings } = await syncLedger(repo, { leaveReviews: true });
    const [held] = findings;
    if (held) throw new LedgerError("git", `It does not merge with a newer push: ${held.message}`);
  } catch (error) {
    // The rest of this run reads the checkout, and must not take an answer for stored that is not.
    await inTransaction(repo, async (transaction) => {
      const tip = upstream && transaction.all.get(upstream.tracking);
      if (tip) await advance(transaction, tip);
    });
    throw error;
  }
}

async function blockOnFailure(writer: OrderWriter, work: (repo: Repository) => Promise<void>): Promise<void> {
  try {
    await work(await requireRepository(writer.ledger));
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    const hint = error.code === "remote" && !error.passing ? PUSH_REMEDY : "";
    writer.blocked = new LedgerError("remote", error.message, { hint });
  }
}
