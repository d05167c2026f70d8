import type { ActionReport } from "../app/forge/run.ts";
import { type Finding, isError } from "../core/base/finding.ts";
import { issueStyle, renderAudit } from "../core/reading/audit/report.ts";
import { findingItem, verdict } from "../core/text/findings/finding-text.ts";
import { blocksThatFit, prose, quietIssueLink, section } from "../core/text/forge-markdown.ts";

// A summary over 1 MiB is dropped whole. A character can take three bytes.
const ROOM = 60_000;

function conversationLines({ questions, comments }: ActionReport): string[] {
  const counts = {
    "Issues opened": questions?.opened,
    "Issues closed": questions?.closed,
    "Comments applied": comments?.obeyed,
    "Comments refused": comments?.refused,
    "Comments left for a later run": comments?.waiting,
  };
  return Object.entries(counts).flatMap(([label, number]) => (number ? [`- ${label}: ${number}`] : []));
}

export function renderSummary(report: ActionReport, dryRun: boolean): string {
  const { site, records, findings, inherited, review, links = [], audit, warnings, failure } = report;
  const list = <Item>(items: Item[], render: (item: Item) => string): string[] =>
    blocksThatFit(items.map(render), ROOM);
  const findingSection = (heading: string, found: Finding[]): string[] =>
    section(
      heading,
      list(found, (finding) => findingItem(site, finding)),
    );
  const checked = [
    `**${verdict(records, findings)}**`,
    ...findingSection("Errors", findings.filter(isError)),
    ...findingSection("Older errors, which fail the daily run", inherited),
    ...findingSection(
      "Warnings",
      findings.filter((finding) => !isError(finding)),
    ),
  ];
  const adviceFirst = links.toSorted((a, b) => Number(!a.advice) - Number(!b.advice));
  return [
    "## sessledger",
    "",
    ...(dryRun ? ["A dry run: nothing was written.", ""] : []),
    ...(review ? [review] : checked),
    ...section("Questions and comments", conversationLines(report)),
    ...section(
      "Back-links",
      list(
        adviceFirst,
        ({ issue, result, advice }) =>
          `- ${quietIssueLink(site, issue)} ${advice ? prose(advice, 600) : result}`,
      ),
    ),
    ...section("Audit", audit ? [renderAudit(audit, issueStyle(site))] : []),
    ...section(
      "About this run",
      [...(failure ? [failure] : []), ...warnings].map((text) => `- ${prose(text, 600)}`),
    ),
    "",
  ].join("\n");
}
