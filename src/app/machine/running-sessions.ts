import { isUnder } from "../../core/harness/terminal/processes.ts";
import { processOf } from "../../core/machine/bound-sessions.ts";
import { lifecycleOf } from "../../core/machine/observed-status.ts";
import type { Occupant } from "../../core/machine/occupant.ts";
import { idKey } from "../../core/record/id.ts";
import { readPane } from "./find-occupant.ts";
import type { Survey } from "./survey.ts";

/** Every attended session that runs on this machine, once: those in tmux in its order, then the others. */
export async function runningSessions(survey: Survey): Promise<Occupant[]> {
  const { panes, processes, live, bound } = survey;
  const inPanes: Occupant[] = [];
  for (const pane of panes) inPanes.push(...(await readPane(survey, pane)).occupants);
  const registered = live.map(
    ({ id, harness, pid }): Occupant => ({ id, harness, evidence: "registry", agent: processes.get(pid) }),
  );
  const byBinding = bound
    .running(processes)
    .filter((session) => lifecycleOf(session, survey).status === "in_progress")
    .map((session): Occupant => {
      const { id, harness } = session;
      return { id, harness, evidence: "binding", agent: processOf(session, processes) };
    });
  // What runs under a pane and does not hold it was started by an agent, or has given way to another session.
  const outside = [...registered, ...byBinding].filter(
    ({ agent }) => !panes.some(({ pid }) => isUnder(processes, agent?.pid ?? 0, pid)),
  );
  const seen = new Set<string>();
  return [...inPanes, ...outside].filter(
    ({ id, agent }) => agent && !seen.has(idKey(id)) && seen.add(idKey(id)),
  );
}
