import { groupBy } from "../../base/group.ts";
import { PARTS, type PartName, type Report, type RepositoryReport } from "./model.ts";

/** With a heading for the repository and one for each part, this fills a terminal of 24 rows. */
const FEWEST_ROWS = 17;
const MOST_ROWS = 60;

/** How many lines a part is dealt in each round. Commits mostly repeat what stands under "Done". */
const LINES_A_ROUND: Record<PartName, number> = {
  waits: 4,
  left: 1,
  pull_requests: 4,
  done: 4,
  shipped: 0.5,
  decided: 1,
};

/**
 * Keeps the first lines of each part, and then puts each session's together. `limit` holds for each part. Without it a
 * repository gets about a row for each of its sessions.
 */
export function fitReport(report: Report, limit?: number): Report {
  const repositories = report.repositories.map((repository) => {
    const shares = shareOut(repository);
    const fitted = { ...repository };
    for (const name of PARTS) {
      const { total, lines } = repository[name];
      const kept = lines.slice(0, limit ?? shares.get(name) ?? 0);
      const together =
        name === "pull_requests" ? kept : [...groupBy(kept, (line) => line.session_id).values()].flat();
      fitted[name] = { total, lines: together };
    }
    return fitted;
  });
  return { ...report, repositories };
}

/** Deals the parts their lines in rounds, so that a short part leaves its room to the long ones. A title takes a row. */
function shareOut(repository: RepositoryReport): Map<PartName, number> {
  const shares = new Map<PartName, number>();
  let rowsLeft = Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, repository.sessions));
  const dealt = PARTS.flatMap((name) =>
    repository[name].lines
      .slice(0, rowsLeft)
      .map(({ about }, at) => ({ name, at, round: at / LINES_A_ROUND[name], rows: about ? 2 : 1 })),
  );
  for (const { name, at, rows } of dealt.sort((a, b) => a.round - b.round)) {
    if (rows > rowsLeft || (shares.get(name) ?? 0) < at) continue;
    shares.set(name, at + 1);
    rowsLeft -= rows;
  }
  return shares;
}
