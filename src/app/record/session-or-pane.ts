import { LedgerError } from "../../core/base/errors.ts";
import { panesNamed } from "../../core/harness/terminal/pane.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { findOccupant } from "../machine/find-occupant.ts";
import { surveyWithPanes } from "../machine/survey.ts";
import { resolveSession } from "./resolve-session.ts";

/** For a command about a running agent: a tmux name also means a session that has no record yet. */
export function resolveSessionOrPane(ledger: Ledger, session: string): Promise<string> {
  return resolveSession(ledger, session).catch(async (unrecorded: unknown) => {
    if (!(unrecorded instanceof LedgerError) || unrecorded.code !== "not-found" || session === ".") {
      throw unrecorded;
    }
    const survey = await surveyWithPanes(ledger.host).catch(() => Promise.reject(unrecorded));
    if (panesNamed(survey.panes, session).length === 0) throw unrecorded;
    return (await findOccupant(survey, session)).id;
  });
}
