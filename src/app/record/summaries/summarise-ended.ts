import { mkdirSync, rmSync } from "node:fs";
import * as z from "zod/mini";
import { DAY_MS } from "../../../core/base/dates.ts";
import { LedgerError, toLedgerError } from "../../../core/base/errors.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import { wantsSummary } from "../../../core/record/summaries/wants-summary.ts";
import { writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { machineHome, machinePath } from "../../../io/base/state/stores.ts";
import { tryLock } from "../../../io/machine/lock.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { readSummarySettings } from "../../config/summary-settings.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import { readWhole } from "../../ledger/catalogue/read-session.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { useCase } from "../../ledger/use-case.ts";
import { type Survey, surveyWhatAnswers } from "../../machine/survey.ts";
import { readSession } from "../show-session.ts";
import { findSummariser } from "./ask-model.ts";
import { carryOutSummary, planSummary, policyKeepsWords } from "./summarise-one.ts";
import { TRIES_KEPT_MS, triesInPastDay, wasTried } from "./tries.ts";

/** Older sessions are in no coming report, and their transcripts are mostly gone. */
const RECENT_MS = 30 * DAY_MS;

/** The sweep's summaries. It stops at the first failure, since a program that is logged out would use up every session's one try. */
export const summariseEnded = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const { host } = ledger;
  if (!readSummarySettings(host) || !(await policyKeepsWords(ledger))) return;
  const due = await dueSessions(ledger);
  if (due.length === 0) return;
  const survey = await surveyWhatAnswers(host);
  mkdirSync(machineHome(host), { recursive: true, mode: 0o700 });
  for (const id of due) {
    const release = tryLock(host, machinePath(host, "summariesLock"));
    if (!release) return;
    try {
      // Read for each session, so that turning summaries off stops a long run.
      const settings = readSummarySettings(host);
      if (!settings || triesInPastDay(host) >= settings.per_day) return;
      await summariseIfDue(ledger, survey, id, settings);
    } catch (error) {
      const { message, hint } = toLedgerError(error);
      writeStateIfPossible(machinePath(host, "summariesFault"), `${id}: ${message} ${hint}`);
      return;
    } finally {
      release();
    }
  }
});

/** Newest first. Only this machine's, so that two machines never ask about one session. */
async function dueSessions(ledger: Ledger): Promise<string[]> {
  const { host, root } = ledger;
  const recent = (await openCatalogue(ledger))
    .find()
    .filter(({ lastSeenAt = 0 }) => lastSeenAt > host.now() - RECENT_MS)
    // The note of a try on a session that began earlier may have been pruned.
    .filter(({ startedAt = 0 }) => startedAt > host.now() - TRIES_KEPT_MS)
    .filter((entry) => isThisMachine(host, entry.host) && !wasTried(host, entry.id))
    .sort((a, b) => (b.lastSeenAt ?? 0) - (a.lastSeenAt ?? 0));
  return [...readWhole(root, recent)].filter(({ record }) => wantsSummary(record)).map(({ id }) => id);
}

async function summariseIfDue(
  ledger: Ledger,
  survey: Survey,
  id: string,
  { harness, use_api_key }: { harness: string; use_api_key?: boolean },
): Promise<void> {
  const { host } = ledger;
  if (wasTried(host, id) || liveSession(survey, id)) return;
  const summariser = findSummariser(host, harness, use_api_key);
  const plan = await readSession(ledger, id)
    .then(({ data }) =>
      wantsSummary(data.stored) ? planSummary(ledger, survey, data, summariser) : undefined,
    )
    .catch((error: unknown) => {
      // A session that may not or cannot be sent is passed over. A faulty config concerns them all.
      if (!(error instanceof LedgerError) || error.code === "config") throw error;
    });
  if (!plan) return;
  await carryOutSummary(ledger, plan);
  rmSync(machinePath(host, "summariesFault"), { force: true });
}
