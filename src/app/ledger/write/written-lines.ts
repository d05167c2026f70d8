import { statusLabel } from "../../../core/record/status.ts";
import type { Written } from "./write-record.ts";

/** The lines that report a write. `done` is the verb for a real write, and `planned` for a dry run. */
export function writtenLines(written: Written, [done, planned]: [string, string]): string[] {
  const { session_id, record, path, changed, commit, review } = written;
  const verb = !changed ? "No change to" : commit ? done : planned;
  const lines = [
    `${verb} ${session_id} (${statusLabel(record)})`,
    `  ${path}${commit ? ` in commit ${commit.slice(0, 7)}` : ""}`,
  ];
  if (review) {
    lines.push(`  in review on the branch ${review.branch}`, ...(review.url ? [`  ${review.url}`] : []));
  }
  return lines;
}
