import { mkdirSync } from "node:fs";
import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { modelSummaryOf } from "../../../core/record/session/model-summary.ts";
import { harnessOf } from "../../../core/record/session/summary.ts";
import { machineHome, machinePath } from "../../../io/base/state/stores.ts";
import { withLock } from "../../../io/machine/lock.ts";
import { readSummarySettings, SUMMARISERS } from "../../config/summary-settings.ts";
import { inBatch } from "../../ledger/delivery.ts";
import { type Ledger, requireRepository } from "../../ledger/ledger.ts";
import type { Failure, Outcome } from "../../ledger/outcome.ts";
import { flag, sessionName } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { surveyWhatAnswers } from "../../machine/survey.ts";
import { readSession } from "../show-session.ts";
import { findSummariser } from "./ask-model.ts";
import { carryOutSummary, planSummary } from "./summarise-one.ts";

const LONGEST_TIMEOUT_SECONDS = 900;

const summariseRequest = z.strictObject({
  sessions: z.array(sessionName).check(z.minLength(1)),
  /** By default the config's, and else each session's own. */
  harness: z.optional(z.enum(SUMMARISERS)),
  useApiKey: flag,
  /** In seconds, for each session. */
  timeout: z.optional(z.number().check(z.gt(0), z.lte(LONGEST_TIMEOUT_SECONDS))),
  dryRun: flag,
});

export type Summarised = { session_id: string } & (
  | { result: "summarised" | "unchanged"; by: string; title?: string; outcome?: string }
  /** A dry run, with the very text that would be sent. */
  | { result: "planned"; by: string; prompt: string }
  | { result: "failed"; error: Failure }
);

/** Has a model write a title and an outcome for each session. One that fails does not stop the others. */
export const summariseSessions = useCase(
  summariseRequest,
  async (ledger, { sessions: named, harness, useApiKey, timeout, dryRun }) => {
    const { host } = ledger;
    await requireRepository(ledger);
    const settings = readSummarySettings(host);
    // A mistyped name stops the command before anything is spent.
    const ids = new Set<string>();
    for (const name of named) ids.add((await readSession(ledger, name)).data.id);
    const survey = await surveyWhatAnswers(host);
    const notices: string[] = [];

    const summarise = async (into: Ledger, session_id: string): Promise<Summarised> => {
      // Read again, since another process may have summarised it meanwhile.
      const { data: session } = await readSession(into, session_id);
      const standing = modelSummaryOf(session.stored);
      if (standing) return { session_id, result: "unchanged", ...standing };
      const name = harness ?? settings?.harness ?? harnessOf(session);
      const summariser = findSummariser(host, name, useApiKey ?? settings?.use_api_key);
      const plan = await planSummary(into, survey, session, summariser);
      if (dryRun) return { session_id, result: "planned", by: summariser.name, prompt: plan.prompt };
      const done = await carryOutSummary(into, plan, timeout);
      notices.push(...done.notices);
      return { session_id, result: "summarised", by: summariser.name, ...done.summary };
    };
    const inTurn = (work: () => Promise<Summarised>): Promise<Summarised> => {
      if (dryRun) return work();
      mkdirSync(machineHome(host), { recursive: true, mode: 0o700 });
      return withLock(host, machinePath(host, "summariesLock"), LONGEST_TIMEOUT_SECONDS * 1000, work);
    };

    return inBatch(ledger, async (batched): Promise<Outcome<{ sessions: Summarised[] }>> => {
      const sessions: Summarised[] = [];
      for (const id of ids) {
        sessions.push(
          await inTurn(() => summarise(batched, id)).catch((error: unknown) => failed(id, error)),
        );
      }
      return { data: { sessions }, findings: [], notices, error: failureOf(sessions) };
    });
  },
);

function failed(session_id: string, error: unknown): Summarised {
  if (!(error instanceof LedgerError)) throw error;
  const { code, message, hint } = error;
  return { session_id, result: "failed", error: { code, message, hint } };
}

function failureOf(sessions: Summarised[]): Failure | undefined {
  const failures = sessions.flatMap((one) => (one.result === "failed" ? one : []));
  const [first] = failures;
  if (!first) return undefined;
  const lines = failures.map(({ session_id, error }) => `${session_id} is left as it was. ${error.message}`);
  const hints = new Set(failures.map(({ error }) => error.hint));
  return { code: first.error.code, message: lines.join("\n"), hint: [...hints].join(" ") };
}
