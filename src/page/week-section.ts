import type { Week } from "../core/reading/page/data.ts";
import { repositoryPassages } from "../core/reading/page/spoken.ts";
import {
  groupsOf,
  isCut,
  type Line,
  NO_COMMIT,
  nameOfRepository,
  partHeading,
  partsOf,
  type RepositoryReport,
  tallyInWords,
} from "../core/reading/report/model.ts";
import { FROM_CONVERSATION, FROM_MODEL } from "../core/record/session/retelling.ts";
import { button, el } from "./dom.ts";
import { showDays } from "./format.ts";
import { byline, failure } from "./labels.ts";
import { loadList, loadRest } from "./load.ts";
import { splitList } from "./paged-list.ts";
import { unlinkedProse } from "./prose.ts";
import { recordLink, sessionsLink } from "./route.ts";

export const weekHeading = ({ isPast }: Week): string => (isPast ? "The last active week" : "The week");

/** The repositories that the reader has opened in full, by name. Listen reads these in place of the short ones. */
const opened = new Map<string | null, RepositoryReport>();
const asShown = (repository: RepositoryReport): RepositoryReport => opened.get(repository.name) ?? repository;

export function weekSection(week: Week): HTMLElement {
  const render = (repository: RepositoryReport): HTMLElement => repositoryCard(asShown(repository), week);
  return el(
    "section",
    { class: "week" },
    el("h2", {}, weekHeading(week)),
    byline(showDays(week.since, week.until), week.tally),
    splitList(week.repositories, { className: "cards", render }),
  );
}

function repositoryCard(repository: RepositoryReport, week: Week): HTMLElement {
  const { since, until, uncut } = week;
  const { name, sessions } = repository;
  const itsSessions = sessionsLink({ ...(name && { repo: name }), since, until });
  const tally = tallyInWords(repository);
  const problem = el("div");
  const showAll = async (file: string): Promise<void> => {
    try {
      const whole = (await loadList<RepositoryReport>(file)).find((one) => one.name === name) ?? repository;
      opened.set(name, whole);
      const next = repositoryCard(whole, week);
      card.replaceWith(next);
      next.focus({ preventScroll: true });
    } catch (error) {
      problem.replaceChildren(failure(error));
    }
  };
  const card = el(
    "article",
    { class: "card repository", tabindex: "-1" },
    el("h3", { dir: "auto" }, nameOfRepository(repository)),
    byline(sessions > 0 ? el("a", { href: itsSessions }, tally) : tally),
    partsOf(repository).flatMap((part) => [
      el("h4", { "data-part": part.name }, partHeading(part)),
      ...groupsOf(repository, part.lines).flatMap(({ heading, lines }) => [
        heading && el("h5", { dir: "auto" }, heading),
        el("ul", {}, lines.map(lineView)),
      ]),
    ]),
    uncut && isCut(repository) && button("more", "Show every line", () => showAll(uncut)),
    problem,
  );
  return card;
}

function lineView({ session_id, about, text, source, uncommitted }: Line): HTMLElement {
  const [, hash, subject = text] = (source === "facts" && /^([0-9a-f]{7}) (.*)/.exec(text)) || [];
  const words =
    source === "conversation"
      ? el("q", { dir: "auto", title: FROM_CONVERSATION }, unlinkedProse(text))
      : el("span", { dir: "auto" }, hash && [el("code", {}, hash), " "], unlinkedProse(subject));
  const title = about && el("strong", { dir: "auto" }, unlinkedProse(about));
  const notes = [source === "model" && FROM_MODEL, uncommitted && NO_COMMIT].filter(Boolean).join(", ");
  const link = { class: "line", href: recordLink(session_id) };
  return el("li", {}, el("a", link, title, words, notes && el("small", {}, notes)));
}

export async function* weekPassages(week: Week): AsyncGenerator<string> {
  yield `${weekHeading(week)}: ${week.tally}.`;
  yield* week.repositories.first.map(asShown).flatMap(repositoryPassages);
  yield* (await loadRest(week.repositories)).map(asShown).flatMap(repositoryPassages);
}
