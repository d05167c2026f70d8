import * as z from "zod/mini";
import { utc } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { compareText } from "../../core/base/json/value.ts";
import { count } from "../../core/base/text.ts";
import { type Pane, paneLabel, panesNamed } from "../../core/harness/terminal/pane.ts";
import { type Placement, whereRuns } from "../../core/live/board/where-runs.ts";
import { type BoundSession, holderOf } from "../../core/machine/bound-sessions.ts";
import { lifecycleOf } from "../../core/machine/observed-status.ts";
import { agentsIn, type Occupant } from "../../core/machine/occupant.ts";
import { idKey } from "../../core/record/id.ts";
import { type SessionSummary } from "../../core/record/session/summary.ts";
import { isClosed, statusLabel } from "../../core/record/status.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import { existenceTest } from "../../io/base/files.ts";
import { receiptsFolder } from "../../io/base/state/stores.ts";
import { readRefs } from "../../io/git/refs.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import { exclusionTest, readBaseline } from "../config/user-config.ts";
import { RECENT_MS, readBoards } from "../ledger/boards/other-boards.ts";
import { type Catalogue, openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { readWhole } from "../ledger/catalogue/read-session.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { deliveryState } from "../ledger/remote/delivery-state.ts";
import { readOutbox } from "../ledger/remote/outbox.ts";
import { reviewBranches } from "../ledger/remote/review-branches.ts";
import { flag } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { findOccupant, readPane } from "../machine/find-occupant.ts";
import { nameInTmux } from "../machine/pane-name.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { type Survey, surveyWithPanes } from "../machine/survey.ts";
import { type Overview, overviewOf } from "./session-overview.ts";
import { sweepProblems } from "./sweep.ts";
import { listSeats, type SeatStatus } from "./watch/seats.ts";

const SCREEN_LINES = 100;

export interface PaneStatus extends Overview {
  pane: string;
  /** Only for a name that is running on another machine. The row is then as its board said at `heard_at`. */
  machine?: string;
  heard_at?: string;
  session_id: string | null;
  harness: string | null;
  evidence: string | null;
  running: boolean;
  /** The record's status; null when there is no record. */
  record: string | null;
  in_review: boolean;
  problem: string | null;
  screen?: string;
  reply?: string | null;
}

export interface MachineStatus {
  panes: PaneStatus[];
  unwrapped: Unwrapped[];
  seats: SeatStatus[];
  in_review: string[];
  unpushed: { commits: number; since: string | null; problem: string | null };
}

const statusRequest = z.strictObject({
  /** tmux names to verify. None stands for the whole machine. */
  names: z._default(z.array(z.string()), []),
  screen: flag,
  reply: flag,
});

type StatusRequest = z.output<typeof statusRequest>;

/** Writes nothing. A screen is shown masked. */
export const machineStatus = useCase(
  statusRequest,
  async (ledger, request): Promise<Outcome<MachineStatus>> => {
    const outcome = await describeMachine(ledger, await openCatalogue(ledger), request);
    const unverified = request.names.length > 0 ? outcome.data.panes.filter(({ problem }) => problem) : [];
    if (!unverified[0]?.problem) return outcome;
    const message = `Not verified: ${unverified.map(({ pane }) => pane).join(", ")}.`;
    return { ...outcome, error: { code: "not-found", message, hint: unverified[0].problem } };
  },
);

async function describeMachine(ledger: Ledger, catalogue: Catalogue, request: StatusRequest) {
  const { host, root } = ledger;
  const { names } = request;
  const [survey, repo] = await Promise.all([surveyWithPanes(host), ledger.repository()]);
  const in_review = repo ? reviewBranches(repo, await readRefs(repo)).map(({ id }) => id) : [];
  // A session may be on its review branch alone, where its status is not known.
  const inReview = new Set(in_review.map(idKey));
  const recordOf = (id: string) =>
    catalogue.get(id) ?? (inReview.has(idKey(id)) ? { statusLabel: statusLabel({}) } : undefined);

  const rows: PaneStatus[] = [];
  for (const { label, pane, occupant, problem = null } of await panesToShow(survey, names)) {
    const entry = occupant && catalogue.get(occupant.id);
    const [whole] = readWhole(root, entry ? [entry] : []);
    rows.push({
      pane: label,
      session_id: occupant?.id ?? null,
      harness: occupant?.harness ?? null,
      evidence: occupant?.evidence ?? null,
      running: Boolean(occupant?.agent),
      record: (occupant && recordOf(occupant.id)?.statusLabel) ?? null,
      in_review: in_review.includes(occupant?.id ?? ""),
      problem,
      ...(await overviewOf(survey, occupant, whole?.record)).overview,
      ...(await screenAndReply(survey, request, pane, occupant)),
    });
  }

  const elsewhere = names.length > 0 ? await withOtherMachines(ledger, survey, names, rows) : undefined;
  const unwrapped = names.length > 0 ? [] : await unwrappedSessions(survey, recordOf);
  const notices = [...sweepProblems(host).map((problem) => `The last sweep: ${problem}`), ...survey.problems];
  if (elsewhere?.problem) notices.push(elsewhere.problem);
  const [damaged] = survey.unreadable;
  if (damaged) {
    const skipped = count(survey.unreadable.length, "unreadable binding line");
    notices.push(`Skipped ${skipped}, the first at ${damaged.file}:${damaged.line}.`);
  }
  const times = repo ? (await readOutbox(repo)).times.sort((a, b) => a - b) : [];
  const unpushed = {
    commits: times.length,
    since: times[0] === undefined ? null : utc(times[0]),
    problem: (repo && times.length > 0 && deliveryState(repo).problem) || null,
  };
  const panes = elsewhere?.rows ?? rows.toSorted(waitingFirst);
  return { data: { panes, unwrapped, seats: listSeats(host), in_review, unpushed }, findings: [], notices };
}

/** One row for each name. With no names, one for each session in a pane, and for each pane that shows none. */
async function panesToShow(survey: Survey, names: string[]) {
  const rows: { label: string; pane?: Pane; occupant?: Occupant; problem?: string }[] = [];
  for (const pane of names.length === 0 ? survey.panes : []) {
    const { occupants, unidentified } = await readPane(survey, pane);
    const row = { label: paneLabel(pane), pane };
    rows.push(...occupants.map((occupant) => ({ ...row, occupant })));
    if (unidentified) rows.push({ ...row, problem: "An agent runs there with no known id." });
    else if (occupants.length === 0) rows.push(row);
  }
  for (const name of names) {
    try {
      const occupant = await findOccupant(survey, nameInTmux(survey.host, survey.panes, name));
      rows.push({ label: occupant.pane ? paneLabel(occupant.pane) : name, pane: occupant.pane, occupant });
    } catch (error) {
      if (!(error instanceof LedgerError)) throw error;
      const problem = `${error.message.replace(" Nothing was written.", "")} ${error.hint}`;
      rows.push({ label: name, pane: panesNamed(survey.panes, name)[0], problem });
    }
  }
  return rows;
}

/** A name under which nothing runs here may be running on another machine. `rows` has one row for each name. */
async function withOtherMachines(ledger: Ledger, survey: Survey, names: string[], rows: PaneStatus[]) {
  const runsHere = ({ running }: PaneStatus, name = ""): boolean =>
    running || panesNamed(survey.panes, name).some((pane) => agentsIn(survey, pane).length > 0);
  if (rows.every((row, at) => runsHere(row, names[at]))) return { rows };
  const { boards, problem } = await readBoards(ledger, { maxAgeMs: RECENT_MS, isAskedFor: true });
  const replaced = rows.flatMap((row, at) => {
    const name = names[at] ?? "";
    const found = runsHere(row, name) ? [] : whereRuns(boards, name, ledger.host.now());
    return found.length > 0 ? found.map(rowElsewhere) : [row];
  });
  return { rows: replaced, problem };
}

function rowElsewhere({ machine, at, session, place, isSilent }: Placement): PaneStatus {
  const { session_id, harness, record = null, title = null, state, since = null, waits_on } = session;
  return {
    pane: place,
    machine,
    heard_at: at,
    session_id,
    harness,
    evidence: "board",
    running: !isSilent,
    record,
    in_review: false,
    problem: isSilent ? `It last ran on ${machine}, which has been silent since ${at}.` : null,
    title,
    state: isSilent || state === "died" ? null : state,
    since,
    waits_on: waits_on ? { kind: waits_on.kind, text: waits_on.text ?? "" } : null,
  };
}

/** Those that wait come first, the longest wait at the top. All others keep tmux's order. */
function waitingFirst(a: PaneStatus, b: PaneStatus): number {
  const keyOf = ({ state, since }: PaneStatus): string => (state === "waiting" ? `0 ${since}` : "1");
  return compareText(keyOf(a), keyOf(b));
}

async function screenAndReply(
  survey: Survey,
  { screen, reply }: StatusRequest,
  pane?: Pane,
  occupant?: Occupant,
) {
  const shown = screen && pane && (await capturePane(survey.host, pane, { history: 2 * SCREEN_LINES }));
  const said = reply && occupant ? (await gatherFacts(survey, occupant)).trace?.story.reply?.text : undefined;
  return {
    screen:
      typeof shown === "string"
        ? maskText(shown).trimEnd().split("\n").slice(-SCREEN_LINES).join("\n")
        : undefined,
    reply: reply ? (said ? maskText(said) : null) : undefined,
  };
}

interface Unwrapped {
  session_id: string;
  harness: string;
  tmux: string | null;
  last_seen: string;
  record: string | null;
}

/** Sessions that have ended since the baseline, with neither a closed record nor a receipt. Newest first. */
async function unwrappedSessions(
  survey: Survey,
  recordOf: (id: string) => Pick<SessionSummary, "status" | "statusLabel"> | undefined,
): Promise<Unwrapped[]> {
  const { host, live } = survey;
  const [baseline, isExcluded] = [readBaseline(host) ?? 0, exclusionTest(host)];
  const liveIds = new Set(live.map(({ id }) => idKey(id)));
  // A session whose binding lines have no end and name no process cannot be known to be over.
  const isOver = (session: BoundSession): boolean =>
    !liveIds.has(idKey(session.id)) &&
    (session.ended || holderOf(session) !== undefined) &&
    lifecycleOf(session, survey).status !== "in_progress";
  const exists = existenceTest();
  const wasUsed = ({ id, used, last, transcriptPath }: BoundSession): boolean =>
    used || recordOf(id) !== undefined || (transcriptPath ? exists(transcriptPath) : !last.own);
  const ended = [
    ...survey.bound
      .heardSince(baseline)
      .filter((session) => isOver(session) && wasUsed(session))
      .map(({ id, harness, cwd, last, lines }) => ({
        id,
        harness,
        time: last.time,
        cwd,
        tmux: lines.findLast((line) => line.tmux)?.tmux?.session,
      })),
    ...(await survey.listed())
      .filter(({ trace }) => trace.ending === "ended" && trace.used && !trace.subagentOf)
      .map(({ trace }) => ({ ...trace, time: trace.lastTime ?? 0, tmux: undefined })),
  ];
  const receipts = receiptsFolder(host);
  const isWrapped = (id: string): boolean => isClosed(recordOf(id)?.status) || exists(`${receipts}/${id}.md`);
  return [...new Map(ended.map((one) => [one.id, one])).values()]
    .filter(({ id, time, cwd }) => time >= baseline && !isExcluded(cwd) && !isWrapped(id))
    .sort((a, b) => b.time - a.time)
    .map(({ id, harness, time, tmux = null }) => ({
      session_id: id,
      harness,
      tmux,
      last_seen: utc(time),
      record: recordOf(id)?.statusLabel ?? null,
    }));
}
