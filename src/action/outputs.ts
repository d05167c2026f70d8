import type { ActionReport } from "../app/forge/run.ts";
import { isError } from "../core/base/finding.ts";
import { escapeControls } from "../core/base/text.ts";
import type { LinkResult } from "../core/forge/backlinks/outcome.ts";
import { FAULTS } from "../core/forge/backlinks/owed.ts";
import { maskText } from "../core/text/secrets/mask.ts";

const MAX_FINDINGS = 100;

/** One value for each output that action.yml declares. */
export function outputsOf({
  records,
  findings: judged,
  inherited,
  review,
  comments,
  questions,
  links = [],
  audit,
  auditIssue,
}: ActionReport): Record<string, string | number | boolean> {
  // A push fails only for what it changed, and its outputs still speak of the whole ledger.
  const findings = review === undefined ? [...judged, ...inherited] : judged;
  const errors = findings.filter(isError);
  const linked = (...results: LinkResult[]): number =>
    links.filter(({ result }) => results.includes(result)).length;
  return {
    valid: errors.length === 0,
    records,
    errors: errors.length,
    warnings: findings.length - errors.length,
    findings: escapeControls(
      JSON.stringify(
        [...errors, ...findings.filter((finding) => !isError(finding))]
          .slice(0, MAX_FINDINGS)
          .map((finding) => ({ ...finding, file: maskText(finding.file) })),
      ),
    ),
    "links-written": linked("created", "updated"),
    "links-owed": linked("owed", ...FAULTS),
    "questions-opened": questions?.opened ?? 0,
    "comments-applied": comments?.obeyed ?? 0,
    "comments-waiting": comments?.waiting ?? 0,
    overdue: audit?.overdue ?? "",
    "audit-issue": auditIssue ?? "",
  };
}
