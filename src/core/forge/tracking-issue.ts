import * as z from "zod/mini";
import { digest } from "../base/digest.ts";
import { encode } from "../base/json/decode.ts";
import { parseStrict } from "../base/json/parse.ts";
import { atMost, count } from "../base/text.ts";
import { toldModel } from "../live/board/trouble.ts";
import type { Audit, AuditEntry } from "../reading/audit/audit.ts";
import { idKey } from "../record/id.ts";
import { fileLink, type LedgerSite, mentions, prose } from "../text/forge-markdown.ts";
import { linkStateModel } from "./backlinks/owed.ts";

export const TRACKING_TITLE = "Session ledger audit";
export const TRACKING_MARKER = "<!-- sessledger:audit -->";
export const NEWS_MARKER = "<!-- sessledger:overdue ";
export const NO_AUDIT_YET =
  "The scheduled audit reports here, and opens this issue when a session needs you.";
const FOOTER =
  "\n\n<sub>Edited in place by sessledger, which also keeps its list of owed back-links here.</sub>";
const STATE_LINE = /^[^\n]*\n<!-- sessledger:state (.*) -->\n/;
const END_OF_BOARDS = "\n\n<!-- sessledger:boards -->\n### Audit\n\n";
const MAX_ANNOUNCED = 2000;

const stateModel = z.object({
  links: z.optional(linkStateModel),
  /** Digests of the overdue ids that someone has been told about, joined by spaces. */
  announced: z.optional(z.string()),
  /** Every comment that is older has been dealt with. */
  commentsSince: z.optional(z.number()),
  /** The trouble on the boards that has had its mention. */
  told: z.optional(toldModel),
});

export interface Tracking extends z.infer<typeof stateModel> {
  /** The machines, above the audit. It is empty or absent where none has a board. */
  boards?: string;
  report: string;
}

export function renderTracking({ boards, report, links, announced, commentsSince, told }: Tracking): string {
  const state = JSON.stringify({ links, announced, commentsSince, told });
  return `${TRACKING_MARKER}\n<!-- sessledger:state ${state} -->\n${boards ? boards + END_OF_BOARDS : ""}${report}${FOOTER}`;
}

/** A damaged state reads as none, which costs one full pass and loses nothing. */
export function parseTracking(body: string): Tracking {
  const text = body.replaceAll("\r\n", "\n");
  const [head, json = ""] = STATE_LINE.exec(text) ?? [];
  const state = z.safeParse(stateModel, parseStrict(encode(json)).value).data;
  const shown = head ? text.slice(head.length).replace(FOOTER, "") : NO_AUDIT_YET;
  const end = shown.indexOf(END_OF_BOARDS);
  if (end < 0) return { ...state, report: shown };
  return { ...state, boards: shown.slice(0, end), report: shown.slice(end + END_OF_BOARDS.length) };
}

const fingerprint = (entry: AuditEntry): string => digest(idKey(entry.session_id));

export function newlyOverdue(
  { sessions }: Audit,
  announced = "",
): { fresh: AuditEntry[]; announced: string } {
  const known = new Set(announced.split(" "));
  const overdue = sessions.filter((entry) => entry.overdue).slice(-MAX_ANNOUNCED);
  return {
    fresh: overdue.filter((entry) => !known.has(fingerprint(entry))),
    announced: overdue.map(fingerprint).join(" "),
  };
}

/** The marker is the same for the same news, so a repeated run finds its comment and posts no other. */
export function renderNews(
  site: LedgerSite,
  fresh: AuditEntry[],
  owners: string[],
): { marker: string; body: string } {
  const marker = `${NEWS_MARKER}${digest(fresh.map((entry) => entry.session_id + entry.last_seen).join())} -->`;
  const lines = fresh.map(
    ({ title, path, session_id }) =>
      `- ${title ? `${prose(title, 120)} · ` : ""}${fileLink(site, path, session_id)}`,
  );
  return {
    marker,
    body: [
      marker,
      `${mentions(owners)} ${count(fresh.length, "session")} newly overdue:`.trimStart(),
      "",
      ...atMost(20, lines),
    ].join("\n"),
  };
}

/** A comment from `renderNews`, with the id alone for each session whose title may no longer be shown. */
export function withoutTitlesOf(news: string, mayBeNamed: (id: string) => boolean): string {
  return news.replace(/^- .* · (\[`([^`]+)`\]\(\S+\))$/gm, (line, link: string, id: string) =>
    mayBeNamed(id) ? line : `- ${link}`,
  );
}
