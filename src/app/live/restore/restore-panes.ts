import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { count } from "../../../core/base/text.ts";
import { showsDraft } from "../../../core/harness/terminal/screen.ts";
import { catchUp } from "../../../core/live/restore/catch-up.ts";
import { type PresentState, planRestore, type RestorePlan } from "../../../core/live/restore/plan.ts";
import {
  type Layout,
  type SavedAgent,
  type SavedPane,
  type Snapshot,
  serverKey,
  snapshotModel,
} from "../../../core/live/restore/snapshot.ts";
import type { Binding } from "../../../core/machine/binding.ts";
import { holderOf } from "../../../core/machine/bound-sessions.ts";
import { leftOutProblem } from "../../../core/machine/launch.ts";
import { agentsIn } from "../../../core/machine/occupant.ts";
import { idKey } from "../../../core/record/id.ts";
import { isPlainAlias } from "../../../core/record/session/resume-command.ts";
import { attempt, isFolder } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { readNamedFile } from "../../../io/base/named-file.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { withLock } from "../../../io/machine/lock.ts";
import { capturePane } from "../../../io/machine/tmux.ts";
import { markRestored, readLayout } from "../../../io/machine/tmux-layout.ts";
import { exclusionTest, privacySettings } from "../../config/user-config.ts";
import { inBatch } from "../../ledger/delivery.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { flag, words } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { type FactsTarget, writeFacts } from "../../ledger/write/write-facts.ts";
import { readPane } from "../../machine/find-occupant.ts";
import { gatherFacts } from "../../machine/session-facts.ts";
import { type Survey, surveyWithPanes } from "../../machine/survey.ts";
import { commandFor, folderOf, rebuild } from "./rebuild.ts";
import { chooseSnapshot, snapshotsFolder } from "./snapshot-files.ts";

export interface RestoredPane {
  pane: string;
  action: "created" | "reused" | "failed" | RestorePlan["left"][number]["why"];
  folder: string;
  session_id: string | null;
  command: string | null;
  problems: string[];
}

export interface Restored {
  snapshot: string | null;
  taken_at: string | null;
  panes: RestoredPane[];
  /** The sessions whose record this run has marked. */
  interrupted: string[];
}

const restoreRequest = z.strictObject({
  /** A snapshot. By default the last of the server that was lost. */
  from: z.optional(words),
  dryRun: flag,
});

export const restorePanes = useCase(restoreRequest, (ledger, { from, dryRun }) =>
  withLock(ledger.host, machinePath(ledger.host, "restoreLock"), 10 * 60_000, () =>
    inBatch(ledger, (batched) => restore({ ledger: batched, dryRun }, from)),
  ),
);

async function restore(target: FactsTarget, from: string | undefined): Promise<Outcome<Restored>> {
  const { host } = target.ledger;
  const [layout, survey] = [await readLayout(host), await surveyWithPanes(host)];
  const notices: string[] = [];
  const chosen = from === undefined ? chooseSnapshot(host, layout, notices) : namedSnapshot(host, from);
  const data: Restored = {
    snapshot: chosen?.path ?? null,
    taken_at: chosen?.snapshot.at ?? null,
    panes: [],
    interrupted: [],
  };
  if (!chosen) return { data, findings: [], notices };
  const { snapshot } = chosen;
  const sameServer = layout !== undefined && serverKey(layout) === serverKey(snapshot);
  // A session that began on a later tmux server was not lost with the snapshot's server, and is not restored.
  const isOfLostServer = ({ tmux, time }: Binding): boolean =>
    sameServer ||
    !layout ||
    (tmux?.server_started ?? Math.floor(time / 1000) - 1) < layout.server.started ||
    tmux?.server_started === snapshot.server.started;
  const plan = planRestore(
    catchUp(snapshot, survey.bound, isOfLostServer),
    await presentState(survey, layout, sameServer),
  );
  const failures = target.dryRun
    ? new Map<SavedPane, string>()
    : await rebuild(host, plan, snapshot.groups, layout);
  const rows = [
    ...plan.build.flatMap((window) =>
      window.panes.map((saved) => ({ window, saved, action: "created" as const, shellFolder: undefined })),
    ),
    ...plan.reuse.map(({ window, saved, pane }) => ({
      window,
      saved,
      action: "reused" as const,
      shellFolder: pane.folder,
    })),
    ...plan.left.map(({ window, saved, why }) => ({ window, saved, action: why, shellFolder: undefined })),
  ];
  for (const { window, saved, action, shellFolder } of rows) {
    const { agent } = saved;
    const failure = failures.get(saved);
    const isLeft = action === "running" || action === "occupied";
    const command = isLeft ? undefined : commandFor(saved, shellFolder);
    data.panes.push({
      pane: `${window.session}:${window.index ?? "new"}.${saved.index}`,
      action: failure ? "failed" : action,
      folder: folderOf(saved) ?? host.home,
      session_id: agent?.id ?? null,
      command: command ?? null,
      problems: isLeft
        ? []
        : [
            ...(failure ? [failure] : []),
            ...paneProblems(saved, command),
            ...(agent ? await markInterrupted(survey, target, agent, data) : []),
          ],
    });
  }
  if (!target.dryRun && failures.size === 0) await markRestored(host);
  const failed = data.panes.filter(({ action }) => action === "failed").length;
  if (failed === 0) return { data, findings: [], notices };
  const message = `${count(failed, "pane")} could not be restored.`;
  const hint = "The snapshot is safe. Repeat the command.";
  return { data, findings: [], notices, error: { code: "tmux", message, hint } };
}

/** What runs now, and which panes must not be typed into. */
async function presentState(
  survey: Survey,
  layout: Layout | undefined,
  sameServer: boolean,
): Promise<PresentState> {
  // A daemon outlives tmux, so a session that runs only in one still needs restoring.
  const held = survey.bound.running(survey.processes).filter((one) => holderOf(one)?.role !== "service");
  const running = [...survey.live, ...held];
  const present: PresentState = {
    layout,
    sameServer,
    running: new Set(running.map(({ id }) => idKey(id))),
    busy: new Set(),
    unidentified: new Set(),
  };
  for (const pane of survey.panes) {
    const { occupants, unidentified } =
      agentsIn(survey, pane).length > 0
        ? await readPane(survey, pane)
        : { occupants: [], unidentified: false };
    for (const { id, agent } of occupants) if (agent) present.running.add(idKey(id));
    if (unidentified) present.unidentified.add(pane.id);
    // A script has the same name as its shell, and would read what is typed.
    const runsSomething = [...survey.processes.values()].some(
      ({ parent, foreground }) => parent === pane.pid && foreground,
    );
    const hasDraft = showsDraft(await capturePane(survey.host, pane));
    if (runsSomething || hasDraft || occupants.length > 0) present.busy.add(pane.id);
  }
  return present;
}

function namedSnapshot(host: Host, given: string): { path: string; snapshot: Snapshot } {
  const { path, snapshot } = readNamedFile(host, given, (file) => ({
    path: file,
    snapshot: readState(file, snapshotModel),
  }));
  if (snapshot) return { path, snapshot };
  throw new LedgerError("usage", `${given} is not a snapshot, or is damaged.`, {
    hint: `Name one in ${snapshotsFolder(host)}.`,
  });
}

function paneProblems({ folder, agent }: SavedPane, command: string | undefined): string[] {
  const gone = [...new Set([agent?.cwd, folder])].filter((path) => path && !attempt(() => isFolder(path)));
  return [
    ...gone.map((path) => `The folder ${path} is missing.`),
    agent?.alias && !isPlainAlias(agent.alias)
      ? "Its launch alias is not one plain word, and was not used."
      : "",
    agent?.left_out ? `The command is not whole: ${leftOutProblem(agent.left_out)}.` : "",
    agent && !command ? `No command is known to resume a session of ${agent.harness}.` : "",
  ].filter(Boolean);
}

/** Marks a lost session's record, and returns any problems. The panes are restored by now, so a failed write does not throw. */
async function markInterrupted(
  survey: Survey,
  target: FactsTarget,
  agent: SavedAgent,
  data: Restored,
): Promise<string[]> {
  const { id } = agent;
  const { facts, trace } = await gatherFacts(survey, agent);
  const problems = trace ? [] : ["Its transcript is gone, so it may not resume."];
  const bound = survey.sessions.get(id);
  const wasNeverUsed = bound?.last.own && !bound.used && !trace?.used;
  if (wasNeverUsed) return problems;
  const { fault } = privacySettings(survey.host);
  if (fault) return [...problems, `Its record was not marked: ${fault.message}`];
  if ([facts.cwd, agent.cwd].some(exclusionTest(survey.host))) return problems;
  const edit = {
    id,
    idSource: bound ? "binding" : "registry",
    facts: { ...facts, cwd: facts.cwd ?? agent.cwd },
    lifecycle: { status: "interrupted" as const },
  };
  const written = await writeFacts(target, edit).catch((error: unknown) => {
    if (error instanceof LedgerError) return { problem: error.message };
    throw error;
  });
  if ("problem" in written) return [...problems, `Its record was not marked: ${written.problem}`];
  if (written.written.changed && written.written.status === "interrupted") data.interrupted.push(id);
  return problems;
}
