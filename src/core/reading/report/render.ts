import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import { inline } from "../../text/note-markdown.ts";
import { clip } from "../query/table.ts";
import {
  type Line,
  nameOfRepository,
  partHeading,
  partsOf,
  periodInWords,
  type Report,
  tallyInWords,
  totalInWords,
} from "./model.ts";

type ShortId = (id: string) => string;

const QUOTE_MARK = "~";
/** Ids can be long, and a terminal narrow. A line still gets this much, and wraps. */
const LEAST_WIDTH = 30;

/** Every line of record text starts with an id or an indent, so none can pass for a heading. */
export function reportText(report: Report, shortId: ShortId, width = Infinity): string[] {
  const rowsOf = ({ session_id, about, text, source }: Line): string[] => {
    const id = `    ${shortId(session_id)}  `;
    const told = source === "conversation" ? `${QUOTE_MARK} ${text}` : text;
    const fit = (words: string): string => clip(words, Math.max(LEAST_WIDTH, width - id.length));
    return about ? [id + fit(about), " ".repeat(id.length) + fit(told)] : [id + fit(told)];
  };
  const parts = report.repositories.flatMap(partsOf);
  const isCut = parts.some(({ lines, total }) => lines.length < total);
  const hasQuote = parts.some(({ lines }) => lines.some(({ source }) => source === "conversation"));
  const notes = [
    ...(hasQuote ? [`${QUOTE_MARK} ${FROM_CONVERSATION}: nobody wrote it for the record.`] : []),
    ...(isCut ? ["--limit N tells N lines of each part."] : []),
  ];
  return [
    `${periodInWords(report)}: ${totalInWords(report)}`,
    ...report.repositories.flatMap((repository) => [
      "",
      `${nameOfRepository(repository)}: ${tallyInWords(repository)}`,
      ...partsOf(repository).flatMap((part) => [`  ${partHeading(part)}`, ...part.lines.flatMap(rowsOf)]),
    ]),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

export function reportMarkdown(report: Report, shortId: ShortId): string[] {
  const item = ({ session_id, about, text, source }: Line): string => {
    const mark = source === "conversation" ? `*${FROM_CONVERSATION}:*` : "";
    return ["-", about && `${inline(about)} —`, mark, inline(text), `(\`${shortId(session_id)}\`)`]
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
      ...partsOf(repository).flatMap((part) => ["", `### ${partHeading(part)}`, "", ...part.lines.map(item)]),
    ]),
  ];
}
