import { foldedQuote } from "../core/reading/page/fold.ts";
import { isRepoName } from "../core/text/references/repo-name.ts";
import { type Child, el } from "./dom.ts";
import { foldButton } from "./fold-view.ts";
import { front } from "./load.ts";

const CODE_OR_LINK =
  /(`[^`\n]{1,500}`|\bhttps?:\/\/[^\s<>"'`]{0,2000}[^\s<>"'`.,;:!?)\]]|[\w./-]{3,140}(?:#[1-9]\d*|@[0-9a-f]{7,40})\b)/;

export function outsideLink(href: string, text: string): HTMLElement {
  return el("a", { href, rel: "noreferrer", target: "_blank" }, text);
}

/** `owner/repo#n` or `owner/repo@sha` as a link to the forge, and anything else as it is. */
export function forgeLink(reference: string): Child {
  const [, repo, sign, name] = /^(.*)([#@])(\w+)$/.exec(reference) ?? [];
  return isRepoName(repo)
    ? outsideLink(`${front.forge}/${repo}/${sign === "#" ? "issues" : "commit"}/${name}`, reference)
    : reference;
}

/** Record text, with its code spans, web addresses and references. A link shows the address that it opens. */
export function prose(text: string): Child[] {
  return text.split(CODE_OR_LINK).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("`")) return el("code", {}, part.slice(1, -1));
    return /^https?:\/\//.test(part) ? outsideLink(part, part) : forgeLink(part);
  });
}

export function paragraph(text: string, className = ""): HTMLElement {
  return el("p", { class: `prose ${className}`, dir: "auto" }, prose(text));
}

// An agent replies in Markdown. Its code and emphasis are shown as such, and nothing in it becomes a link or an image.

const FENCED = /^ *```[\w+-]*\n([^]{0,8000}?)\n *```$\n?/m;
const CODE_OR_EMPHASIS = /(`[^`\n]{1,500}`|(?<![\w*])\*\*[^\s*][^*\n]{0,500}\*\*|^#{1,6} .+)/m;

export function unlinkedProse(text: string): Child[] {
  return text.split(CODE_OR_EMPHASIS).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("`")) return el("code", {}, part.slice(1, -1));
    return el(
      "strong",
      {},
      unlinkedProse(part.startsWith("#") ? part.replace(/^[# ]+/, "") : part.slice(2, -2)),
    );
  });
}

export function quoteParts(text: string): Child[] {
  return text.split(FENCED).flatMap((part, at) => (at % 2 === 0 ? unlinkedProse(part) : el("pre", {}, part)));
}

/** A long quote is folded. */
export function quoteView(text: string): HTMLElement {
  const start = foldedQuote(text);
  if (start === text) return el("blockquote", { class: "prose", dir: "auto" }, quoteParts(text));
  const words = el("div");
  const show = (isOpen: boolean): void =>
    words.replaceChildren(el("span", {}, quoteParts(isOpen ? text : start)));
  return el("blockquote", { class: "prose", dir: "auto" }, words, foldButton(text, show));
}
