// The week's report as an issue, in words that a phone can read aloud: no hashes, no ids and no marks.

import { DAY_MS, dayOf } from "../base/dates.ts";
import { digest } from "../base/digest.ts";
import { count } from "../base/text.ts";
import { fitReport } from "../reading/report/fit.ts";
import {
  groupsOf,
  type Line,
  NO_COMMIT,
  nameOfRepository,
  PART_HEADINGS,
  partsOf,
  type Report,
  type ReportPeriod,
  type RepositoryReport,
  threadTally,
  totalInWords,
} from "../reading/report/model.ts";
import { weekUpTo } from "../reading/report/period.ts";
import { idKey } from "../record/id.ts";
import { blocksThatFit, code, mentions, prose } from "../text/forge-markdown.ts";
import { sessionNote } from "./session-lines.ts";

export const DIGEST_MARKER = "<!-- sessledger:digest ";
const MARKER = /^<!-- sessledger:digest (\S+) -->\r?\n<!-- finished ([\w ]*) -->/;
const MAX_FINISHED = 1000;
const ROOM = 48_000;

/** The week that a run at this time is to tell. Tuesday makes up for a Monday whose run was dropped. */
export function weekToTell(now: number): ReportPeriod | undefined {
  const weekday = new Date(now).getUTCDay();
  return weekday === 1 || weekday === 2 ? weekUpTo(dayOf(now - weekday * DAY_MS)) : undefined;
}

export const digestMarker = ({ until }: ReportPeriod): string => `${DIGEST_MARKER}${until} -->`;

/** What a digest's issue says of itself. */
export interface Digest {
  week: ReportPeriod;
  listsAsFinished(id: string): boolean;
}

export function parseDigest(body: string): Digest | undefined {
  const [, until = "", listed = ""] = MARKER.exec(body) ?? [];
  if (Number.isNaN(Date.parse(until))) return undefined;
  const finished = new Set(listed.split(" "));
  return { week: weekUpTo(until), listsAsFinished: (id) => finished.has(digest(idKey(id))) };
}

interface DigestContext {
  owners: readonly string[];
  /** The ids of the sessions that nobody has read, and that have left nothing. */
  finished: string[];
  /** By `ref`, for the pull requests that the tokens can see. */
  states: Map<string, string>;
  recordUrl: (id: string) => string | undefined;
}

const spokenDay = (day: string): string =>
  new Date(day).toLocaleDateString("en-GB", { day: "numeric", month: "long", timeZone: "UTC" });

export function renderDigest(
  whole: Report,
  context: DigestContext,
): { marker: string; title: string; body: string } {
  const report = { ...whole, repositories: whole.repositories.map(withoutCommitLines) };
  const fitted = fitReport(report);
  const finished = context.finished.slice(0, MAX_FINISHED);
  const blocks = fitted.repositories.flatMap((repository) => repositoryBlocks(repository, context));
  const shown = blocksThatFit(blocks, ROOM).join("\n").trim();
  const rest = report.repositories.flatMap((repository, at) =>
    repositoryBlocks(whatWasCut(repository, fitted.repositories[at] ?? repository), context, "cut"),
  );
  const folded = blocksThatFit(rest, ROOM - shown.length)
    .join("\n")
    .trim();
  const marker = digestMarker(report);
  const paragraphs = [
    `${marker}\n<!-- finished ${finished.map((id) => digest(idKey(id))).join(" ")} -->`,
    `${mentions(context.owners)} ${totalInWords(report)}.`.trimStart(),
    shown,
    ...(rest.length > 0 ? ["<details><summary>The rest of the week</summary>", folded, "</details>"] : []),
    finished.length > 0 &&
      `${count(finished.length, "session is", "sessions are")} finished and unread. Comment ${code("/dismiss")} to close ${finished.length > 1 ? "them" : "it"}.`,
    `<sub>Most lines quote a conversation. ${code(`sessledger report --all --until ${report.until}`)} has everything.</sub>`,
  ];
  const title = `The week of ${spokenDay(report.since)} to ${spokenDay(report.until)}`;
  return { marker, title, body: paragraphs.filter(Boolean).join("\n\n") };
}

function withoutCommitLines(repository: RepositoryReport): RepositoryReport {
  const lines = repository.shipped.lines.filter(({ text }) => text.startsWith("Published "));
  return { ...repository, shipped: { total: lines.length, lines } };
}

function whatWasCut(whole: RepositoryReport, fitted: RepositoryReport): RepositoryReport {
  const cut = partsOf(whole).map(({ name, lines }) => {
    const left = lines.filter((line) => !fitted[name].lines.includes(line));
    return [name, { total: left.length, lines: left }] as const;
  });
  return { ...whole, ...Object.fromEntries(cut) };
}

function repositoryBlocks(repository: RepositoryReport, context: DigestContext, which?: "cut"): string[] {
  const { sessions, commits } = repository;
  const parts = partsOf(repository).filter(({ lines }) => lines.length > 0);
  if (parts.length === 0 && which) return [];
  const tally = `${count(sessions, "session")}${commits > 0 ? `, ${count(commits, "commit")}` : ""}`;
  return [
    `\n## ${prose(nameOfRepository(repository))}${which || sessions === 0 ? "" : `\n\n${tally}.`}`,
    ...parts.flatMap(({ name, lines }) => [
      `\n### ${PART_HEADINGS[name]}\n`,
      ...groupsOf(repository, lines).flatMap(({ thread, lines: own }) => {
        const items = own.map((line) => `${thread ? "  " : ""}- ${lineInWords(line, context)}`);
        const heading =
          thread &&
          `- **${prose(nameInWords(thread.name))}**, ${threadTally(thread)} ${sessionNote(thread.session_ids[0] ?? "", "words")}`;
        return heading ? [heading, ...items] : items;
      }),
    ]),
  ];
}

/** A branch such as `me/fix-login` is read as "fix login". */
const nameInWords = (name: string): string =>
  name.includes(" ") ? name : name.replace(/^.*\//, "").replace(/[-_]+/g, " ");

function lineInWords(line: Line, { states, recordUrl }: DigestContext): string {
  const { session_id: id, about, text, source, uncommitted, ref = "" } = line;
  // A reference would leave a trace in the pull request's repository, and a code span is spelt out.
  const plain = (words: string): string =>
    prose(
      words
        .replaceAll("`", "")
        .replace(/(?<![\w/])#(\d+)/g, "$1")
        .replace(/[.:]$/, ""),
    );
  const [lead, url] = [plain(about ?? text), recordUrl(id)];
  const notes = [
    states.get(ref),
    uncommitted && NO_COMMIT,
    source === "model" && "in a model's words",
  ].filter(Boolean);
  const words = `${url ? `[${lead}](${url})` : lead}${about ? `: ${plain(text)}` : ""}`;
  return `${words}${notes.length > 0 ? ` (${notes.join(", ")})` : ""} ${sessionNote(id, "words")}`;
}
