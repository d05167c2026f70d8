// The boards in an issue, for a phone: the top of the tracking issue, the reply to /status, and the mention of trouble.

import { utc } from "../base/dates.ts";
import { digest } from "../base/digest.ts";
import { groupBy } from "../base/group.ts";
import { count } from "../base/text.ts";
import type { BoardSession, MachineBoard, PassedOver } from "../live/board/board.ts";
import {
  boardsInOrder,
  doing,
  lasted,
  machineFacts,
  needsSomeone,
  newsAge,
  passedOverLine,
  tally,
} from "../live/board/overview.ts";
import type { Trouble } from "../live/board/trouble.ts";
import { paneNames } from "../live/board/where-runs.ts";
import { decideReply } from "../questions/comments/commands.ts";
import { blocksThatFit, code, mentions, prose } from "../text/forge-markdown.ts";
import { sessionNote } from "./session-lines.ts";

export const TROUBLE_MARKER = "<!-- sessledger:trouble ";
export const STATUS_MARKER = "<!-- sessledger:status ";

/** The boards, and what the ledger and its forge add to them. */
export interface BoardsView {
  boards: MachineBoard[];
  passedOver: PassedOver[];
  /** Why no board could be read. */
  problem?: string;
  now: number;
  shortId: (id: string) => string;
  recordUrl: (id: string) => string | undefined;
  /** The open issues of a session's questions. */
  questionsOf: (id: string) => { name: string; url: string }[];
}

function sessionLine(session: BoardSession, name: string | undefined, view: BoardsView): string {
  const { session_id: id, title, title_written, waits_on } = session;
  const [label, url] = [code(view.shortId(id)), view.recordUrl(id)];
  const issues = view.questionsOf(id);
  const links = [
    ...issues.map((issue) => `[Answer ${prose(issue.name, 40)}](${issue.url})`),
    ...(session.questions ?? [])
      .filter((question) => !issues.some((issue) => issue.name === question))
      .map((question) => code(decideReply(question, view.shortId(id)))),
  ].slice(0, 5);
  const rows = [
    [name && code(name), title && prose(title, 100)].filter(Boolean).join(" "),
    waits_on && [prose(waits_on.kind), waits_on.text && prose(waits_on.text, 160)].filter(Boolean).join(": "),
    [...links, doing(session, view.now), url ? `[${label}](${url})` : label].join(" · "),
  ];
  const holds = waits_on?.text ? "words" : title && !title_written ? "titles" : "facts";
  return `- ${rows.filter(Boolean).join("<br>")} ${sessionNote(id, holds)}`;
}

/** Sessions that need nobody are folded away, and are the first to be left out where `room` is short. */
function machineBlock(board: MachineBoard, view: BoardsView, room: number): string {
  const nameOf = paneNames(board.sessions);
  const linesOf = (sessions: BoardSession[], left: number): string[] =>
    blocksThatFit(
      sessions.map((session) => sessionLine(session, nameOf(session), view)),
      left,
    );
  const heading = `**${code(board.machine)}** · ${tally(board)}<br>${[newsAge(board, view.now), ...machineFacts(board, prose)].join(" · ")}`;
  const isUrgent = (session: BoardSession): boolean =>
    needsSomeone(session) || view.questionsOf(session.session_id).length > 0;
  const urgent = linesOf(board.sessions.filter(isUrgent), room - heading.length).join("\n");
  const calm = board.sessions.filter((session) => !isUrgent(session));
  const folded = linesOf(calm, room - heading.length - urgent.length).join("\n");
  const summary = `<summary>${count(calm.length, "session needs", "sessions need")} nobody</summary>`;
  return [heading, urgent, folded && `<details>${summary}\n\n${folded}\n\n</details>`]
    .filter(Boolean)
    .join("\n\n");
}

/** What the lines that count the rest, and the fold, may add to a machine's share of the room. */
const BLOCK_MARGIN = 150;

/** Nothing where no machine has a board. It takes at most `room` characters, and a few for the line that counts the rest. */
export function renderBoards(view: BoardsView, room: number): string {
  const { passedOver, problem, now } = view;
  const boards = boardsInOrder(view.boards);
  const faults = [
    ...(problem ? [prose(problem, 400)] : []),
    ...passedOver.map((one) => passedOverLine(one, prose)),
  ];
  if (boards.length + faults.length === 0) return "";
  const top = [
    `### Machines at ${utc(now).slice(0, 16).replace("T", " ")} UTC`,
    ...blocksThatFit(faults, room / 4),
  ].join("\n\n");
  // What one machine does not use goes to those after it.
  let left = room - top.length;
  const blocks = boards.map((board, at) => {
    const block = `\n${machineBlock(board, view, left / (boards.length - at) - BLOCK_MARGIN)}`;
    left -= block.length + 1;
    return block;
  });
  return [top, ...blocksThatFit(blocks, room - top.length)].join("\n");
}

export const statusMarker = (commentId: number): string => `${STATUS_MARKER}${commentId} -->`;

export function renderStatusReply(commentId: number, view: BoardsView): string {
  const none = "No machine has a board yet. Each pushes one at its next sweep, once it runs this release.";
  return `${statusMarker(commentId)}\n${renderBoards(view, 50_000) || none}`;
}

/** The marker stays, since it is how a run knows that the comment was answered. */
export const outdatedStatusReply = (body: string): string =>
  `${body.split("\n")[0]}\nThis status is out of date. Comment ${code("/status")} for a new one.`;

function troubleHeading([first, ...others]: Trouble[], now: number): string {
  if (!first) return "";
  const [sessions, machine] = [count(others.length + 1, "session"), code(first.board.machine)];
  if (first.kind === "silent") {
    return `${machine} has been silent for ${lasted(first.board.at, now)}, with ${sessions} open.`;
  }
  return `${sessions} ${first.kind === "died" ? "died" : "stopped on an error"} on ${machine}.`;
}

const MAX_NAMED = 10;
const TROUBLE_ROOM = 40_000;

/** The marker is the same for the same trouble, so a repeated run finds its comment and posts no other. */
export function renderTrouble(
  fresh: Trouble[],
  view: BoardsView,
  owners: string[],
): { marker: string; body: string } {
  const groups = [...groupBy(fresh, ({ board, kind }) => `${board.key} ${kind}`)];
  const starts = groups.map(([key, group]) => `${key} ${Math.min(...group.map(({ since }) => since))}`);
  const marker = `${TROUBLE_MARKER}${digest(starts.sort().join())} -->`;
  const lists = groups.map(([, group]) => {
    const nameOf = paneNames(group[0]?.board.sessions ?? []);
    const lines = group.slice(0, MAX_NAMED).map(({ session }) => sessionLine(session, nameOf(session), view));
    const rest = group.length > MAX_NAMED ? [`- and ${group.length - MAX_NAMED} more`] : [];
    return [troubleHeading(group, view.now), "", ...lines, ...rest, ""].join("\n");
  });
  const remedy = fresh.some(({ kind }) => kind === "died")
    ? ` After a reboot, ${code("sessledger restore")} brings the panes back.`
    : "";
  // A notification shows the first line, so that says what happened.
  const text = `${mentions(owners)} ${blocksThatFit(lists, TROUBLE_ROOM).join("\n")}`.trim();
  return { marker, body: `${marker}\n${text}\n\nComment ${code("/status")} to see every machine.${remedy}` };
}
