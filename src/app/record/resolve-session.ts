import { LedgerError } from "../../core/base/errors.ts";
import type { Json } from "../../core/base/json/value.ts";
import { isUuid } from "../../core/base/uuid.ts";
import { panesNamed } from "../../core/harness/terminal/pane.ts";
import { orphanProblem } from "../../core/ledger/check/identity-rules.ts";
import { idInName } from "../../core/record/format/layout.ts";
import { cleanId, HOW_TO_FIND_ID, idKey, isSessionId } from "../../core/record/id.ts";
import { ambiguous, type Candidate, matchSessions } from "../../core/record/session/match.ts";
import { isClosed } from "../../core/record/status.ts";
import { toFindings } from "../../core/text/findings/to-findings.ts";
import type { Host } from "../../io/base/host.ts";
import { listLedgerFiles } from "../../io/base/record-files.ts";
import { readRefs } from "../../io/git/refs.ts";
import { listPanes } from "../../io/machine/tmux.ts";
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
  const matches = matchSessions(session.trim(), await candidatesFor(ledger, session.trim(), catalogue));
  const [match] = matches;
  const isFreeForm = isSessionId(typed, harness) && !isSessionId(typed);
  const couldBeNew = isFreeForm && idKey(match?.id ?? "") !== idKey(typed);
  if (matches.length > 1) throw ambiguous(session, matches);
  if (match && couldBeNew) throw ambiguous(session, [match, { id: typed, record: {} }]);
  if (match && !idKey(match.id).startsWith(idKey(typed))) await refuseReusedName(host, session.trim(), match);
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

/** A tmux name is used again and again, and the session that holds it now may have no record yet. */
async function refuseReusedName(host: Host, name: string, onRecord: Candidate): Promise<void> {
  const panes = panesNamed(await listPanes(host).catch(() => []), name);
  if (panes.length === 0) return;
  const [{ readPane }, { surveyWhatAnswers }] = await Promise.all([
    import("../machine/find-occupant.ts"),
    import("../machine/survey.ts"),
  ]);
  const survey = await surveyWhatAnswers(host);
  const readings = await Promise.all(panes.map((pane) => readPane(survey, pane)));
  const others = readings
    .flatMap(({ occupants }) => occupants)
    .filter(
      ({ id, agent }) => (agent || isClosed(onRecord.record.status)) && idKey(id) !== idKey(onRecord.id),
    );
  if (others.length > 0) throw ambiguous(name, [onRecord, ...others.map(({ id }) => ({ id, record: {} }))]);
  if (isClosed(onRecord.record.status) && readings.some(({ unidentified }) => unidentified)) {
    throw ambiguous(name, [onRecord], "or the agent with no known id that runs there now");
  }
}

function startsLongerId(root: string, typed: string): boolean {
  return listLedgerFiles(root).some(({ path }) => {
    const id = idInName(path) ?? "";
    return id.length > typed.length && idKey(id).startsWith(idKey(typed));
  });
}

/** Every session that a name, an id or the start of one might mean. `matchSessions` decides among them. */
async function candidatesFor(ledger: Ledger, typed: string, open?: Catalogue): Promise<Candidate[]> {
  const key = idKey(typed);
  const onDisk = (catalogue: Catalogue): Candidate[] =>
    [
      ...catalogue.ids().filter((id) => idKey(id).startsWith(key)),
      ...catalogue.find([{ name: [typed] }]).map(({ id }) => id),
    ].map((id) => {
      const { status, title, names = [] } = catalogue.get(id) ?? {};
      return { id, record: { status, title, names: [...names] } };
    });
  const repo = await ledger.repository();
  const { openCatalogue } = await import("../ledger/catalogue/catalogue.ts");
  const [refs, known] = await Promise.all([
    repo && readRefs(repo),
    open ? onDisk(open) : openCatalogue(ledger).then(onDisk),
  ]);
  // A session may be on its review branch alone.
  const inReview = repo && refs ? reviewBranches(repo, refs) : [];
  return [...inReview.map(({ id }) => ({ id, record: {} })), ...known];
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
