import * as z from "zod/mini";
import { paneLabel } from "../../core/harness/terminal/pane.ts";
import { lifecycleOf } from "../../core/machine/observed-status.ts";
import { idKey } from "../../core/record/id.ts";
import { inBatch } from "../ledger/delivery.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { WHY_KEPT_OUT } from "../ledger/write/gate.ts";
import { type FactsTarget, writeFacts } from "../ledger/write/write-facts.ts";
import { howToShowId, readPane } from "../machine/find-occupant.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { surveyWithPanes } from "../machine/survey.ts";

interface AllRecorded {
  recorded: { session_id: string; pane: string; evidence: string; changed: boolean; commit: string | null }[];
  skipped: { session_id: string | null; pane: string; reason: string }[];
}

const recordAllRequest = z.strictObject({ ongoing: flag, dryRun: flag });

/** Records the session in every pane. One bad pane stops no other. */
export const recordAll = useCase(recordAllRequest, (ledger, { ongoing, dryRun }) =>
  inBatch(ledger, (batched) => recordPanes({ ledger: batched, dryRun }, ongoing)),
);

async function recordPanes(target: FactsTarget, ongoing: boolean | undefined): Promise<Outcome<AllRecorded>> {
  const { host } = target.ledger;
  const survey = await surveyWithPanes(host);
  const readings = [];
  for (const pane of survey.panes) readings.push(await readPane(survey, pane));
  const data: AllRecorded = {
    recorded: [],
    skipped: readings
      .filter(({ unidentified }) => unidentified)
      .map(({ pane, harness }) => ({
        session_id: null,
        pane: paneLabel(pane),
        reason: `An agent runs there with no known id. ${howToShowId({ harness })}`,
      })),
  };
  const notices: string[] = [];
  const seen = new Set<string>();
  // A session that was resumed elsewhere still shows in its old pane, so the running ones go first.
  for (const occupant of readings
    .flatMap(({ occupants }) => occupants)
    .sort((a, b) => Number(!a.agent) - Number(!b.agent))) {
    const { id, evidence, agent } = occupant;
    if (seen.has(idKey(id)) || !occupant.pane) continue;
    seen.add(idKey(id));
    const row = { session_id: id, pane: paneLabel(occupant.pane) };
    const { facts, notices: flaws } = await gatherFacts(survey, occupant);
    notices.push(...flaws);
    const bound = survey.sessions.get(id);
    const lifecycle = agent ? { status: "in_progress" as const } : bound && lifecycleOf(bound, survey);
    const attempt = await writeFacts(target, { id, idSource: evidence, facts, lifecycle, ongoing });
    if ("problem" in attempt) data.skipped.push({ ...row, reason: attempt.problem });
    else if (attempt.written.keptOut) {
      data.skipped.push({ ...row, reason: WHY_KEPT_OUT[attempt.written.keptOut] });
    } else {
      data.recorded.push({
        ...row,
        evidence,
        changed: attempt.written.changed,
        commit: attempt.written.commit,
      });
      notices.push(...attempt.notices);
    }
  }
  return { data, findings: [], notices };
}
