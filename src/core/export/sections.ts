import { atMost } from "../base/text.ts";
import { HARVEST_SHAPES } from "../record/harvest.ts";
import { commitsNotRetold } from "../record/session/commits.ts";
import { detailOf, type FreeField, type Item, inWords } from "../record/session/item.ts";
import { itemLine, itemName, joined, labelled, withMarks } from "../record/session/item-text.ts";
import type { Question } from "../record/session/question.ts";
import { resumeCommand } from "../record/session/resume-command.ts";
import { FROM_CONVERSATION, type Passage } from "../record/session/retelling.ts";
import type { Session } from "../record/session/session.ts";
import { inline, literal, verbatim } from "../text/note-markdown.ts";

const MAX_FACTS = 30;

/** A section with no lines is left out. */
export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `## ${heading}`, "", ...lines] : [];
}

/** The questions of one kind, or of both, as list items. */
export function questionItems(questions: readonly Question[], only?: Question["kind"]): Item[] {
  return questions.filter(({ kind }) => kind === (only ?? kind)).map(({ item }) => item);
}

export function fact(label: string, text: string | undefined, escape = inline): string[] {
  return text?.trim() ? [`- ${label}: ${escape(text)}`] : [];
}

export function resumeFact(session: Session): string[] {
  const label = session.host ? `Resume on ${inline(session.host.slice(0, 100))}` : "Resume";
  return fact(label, resumeCommand(session), literal);
}

/** The mission and the summary, and how and where the session ran. */
export function overview(session: Session): string[] {
  const { mission, summary, timesAsWritten: times } = session;
  return [
    ...[mission, summary].flatMap((text) => (text ? ["", ...verbatim(text.trim())] : [])),
    "",
    ...fact("Status", session.statusLabel),
    ...fact("Outcome", session.outcome),
    ...fact("Ran", joined(" to ", times.started, times.lastActivity)),
    ...fact("Repository", joined(", branch ", session.repo ?? session.project, session.branch)),
    ...fact("Issues", session.relatedIssues.join("; ")),
    ...fact("Labels", session.tags.join("; ")),
    ...fact("Closed", joined(" at ", session.closedBy, times.closed)),
    ...fact("Notes", session.closingNotes),
    ...resumeFact(session),
  ];
}

/** What follows the work, the failures and the decisions, in a note and in a log alike. */
export function furtherSections(session: Session, stepLines: string[]): string[] {
  const literals = (items: readonly Item[]): string[] =>
    atMost(
      MAX_FACTS,
      items.map((item) => `- ${literal(itemName(item))}`),
    );
  const references = session.links.map(({ kind, items }) =>
    labelled({ key: kind, words: inWords(items.map(({ value }) => value)) }),
  );
  return [
    ...section("Waiting for a decision", bullets(questionItems(session.waiting))),
    ...section("Proposal", [
      ...bullets(questionItems(session.answered, "proposal")),
      ...fieldBullets(session.unaskedProposal),
    ]),
    ...section("Next steps", stepLines),
    ...section("Context needed", bullets(session.context)),
    ...section(FROM_CONVERSATION, session.retelling.flatMap(passageBlock).slice(1)),
    ...section("Artifacts", bullets(session.artifacts)),
    ...section("Published", fieldBullets(session.published)),
    ...section("Installation", fieldBullets(session.installation)),
    ...section("Testing", fieldBullets(session.testing)),
    ...section("Observations", bullets(session.observations)),
    ...section(
      "References",
      references.map((text) => `- ${inline(text)}`),
    ),
    ...section("Commits", literals(commitsNotRetold(session))),
    ...section("Files", literals(session.files)),
  ];
}

/** The agent's own to-do items are plain bullets: a checkbox would be taken for an agreed next step. */
function passageBlock({ label, quote, items }: Passage): string[] {
  const body = [...(quote ? quoteLines(quote) : []), ...items.map((item) => `- ${inline(item)}`)];
  return body.length > 0 ? ["", `${label}:`, "", ...body] : ["", `${label}.`];
}

export function decisionLines({ decisions, answered }: Session): string[] {
  return bullets([...decisions, ...questionItems(answered, "decision")]);
}

export function harvestLines({ harvest }: Session): string[] {
  if (harvest.moments.length === 0) return [];
  const origin = harvest.mined
    ? " Mined from the transcript by sessledger, not chosen by the agent."
    : harvest.compacted
      ? " The session was compacted, so these may be quoted from memory."
      : "";
  return [
    `Yield: ${harvest.yield}.${origin}`,
    ...harvest.moments.flatMap(({ shape, note, quote }) => [
      "",
      `### ${HARVEST_SHAPES.get(shape) ?? (inline(shape) || "A moment")}`,
      ...(note.trim() ? ["", ...verbatim(note)] : []),
      ...(quote.trim() ? ["", ...quoteLines(quote)] : []),
    ]),
  ];
}

function quoteLines(text: string, indent = ""): string[] {
  return verbatim(text).map((line) => `${indent}> ${line}`.trimEnd());
}

/** A whole item as a bullet. Keys that the format does not know are shown too. */
function bullet(item: Item): string[] {
  if (!item.name) return [`- ${inline(itemLine(item, "all"))}`];
  const [description, quote] = [detailOf(item, "description"), detailOf(item, "quote")];
  return [
    `- ${inline(withMarks(item, item.name))}`,
    ...(description ? verbatim(description).map((line) => `  ${line}`.trimEnd()) : []),
    ...(quote ? quoteLines(quote, "  ") : []),
    ...item.details
      .filter(({ key }) => key !== "description" && key !== "quote")
      .map((detail) => `  - ${inline(labelled(detail))}`),
  ];
}

export const bullets = (items: readonly Item[]): string[] => items.flatMap(bullet);

function fieldBullets({ details, items }: FreeField): string[] {
  return [...details.map((detail) => `- ${inline(labelled(detail))}`), ...bullets(items)];
}
