import { renderFrontMatter } from "../export/front-matter.ts";
import { questionItems, section } from "../export/sections.ts";
import { type DetailKey, detailOf, type Item } from "../record/session/item.ts";
import { itemLine, itemName, joined, skipMark } from "../record/session/item-text.ts";
import type { Session } from "../record/session/session.ts";
import type { Wrap, Written } from "../record/session/wrap.ts";
import { inline, literal, property } from "../text/note-markdown.ts";
import { spellControls } from "./plan-text.ts";

function bullets(items: readonly Item[], details: DetailKey[], label = ""): string[] {
  return items.map((item) => `- ${label}${inline(itemLine(item, details))}`);
}

function writtenLine(written: Written): string {
  if ("text" in written) return `- ${inline(written.text)}`;
  const { path, deleted, backup } = written;
  return `- ${deleted ? "Deleted " : ""}${literal(path)}${backup ? `, kept as it was in ${literal(backup)}` : ""}`;
}

function gitLines({ commit, gitNotes }: Wrap): string[] {
  const made = commit ? [`Committed ${commit.hash}, and ${commit.pushed ? "pushed" : "not pushed"}`] : [];
  return [...made, ...gitNotes].map((line) => `- ${inline(line)}`);
}

/** The short account of a wrap, in the format that other tools read from `session-wrap`. */
export function renderReceipt(session: Session): string {
  const { wrap, openSteps } = session;
  const [first] = openSteps;
  const text = (value = ""): string | null => property(value) || null;
  const front = renderFrontMatter({
    session_id: session.id,
    harness: text(session.harness),
    source: text(session.source) ?? "other",
    cwd: spellControls(session.cwd ?? "") || null,
    project: text(session.project),
    wrapped_at: text(wrap.at ?? session.timesAsWritten.closed),
    // A step with no home is marked skipped even when it was approved, and programs read this key.
    next: text(first && itemName(first) + (detailOf(first, "home") ? skipMark(first) : "")),
  });
  const deferred = openSteps.filter((step) => step !== first || detailOf(step, "home") || step.skipped);
  const sections = {
    Done: bullets(session.work, ["description", "related_files", "evidence"]),
    Decisions: [
      ...bullets(session.decisions, ["description", "home"]),
      ...bullets(questionItems(session.answered, "decision"), ["answer"]),
    ],
    Written: wrap.written.map(writtenLine),
    Git: gitLines(wrap),
    Deferred: [
      ...bullets(deferred, ["home", "owner"]),
      ...bullets(questionItems(session.waiting, "decision"), ["options"], "Waiting for a decision: "),
    ],
    Next: first ? [`- ${inline(itemName(first) + skipMark(first))}`] : [],
  };
  // Other tools expect every heading of a wrap. Where nobody wrote anything, "None." would claim too much.
  const whenEmpty = wrap.at || session.hasWrittenWords ? ["None."] : [];
  const title = joined(" · ", "# Wrap Session", inline(session.project ?? ""));
  return `${front}\n${title}\n${Object.entries(sections)
    .flatMap(([heading, lines]) => section(heading, lines.length > 0 ? lines : whenEmpty))
    .join("\n")}\n`;
}
