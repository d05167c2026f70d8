import { Option } from "commander";
import { DEFAULT_HARNESS, HARNESSES } from "../../core/harness/all.ts";
import { defineCommand, NOTHING, reader } from "../command.ts";

export const mcpCommand = defineCommand({
  define: () =>
    reader("mcp", "Serve the ledger's tools over MCP, on standard input and output. `setup` registers it.", [
      `--harness ${DEFAULT_HARNESS}`,
    ]).addOption(
      new Option(
        "--harness <name>",
        "the program that calls; by default the one that started the server",
      ).choices(HARNESSES.map(({ name }) => name)),
    ),
  streams: true,
  async run({ ledger, flags: { harness } }) {
    const { serve } = await import("../../mcp/serve.ts");
    await serve(ledger, harness);
    return NOTHING;
  },
});
