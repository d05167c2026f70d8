/** The name under which harnesses know the MCP server. */
export const SERVER_NAME = "sessledger";

/** They touch nothing but the ledger, so `setup` lets them run without a prompt. */
export const LEDGER_TOOLS = [
  "brief",
  "search",
  "show",
  "checkpoint",
  "ask",
  "answer",
  "explain",
  "withdraw",
  "done",
  "wrap",
] as const;

/** `approve_wrap` changes the user's files, so it is left for the harness to ask about. */
export type ToolName = (typeof LEDGER_TOOLS)[number] | "approve_wrap";
