import { el } from "./dom.ts";
import { showCount } from "./format.ts";
import { needCount } from "./inbox-view.ts";
import { player } from "./listen.ts";
import { front } from "./load.ts";
import { INBOX_LINK, type Route, sessionsLink } from "./route.ts";

const tabs = {
  inbox: el(
    "a",
    { href: INBOX_LINK },
    "Needs you ",
    needCount > 0 && el("span", { class: "count" }, needCount.toLocaleString()),
  ),
  sessions: el("a", { href: sessionsLink() }, "Sessions"),
};

export const main = el("main");

/** What stays while the views change. */
export function frame(): HTMLElement[] {
  const leftOut = `This page leaves out ${showCount(front.unreadable, "unreadable file")}. Run sessledger check to mend the ledger.`;
  return [
    el("header", {}, el("span", { class: "brand" }, front.name), el("nav", {}, tabs.inbox, tabs.sessions)),
    main,
    el(
      "footer",
      {},
      front.unreadable > 0 && el("p", { class: "failure" }, leftOut),
      `A snapshot of ${showCount(front.sessions, "session")}, made by sessledger`,
    ),
    player,
  ];
}

export function markTab({ view }: Route): void {
  for (const [name, tab] of Object.entries(tabs)) tab.ariaCurrent = name === view ? "page" : null;
}
