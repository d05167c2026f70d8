import { entriesOf, type Json } from "../../base/json/value.ts";
import { type Item, toFreeField } from "../../record/session/item.ts";
import { detailText, freeFieldLines } from "../../record/session/item-text.ts";
import type { Question } from "../../record/session/question.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import type { Field } from "../../record/session/stored.ts";
import { foldedQuote } from "./fold.ts";
import { fieldLabel } from "./headings.ts";
import { stoppedToolCall } from "./opening.ts";

export function isBlank(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return value == null || value === "";
  return Object.values(value).every(isBlank);
}

/** One section of a session's story. */
interface Chapter {
  heading: string;
  /** What the page displays, in whatever shape it was written. */
  shown: Json;
  /** What is read aloud, as the sentences of each item. Paths, hashes and evidence are left out. */
  spoken: (string | undefined)[][];
}

/** The fields that cards and chapters tell in full. */
const STORY_FIELDS: Field[] = [
  "summary",
  "outcome",
  "work_completed",
  "next_steps",
  "next",
  "held_decisions",
  "decisions",
  "agent_proposal",
  "earlier_proposals",
  "failures",
  "observations",
  "recap",
];

/** Short values, which a record's view lists apart. */
export const DETAIL_FIELDS: Field[] = [
  "repo",
  "branch",
  "project",
  "harness",
  "host",
  "team",
  "tags",
  "date",
  "started_at",
  "last_activity_at",
  "review_after",
  "cwd",
  "source",
  "apps",
  "tmux_session_name",
  "claude_session_name",
  "names",
  "transcript",
  "session_id",
];
/** The tool's own bookkeeping, which only the JSON shows. */
const BOOKKEEPING: Field[] = ["version", "id_source", "title_source", "title_digest"];
/** Fields that are not read aloud: paths, hashes and addresses, or what another chapter says. */
const UNSPOKEN_FIELDS = new Set<string>([
  "files_touched",
  "commits",
  "related",
  "links",
  "restrictions",
  "harvest",
  "wrap",
  "metadata",
] satisfies Field[]);

/** The keys of an item that hold words of a conversation. */
export const QUOTE_KEYS = ["quote", "last_input"];

/** The part of a quote that is on the screen. */
type ShownPart = (quote: string) => string;

/** In the order to read or hear them, and without what still waits: cards tell that first. */
export function storyOf(session: Session, shownPart: ShownPart = foldedQuote): Chapter[] {
  const itemChapter = (heading: string, items: readonly Item[]): Chapter => ({
    heading,
    shown: items.map(({ value }) => value),
    spoken: items.map((item) => sentencesOf(item, shownPart)),
  });
  const answerChapter = (heading: string, questions: Question[]): Chapter => ({
    heading,
    shown: questions.map(({ item }) => item.value),
    spoken: questions.map(({ item, answer }) => [
      ...sentencesOf(item, shownPart),
      answer && `Answer: ${answer.text}`,
    ]),
  });
  const { stored, answered, unaskedProposal } = session;
  const unasked = freeFieldLines(unaskedProposal);
  const chapters: Chapter[] = [
    { heading: "Summary", shown: stored.summary ?? null, spoken: [[session.summary]] },
    { heading: "Outcome", shown: stored.outcome ?? null, spoken: [[session.outcome]] },
    itemChapter("Work completed", session.work),
    itemChapter("Next steps", session.steps),
    answerChapter(
      "Answered",
      answered.filter(({ kind }) => kind === "decision"),
    ),
    itemChapter("Decisions made", session.decisions),
    answerChapter(
      "Answered proposals",
      answered.filter(({ kind }) => kind === "proposal"),
    ),
    {
      heading: "Proposal",
      shown: unasked.length > 0 ? (stored.agent_proposal ?? null) : null,
      spoken: [unasked],
    },
    itemChapter("Failures", session.failures),
    retoldChapter(session, shownPart),
    itemChapter("Observations", session.observations),
    ...otherChapters(session),
  ];
  return chapters.filter(({ shown }) => !isBlank(shown));
}

/** A chapter for each field that has no place of its own, or has the wrong shape for its place. */
function otherChapters({ stored: record, title, cwd }: Session): Chapter[] {
  const placed = new Map([
    ["title", record.title === title],
    ["mission", typeof record.mission === "string"],
    ["status", typeof record.status === "string"],
    ["derived_from", typeof record.derived_from === "string"],
    ["do_not_close", typeof record.do_not_close === "boolean"],
    ["conflicts", Array.isArray(record.conflicts)],
  ]);
  const elsewhere = new Set<string>([...STORY_FIELDS, ...DETAIL_FIELDS, ...BOOKKEEPING]);
  return entriesOf(record)
    .filter(([field]) => !elsewhere.has(field) && !placed.get(field))
    .map(([field, value]) => ({
      heading: fieldLabel(field),
      shown: field === "files_touched" ? insideFolder(value, cwd) : value,
      spoken: UNSPOKEN_FIELDS.has(field) ? [] : freeFieldLines(toFreeField(value)).map((line) => [line]),
    }));
}

function insideFolder(paths: Json, folder: string | undefined): Json {
  if (!Array.isArray(paths) || folder === undefined) return paths;
  return paths.map((path) =>
    typeof path === "string" && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path,
  );
}

/** Keys of an item that are not read aloud, or are read separately. Any other key is read, also one that the format does not know. */
const UNSPOKEN = new Set(["evidence", "related_files", "path", "at", "by", "answer", "earlier_answers"]);

function sentencesOf({ name, details, done }: Item, shownPart: ShownPart): (string | undefined)[] {
  const said = details
    .filter(({ key }) => !name || !UNSPOKEN.has(key))
    .map(({ key, words }) => ({ key, words: QUOTE_KEYS.includes(key) ? shownPart(words) : words }))
    .map((detail) => (detail.key === "what" ? detail.words : detailText(detail)));
  return [...new Set([name, ...said]), done ? "Done" : undefined];
}

/** Under `quote`, the page shows text as it is and makes no link of it. */
function retoldChapter(session: Session, shownPart: ShownPart): Chapter {
  const shown = session.retelling.map(({ label, quote, items }) => ({
    title: label,
    quote: quote ?? items.map((item) => `• ${item}`).join("\n"),
  }));
  return {
    heading: FROM_CONVERSATION,
    shown,
    spoken: shown.map(({ title, quote }) =>
      quote && quote !== stoppedToolCall(session) ? [`${title}:`, shownPart(quote)] : [title],
    ),
  };
}
