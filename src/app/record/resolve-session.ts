import { LedgerError } from "../../core/base/errors.ts";
import type { Json } from "../../core/base/json/value.ts";
import { isUuid } from "../../core/base/uuid.ts";
import { orphanProblem } from "../../core/ledger/check/identity-rules.ts";
import { afterClearing, bearsName, type Holder } from "../../core/live/board/name-holders.ts";
import { idInName } from "../../core/record/format/layout.ts";
import { cleanId, HOW_TO_FIND_ID, idKey, isSessionId } from "../../core/record/id.ts";
import { ambiguous, type Candidate, candidateOf, matchSessions } from "../../core/record/session/match.ts";
import { isClosed } from "../../core/record/status.ts";
import { toFindings } from "../../core/text/findings/to-findings.ts";
import type { Host } from "../../io/base/host.ts";
import { listLedgerFiles } from "../../io/base/record-files.ts";
import { readRefs } from "../../io/git/refs.ts";
import { callerOf } from "../ledger/caller.ts";
import type { Catalogue } from "../ledger/catalogue/catalogue.ts";
import { type Ledger } from "../ledger/ledger.ts";
import { reviewBranches } from "../ledger/remote/review-branches.ts";

/**
 * The id that a SESSION argument means. `harness` lets a free-form id stand for a record that is yet to be made.
 * A caller that has the catalogue open passes it, which spares a second look at the ledger.
 */
export async function resolveSession(
  ledger: Ledger,
  session: string,
  { harness, catalogue }: { harness?: Json; catalogue?: Catalogue } = {},
): Promise<string> {
  const { host, root } = ledger;
  if (session === ".") return callerId(host);
  const typed = cleanId(session);
  if (isUuid(typed)) return typed;
  // The start of any other id has the form of a whole one, and must not get a record of its own.
  if (isSessionId(typed) && !startsLongerId(root, typed)) return typed;
  const matches = await sessionsMeant(ledger, session.trim(), catalogue);
  const [match] = matches;
  const isFreeForm = isSessionId(typed, harness) && !isSessionId(typed);
  const couldBeNew = isFreeForm && idKey(match?.id ?? "") !== idKey(typed);
  if (matches.length > 1) throw ambiguous(session, matches);
  if (match && couldBeNew) throw ambiguous(session, [match, { id: typed, record: {} }]);
  if (match || isSessionId(typed, harness)) return match?.id ?? typed;
  throw new LedgerError(
    "not-found",
    `No session has the id, prefix or name "${session}". A prefix needs eight characters.`,
    {
      hint: `A new record needs a whole session id, or it would be an orphan. ${HOW_TO_FIND_ID}`,
      findings: toFindings("(argument)", "", [orphanProblem(session)]),
    },
  );
}

/** A whole id comes first, then the session that is in the pane of that name now, and then any record of that name. */
async function sessionsMeant(ledger: Ledger, typed: string, open?: Catalogue): Promise<Candidate[]> {
  const repo = await ledger.repository();
  const { openCatalogue } = await import("../ledger/catalogue/catalogue.ts");
  const [refs, catalogue] = await Promise.all([repo && readRefs(repo), open ?? openCatalogue(ledger)]);
  const describe = ({ id, place }: Holder): Candidate => ({
    ...candidateOf(catalogue.get(id) ?? { id }),
    place,
  });
  // A session may be on its review branch alone.
  const ids = [...(repo && refs ? reviewBranches(repo, refs) : []).map(({ id }) => id), ...catalogue.ids()];
  const byId = matchSessions(
    typed,
    ids.filter((id) => idKey(id).startsWith(idKey(typed))).map((id) => ({ id, record: {} })),
  ).map(describe);
  if (byId.some(({ id }) => idKey(id) === idKey(typed))) return byId;
  const named = catalogue
    .find([{ name: [typed, typed.slice(typed.indexOf(":") + 1)] }])
    .filter((one) => bearsName(one, typed));
  if (byId.length > 0 && named.length === 0) return byId;

  const { sessionsInPanes } = await import("./session-in-pane.ts");
  const { running, left, unidentified } = await sessionsInPanes(ledger, typed, named);
  const isOpen = ({ id }: Holder): boolean => !isClosed(catalogue.get(id)?.status);
  const isNamed = ({ id }: Holder): boolean => named.some((one) => idKey(one.id) === idKey(id));
  let meant: Holder[];
  // An agent that has just exited here is as likely to be meant as one that runs under that name elsewhere.
  if (running.length > 0) meant = [...running, ...left.filter(isOpen)];
  else if (left.length > 0 && left.every(isNamed) && !unidentified) meant = left;
  else {
    const cleared = afterClearing(named);
    // A closed record's name has gone to the session that came after it, which may have no record.
    meant =
      cleared.length > 0 ? cleared : [...named, ...(named.length > 0 && !named.some(isOpen) ? left : [])];
  }
  const matches = [...new Map([...byId, ...meant.map(describe)].map((one) => [idKey(one.id), one])).values()];
  if (unidentified && matches.length > 0 && (running.length > 0 || !matches.some(isOpen))) {
    throw ambiguous(typed, matches, "or the agent with no known id that runs there now");
  }
  return matches;
}

function startsLongerId(root: string, typed: string): boolean {
  return listLedgerFiles(root).some(({ path }) => {
    const id = idInName(path) ?? "";
    return id.length > typed.length && idKey(id).startsWith(idKey(typed));
  });
}

async function callerId(host: Host): Promise<string> {
  const caller = await callerOf(host);
  if (caller) return caller.id;
  throw new LedgerError(
    "not-found",
    'Nothing shows which session "." is: no harness has set an id for this process.',
    { hint: HOW_TO_FIND_ID },
  );
}
