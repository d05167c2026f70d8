import { searchPatterns } from "../core/ledger/catalogue/search.ts";
import { linkText } from "../core/reading/page/data.ts";
import { excerptsOf, patternsNotIn, splitAtMatches } from "../core/reading/page/excerpt.ts";
import type { Query } from "../core/reading/query/find.ts";
import { numberSteps, stepsOf } from "../core/record/session/steps.ts";
import type { StoredFields } from "../core/record/session/stored.ts";
import type { SessionSummary } from "../core/record/session/summary.ts";
import { type Child, el } from "./dom.ts";
import { loadRecord } from "./load.ts";

/** What a row of results says about why it was found. */
export interface RowNotes {
  title(text: string): Child[];
  below(session: SessionSummary): Child;
}

/** Marks the words that matched, and under `steps` lists the open steps. */
export function rowNotes(query: Query, onFailure: (error: unknown) => void): RowNotes {
  const typed = query.words.join(" ");
  const patterns = typed ? searchPatterns(typed) : [];
  const marked = (text: string): Child[] =>
    splitAtMatches(text, patterns).map((piece, at) => (at % 2 === 0 ? piece : el("mark", {}, piece)));
  const note = (label: string, text: string): HTMLElement =>
    el("span", { dir: "auto" }, el("span", { class: "label" }, `${label}: `), marked(text));
  const notesOf = (record: StoredFields, unseen: string[]): HTMLElement[] => {
    const steps = query.steps ? numberSteps(stepsOf(record)).filter(({ done }) => !done) : [];
    const excerpts = excerptsOf(record, patternsNotIn(steps.map(({ title }) => title).join(" "), unseen));
    return [
      ...steps.map(({ number, title }) => note(`Step ${number}`, title)),
      ...excerpts.map(({ label, text }) => note(label, text)),
    ];
  };
  return {
    title: marked,
    below(session) {
      const unseen = patternsNotIn(linkText(session), patterns);
      if (unseen.length === 0 && !query.steps) return undefined;
      const notes = el("span", { class: "notes" });
      // The list of sessions holds no text, so each row costs a file of records. Only rows in sight load theirs.
      whenInSight(notes, () => {
        loadRecord(session.id)
          .then((found) => notes.append(...(found ? notesOf(found.record, unseen) : [])))
          .catch(onFailure);
      });
      return notes;
    },
  };
}

function whenInSight(element: Element, act: () => void): void {
  const observer = new IntersectionObserver(
    (changes) => {
      if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      act();
    },
    { rootMargin: "25% 0px" },
  );
  observer.observe(element);
}
