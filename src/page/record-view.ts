import { stringify } from "../core/base/json/numbers.ts";
import { type Card, isNeed, linkText, type PageRecord } from "../core/reading/page/data.ts";
import { openingOf } from "../core/reading/page/opening.ts";
import { type Opened, sessionPassages } from "../core/reading/page/spoken.ts";
import { DETAIL_FIELDS, storyOf } from "../core/reading/page/story.ts";
import { matchSessions } from "../core/record/session/match.ts";
import { type Session, sessionFromMasked } from "../core/record/session/session.ts";
import { cardView } from "./card-view.ts";
import { commandBox } from "./command-box.ts";
import { type Child, el, section, viewHead } from "./dom.ts";
import { isUnfolded } from "./fold-view.ts";
import { showAge } from "./format.ts";
import { byline, sessionLink, statusBadges } from "./labels.ts";
import { listenButton } from "./listen.ts";
import { loadCatalogue, loadRecord } from "./load.ts";
import { openingView } from "./opening-view.ts";
import { pagedList } from "./paged-list.ts";
import { forgeLink } from "./prose.ts";
import { sessionsLink } from "./route.ts";
import { sessionRows } from "./session-rows.ts";
import { fieldsView, valueView } from "./value-view.ts";

/** As on the command line, a session goes by its id, the start of that, or a name. */
export async function recordView(wanted: string): Promise<HTMLElement> {
  const byId = await loadRecord(wanted);
  if (byId) return viewOf(byId);
  const all = await loadCatalogue();
  const known = all.map(({ id, names }) => ({ id, record: { names: [...names] } }));
  const meant = new Set(matchSessions(wanted, known).map(({ id }) => id));
  const [only] = meant;
  if (meant.size > 1) {
    const candidates = sessionRows(all.filter(({ id }) => meant.has(id)).reverse());
    return el("div", {}, viewHead("Which session?", `${wanted} could mean any of these.`), candidates);
  }
  const record = only && (await loadRecord(only));
  if (record) return viewOf(record);
  return el(
    "div",
    { class: "empty" },
    viewHead("No such session", `This page has no record with the id or name ${wanted}.`),
    el("a", { href: sessionsLink({ q: wanted }) }, "Search for it"),
  );
}

function viewOf(record: PageRecord): HTMLElement {
  const session = sessionFromMasked(record);
  const { stored, repo, project, lastSeenAt } = session;
  // The badges under the title already say that it is interrupted or ongoing.
  const cards = record.cards.filter((card) => isNeed(card) || card.text);
  const story = storyOf(session);
  const opening = openingView(openingOf(session));
  const chapters = new Map(story.map(({ heading, shown }) => [heading, section(heading, valueView(shown))]));
  const shownCards = new Set<Card>();
  const cardSection = (heading: string, some: Card[]): Child => {
    const render = (card: Card): HTMLElement => {
      shownCards.add(card);
      return cardView(card, "record");
    };
    return some.length > 0 && section(heading, pagedList(some, { className: "cards", render }));
  };
  const main = [
    cardSection(
      record.putOffUntil ? `Put off until ${record.putOffUntil}` : "Needs you",
      cards.filter(isNeed),
    ),
    cardSection(
      "Worth a look",
      cards.filter((card) => !isNeed(card)),
    ),
    story.length > 0 && el("div", { class: "card story" }, [...chapters.values()]),
    !opening &&
      cards.length + story.length === 0 &&
      el("p", { class: "card detail" }, "Nothing is written about this session's work yet."),
  ];
  const details = fieldsView(
    DETAIL_FIELDS.map((field) => [field === "cwd" ? "folder" : field, stored[field] ?? null]),
  );
  const ways = linkSections(session, record).filter(Boolean);
  return el(
    "div",
    { class: "record" },
    viewHead(
      linkText(session),
      el(
        "div",
        { class: "state" },
        statusBadges(session.status ?? "", session.ongoing),
        byline(repo ?? project, lastSeenAt !== undefined && showAge(lastSeenAt)),
      ),
      listenButton(() =>
        sessionPassages(
          session,
          cards.filter((card) => shownCards.has(card)),
          openedIn(opening, chapters),
        ),
      ),
    ),
    opening,
    el(
      "div",
      { class: "columns" },
      ways.length > 0 && el("aside", { class: "ways" }, ways),
      el("div", { class: "stack" }, main),
      section("Details", details),
    ),
    el(
      "details",
      {},
      el("summary", {}, "The record as JSON"),
      el("pre", { class: "card" }, stringify(stored)),
    ),
  );
}

function openedIn(opening: HTMLElement | undefined, chapters: Map<string, HTMLElement>): Opened {
  return {
    isLineUnfolded: (whole) => opening !== undefined && isUnfolded(opening, whole),
    isQuoteUnfolded: (quote) => [...chapters.values()].some((chapter) => isUnfolded(chapter, quote)),
    itemsUnder: (heading) =>
      chapters.get(heading)?.querySelector(":scope > div > .items")?.children.length ?? Infinity,
  };
}

/** The resume command, the issues and the lineage. They come before the story, which can be many screens long. */
function linkSections({ host }: Session, { resume, issues, parent, children }: PageRecord): Child[] {
  const links = <Item>(heading: string, items: Item[], link: (item: Item) => Child): Child =>
    items.length > 0 &&
    section(heading, pagedList(items, { className: "links", render: (item) => el("span", {}, link(item)) }));
  return [
    resume && section(host ? `Resume on ${host}` : "Resume", commandBox(resume).element),
    links("Issues", issues, forgeLink),
    links("Derived from", parent ? [parent] : [], sessionLink),
    links("Continued in", children, sessionLink),
  ];
}
