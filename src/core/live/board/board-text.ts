import { oneLine, shorten } from "../../base/text.ts";
import { uniquePrefixes } from "../../record/session/match.ts";
import type { Board, BoardSession } from "./board.ts";
import { doing, machineFacts, newsAge, tally } from "./overview.ts";
import { paneNames } from "./where-runs.ts";

/** A board as `status --all` gives it. */
export interface ShownBoard extends Board {
  this_machine: boolean;
  /** `questions_url` leads to the issues of its questions. */
  sessions: (BoardSession & { questions_url?: string })[];
}

const MAX_NAME_COLUMN = 24;

/** The boards for a terminal, in the order given. */
export function boardLines(boards: ShownBoard[], now: number): string[] {
  const shortId = uniquePrefixes([
    ...new Set(boards.flatMap(({ sessions }) => sessions.map(({ session_id }) => session_id))),
  ]);
  return boards.flatMap((board, at) => {
    const { machine, this_machine, sessions } = board;
    const nameOf = paneNames(sessions);
    const names = sessions.map((session) => nameOf(session) ?? "(no tmux)");
    const width = Math.min(MAX_NAME_COLUMN, Math.max(...names.map(({ length }) => length)));
    const facts = [this_machine ? "this machine" : newsAge(board, now), ...machineFacts(board, oneLine)];
    const rows = sessions.flatMap((session, index) => {
      const { session_id, title = "", waits_on, questions_url } = session;
      const under = [waits_on && [waits_on.kind, waits_on.text].filter(Boolean).join(": "), questions_url];
      return [
        `  ${names[index]?.padEnd(width)}  ${shorten(title, 40).padEnd(40)}  ${doing(session, now).padEnd(11)}  ${shortId(session_id)}`,
        ...under.filter(Boolean).map((line) => `  ${"".padEnd(width)}  ${line}`),
      ];
    });
    return [...(at > 0 ? [""] : []), `${machine}: ${tally(board)} (${facts.join("; ")})`, ...rows];
  });
}
