import type { Outcome } from "../../app/outcome.ts";
import { readPatch } from "../../app/record-session.ts";
import { harvestOnly } from "../../app/wrap/harvest-only.ts";
import { dropPlan, groundsOf, refuseStale, savedPlan, savePlan } from "../../app/wrap/saved-plan.ts";
import { applyWrap, planWrap, prepareWrap, type Wrapped } from "../../app/wrap/wrap-session.ts";
import { LedgerError } from "../../core/errors.ts";
import { asObject } from "../../core/json/value.ts";
import { waitingDecisions } from "../../core/record/decisions.ts";
import { count, oneLine } from "../../core/render/text.ts";
import { maskRecord, maskText } from "../../core/secrets/mask.ts";
import { approvedBy, type Plan } from "../../core/wrap/plan.ts";
import { describeAction, describeClaim, renderPlan } from "../../core/wrap/plan-text.ts";
import type { Command, Result } from "../command.ts";
import { describeWrite, recordRequest } from "../written.ts";

const CANCELLED = "Cancelled. Nothing was written.";

export const run: Command = async (invocation) => {
  const {
    host,
    root,
    args: [session],
    flags,
    emit,
  } = invocation;
  const { approve, dryRun, localId, assumeRepo, force, pr, logs } = flags;
  const request = {
    root,
    session,
    localId,
    assumeRepo,
    force,
    pullRequest: pr,
    deliver: flags.sync !== false,
  };
  let input = readPatch(host, await recordRequest(invocation));
  let prepared = await prepareWrap(host, request, input);
  if (flags.harvestOnly) {
    if (approve?.trim().toLowerCase() === "cancel") throw new LedgerError("not-applied", CANCELLED);
    const outcome = await harvestOnly(host, prepared, { logs, dryRun });
    const { lines } = describeWrite({ ...outcome, data: outcome.data.written }, [
      "Harvested",
      "Would harvest",
    ]);
    return {
      ...outcome,
      lines: [...lines, ...(outcome.data.log ? [`  ${outcome.data.log}`, "Safe to /clear."] : [])],
      wrote: true,
    };
  }

  let planned = await planWrap(host, prepared);
  if (dryRun) return showPlan(planned);
  let [answer, shown] = [approve, savedPlan(host, prepared.id)];
  while (answer === undefined) {
    shown = groundsOf(planned.data);
    if (!host.interactive || flags.json) {
      savePlan(host, shown);
      const hint =
        "Show it to the user. Then repeat the command with --approve all, or 1,3, or none, or cancel.";
      return {
        ...showPlan(planned),
        error: new LedgerError("not-applied", "This plan needs approval. Nothing was written.", { hint }),
      };
    }
    const { askApproval, editInput } = await import("../ask-approval.ts");
    await emit(showPlan(planned));
    answer = await askApproval(planned.data);
    if (answer === "edit") {
      [input, prepared] = await editInput(host, input, (edited) =>
        prepareWrap(host, { ...request, session: prepared.id }, edited),
      );
      answer = undefined;
    }
    planned = await planWrap(host, prepared);
  }
  const approved = approvedBy(answer, planned.data.steps);
  if (approved === "cancel") {
    dropPlan(host, prepared.id);
    throw new LedgerError("not-applied", CANCELLED);
  }
  if (shown) refuseStale(shown, groundsOf(planned.data), /\d/.test(answer));
  return report(await applyWrap(host, prepared, planned.data, approved));
};

/** A plan quotes what would go into the user's files, which nothing has masked. */
function masked({ data, lines, ...result }: Result): Result {
  return { ...result, data: maskRecord(asObject(data)).record, lines: [maskText(lines.join("\n"))] };
}

function showPlan({ data: plan, ...outcome }: Outcome<Plan>): Result {
  const data: Wrapped = { plan, effects: [], written: null, receipt: null, unresolved: [] };
  return masked({ ...outcome, data, lines: renderPlan(plan) });
}

function report(outcome: Outcome<Wrapped>): Result {
  const { plan, effects, written, receipt, unresolved } = outcome.data;
  const waiting = waitingDecisions(written?.record ?? {}).length;
  const lines = [
    ...plan.steps.map(({ number, action }, at) =>
      oneLine(`${number}. ${describeAction(action)}: ${effects[at]?.result}; ${effects[at]?.said}`),
    ),
    ...(written
      ? describeWrite({ ...outcome, data: written }, [receipt ? "Closed" : "Recorded", ""]).lines
      : []),
    ...(receipt ? [`Receipt: ${receipt}`] : []),
    ...plan.claims.filter(({ verified }) => !verified).map((claim) => `On record as ${describeClaim(claim)}`),
    ...(waiting > 0
      ? [`${count(waiting, "decision")} still waiting; \`sessledger list --held\` shows them.`]
      : []),
    ...(plan.next ? [`First action of the next session: ${oneLine(plan.next)}`] : []),
    ...(unresolved.length > 0
      ? ["Do not clear yet. Unresolved:", ...unresolved.map((line) => `  ${oneLine(line)}`)]
      : ["Safe to /clear."]),
  ];
  const hint = "Remove the cause, then repeat the command. What has been done is not done twice.";
  const error = unresolved[0]
    ? new LedgerError(effects.at(-1)?.result === "failed" ? "git" : "disk", unresolved[0], { hint })
    : undefined;
  return masked({ ...outcome, lines, error, wrote: written !== null });
}
