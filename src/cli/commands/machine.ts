import { defineCommand, reader } from "../command.ts";

export const machineCommand = defineCommand({
  define: () =>
    reader("machine", "Show the host names that count as this machine, or correct them.", [
      "",
      "--was old-laptop",
    ])
      .option("--was <name>", "take the sessions and snapshots of a former host name as this machine's")
      .option("--was-not <name>", "give up a former host name"),
  async run({ ledger, flags: { was, wasNot } }) {
    const { nameMachine } = await import("../../app/setup/name-machine.ts");
    const outcome = await nameMachine(ledger, { was, wasNot });
    const { name, former_names } = outcome.data;
    const before = former_names.length > 0 ? ` It was also ${former_names.join(", ")}.` : "";
    return { ...outcome, lines: [`This machine is ${name}.${before}`] };
  },
});
