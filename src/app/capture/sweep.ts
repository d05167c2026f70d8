import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { toLedgerError } from "../../core/errors.ts";
import type { Edit } from "../../core/record/edit.ts";
import { lifecycleOf } from "../../core/terminal/bound-sessions.ts";
import { statOf } from "../../io/files.ts";
import { type Host, xdgFolder } from "../../io/host.ts";
import { tryLock, withLock } from "../../io/lock.ts";
import { readState, writeCache } from "../../io/state-files.ts";
import { openHandled } from "../ledger/handled.ts";
import type { Outcome } from "../outcome.ts";
import { factsOfTrace } from "../transcript-facts.ts";
import { exclusionTest, readBaseline } from "../user-config.ts";
import { HERMES_IDLE_MS, hermesSessions } from "./hermes-sessions.ts";
import { gatherFacts } from "./session-facts.ts";
import { surveyMachine } from "./survey.ts";
import { type Target, writeFacts } from "./write-facts.ts";

/** How often the record of a session that is still at work is brought up to date. */
const REFRESH_MS = 6 * 60 * 60_000;

export interface Swept {
  recorded: { session_id: string; status: string }[];
  problems: string[];
}

/** A session whose `mark` has changed since the last sweep is written. */
interface Due {
  id: string;
  mark: string;
  edit(): Promise<Edit | undefined>;
}

const reportFile = (host: Host): string => join(xdgFolder(host, "STATE"), "sweep.json");

/** What went wrong in the last sweep, which nobody was watching. */
export function sweepProblems(host: Host): string[] {
  return readState(reportFile(host), z.array(z.string())) ?? [];
}

/** Turns what the hooks have noted into records. Of a burst of background sweeps one runs, one waits, and the rest leave. */
export async function sweep(
  host: Host,
  target: Target,
  { background, snapshot }: { background: boolean; snapshot?: boolean },
): Promise<Outcome<Swept>> {
  const folder = xdgFolder(host, "STATE");
  mkdirSync(folder, { recursive: true });
  const outcome: Outcome<Swept> = { data: { recorded: [], problems: [] }, findings: [], notices: [] };
  const leaveQueue = background ? tryLock(host, join(folder, "sweep-queue.lock")) : () => {};
  if (!leaveQueue) return outcome;
  return withLock(host, join(folder, "sweep.lock"), 10 * 60_000, async () => {
    leaveQueue();
    try {
      if (snapshot) {
        const { takeSnapshot } = await import("../restore/take-snapshot.ts");
        await takeSnapshot(host, target.dryRun).catch((error: unknown) =>
          outcome.data.problems.push(`No snapshot: ${toLedgerError(error).message}`),
        );
      }
      await recordDue(host, target, outcome);
      return outcome;
    } catch (error) {
      outcome.data.problems.push(toLedgerError(error).message);
      throw error;
    } finally {
      if (!target.dryRun) writeCache(reportFile(host), outcome.data.problems);
    }
  });
}

async function recordDue(host: Host, target: Target, { data, notices }: Outcome<Swept>): Promise<void> {
  const isExcluded = exclusionTest(host);
  const handled = await openHandled(host, target.root, "swept");
  for (const { id, mark, ...due } of [...(await boundDue(host)), ...(await hermesDue(host, data.problems))]) {
    if (handled.marks.get(id) === mark) continue;
    const edit = await due.edit();
    const attempt = edit && !isExcluded(edit.facts?.cwd) ? await writeFacts(host, target, edit) : undefined;
    if (attempt && "problem" in attempt) {
      data.problems.push(`${id}: ${attempt.problem}`);
      continue;
    }
    if (attempt?.written.changed) data.recorded.push({ session_id: id, status: attempt.written.status });
    notices.push(...(attempt?.notices ?? []));
    handled.marks.set(id, mark);
  }
  if (!target.dryRun) await handled.save();
}

async function boundDue(host: Host): Promise<Due[]> {
  const survey = await surveyMachine(host);
  const baseline = readBaseline(host) ?? Infinity;
  return survey.bound
    .filter(({ lines }) => lines.some(({ own, time }) => own || time >= baseline))
    .map((session) => {
      const lifecycle = lifecycleOf(session, survey.processes);
      const changedAt = statOf(session.transcriptPath ?? "")?.mtimeMs;
      const mark = [
        session.last.time,
        session.lines.length,
        lifecycle.status,
        changedAt && Math.floor(changedAt / REFRESH_MS),
      ].join();
      const edit = async (): Promise<Edit | undefined> => {
        const { facts, trace } = await gatherFacts(survey, session);
        const isWorthARecord = (session.used || trace?.used) && !trace?.headless && !trace?.subagentOf;
        return isWorthARecord
          ? { id: session.id, idSource: session.last.own ? "hook" : "binding", facts, lifecycle }
          : undefined;
      };
      return { id: session.id, mark, edit };
    });
}

/** Hermes has no hooks, so its database is read from the baseline on. */
async function hermesDue(host: Host, problems: string[]): Promise<Due[]> {
  const baseline = readBaseline(host);
  const found = baseline === undefined ? [] : await hermesSessions(host, problems);
  return found
    .filter(({ trace }) => trace.used && !trace.subagentOf && (trace.lastTime ?? 0) >= (baseline ?? 0))
    .map(({ trace, path }) => {
      const { id, ending, lastTime = 0 } = trace;
      const status = ending || host.now() - lastTime > HERMES_IDLE_MS ? "unreviewed" : "in_progress";
      const edit = async (): Promise<Edit> => ({
        id,
        idSource: "transcript",
        facts: await factsOfTrace(host, trace, { path }),
        lifecycle: { status },
      });
      return { id, mark: [status, ending ? lastTime : Math.floor(lastTime / REFRESH_MS)].join(), edit };
    });
}
