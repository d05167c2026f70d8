import { stringify } from "../../base/json/numbers.ts";
import { asList, asObject, asText, type Json } from "../../base/json/value.ts";
import { shorten } from "../../base/text.ts";
import { foldProse } from "../../record/items.ts";
import { conflictsOf } from "../../record/merge/settle.ts";
import { detailText } from "../../record/session/item-text.ts";
import {
  isPutOff,
  type Need,
  type NeedRules,
  needsEvenIfPutOff,
  needsOf,
  needsSince,
} from "../../record/session/needs.ts";
import type { Question } from "../../record/session/question.ts";
import { resumeCommand } from "../../record/session/resume-command.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import { type Card, type CardKind, linkTo } from "./data.ts";
import { stoppedToolCall } from "./opening.ts";

type CardBody = Omit<Card, "session" | "since" | "place" | "host">;

export interface CardRules extends NeedRules {
  /** The ledger's repository, if the Action opens an issue there for each question. */
  questionsAt?: Forge;
}

export const isImported = ({ stored }: Session): boolean => Boolean(asObject(stored.metadata).imported);

const shown = (value: Json = null): string => asText(value) ?? stringify(value);

/** A session's needs, those that are put off included, and then what is worth a look. */
export function cardsOf(session: Session, rules: CardRules): Card[] {
  const needs = needsEvenIfPutOff(session, rules);
  const bodies: CardBody[] = [
    ...needs.flatMap((need) => needCards(session, need, rules)),
    ...session.unverifiedClaims.map((text): CardBody => ({ kind: "unverified", text, details: [] })),
    ...(needsOf(session, rules).some(({ kind }) => kind === "overdue") ? [] : leftOpen(session)),
  ];
  return bodies.map((body) => ({
    ...body,
    session: linkTo(session),
    since: needsSince(session),
    place: session.repo ?? session.project,
    host: session.host,
  }));
}

export function clipCard(card: Card, limit: number): Card {
  const clip = (text: string): string => shorten(text, limit);
  return {
    ...card,
    text: card.text && clip(card.text),
    details: card.details.map(clip),
    place: card.place && clip(card.place),
    host: card.host && clip(card.host),
  };
}

function needCards(session: Session, need: Need<Question>, { now, questionsAt }: CardRules): CardBody[] {
  if (need.kind === "question") {
    const getsIssue = questionsAt && !isImported(session) && !isPutOff(session, now);
    return [questionCard(need.question, getsIssue ? questionIssueUrl(questionsAt, session.id) : undefined)];
  }
  if (need.kind === "overdue") return [resumeCard(session, "overdue", [need.text])];
  return conflictsOf(session.stored).map(({ pointer, kept, lost }, at) => ({
    kind: "conflict",
    text: pointer ? `Two values for ${pointer.slice(1)}` : "A value lost a merge",
    details: pointer
      ? [`Kept: ${shown(kept)}`, `Lost: ${shown(lost)}`]
      : [shown(asList(session.stored.conflicts)[at])],
    command: `sessledger settle ${session.id}`,
  }));
}

function questionCard(
  { name, from, text, details, options, fingerprint }: Question,
  issueUrl?: string,
): CardBody {
  const advice = details.find(({ key }) => key === "recommendation");
  const choices = options.map((option) => ({
    label: option.label,
    text: option.text,
    detail: option.details.map(detailText).join(" · ") || undefined,
    recommended: advice && foldProse(advice.words) === foldProse(option.text),
  }));
  const isOnAnOption = choices.some(({ recommended }) => recommended);
  return {
    kind: "question",
    text,
    details: details.filter((detail) => !(isOnAnOption && detail === advice)).map(detailText),
    question: { name, from, fingerprint, options: choices, issueUrl },
  };
}

function leftOpen(session: Session): CardBody[] {
  const { status, ongoing, leftOff, reviewAfter } = session;
  const details = reviewAfter ? [`Review after ${reviewAfter}`] : [];
  if (status === "interrupted") return [resumeCard(session, "interrupted", details)];
  if (ongoing) return [resumeCard(session, "ongoing", details)];
  return status === "unreviewed" && leftOff?.unfinished ? [resumeCard(session, "unfinished", details)] : [];
}

/** A card about the session as a whole, with how it left off and how to go on. */
function resumeCard(session: Session, kind: CardKind, details: string[]): CardBody {
  const { leftOff } = session;
  return {
    kind,
    details: leftOff ? [...details, `${FROM_CONVERSATION}: ${leftOff.state}`] : details,
    quote: leftOff?.quote,
    quotesToolCall: stoppedToolCall(session) !== undefined || undefined,
    command: resumeCommand(session),
  };
}

interface Forge {
  server: string;
  repo: string;
}

/** Only the forge knows an issue's number. The issue names its session, so a search for the id finds it. */
export function questionIssueUrl({ server, repo }: Forge, id: string): string {
  const q = server === "https://github.com" ? `is:issue is:open "${id}"` : id;
  return `${server}/${repo}/issues?${new URLSearchParams({ q }).toString()}`;
}
