import { LedgerError, toLedgerError } from "../../core/base/errors.ts";
import { groupBy } from "../../core/base/group.ts";
import type { JsonObject } from "../../core/base/json/value.ts";
import { count } from "../../core/base/text.ts";
import type { SessionTask } from "../../core/export/boxes.ts";
import { tasksOf, taskWords } from "../../core/export/tasks.ts";
import { toSession } from "../../core/record/session/from-parsed.ts";
import { numberSteps, withStepsDone } from "../../core/record/session/steps.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { type Attempt, attemptWrites } from "../ledger/write/write-many.ts";
import type { Write } from "../ledger/write/write-record.ts";
import type { RecordCache } from "./record-cache.ts";

/** A step that a tick in the vault has finished in the record. */
export interface Ticked {
  session_id: string;
  number: number;
  title: string;
}

/** Marks the ticked steps as done, a commit a session. A tick that cannot be stored stays for the next export. */
export async function takeTicks(
  ledger: Ledger,
  records: RecordCache,
  ticks: SessionTask[],
  dryRun: boolean | undefined,
): Promise<Omit<Outcome<Ticked[]>, "findings">> {
  const bySession = [...groupBy(ticks, ({ session }) => session)];
  const writes = bySession.map(
    ([{ id }, own]): Write => ({
      id,
      dryRun,
      verb: "record",
      edit: (stored) => ({ record: withTicks(stored, own), notices: [] }),
    }),
  );
  const notTaken = (what: string, why: string): string =>
    `${what} did not reach the ledger: ${why} The next export tries again.`;
  let attempts: Attempt[];
  try {
    attempts = await attemptWrites(ledger, writes);
  } catch (error) {
    const { message, hint } = toLedgerError(error);
    return { data: [], notices: [notTaken(count(ticks.length, "tick"), `${message} ${hint}`)] };
  }
  const [data, notices]: [Ticked[], string[]] = [[], []];
  bySession.forEach(([session, own], at) => {
    const attempt = attempts[at];
    if (!attempt) return;
    if ("problem" in attempt) {
      notices.push(notTaken(`${count(own.length, "tick")} of ${session.id}`, attempt.problem));
      return;
    }
    notices.push(...attempt.notices);
    records.replace(toSession({ record: attempt.written.record, path: attempt.written.path }));
    const steps = numberSteps(session.steps).filter((step) =>
      own.some(({ task }) => task.number === step.number),
    );
    data.push(...steps.map(({ number, title }) => ({ session_id: session.id, number, title })));
  });
  return { data, notices };
}

/** The steps may have moved since they were read, so each is looked for again in the record that is about to change. */
function withTicks(stored: JsonObject | undefined, ticks: SessionTask[]): JsonObject {
  const present = stored ? tasksOf(toSession({ record: stored })) : [];
  const numbers = ticks.flatMap(({ task }) => {
    const same = present.find(({ id }) => id === task.id);
    const isSure = same && (!same.hasNamesake || taskWords(same, "whole") === taskWords(task, "whole"));
    return isSure ? String(same.number) : [];
  });
  if (stored && numbers.length === ticks.length) return withStepsDone(stored, numbers).record;
  throw new LedgerError("not-found", "The committed record has no such step.", {
    hint: "If its file was edited by hand, commit that.",
  });
}
