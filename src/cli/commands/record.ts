import { recordSession } from "../../app/record-session.ts";
import type { Command } from "../command.ts";
import { describeWrite, recordRequest } from "../written.ts";

export const run: Command = async (invocation) => {
  const { observe, ongoing, reopen } = invocation.flags;
  const outcome = await recordSession(invocation.host, {
    ...(await recordRequest(invocation)),
    observe,
    ongoing,
    reopen,
  });
  return describeWrite(outcome, ["Recorded", "Would record"]);
};
