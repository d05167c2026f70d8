import type { CallToolResult } from "@modelcontextprotocol/server";
import { exclusionTest } from "../app/config/user-config.ts";
import { calledBy } from "../app/ledger/caller.ts";
import { checkDelivery } from "../app/ledger/delivery.ts";
import type { Ledger } from "../app/ledger/ledger.ts";
import { callerOfServer } from "../app/live/server-caller.ts";
import { LedgerError, toLedgerError } from "../core/base/errors.ts";
import type { JsonObject } from "../core/base/json/value.ts";
import { withoutControls } from "../core/base/text.ts";
import { framed } from "../core/questions/brief/frame.ts";
import { findingLines } from "../core/text/findings/finding-text.ts";
import { maskerFor } from "../core/text/secrets/safe-output.ts";
import type { Call, Reply, Tool } from "./tool.ts";

/** Harnesses refuse a longer result, or put it in a file. */
const MAX_QUOTED = 40_000;

interface ToolRequest extends Omit<Call, "caller"> {
  harness?: string;
  args: unknown;
  meta: JsonObject;
}

/** Runs one tool as its caller. Every error ends here, as a result that the model reads. */
export async function answerCall(ledger: Ledger, tool: Tool, request: ToolRequest): Promise<CallToolResult> {
  const reply = await runAsCaller(ledger, tool, request).catch((error: unknown) =>
    refusal(toLedgerError(error), tool),
  );
  const later = await checkDelivery(ledger, { afterFailure: reply.error !== undefined });
  return { content: [{ type: "text", text: textOf(reply, later) }], isError: reply.error !== undefined };
}

async function runAsCaller(
  ledger: Ledger,
  tool: Tool,
  { harness, args, meta, ...call }: ToolRequest,
): Promise<Reply> {
  const { caller, cwd = ledger.host.cwd } = (await callerOfServer(ledger.host, harness, meta)) ?? {};
  if (tool.writes && !caller) {
    throw new LedgerError("config", "Nothing shows which session calls. Nothing was written.", {
      hint: "Tell the user to run `sessledger doctor`. In a headless run, use the sessledger command.",
    });
  }
  // The ledger's gate is not enough: it never sees the plan of `wrap`, and lets `done` change another session's record.
  if (tool.writes && exclusionTest(ledger.host)(cwd)) {
    throw new LedgerError("config", "The user keeps this folder out of the ledger. Nothing was written.", {
      hint: "Keep no record of this session, and ask the user directly.",
    });
  }
  const host = calledBy({ ...ledger.host, cwd }, caller ?? null);
  return tool.run({ ...ledger, host }, args ?? {}, { ...call, caller });
}

function refusal(error: LedgerError, { example }: Tool): Reply {
  const { code, findings } = error;
  const said = ["usage", "invalid"].includes(code)
    ? [`A call looks like this: ${JSON.stringify(example)}`]
    : [];
  return { data: error.data, findings, notices: [], error, said };
}

/** Findings, notices and some errors quote records too, so they go inside the frame that marks text as data. */
function textOf({ data, said = [], quoted = [], findings, notices, error }: Reply, later: string[]): string {
  const { text: mask } = maskerFor(data);
  const complaint = error ? [`Error: ${error.message}`, error.hint] : [];
  const isOwnWording = error?.code === "usage" || error?.code === "config";
  const fromLedger = mask(
    [
      ...(isOwnWording ? [] : complaint),
      ...findings.flatMap(findingLines),
      ...[...new Set([...notices, ...later])].map((notice) => `note: ${notice}`),
      ...quoted,
    ].join("\n"),
  );
  const isCut = fromLedger.length > MAX_QUOTED;
  const own = [
    ...(isOwnWording ? complaint : []),
    ...said,
    ...(isCut ? ["The sessledger command gives the rest."] : []),
  ];
  return [
    ...(fromLedger ? [framed(fromLedger.slice(0, MAX_QUOTED).split("\n"))] : []),
    ...own.filter(Boolean).flatMap((text) => mask(text).split("\n").map(withoutControls)),
  ].join("\n");
}
