import { closeSession } from "../../app/close-session.ts";
import { LedgerError, messageOf } from "../../core/errors.ts";
import type { Command } from "../command.ts";
import { describeWrite, recordRequest } from "../written.ts";

export const run: Command = async (invocation) => {
  const { by, notes, status, force, pr, sync, exit, dryRun } = invocation.flags;
  const request = {
    ...(await recordRequest(invocation)),
    closing: { by, notes, status, force },
    pullRequest: pr,
  };
  // Asking for a pull request is asking for a push, also where background delivery is off.
  const outcome = await closeSession(invocation.host, request, sync !== false);
  const result = describeWrite(
    outcome,
    outcome.data.review ? ["Proposed closing", "Would propose closing"] : ["Closed", "Would close"],
  );
  if (!exit || dryRun) return result;

  // Only after the commit: when the agent is the pane's command, the pane goes with it.
  const { exitAgent } = await import("../../app/capture/exit-agent.ts");
  const reason = await exitAgent(invocation.host, outcome.data.session_id).catch(messageOf);
  const data = { ...outcome.data, exit: { entered: reason === undefined, reason: reason ?? null } };
  if (reason === undefined) return { ...result, data, lines: [...result.lines, "  typed /exit"] };
  return {
    ...result,
    data,
    error: new LedgerError(
      "not-applied",
      `The closing is committed. The agent was not told to exit: ${reason}.`,
      { hint: "Repeat the command once it is idle, or exit it yourself." },
    ),
  };
};
