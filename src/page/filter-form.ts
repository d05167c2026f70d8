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

/** "typed on" continues a run of typing, and so replaces what the last change made. */
type ChangeKind = "chose" | "began typing" | "typed on";

/** Text that has stood for this long is a search that the reader has seen, and no slip of the finger. */
const SETTLED_MS = 1000;

/** Tells the changes apart. A run of typing ends when its field is left, or when settled text is taken back. */
function changeKinds(): (source: HTMLElement | undefined) => ChangeKind {
  let run: { field: HTMLInputElement; text: string; at: number } | undefined;
  const endRun = (): void => void (run = undefined);
  return (source) => {
    const before = run;
    endRun();
    if (!(source instanceof HTMLInputElement)) return "chose";
    run = { field: source, text: source.value, at: performance.now() };
    source.addEventListener("blur", endRun);
    const goesOn =
      before?.field === source && (run.text.startsWith(before.text) || run.at - before.at < SETTLED_MS);
    return goesOn ? "typed on" : "began typing";
  };
}

interface FilterForm {
  element: HTMLElement;
  set(changes: Changes): void;
}

/** The fields offer the common filters. Every filter of the address also has a chip, which drops it. */
export function filterForm(
  sessions: PageEntry[],
  initial: URLSearchParams,
  onChange: (filters: URLSearchParams, change: ChangeKind) => void,
): FilterForm {
  let filters = initial;
  const kindOfChange = changeKinds();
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
    onChange(filters, kindOfChange(source));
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
