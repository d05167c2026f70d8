import type { RestoredPane } from "../../app/live/restore/restore-panes.ts";
import { count, oneLine } from "../../core/base/text.ts";
import { defineCommand, reader, writer } from "../command.ts";
import { nonEmpty } from "../flags.ts";

export const snapshotCommand = defineCommand({
  define: () =>
    reader("snapshot", "Save every tmux session, window and pane, with its agent's session id.", [""]).option(
      "--dry-run",
      "count the panes, and write nothing",
    ),
  async run({ ledger, flags: { dryRun } }) {
    const { takeSnapshot } = await import("../../app/live/restore/take-snapshot.ts");
    const outcome = await takeSnapshot(ledger, { dryRun });
    const { file, sessions, panes, agents } = outcome.data;
    const what = `${count(sessions, "tmux session")} with ${count(panes, "pane")} and ${count(agents, "agent")}`;
    const line =
      panes === 0
        ? "tmux has no panes. The last snapshot stays."
        : file
          ? `Saved ${what} in ${file}`
          : `Would save ${what}.`;
    return { ...outcome, lines: [line] };
  },
});

const SAID: Record<RestoredPane["action"], string> = {
  created: "new pane",
  reused: "idle shell",
  failed: "FAILED",
  running: "left alone, since its session runs",
  typed: "typed already",
  occupied: "left alone, since an agent with no known id runs there",
};

export const restoreCommand = defineCommand({
  define: () =>
    writer("restore", "Rebuild the saved panes, each with its resume command typed and not entered.", [
      "--dry-run",
      "",
    ]).option("--from <file>", "a snapshot; by default the last of the server that was lost", nonEmpty),
  async run({ ledger, flags: { from, dryRun } }) {
    const { restorePanes } = await import("../../app/live/restore/restore-panes.ts");
    const outcome = await restorePanes(ledger, { from, dryRun });
    const { snapshot, taken_at, panes, interrupted } = outcome.data;
    if (!snapshot) {
      return { ...outcome, lines: ["There is no snapshot to restore. `sessledger setup` schedules them."] };
    }
    const done = panes.filter(({ action }) => action === "created" || action === "reused");
    const lines = [
      `From ${snapshot}, taken at ${taken_at}:`,
      ...panes.flatMap(({ pane, action, folder, command, problems }) => [
        oneLine(`${pane} in ${folder}: ${SAID[action]}${command ? `: ${command}` : ""}`),
        ...problems.map((problem) => `  ${oneLine(problem)}`),
      ]),
      `${dryRun ? "Would restore" : "Restored"} ${count(done.length, "pane")}, with ${count(done.filter(({ command }) => command).length, "command")} typed and not entered; ${interrupted.length} marked interrupted.`,
    ];
    return { ...outcome, lines };
  },
});
