/** The name under which harnesses know the MCP server. */
export const SERVER_NAME = "sessledger";

/** They only read, or add to the ledger, so `setup` lets them run without a prompt. */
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
  "status",
  "watch",
] as const;

/** They change the user's files or act on another session, so the harness must ask before each. */
export const ASKING_TOOLS = ["approve_wrap", "record", "decide", "send", "close"] as const;

export type ToolName = (typeof LEDGER_TOOLS)[number] | (typeof ASKING_TOOLS)[number];
