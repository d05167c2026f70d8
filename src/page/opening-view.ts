import type { OpeningLine } from "../core/reading/page/opening.ts";
import { FROM_CONVERSATION } from "../core/record/session/retelling.ts";
import { el } from "./dom.ts";
import { foldButton } from "./fold-view.ts";
import { prose, quoteParts } from "./prose.ts";

export function openingView(lines: OpeningLine[]): HTMLElement | undefined {
  return lines.length > 0 ? el("dl", { class: "card opening" }, lines.map(lineView)) : undefined;
}

function lineView({ heading, label, whole, short, isQuote, isCut }: OpeningLine): HTMLElement {
  const words = isQuote ? el("q", { title: FROM_CONVERSATION }) : el("span");
  const show = (isOpen: boolean): void => {
    const parts = (isQuote ? quoteParts : prose)(isOpen ? whole : short);
    words.replaceChildren(...parts.flatMap((part) => part || []));
  };
  show(false);
  return el(
    "div",
    {},
    el("dt", {}, heading),
    el(
      "dd",
      { class: "prose", dir: "auto" },
      label && el("span", { class: "label" }, whole ? `${label}: ` : label),
      whole && words,
      isCut && [" ", foldButton(whole, show)],
    ),
  );
}
