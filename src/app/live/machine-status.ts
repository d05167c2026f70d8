import * as z from "zod/mini";
import { utc } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { asText, compareText, type JsonObject } from "../../core/base/json/value.ts";
import { count, oneLine } from "../../core/base/text.ts";
import { type Activity, reportedKind } from "../../core/harness/conversation/activity.ts";
import { type Pane, paneLabel, panesNamed } from "../../core/harness/terminal/pane.ts";
import { type BoundSession, holderOf } from "../../core/machine/bound-sessions.ts";
import { lifecycleOf } from "../../core/machine/observed-status.ts";
import type { Occupant } from "../../core/machine/occupant.ts";
import { idKey } from "../../core/record/id.ts";
import { itemText } from "../../core/record/items.ts";
import { waitingDecisions } from "../../core/record/questions/decisions.ts";
import { type SessionSummary, titleOf } from "../../core/record/session/summary.ts";
import { isClosed, statusLabel } from "../../core/record/status.ts";
import { excerpt, startAndEnd } from "../../core/text/secrets/excerpt.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import { existenceTest } from "../../io/base/files.ts";
import { receiptsFolder } from "../../io/base/state/stores.ts";
import { readRefs } from "../../io/git/refs.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import { exclusionTest, readBaseline } from "../config/user-config.ts";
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
import { readActivity, recentTrace } from "../machine/read-activity.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { type Survey, surveyWithPanes } from "../machine/survey.ts";
import { sweepProblems } from "./sweep.ts";
import { listSeats, type SeatStatus } from "./watch/seats.ts";

const SCREEN_LINES = 100;

export interface PaneStatus {
  pane: string;
  session_id: string | null;
  harness: string | null;
  evidence: string | null;
  running: boolean;
  /** The record's status; null when there is no record. */
  record: string | null;
  in_review: boolean;
  problem: string | null;
  title: string | null;
  /** For a running agent, what it is doing and since when. */
  state: Activity["state"] | null;
  since: string | null;
  /** A question, a permission, an error, or a decision in its record. */
  waits_on: { kind: string; text: string } | null;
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
      ...(await overviewOf(survey, occupant, whole?.record)),
      ...(await screenAndReply(survey, request, pane, occupant)),
    });
  }

  const unwrapped = names.length > 0 ? [] : await unwrappedSessions(survey, recordOf);
  const notices = [...sweepProblems(host).map((problem) => `The last sweep: ${problem}`), ...survey.problems];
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
  const panes = names.length > 0 ? rows : rows.toSorted(waitingFirst);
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
      const occupant = await findOccupant(survey, name);
      rows.push({ label: occupant.pane ? paneLabel(occupant.pane) : name, pane: occupant.pane, occupant });
    } catch (error) {
      if (!(error instanceof LedgerError)) throw error;
      const problem = `${error.message.replace(" Nothing was written.", "")} ${error.hint}`;
      rows.push({ label: name, pane: panesNamed(survey.panes, name)[0], problem });
    }
  }
  return rows;
}

async function overviewOf(survey: Survey, occupant?: Occupant, record?: JsonObject) {
  const trace = occupant?.agent && (await recentTrace(survey, occupant));
  const activity = trace && (await readActivity(survey, occupant, trace.turn));
  const [decision] = record && activity?.state === "idle" ? waitingDecisions(record) : [];
  const waitsOn =
    activity?.state === "waiting"
      ? { kind: reportedKind(activity), text: activity.summary }
      : decision && { kind: "decision", text: itemText(decision) };
  const { custom, generated, prompt } = trace?.titles ?? {};
  const title = asText(record?.title) ?? custom ?? generated ?? prompt ?? (record && titleOf(record));
  return {
    title: title ? oneLine(excerpt(title, 100)) : null,
    state: waitsOn ? "waiting" : (activity?.state ?? null),
    since: activity?.since ? utc(activity.since) : null,
    waits_on: waitsOn ? { kind: waitsOn.kind, text: oneLine(startAndEnd(waitsOn.text, 300)) } : null,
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
