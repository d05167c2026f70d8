import type { Card, CardQuestion } from "../core/reading/page/data.ts";
import { decideCommand } from "../core/reading/page/decide-command.ts";
import { fieldLabel } from "../core/reading/page/headings.ts";
import { PROPOSAL } from "../core/record/session/question.ts";
import { commandBox } from "./command-box.ts";
import { button, el } from "./dom.ts";
import { showAge } from "./format.ts";
import { byline, sessionLink } from "./labels.ts";
import { outsideLink, paragraph, prose, quoteView } from "./prose.ts";

/** In the inbox a card names its session. In a record it names its kind. */
export function cardView(card: Card, view: "inbox" | "record"): HTMLElement {
  const { kind, session, since, place, host, text, details, quote, question, command } = card;
  const inInbox = view === "inbox";
  const label = question
    ? question.name === PROPOSAL
      ? "Proposal"
      : `Decision ${question.name}`
    : !inInbox && fieldLabel(kind);
  return el(
    "article",
    { class: "card need", "data-kind": kind },
    label && el("p", { class: "kicker" }, label, question?.from && el("span", {}, ` for ${question.from}`)),
    (text !== undefined || inInbox) &&
      el("h3", { dir: "auto" }, text === undefined ? sessionLink(session) : prose(text)),
    inInbox &&
      byline(text !== undefined && sessionLink(session), place, host, since !== undefined && showAge(since)),
    details.map((detail) => paragraph(detail, "detail")),
    quote && quoteView(quote),
    question && answerForm(session.id, question),
    command && commandBox(command).element,
  );
}

/** The page cannot write to the ledger. It leads to the question's issue, or makes an answer into a command to copy. */
function answerForm(id: string, question: CardQuestion): HTMLElement {
  const { options, issueUrl } = question;
  if (issueUrl === undefined) return commandMaker(id, question);
  // Labelled as in the issue, where a label is an answer.
  const numbered = options.map((option) => el("li", {}, optionLabel(option)));
  return el(
    "div",
    { class: "answer" },
    numbered.length > 0 && el("ol", { type: options[0]?.label ?? "1" }, numbered),
    Object.assign(outsideLink(issueUrl, "Answer in its issue"), { className: "to-issue" }),
    el("details", {}, el("summary", {}, "Or at a terminal"), commandMaker(id, question)),
  );
}

function optionLabel({ text, detail, recommended }: CardQuestion["options"][number]): HTMLElement {
  const mark = recommended && [" ", el("span", { class: "tag" }, "Recommended")];
  return el("span", { dir: "auto" }, text, mark, detail && el("small", {}, detail));
}

function commandMaker(id: string, question: CardQuestion): HTMLElement {
  const { options } = question;
  const box = commandBox("");
  const hint = options.length > 0 ? "Or type an answer" : "Type an answer";
  const typed = el("input", { type: "text", placeholder: hint, "aria-label": hint, dir: "auto" });
  const answer = (text: string, picked?: number): void => {
    box.show(decideCommand(id, question, text));
    choices.forEach((choice, at) => choice.setAttribute("aria-pressed", String(at === picked)));
  };
  const choices = options.map((option, at) =>
    button("option", optionLabel(option), () => {
      typed.value = "";
      answer(option.text, at);
    }),
  );
  typed.addEventListener("input", () => answer(typed.value));
  answer("");
  return el("div", { class: "answer" }, el("div", { class: "options" }, choices, typed), box.element);
}
