import { atMost, count, oneLine } from "../../core/base/text.ts";
import { waitingDecisions } from "../../core/record/questions/decisions.ts";
import { toItems } from "../../core/record/session/item.ts";
import { skipMark } from "../../core/record/session/item-text.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import type { WrapPlan } from "../../core/wrap/plan.ts";
import { describeAction, describeClaim, renderPlan, spellControls } from "../../core/wrap/plan-text.ts";
import { describeTicks } from "../export/describe-export.ts";
import { writtenLines } from "../ledger/write/written-lines.ts";
import type { Exported } from "./export-wrapped.ts";
import type { WrapOutcome } from "./run-wrap.ts";
import type { Uncommitted, Wrapped } from "./wrap-session.ts";

const MAX_OTHER_FILES = 20;

/** Masked as a whole, because a secret can span the lines of a diff. */
const asOneText = (lines: string[]): string => maskText(lines.join("\n"));

export const planText = (plan: WrapPlan): string => asOneText(renderPlan(plan));

/** What every front end says of a wrap: the plan, or else what was done. */
export const wrapText = ({ applied, data }: WrapOutcome): string =>
  applied ? asOneText(report(data)) : planText(data.plan);

const fileLines = (paths: string[]): string[] => paths.map((path) => `     ${spellControls(path)}`);

function uncommittedLines({ written, others }: Uncommitted): string[] {
  return [
    ...(written.length > 0 ? ["Changed by this wrap, and not committed:", ...fileLines(written)] : []),
    ...(others.length > 0 ? ["Still uncommitted:", ...fileLines(atMost(MAX_OTHER_FILES, others, ""))] : []),
  ];
}

function exportedLines({ note, handoff_note, log, handoff, ticked = [] }: Exported = {}): string[] {
  const paths = { Note: note, "Handoff note": handoff_note, Log: log, Handoff: handoff };
  return [
    ...Object.entries(paths).flatMap(([label, path]) => (path ? `${label}: ${spellControls(path)}` : [])),
    ...describeTicks(ticked),
  ];
}

function report(wrapped: Wrapped): string[] {
  const { plan, effects, written, receipt, unresolved, uncommitted } = wrapped;
  const [firstStep] = toItems(written?.record.next_steps);
  const waiting = waitingDecisions(written?.record ?? {}).length;
  return [
    ...(wrapped.approved_in_advance ? ["Approved in advance, by wrap.approve in the config."] : []),
    ...plan.steps.flatMap(({ number, action }, at) => [
      oneLine(`${number}. ${describeAction(action)}: ${effects[at]?.result}; ${effects[at]?.said}`),
      ...fileLines(effects[at]?.files ?? []),
    ]),
    ...(written ? writtenLines(written, [receipt ? "Closed" : "Recorded", ""]) : []),
    ...(receipt ? [`Receipt: ${receipt}`] : []),
    ...exportedLines(wrapped.exported),
    ...plan.claims.filter(({ verified }) => !verified).map((claim) => `On record as ${describeClaim(claim)}`),
    ...(waiting > 0
      ? [`${count(waiting, "decision")} still waiting; \`sessledger list --held\` shows them.`]
      : []),
    ...(plan.next ? [`First action of the next session: ${oneLine(plan.next)}${skipMark(firstStep)}`] : []),
    ...(uncommitted ? uncommittedLines(uncommitted) : []),
    ...(unresolved.length > 0
      ? ["Do not clear yet. Unresolved:", ...unresolved.map((line) => `  ${oneLine(line)}`)]
      : ["Safe to /clear."]),
  ];
}
