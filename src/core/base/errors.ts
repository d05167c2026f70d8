import type { Finding } from "./finding.ts";

export const EXIT_STATUS = {
  invalid: 1,
  usage: 2,
  config: 2,
  "not-found": 3,
  ambiguous: 3,
  "do-not-close": 4,
  "not-applied": 4,
  locked: 5,
  git: 6,
  remote: 6,
  tmux: 6,
  processes: 6,
  disk: 6,
  model: 6,
  bug: 70,
} as const;

type ErrorCode = keyof typeof EXIT_STATUS;

interface Details {
  hint?: string;
  findings?: Finding[];
  data?: unknown;
  /** Trying again later may work, with nobody doing anything. */
  passing?: boolean;
}

/** An intended exit. Anything else that is thrown is a bug, or the disk. */
export class LedgerError extends Error {
  readonly code: ErrorCode;
  readonly hint: string;
  readonly findings: Finding[];
  readonly data: unknown;
  readonly passing: boolean;

  constructor(
    code: ErrorCode,
    message: string,
    { hint = "", findings = [], data = null, passing = false }: Details = {},
  ) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.findings = findings;
    this.data = data;
    this.passing = passing;
  }
}

export function refusal(findings: Finding[]): LedgerError {
  return new LedgerError("invalid", "The record was refused, and nothing was written.", {
    hint: findings.find((finding) => finding.severity === "error")?.hint,
    findings,
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  if (!(error instanceof Error) || !("code" in error)) return undefined;
  return typeof error.code === "string" && /^E[A-Z]+$/.test(error.code) ? error.code : undefined;
}

function diskRemedy(error: unknown): string {
  const code = systemCode(error) ?? "";
  // Node reports a read-only disk as ENOENT when it makes a folder together with its parents.
  if (/^E(?:ROFS|PERM|ACCES)$/.test(code) || (code === "ENOENT" && messageOf(error).includes(", mkdir "))) {
    return "This process may not write there, as in an agent's sandbox. Use the sessledger MCP tools, run the command outside the sandbox, or mend the permissions.";
  }
  return `${/^E(?:NOSPC|DQUOT)$/.test(code) ? "Free some space" : "Remove the cause"}, then repeat the command.`;
}

export function toLedgerError(error: unknown): LedgerError {
  if (error instanceof LedgerError) return error;
  if (systemCode(error)) {
    return new LedgerError("disk", `The disk refused: ${messageOf(error)}`, {
      hint: `Committed records are safe. ${diskRemedy(error)}`,
    });
  }
  return new LedgerError("bug", error instanceof Error ? (error.stack ?? error.message) : String(error), {
    hint: "This is a bug in sessledger. Committed records are safe. Please report it with this message.",
  });
}
