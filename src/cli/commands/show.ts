import { showSession } from "../../app/show-session.ts";
import { renderRecord } from "../../core/render/record-text.ts";
import type { Command } from "../command.ts";

export const run: Command = async ({ host, root, args: [session = ""] }) => {
  const outcome = await showSession(host, root, session);
  return { ...outcome, lines: renderRecord(outcome.data) };
};
