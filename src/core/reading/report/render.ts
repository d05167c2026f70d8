import { FROM_CONVERSATION, FROM_MODEL } from "../../record/session/retelling.ts";
import { inline } from "../../text/note-markdown.ts";
import { clip } from "../query/table.ts";
import {
  groupsOf,
  isCut,
  type Line,
  NO_COMMIT,
  nameOfRepository,
  partHeading,
  partsOf,
  periodInWords,
  type Report,
  type RepositoryReport,
  tallyInWords,
  totalInWords,
} from "./model.ts";

type ShortId = (id: string) => string;

/** What stands before a line in a terminal, and what that means. */
const MARKS: Partial<Record<Line["source"], [string, string]>> = {
  conversation: ["~", FROM_CONVERSATION],
  model: ["≈", FROM_MODEL],
};
const HOW_TO_OPEN = "--all tells everything, and --limit N that many lines of each part.";
/** Ids can be long, and a terminal narrow. A line still gets this much, and wraps. */
const LEAST_WIDTH = 30;

/** Every line of record text starts with an id or an indent, so none can pass for a heading. */
export function reportText(report: Report, shortId: ShortId, width = Infinity): string[] {
  const rowsOf = ({ session_id, about, text, source, uncommitted }: Line, indent: string): string[] => {
    const id = `${indent}${shortId(session_id)}  `;
    const [mark] = MARKS[source] ?? [];
    const [told, end] = [mark ? `${mark} ${text}` : text, uncommitted ? ` (${NO_COMMIT})` : ""];
    const fit = (words: string, after = ""): string =>
      clip(words, Math.max(LEAST_WIDTH, width - id.length - after.length)) + after;
    return about ? [id + fit(about, end), " ".repeat(id.length) + fit(told)] : [id + fit(told, end)];
  };
  const partRows = (repository: RepositoryReport, lines: Line[]): string[] =>
    groupsOf(repository, lines).flatMap(({ heading, lines: own }) => [
      ...(heading ? [clip(`    ▸ ${heading}`, Math.max(LEAST_WIDTH, width))] : []),
      ...own.flatMap((line) => rowsOf(line, heading ? "      " : "    ")),
    ]);
  const parts = report.repositories.flatMap(partsOf);
  const sources = new Set(parts.flatMap(({ lines }) => lines.map(({ source }) => source)));
  const notes = [
    ...[...sources].flatMap(
      (source) => MARKS[source]?.join(" ").concat(": nobody wrote it for the record.") ?? [],
    ),
    ...(report.repositories.some(isCut) ? [HOW_TO_OPEN] : []),
  ];
  return [
    `${periodInWords(report)}: ${totalInWords(report)}`,
    ...report.repositories.flatMap((repository) => [
      "",
      `${nameOfRepository(repository)}: ${tallyInWords(repository)}`,
      ...partsOf(repository).flatMap((part) => [
        `  ${partHeading(part)}`,
        ...partRows(repository, part.lines),
      ]),
    ]),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

export function reportMarkdown(report: Report, shortId: ShortId): string[] {
  const item = ({ session_id, about, text, source, uncommitted }: Line): string => {
    const [, meaning] = MARKS[source] ?? [];
    const end = `(\`${shortId(session_id)}\`${uncommitted ? `, ${NO_COMMIT}` : ""})`;
    return ["-", about && `${inline(about)} —`, meaning && `*${meaning}:*`, inline(text), end]
      .filter(Boolean)
      .join(" ");
  };
  return [
    `# ${periodInWords(report)}: ${totalInWords(report)}`,
    ...report.repositories.flatMap((repository) => [
      "",
      `## ${inline(nameOfRepository(repository))}`,
      "",
      tallyInWords(repository),
      ...partsOf(repository).flatMap((part) => [
        "",
        `### ${partHeading(part)}`,
        ...groupsOf(repository, part.lines).flatMap(({ heading, lines }) => [
          ...(heading ? ["", `#### ${inline(heading)}`] : []),
          "",
          ...lines.map(item),
        ]),
      ]),
    ]),
  ];
}
