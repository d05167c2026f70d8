import { atMost, count, oneLine, shorten, withoutControls } from "../base/text.ts";
import { commitsNotRetold } from "../record/session/commits.ts";
import { detailOf, type FreeField, type Item, inWords } from "../record/session/item.ts";
import {
  detailText,
  freeFieldLines,
  itemLine,
  joined,
  labelled,
  withMarks,
} from "../record/session/item-text.ts";
import { isPutOff, type Need, type NeedRules, needsEvenIfPutOff } from "../record/session/needs.ts";
import type { Question } from "../record/session/question.ts";
import { FROM_CONVERSATION, type Passage } from "../record/session/retelling.ts";
import type { Session } from "../record/session/session.ts";
import { unfamiliarFields } from "../record/session/unfamiliar.ts";
import { openingOf } from "./page/opening.ts";

export interface Relative {
  id: string;
  title?: string;
  /** Absent when the ledger has no record of it. */
  status?: string;
}

export interface Resume {
  host: string | null;
  command: string | null;
  /** Why it will not work. */
  problem: string | null;
}

/** What the rest of the ledger, git and this machine know of a session. */
export interface Surroundings {
  rules: NeedRules;
  /** The issues that it mentions. Which URLs count depends on the ledger's forge. */
  issues: string[];
  /** Oldest first. */
  ancestors: Relative[];
  children: Relative[];
  /** Newest first. */
  history: { commit: string; at: string; author: string; what: string[] }[];
  resume: Resume;
}

const MAX_ITEMS = 30;
const MAX_OBSERVATIONS = 10;

const bullet = (text: string): string => `  - ${oneLine(text)}`;
const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", heading, ...lines] : [];
const list = (heading: string, texts: string[]): string[] =>
  section(heading, atMost(MAX_ITEMS, texts.map(bullet), "  - "));

export function resumeLine({ host, command, problem }: Resume): string {
  if (!command) return oneLine(`It cannot be resumed: ${problem}.`);
  return `${oneLine(`Resume it${host ? ` on ${host}` : ""}${problem ? ` (${problem})` : ""}`)}: ${command}`;
}

/** One session for a terminal, with what needs the reader first. */
export function renderSession(session: Session, surroundings: Surroundings): string[] {
  const { rules, issues, ancestors, children, history, resume } = surroundings;
  const { harvest, wrap } = session;
  const items = (heading: string, some: readonly Item[]): string[] => list(heading, some.map(fullLine));
  const free = (heading: string, field: FreeField): string[] => list(heading, freeFieldLines(field));
  const relative =
    (label: string) =>
    ({ id, title, status }: Relative) =>
      `${label} ${id} (${status ?? "no record"}) ${title ?? ""}`;
  return [
    session.title ?? "(no title)",
    ...openingLines(session),
    ...factLines(session),
    ...untoldLines(session),
    ...needsSection(session, rules),
    ...list("Worth a look", [
      ...(wrap.failed ? [`A wrap failed. ${wrap.failed}`] : []),
      ...session.unverifiedClaims.map((claim) => `Unverified: ${claim}`),
    ]),
    ...list("Answered", session.answered.map(answerLine)),
    ...free("Proposal", session.unaskedProposal),
    ...items("Work completed", session.work),
    ...items("Decisions", session.decisions),
    ...items("Failures", session.failures),
    ...list("Next steps", session.steps.map(stepLine)),
    ...items("Context needed", session.context),
    ...section(FROM_CONVERSATION, session.retelling.flatMap(passageLines)),
    ...items("Artifacts", session.artifacts),
    ...items("Commits", commitsNotRetold(session)),
    ...items("Files", session.files),
    ...free("Published", session.published),
    ...free("Installation", session.installation),
    ...free("Testing", session.testing),
    ...list(
      "Other fields",
      unfamiliarFields(session).map((detail) => shorten(labelled(detail), 300)),
    ),
    ...list("Issues", issues),
    ...observationsSection(session),
    ...list(
      "Harvest",
      harvest.moments.length > 0
        ? [`${count(harvest.moments.length, "moment")}, yield ${harvest.yield}. \`--as log\` shows them.`]
        : [],
    ),
    ...list("Lineage", [...ancestors.map(relative("from")), ...children.map(relative("continued in"))]),
    ...section("Links", session.links.map(linkLine)),
    ...section(
      "History",
      history.map(
        ({ commit, at, author, what }) =>
          `  ${commit.slice(0, 7)} ${at.slice(0, 16)}Z ${oneLine(`${author}: ${what.join(", ")}`)}`,
      ),
    ),
    "",
    resumeLine(resume),
  ];
}

function openingLines(session: Session): string[] {
  const opening = openingOf(session);
  const legend = opening.some(({ isQuote }) => isQuote) ? [`  ${FROM_CONVERSATION}, where marked ~`] : [];
  const lines = opening.map(({ heading, label, short, isQuote }) => {
    const words = joined(": ", label === "Outcome" ? undefined : label, short);
    return `  ${heading.toLowerCase().padEnd(8)} ${isQuote ? "~ " : ""}${words}`;
  });
  return lines.length > 0 ? [...legend, ...lines, ""] : [];
}

function factLines(session: Session): string[] {
  const times = session.timesAsWritten;
  const facts = {
    session: session.id,
    status: session.statusLabel,
    mission: session.mission,
    summary: session.summary,
    ran: joined(" on ", session.harness, session.host),
    time: joined(" to ", times.started ?? session.day, times.lastActivity),
    turns: joined(", with ", session.recap.turns?.toString(), session.recap.models.join(", ")),
    names: session.names.join(", "),
    team: session.team,
    tags: session.tags.join("; "),
    folder: session.cwd,
    repo: session.repo,
    branch: session.branch,
    outcome: session.outcome,
    closed: joined(" at ", session.closedBy, times.closed),
    notes: session.closingNotes,
  };
  return Object.entries(facts).flatMap(([label, text]) =>
    text ? `  ${label.padEnd(8)} ${oneLine(text)}` : [],
  );
}

/** Says that the record has no words, so that the session does not look as if it had done nothing. */
function untoldLines({ hasWrittenWords, retelling }: Session): string[] {
  const hasQuotes = retelling.some(({ quote }) => quote !== undefined);
  return hasWrittenWords || hasQuotes
    ? []
    : ["", "Nobody has written what it did or left, and the record keeps none of its conversation's words."];
}

/** Each line of a quote stands behind a bar, so that none can pass for a line of the tool's. */
function passageLines({ label, quote, items }: Passage): string[] {
  const quoted = withoutControls(quote?.replaceAll("\r\n", "\n") ?? "")
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => `    | ${line.trimEnd()}`);
  return [
    `  ${label}`,
    ...quoted,
    ...atMost(
      MAX_ITEMS,
      items.map((item) => `  ${bullet(item)}`),
      "    - ",
    ),
  ];
}

function needsSection(session: Session, rules: NeedRules): string[] {
  const linesOf = (need: Need<Question>): string[] => {
    if (need.kind === "conflict") {
      return [bullet(`${count(session.conflictCount, "conflict")}: sessledger settle ${session.id}`)];
    }
    if (need.kind === "overdue") return [bullet(`Overdue. ${need.text}.`)];
    const { question } = need;
    const asker = question.from && `Decision needed from: ${question.from}`;
    return [
      bullet(joined(" · ", questionLine(question), asker)),
      ...question.options.map(
        ({ label, text, details }) =>
          `      ${label}. ${oneLine(joined(" · ", text, ...details.map(detailText)))}`,
      ),
      ...question.askedBack.flatMap(({ text, reply }) => [
        `      Asked back: ${oneLine(text)}`,
        ...(reply ? [`      Replied: ${oneLine(reply.text)}`] : []),
      ]),
      ...(question === session.waiting.at(-1)
        ? [
            `    Answer with: ${oneLine(`sessledger decide ${session.id} ${session.waiting[0]?.name} ANSWER`)}`,
          ]
        : []),
    ];
  };
  const heading = isPutOff(session, rules.now) ? `Put off until ${session.reviewAfter}` : "Needs you";
  return section(heading, needsEvenIfPutOff(session, rules).flatMap(linesOf));
}

function questionLine({ item, text, details }: Question): string {
  return withMarks(item, joined(" · ", text, ...details.map(detailText)));
}

function answerLine(question: Question): string {
  const { text = "no answer", by, at } = question.answer ?? {};
  const earlier = question.earlierAnswers.map((one) => ` · earlier: ${one.text}`).join("");
  return `${questionLine(question)} → ${text}${by || at ? ` (${joined(" at ", by, at)})` : ""}${earlier}`;
}

function lineWithReason(item: Item, whySkipped: string): string {
  const line = itemLine({ ...item, skipped: false }, "all");
  return item.skipped ? `${line} (skipped: ${whySkipped})` : line;
}

const fullLine = (item: Item): string => lineWithReason(item, "refused at the wrap");

/** A wrap marks `skipped` what was refused. It gives an approved step with no home the same mark. */
const stepLine = (step: Item): string =>
  detailOf(step, "home") ? fullLine(step) : lineWithReason(step, "refused at the wrap, or given no home");

function observationsSection({ observations }: Session): string[] {
  const total = observations.length;
  const lineOf = (item: Item): string => {
    const [when, quote] = [joined(" ", detailOf(item, "at"), detailOf(item, "by")), detailOf(item, "quote")];
    const others = item.details.filter(({ key }) => !["at", "by", "quote"].includes(key));
    const what = joined(" · ", item.name, ...others.map(detailText));
    return item.name ? joined(": ", when, what, quote && shorten(quote, 200)) : inWords(item.value);
  };
  return list(
    total > MAX_OBSERVATIONS ? `Observations, the last ${MAX_OBSERVATIONS} of ${total}` : "Observations",
    observations.slice(-MAX_OBSERVATIONS).map(lineOf),
  );
}

function linkLine({ kind, items }: Session["links"][number]): string {
  const links = items.map((link) => itemLine({ ...link, id: undefined }, ["note", "seat"]));
  return `  ${oneLine(kind).padEnd(9)} ${oneLine(links.join("; "))}`;
}
