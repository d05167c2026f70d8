import { Command, type CommandUnknownOpts } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Definition } from "./command.ts";
import { auditCommand } from "./commands/audit.ts";
import { backgroundCommand } from "./commands/background.ts";
import { briefCommand } from "./commands/brief.ts";
import { checkCommand } from "./commands/check.ts";
import { completionCommand } from "./commands/completion.ts";
import { dismissCommand } from "./commands/dismiss.ts";
import { doneCommand } from "./commands/done.ts";
import { exportCommand } from "./commands/export.ts";
import { hookCommand } from "./commands/hook.ts";
import { importCommand } from "./commands/import.ts";
import { listCommand } from "./commands/list.ts";
import { machineCommand } from "./commands/machine.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { askCommand, decideCommand, explainCommand, withdrawCommand } from "./commands/questions.ts";
import { closeCommand, recordCommand } from "./commands/record.ts";
import { purgeCommand, removeCommand } from "./commands/remove.ts";
import { reportCommand } from "./commands/report.ts";
import { restoreCommand, snapshotCommand } from "./commands/restore.ts";
import { sendCommand } from "./commands/send.ts";
import { settleCommand } from "./commands/settle.ts";
import { doctorCommand, initCommand, setupCommand } from "./commands/setup.ts";
import { showCommand } from "./commands/show.ts";
import { statusCommand } from "./commands/status.ts";
import { summariseCommand } from "./commands/summarise.ts";
import { sweepCommand } from "./commands/sweep.ts";
import { syncCommand } from "./commands/sync.ts";
import { watchCommand } from "./commands/watch.ts";
import { wrapCommand } from "./commands/wrap.ts";
import { nonEmpty } from "./flags.ts";

/** Every command under its heading, in the order of the help. */
const GROUPS = {
  "Recording:": [recordCommand, closeCommand, wrapCommand, importCommand, dismissCommand, summariseCommand],
  "Between agents and people:": [
    briefCommand,
    askCommand,
    decideCommand,
    withdrawCommand,
    explainCommand,
    doneCommand,
    sendCommand,
    mcpCommand,
    hookCommand,
  ],
  "Reading:": [listCommand, reportCommand, showCommand, auditCommand, exportCommand],
  "The ledger:": [initCommand, checkCommand, syncCommand, removeCommand, purgeCommand, settleCommand],
  "This machine:": [
    setupCommand,
    doctorCommand,
    statusCommand,
    watchCommand,
    snapshotCommand,
    restoreCommand,
    machineCommand,
    sweepCommand,
    completionCommand,
    backgroundCommand,
  ],
};

export interface Chosen {
  definition: Definition;
  /** Holds the parsed arguments and flags. */
  command: CommandUnknownOpts;
}

export function buildProgram(choose: (chosen: Chosen) => void): CommandUnknownOpts {
  const program = new Command("sessledger")
    .description("A git ledger of coding-agent sessions: one JSON record a session.")
    .version(manifest.version)
    .option("--ledger <dir>", "the ledger's folder", nonEmpty)
    .option("--json", "print one JSON object: {ok, data, findings, notices, error}")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  for (const [heading, definitions] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const definition of definitions) {
      const command = definition.define().copyInheritedSettings(program);
      command.action(() => choose({ definition, command }));
      program.addCommand(command, { hidden: definition.hidden });
    }
  }
  return program.helpCommand(true);
}
