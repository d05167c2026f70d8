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
  /** Shows the comments that deal with an item, in place of the commands. */
  takesReplies?: boolean;
  /** The characters that the list of sessions may take. */
  room: number;
}

export const TERMINAL: Style = {
  text: (text) => shorten(oneLine(text), 200),
  command: oneLine,
  session: (entry) => entry.session_id,
  room: Infinity,
};

export function issueStyle(site: LedgerSite): Style {
  return {
    text: (text) => text && prose(text, 120),
    command: code,
    session: (entry) => fileLink(site, entry.path, entry.session_id),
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

function renderEntry(entry: AuditEntry, { text, command, session, takesReplies }: Style): string {
  const { session_id: id, close } = entry;
  const reply = (comment: string): string => (takesReplies ? ` · ${command(comment)}` : "");
  const leftOff = entry.left_off;
  const state = [
    entry.overdue && "overdue",
    text(entry.status.replaceAll("_", " ")),
    entry.in_review && "closing in review",
    entry.host && `on ${text(entry.host)}`,
    `last seen ${entry.last_seen?.slice(0, 10) ?? "at an unknown time"}`,
  ];
  const details = [
    state.filter(Boolean).join(" · "),
    ...atMost(
      5,
      entry.decisions.map(
        (decision) => `Decide: ${text(decision)}${reply(decideReply(decision.split(" ")[0] ?? "", id))}`,
      ),
      "",
    ),
    entry.proposal && `Proposal: ${text(entry.proposal)}${reply(decideReply(PROPOSAL, id))}`,
    entry.conflicts > 0 &&
      `Settle ${count(entry.conflicts, "conflict")}: ${command(`sessledger settle ${entry.session_id}`)}`,
    leftOff && `${FROM_CONVERSATION}: ${joined(": ", leftOff.state, text(leftOff.quote ?? ""))}`,
    entry.resume && `Resume: ${command(entry.resume)}`,
    close &&
      !entry.in_review &&
      `Close: ${command(takesReplies ? closeReply(id, close.endsWith("--force")) : close)}`,
    takesReplies && `Later: ${command(snoozeReply(id))}`,
  ];
  const heading = [entry.title && text(entry.title), session(entry)].filter(Boolean).join(" · ");
  return [`- ${heading}`, ...details.filter(Boolean).map((detail) => `  - ${detail}`)].join("\n");
}
