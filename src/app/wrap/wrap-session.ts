import { join, relative } from "node:path";
import { LedgerError, toLedgerError } from "../../core/base/errors.ts";
import { asList, asObject, type JsonObject } from "../../core/base/json/value.ts";
import { checkInput, type Input } from "../../core/ledger/check/check-input.ts";
import { assumeRepo } from "../../core/ledger/check/reference-rule.ts";
import { type Edited, editRecord, type Writer } from "../../core/record/edit/edit.ts";
import { HARVEST_SHAPES } from "../../core/record/harvest.ts";
import { isLocalId } from "../../core/record/id.ts";
import { withQuotedAnswers } from "../../core/record/questions/answer.ts";
import { toSession } from "../../core/record/session/from-parsed.ts";
import { actsOutside, type Handover, readHandover } from "../../core/wrap/actions.ts";
import { approvedBy, type Effect, type WrapPlan } from "../../core/wrap/plan.ts";
import { renderReceipt } from "../../core/wrap/receipt.ts";
import { withWrap, withYield } from "../../core/wrap/wrapped-record.ts";
import { isWithin, readIfPresent, statOf, writeAtomically } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { receiptsFolder } from "../../io/base/state/stores.ts";
import { readWorkTree, trackedPaths, type WorkTree } from "../../io/git/work-repository.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { type Written, writeRecord } from "../ledger/write/write-record.ts";
import { closeWith } from "../record/close-session.ts";
import { ground } from "../record/ground.ts";
import { carryOut } from "./carry-out.ts";
import type { Exported } from "./export-wrapped.ts";
import { type Inspected, inspect } from "./inspect.ts";
import { chooseLocalId, handoverFingerprint } from "./local-id.ts";
import { makePlan } from "./make-plan.ts";
import { finishProgress, savedProgress, saveProgress } from "./progress.ts";
import { dropPlan, refuseStale, savedPlan, savedPlanAfter, savePlan, toSavedPlan } from "./saved-plan.ts";
import type { WrapRequest } from "./wrap-request.ts";

export const CANCELLED = "Cancelled. Nothing was written.";

const NEXT_IS_DONE =
  '"next" names a step that is done. To reopen it, list it in next_steps with "done": false.';

/** A wrap that has been read and checked, and has written nothing. */
interface Prepared extends Inspected, Handover {
  request: WrapRequest;
  /** A hash of the handover, by which a repeated wrap of a session that has no id is recognised. */
  fingerprint: string;
}

export interface Wrapped {
  plan: WrapPlan;
  effects: Effect[];
  written: Written | null;
  receipt: string | null;
  /** While this is not empty, the session is not safe to clear. */
  unresolved: string[];
  uncommitted?: Uncommitted;
  /** The user's config gave the answer. */
  approved_in_advance?: true;
  /** The pages that were exported, once the session is closed. */
  exported?: Exported;
}

export async function prepareWrap(ledger: Ledger, request: WrapRequest, input: Input): Promise<Prepared> {
  const inspected = await inspect(ledger, request, input);
  const fingerprint = handoverFingerprint(input.patch);
  if (inspected.idSource === "generated") inspected.id = chooseLocalId(ledger.host, fingerprint);
  const repo = input.patch.repo ?? inspected.facts?.repo;
  const { actions, ...fields } = input.patch;
  // What goes into the user's files and commits is theirs, and is not under the reference rule.
  const assumed = assumeRepo(fields, request.assumeRepo === true ? repo : request.assumeRepo);
  const handover = readHandover({ ...input, patch: { ...withQuotedAnswers(assumed), actions } });
  checkInput({ ...input, patch: { ...handover.patch, next: handover.next } }, inspected.id, repo);
  const shapes = asList(asObject(handover.patch.harvest).items).map((item) => asObject(item).shape);
  if (shapes.some((shape) => typeof shape !== "string" || !HARVEST_SHAPES.has(shape))) {
    inspected.notices.push(
      `A harvest item has no known shape. The shapes are ${[...HARVEST_SHAPES.keys()].join(", ")}.`,
    );
  }
  return { ...inspected, ...handover, request, fingerprint };
}

export const writeTargetOf = ({ id, named, facts }: Prepared) => ({ id, named, seenIn: [facts?.cwd] });

function edit(prepared: Prepared, closes: boolean, finish = (record: JsonObject) => record) {
  return (stored: JsonObject | undefined, writer: Writer): Edited => {
    const { id, idSource, facts, patch, request, compacted } = prepared;
    const status = patch.status === "aborted" ? "aborted" : undefined;
    const closing = closes ? { force: request.force, status } : undefined;
    // A stored record is reopened first, so that a second wrap is a new closing, and a failed one leaves the record open.
    const edited = editRecord(
      stored,
      { id, idSource, facts, patch: { ...patch, status: undefined }, closing, reopen: stored !== undefined },
      writer,
    );
    return { ...edited, record: finish(withYield(edited.record, compacted)) };
  };
}

/** A record that would be refused is refused here, before anything has been done. */
export async function planWrap(ledger: Ledger, prepared: Prepared): Promise<Outcome<WrapPlan>> {
  const { host, root } = ledger;
  const { folder } = prepared;
  if (prepared.missingFolder && prepared.actions.some(actsOutside)) {
    throw new LedgerError(
      "usage",
      `The session's folder, ${prepared.missingFolder}, is not on this machine. Nothing was written.`,
      {
        hint: 'Put "cwd" in the file, to say where its actions apply.',
      },
    );
  }
  const { data, findings, notices } = await writeRecord(ledger, {
    ...writeTargetOf(prepared),
    verb: "close",
    dryRun: true,
    route: "existing",
    edit: edit(prepared, true),
  });
  const plan = await makePlan({ ...host, cwd: folder }, root, data.record, prepared);
  // A wrap at a terminal is planned again after each answer.
  const isNextDone = prepared.next !== undefined && prepared.next !== plan.next;
  if (isNextDone && !prepared.notices.includes(NEXT_IS_DONE)) prepared.notices.push(NEXT_IS_DONE);
  return { data: plan, findings, notices: [...prepared.notices, ...notices] };
}

/** Call it whenever a plan is shown. An approval then holds only while the plan's files and actions are unchanged. */
export function rememberShown(host: Host, { fingerprint }: Prepared, plan: WrapPlan): void {
  savePlan(host, { ...toSavedPlan(plan), handover: fingerprint });
}

/** Carries out what `answer` approves of a fresh plan, unless that differs from the one that was shown. */
export async function applyWrap(
  ledger: Ledger,
  prepared: Prepared,
  planned: WrapPlan,
  answer: string,
): Promise<Outcome<Wrapped>> {
  const { host, root } = ledger;
  const { id, folder, request } = prepared;
  const approved = approvedBy(answer, planned.steps);
  if (approved === "cancel") {
    dropPlan(host, id);
    throw new LedgerError("not-applied", CANCELLED);
  }
  const shown = savedPlan(host, id);
  if (shown) refuseStale(shown, toSavedPlan(planned), /\d/.test(answer));

  const progress = savedProgress(host, id) ?? { id, steps: {} };
  if (isLocalId(id)) {
    progress.unfinished = { cwd: host.cwd, handover: prepared.fingerprint };
    saveProgress(host, progress);
  }
  const there = { ...host, cwd: folder };
  const place = { host: there, ledger: root, project: planned.session.git?.root ?? folder };
  const effects = await carryOut(place, planned.steps, approved, progress);
  const failed = effects.filter(({ result }) => result === "failed");
  const tree = await readWorkTree(host, folder);
  const git = tree?.state ?? null;
  // A file that the wrap itself has written is there now.
  const later = await ground(
    there,
    git,
    planned.claims.filter(({ verified }) => !verified),
  );
  const plan = {
    ...planned,
    claims: planned.claims.map((claim) => later.find(({ text }) => text === claim.text) ?? claim),
  };
  const data: Wrapped = {
    plan,
    effects,
    written: null,
    receipt: null,
    unresolved: failed.map(({ number, said }) => `Step ${number} failed: ${said}`),
    uncommitted: await uncommittedAfter(tree, effects),
  };
  const outcome: Outcome<Wrapped> = { data, findings: [], notices: [...prepared.notices] };
  const write = {
    ...writeTargetOf(prepared),
    edit: edit(prepared, failed.length === 0, (record) =>
      withWrap(record, plan, effects, { git, now: host.now() }),
    ),
  };
  try {
    const written = await (failed.length > 0
      ? writeRecord(ledger, { ...write, verb: "record" })
      : closeWith(ledger, request, (into, route) => writeRecord(into, { ...write, verb: "close", route })));
    data.written = written.data;
    outcome.findings = written.findings;
    outcome.notices.push(...written.notices);
    if (failed.length === 0) data.receipt = writeReceipt(host, written.data);
  } catch (error) {
    // The actions have been taken, and must be reported whatever became of the record.
    data.unresolved.push(
      `The ${data.written ? "receipt" : "record"} was not written: ${toLedgerError(error).message}`,
    );
  }
  if (data.unresolved.length === 0) {
    dropPlan(host, id);
    finishProgress(host, id);
  } else if (shown) {
    const remaining = await makePlan(there, root, { session_id: id }, prepared);
    savePlan(host, savedPlanAfter(shown, effects, remaining));
  }
  return outcome;
}

function writeReceipt(host: Host, { session_id, record }: Written): string {
  const [path, text] = [join(receiptsFolder(host), `${session_id}.md`), renderReceipt(toSession({ record }))];
  writeAtomically(path, text);
  if (readIfPresent(path)?.equals(Buffer.from(text))) return path;
  throw new LedgerError("disk", `${path} does not read back as it was written.`);
}

/** What the work repository has not committed when a wrap ends, from its root. */
export interface Uncommitted {
  /** What the wrap itself wrote or deleted, even where git ignores or hides it. */
  written: string[];
  others: string[];
}

async function uncommittedAfter(tree: WorkTree | null, effects: Effect[]): Promise<Uncommitted> {
  if (!tree) return { written: [], others: [] };
  const { root, state } = tree;
  const own = effects.flatMap(({ path }) => (path && isWithin(root, path) ? relative(root, path) : []));
  const known = own.length > 0 ? [...state.changes, ...(await trackedPaths(tree))] : [];
  const unlisted = own.filter(
    (path) => statOf(join(root, path)) && !known.some((one) => isWithin(path, one)),
  );
  const isOwn = (path: string): boolean => own.some((one) => isWithin(one, path));
  return {
    written: [...new Set([...state.changes.filter(isOwn), ...unlisted])].sort(),
    others: state.changes.filter((path) => !isOwn(path)).sort(),
  };
}
