import { itemName } from "../record/session/item-text.ts";
import type { Session } from "../record/session/session.ts";
import { inline } from "../text/note-markdown.ts";
import { type Draft, properties, renderDraft } from "./draft.ts";
import { titleLabel } from "./names.ts";
import { bullets, decisionLines, furtherSections, harvestLines, overview, section } from "./sections.ts";

export function draftLog(session: Session): Draft {
  return {
    front: properties({
      date: session.day ?? null,
      topic: titleLabel(session),
      apps: session.apps.map(itemName),
      outcome: session.outcome ?? session.status ?? null,
      "harvest-yield": session.harvest.yield,
      session_id: session.id,
    }),
    lines: [
      "",
      `# ${inline(titleLabel(session))}`,
      ...overview(session),
      ...section("Attempts", bullets(session.work)),
      ...section("Failures", bullets(session.failures)),
      ...section("Decisions", decisionLines(session)),
      ...furtherSections(session, bullets(session.steps)),
      ...section("Harvest", harvestLines(session)),
    ],
  };
}

/** The whole story of a session. */
export function renderLog(session: Session): string {
  return renderDraft(draftLog(session));
}
