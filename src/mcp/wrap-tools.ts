import * as z from "zod/mini";
import { words } from "../app/ledger/request-fields.ts";
import { readPatch } from "../app/record/record-session.ts";
import { runWrap } from "../app/wrap/run-wrap.ts";
import { wrapText } from "../app/wrap/wrap-text.ts";
import { LedgerError } from "../core/base/errors.ts";
import { asObject, type JsonObject } from "../core/base/json/value.ts";
import { type Tool, tool } from "./tool.ts";

// Planning and approving are two tools, so that the harness can run `wrap` freely and ask its user before `approve_wrap`.

const SHOW_THE_PLAN =
  "Nothing is written yet. Show the user this plan as it stands, wait, and give their answer to approve_wrap.";

const leaveToUser = (id: string): string =>
  `Nothing is written yet, and no tool here may carry this plan out. Save the handover as a JSON file, and give the user this to run in a terminal: sessledger wrap ${id} --from FILE`;

/** A wrap may need no approval, so it must not be a way to store an answer under the owner's name. */
function refuseAnswers({ held_decisions, agent_proposal, earlier_proposals }: JsonObject): void {
  const questions = [held_decisions, agent_proposal, earlier_proposals].flat().map(asObject);
  if (questions.every(({ answer, wait }) => answer == null && wait == null)) return;
  throw new LedgerError(
    "usage",
    'A question in a handover takes no "answer" and no "wait". Nothing was written.',
    {
      hint: "Leave those out. Store what the user has answered with the answer tool.",
    },
  );
}

export const wrap = (offersApproval: boolean): Tool =>
  tool(
    {
      description:
        "Plan the end of this session, before /clear or /exit: its closing record, and what becomes of its files. A plan that changes a file is given for the user to approve, and any other is carried out at once. The sessledger skill says what a handover holds.",
      writes: "ledger",
      model: z.strictObject({
        handover: z
          .record(z.string(), z.unknown())
          .check(
            z.describe("outcome, work_completed, failures, decisions, next_steps, next, harvest, actions"),
          ),
      }),
      example: {
        handover: {
          outcome: "Uploads retry with backoff",
          work_completed: [{ title: "Added backoff", evidence: ["upload.js"] }],
          next: "Add jitter",
          actions: [{ type: "git", action: "commit", message: "Retry uploads", paths: ["upload.js"] }],
        },
      },
    },
    async (ledger, { handover }, { caller, shownHandovers }) => {
      const id = caller?.id ?? "";
      // Should this plan fail, an approval must not go to the one before it.
      shownHandovers.delete(id);
      refuseAnswers(readPatch(ledger.host, { from: handover }).patch);
      const outcome = await runWrap(ledger, { session: ".", from: handover });
      if (outcome.applied) return { ...outcome, said: [wrapText(outcome)] };
      shownHandovers.set(id, asObject(handover));
      return {
        ...outcome,
        error: undefined,
        said: [wrapText(outcome), offersApproval ? SHOW_THE_PLAN : leaveToUser(id)],
      };
    },
  );

export const approveWrap = tool(
  {
    description:
      "Carry out the plan that wrap gave last. Pass on the user's own answer, and never choose for them.",
    writes: "files",
    model: z.strictObject({ answer: words.check(z.describe("all, numbers such as 1,3, none, or cancel")) }),
    example: { answer: "all" },
  },
  async (ledger, { answer }, { caller, shownHandovers }) => {
    const id = caller?.id ?? "";
    const from = shownHandovers.get(id);
    if (!from) {
      throw new LedgerError(
        "not-applied",
        "No plan waits for approval in this session. Nothing was written.",
        {
          hint: "Call wrap, and show the user its plan.",
        },
      );
    }
    const outcome = await runWrap(ledger, { session: ".", from, approve: answer });
    // A plan that failed part of the way is kept, so that it can be approved again.
    if (!outcome.error) shownHandovers.delete(id);
    return { ...outcome, said: [wrapText(outcome)] };
  },
);
