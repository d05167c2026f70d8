import { el } from "./dom.ts";
import { frame, main, markTab } from "./frame.ts";
import { homeView } from "./home-view.ts";
import { failure } from "./labels.ts";
import { stopListening } from "./listen.ts";
import { front } from "./load.ts";
import { recordView } from "./record-view.ts";
import { parseRoute, type Route, sessionsLink } from "./route.ts";
import { sessionsView } from "./sessions-view.ts";

/** A list as the reader left it, so that Back from a record loses neither their place nor a typed answer. */
interface SavedView {
  address: string;
  view: HTMLElement;
  scroll: number;
  focus: Element | null;
}

const left = new Map<Route["view"], SavedView>();
let shown: HTMLElement | undefined;
let visits = 0;
let wantsSearch = false;

async function build(route: Route): Promise<HTMLElement> {
  if (route.view === "home") return homeView();
  return route.view === "record" ? recordView(route.id) : sessionsView(route.filters);
}

function leave(address: string): void {
  stopListening();
  const { view } = parseRoute(new URL(address).hash);
  if (shown && view !== "record") {
    left.set(view, { address, view: shown, scroll: scrollY, focus: document.activeElement });
  }
  shown = undefined;
}

async function open(): Promise<void> {
  const visit = ++visits;
  const route = parseRoute(location.hash);
  const earlier = left.get(route.view);
  const kept = route.view === "home" || earlier?.address === location.href ? earlier : undefined;
  markTab(route);
  main.replaceChildren(el("p", { class: "empty loading", role: "status" }, "Loading…"));
  try {
    const view = kept?.view ?? (await build(route));
    if (visit === visits) present(view, kept);
  } catch (error) {
    if (visit === visits) main.replaceChildren(failure(error));
  }
}

function present(view: HTMLElement, kept: SavedView | undefined): void {
  shown = view;
  main.replaceChildren(view);
  const heading = view.querySelector("h1");
  document.title = `${heading?.textContent} · ${front.name}`;
  const focus = kept?.focus instanceof HTMLElement && view.contains(kept.focus) ? kept.focus : heading;
  if (visits > 1) focus?.focus({ preventScroll: true });
  scrollTo(0, kept?.scroll ?? 0);
  if (wantsSearch) searchField()?.focus();
  wantsSearch = false;
}

function searchField(): HTMLElement | null {
  return main.querySelector("input[type=search]");
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "Escape") stopListening();
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  wantsSearch = searchField() === null;
  if (wantsSearch) location.hash = sessionsLink();
  else searchField()?.focus();
}

history.scrollRestoration = "manual";
addEventListener("keydown", onKey);
addEventListener("pagehide", stopListening);
addEventListener("hashchange", ({ oldURL }) => {
  leave(oldURL);
  void open();
});
document.body.append(...frame());
void open();
