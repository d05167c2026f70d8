import { groupBy } from "../../base/group.ts";
import { PARTS, type PartName, type Report, type RepositoryReport } from "./model.ts";

/** With a heading for the repository and one for each part, this fills a terminal of 24 rows. */
export const ROWS_A_SCREEN = 18;

/** `rows` are shared among a repository's parts, and a line with a title takes two. `lines` holds for each part. */
type ReportSize = { rows: number } | { lines: number };

/** Keeps the first lines of each part, and then puts each session's together. */
export function fitReport(report: Report, room: ReportSize): Report {
  const repositories = report.repositories.map((repository) => {
    const shares = "rows" in room ? shareOut(repository, room.rows) : undefined;
    const fitted = { ...repository };
    for (const name of PARTS) {
      const { total, lines } = repository[name];
      const kept = lines.slice(0, "lines" in room ? room.lines : (shares?.get(name) ?? 0));
      fitted[name] = { total, lines: [...groupBy(kept, (line) => line.session_id).values()].flat() };
    }
    return fitted;
  });
  return { ...report, repositories };
}

/** Deals each part a line in turn, so that a short part leaves its room to the long ones. */
function shareOut(repository: RepositoryReport, rows: number): Map<PartName, number> {
  const shares = new Map<PartName, number>();
  let rowsLeft = rows;
  for (let turn = 0; turn < rows; turn++) {
    for (const name of PARTS) {
      const line = repository[name].lines[turn];
      const cost = line?.about ? 2 : 1;
      if (!line || cost > rowsLeft || (shares.get(name) ?? 0) < turn) continue;
      shares.set(name, turn + 1);
      rowsLeft -= cost;
    }
  }
  return shares;
}
