import { LedgerError } from "../core/base/errors.ts";
import { queryOf } from "../core/reading/page/address.ts";
import { sourceOf } from "../core/reading/page/source.ts";
import { periodOf } from "../core/reading/query/conditions.ts";
import { findSessions, type Query, whyNone } from "../core/reading/query/find.ts";
import { chart } from "./chart.ts";
import { type Child, el, viewHead } from "./dom.ts";
import { filterForm } from "./filter-form.ts";
import { showCount } from "./format.ts";
import { failure } from "./labels.ts";
import { front, loadCatalogue, loadList } from "./load.ts";
import { paragraph } from "./prose.ts";
import { sessionsLink } from "./route.ts";
import { rowNotes } from "./row-notes.ts";
import { sessionRows } from "./session-rows.ts";

/** A first letter matches many words, and its part of the index is large. */
const TYPING_PAUSE_MS = 150;

export async function sessionsView(initial: URLSearchParams): Promise<HTMLElement> {
  const all = await loadCatalogue();
  const source = sourceOf(front, all, loadList);
  const tally = el("span", { role: "status" });
  const results = el("div", { class: "results", tabindex: "-1" });
  let latest = initial;

  const pickDays = (since: string, until: string): void => {
    form.set({ date: undefined, since, until });
    // The pressed bar is about to be replaced.
    results.focus({ preventScroll: true });
  };
  const answer = async (query: Query): Promise<{ found: number; shown: Child[] }> => {
    const { sessions, notices } = await findSessions(source, query);
    if (sessions.length === 0) return { found: 0, shown: [paragraph(whyNone(query, all.length), "empty")] };
    const problem = el("div", { hidden: "" });
    const showProblem = (error: unknown): void => {
      problem.replaceChildren(failure(error));
      problem.hidden = false;
    };
    const shown = [
      problem,
      ...notices.map((notice) => paragraph(notice, "detail")),
      // A search is for its matches, which on a phone the chart would push off the screen.
      query.words.length === 0 && chart(sessions, query, periodOf(query, front.rules.now), pickDays),
      sessionRows(sessions, rowNotes(query, showProblem)),
    ];
    return { found: sessions.length, shown };
  };
  const update = async (filters: URLSearchParams, pause = 0): Promise<void> => {
    latest = filters;
    results.ariaBusy = "true";
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    if (latest !== filters) return;
    const { found, shown } = await answer(queryOf(filters)).catch((error: unknown) => ({
      found: 0,
      shown: [problemView(error)],
    }));
    if (latest !== filters) return;
    const ofAll = showCount(all.length, "session");
    tally.textContent = filters.toString()
      ? `${found.toLocaleString()} of ${ofAll}`
      : `${ofAll}, newest first`;
    results.replaceChildren(...shown.flatMap((child) => child || []));
    results.ariaBusy = "false";
  };
  const form = filterForm(all, initial, (filters, change) => {
    // Back undoes one choice, or one run of typing.
    history[change === "typed on" ? "replaceState" : "pushState"](null, "", sessionsLink(filters));
    void update(filters, change === "chose" ? 0 : TYPING_PAUSE_MS);
  });
  await update(initial);
  return el("div", {}, viewHead("Sessions", tally), form.element, results);
}

function problemView(error: unknown): HTMLElement {
  return error instanceof LedgerError
    ? el("p", { class: "empty" }, `${error.message} ${error.hint}`)
    : failure(error);
}
