import type { Session } from "../record/session/session.ts";
import { inline } from "../text/note-markdown.ts";
import { type Draft, properties, renderDraft } from "./draft.ts";
import { withWikilinks } from "./links.ts";
import { titleLabel } from "./names.ts";
import { bullets, decisionLines, furtherSections, harvestLines, overview, section } from "./sections.ts";
import { finishedFact, type Task, taskLine, tasksOf } from "./tasks.ts";
import { DEFAULT_SETTINGS, hubName, type VaultSettings } from "./vault-settings.ts";

export function draftNote(
  session: Session,
  settings: VaultSettings,
  links: string[],
  facts: string[] = [],
): Draft {
  const tasks = tasksOf(session);
  const story = [
    "",
    `# ${inline(titleLabel(session))}`,
    ...overview(session),
    ...section("Done", bullets(session.work)),
    ...section("Failures", bullets(session.failures)),
    ...section("Decisions", decisionLines(session)),
    // One line a step: mnemo takes every bullet under this heading for an open step, nested ones too.
    ...furtherSections(
      session,
      tasks.map((task) => taskLine(task, "whole")),
    ),
    ...section("Harvest", harvestLines(session)),
  ];
  return {
    front: properties({
      session_id: session.id,
      date: session.day,
      status: session.status,
      project: session.project,
      harness: session.harness,
      tags: [settings.session_tag],
      // mnemo looks for open steps only in notes that say this, whatever their tag.
      type: "session",
    }),
    lines: [...story.map(withWikilinks), "", settings.links_section, "", ...links.map((link) => `- ${link}`)],
    facts: [...tasks.filter(({ step }) => step.done).map(({ id }) => finishedFact(id)), ...facts],
    formerly: new Map([
      ...story
        .filter((line) => line.includes("\\[\\["))
        .map((line): [string, string[]] => [withWikilinks(line), [line]]),
      ...tasks.map((task): [string, string[]] => [taskLine(task, "whole"), formerLines(task)]),
    ]),
  };
}

/** The step while it was open, and as the plain bullet that notes had before they had boxes. */
function formerLines(task: Task): string[] {
  const open = { ...task.step, done: false };
  const asBullets = [task.step, open, { ...open, skipped: false }].flatMap((step) =>
    bullets([step]).slice(0, 1),
  );
  return [taskLine({ ...task, step: open }, "whole"), ...asBullets];
}

/** A session's Obsidian note, under the default settings. */
export function renderNote(session: Session): string {
  return renderDraft(draftNote(session, DEFAULT_SETTINGS, [`[[${hubName(DEFAULT_SETTINGS)}]]`]));
}
