import { oneLine, shorten } from "../core/base/text.ts";
import { linkText } from "../core/reading/page/data.ts";
import type { SessionSummary } from "../core/record/session/summary.ts";
import { el } from "./dom.ts";
import { showTime } from "./format.ts";
import { byline, statusBadges } from "./labels.ts";
import { pagedList } from "./paged-list.ts";
import { recordLink } from "./route.ts";
import type { RowNotes } from "./row-notes.ts";

const label = (text = ""): string => shorten(oneLine(text), 100);

export function sessionRows(sessions: SessionSummary[], notes?: RowNotes): HTMLElement {
  return pagedList(sessions, { className: "card rows", render: (session) => sessionRow(session, notes) });
}

function sessionRow(session: SessionSummary, notes: RowNotes | undefined): HTMLElement {
  const { id, day = "", status, ongoing, repo, project, host, harness, team } = session;
  return el(
    "a",
    { class: "row", href: recordLink(id) },
    el("span", { class: "title", dir: "auto" }, notes?.title(linkText(session)) ?? linkText(session)),
    notes?.below(session),
    byline(label(repo ?? project), [harness, host].map(label).filter(Boolean).join(" on "), label(team)),
    el("span", { class: "state" }, statusBadges(label(status), ongoing)),
    el("span", { class: "day" }, showTime(day)),
  );
}
