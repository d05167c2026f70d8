import type { Approves, Dismissed } from "../../app/reading/dismiss-sessions.ts";
import { count, oneLine } from "../../core/base/text.ts";
import { renderTable } from "../../core/reading/query/table.ts";
import { defineCommand, writer } from "../command.ts";
import { filtersOf, nonEmpty, SESSION, withFilters } from "../flags.ts";

const COLUMNS = [
  { heading: "SESSION" },
  { heading: "DATE", spare: 1 },
  { heading: "STATUS", spare: 3 },
  { heading: "REPO", spare: 2 },
  { heading: "TITLE" },
];

export const dismissCommand = defineCommand({
  define: () =>
    withFilters(
      writer(
        "dismiss",
        "Close unreviewed and interrupted sessions unread, but never one that is ONGOING or waits. It shows the plan first.",
        ["--finished", "--until 7d", "--here --yes", "3f2a9c1e"],
      ).argument("[sessions...]", `${SESSION}; by default all that the filters find`),
    )
      .option("--finished", "only those that have left nothing")
      .option("--yes", "do not ask")
      .option("--by <who>", "who closes them; by default git's user name", nonEmpty)
      .option("--notes <text>", "why they are closed", nonEmpty)
      .option("--pr", "put each closing in a pull request")
      .option("--no-pr", "close at once, whatever the policy says"),
  async run({ ledger, args: [sessions], flags, json, emit }) {
    const { dismissSessions } = await import("../../app/reading/dismiss-sessions.ts");
    const { finished, by, notes, pr, yes, dryRun } = flags;
    const { interactive, columns: width } = ledger.host;
    let shown: Dismissed | undefined;
    const askPerson: Approves = async (plan) => {
      shown = plan;
      await emit({ ...plan, notices: [], lines: [...tableOf(plan, width), ...keptLines(plan, width)] });
      const { confirm } = await import("@clack/prompts");
      return (await confirm({ message: `Dismiss ${whatOf(plan)}?`, initialValue: false })) === true;
    };
    const request = { ...filtersOf(flags), sessions, finished, by, notes, pullRequest: pr, yes, dryRun };
    const outcome = await dismissSessions(ledger, request, interactive && !json ? askPerson : undefined);
    const { applied, sessions: dismissed, pull_request } = outcome.data;
    const verb = !applied ? "Would dismiss" : pull_request ? "Proposed dismissing" : "Dismissed";
    const lines = [
      ...(shown ? [] : tableOf(outcome, width)),
      // Those that the plan kept come first, and have been told.
      ...keptLines(outcome, width).slice(shown?.data.kept.length),
      ...(dismissed.length > 0 && (applied || !shown) ? [`${verb} ${whatOf(outcome)}.`] : []),
      ...dismissed.flatMap(({ review }) => (review ? `  ${review.url ?? review.branch}` : [])),
    ];
    return { ...outcome, lines };
  },
});

function whatOf({ data: { sessions, pull_request } }: Dismissed): string {
  return `${count(sessions.length, "session")}${pull_request ? ", each in a pull request" : ""}`;
}

/** As in `list`, a pipe gets whole ids. */
const idFor = ({ shortId }: Dismissed, id: string, width?: number): string =>
  width === undefined ? id : shortId(id);

function tableOf(outcome: Dismissed, width: number | undefined): string[] {
  const rows = outcome.data.sessions.map(({ session_id, day, status, repo, title, left }) => [
    idFor(outcome, session_id, width),
    ...[day, status, repo, title].map((cell) => cell ?? ""),
    ...(left ? [`left: ${left}`] : []),
  ]);
  return rows.length > 0 ? [...renderTable(COLUMNS, rows, width)] : [];
}

function keptLines(outcome: Dismissed, width: number | undefined): string[] {
  return outcome.data.kept.map(
    ({ session_id, reason }) => `Kept ${idFor(outcome, session_id, width)}: ${oneLine(reason)}.`,
  );
}
