import type { LedgerError } from "../../core/base/errors.ts";
import type { Finding } from "../../core/base/finding.ts";

export type Failure = Pick<LedgerError, "code" | "message" | "hint">;

/** What a use case returns. A finding of severity error makes the command fail. */
export interface Outcome<Data> {
  data: Data;
  findings: Finding[];
  /** Messages for the caller that are not about a fault in a file. */
  notices: string[];
  /** Set on partial success: there is a result to show, and the command still fails. */
  error?: Failure;
}
