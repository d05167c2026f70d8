import * as z from "zod/mini";
import { words } from "../app/ledger/request-fields.ts";
import { writtenLines } from "../app/ledger/write/written-lines.ts";
import { sendMessage, sentLine } from "../app/live/messages/send-message.ts";
import { sessionToActOn } from "../app/live/session-to-act-on.ts";
import { decide as decideQuestion, questionLines } from "../app/questions/decide.ts";
import { closeSession } from "../app/record/close-session.ts";
import { recordSession } from "../app/record/record-session.ts";
import { option, tool } from "./tool.ts";
import { checkpointFields, isNotEmpty } from "./writing-tools.ts";

// The tools that act on another session. Each is a tool of its own, since a harness allows a tool whole: a `session`
// argument on `checkpoint` or `answer` would need no prompt. None takes a free patch, which could hold an answer.

const session = words.check(z.describe("Its tmux name, as HOST:NAME if two machines have it, or its id"));

export const record = tool(
  {
    description: "Add to another session's record. For this session's own, use checkpoint.",
    writes: "others",
    model: z
      .strictObject({
        session,
        ...checkpointFields,
        note: option(words, "A note, which its agent hears with its next prompt"),
        proposal: option(words, "What its agent proposes. The owner is asked to decide it"),
        ongoing: option(z.boolean(), "True holds it open on purpose"),
        criteria: option(words, "A link to what it is judged by"),
        judgment: option(words, "A link to the judgment"),
        seat: option(words, "Your seat, which signs those two and so claims the judging"),
      })
      .check(z.refine((fields) => isNotEmpty({ ...fields, session: "", seat: "" }), "It is empty")),
    example: { session: "build", did: ["Added backoff"], proposal: "Split the module" },
  },
  async (ledger, { session: name, title, review_after: reviewAfter, note, proposal, ...others }) => {
    const id = await sessionToActOn(ledger, name);
    const agent_proposal = proposal && { proposed_by: name, recommendation: proposal };
    const from = (title ?? proposal) ? { title, agent_proposal } : undefined;
    const outcome = await recordSession(ledger, { ...others, session: id, from, reviewAfter, observe: note });
    return { ...outcome, quoted: writtenLines(outcome.data, ["Recorded", ""]) };
  },
);

export const send = tool(
  {
    description: "Give another agent a message, as its next prompt.",
    writes: "others",
    model: z.strictObject({
      session,
      text: words,
      queue: option(z.boolean(), "For one that is busy or on another machine. `show` tells once it has it"),
    }),
    example: { session: "build", text: "The review is done. Go on with the migration." },
  },
  async (ledger, request) => {
    const outcome = await sendMessage(ledger, request);
    return { ...outcome, quoted: [sentLine(outcome.data)] };
  },
);

export const close = tool(
  {
    description:
      "Close another session's record. First read what it did, and record what it proposes. For this session, use wrap.",
    writes: "others",
    model: z.strictObject({
      session,
      notes: option(words, "Why it is closed"),
      status: option(z.enum(["complete", "aborted"]), "How it ended, by default complete"),
      exit: option(z.boolean(), "Then end its agent, if that stands idle on this machine"),
    }),
    example: { session: "build", notes: "Shipped in acme/app#12", exit: true },
  },
  async (ledger, request) => {
    const outcome = await closeSession(ledger, {
      ...request,
      session: await sessionToActOn(ledger, request.session),
    });
    const { review, exit } = outcome.data;
    const lines = writtenLines(outcome.data, [review ? "Proposed closing" : "Closed", ""]);
    return { ...outcome, quoted: [...lines, ...(exit?.gone ? ["  the agent has exited"] : [])] };
  },
);

export const decide = tool(
  {
    description:
      "Store the answer that the user typed to you, to another session's question or proposal. Give their words, never a choice of your own.",
    writes: "others",
    model: z.strictObject({
      session,
      question: words.check(z.describe('H1, H2 and so on, or "proposal"')),
      answer: words,
      wording: option(words, "Only where an error asks for it"),
    }),
    example: { session: "build", question: "H1", answer: "Five retries" },
  },
  async (ledger, given) => {
    const outcome = await decideQuestion(ledger, {
      ...given,
      session: await sessionToActOn(ledger, given.session),
    });
    return { ...outcome, said: ["The answer is stored."], quoted: questionLines(outcome.data) };
  },
);
