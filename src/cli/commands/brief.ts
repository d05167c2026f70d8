import { defineCommand, reader } from "../command.ts";
import { nonEmpty } from "../flags.ts";

export const briefCommand = defineCommand({
  define: () =>
    reader("brief", "Print what an agent is told when it starts in this repository.", [
      "",
      "--cwd ~/src/app",
    ]).option("--cwd <dir>", "another folder than this one", nonEmpty),
  // The brief itself tells of a broken loop.
  omitsNotices: ["broken-loop"],
  async run({ ledger, flags: { cwd } }) {
    const { giveBrief } = await import("../../app/questions/brief/give-brief.ts");
    const outcome = await giveBrief(ledger, { cwd });
    return { ...outcome, lines: outcome.data.text ? [outcome.data.text] : [] };
  },
});
