import type { MachineStatus, PaneStatus } from "../../app/live/machine-status.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { atMost, count, oneLine, shorten } from "../../core/base/text.ts";
import { lasted } from "../../core/live/board/overview.ts";
import { defineCommand, reader } from "../command.ts";

export const statusCommand = defineCommand({
  define: () =>
    reader("status", "Show this machine's panes, seats, unwrapped sessions and unpushed commits.", [
      "",
      "--all",
      "build docs --screen --reply",
    ])
      .argument("[name...]", "tmux names to verify, here or as HOST:NAME")
      .option("--all", "show the sessions of every machine")
      .option("--no-sync", "do not fetch: show other machines as they were last seen")
      .option("--screen", "show each pane's last 100 lines")
      .option("--reply", "show each agent's last reply"),
  async run({ ledger, args: [names], flags: { all, screen, reply } }) {
    if (all && (names.length > 0 || screen || reply)) {
      throw new LedgerError("usage", "--all takes no names, and no --screen or --reply.", {
        hint: "`sessledger status NAME` finds a name on any machine. A screen or a reply is shown only on its own.",
      });
    }
    if (all) {
      const [{ allMachines }, { boardLines }] = await Promise.all([
        import("../../app/live/board/all-machines.ts"),
        import("../../core/live/board/board-text.ts"),
      ]);
      const outcome = await allMachines(ledger, {});
      return { ...outcome, lines: boardLines(outcome.data.machines, ledger.host.now()) };
    }
    const { machineStatus } = await import("../../app/live/machine-status.ts");
    const outcome = await machineStatus(ledger, { names, screen, reply });
    const { panes } = outcome.data;
    const width = panes.reduce((widest, { pane }) => Math.max(widest, pane.length), 0);
    const rows = panes.flatMap((pane) => paneLines(pane, width, ledger.host.now()));
    const below = names.length === 0 ? machineLines(outcome.data) : [];
    return { ...outcome, lines: [...(rows.length > 0 ? rows : ["No tmux panes."]), ...below] };
  },
});

function paneLines(status: PaneStatus, width: number, now: number): string[] {
  const { pane, session_id, harness, evidence, record, in_review, problem, screen, reply } = status;
  const { title, state, since, waits_on, machine, heard_at } = status;
  const doing = state ? `${state}${since ? ` ${lasted(since, now)}` : ""}` : "not running";
  const known = `${session_id}  ${harness} by ${evidence}; ${record ?? "no record"}${in_review ? ", closing in review" : ""}`;
  const what = session_id
    ? `${doing.padEnd(11)}  ${shorten(title ?? "", 40).padEnd(40)}  ${known}`
    : (problem ?? "no session");
  const block = (heading: string, text: string | null | undefined): string[] =>
    text ? [`  ${heading}:`, ...text.split("\n").map((line) => `  | ${line}`)] : [];
  return [
    `${oneLine(pane).padEnd(width)}  ${what}`,
    ...(waits_on
      ? [`${"".padEnd(width)}  ${[waits_on.kind, waits_on.text].filter(Boolean).join(": ")}`]
      : []),
    ...(heard_at ? [`${"".padEnd(width)}  on ${machine}, heard ${lasted(heard_at, now)} ago`] : []),
    ...block("screen", screen),
    ...block("last reply", reply),
  ];
}

const indented = (ids: string[]): string[] => ids.map((id) => `  ${id}`);

function machineLines({ unwrapped, seats, in_review, unpushed }: MachineStatus): string[] {
  const ended = unwrapped.map(
    ({ session_id, harness, tmux, last_seen }) =>
      `  ${session_id}  ${harness}, ${last_seen.slice(0, 10)}${tmux ? `, in ${oneLine(tmux)}` : ""}`,
  );
  return [
    ...(ended.length > 0
      ? ["", `${count(ended.length, "session")} ended and never wrapped:`, ...atMost(20, ended, "  ")]
      : []),
    ...seats.flatMap(({ seat, pid, sessions }) => [
      "",
      `The seat ${seat} ${pid ? `(process ${pid}) watches` : "is free, and last watched"} ${count(sessions.length, "session")}.`,
      ...atMost(20, indented(sessions), "  "),
    ]),
    ...(in_review.length > 0 ? ["", "Closings in review:", ...indented(in_review)] : []),
    "",
    `${count(unpushed.commits, "unpushed commit")}${unpushed.since ? `, since ${unpushed.since}` : ""}. ${unpushed.problem ?? ""}`.trim(),
  ];
}
