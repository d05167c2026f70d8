import { groupBy } from "../../base/group.ts";
import { count } from "../../base/text.ts";

// A report as `report --json` gives it, and as the text, the Markdown and the page tell it.

export const PARTS = ["waits", "left", "pull_requests", "done", "shipped", "decided"] as const;
export type PartName = (typeof PARTS)[number];

export const PART_HEADINGS: Record<PartName, string> = {
  waits: "Waits for you",
  pull_requests: "Pull requests",
  done: "Done",
  shipped: "Shipped",
  decided: "Decided",
  left: "Left",
};

export interface Line {
  session_id: string;
  /** One line, not yet escaped. */
  text: string;
  /** The session's title, where the text says little without it. */
  about?: string;
  /** Whether someone wrote it for the record, the recap quotes it, a model wrote it, or the tool observed it. */
  source: "written" | "conversation" | "model" | "facts";
  /** Under "Done": the name of its thread, where that has other sessions too. */
  thread?: string;
  /** Under "Done": files were edited, and no commit was seen in its whole thread. */
  uncommitted?: true;
  /** Under "Pull requests": the one that it is about, as `owner/repo#n`. */
  ref?: string;
}

/** Several sessions on one piece of work. */
export interface ThreadSummary {
  /** Its branch, or else the title of its first session. */
  name: string;
  session_ids: string[];
  commits: number;
  /** As `owner/repo#n`. */
  pull_requests: string[];
}

export interface Part {
  /** How many lines there were before any was left out. */
  total: number;
  lines: Line[];
}

export interface RepositoryReport extends Record<PartName, Part> {
  /** `owner/repo`, or else the project. Null for the sessions that have neither. */
  name: string | null;
  /** How many sessions were active in the period. */
  sessions: number;
  statuses: Record<string, number>;
  commits: number;
  /** The largest first. */
  threads: ThreadSummary[];
}

/** Days such as 2026-01-31, both included. */
export interface ReportPeriod {
  since: string;
  until: string;
}

export interface Report extends ReportPeriod {
  sessions: number;
  /** The busiest first. */
  repositories: RepositoryReport[];
}

export const nameOfRepository = ({ name }: RepositoryReport): string => name ?? "No repository";

export function periodInWords({ since, until }: ReportPeriod): string {
  return since === until ? until : `${since} to ${until}`;
}

/** "140 sessions in 3 repositories" */
export function totalInWords({ sessions, repositories }: Report): string {
  const active = repositories.filter((one) => one.sessions > 0).length;
  return sessions === 0
    ? "no session"
    : `${count(sessions, "session")} in ${count(active, "repository", "repositories")}`;
}

/** "3 sessions (2 unreviewed, 1 held), 5 commits" */
export function tallyInWords({ sessions, statuses, commits }: RepositoryReport): string {
  if (sessions === 0) return "no session in this period";
  const byStatus = Object.entries(statuses).map(
    ([status, number]) => `${number} ${status.replace("_", " ")}`,
  );
  return `${count(sessions, "session")} (${byStatus.join(", ")})${commits > 0 ? `, ${count(commits, "commit")}` : ""}`;
}

/** The parts that have something to tell. */
export const partsOf = (repository: RepositoryReport): (Part & { name: PartName })[] =>
  PARTS.map((name) => ({ name, ...repository[name] })).filter(({ total }) => total > 0);

export const isCut = (repository: RepositoryReport): boolean =>
  partsOf(repository).some(({ lines, total }) => lines.length < total);

/** "Done (4 of 61)" */
export const partHeading = ({ name, lines, total }: Part & { name: PartName }): string =>
  `${PART_HEADINGS[name]}${lines.length < total ? ` (${lines.length} of ${total})` : ""}`;

/** `acme/app#12` as it is written within `repo`. */
export const shortRef = (ref: string, repo: string | null | undefined): string =>
  ref.toLowerCase().startsWith(`${repo?.toLowerCase()}#`) ? ref.slice(ref.indexOf("#")) : ref;

/** "5 sessions, 3 commits" */
export const threadTally = ({ session_ids, commits }: ThreadSummary): string =>
  `${count(session_ids.length, "session")}${commits > 0 ? `, ${count(commits, "commit")}` : ""}`;

/** A part's lines, thread by thread. A part that has no thread is one group with no heading. */
export function groupsOf(
  { name, threads }: RepositoryReport,
  lines: Line[],
): { heading?: string; thread?: ThreadSummary; lines: Line[] }[] {
  const byThread = groupBy(lines, ({ thread }) => thread);
  const groups = threads.flatMap((thread) => {
    const own = byThread.get(thread.name);
    const facts = [threadTally(thread), ...thread.pull_requests.map((ref) => shortRef(ref, name))];
    return own ? { heading: `${thread.name}: ${facts.join(", ")}`, thread, lines: own } : [];
  });
  const single = lines.filter(({ thread }) => thread === undefined);
  return single.length > 0
    ? [...groups, { heading: groups.length > 0 ? "Single sessions" : undefined, lines: single }]
    : groups;
}

export const NO_COMMIT = "no commit seen";
