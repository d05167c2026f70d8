import { asList, asObject, asText, type Json, type JsonObject } from "../json/value.ts";
import { waitingDecisions, waitingProposal } from "../record/decisions.ts";
import { itemText } from "../record/items.ts";
import { statusLabel } from "./labels.ts";
import { atMost, oneLine } from "./text.ts";

const LISTS = [
  ["Work completed", "work_completed"],
  ["Decisions", "decisions"],
  ["Next steps", "next_steps"],
  ["Failures", "failures"],
  ["Context needed", "context_needed"],
  ["Artifacts", "artifacts"],
  ["Observations", "observations"],
  ["Commits", "commits"],
  ["Files", "files_touched"],
] as const;

const joined = (separator: string, ...parts: (Json | undefined)[]): string =>
  parts.map(asText).filter(Boolean).join(separator);

/** One record for a terminal. */
export function renderRecord(record: JsonObject): string[] {
  const { closed_by, closed_at, notes } = asObject(record.metadata);
  const facts = {
    session: joined("", record.session_id),
    status: statusLabel(record),
    mission: joined("", record.mission),
    ran: joined(" on ", record.harness, record.host),
    time: joined(" to ", record.started_at ?? record.date, record.last_activity_at),
    folder: joined("", record.cwd),
    repo: joined("", record.repo),
    branch: joined("", record.branch),
    outcome: joined("", record.outcome),
    closed: joined(" at ", closed_by, closed_at),
    notes: joined("", notes),
  };
  const waiting = waitingDecisions(record);
  const proposal = waitingProposal(record);
  return [
    oneLine(asText(record.title) ?? "(no title)"),
    ...Object.entries(facts).flatMap(([label, value]) =>
      value ? `  ${label.padEnd(8)} ${oneLine(value)}` : [],
    ),
    ...list("Waiting for a decision", waiting),
    ...list("Proposal", proposal ? [joined(": ", proposal.recommendation, proposal.key_insight)] : []),
    ...list(
      "Answered",
      asList(record.held_decisions).filter((decision) => !waiting.includes(decision)),
    ),
    ...list("Issues", asList(asObject(record.related).issues)),
    ...LISTS.flatMap(([heading, field]) => list(heading, asList(record[field]))),
  ];
}

function list(heading: string, items: Json[]): string[] {
  return items.length === 0
    ? []
    : [
        "",
        heading,
        ...atMost(
          30,
          items.map((item) => `  - ${oneLine(describe(item))}`),
          "  - ",
        ),
      ];
}

function describe(item: Json): string {
  const { id, at, description, options, answer, done } = asObject(item);
  const text = itemText(item);
  const choices = asList(options).map(itemText).join(" | ");
  const line = joined(": ", joined(" ", id, at, text), description === text ? null : description);
  return joined(
    " ",
    line,
    choices && `[${choices}]`,
    answer ? `→ ${itemText(answer)}` : null,
    done === true ? "(done)" : null,
  );
}
