import type { Week } from "../core/reading/page/data.ts";
import { repositoryPassages } from "../core/reading/page/spoken.ts";
import {
  type Line,
  nameOfRepository,
  partHeading,
  partsOf,
  type RepositoryReport,
  tallyInWords,
} from "../core/reading/report/model.ts";
import { FROM_CONVERSATION } from "../core/record/session/retelling.ts";
import { el } from "./dom.ts";
import { showDays } from "./format.ts";
import { byline } from "./labels.ts";
import { loadRest } from "./load.ts";
import { splitList } from "./paged-list.ts";
import { unlinkedProse } from "./prose.ts";
import { recordLink, sessionsLink } from "./route.ts";

export const weekHeading = ({ isPast }: Week): string => (isPast ? "The last active week" : "The week");

export function weekSection(week: Week): HTMLElement {
  const render = (repository: RepositoryReport): HTMLElement => repositoryCard(repository, week);
  return el(
    "section",
    { class: "week" },
    el("h2", {}, weekHeading(week)),
    byline(showDays(week.since, week.until), week.tally),
    splitList(week.repositories, { className: "cards", render }),
  );
}

function repositoryCard(repository: RepositoryReport, { since, until }: Week): HTMLElement {
  const { name, sessions } = repository;
  const itsSessions = sessionsLink({ ...(name && { repo: name }), since, until });
  const tally = tallyInWords(repository);
  return el(
    "article",
    { class: "card repository" },
    el("h3", { dir: "auto" }, nameOfRepository(repository)),
    byline(sessions > 0 ? el("a", { href: itsSessions }, tally) : tally),
    partsOf(repository).flatMap((part) => [
      el("h4", { "data-part": part.name }, partHeading(part)),
      el("ul", {}, part.lines.map(lineView)),
    ]),
  );
}

function lineView({ session_id, about, text, source }: Line): HTMLElement {
  const [, hash, subject = text] = (source === "facts" && /^([0-9a-f]{7}) (.*)/.exec(text)) || [];
  const words =
    source === "conversation"
      ? el("q", { dir: "auto", title: FROM_CONVERSATION }, unlinkedProse(text))
      : el("span", { dir: "auto" }, hash && [el("code", {}, hash), " "], unlinkedProse(subject));
  const title = about && el("strong", { dir: "auto" }, unlinkedProse(about));
  return el("li", {}, el("a", { class: "line", href: recordLink(session_id) }, title, words));
}

export async function* weekPassages(week: Week): AsyncGenerator<string> {
  yield `${weekHeading(week)}: ${week.tally}.`;
  yield* week.repositories.first.flatMap(repositoryPassages);
  yield* (await loadRest(week.repositories)).flatMap(repositoryPassages);
}
