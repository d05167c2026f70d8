import { idKey } from "../record/id.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { boxesIn } from "./boxes.ts";
import { renderFrontMatter, wordProperty } from "./front-matter.ts";
import { linkedFrom, linker, linkKey } from "./links.ts";
import { usersLines } from "./merge-lines.ts";
import { baseName, dayLabel, nameGiver, noteTopic, titleLabel } from "./names.ts";
import { draftNote } from "./note.ts";
import { changeTo, type Page, type PageChange } from "./pages.ts";
import { planTasks, type TaskPlan } from "./plan-tasks.ts";
import { chosenSessions, type Selection } from "./selection.ts";
import { findStamp, lineHashesIn } from "./stamp.ts";
import { taskStates } from "./tasks.ts";
import { updatePage, updateSessionPage } from "./update-page.ts";
import type { VaultPages } from "./vault-pages.ts";
import type { VaultSettings } from "./vault-settings.ts";

/** A day of a thousand sessions must not make a million links. */
const NEIGHBOURS_EACH_WAY = 10;

export interface VaultPlan {
  sessions: { session_id: string; note: string }[];
  notes: PageChange[];
  hub: PageChange;
  tasks: TaskPlan;
  orphans: Orphan[];
  notices: string[];
}

export function planVault(
  selection: Selection,
  vault: VaultPages,
  settings: VaultSettings,
  now: number,
): VaultPlan {
  const { records } = selection;
  const { notes, hub, handoff, archive, all: pages } = vault;
  const chosen = new Set(chosenSessions(selection, (key) => notes.has(key)).map(({ id }) => id));
  const taken = [...pages, hub, handoff, archive].map(({ path }) => path);
  const giveNames = nameGiver(taken);
  const newPage = (summary: SessionSummary): Page => {
    const name = `${settings.session_prefix}${dayLabel(summary)} ${noteTopic(titleLabel(summary))}`;
    const [free] = giveNames((nth) => [nth > 1 ? `${name} (${nth})` : name]);
    return { path: `${settings.folder}${free}.md` };
  };
  const noted = selection.sessions.flatMap((summary) => {
    const isNew = !notes.has(idKey(summary.id)) && chosen.has(summary.id) && records.read(summary);
    const page = isNew ? newPage(summary) : notes.get(idKey(summary.id));
    return page ? [{ summary, page }] : [];
  });
  const link = linker([...taken, ...noted.map(({ page }) => page.path)]);
  const linked = noted.map((one) => ({ ...one, link: link(one.page.path) }));
  const hubLink = link(hub.path);

  const due = linked.flatMap(({ summary, page }, at) => {
    const { id, day } = summary;
    const sameDay = linked
      .slice(Math.max(0, at - NEIGHBOURS_EACH_WAY), at + NEIGHBOURS_EACH_WAY + 1)
      .filter((other) => other.summary !== summary && day !== undefined && other.summary.day === day);
    // A note that was not asked for is still updated when it has to link back to a new one.
    const isDue = chosen.has(id) || sameDay.some((other) => other.page.text === undefined);
    return isDue ? { summary, page, links: [hubLink, ...sameDay.map((other) => other.link)] } : [];
  });
  const dueIds = new Set(due.map(({ summary }) => summary.id));
  const boxes = boxesIn(vault, selection, (id) => dueIds.has(id));
  const changes = due.flatMap(({ summary, page, links }) => {
    const facts = boxes.spentTicks(summary.id);
    const change = updateSessionPage(records, summary, {
      page,
      kind: "note",
      draft: (session) => draftNote(session, settings, links, facts),
      inputs: [settings.session_tag, settings.links_section, ...links, ...facts].join("\n"),
    });
    if (change?.after === undefined) return change ?? [];
    // Most notes are as they were, and with no step done they have no box to tick.
    const isSettled = change.after === change.before && taskStates(records, summary).done.length === 0;
    return isSettled ? change : changeTo(page, boxes.update(change.after));
  });

  const known = new Set(selection.sessions.map(({ id }) => idKey(id)));
  const recordless = [...notes].flatMap(([key, page]) => (known.has(key) ? [] : page));
  const listed = [...recordless, ...noted.map(({ page }) => page)].toReversed();
  const hubChange = planHub(hub, listed, link, settings);
  const exported = linked.filter(({ summary }) => chosen.has(summary.id));
  const tasks = planTasks({
    vault,
    records,
    noted: linked.toReversed(),
    exported: exported.toReversed(),
    withBoxes: (text) => boxes.update(text),
    hubLink,
    settings: settings.handoff,
    now,
  });
  return {
    sessions: exported.map(({ summary, page }) => ({ session_id: summary.id, note: page.path })),
    notes: changes,
    hub: hubChange,
    tasks,
    orphans: [
      ...recordless.map(({ path }): Orphan => ({ path, reason: "no-record" })),
      ...unlinkedNotes(pages, [...changes, hubChange, tasks.handoff], hub.path, settings),
    ],
    notices: [...vault.notices, ...tasks.notices],
  };
}

/** Lists each note that the user has not listed in their own words. */
function planHub(
  hub: Page,
  notes: Page[],
  link: (path: string) => string,
  settings: VaultSettings,
): PageChange {
  const identity = { kind: "hub" };
  const text = hub.text ?? renderFrontMatter({ tags: [settings.hub_tag] });
  const byHand = new Set(usersLines(text, lineHashesIn(findStamp(text, identity))).flatMap(linkedFrom));
  const items = notes.filter(({ path }) => !byHand.has(linkKey(path))).map(({ path }) => `- ${link(path)}`);
  const change = updatePage({ ...hub, text }, identity, { lines: ["", "## Sessions", "", ...items] });
  return { ...change, before: hub.text };
}

interface Orphan {
  path: string;
  reason: "unlinked" | "no-record";
}

/** Session notes, whoever wrote them, to which no other note will link. `hub` is the path of the note that links to most. */
function unlinkedNotes(
  pages: Page[],
  changes: PageChange[],
  hub: string,
  { session_prefix: prefix }: VaultSettings,
): Orphan[] {
  const texts = new Map(pages.map(({ path, text = "" }) => [path, text]));
  for (const { path, after, fault } of changes) if (after !== undefined && !fault) texts.set(path, after);
  const linksIn = (path: string): string[] => {
    const self = linkKey(path);
    return linkedFrom(texts.get(path) ?? "").filter((key) => key !== self);
  };
  const isSession = (path: string): boolean =>
    wordProperty(texts.get(path) ?? "", "session_id") !== undefined ||
    (prefix !== "" && baseName(path).startsWith(prefix));
  const listed = new Set(linksIn(hub));
  const unlisted = [...texts.keys()].filter((path) => !listed.has(linkKey(path)) && isSession(path));
  if (unlisted.length === 0) return [];
  const linked = new Set([...texts.keys()].flatMap(linksIn));
  return unlisted.flatMap((path) => (linked.has(linkKey(path)) ? [] : { path, reason: "unlinked" }));
}
