import { presenceOf } from "../../../core/machine/observed-status.ts";
import { expectsAnswer } from "../../../core/questions/brief/pace.ts";
import { forwardedWaits } from "../../../core/record/session/question.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { keepExpecting, surveyOf } from "../../ledger/remote/waiting-list.ts";
import { keepMonitoring, keepMonitoringIfSetUp } from "../../machine/monitor-state.ts";

/**
 * Wakes the running sessions (or `only` one) that have an answer, and restarts the listener and the monitor if they have died. Call it
 * after anything that may have brought an answer. A failure to wake one is ignored.
 */
export async function passOnAnswers(ledger: Ledger, only?: string): Promise<void> {
  const { host, root, delivery } = ledger;
  const survey = await surveyOf(host).catch(() => undefined);
  if (!survey) return;
  const ids = only ? [only] : [...survey.bound.running(survey.processes), ...survey.live].map(({ id }) => id);
  if (!only) keepMonitoringIfSetUp(ledger);
  for (const id of new Set(ids)) {
    const session = presenceOf(survey, id, survey.bound.get(id)) && readById(root, id);
    if (!session || session.waiting.length + session.answered.length === 0) continue;
    if (forwardedWaits(session.stored).length > 0) keepMonitoring(ledger);
    try {
      const isRinging = await (await import("./ring.ts")).ringIfDue(host, session);
      if (delivery !== "offline" && (isRinging || expectsAnswer(session, host.now()))) {
        keepExpecting(ledger, id);
      }
    } catch {
      // The session's next prompt brings the answer.
    }
  }
}
