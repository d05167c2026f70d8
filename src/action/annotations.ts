import { error, info, warning } from "@actions/core";
import type { ActionReport } from "../app/forge/run.ts";
import { type Finding, isError } from "../core/base/finding.ts";
import { oneLine } from "../core/base/text.ts";
import { findingLines, verdict } from "../core/text/findings/finding-text.ts";
import { maskText } from "../core/text/secrets/mask.ts";

/** The runner shows ten of each kind a step. The last place is kept for the verdict. */
const MAX_ANNOTATIONS = 9;
const MAX_LOGGED = 1000;

/** The runner obeys `::name::` at the start of a line and `##[name]` anywhere, so no text may form either. */
export function inert(text: string): string {
  return oneLine(maskText(text)).replaceAll("##[", "## [").replace(/^::/, ": :").slice(0, 4000);
}

export function annotate({ site, records, findings, inherited, links = [], warnings }: ActionReport): void {
  const advice = [
    ...warnings,
    ...links.flatMap((link) => (link.advice ? `${link.issue} ${link.advice}` : [])),
  ];
  const errors = findings.filter(isError);
  const lesser = [...inherited, ...findings.filter((finding) => !isError(finding))];
  const emit = (list: Finding[], room: number, send: typeof error): void => {
    list.slice(0, MAX_LOGGED).forEach((finding, index) => {
      const { file, line, column, rule, message, hint } = finding;
      // The log shows an annotation without its file.
      info(inert(findingLines(finding).join(" ")));
      if (index < room) {
        send(inert(`${message} ${hint}`), {
          title: rule,
          file: inert(site.prefix + file),
          startLine: line,
          startColumn: column,
        });
      }
    });
  };
  emit(errors, MAX_ANNOTATIONS, error);
  advice
    .slice(0, MAX_LOGGED)
    .forEach((text, index) => (index < MAX_ANNOTATIONS ? warning : info)(inert(text)));
  emit(lesser, MAX_ANNOTATIONS - advice.length, warning);
  for (const { issue, result } of links.filter((link) => !link.advice).slice(0, MAX_LOGGED)) {
    info(inert(`back-link ${issue}: ${result}`));
  }
  info(verdict(records, findings));
}
