import { DAY_MS, dayOf } from "../../base/dates.ts";
import { asText } from "../../base/json/value.ts";
import { idKey } from "../../record/id.ts";
import { inWords } from "../../record/session/item.ts";
import { joined } from "../../record/session/item-text.ts";
import { passageLine } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import { numberSteps } from "../../record/session/steps.ts";
import { workBranch } from "../../record/session/threads.ts";
import { EMPTY_FRAME_LENGTH, framed, framedLength, quoted, quotedUnlessPlain } from "./frame.ts";
import { answerNews, guidanceFor, type News, newsLine, ownNewsLine, waitingLine } from "./news.ts";
import { hasEnded, recency } from "./shortlist.ts";

export const MAX_BRIEF = 2000;
/** The characters that the session's own lines must leave for those of other sessions. */
const LEFT_FOR_OTHERS = 450;
const MORE = "There is more: `sessledger list --here`, with --steps or --held.";

export interface Briefing {
  /** The repository, as `owner/repo` or by its folder's name. */
  place: string;
  /** The branch that the folder is on, whose sessions come first. */
  branch?: string;
  /** The session that is told, if one is. */
  id?: string;
  /** Its own record, and then those of the sessions that it was cleared from. */
  own: Session[];
  /** After a clear or a compaction, the agent no longer knows what it did. */
  hasForgotten: boolean;
  /** What its agent has not heard yet. */
  news: News[];
  others: Session[];
  now: number;
  /** A warning that capture or delivery is broken. It holds no record text, and stands above the frame. */
  alarm?: string;
}

/** The brief, and the news that is in it. It is empty when there is nothing to say. */
export function renderBrief({
  place,
  branch,
  id = "",
  own,
  hasForgotten,
  news,
  others,
  now,
  alarm,
}: Briefing): {
  text: string;
  told: News[];
} {
  const isOnBranch = (session: Session): number => Number(branch !== undefined && session.branch === branch);
  const recent = others.toSorted((a, b) => isOnBranch(b) - isOnBranch(a) || recency(b) - recency(a));
  const order = recent.some(isOnBranch) ? "this branch's first" : "the latest first";
  const [ownLines, otherLines] = [linesOfOwn(own, news, hasForgotten), linesOfOthers(recent, now)];
  const intro = `Other sessions in ${quotedUnlessPlain(place, 100)}, ${order}:`;
  const heading = (session: Session): string => {
    const isThis = idKey(session.id) === idKey(id);
    return headingOf(
      session,
      isThis ? "This session," : own.includes(session) ? "Before the clear," : "Session",
    );
  };

  const [kept, shown] = [new Set<Line>(), new Set<Session>()];
  const above = (told: News[]): string =>
    [...(alarm ? [alarm] : []), ...guidanceFor(told)].map((line) => `${line}\n`).join("");
  let room = MAX_BRIEF - above(news).length - EMPTY_FRAME_LENGTH - framedLength(intro) - framedLength(MORE);
  const keep = (lines: Line[], reserved: number): void => {
    for (const line of lines.toSorted((a, b) => a.rank - b.rank)) {
      const cost =
        framedLength(line.text) + (shown.has(line.session) ? 0 : framedLength(heading(line.session)));
      if (cost > room - reserved) continue;
      room -= cost;
      kept.add(line);
      shown.add(line.session);
    }
  };
  keep(ownLines, otherLines.length > 0 ? LEFT_FOR_OTHERS : 0);
  keep(otherLines, 0);
  if (kept.size === 0) return { text: alarm ?? "", told: [] };

  const all = [...ownLines, ...otherLines];
  const inOrder = all.filter((line) => kept.has(line) && line.text !== "");
  const linesFor = (sessions: Session[]): string[] =>
    sessions
      .filter((session) => shown.has(session))
      .flatMap((one) => [
        heading(one),
        ...inOrder.filter(({ session }) => session === one).map(({ text }) => text),
      ]);
  const rest = linesFor(recent);
  const told = inOrder.flatMap((line) => line.news ?? []);
  return {
    text:
      above(told) +
      framed([
        ...linesFor(own),
        ...(rest.length > 0 ? [intro, ...rest] : []),
        ...(kept.size < all.length ? [MORE] : []),
      ]),
    told,
  };
}

const FRESH_FOR_MS = 7 * DAY_MS;
const LAST_SESSIONS = 3;
const MAX_TEXT = 160;
const MAX_ENDING = 260;
/** Longer news is not cut to fit the brief. It comes whole with the next prompt. */
const MAX_NEWS = 700;

/** Something that a brief could say of a session, and how much it matters. */
interface Line {
  session: Session;
  /** Empty where the session's heading says it all. */
  text: string;
  /** Where not all fit, the lowest ranks stay. */
  rank: number;
  news?: News;
}

type Unranked = Omit<Line, "rank">;

/** Each further line of one kind matters less, so that no kind crowds the others out. */
const ranked = (lines: Unranked[], first: number, step = 1): Line[] =>
  lines.map((line, at) => ({ ...line, rank: first + at * step }));

function headingOf(session: Session, label: string): string {
  const { id, title, statusLabel, lastSeenAt, stored } = session;
  const [branch, tmux] = [workBranch(session.branch), asText(stored.tmux_session_name)];
  const state = joined(
    ", ",
    quotedUnlessPlain(statusLabel),
    lastSeenAt ? dayOf(recency(session)) : undefined,
    branch && `on ${quotedUnlessPlain(branch, 60)}`,
    tmux && `tmux ${quotedUnlessPlain(tmux)}`,
  );
  return `${label} ${quotedUnlessPlain(id, 200)}${title ? ` ${quoted(title, 80)}` : ""} (${state})`;
}

const stepLines = (session: Session): Unranked[] =>
  numberSteps(session.steps)
    .filter(({ done }) => !done)
    .map(({ number, title }) => ({ session, text: `- Open step ${number}: ${quoted(title, MAX_TEXT)}` }));

const waitingLines = (session: Session): Unranked[] =>
  session.waiting.map((question) => ({ session, text: waitingLine(question) }));

const workLines = (session: Session): Unranked[] =>
  session.work.toReversed().map(({ name, value, unverified, hasUnverifiedEvidence }) => ({
    session,
    text: `- Did${unverified || hasUnverifiedEvidence ? " (unverified)" : ""}: ${quoted(name || inWords(value), MAX_TEXT)}`,
  }));

/** Newest first. */
function answerLines(sessions: Session[], isWanted: (news: News) => boolean): Unranked[] {
  return sessions
    .flatMap((session) => session.answered.map((question) => ({ session, news: answerNews(question) })))
    .filter(({ news }) => isWanted(news))
    .sort((a, b) => (b.news.at ?? 0) - (a.news.at ?? 0))
    .map(({ session, news }) => ({ session, text: newsLine(news, MAX_TEXT) }));
}

/** How a session ended: its written outcome first, and then quotes from its conversation, marked as such. */
function endingLines(session: Session): Unranked[] {
  const { outcome, summary, closingNotes, retelling, recap } = session;
  const written = outcome ?? summary;
  const told = [
    ...retelling.filter(({ topic }) => topic === "left").slice(0, 1),
    // A harness's summary is written for the session itself, and holds orders that may have been carried out since.
    ...retelling
      .filter(({ topic, quote }) => topic === "did" && quote && quote !== recap.summary)
      .slice(0, 1),
  ].map((passage) => `- From its conversation: ${quoted(passageLine(passage, MAX_ENDING), 2 * MAX_ENDING)}`);
  const texts = [
    ...(written
      ? [`- Outcome: ${quoted(written, MAX_ENDING)}`]
      : workLines(session)
          .slice(0, 1)
          .map(({ text }) => text)),
    ...told,
    ...(closingNotes && !written ? [`- Closed with: ${quoted(closingNotes, MAX_TEXT)}`] : []),
  ];
  return texts.map((text) => ({ session, text }));
}

/** `own` is the session that starts, and then those that it was cleared from. */
function linesOfOwn(own: Session[], news: News[], hasForgotten: boolean): Line[] {
  const [session] = own;
  const unheard = new Set(news.map(({ key }) => key));
  // Messages keep their order, which they would not if only the short ones came here.
  const fitting = news.filter(({ kind, text }) => kind !== "message" && text.length <= MAX_NEWS);
  const forgotten = hasForgotten ? own : [];
  const work = forgotten.flatMap(workLines);
  const endings = forgotten
    .flatMap(endingLines)
    .filter(({ text }) => !work.some((line) => line.text === text));
  return [
    ...ranked(
      session ? fitting.map((one) => ({ session, text: ownNewsLine(one, MAX_NEWS), news: one })) : [],
      0,
      0,
    ),
    ...ranked(work, 2),
    ...ranked(endings, 2),
    ...ranked(own.flatMap(stepLines), 1),
    ...ranked(own.flatMap(waitingLines), 1),
    ...ranked(
      answerLines(forgotten, ({ key }) => !unheard.has(key)),
      2,
    ),
  ];
}

/** `recent` has those that matter most first. */
function linesOfOthers(recent: Session[], now: number): Line[] {
  // Of the many that may be running, only one that has written something has anything to tell.
  const last = recent
    .filter((session) => hasEnded(session) || session.work.length > 0)
    .slice(0, LAST_SESSIONS);
  const endings = last.flatMap((session, at) => {
    const lines = endingLines(session);
    return ranked(lines.length > 0 || !session.title ? lines : [{ session, text: "" }], 2 * at, 3);
  });
  return [
    ...endings,
    ...ranked(recent.flatMap(stepLines), 0.5),
    ...ranked(recent.flatMap(waitingLines), 1, 1.5),
    ...ranked(
      answerLines(recent, ({ at = 0 }) => now - at < FRESH_FOR_MS),
      1,
      1.5,
    ),
  ];
}
