import * as z from "zod/mini";
import { exclusionTest } from "../app/config/user-config.ts";
import { readBoardState } from "../app/ledger/boards/board-state.ts";
import { readBoards } from "../app/ledger/boards/other-boards.ts";
import type { Ledger } from "../app/ledger/ledger.ts";
import { readOwnBoard } from "../app/live/board/own-board.ts";
import { boardNotices } from "../app/live/watch/poll-remote.ts";
import { surveyWithPanes } from "../app/machine/survey.ts";
import { boardLines, type ShownBoard } from "../core/live/board/board-text.ts";
import { boardsInOrder } from "../core/live/board/overview.ts";
import { option, tool } from "./tool.ts";

// It needs no prompt, so unlike the command it shows no screen, and no session of an excluded folder.
export const status = tool(
  {
    description:
      "The agents that run now, with what each does or waits for. Those that wait for a person come first.",
    model: z.strictObject({ all: option(z.boolean(), "Those of every machine") }),
    example: { all: true },
  },
  async (ledger, { all }, { caller }) => {
    const [own, others] = await Promise.all([
      thisMachine(ledger),
      all ? readBoards(ledger, { maxAgeMs: 0 }) : undefined,
    ]);
    const machines = boardsInOrder([
      own,
      ...(others?.boards ?? []).map((one) => ({ ...one, this_machine: false })),
    ]);
    return {
      data: machines,
      findings: [],
      notices: boardNotices(others),
      quoted: boardLines(machines, ledger.host.now()),
      said: caller ? [`This session is ${caller.id}.`] : [],
    };
  },
);

async function thisMachine(ledger: Ledger): Promise<ShownBoard> {
  const isExcluded = exclusionTest(ledger.host);
  const [repo, survey] = await Promise.all([ledger.repository(), surveyWithPanes(ledger.host)]);
  const { board, folders } = await readOwnBoard(ledger, survey, repo && readBoardState(repo).look);
  const sessions = board.sessions.filter(({ session_id }) => !folders.get(session_id)?.some(isExcluded));
  return { ...board, sessions, this_machine: true };
}
