import { join } from "node:path";
import { checkInput, type Input } from "../../core/check/check-input.ts";
import { assumeRepo } from "../../core/check/reference-rule.ts";
import { LedgerError, toLedgerError } from "../../core/errors.ts";
import { asList, asObject, type JsonObject } from "../../core/json/value.ts";
import { type Edited, editRecord, type Writer } from "../../core/record/edit.ts";
import { HARVEST_SHAPES } from "../../core/record/harvest.ts";
import { actsOutside, type Handover, readHandover } from "../../core/wrap/actions.ts";
import type { Effect, Plan } from "../../core/wrap/plan.ts";
import { renderReceipt } from "../../core/wrap/receipt.ts";
import { withWrap, withYield } from "../../core/wrap/wrapped-record.ts";
import { readIfPresent, writeAtomically } from "../../io/files.ts";
import { workState } from "../../io/git/work-repository.ts";
import type { Host } from "../../io/host.ts";
import { receiptsFolder } from "../capture/unwrapped.ts";
import { closeWith } from "../close-session.ts";
import type { Outcome } from "../outcome.ts";
import { type Written, writeRecord } from "../write-record.ts";
import { carryOut } from "./carry-out.ts";
import { ground } from "./ground.ts";
import { type Inspected, type InspectRequest, inspect } from "./inspect.ts";
import { makePlan } from "./make-plan.ts";
import { dropPlan, groundsOf, savePlan } from "./saved-plan.ts";

export interface WrapRequest extends InspectRequest {
  assumeRepo?: string | boolean;
  force?: boolean;
  pullRequest?: boolean;
  /** False when nothing may go over the network for the ledger. */
  deliver: boolean;
}

/** A wrap that has been read and checked, and has written nothing. */
export interface Prepared extends Inspected, Handover {
  request: WrapRequest;
}

export interface Wrapped {
  plan: Plan;
  effects: Effect[];
  written: Written | null;
  receipt: string | null;
  /** While this is not empty, the session is not safe to clear. */
  unresolved: string[];
}

export async function prepareWrap(host: Host, request: WrapRequest, input: Input): Promise<Prepared> {
  const inspected = await inspect(host, request, input);
  const repo = input.patch.repo ?? inspected.facts?.repo;
  const { actions, ...fields } = input.patch;
  // What goes into the user's files and commits is theirs, and is not under the reference rule.
  const assumed = assumeRepo(fields, request.assumeRepo === true ? repo : request.assumeRepo);
  const handover = readHandover({ ...input, patch: { ...assumed, actions } });
  checkInput({ ...input, patch: { ...handover.patch, next: handover.next } }, inspected.id, repo);
  const shapes = asList(asObject(handover.patch.harvest).items).map((item) => asObject(item).shape);
  if (shapes.some((shape) => typeof shape !== "string" || !HARVEST_SHAPES.has(shape))) {
    inspected.notices.push(
      `A harvest item has no known shape. The shapes are ${[...HARVEST_SHAPES.keys()].join(", ")}.`,
    );
  }
  return { ...inspected, ...handover, request };
}

function edit(prepared: Prepared, closes: boolean, finish = (record: JsonObject) => record) {
  return (stored: JsonObject | undefined, writer: Writer): Edited => {
    const { id, idSource, facts, patch, request, compacted } = prepared;
    const status = patch.status === "aborted" ? "aborted" : undefined;
    const closing = closes ? { force: request.force, status } : undefined;
    // Opened first, so that a second wrap is a new closing, and a failed one leaves the record open.
    const edited = editRecord(
      stored,
      { id, idSource, facts, patch: { ...patch, status: undefined }, closing, reopen: stored !== undefined },
      writer,
    );
    return { ...edited, record: finish(withYield(edited.record, compacted)) };
  };
}

/** A record that would be refused is refused here, before anything has been done. */
export async function planWrap(host: Host, prepared: Prepared): Promise<Outcome<Plan>> {
  const {
    id,
    folder,
    request: { root },
  } = prepared;
  if (prepared.missingFolder && prepared.actions.some(actsOutside)) {
    throw new LedgerError(
      "usage",
      `The session's folder, ${prepared.missingFolder}, is not on this machine. Nothing was written.`,
      {
        hint: 'Put "cwd" in the file, to say where its actions apply.',
      },
    );
  }
  const { data, findings, notices } = await writeRecord(host, {
    root,
    id,
    verb: "close",
    dryRun: true,
    route: "existing",
    edit: edit(prepared, true),
  });
  const plan = await makePlan({ ...host, cwd: folder }, root, data.record, prepared);
  return { data: plan, findings, notices: [...prepared.notices, ...notices] };
}

export async function applyWrap(
  host: Host,
  prepared: Prepared,
  planned: Plan,
  approved: Set<number>,
): Promise<Outcome<Wrapped>> {
  const { id, folder, request } = prepared;
  const there = { ...host, cwd: folder };
  const effects = await carryOut(there, request.root, planned, approved);
  const failed = effects.filter(({ result }) => result === "failed");
  const git = await workState(host, folder);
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
  };
  const outcome: Outcome<Wrapped> = { data, findings: [], notices: [...prepared.notices] };
  const write = {
    root: request.root,
    id,
    edit: edit(prepared, failed.length === 0, (record) =>
      withWrap(record, plan, effects, { git, now: host.now() }),
    ),
  };
  try {
    const written = await (failed.length > 0
      ? writeRecord(host, { ...write, verb: "record" })
      : closeWith(host, request, request.deliver, (route) =>
          writeRecord(host, { ...write, verb: "close", route }),
        ));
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
  if (data.unresolved.length === 0) dropPlan(host, id);
  else {
    savePlan(
      host,
      groundsOf(data.written ? await makePlan(there, request.root, data.written.record, prepared) : plan),
    );
  }
  return outcome;
}

function writeReceipt(host: Host, { session_id, record }: Written): string {
  const [path, text] = [join(receiptsFolder(host), `${session_id}.md`), renderReceipt(record)];
  writeAtomically(path, text);
  if (readIfPresent(path)?.equals(Buffer.from(text))) return path;
  throw new LedgerError("disk", `${path} does not read back as it was written.`);
}
