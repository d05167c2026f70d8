import type { TextPosition } from "./json/positions.ts";

export const RULES = {
  "invalid-json": "error",
  "duplicate-key": "error",
  orphan: "error",
  misnamed: "error",
  "duplicate-record": "error",
  schema: "error",
  "bare-ref": "error",
  secret: "error",
  "too-large": "error",
  "record-removed": "error",
  settings: "error",
  "possible-secret": "warning",
  "misspelt-field": "warning",
  conflict: "warning",
  "local-id": "warning",
  "id-case": "warning",
  "unlinked-issue": "warning",
  "many-references": "warning",
  "unknown-setting": "warning",
} as const;

export type Rule = keyof typeof RULES;

/** What a rule reports, before it is tied to a file. */
export interface Problem extends TextPosition {
  rule: Rule;
  message: string;
  hint: string;
  /** An exact offset into the text, for a place that `path` cannot single out. */
  textOffset?: number;
}

export interface Finding {
  rule: Rule;
  severity: "error" | "warning";
  file: string;
  line: number;
  column: number;
  pointer: string;
  message: string;
  hint: string;
}

export const MAX_PER_RULE = 100;

export function isError(finding: Finding): boolean {
  return finding.severity === "error";
}
