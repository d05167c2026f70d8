import { type Finding, isError } from "../../base/finding.ts";
import { count, oneLine } from "../../base/text.ts";
import { code, fileUrl, type LedgerSite, prose } from "../forge-markdown.ts";

export function findingLines({ file, line, column, severity, rule, message, hint }: Finding): string[] {
  return [oneLine(`${file}:${line}:${column}: ${severity} ${rule}: ${message}`), `  ${oneLine(hint)}`];
}

export function findingItem(site: LedgerSite, { file, line, rule, message, hint }: Finding): string {
  const place = `[${code(`${file.split("/").at(-1)}:${line}`)}](${fileUrl(site, file)}#L${line})`;
  return `- **${rule}** in ${place}: ${prose(message, 300)} ${prose(hint, 300)}`;
}

export function verdict(records: number, findings: Finding[]): string {
  const errors = findings.filter(isError).length;
  const totals = [
    count(records, "record"),
    count(errors, "error"),
    count(findings.length - errors, "warning"),
  ];
  return `Check ${errors > 0 ? "failed" : "passed"}: ${totals.join(", ")}.`;
}
