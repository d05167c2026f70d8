import { LedgerError } from "../../../core/base/errors.ts";
import { CANNOT_WAKE, noAgentFor, type Route, routeMessage } from "../../../core/live/board/route-message.ts";
import { messageNews } from "../../../core/questions/brief/news.ts";
import { idKey } from "../../../core/record/id.ts";
import { asMessage } from "../../../core/record/session/messages.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { RECENT_MS, readBoards } from "../../ledger/boards/other-boards.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isLedger } from "../../ledger/location.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import type { Written } from "../../ledger/write/write-record.ts";
import { keepMonitoring } from "../../machine/monitor-state.ts";
import type { RunningAgent } from "../../machine/read-activity.ts";
import { type Survey, surveyWithPanes } from "../../machine/survey.ts";
import { inboxOf } from "../../questions/answers/inbox.ts";
import { writeSession } from "../../record/record-session.ts";
import { canBeWoken, runningAgents } from "../waits/standing.ts";
import { clearedBefore } from "./deliver-messages.ts";

/** Puts a message into the record of the session that can get it, from where that machine's monitor delivers it. */
export async function queueMessage(
  ledger: Ledger,
  { id: named, text, dryRun }: { id: string; text: string; dryRun?: boolean },
): Promise<Outcome<Written> & { queued: { id: string; caveat?: string } }> {
  const { host } = ledger;
  const { id, caveat, facts, isHere } = await findRoute(ledger, named);
  const observedAs = asMessage(`${host.now()} ${host.pid} ${host.random()}`);
  // Before the commit, since a prompt may find the message at once.
  if (isHere && !dryRun) inboxOf(host, id).write(`local-${messageNews({ id: observedAs.id, text }).key}`);
  const request = { session: id, from: facts, observe: text, observedAs, dryRun };
  const outcome = await writeSession(ledger, request, undefined);
  if (isHere && !dryRun) keepMonitoring(ledger);
  if (idKey(id) !== idKey(named)) outcome.notices.push(`${named} was cleared, so it goes to its successor.`);
  return { ...outcome, queued: { id: observedAs.id, caveat } };
}

async function findRoute(ledger: Ledger, id: string): Promise<Route & { isHere?: boolean }> {
  const { host, root } = ledger;
  const survey = await surveyWithPanes(host);
  const running = runningAgents(survey);
  const own = running.get(idKey(id));
  if (own) return routeHere(survey, own);
  const { boards } = await readBoards(ledger, { maxAgeMs: RECENT_MS, isAskedFor: true });
  const elsewhere = routeMessage(id, {
    sessions: isLedger(root) ? (await openCatalogue(ledger)).find() : [],
    boards,
    now: host.now(),
    isThisMachine: (name) => isThisMachine(host, name),
  });
  if (elsewhere) return elsewhere;
  const successor = [...running.values()].find((one) =>
    clearedBefore(survey, one.id).some((earlier) => idKey(earlier) === idKey(id)),
  );
  if (!successor) throw noAgentFor(id);
  return routeHere(survey, successor);
}

function routeHere(survey: Survey, session: RunningAgent): Route & { isHere: true } {
  const { id } = session;
  if (!inboxOf(survey.host, id).hasHooks()) {
    throw new LedgerError("not-applied", `No hook of ours speaks to ${id}. Nothing was sent.`, {
      hint: "Send it without --queue once it is idle, or run `sessledger setup` and start the agent again.",
    });
  }
  return { id, isHere: true, caveat: canBeWoken(survey, session) ? undefined : CANNOT_WAKE };
}
