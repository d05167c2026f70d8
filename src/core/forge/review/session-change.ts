import { asList, keysOfAll, own, sameJson } from "../../base/json/value.ts";
import { atMost } from "../../base/text.ts";
import { FACT_FIELDS } from "../../record/facts/apply-facts.ts";
import type { Item } from "../../record/session/item.ts";
import { itemName, joined } from "../../record/session/item-text.ts";
import type { Question } from "../../record/session/question.ts";
import { FROM_CONVERSATION, passageLine } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import type { Field, StoredFields } from "../../record/session/stored.ts";
import { isClosed } from "../../record/status.ts";
import { code, fileLink, type LedgerSite, prose } from "../../text/forge-markdown.ts";

export interface SessionChange {
  id: string;
  path: string;
  before?: Session;
  after?: Session;
}

const MAX_QUOTE = 300;
const LISTS = [
  ["Did", "work"],
  ["Decided", "decisions"],
  ["Failed", "failures"],
  ["Next", "openSteps"],
] as const satisfies [string, keyof Session][];
/** The fields whose changes have lines of their own in the review. */
const TOLD_IN_FULL = new Set<string>([
  "work_completed",
  "decisions",
  "failures",
  "next_steps",
  "next",
  "summary",
  "session_id",
  "status",
  "do_not_close",
  "metadata",
  "related",
  "held_decisions",
  "agent_proposal",
] satisfies Field[]);

/** A few lines on what a pull request does to one session. */
export function renderSessionChange(site: LedgerSite, { id, path, before, after }: SessionChange): string {
  const title = prose((after ?? before)?.title ?? "Untitled", 120);
  if (!after) return `- **Removed:** ${title} · ${code(id)}`;
  const [was, now] = [before?.statusLabel ?? "new", after.statusLabel].map((label) =>
    prose(label.replaceAll("_", " ")),
  );
  // Whoever judges a closing needs all of the work, not only what came last.
  const isClosing = isClosed(after.status) && !isClosed(before?.status);
  const lines = [
    was === now ? now : `${was} → **${now}**`,
    ...closing(after),
    ...additions(isClosing ? undefined : before, after),
    ...(before ? otherChanges(before.stored, after.stored) : []),
  ];
  const retold = retoldLines(isClosing ? undefined : before, after);
  return [
    `- ${title} · ${fileLink(site, path, id)}`,
    ...lines.map((line) => `  - ${line}`),
    ...(retold.length > 0 ? [`  - ${FROM_CONVERSATION}:`, ...retold.map((line) => `    - ${line}`)] : []),
  ].join("\n");
}

function retoldLines(before: Session | undefined, after: Session): string[] {
  const linesOf = (session: Session | undefined): string[] =>
    session?.retelling.map((passage) => passageLine(passage, MAX_QUOTE)) ?? [];
  const known = linesOf(before);
  return linesOf(after)
    .filter((line) => !known.includes(line))
    .map((line) => prose(line, 2 * MAX_QUOTE));
}

function closing({ status, closedBy: by, closingNotes: notes }: Session): string[] {
  if (!isClosed(status) || !(by ?? notes)) return [];
  return [`Closed${by ? ` by ${prose(by, 80)}` : ""}${notes ? `: ${prose(notes, 400)}` : ""}`];
}

function additions(before: Session | undefined, after: Session): string[] {
  const isAmong = (items: readonly Item[] | undefined, { value }: Item): boolean =>
    items?.some((item) => sameJson(item.value, value)) ?? false;
  const lists = LISTS.flatMap(([label, list]) => {
    const added = after[list].filter((item) => !isAmong(before?.[list], item));
    return atMost(
      4,
      added.map((item) => `${label}: ${prose(itemName(item), 160)}`),
      "",
    );
  });
  const knownAnswers = before?.answered.map(({ item }) => item);
  const answers = after.answered
    .filter(({ item }) => !isAmong(knownAnswers, item))
    .map(
      ({ name, text, answer }) =>
        `Answered ${prose(`${name}: ${text}`, 160)} → ${prose(answer?.text ?? "no answer", 160)}`,
    );
  return [
    ...(after.summary && after.summary !== before?.summary ? [`Summary: ${prose(after.summary, 400)}`] : []),
    ...lists,
    ...atMost(4, answers, ""),
  ];
}

function otherChanges(before: StoredFields, after: StoredFields): string[] {
  const changed = keysOfAll(after, before).filter(
    (field) => !sameJson(own(before, field), own(after, field)),
  );
  const shrank = changed.filter(
    (field) =>
      own(after, field) == null || asList(own(after, field)).length < asList(own(before, field)).length,
  );
  const dropped = shrank.filter((field) => !["do_not_close", "title_source", "title_digest"].includes(field));
  const rest = changed.filter(
    (field) => !dropped.includes(field) && !TOLD_IN_FULL.has(field) && !FACT_FIELDS.has(field),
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

type Likeness = (a: Question, b: Question) => boolean;

const sameWording: Likeness = (a, b) => a.fingerprint === b.fingerprint;
const sameName: Likeness = (a, b) => a.name === b.name;
const signature = ({ answer }: Question): string[] => [answer?.by ?? "", answer?.at ?? ""];
const untouched: Likeness = (a, b) =>
  sameWording(a, b) && a.answer?.text === b.answer?.text && sameJson(signature(a), signature(b));

/** An agent acts on an answer as on the owner's word, so whatever a pull request does to one is the owner's to confirm. */
export function answerChanges({ before, after }: SessionChange): string[] {
  const old = new Set([...(before?.answered ?? []), ...(before?.waiting ?? [])]);
  const present = new Set([...(after?.answered ?? []), ...(after?.waiting ?? [])]);
  const pairOff = (isLike: Likeness): [Question, Question][] =>
    [...old].flatMap((was): [Question, Question][] => {
      const now = [...present].find((one) => isLike(was, one));
      if (!now) return [];
      old.delete(was);
      present.delete(now);
      return [[was, now]];
    });
  // By wording before name: a merge renumbers questions, and a new proposal moves the last one aside.
  pairOff(untouched);
  const changed = [...pairOff(sameWording), ...pairOff(sameName)];
  return [
    ...changed.flatMap(([was, now]) => describeChange(was, now) ?? []),
    ...[...old].map((was) => (was.answer ? removal(was) : `**Removes a waiting question:** ${asked(was)}`)),
    ...[...present].filter(({ answer }) => answer).map(answering),
  ];
}

function describeChange(was: Question, now: Question): string | undefined {
  if (!was.answer) return now.answer && answering(now);
  if (!now.answer) return removal(was);
  if (!sameWording(was, now)) {
    const wording = was.text === now.text ? "has other details or options" : `now reads ${prose(now.text)}`;
    return `**Rewords an answered question:** ${asked(was)} · ${wording} · was ${given(was)} · now ${given(now)}`;
  }
  return `**Changes an answer:** ${asked(was)} · was ${given(was)} · now ${given(now)}`;
}

const asked = ({ name, text }: Question): string => prose(joined(": ", name, text));
const removal = (was: Question): string => `**Removes an answer:** ${asked(was)} · was ${given(was)}`;
const answering = (now: Question): string => `**Answers a question:** ${asked(now)} → ${given(now)}`;

function given(question: Question): string {
  const signed = joined(", ", ...signature(question).filter(Boolean));
  return joined(
    " ",
    prose(question.answer?.text || "no answer"),
    signed ? `(${prose(signed, 120)})` : undefined,
  );
}
