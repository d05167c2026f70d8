import { McpServer, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod/mini";
import manifest from "../../package.json" with { type: "json" };
import type { Ledger } from "../app/ledger/ledger.ts";
import { asObject, type JsonObject } from "../core/base/json/value.ts";
import { harnessNamed } from "../core/harness/all.ts";
import { placeholderOf } from "../core/harness/hooks.ts";
import { SERVER_NAME, type ToolName } from "../core/harness/mcp-tools.ts";
import { answerCall } from "./answer-call.ts";
import { answer, explain, withdraw } from "./question-tools.ts";
import { brief, search, show } from "./reading-tools.ts";
import { close, decide, record, send } from "./seat-tools.ts";
import { status } from "./status-tool.ts";
import type { Tool } from "./tool.ts";
import { watch } from "./watch-tool.ts";
import { approveWrap, wrap } from "./wrap-tools.ts";
import { ask, checkpoint, done } from "./writing-tools.ts";

/** Clients commonly give a call up after a minute. */
const UNKNOWN_HARNESS = { longestWaitSeconds: 50, neverAsks: false };

function toolsFor(harness: string | undefined): [string, Tool][] {
  const { longestWaitSeconds, neverAsks } = harnessNamed(harness)?.setup?.mcp ?? UNKNOWN_HARNESS;
  const tools: Record<ToolName, Tool> = {
    brief,
    search,
    show,
    checkpoint,
    ask: ask(longestWaitSeconds),
    answer,
    explain,
    withdraw,
    done,
    wrap: wrap(!neverAsks),
    status,
    watch: watch(longestWaitSeconds),
    approve_wrap: approveWrap,
    record,
    decide,
    send,
    close,
  };
  // With no prompt before such a tool, the model would approve its own plan, or steer another agent unseen.
  return Object.entries(tools).filter(([, one]) => !(neverAsks && asksFirst(one)));
}

const asksFirst = ({ writes }: Tool): boolean => writes === "files" || writes === "others";

const INSTRUCTIONS =
  "The session ledger keeps what each coding session did, left and needs decided, after the session is gone. Call checkpoint after each piece of work, ask when the owner must decide and may be away, done for a step that you finish, and wrap before the session ends. search and show tell what earlier sessions did. To look after other agents, start with status and watch.";

/** Serves until the harness closes standard input, and then lets the calls that are under way finish. */
export async function serve(ledger: Ledger, harness: string | undefined): Promise<void> {
  const { variables } = ledger.host;
  // A harness that is asked to pass on a variable that it lacks may pass the placeholder, which is no token.
  for (const name of Object.keys(variables)) {
    if (variables[name] === placeholderOf(name)) delete variables[name];
  }
  const shownHandovers = new Map<string, JsonObject>();
  const underWay = new Set<Promise<unknown>>();
  const newServer = (): McpServer => {
    const server = new McpServer(
      { name: SERVER_NAME, version: manifest.version },
      { instructions: INSTRUCTIONS },
    );
    for (const [name, tool] of toolsFor(harness)) {
      server.registerTool(name, listing(tool), (args: unknown, { mcpReq: { _meta, signal } }) => {
        const result = answerCall(ledger, tool, {
          harness,
          args,
          meta: asObject(_meta),
          signal,
          shownHandovers,
        });
        underWay.add(result);
        return result.finally(() => underWay.delete(result));
      });
    }
    return server;
  };
  const transport = new StdioServerTransport();
  serveStdio(newServer, { transport });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => resolve(onclose?.());
  });
  await Promise.allSettled(underWay);
}

function listing(tool: Tool) {
  const { description, model, writes } = tool;
  const schema = (): Record<string, unknown> => ({
    ...z.toJSONSchema(model, { io: "input" }),
    $schema: undefined,
  });
  // The tool checks its own arguments, because the SDK's error would not say what to send.
  const inputSchema: StandardSchemaWithJSON = {
    "~standard": {
      version: 1,
      vendor: SERVER_NAME,
      validate: (value) => ({ value }),
      jsonSchema: { input: schema, output: schema },
    },
  };
  // A harness goes by these when it chooses whether to ask its person first.
  return {
    description,
    inputSchema,
    annotations: { readOnlyHint: !writes, destructiveHint: asksFirst(tool), openWorldHint: asksFirst(tool) },
  };
}
