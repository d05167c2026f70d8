import { timeOf } from "../../base/dates.ts";
import { asObject } from "../../base/json/value.ts";
import { count, oneLine, shorten } from "../../base/text.ts";
import { hashesOf, hashIn } from "../../ledger/catalogue/commits.ts";
import { packagesOf } from "../../ledger/catalogue/packages.ts";
import { entriesIn, inWords } from "../../record/session/item.ts";
import { itemLine, joined } from "../../record/session/item-text.ts";
import type { Need } from "../../record/session/needs.ts";
import type { Session } from "../../record/session/session.ts";
import { numberSteps } from "../../record/session/steps.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { isClosed } from "../../record/status.ts";
import { daysOf, overlaps, type Period } from "../query/conditions.ts";
import type { Line } from "./model.ts";

// What one session adds to each part of a report, the most telling line first.

const MAX_TEXT = 200;
const MAX_ABOUT = 100;

const short = (text: string): string => shorten(oneLine(text), MAX_TEXT);

function line({ id }: SessionSummary, source: Line["source"], text: string): Line {
  return { session_id: id, text: short(text), source };
}

function titled(session: SessionSummary, source: Line["source"], text: string): Line {
  return { ...line(session, source, text), about: session.title && shorten(session.title, MAX_ABOUT) };
}

export function waitLine(session: SessionSummary, { kind, name, text }: Need): Line {
  return kind === "question" ? line(session, "written", `${name}: ${text}`) : titled(session, "facts", text);
}

/** A reply is Markdown. Its code, headings, rules, bullets and opening cheer only get in the way on one line. */
function gistOf(reply: string): string {
  const prose = reply
    .replace(/^```[^]*?(?:^```|(?![^]))/gm, "")
    .replace(/^(?:#+ .*|[-*_|: ]{3,})$|^ *(?:[-*]|\d+\.) +|\*\*/gm, "")
    .replace(/^\s*(?:Perfect|Excellent|Great|Done)[!.]\s/, "");
  return prose.trim() || reply;
}

export function doneLines(session: Session): Line[] {
  const { work, summary, outcome, closingNotes, recap, files, stored } = session;
  if (work.length > 0) return work.map((item) => line(session, "written", itemLine(item, [], short)));
  const written = summary ?? outcome ?? closingNotes;
  if (written) return [titled(session, "written", written)];
  // A reply that is only a question is reported under "Left".
  const said = recap.summary ?? (recap.reply === recap.stoppedOn?.quote ? undefined : recap.reply);
  if (said) return [titled(session, "conversation", gistOf(said))];
  const counts: [number, string][] = [
    [hashesOf(stored).length, "commit"],
    [files.length, "changed file"],
    [recap.turns ?? 0, "turn"],
  ];
  const facts = counts.filter(([number]) => number > 0).map(([number, noun]) => count(number, noun));
  if (facts.length > 0) return [titled(session, "facts", facts.join(", "))];
  return session.status === "complete" ? [titled(session, "facts", "Closed with no word on its work")] : [];
}

/** Packages and issues. */
export function publishedLines(session: Session): Line[] {
  const { stored } = session;
  return [
    ...packagesOf(stored).map(({ registry, name, version }) =>
      joined(" ", registry, joined("@", name, version)),
    ),
    ...entriesIn(asObject(stored.published).issues).map(inWords),
  ].map((text) => line(session, "facts", `Published ${text}`));
}

/** The latest first. Those whose subject is not on record share one line. */
export function commitLines(session: Session): Line[] {
  const subjects = new Map(session.recap.commits.map(({ commit, subject }) => [hashIn(commit), subject]));
  const doubted = new Set(
    session.commits.filter(({ unverified }) => unverified).map(({ value }) => hashIn(value)),
  );
  const hashes = hashesOf(session.stored).toReversed();
  const named = (hash: string): string => `${hash.slice(0, 7)}${doubted.has(hash) ? " (unverified)" : ""}`;
  const bare = hashes.filter((hash) => !subjects.get(hash));
  return [
    ...hashes.flatMap((hash) => {
      const subject = subjects.get(hash);
      return subject ? line(session, "facts", `${named(hash)} ${subject}`) : [];
    }),
    ...(bare.length > 0
      ? [titled(session, "facts", `${count(bare.length, "commit")}: ${bare.map(named).join(", ")}`)]
      : []),
  ];
}

/** An answer belongs to its own day. One with no time, like a decision, goes with its session. */
export function decidedLines(session: Session, period: Period, wasActive: boolean): Line[] {
  const answers = session.answered.flatMap(({ text, answer }) => {
    const days = daysOf(timeOf(answer?.at));
    const belongs = days.length > 0 ? overlaps(period, days) : wasActive;
    return answer && belongs ? `${shorten(oneLine(text), MAX_ABOUT)} → ${answer.text}` : [];
  });
  const decisions = wasActive ? session.decisions.map((item) => itemLine(item, [], short)) : [];
  return [...answers, ...decisions].map((text) => line(session, "written", text));
}

export function leftLines(session: Session): Line[] {
  const { steps, status, leftOff } = session;
  const open = numberSteps(steps)
    .filter(({ done }) => !done)
    .map(({ number, title }) => line(session, "written", `Step ${number}: ${title}`));
  // For a closed session only the written steps count, and not what its conversation left unfinished.
  if (isClosed(status)) return open;
  if (leftOff?.unfinished) {
    return [...open, titled(session, "conversation", joined(": ", leftOff.state, leftOff.quote))];
  }
  return status === "interrupted" ? [...open, titled(session, "facts", "Interrupted")] : open;
}
