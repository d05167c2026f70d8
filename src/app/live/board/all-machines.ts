import * as z from "zod/mini";
import { oneLine } from "../../../core/base/text.ts";
import type { PassedOver } from "../../../core/live/board/board.ts";
import type { ShownBoard } from "../../../core/live/board/board-text.ts";
import { boardsInOrder, passedOverLine } from "../../../core/live/board/overview.ts";
import { questionIssueUrl } from "../../../core/reading/page/cards.ts";
import { readBoardState } from "../../ledger/boards/board-state.ts";
import { readBoards } from "../../ledger/boards/other-boards.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { forgeOf, upstreamOf } from "../../ledger/remote/upstream.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { useCase } from "../../ledger/use-case.ts";
import { surveyWithPanes } from "../../machine/survey.ts";
import { readOwnBoard } from "./own-board.ts";

export interface AllMachines {
  /** Those where a session waits come first. */
  machines: ShownBoard[];
  passed_over: PassedOver[];
}

/** This machine as it is now, and each other as its board says. Writes only a cache. */
export const allMachines = useCase(z.strictObject({}), async (ledger): Promise<Outcome<AllMachines>> => {
  const [repo, survey] = await Promise.all([ledger.repository(), surveyWithPanes(ledger.host)]);
  const [{ boards, passedOver, problem }, { board }, { policy }] = await Promise.all([
    readBoards(ledger, { isAskedFor: true }),
    readOwnBoard(ledger, survey, repo && readBoardState(repo).look),
    rulebookOnDisk(ledger.root),
  ]);
  const forge = policy.questions.issues ? forgeOf(repo && upstreamOf(repo, undefined)) : undefined;
  const machines = [board, ...boards].map((one) => ({
    ...one,
    this_machine: one === board,
    sessions: one.sessions.map((session) =>
      forge && session.questions
        ? { ...session, questions_url: questionIssueUrl(forge, session.session_id) }
        : session,
    ),
  }));
  const notices = [problem, ...passedOver.map((one) => passedOverLine(one, oneLine)), ...survey.problems];
  return {
    data: { machines: boardsInOrder(machines), passed_over: passedOver },
    findings: [],
    notices: notices.filter((notice) => typeof notice === "string"),
  };
});
