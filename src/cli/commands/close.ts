import { closeSession } from "../../app/close-session.ts";
import type { Command } from "../command.ts";
import { describeWrite, recordRequest } from "../written.ts";

export const run: Command = async (invocation) => {
  const { by, notes, status, force, pr, sync } = invocation.flags;
  const request = {
    ...(await recordRequest(invocation)),
    closing: { by, notes, status, force },
    pullRequest: pr,
  };
  // Asking for a pull request is asking for a push, also where background delivery is off.
  const outcome = await closeSession(invocation.host, request, sync !== false);
  return describeWrite(
    outcome,
    outcome.data.review ? ["Proposed closing", "Would propose closing"] : ["Closed", "Would close"],
  );
};
