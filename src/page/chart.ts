import type { CatalogueEntry } from "../core/ledger/catalogue/entry.ts";
import { fieldLabel } from "../core/reading/page/headings.ts";
import { type Bar, timelineOf } from "../core/reading/page/timeline.ts";
import { activeDays, type Period } from "../core/reading/query/conditions.ts";
import type { Query } from "../core/reading/query/find.ts";
import { STATUSES } from "../core/record/status.ts";
import { button, el } from "./dom.ts";
import { showCount, showTime } from "./format.ts";
import { statusBadges } from "./labels.ts";

const OTHER = "other";
const MIN_BAR_PX = 11;
const MAX_BARS = 92;

function describe({ from, to, total, byStatus }: Bar): string {
  const period = from === to ? showTime(from) : `${showTime(from)} to ${showTime(to)}`;
  const parts = Array.from(byStatus, ([status, number]) => `${number} ${fieldLabel(status).toLowerCase()}`);
  return [`${period}: ${showCount(total, "session")}`, ...parts].join(", ");
}

/** Sessions over time, stacked by status. Pressing a bar picks its days. */
export function chart(
  sessions: CatalogueEntry[],
  query: Query,
  period: Period,
  pick: (since: string, until: string) => void,
): HTMLElement | undefined {
  const { unit, bars } = timelineOf(
    sessions.map((session) => ({
      days: activeDays(session, query),
      status: STATUSES.find((one) => one === session.status) ?? OTHER,
    })),
    Math.min(MAX_BARS, innerWidth / MIN_BAR_PX),
    period,
  );
  const [first, last] = [bars[0], bars.at(-1)];
  if (!first || !last || first === last) return undefined;
  const peak = Math.max(...bars.map(({ total }) => total));
  const statuses = [...STATUSES, OTHER].filter((status) => bars.some(({ byStatus }) => byStatus.has(status)));
  const columns = bars.map((bar) => {
    const segments = statuses.map((status) => {
      const segment = el("span", { "data-status": status });
      segment.style.height = `${(100 * (bar.byStatus.get(status) ?? 0)) / peak}%`;
      return segment;
    });
    const column = button("bar", segments, () => pick(bar.from, bar.to));
    return Object.assign(column, { title: describe(bar), disabled: bar.total === 0, tabIndex: -1 });
  });
  const plot = el("div", { class: "plot", role: "toolbar", "aria-label": `Sessions by ${unit}` }, columns);
  moveByArrows(
    plot,
    columns.filter(({ disabled }) => !disabled),
  );
  return el(
    "figure",
    { class: "card chart" },
    el(
      "figcaption",
      {},
      el("h2", {}, `Sessions by ${unit}`),
      el(
        "div",
        { class: "legend" },
        statuses.flatMap((status) => statusBadges(status, false)),
      ),
    ),
    el("div", { class: "axis peak" }, peak.toLocaleString()),
    plot,
    el("div", { class: "axis" }, el("span", {}, showTime(first.from)), el("span", {}, showTime(last.to))),
  );
}

/** The whole chart is one stop for the Tab key. */
function moveByArrows(plot: HTMLElement, columns: HTMLElement[]): void {
  columns.at(-1)?.setAttribute("tabindex", "0");
  plot.addEventListener("keydown", (event) => {
    const at = columns.findIndex((column) => column === event.target);
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: columns.length - 1,
    };
    const next = columns[places[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    for (const column of columns) column.tabIndex = column === next ? 0 : -1;
    next.focus();
  });
}
