import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { asObject } from "../../core/base/json/value.ts";
import type { Input } from "../../core/ledger/check/check-input.ts";
import { isLocalId } from "../../core/record/id.ts";
import { maskRecord, maskText } from "../../core/text/secrets/mask.ts";
import { actsOutside } from "../../core/wrap/actions.ts";
import { whyToAsk } from "../../core/wrap/advance-approval.ts";
import type { WrapPlan } from "../../core/wrap/plan.ts";
import { isWithin, realPath } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { configFile, readSettings } from "../config/user-config.ts";
import type { Failure, Outcome } from "../ledger/outcome.ts";
import { useCase } from "../ledger/use-case.ts";
import { readPatch } from "../record/record-session.ts";
import { exportWrapped } from "./export-wrapped.ts";
import { wrapRequest } from "./wrap-request.ts";
import { applyWrap, planWrap, prepareWrap, rememberShown, type Wrapped } from "./wrap-session.ts";

/** A person who can be asked. */
export interface Approver {
  /** Shows the plan. Gives the answer as `approve` would take it, or "edit". */
  ask(plan: Outcome<WrapPlan>): Promise<string>;
  /** Lets them change the handover, and passes the new one to `use`, which may refuse it. */
  edit<Result>(handover: Input, use: (edited: Input) => Promise<Result>): Promise<[Input, Result]>;
}

export interface WrapOutcome extends Outcome<Wrapped> {
  /** False when `data` holds only the plan. */
  applied: boolean;
}

const NEEDS_APPROVAL: Failure = {
  code: "not-applied",
  message: "This plan needs approval. Nothing was written.",
  hint: "Show it to the user. Then repeat the command with --approve all, or 1,3, or none, or cancel.",
};

/**
 * No file is changed without approval, from the request, the user's config or `approver`, in that order. With
 * none, it gives the plan. A plan that only closes the record needs none, as `close` needs none.
 */
export const runWrap = useCase(
  wrapRequest,
  async (ledger, request, approver?: Approver): Promise<WrapOutcome> => {
    const { host } = ledger;
    let input = readPatch(host, request);
    let prepared = await prepareWrap(ledger, request, input);
    let planned = await planWrap(ledger, prepared);
    let answer = request.dryRun ? undefined : request.approve;
    const changesFiles = prepared.actions.some(actsOutside);
    const advance = answer === undefined && changesFiles ? advanceAnswer(host, planned.data) : undefined;
    planned.notices.push(...(advance?.notices ?? []));
    const needsNoAnswer = answer === undefined && (!changesFiles || advance?.isApproved);
    if (needsNoAnswer && request.dryRun) {
      const why = changesFiles ? "wrap.approve covers this plan" : "This plan changes no file";
      planned.notices.push(`${why}, so without --dry-run it is carried out at once.`);
    } else if (needsNoAnswer) {
      // The approval is of this very plan, whichever was shown before.
      rememberShown(host, prepared, planned.data);
      answer = "all";
    }
    while (answer === undefined) {
      rememberShown(host, prepared, planned.data);
      if (request.dryRun) return planOnly(planned);
      if (!approver) return { ...planOnly(planned), error: NEEDS_APPROVAL };
      answer = await approver.ask({ ...planned, data: masked(planned.data) });
      if (answer === "edit") {
        [input, prepared] = await approver.edit(input, (edited) =>
          prepareWrap(ledger, { ...request, session: prepared.id }, edited),
        );
        answer = undefined;
      }
      // The files may have changed while the person was reading.
      planned = await planWrap(ledger, prepared);
    }
    const outcome = await applyWrap(ledger, prepared, planned.data, answer);
    const { data } = outcome;
    if (advance?.isApproved) data.approved_in_advance = true;
    if (data.written && data.receipt) {
      const { exported, notices } = await exportWrapped(ledger, data.written);
      data.exported = exported;
      outcome.notices.push(...notices);
    }
    return { ...outcome, data: masked(data), error: failureOf(data), applied: true };
  },
);

/** A plan quotes what would go into the user's files, which nothing has masked. Masking changes only text. */
function masked<Data extends object>(data: Data): Data {
  return maskRecord(asObject(data)).record as Data;
}

function planOnly({ data: plan, ...outcome }: Outcome<WrapPlan>): WrapOutcome {
  const data = { plan, effects: [], written: null, receipt: null, unresolved: [] };
  return { ...outcome, data: masked(data), applied: false };
}

function failureOf({ plan, effects, unresolved: [message] }: Wrapped): Failure | undefined {
  if (message === undefined) return undefined;
  const { session_id: id } = plan.session;
  const naming = isLocalId(id) ? ` If you change more than the actions, name the session: ${id}.` : "";
  return {
    code: effects.at(-1)?.result === "failed" ? "git" : "disk",
    message: maskText(message),
    hint: `Remove the cause, then repeat the command. What has been done is not done twice.${naming}`,
  };
}

const KINDS = 'Expected a list of "files" and "commit". A push cannot be approved in advance';

// Strict, because a misspelt key would look like an approval that does not work.
const configModel = z.object({
  wrap: z.nullish(
    z.strictObject({
      approve: z.nullish(z.array(z.enum(["files", "commit"], KINDS), KINDS)),
      folders: z.nullish(z.array(z.string().check(z.minLength(1)))),
    }),
  ),
});

/**
 * Whether the user's config approves the whole plan. Where it approves something and not this, a notice says why. A
 * faulty config approves nothing, and must not stop a wrap that a person can still approve.
 */
function advanceAnswer(host: Host, plan: WrapPlan): { isApproved: boolean; notices: string[] } {
  let config: z.output<typeof configModel>["wrap"];
  try {
    config = readSettings(configModel, configFile(host)).wrap;
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    return { isApproved: false, notices: [`Nothing is approved in advance: ${error.message}`] };
  }
  const kinds = config?.approve ?? [];
  if (kinds.length === 0) return { isApproved: false, notices: [] };
  const listed = (config?.folders ?? []).map((folder) => resolvePath({ ...host, cwd: host.home }, folder));
  const why = whyToAsk(plan, {
    files: kinds.includes("files"),
    commit: kinds.includes("commit"),
    folders: [...callersProject(host, plan), ...listed.map((folder) => realPath(folder, true))],
  });
  return { isApproved: why === undefined, notices: why === undefined ? [] : [why] };
}

/** A handover can name any folder as its own, so only the caller's counts. The home folder is no project. */
function callersProject(host: Host, { session }: WrapPlan): string[] {
  const project = realPath(session.git?.root ?? session.cwd, true);
  const isCallers = realPath(session.cwd, true) === realPath(host.cwd, true);
  return isCallers && !isWithin(project, realPath(host.home, true)) ? [project] : [];
}
