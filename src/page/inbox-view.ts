import type { Need, NeedGroup } from "../core/page/data.ts";
import { NEED_HEADINGS } from "../core/page/headings.ts";
import { needPassage } from "../core/page/spoken.ts";
import { button, el, section, viewHead } from "./dom.ts";
import { showCount } from "./format.ts";
import { listenButton } from "./listen.ts";
import { front, loadList } from "./load.ts";
import { needCard } from "./need-card.ts";
import { pagedList } from "./paged-list.ts";
import { sessionsLink } from "./route.ts";

const groups = front.inbox.filter(({ total }) => total > 0);
export const needCount = groups.reduce((sum, { total }) => sum + total, 0);

export function inboxView(): HTMLElement {
  if (needCount === 0) {
    const browse = el("a", { href: sessionsLink() }, `Browse ${showCount(front.sessions, "session")}`);
    return el(
      "div",
      { class: "empty" },
      viewHead("Nothing needs you", "No decision waits, and no session was left hanging."),
      browse,
    );
  }
  const sections = new Map(groups.map((group) => [group, groupSection(group)]));
  const column = (ofQuestions: boolean): HTMLElement | false => {
    const inside = [...sections].filter(([{ kind }]) => (kind === "question") === ofQuestions);
    return (
      inside.length > 0 &&
      el(
        "div",
        { class: "stack" },
        inside.map(([, element]) => element),
      )
    );
  };
  return el(
    "div",
    {},
    viewHead("Needs you", `${showCount(needCount, "item")}, oldest first`, listenButton(passages)),
    groups.length > 1 &&
      el(
        "div",
        { class: "jumps" },
        Array.from(sections, ([group, target]) => jump(group, target)),
      ),
    el("div", { class: "columns" }, column(true), column(false)),
  );
}

function counted({ kind, total }: NeedGroup): (string | HTMLElement)[] {
  return [NEED_HEADINGS[kind], " ", el("span", { class: "count" }, total.toLocaleString())];
}

function jump(group: NeedGroup, target: HTMLElement): HTMLElement {
  const element = button("", counted(group), () => {
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
  element.dataset.kind = group.kind;
  return element;
}

function groupSection(group: NeedGroup): HTMLElement {
  const { first, total, rest } = group;
  const list = pagedList(first, {
    className: "cards",
    render: (need) => needCard(need, "inbox"),
    more: { total, load: async () => [...first, ...(await loadList<Need>(rest))] },
  });
  return Object.assign(section(counted(group), list), { tabIndex: -1 });
}

async function* passages(): AsyncGenerator<string> {
  for (const { kind, total, first, rest } of groups) {
    yield `${NEED_HEADINGS[kind]}: ${total}.`;
    yield* first.map((need) => needPassage(need, true));
    yield* (await loadList<Need>(rest)).map((need) => needPassage(need, true));
  }
}
