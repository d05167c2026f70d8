import { compareText } from "../base/json/value.ts";
import { idKey } from "../record/id.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import { inline } from "../text/note-markdown.ts";
import { draftHandoff } from "./handoff.ts";
import { draftLog } from "./log.ts";
import { baseName, dayLabel, logTopic, nameGiver, titleLabel } from "./names.ts";
import { ownPages, type Page, type PageChange } from "./pages.ts";
import { chosenSessions, type Selection } from "./selection.ts";
import { type SessionPage, updatePage, updateSessionPage } from "./update-page.ts";

export interface LogPlan {
  changes: PageChange[];
  sessions: { session_id: string; log: string; handoff: string }[];
  index: string;
  notices: string[];
}

const numbered = (name: string, nth: number): string => (nth > 1 ? `${name}-${nth}` : name);

export function planLogs(selection: Selection, pages: Page[], logsOnly = false): LogPlan {
  const { records } = selection;
  const own = ownPages(pages, [
    (path) => !path.includes("/"),
    (path) => /_(?:session|handoff)\.md$/.test(path),
  ]);
  const [logs, handoffs] = [own.of("log"), own.of("handoff")];
  const giveNames = nameGiver(pages.map(({ path }) => path));
  const changes: PageChange[] = [];
  const sessions = chosenSessions(selection, (key) => logs.has(key)).flatMap((session) => {
    const key = idKey(session.id);
    const missing = [
      { suffix: "session", found: logs },
      { suffix: "handoff", found: handoffs },
    ].filter(({ found }) => !found.has(key));
    if (missing.length > 0) {
      if (!records.read(session)) return [];
      const stem = `${dayLabel(session)}_${logTopic(titleLabel(session))}`;
      const names = giveNames((nth) => missing.map(({ suffix }) => `${numbered(stem, nth)}_${suffix}`));
      missing.forEach(({ found }, at) => found.set(key, { path: `${names[at]}.md` }));
    }
    const [log, handoff] = [logs.get(key), handoffs.get(key)] as [Page, Page];
    const update = (page: SessionPage): void => {
      const change = updateSessionPage(records, session, page);
      if (change) changes.push(change);
    };
    update({ page: log, kind: "log", draft: draftLog });
    if (!logsOnly) update({ page: handoff, kind: "handoff", draft: draftHandoff });
    else if (handoff.text === undefined) handoffs.delete(key);
    return { session_id: session.id, log: log.path, handoff: handoff.path };
  });

  const index = own.of("index").get("") ?? { path: `${giveNames((nth) => [numbered("INDEX", nth)])[0]}.md` };
  const lines = ["# Sessions", "", ...indexLines(selection.sessions, index, logs, handoffs)];
  changes.push(updatePage(index, { kind: "index" }, { lines }));
  const moved = index.text === undefined && index.path !== "INDEX.md";
  const notices = moved ? [`INDEX.md was not written by sessledger, so the index is ${index.path}.`] : [];
  return { changes, sessions, index: index.path, notices: [...own.notices, ...notices] };
}

/** Lists every log in the folder, newest first, even one whose record is gone or cannot be read. */
function indexLines(
  sessions: SessionSummary[],
  index: Page,
  logs: Map<string, Page>,
  handoffs: Map<string, Page>,
): string[] {
  const known = new Map(sessions.map((session) => [idKey(session.id), session]));
  const up = "../".repeat(index.path.split("/").length - 1);
  const link = (label: string, page: Page | undefined): string[] =>
    page ? [`[${label}](${up}${page.path.replace(/[^\w./\P{ASCII}-]/gu, percentEncoded)})`] : [];
  const others = [...logs.keys()].filter((key) => !known.has(key)).sort(compareText);
  return [...others, ...known.keys()].toReversed().flatMap((key) => {
    const [session, log] = [known.get(key), logs.get(key)];
    if (!log) return [];
    const about = session
      ? [dayLabel(session), titleLabel(session), session.statusLabel]
      : [baseName(log.path)];
    const parts = [inline(about.join(" · ")), ...link("log", log), ...link("handoff", handoffs.get(key))];
    return `- ${parts.join(" · ")}`;
  });
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}
