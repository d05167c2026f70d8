import type { Preview } from "../backlinks/mentions.ts";
import { type Finding, isError } from "../check/finding.ts";
import {
  asList,
  asObject,
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  keysOfAll,
  own,
  sameJson,
} from "../json/value.ts";
import { waitingDecisions, waitingProposal } from "../record/decisions.ts";
import { FACT_FIELDS } from "../record/facts.ts";
import { itemText } from "../record/items.ts";
import { isClosed } from "../record/status.ts";
import { findingItem } from "./findings.ts";
import { headline, statusLabel } from "./labels.ts";
import { code, fileLink, fitting, type LedgerSite, prose, quietIssueLink, section } from "./markdown.ts";
import { atMost, count } from "./text.ts";

export const REVIEW_MARKER = "<!-- sessledger:review -->";

export interface SessionChange {
  id: string;
  path: string;
  before?: JsonObject;
  after?: JsonObject;
}

export interface Review {
  /** Findings in the files that the pull request changes. */
  findings: Finding[];
  /** Errors in the files that it leaves alone. */
  inherited: Finding[];
  /** Changed files that decide how the ledger is judged. */
  sensitive: string[];
  sessions: SessionChange[];
  backlinks: Preview[];
}

const TOLD_LISTS = new Map([
  ["work_completed", "Did"],
  ["decisions", "Decided"],
  ["failures", "Failed"],
  ["next_steps", "Next"],
]);
const TOLD_ELSEWHERE = new Set([
  "session_id",
  "status",
  "do_not_close",
  "metadata",
  "title_source",
  "related",
  "held_decisions",
  "agent_proposal",
]);

/** Written for a phone: what needs the reviewer comes first, in short lists and no tables. */
export function renderReview(
  site: LedgerSite,
  { findings, inherited, sensitive, sessions, backlinks }: Review,
): string {
  const errors = findings.filter(isError);
  const needs = [
    ...sensitive.map(
      (path) =>
        `- **Changes the rules:** ${code(path)}. This review used the base branch's. Read that change yourself.`,
    ),
    ...errors.map((finding) => findingItem(site, finding)),
    ...sessions.flatMap((session) => questions(site, session, sessions.length > 1)),
  ];
  const links = backlinks.map(
    ({ issue, allowed }) =>
      `- ${quietIssueLink(site, issue)}${allowed ? "" : " (skipped: not in `backlinks.repos`)"}`,
  );
  const outcome =
    errors.length > 0 ? `**Check failed:** ${count(errors.length, "error")}.` : "**Check passed.**";
  return [
    REVIEW_MARKER,
    `${outcome} ${count(sessions.length, "session")} changed.${needs.length > 0 ? "" : " Nothing needs a decision."}`,
    ...section("Needs you", fitting(needs, 22_000)),
    ...section(
      "What changed",
      fitting(
        sessions.map((session) => summary(site, session)),
        20_000,
      ),
    ),
    ...section("Merging will back-link", fitting(links, 6000)),
    ...section(
      "Warnings",
      fitting(
        findings.filter((one) => !isError(one)).map((one) => findingItem(site, one)),
        4000,
      ),
    ),
    ...section(
      "Already on the base branch",
      fitting(
        inherited.map((one) => findingItem(site, one)),
        4000,
      ),
    ),
  ].join("\n");
}

function questions(
  site: LedgerSite,
  { id, path, after = {} }: SessionChange,
  nameSession: boolean,
): string[] {
  const where = nameSession ? ` (${fileLink(site, path, id)})` : "";
  const decisions = waitingDecisions(after).map((decision) => {
    const { id: number, description, options, decision_needed_from: from } = asObject(decision);
    const label = ["Decide", asText(number), asText(from) && `(${asText(from)})`].filter(Boolean).join(" ");
    const detail =
      asText(description) && description !== itemText(decision)
        ? `<br>${prose(asText(description) ?? "", 400)}`
        : "";
    const choices = atMost(
      10,
      asList(options).map((option) => `  - ${prose(itemText(option))}`),
      "  - ",
    );
    return [`- **${prose(label, 80)}:** ${prose(itemText(decision))}${where}${detail}`, ...choices].join(
      "\n",
    );
  });
  const proposal = waitingProposal(after);
  const proposed = [proposal?.recommendation, proposal?.key_insight].flatMap((text) => asText(text) ?? []);
  return [
    ...decisions,
    ...(proposal ? [`- **Proposal:** ${proposed.map((text) => prose(text, 400)).join("<br>")}${where}`] : []),
    ...unverifiedClaims(after).map((claim) => `- **Unverified:** ${prose(claim)}${where}`),
  ];
}

function unverifiedClaims(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(unverifiedClaims);
  if (!isObject(value)) return [];
  const marked = value.verified === false || value.unverified === true || value.status === "unverified";
  return marked ? [itemText(value)] : entriesOf(value).flatMap(([, inner]) => unverifiedClaims(inner));
}

function summary(site: LedgerSite, { id, path, before, after }: SessionChange): string {
  const title = prose(headline(after ?? before ?? {}) ?? "Untitled", 120);
  if (!after) return `- **Removed:** ${title} · ${code(id)}`;
  const [was, now] = [before ? statusLabel(before) : "new", statusLabel(after)].map((label) =>
    prose(label.replaceAll("_", " ")),
  );
  const lines = [
    was === now ? now : `${was} → **${now}**`,
    ...closing(after),
    ...additions(before ?? {}, after),
    ...otherChanges(before, after),
  ];
  return [`- ${title} · ${fileLink(site, path, id)}`, ...lines.map((line) => `  - ${line}`)].join("\n");
}

function closing(record: JsonObject): string[] {
  const [by, notes] = [asText(asObject(record.metadata).closed_by), asText(asObject(record.metadata).notes)];
  if (!isClosed(record.status) || !(by ?? notes)) return [];
  return [`Closed${by ? ` by ${prose(by, 80)}` : ""}${notes ? `: ${prose(notes, 400)}` : ""}`];
}

function additions(before: JsonObject, after: JsonObject): string[] {
  // Whoever judges a closing needs all of the work, not only what came last.
  const known = isClosed(after.status) && !isClosed(before.status) ? {} : before;
  return [...TOLD_LISTS].flatMap(([field, label]) => {
    const added = asList(after[field]).filter(
      (item) => !asList(known[field]).some((old) => sameJson(old, item)),
    );
    return atMost(
      4,
      added.map((item) => `${label}: ${prose(itemText(item), 160)}`),
      "",
    );
  });
}

function otherChanges(before: JsonObject | undefined, after: JsonObject): string[] {
  if (!before) return [];
  const changed = keysOfAll(after, before).filter(
    (field) => !sameJson(own(before, field), own(after, field)),
  );
  const shrank = changed.filter(
    (field) =>
      own(after, field) == null || asList(own(after, field)).length < asList(own(before, field)).length,
  );
  const dropped = shrank.filter((field) => !["do_not_close", "title_source"].includes(field));
  const rest = changed.filter(
    (field) =>
      !dropped.includes(field) &&
      !TOLD_ELSEWHERE.has(field) &&
      !TOLD_LISTS.has(field) &&
      !FACT_FIELDS.has(field),
  );
  const named = (label: string, fields: string[]): string[] =>
    fields.length > 0
      ? [
          `${label}: ${atMost(
            8,
            fields.map((field) => code(field.slice(0, 60))),
            "",
          ).join(", ")}`,
        ]
      : [];
  return [...named("Dropped from", dropped), ...named("Also changed", rest)];
}
