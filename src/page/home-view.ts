import { type Card, type CardGroup, isNeed } from "../core/reading/page/data.ts";
import { CARD_HEADINGS } from "../core/reading/page/headings.ts";
import { cardPassage, moreInWords } from "../core/reading/page/spoken.ts";
import { cardView } from "./card-view.ts";
import { commandBox } from "./command-box.ts";
import { button, type Child, el, section, viewHead } from "./dom.ts";
import { showCount, showInstant } from "./format.ts";
import { listenButton } from "./listen.ts";
import { front } from "./load.ts";
import { splitList } from "./paged-list.ts";
import { sessionsLink } from "./route.ts";
import { sessionRows } from "./session-rows.ts";
import { weekHeading, weekPassages, weekSection } from "./week-section.ts";

const groups = front.inbox.filter(({ total }) => total > 0);
const needs = groups.filter(isNeed);
const worthALook = groups.filter((group) => !isNeed(group));
export const needCount = needs.reduce((sum, { total }) => sum + total, 0);

/** A section of the overview, with the label of the button that jumps to it. */
interface HomeSection {
  label: Child[];
  kind: string;
  element: HTMLElement;
  /** What Listen says of it, as it now shows. */
  passages(): Iterable<string> | AsyncIterable<string>;
}

/** What needs the reader, then the week's report, then what is worth a look. */
export function homeView(): HTMLElement {
  const { week, sessions, rules } = front;
  if (sessions === 0) return el("div", {}, viewHead("No sessions yet", undefined), gettingStarted());
  const first = needs.map(cardSection);
  const middle: HomeSection[] = week
    ? [
        {
          label: [weekHeading(week)],
          kind: "week",
          element: weekSection(week),
          passages: () => weekPassages(week),
        },
      ]
    : [];
  const last = worthALook.map(cardSection);
  // The report of the present week tells the recent sessions already.
  (week?.isPast === false ? last : middle).push(recentSection());
  const sections = [...first, ...middle, ...last];
  const column = (place: string, own: HomeSection[], ...more: Child[]): Child => {
    const children = [...own.map(({ element }) => element), ...more].filter(Boolean);
    return children.length > 0 && el("div", { class: `stack ${place}` }, children);
  };
  async function* passages(): AsyncGenerator<string> {
    if (needCount === 0) yield `${calmHeading()}.`;
    for (const one of sections) yield* one.passages();
  }
  const asOf = `as of ${showInstant(rules.now)}`;
  return el(
    "div",
    {},
    needCount > 0
      ? viewHead("Needs you", `${showCount(needCount, "item")}, ${asOf}`, listenButton(passages))
      : viewHead(calmHeading(), `${showCount(sessions, "session")}, ${asOf}`, listenButton(passages)),
    // The first section starts right below.
    sections.length > 2 && el("div", { class: "jumps" }, sections.slice(1).map(jump)),
    el(
      "div",
      { class: "home" },
      column("first", first, gettingStarted()),
      column("middle", middle),
      column("last", last, dismissHint()),
    ),
  );
}

/** A session that nobody has reviewed may have left something that no record says. */
const calmHeading = (): string =>
  front.unreviewed > 0 ? "Nothing on record needs you" : "Nothing needs you";

function cardSection(group: CardGroup): HomeSection {
  const { kind, total } = group;
  const label = (): Child[] => [
    CARD_HEADINGS[kind],
    " ",
    el("span", { class: "count" }, total.toLocaleString()),
  ];
  const shown: Card[] = [];
  const render = (card: Card): HTMLElement => {
    shown.push(card);
    return cardView(card, "inbox");
  };
  const passages = (): string[] => [
    `${CARD_HEADINGS[kind]}: ${total}.`,
    ...shown.map((card) => cardPassage(card, true)),
    moreInWords(total - shown.length),
  ];
  const cards = splitList(group, { className: "cards", render });
  return { label: label(), kind, element: section(label(), cards), passages };
}

function jump({ label, kind, element }: HomeSection): HTMLElement {
  element.tabIndex = -1;
  const shortcut = button("", label, () => {
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  });
  shortcut.dataset.kind = kind;
  return shortcut;
}

function recentSection(): HomeSection {
  const heading = "Recent sessions";
  const browse = el(
    "a",
    { class: "onward", href: sessionsLink() },
    `Browse ${showCount(front.sessions, "session")}`,
  );
  return {
    label: [heading],
    kind: "recent",
    element: section(heading, sessionRows(front.recent), browse),
    passages: () => [],
  };
}

function step(why: string, command: string): HTMLElement[] {
  return [el("p", { class: "detail" }, why), commandBox(command).element];
}

/** What the page is for and the next command, until the ledger has a session that was not imported. */
function gettingStarted(): HTMLElement | undefined {
  const { sessions, imported } = front;
  if (imported < sessions) return undefined;
  return el(
    "div",
    { class: "card intro" },
    el("p", {}, "This page shows what your coding agents ask you, and what they did each week."),
    sessions === 0
      ? [
          ...step("Bring in this machine's past sessions:", "sessledger import transcripts"),
          ...step("Record new ones as they run:", "sessledger setup"),
        ]
      : step(
          "All sessions so far were imported. To record new ones, with their questions:",
          "sessledger setup",
        ),
  );
}

function dismissHint(): HTMLElement | undefined {
  if (front.unreviewed === 0) return undefined;
  const why = `${showCount(front.unreviewed, "session")} ended unreviewed, and may have left work open. This lists what it would close unread, and asks first:`;
  return el("div", { class: "card intro" }, step(why, "sessledger dismiss"));
}
