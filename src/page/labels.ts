import { messageOf } from "../core/base/errors.ts";
import type { SessionLink } from "../core/reading/page/data.ts";
import { fieldLabel } from "../core/reading/page/headings.ts";
import { button, type Child, el } from "./dom.ts";
import { OutOfDate } from "./load.ts";
import { recordLink } from "./route.ts";

export function statusBadges(status: string, ongoing: boolean): Child[] {
  return [
    el("span", { class: "status", "data-status": status }, fieldLabel(status) || "No status"),
    ongoing && el("span", { class: "tag ongoing" }, "ONGOING"),
  ];
}

export function sessionLink({ id, title }: SessionLink): HTMLElement {
  return title === undefined
    ? el("span", {}, el("code", {}, id), " (not on this page)")
    : el("a", { href: recordLink(id), dir: "auto" }, title);
}

/** Small facts on one line. */
export function byline(...parts: Child[]): HTMLElement {
  return el(
    "p",
    { class: "byline" },
    parts.map((part) => part && el("span", {}, part)),
  );
}

export function failure(error: unknown): HTMLElement {
  const reload = error instanceof OutOfDate && button("reload", "Reload", () => location.reload());
  return el("p", { class: "failure", role: "alert" }, messageOf(error), reload);
}
