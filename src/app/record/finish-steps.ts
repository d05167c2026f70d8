import * as z from "zod/mini";
import { count } from "../../core/base/text.ts";
import { type NumberedStep, numberSteps, stepsOf, withStepsDone } from "../../core/record/session/steps.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { flag, sessionName, words } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { writeExisting } from "../ledger/write/write-existing.ts";
import type { Written } from "../ledger/write/write-record.ts";
import { resolveSession } from "./resolve-session.ts";

const finishRequest = z.strictObject({
  session: sessionName,
  /** Numbers or titles. */
  steps: z.array(words).check(z.minLength(1)),
  dryRun: flag,
});

export interface Finished extends Written {
  /** The named steps as they were before the write: one with `done` was finished already. */
  finished: NumberedStep[];
  open: NumberedStep[];
}

export const finishSteps = useCase(
  finishRequest,
  async (ledger, { session, steps, dryRun }): Promise<Outcome<Finished>> => {
    let finished: NumberedStep[] = [];
    const outcome = await writeExisting(ledger, {
      id: await resolveSession(ledger, session),
      dryRun,
      verb: "record",
      edit(stored) {
        const edited = withStepsDone(stored, steps);
        finished = edited.finished;
        return { record: edited.record, notices: [] };
      },
    });
    const open = numberSteps(stepsOf(outcome.data.record)).filter(({ done }) => !done);
    return { ...outcome, data: { ...outcome.data, finished, open } };
  },
);

export function finishedLines({ finished, open }: Finished, verb: string): string[] {
  return [
    ...finished.map(({ number, title, done }) => `${done ? "Done already:" : verb} ${number}. ${title}`),
    `${count(open.length, "step")} left open.`,
  ];
}
