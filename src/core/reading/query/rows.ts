import { dayOf, utc } from "../../base/dates.ts";
import type { CatalogueEntry } from "../../ledger/catalogue/entry.ts";
import { packagesLike } from "../../ledger/catalogue/packages.ts";
import { optionLabels } from "../../record/questions/option-labels.ts";
import { type Need, needsSince } from "../../record/session/needs.ts";
import type { Filters } from "./filters.ts";

/** The table that `list` prints for one kind of query. The session's id comes before these columns, and the last takes what room is left. */
interface TableLayout {
  /** `spare` ones give way on a narrow terminal, the highest first. */
  columns: { heading: string; spare?: number }[];
  /** Cells, and after them any lines to show below the row. */
  rows(session: CatalogueEntry, needs: Need[]): string[][];
  /** The smallest comes first. */
  order(session: CatalogueEntry): number;
}

const dayCell = (time: number | undefined): string => (time === undefined ? "" : dayOf(time));
const newestFirst = (session: CatalogueEntry): number => -(needsSince(session) ?? 0);

const SESSIONS: TableLayout = {
  columns: [
    { heading: "DATE", spare: 1 },
    { heading: "STATUS" },
    { heading: "REPO", spare: 2 },
    { heading: "HOST", spare: 3 },
    { heading: "TITLE" },
  ],
  rows: ({ day = "", statusLabel, repo, project = "", host = "", title = "" }) => [
    [day, statusLabel, repo ?? project, host, title],
  ],
  order: newestFirst,
};

const NEEDS: TableLayout = {
  columns: [
    { heading: "SINCE", spare: 1 },
    { heading: "ASKS" },
    { heading: "OF", spare: 2 },
    { heading: "QUESTION" },
  ],
  rows: (session, needs) =>
    needs.map((need) => {
      const { from = "", options = [] } = need.kind === "question" ? need.question : {};
      return [
        dayCell(needsSince(session)),
        need.name,
        from,
        need.text,
        ...optionLabels(options.map(({ text }) => text)).map((label, at) => `${label}. ${options[at]?.text}`),
      ];
    }),
  order: (session) => needsSince(session) ?? 0,
};

const STEPS: TableLayout = {
  columns: [
    { heading: "DATE", spare: 2 },
    { heading: "REPO", spare: 1 },
    { heading: "STEP" },
    { heading: "TITLE" },
  ],
  rows: (session) =>
    (session.stepsLeft ?? []).map(({ number, title }) => [
      dayCell(needsSince(session)),
      session.repo ?? session.project ?? "",
      `${number}`,
      title,
    ]),
  order: newestFirst,
};

const CLOSINGS: TableLayout = {
  columns: [{ heading: "CLOSED" }, { heading: "BY" }, { heading: "STATUS", spare: 1 }, { heading: "TITLE" }],
  rows({ closedAt, closedBy = "", closingReason, status = "", title = "" }) {
    const when = closedAt === undefined ? "" : `${utc(closedAt).slice(0, 16)}Z`;
    return [[when, closedBy, status, title, ...(closingReason ? [`why: ${closingReason}`] : [])]];
  },
  order: ({ closedAt = 0 }) => -closedAt,
};

export function layoutFor({ held, steps, published, closed, closedBy }: Filters): TableLayout {
  if (held) return NEEDS;
  if (steps) return STEPS;
  if (!published) return closed || closedBy ? CLOSINGS : SESSIONS;
  return {
    columns: [
      { heading: "DATE", spare: 1 },
      { heading: "REGISTRY", spare: 2 },
      { heading: "PACKAGE" },
      { heading: "TITLE" },
    ],
    rows: (session) =>
      packagesLike(session.packages, published).map(({ registry = "", name, version }) => [
        dayCell(needsSince(session)),
        registry,
        version ? `${name}@${version}` : name,
        session.title ?? "",
      ]),
    order: newestFirst,
  };
}
