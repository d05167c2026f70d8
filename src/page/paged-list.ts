import type { SplitList } from "../core/reading/page/data.ts";
import { LIST_STEP } from "../core/reading/page/fold.ts";
import { button, el } from "./dom.ts";
import { failure } from "./labels.ts";
import { loadRest } from "./load.ts";

interface Paging<Item> {
  className: string;
  render: (item: Item) => Node;
  /** For a list of which only the start is at hand. */
  more?: { total: number; load(): Promise<Item[]> };
}

/** A list that grows on request, so that a long one costs no more than a short one. */
export function pagedList<Item>(items: Item[], { className, render, more }: Paging<Item>): HTMLElement {
  const list = el("ul", { class: className });
  const problem = el("div");
  const extend = (all: Item[]): HTMLElement | undefined => {
    const added = all
      .slice(list.children.length, list.children.length + LIST_STEP)
      .map((item) => el("li", { tabindex: "-1" }, render(item)));
    list.append(...added);
    const left = (more?.total ?? all.length) - list.children.length;
    next.textContent = `Show more (${left.toLocaleString()} left)`;
    if (left <= 0) next.remove();
    return added[0];
  };
  const next = button("more", "", async () => {
    try {
      extend(more ? await more.load() : items)?.focus();
      problem.replaceChildren();
    } catch (error) {
      problem.replaceChildren(failure(error));
    }
  });
  const whole = el("div", {}, list, next, problem);
  extend(items);
  return whole;
}

export function splitList<Item>(list: SplitList<Item>, paging: Omit<Paging<Item>, "more">): HTMLElement {
  const load = async (): Promise<Item[]> => [...list.first, ...(await loadRest(list))];
  return pagedList(list.first, { ...paging, more: { total: list.total, load } });
}
