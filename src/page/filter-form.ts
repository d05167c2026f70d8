import { compareText } from "../core/base/json/value.ts";
import { plainLabel } from "../core/ledger/catalogue/entry.ts";
import { filtersIn, SWITCHES } from "../core/reading/page/address.ts";
import type { PageEntry } from "../core/reading/page/data.ts";
import { fieldLabel } from "../core/reading/page/headings.ts";
import { STATUS_NAMES } from "../core/record/status.ts";
import { button, el } from "./dom.ts";

const WIDE = "(min-width: 60rem)";
const SWITCH_LABELS: Record<(typeof SWITCHES)[number], string> = {
  held: "Needs you",
  steps: "Has open steps",
  published: "Published a package",
  closed: "By day of closing",
};

/** A filter that is `undefined` is dropped. */
type Changes = Record<string, string | undefined>;

interface FilterForm {
  element: HTMLElement;
  set(changes: Changes): void;
}

/** The fields offer the common filters. Every filter of the address also has a chip, which drops it. */
export function filterForm(
  sessions: PageEntry[],
  initial: URLSearchParams,
  onChange: (filters: URLSearchParams, isTyping: boolean) => void,
): FilterForm {
  let filters = initial;
  const search = el("input", {
    type: "search",
    placeholder: "Words or an issue",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
  });
  const choices = (field: "repo" | "host" | "harness" | "team", fallback?: "project"): string[] =>
    [...new Set(sessions.flatMap((one) => one[field] ?? (fallback && one[fallback]) ?? []))].sort(
      compareText,
    );
  const fields = Object.entries({
    status: select("Status", STATUS_NAMES, fieldLabel),
    repo: select("Repo", choices("repo", "project")),
    host: select("Host", choices("host")),
    harness: select("Harness", choices("harness")),
    team: select("Team", choices("team")),
    since: el("input", { type: "date" }),
    until: el("input", { type: "date" }),
  });
  const switches = SWITCHES.map((name) => [name, el("input", { type: "checkbox" })] as const);
  const panel = el(
    "div",
    { class: "filters" },
    fields.map(([name, field]) => el("label", {}, fieldLabel(name), field)),
    el(
      "div",
      { class: "switches" },
      switches.map(([name, box]) => el("label", {}, box, SWITCH_LABELS[name])),
    ),
  );
  const chips = el("div", { class: "chips" });
  const open = (isOpen: boolean): void => {
    panel.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", String(isOpen));
  };
  const toggle = button("", "Filters", () => open(panel.hidden === true));
  const dropAll = (names: Iterable<string>): void => {
    set(Object.fromEntries(Array.from(names, (name) => [name, undefined])));
    // The pressed button is gone.
    toggle.focus();
  };
  const clear = button("", "Clear", () => dropAll(filters.keys()));

  /** `source` is left alone: rewriting a field would move its cursor, or wipe a half-typed day. */
  const show = (source?: HTMLElement): void => {
    if (source !== search) search.value = filters.getAll("q").join(" ");
    for (const [name, field] of fields) if (field !== source) showValue(field, filters.getAll(name));
    for (const [name, box] of switches) box.checked = filters.has(name);
    const names = [...new Set(filters.keys())];
    chips.replaceChildren(
      ...names
        .filter((name) => name !== "q")
        .map((name) => button("", chipLabel(name, filters.getAll(name)), () => dropAll([name]))),
    );
    clear.hidden = names.length === 0;
  };
  const set = (changes: Changes, source?: HTMLElement): void => {
    const next = new URLSearchParams(filters);
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) next.delete(name);
      else next.set(name, value);
    }
    filters = filtersIn(next.toString());
    show(source);
    onChange(filters, source instanceof HTMLInputElement);
  };
  search.addEventListener("input", () => set({ q: search.value }, search));
  for (const [name, field] of fields) {
    field.addEventListener("input", () => set({ [name]: field.value }, field));
  }
  for (const [name, box] of switches) {
    box.addEventListener("input", () => set({ [name]: box.checked ? "" : undefined }));
  }
  open(matchMedia(WIDE).matches);
  show();
  const bar = el("div", { class: "search" }, search, clear, toggle);
  return { element: el("div", { role: "search" }, bar, panel, chips), set };
}

function select(name: string, values: string[], label = (value: string) => value): HTMLSelectElement {
  const options = values.map((value) => el("option", { value }, label(value)));
  return el("select", { "aria-label": name }, el("option", { value: "" }, "Any"), options);
}

/** A field that cannot show what the address says, such as two repositories or `7d`, stays blank. */
function showValue(field: HTMLSelectElement | HTMLInputElement, values: string[]): void {
  const wanted = plainLabel(values.join(","));
  if (field instanceof HTMLInputElement) field.value = wanted;
  else field.selectedIndex = [...field.options].findIndex(({ value }) => plainLabel(value) === wanted);
}

function chipLabel(name: string, values: string[]): string {
  const ofSwitch = SWITCHES.find((one) => one === name);
  const said = values.filter(Boolean).join(" or ");
  return ofSwitch && !said ? SWITCH_LABELS[ofSwitch] : `${fieldLabel(name.replace("-", " "))}: ${said}`;
}
