import { atMost, count, oneLine, shorten } from "../../base/text.ts";
import { closeReply, decideReply, snoozeReply } from "../../questions/comments/commands.ts";
import { joined } from "../../record/session/item-text.ts";
import { PROPOSAL } from "../../record/session/question.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import { blocksThatFit, code, fileLink, type LedgerSite, prose } from "../../text/forge-markdown.ts";
import type { Audit, AuditEntry } from "./audit.ts";

/** How the one report is spelt for a terminal, or for an issue. */
interface Style {
  text: (text: string) => string;
  command: (text: string) => string;
  session: (entry: AuditEntry) => string;
  /** The id as a command or a reply gives it. */
  shortId: (id: string) => string;
  issueOf?: (id: string, question: string) => string | undefined;
  /** Shows the comments that deal with an item, in place of the commands. */
  takesReplies?: boolean;
  /** The characters that the list of sessions may take. */
  room: number;
}

export const TERMINAL: Style = {
  text: (text) => shorten(oneLine(text), 200),
  command: oneLine,
  session: (entry) => entry.session_id,
  shortId: (id) => id,
  room: Infinity,
};

interface IssueLinks {
  shortId: (id: string) => string;
  /** The open issues of a session's questions. */
  questionsOf: (id: string) => { name: string; url: string }[];
}

export function issueStyle(site: LedgerSite, links: Partial<IssueLinks> = {}): Style {
  const { shortId = (id) => id, questionsOf = () => [] } = links;
  return {
    text: (text) => text && prose(text, 120),
    command: code,
    session: (entry) => fileLink(site, entry.path, shortId(entry.session_id)),
    shortId,
    issueOf: (id, question) => questionsOf(id).find(({ name }) => name === question)?.url,
    takesReplies: true,
    room: 24_000,
  };
}

/** It holds dates and no ages, so that the text changes only when the ledger does. */
export function renderAudit(audit: Audit, style: Style): string {
  const { sessions, overdue, unreviewed, interrupted } = audit;
  const unread = unreviewed + interrupted;
  const decisions = sessions.flatMap((entry) => entry.decisions).length;
  const proposals = sessions.filter((entry) => entry.proposal !== null).length;
  const conflicts = sessions.reduce((sum, entry) => sum + entry.conflicts, 0);
  const counts = [
    `${overdue} overdue (open with no activity for over ${count(audit.stale_days, "day")})`,
    `${count(decisions, "decision")} and ${count(proposals, "proposal")} waiting`,
    count(conflicts, "unsettled conflict"),
  ];
  const lines =
    sessions.length === 0
      ? [
          unread > 0
            ? "No session is overdue, and no recorded question is due."
            : "Nothing is overdue or waiting.",
        ]
      : [
          `${counts.join("; ")}. Oldest first:`,
          "",
          ...blocksThatFit(
            sessions.map((entry) => renderEntry(entry, style)),
            style.room,
          ),
        ];
  if (style.takesReplies && sessions.length > 0) {
    lines.push("", "To deal with one, post its command as a comment.");
  }
  if (unread > 0) {
    lines.push(
      "",
      `Also in the ledger: ${unreviewed} unreviewed, ${interrupted} interrupted. These may have left work open.`,
    );
  }
  return lines.join("\n");
}

/** With an issue of its own, a question is answered there. */
function questionLine(
  id: string,
  { name, text: asked, options }: AuditEntry["questions"][number],
  style: Style,
): string {
  const { text, command, takesReplies } = style;
  const url = style.issueOf?.(id, name);
  const choices = atMost(
    6,
    options.map((option) => `(${option.label}) ${text(shorten(option.text, 60))}`),
    "",
  );
  return [
    name === PROPOSAL ? `Proposal: ${text(asked)}` : `Decide: ${text(joined(" ", name, asked))}`,
    choices.join(" "),
    url ? `[Answer](${url})` : takesReplies && command(decideReply(name, style.shortId(id))),
  ]
    .filter(Boolean)
    .join(" · ");
}

function whereabouts({ runs, host, status }: AuditEntry, { text, command }: Style): string | undefined {
  if (runs) return `still runs in ${command(runs.place)}`;
  if (runs === false) return `no longer runs on ${text(host ?? "")}`;
  const place = host ? `on ${text(host)}` : undefined;
  return status.endsWith("ONGOING")
    ? [place, "not known whether it still runs"].filter(Boolean).join(", ")
    : place;
}

function renderEntry(entry: AuditEntry, style: Style): string {
  const { text, command, session, takesReplies } = style;
  const { close, questions } = entry;
  const id = style.shortId(entry.session_id);
  const lineOf = (question: AuditEntry["questions"][number]) =>
    questionLine(entry.session_id, question, style);
  const leftOff = entry.left_off;
  const state = [
    entry.overdue && "overdue",
    text(entry.status.replaceAll("_", " ")),
    entry.in_review && "closing in review",
    whereabouts(entry, style),
    `last seen ${entry.last_seen?.slice(0, 10) ?? "at an unknown time"}`,
  ];
  const details = [
    state.filter(Boolean).join(" · "),
    ...atMost(5, questions.filter(({ name }) => name !== PROPOSAL).map(lineOf), ""),
    ...questions.filter(({ name }) => name === PROPOSAL).map(lineOf),
    entry.conflicts > 0 &&
      `Settle ${count(entry.conflicts, "conflict")}: ${command(`sessledger settle ${id}`)}`,
    leftOff && `${FROM_CONVERSATION}: ${joined(": ", leftOff.state, text(leftOff.quote ?? ""))}`,
    // A second process on a session that still runs would fork it.
    entry.resume && !entry.runs && `Resume: ${command(entry.resume)}`,
    close &&
      !entry.in_review &&
      `Close: ${command(takesReplies ? closeReply(id, close.endsWith("--force")) : close)}`,
    takesReplies && `Later: ${command(snoozeReply(id))}`,
  ];
  const heading = [
    entry.name !== entry.title && entry.name && command(shorten(entry.name, 60)),
    entry.title && text(entry.title),
    session(entry),
  ]
    .filter(Boolean)
    .join(" · ");
  return [`- ${heading}`, ...details.filter(Boolean).map((detail) => `  - ${detail}`)].join("\n");
}
