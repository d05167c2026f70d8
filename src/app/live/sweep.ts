import { mkdirSync } from "node:fs";
import * as z from "zod/mini";
import { timeOf } from "../../core/base/dates.ts";
import { toLedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { isHeadless } from "../../core/harness/conversation/trace.ts";
import type { Binding } from "../../core/machine/binding.ts";
import { type BoundSession, holderOf, wasAttended } from "../../core/machine/bound-sessions.ts";
import { liveSession } from "../../core/machine/machine.ts";
import { lifecycleOf } from "../../core/machine/observed-status.ts";
import type { Edit } from "../../core/record/edit/edit.ts";
import { idKey } from "../../core/record/id.ts";
import { statOf } from "../../io/base/files.ts";
import { type Host } from "../../io/base/host.ts";
import { pruneState } from "../../io/base/state/prune.ts";
import { readState, writeStateIfPossible } from "../../io/base/state/state-files.ts";
import { cloneAt, machineHome, machinePath } from "../../io/base/state/stores.ts";
import { tryLock, withLock } from "../../io/machine/lock.ts";
import { exclusionTest, readBaseline } from "../config/user-config.ts";
import { SILENCE_THAT_ENDS_MS } from "../harness/databases.ts";
import { findFiles } from "../harness/files.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { openReadMarks } from "../ledger/read-marks.ts";
import { type FactsTarget, writeFacts } from "../ledger/write/write-facts.ts";
import { pruneBindings } from "../machine/bindings/binding-lines.ts";
import { noteHealth } from "../machine/health/faults.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { type Survey, surveyWhatAnswers } from "../machine/survey.ts";

export interface Swept {
  recorded: { session_id: string; status: string }[];
  problems: string[];
  /** How many sessions were not recorded because they may have run in an excluded folder. */
  folder_unknown: number;
}

/** A session that the sweep may record. It is read only if its `mark` has changed since the last sweep. */
interface DueSession {
  id: string;
  mark: string;
  /** When it was last active, once it no longer runs. */
  endedAt?: number;
  /** Gives no edit for a session that gets no record, such as a headless run. `flaws` are notices about its transcript. */
  read(): Promise<{ edit?: Edit; flaws: string[] }>;
}

const FAILURES_KEPT = 3;
/** How often the record of a session that is still at work is brought up to date. */
const REFRESH_MS = 6 * 60 * 60_000;

/** What went wrong in the last sweep, which nobody was watching. */
export function sweepProblems(host: Host): string[] {
  return readState(machinePath(host, "sweepReport"), z.array(z.string())) ?? [];
}

/** Records the sessions that have changed. Of many background sweeps at once, one runs, one waits, and the rest exit. */
export async function sweep(
  target: FactsTarget,
  { background, snapshot }: { background: boolean; snapshot?: boolean },
): Promise<Outcome<Swept>> {
  const { host, root } = target.ledger;
  mkdirSync(machineHome(host), { recursive: true, mode: 0o700 });
  const outcome: Outcome<Swept> = {
    data: { recorded: [], problems: [], folder_unknown: 0 },
    findings: [],
    notices: [],
  };
  const leaveQueue = background ? tryLock(host, machinePath(host, "sweepQueueLock")) : () => {};
  if (!leaveQueue) return outcome;
  return withLock(host, machinePath(host, "sweepLock"), 10 * 60_000, async () => {
    leaveQueue();
    const harmless = new Set<string>();
    try {
      if (snapshot) {
        const { takeSnapshot } = await import("./restore/take-snapshot.ts");
        await takeSnapshot(target.ledger, { dryRun: target.dryRun }).catch((error: unknown) =>
          outcome.data.problems.push(`No snapshot: ${toLedgerError(error).message}`),
        );
      }
      await recordDue(host, target, outcome, harmless);
      return outcome;
    } catch (error) {
      outcome.data.problems.push(toLedgerError(error).message);
      throw error;
    } finally {
      if (!target.dryRun) {
        const { problems } = outcome.data;
        writeStateIfPossible(machinePath(host, "sweepReport"), problems);
        const details = problems.filter((problem) => !harmless.has(problem)).slice(0, FAILURES_KEPT);
        noteHealth(host, root, { sweep: { details } }, { sweptAt: host.now() });
      }
    }
  });
}

/** `harmless` gets the problems that kept nothing from being recorded, such as a damaged line. */
async function recordDue(
  host: Host,
  target: FactsTarget,
  { data, notices }: Outcome<Swept>,
  harmless: Set<string>,
): Promise<void> {
  // A faulty privacy setting is reported even when no session is due.
  exclusionTest(host);
  const baseline = readBaseline(host);
  const survey = await surveyWhatAnswers(host);
  const isSinceSetup = ({ own, time }: Binding): boolean => own || time >= (baseline ?? Infinity);
  const sessions = survey.bound.all().filter(({ lines }) => lines.some(isSinceSetup));
  const listed = await listedDue(survey, baseline);
  const listedIds = new Set(listed.map(({ id }) => id));
  const all = [
    ...sessions.filter(({ id }) => !listedIds.has(id)).map((one) => boundDue(survey, one)),
    ...listed,
  ];
  data.problems.push(...survey.problems);
  const readMarks = await openReadMarks(target.ledger, "swept");
  const changed = all.filter(({ id, mark }) => readMarks.marks.get(id) !== mark);
  for (const { id, mark, ...due } of changed) {
    const isKnown = !readMarks.marks.has(id) && hasRecordUpTo(target.ledger.root, id, due.endedAt);
    const { edit, flaws } = isKnown ? { edit: undefined, flaws: [] } : await due.read();
    for (const flaw of flaws.filter((one) => !survey.problems.includes(one))) {
      data.problems.push(flaw);
      harmless.add(flaw);
    }
    const attempt = edit && (await writeFacts(target, edit));
    if (attempt && "problem" in attempt) {
      data.problems.push(`${id}: ${attempt.problem}`);
      continue;
    }
    // It is tried again at each sweep, since its transcript may yet name the folder.
    if (attempt?.written.keptOut === "folder-unknown") {
      data.folder_unknown++;
      continue;
    }
    if (attempt?.written.changed) data.recorded.push({ session_id: id, status: attempt.written.status });
    notices.push(...(attempt?.notices ?? []));
    readMarks.marks.set(id, mark);
  }
  if (data.folder_unknown > 0) {
    const line = `Not recorded: ${count(data.folder_unknown, "session")} whose folder is unknown, since this machine excludes some. \`sessledger record ID\` records one.`;
    data.problems.push(line);
    harmless.add(line);
  }
  // Without the process list it is unknown which sessions run, so no marks are saved and nothing is pruned.
  if (target.dryRun || survey.processesUnknown) return;
  if (changed.length > 0) await readMarks.save();
  const running = [...survey.live, ...survey.bound.running(survey.processes)].map(({ id }) => idKey(id));
  pruneState(host, cloneAt(target.ledger.root), running);
  await pruneBindings(host, running);
}

/**
 * Whether a session's record already covers its end. The sweep's marks are a cache that each upgrade loses. Reading
 * every old transcript again would be slow, and would bring back words that somebody has edited out of a record.
 */
function hasRecordUpTo(root: string, id: string, endedAt: number | undefined): boolean {
  const session = endedAt === undefined ? undefined : readById(root, id);
  const seenUpTo = timeOf(session?.timesAsWritten.lastActivity) ?? -Infinity;
  // A record's times are whole seconds.
  return session?.status !== "in_progress" && seenUpTo + 1000 > (endedAt ?? Infinity);
}

/** `activeAt` is for a session in a database, which has no file of its own. */
function boundDue(survey: Survey, session: BoundSession, activeAt?: number): DueSession {
  const { id, last, lines, heardAt, transcriptPath } = session;
  const seen = lifecycleOf(session, survey);
  // Not every harness tells its hooks where the transcript is.
  const path =
    transcriptPath ?? (seen.status === "in_progress" ? findFiles(survey, id)?.paths.at(-1) : undefined);
  const changedAt = activeAt ?? statOf(path ?? "")?.mtimeMs;
  const mark = [heardAt, lines.length, seen.status, changedAt && Math.floor(changedAt / REFRESH_MS)].join();
  const read: DueSession["read"] = async () => {
    const { facts, trace, notices: flaws } = await gatherFacts(survey, session);
    const isUnattended = trace && (trace.subagentOf || (isHeadless(trace) && !wasAttended(session)));
    if (!(session.used || trace?.used) || isUnattended) return { flaws };
    // A session that went on under a new id gets no end line, and its process may vanish long after.
    const isOver = trace?.ending === "continued" && !liveSession(survey, id);
    const lifecycle = isOver ? { ...seen, status: "unreviewed" as const } : seen;
    return { edit: { id, idSource: last.own ? "hook" : "binding", facts, lifecycle }, flaws };
  };
  const endedAt = seen.status === "in_progress" ? undefined : Math.max(last.time, activeAt ?? 0);
  return { id, mark, endedAt, read };
}

/** A session in a database may have no binding lines, so all that were active since `setup` are considered. */
async function listedDue(survey: Survey, baseline: number | undefined): Promise<DueSession[]> {
  const found = baseline === undefined ? [] : await survey.listed();
  return found
    .filter(({ trace }) => trace.used && !trace.subagentOf && (trace.lastTime ?? 0) >= (baseline ?? 0))
    .filter(({ trace: { id } }) => !survey.sessions.get(id)?.headless)
    .map(({ trace: { id, harness, ending, lastTime = 0 } }) => {
      const bound = survey.bound.get(id);
      // A service's process says nothing about the end of any one session.
      if (bound && !ending && holderOf(bound)?.role !== "service") return boundDue(survey, bound, lastTime);
      const isSilent = survey.at - lastTime > SILENCE_THAT_ENDS_MS && !liveSession(survey, id);
      const status = ending || bound?.ended || isSilent ? "unreviewed" : "in_progress";
      const read: DueSession["read"] = async () => {
        const { facts, trace, notices: flaws } = await gatherFacts(survey, { id, harness });
        if (trace && isHeadless(trace)) return { flaws };
        return { edit: { id, idSource: "transcript", facts, lifecycle: { status } }, flaws };
      };
      const mark = [status, ending ? lastTime : Math.floor(lastTime / REFRESH_MS)].join();
      return { id, mark, endedAt: status === "in_progress" ? undefined : lastTime, read };
    });
}
