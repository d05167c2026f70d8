import { type Finding, MAX_PER_RULE, type Problem, RULES, type Rule } from "../../base/finding.ts";
import { positionsIn } from "../../base/json/positions.ts";
import { toPointer } from "../../base/json/value.ts";
import { maskText } from "../secrets/mask.ts";

/** Gives each problem its line and column. Findings reach logs and comments, so whatever they quote is masked. */
export function toFindings(file: string, text: string, problems: Problem[]): Finding[] {
  if (problems.length === 0) return [];
  const positionOf = positionsIn(text);
  const counts = new Map<Rule, number>();
  const findings: Finding[] = [];
  for (const problem of problems) {
    const count = (counts.get(problem.rule) ?? 0) + 1;
    counts.set(problem.rule, count);
    if (count > MAX_PER_RULE) continue;
    findings.push({
      rule: problem.rule,
      severity: RULES[problem.rule],
      file,
      ...positionOf(problem.textOffset === undefined ? problem : { offset: problem.textOffset }),
      pointer: toPointer((problem.path ?? []).map((step) => maskText(String(step)))),
      message: maskText(problem.message),
      hint: maskText(problem.hint),
    });
  }
  return findings.sort((a, b) => a.line - b.line || a.column - b.column);
}
