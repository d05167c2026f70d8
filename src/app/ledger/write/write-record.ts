import { utc } from "../../../core/base/dates.ts";
import { LedgerError, refusal } from "../../../core/base/errors.ts";
import { isError } from "../../../core/base/finding.ts";
import { asText, type JsonObject } from "../../../core/base/json/value.ts";
import { approvalTrailer, commitMessage } from "../../../core/ledger/commit-message.ts";
import {
  changesNothing,
  type PlannedFile,
  planFile,
  readStored,
} from "../../../core/ledger/write/plan-write.ts";
import type { Version } from "../../../core/ledger/write/replay-session.ts";
import type { Edited, Writer } from "../../../core/record/edit/edit.ts";
import { markerPath } from "../../../core/record/removal.ts";
import { quoteBareReferences } from "../../../core/text/references/references.ts";
import { maskingNotice } from "../../../core/text/secrets/mask.ts";
import { localDayOf } from "../../../io/base/clock.ts";
import { identity } from "../../../io/git/commits.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { entryAt } from "../../../io/git/trees.ts";
import { isThisMachine, machineName } from "../../../io/machine/this-machine.ts";
import { loadPrivateWords } from "../../config/user-config.ts";
import { agentSignature } from "../caller.ts";
import { arrangeDelivery } from "../delivery.ts";
import type { Ledger } from "../ledger.ts";
import type { Outcome } from "../outcome.ts";
import { hasMarker, type RemovalState, removalStateOf } from "../removal/removals.ts";
import { type Rulebook, rulebookOnDisk } from "../rulebook.ts";
import { sessionFiles } from "../session-files.ts";
import { isAutomatic, type KeptOut, passGate, type WriteOrigin } from "./gate.ts";
import { createOnFirstWrite, existingLedger } from "./open-for-writing.ts";
import { quietIfPossible } from "./quiet-commit.ts";
import { commitToReview, type ReviewRoute, reviewTarget, withSharedNumbers } from "./review-target.ts";
import { commit, currentBranch, inTransaction, replacing, type Transaction } from "./transaction.ts";

export interface Write extends WriteOrigin {
  dryRun?: boolean;
  route?: ReviewRoute;
  /** Runs under the lock, on the latest version. It may run twice, and must only compute. */
  edit(stored: JsonObject | undefined, writer: Writer): Edited;
}

export interface Written {
  session_id: string;
  status: string;
  ledger: string;
  path: string;
  created: boolean;
  changed: boolean;
  /** Null when nothing changed, and in a dry run. */
  commit: string | null;
  /** Set when the write went to a closing that is in review. */
  review: { branch: string; url: string | null } | null;
  record: JsonObject;
  /** Set when the gate kept an automatic write out. Nothing changed then, and `record` is empty. */
  keptOut?: KeptOut;
}

/** The one path of every write: lock, read, edit, pass the gate, mask, validate, commit, and arrange delivery. */
export async function writeRecord(ledger: Ledger, given: Write): Promise<Outcome<Written>> {
  const { host, root } = ledger;
  loadPrivateWords(host);
  // A background process inherits the variables of whichever agent started it.
  const write = { ...given, signer: isAutomatic(given) ? undefined : await agentSignature(host) };
  const notices: string[] = [];
  let repo = await existingLedger(ledger);
  const book = await rulebookOnDisk(root);
  if (!repo) {
    // A write that is refused leaves no new ledger behind.
    const removal = { isRemoved: false, isWithoutWords: false };
    const plan = await planWrite({ host, config: new Map() }, book, write, [], removal);
    if ("keptOut" in plan) return leftOut(root, write.id, plan.keptOut);
    if (write.dryRun) return describe(root, write, plan, [`Would create a new ledger at ${root}.`]);
    repo = await createOnFirstWrite(ledger, notices);
  }
  const work = (transaction: Transaction) => applyWrite(transaction, book, write);
  const outcome = await (write.dryRun
    ? work({ ...(await currentBranch(repo)), repo, notices: [] })
    : inTransaction(repo, work));
  const delivery = write.dryRun ? [] : await arrangeDelivery(ledger, outcome.data.commit !== null);
  return { ...outcome, notices: [...notices, ...outcome.notices, ...delivery] };
}

interface WritePlan {
  file: PlannedFile;
  created: boolean;
  changed: boolean;
  notices: string[];
  allows?: string;
}

async function planWrite(
  source: Pick<Repository, "host" | "config">,
  book: Rulebook,
  write: Write,
  files: Version[],
  removal: RemovalState,
): Promise<WritePlan | { keptOut: KeptOut }> {
  const { host } = source;
  const stored = readStored(files, utc(host.now()));
  if (stored.findings.length > 0) throw refusal(stored.findings);
  const writer = {
    name: write.signer ?? quoteBareReferences(identity(source, "author").name),
    hostname: machineName(host),
    isThisMachine: (name: string) => isThisMachine(host, name),
    now: host.now(),
    dayOf: localDayOf,
    recap: book.policy.recap,
  };
  const gateContext = { host, keepsNoWords: book.keepsNoWords, removal, stored: stored.record };
  const passed = await passGate(write, gateContext, () => write.edit(stored.record, writer));
  if ("keptOut" in passed) return passed;
  const { record, notices, masked = [], allows } = passed;
  let file = planFile(record, { ...book, path: stored.path });
  // A record near its size limit, or an owner's schema, may have no room for what the tool adds unasked.
  if (file.findings.some(isError) && (record.recap ?? record.restrictions)) {
    const plain = planFile(
      { ...record, recap: undefined, restrictions: undefined },
      { ...book, path: stored.path },
    );
    if (!plain.findings.some(isError)) {
      notices.push(`${write.id} is stored without its recap: ${file.findings.find(isError)?.message}`);
      file = plain;
    }
  }
  if (file.findings.some(isError)) throw refusal(file.findings);
  const changed = !changesNothing(file, files);
  return {
    file,
    created: files.length === 0,
    changed,
    allows,
    notices: [...notices, ...maskingNotice([...masked, ...file.masked])],
  };
}

export async function applyWrite(
  transaction: Transaction,
  book: Rulebook,
  write: Write,
  store: (...change: Parameters<typeof commit>) => Promise<string | null> = commit,
): Promise<Outcome<Written>> {
  const { repo, head } = transaction;
  const onBranch = await sessionFiles(repo, book, head, write.id);
  const removal = await removalStateOf(repo, head, write.id, onBranch);
  const { isRemoved } = removal;
  const review = isRemoved ? undefined : await reviewTarget(transaction, book, write, onBranch);
  const numbered = await withSharedNumbers(transaction, book, write, { review, onBranch });
  const plan = await planWrite(repo, book, numbered, review?.source ?? onBranch, removal);
  if ("keptOut" in plan) return leftOut(repo.root, write.id, plan.keptOut);
  if (isRemoved && write.route === "open") {
    throw new LedgerError("not-applied", `${write.id} was removed. Nothing was written.`, {
      hint: `To bring it back first: sessledger record ${write.id}`,
    });
  }
  plan.changed ||= isRemoved;
  const { file } = plan;
  const replaced = review?.files ?? onBranch;
  if (
    !replaced.some(({ path }) => path === file.path) &&
    (await entryAt(repo, review?.base ?? head, file.path))
  ) {
    throw new LedgerError(
      "invalid",
      `${file.path} holds something other than the record of ${write.id}. Nothing was written.`,
      {
        hint: "Run `sessledger check --fix` to move it, or take it off the policy's ignore list.",
      },
    );
  }
  const outcome = describe(
    repo.root,
    write,
    plan,
    isRemoved ? [`${write.id} had been removed. Giving its id brings it back.`] : [],
  );
  if (review && (plan.changed || !review.isNew)) outcome.data.review = { branch: review.branch, url: null };
  if (plan.changed && !write.dryRun) {
    const edits = replacing(replaced, file);
    const approval = plan.allows ? `\n${approvalTrailer(plan.allows)}\n` : "";
    const message = commitMessage(write.verb, outcome.data.session_id) + approval;
    if (isRemoved && (await hasMarker(repo, head, write.id))) edits.set(markerPath(write.id), null);
    const change = { before: replaced, after: [file] };
    // No commit in review is quiet: a squash merge would copy the trailer to the closing.
    outcome.data.commit = await (review
      ? commitToReview(repo, review, edits, message)
      : store(
          transaction,
          edits,
          isRemoved ? message : await quietIfPossible(transaction, book, message, change),
        ));
  }
  outcome.notices.push(...transaction.notices);
  return outcome;
}

function leftOut(root: string, id: string, keptOut: KeptOut): Outcome<Written> {
  const nothing = { path: "", created: false, changed: false, commit: null, review: null, record: {} };
  return {
    data: { session_id: id, status: "", ledger: root, ...nothing, keptOut },
    findings: [],
    notices: [],
  };
}

function describe(
  root: string,
  write: Write,
  { file, created, changed, notices }: WritePlan,
  more: string[],
): Outcome<Written> {
  const { record, path, findings } = file;
  const data = {
    session_id: file.id ?? write.id,
    status: asText(record.status) ?? "",
    ledger: root,
    path,
    created,
    changed,
    commit: null,
    review: null,
    record,
  };
  return { data, findings, notices: [...more, ...notices] };
}
