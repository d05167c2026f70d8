import type { Summarised } from "../../app/record/summaries/summarise-sessions.ts";
import { count } from "../../core/base/text.ts";
import { defineCommand, writer } from "../command.ts";
import { nonEmpty, SESSION, seconds } from "../flags.ts";

export const summariseCommand = defineCommand({
  define: () =>
    writer("summarise", "Ask your own agent's model for a session's title and outcome, on masked text.", [
      "3f2a9c1e",
      "3f2a9c1e --dry-run",
    ])
      .argument("<sessions...>", SESSION)
      .option("--harness <name>", "the agent to ask; by default the config's, or the session's own", nonEmpty)
      .option("--use-api-key", "hand on the API keys in the environment, which are billed by use")
      .option("--timeout <seconds>", "how long to wait for each answer; by default 120", seconds),
  async run({ ledger, args: [sessions], flags }) {
    const { summariseSessions } = await import("../../app/record/summaries/summarise-sessions.ts");
    const outcome = await summariseSessions(ledger, { sessions, ...flags });
    return { ...outcome, lines: outcome.data.sessions.flatMap(linesOf) };
  },
});

function linesOf(one: Summarised): string[] {
  if (one.result === "failed") return [];
  const { session_id: id, by } = one;
  if (one.result === "planned") {
    const lines = one.prompt.trimEnd().split("\n");
    return [`Would send ${by} ${count(one.prompt.length, "character")} about ${id}:`, ...quoted(lines)];
  }
  const heading = one.result === "summarised" ? `Summarised ${id}.` : `${id} has a summary already.`;
  return [`${heading} In the words of ${by}'s model:`, ...quoted([one.title, one.outcome])];
}

const quoted = (lines: (string | undefined)[]): string[] =>
  lines.filter((line) => line !== undefined).map((line) => `  | ${line}`.trimEnd());
