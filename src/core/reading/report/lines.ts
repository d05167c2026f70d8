import { timeOf } from "../../base/dates.ts";
import { groupBy } from "../../base/group.ts";
import { asObject } from "../../base/json/value.ts";
import { count, oneLine, shorten } from "../../base/text.ts";
import { hashesOf, hashIn } from "../../ledger/catalogue/commits.ts";
import { packagesOf } from "../../ledger/catalogue/packages.ts";
import { entriesIn, inWords } from "../../record/session/item.ts";
import { itemLine, joined } from "../../record/session/item-text.ts";
import { modelSummaryOf } from "../../record/session/model-summary.ts";
import type { Need } from "../../record/session/needs.ts";
import type { Session } from "../../record/session/session.ts";
import { numberSteps } from "../../record/session/steps.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { isClosed } from "../../record/status.ts";
import { issueKey } from "../../text/references/references.ts";
import { daysOf, overlaps, type Period } from "../query/conditions.ts";
import { type Line, shortRef } from "./model.ts";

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

/** A session whose outcome is the pull request that it opened is told there. */
export function doneLines(session: Session): Line[] {
  const { work, summary, outcome, closingNotes, recap, files, stored } = session;
  if (work.length > 0) return work.map((item) => line(session, "written", itemLine(item, [], short)));
  const written = summary ?? outcome ?? closingNotes;
  if (written) return [titled(session, "written", written)];
  const byModel = modelSummaryOf(stored)?.outcome;
  if (byModel) return [titled(session, "model", byModel)];
  const { from, quote } = recap.outcome ?? {};
  if (from === "pull-request") return [];
  if (quote) return [(from === "reply" ? titled : line)(session, "conversation", quote)];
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

/** Each once. Those that were opened come first, and those that were only read share a line. */
export function pullRequestLines(sessions: Session[], repo: string | undefined): Line[] {
  const all = sessions.flatMap((session) => session.recap.pullRequests.map((one) => ({ ...one, session })));
  const byRef = [...groupBy(all, ({ ref }) => issueKey(ref)).values()].flatMap((same) => {
    const [main] = ["opened", "updated", "read"].flatMap((role) => same.filter((one) => one.role === role));
    return main ? { ...main, title: main.title ?? same.find(({ title }) => title)?.title } : [];
  });
  const inOrder = byRef.sort((a, b) => a.ref.localeCompare(b.ref, "en", { numeric: true }));
  const worked = Object.entries({ opened: "Opened", updated: "Updated" }).flatMap(([role, verb]) =>
    inOrder
      .filter((one) => one.role === role)
      .map(({ session, ref, title }) => ({
        ...line(session, "facts", joined(" ", verb, shortRef(ref, repo), title)),
        ref,
      })),
  );
  const read = inOrder.filter(({ role }) => role === "read");
  const refs = read.map(({ ref }) => shortRef(ref, repo)).join(", ");
  return [...worked, ...(read[0] ? [line(read[0].session, "facts", `Read ${refs}`)] : [])];
}

/** What needs a person, beside its questions. `isContinued` says that another session has taken its conversation up. */
export function leftLines(session: Session, isContinued: boolean): Line[] {
  const { steps, status, leftOff } = session;
  const open = numberSteps(steps)
    .filter(({ done }) => !done)
    .map(({ number, title }) => line(session, "written", `Step ${number}: ${title}`));
  // For a closed session only the written steps count, and not what its conversation left unfinished.
  if (isClosed(status) || isContinued || session.waiting.some(({ wait }) => wait)) return open;
  if (leftOff?.unfinished) {
    // The quote of a turn that was cut off is a tool's call, which tells a reader less than the title does.
    const isCutOff = session.recap.stoppedOn?.kind === "interruption";
    const told = joined(": ", leftOff.state, leftOff.quote);
    return [
      ...open,
      isCutOff ? titled(session, "facts", leftOff.state) : titled(session, "conversation", told),
    ];
  }
  // One that died after it had finished its turn has left nothing.
  return status === "interrupted" && !session.recap.turns
    ? [...open, titled(session, "facts", "Interrupted")]
    : open;
}
