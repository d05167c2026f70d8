import { atMost, oneLine, shorten } from "../base/text.ts";
import type { DetailKey, Item } from "../record/session/item.ts";
import { itemLine, itemName, skipMark } from "../record/session/item-text.ts";
import { FROM_CONVERSATION, passageLine } from "../record/session/retelling.ts";
import type { Session } from "../record/session/session.ts";
import { inline } from "../text/note-markdown.ts";
import { type Draft, properties, renderDraft } from "./draft.ts";
import { titleLabel } from "./names.ts";
import { fact, questionItems, resumeFact, section } from "./sections.ts";

const MAX_ITEMS = 5;
const MAX_CHARACTERS = 160;
const MAX_SUMMARY = 600;

export const STEP_DETAILS: DetailKey[] = ["depends_on", "owner", "home"];

const clip = (text = ""): string => shorten(oneLine(text), MAX_CHARACTERS);

function shortList(items: readonly Item[], details: DetailKey[], label = ""): string[] {
  return atMost(
    MAX_ITEMS,
    items.map((item) => `- ${label}${inline(itemLine(item, details, clip))}`),
    `- ${label}`,
  );
}

export function draftHandoff(session: Session): Draft {
  const { openSteps, waiting, answered } = session;
  const proposals = questionItems(waiting, "proposal").map((item) => ({ ...item, id: undefined }));
  const inFlight = [
    ...shortList(
      questionItems(waiting, "decision"),
      ["options", "recommendation", "decision_needed_from"],
      "Waiting: ",
    ),
    ...shortList(proposals, ["episode_scope", "community_scope"], "Proposed: "),
    ...shortList(session.observations.slice(-1), [], "Last seen: "),
  ];
  const context = [
    ...shortList(session.context, ["description"]),
    // The latest answers are the ones that the next session has not acted on.
    ...shortList(questionItems(answered, "decision").toReversed(), ["answer"], "Answered: "),
    ...shortList(questionItems(answered, "proposal").toReversed(), ["answer"], "Answered: "),
    ...shortList(session.failures, ["description"], "Failed: "),
  ];
  const retold = session.retelling.map((passage) => `- ${inline(passageLine(passage, MAX_SUMMARY))}`);
  const isAllDone = session.steps.length > 0 && openSteps.length === 0;
  // A wrap asks for the next steps, so one that lists none has said that none is left.
  const isLeftUntold = session.steps.length === 0 && !session.wrap.at && !session.leftOff?.unfinished;
  return {
    front: properties({ date: session.day, topic: titleLabel(session), session_id: session.id }),
    lines: [
      "",
      `# Handoff: ${inline(titleLabel(session))}`,
      "",
      ...openSteps.slice(0, 1).flatMap((step) => fact("Start with", clip(itemName(step)) + skipMark(step))),
      ...fact("Mission", clip(session.mission)),
      ...fact("Summary", shorten(oneLine(session.summary ?? ""), MAX_SUMMARY)),
      ...fact("Status", clip(session.statusLabel)),
      ...fact("Outcome", clip(session.outcome)),
      ...resumeFact(session),
      ...section("Completed", [
        ...shortList(session.work, []),
        ...shortList(
          session.steps.filter(({ done }) => done),
          [],
        ),
      ]),
      ...section("In flight", inFlight),
      ...section(
        "Next steps",
        isAllDone ? ["Every recorded step is done."] : shortList(openSteps, STEP_DETAILS),
      ),
      ...section("Context needed", context),
      ...section(FROM_CONVERSATION, retold),
      ...(isLeftUntold ? ["", "What is left was not recorded."] : []),
    ],
  };
}

/** What the next session needs to begin. It stays short however long the record is. */
export function renderHandoff(session: Session): string {
  return renderDraft(draftHandoff(session));
}
