import { LedgerError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { harnessNamed } from "../../harness/all.ts";
import { shortName } from "../../machine/host-names.ts";
import { idKey } from "../../record/id.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { isClosed } from "../../record/status.ts";
import { type Board, tmuxNameOf } from "./board.ts";
import { type Placement, whereRuns } from "./where-runs.ts";

/** Whom a message goes to, and how it will arrive. */
export interface Route {
  id: string;
  /** Why it may not wake that agent, for its sender. */
  caveat?: string;
  /** For a session that has no record yet: what its board says of it. */
  facts?: JsonObject;
}

interface Ledger {
  sessions: readonly Pick<
    SessionSummary,
    "id" | "status" | "host" | "startedAt" | "lastActivityAt" | "derivedFrom"
  >[];
  boards: readonly Board[];
  now: number;
  /** Whether a host name is that of the caller, which has seen that the session does not run there. */
  isThisMachine?: (host: string) => boolean;
}

export const CANNOT_WAKE = "That agent cannot be woken, so it gets the message with its next prompt.";

/** A session that is cleared ends at the moment at which its successor starts. A fork starts earlier. */
const HANDOVER_MS = 60_000;

/** The route to a session on another machine, or to its successor if it was cleared. Nothing if it has ended. */
export function routeMessage(id: string, ledger: Ledger, passed: string[] = []): Route | undefined {
  const { sessions, boards, now, isThisMachine } = ledger;
  const record = sessions.find((one) => idKey(one.id) === idKey(id));
  const [placement] = whereRuns(boards, id, now);
  const { status, host = "", lastActivityAt = 0 } = record ?? {};
  const isOffItsBoard = boards.some(
    ({ machine, at, more }) => machine === shortName(host) && !more && Date.parse(at) > lastActivityAt,
  );
  // A board can be two minutes behind a record.
  const hasEnded =
    status === "unreviewed" ||
    status === "interrupted" ||
    (!placement && (!record || isClosed(status) || isOffItsBoard || isThisMachine?.(host)));
  if (!hasEnded) {
    return { id, caveat: caveatAt(placement), facts: placement && !record ? factsOf(placement) : undefined };
  }
  const [successor, another] = sessions.filter(
    ({ derivedFrom = "", startedAt = 0 }) =>
      idKey(derivedFrom) === idKey(id) && startedAt >= lastActivityAt - HANDOVER_MS,
  );
  return successor && !another && !passed.includes(successor.id)
    ? routeMessage(successor.id, ledger, [...passed, id])
    : undefined;
}

function caveatAt(placement: Placement | undefined): string | undefined {
  if (!placement) {
    return "No board shows that session. The message waits in its record, and wakes the agent only if its machine obeys messages.";
  }
  const { machine, obey, session, isSilent } = placement;
  if (isSilent) return `\`${machine}\` has been silent for a day. The message waits in the record.`;
  if (!obey.includes("messages")) {
    // The option replaces the list, so the command keeps what is obeyed now.
    const wanted = obey.includes("approvals") ? "approvals messages" : "messages";
    return `\`${machine}\` does not obey messages, so this is a note, which the agent reads with its next prompt. Run \`sessledger setup --obey ${wanted}\` there to change that.`;
  }
  return harnessNamed(session.harness)?.setup?.wake ? undefined : CANNOT_WAKE;
}

const factsOf = ({ machine, session }: Placement): JsonObject => ({
  host: machine,
  harness: session.harness,
  tmux_session_name: tmuxNameOf(session),
});

export const noAgentFor = (id: string): LedgerError =>
  new LedgerError("not-applied", `${id} does not run, so no agent would get that. Nothing was sent.`, {
    hint: "Name a session that `status` shows, or leave this one a note, which it reads if it is resumed.",
  });
