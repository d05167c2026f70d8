import stringWidth from "string-width";
import { oneLine } from "../../base/text.ts";

const GAP = "  ";
const LEAST_FOR_LAST = 24;
const MOST_FOR_OTHERS = 32;
let characters: Intl.Segmenter | undefined;

/** string-width takes 50 ms to load, which most tables can do without. */
const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
const widthOf = (text: string): number => (isAscii(text) ? text.length : stringWidth(text));

/** The longest start of a text that fits, without splitting what shows as one character. */
function start(text: string, width: number): string {
  if (isAscii(text)) return text.slice(0, width);
  characters ??= new Intl.Segmenter();
  let [kept, used] = ["", 0];
  for (const { segment } of characters.segment(text)) {
    if ((used += widthOf(segment)) > width) break;
    kept += segment;
  }
  return kept;
}

export const clip = (text: string, width: number): string =>
  width === Infinity || widthOf(text) <= width ? text : `${start(text, width - 1)}…`;

function* wrapped(text: string, width: number): Generator<string> {
  for (let rest = text; rest !== ""; ) {
    const most = width === Infinity ? rest : start(rest, width) || rest;
    const line = most !== rest && most.lastIndexOf(" ") > 1 ? most.slice(0, most.lastIndexOf(" ")) : most;
    yield line;
    rest = rest.slice(line.length).trimStart();
  }
}

/** The first column is never cut. What follows a row's cells goes below it, whole. */
export function* renderTable(
  columns: { heading: string; spare?: number }[],
  rows: string[][],
  width = Infinity,
): Generator<string> {
  const last = columns.length - 1;
  let shown = columns
    .slice(0, last)
    .map(({ heading, spare = 0 }, at) => {
      const widest = rows.reduce((most, row) => Math.max(most, widthOf(oneLine(row[at] ?? ""))), 0);
      return {
        at,
        spare,
        widest,
        width: Math.min(
          Math.max(widest, heading.length),
          at === 0 || width === Infinity ? Infinity : MOST_FOR_OTHERS,
        ),
      };
    })
    .filter(({ widest }) => widest > 0);
  const room = (): number => shown.reduce((left, column) => left - column.width - GAP.length, width);
  for (let spare = 9; spare > 0 && room() < LEAST_FOR_LAST; spare--) {
    shown = shown.filter((column) => column.spare !== spare);
  }
  for (const row of [columns.map(({ heading }) => heading), ...rows]) {
    const cells = shown.map((column) => {
      const text = clip(oneLine(row[column.at] ?? ""), column.width);
      return text + " ".repeat(column.width - widthOf(text));
    });
    const text = oneLine(row[last] ?? "");
    const isBelow = room() < LEAST_FOR_LAST / 2;
    yield clip([...cells, isBelow ? "" : clip(text, room())].join(GAP).trimEnd(), width);
    for (const more of [...(isBelow ? [text] : []), ...row.slice(last + 1)]) {
      for (const line of wrapped(oneLine(more), Math.max(1, width - 4))) yield `    ${line}`;
    }
  }
}
