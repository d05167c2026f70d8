import * as z from "zod/mini";
import type { Outcome } from "../app/ledger/outcome.ts";
import { words } from "../app/ledger/request-fields.ts";
import * as questions from "../app/questions/decide.ts";
import { option, type Reply, tool } from "./tool.ts";

const ownQuestion = {
  question: words.check(z.describe('One of this session\'s questions: H1, H2 and so on, or "proposal"')),
  wording: option(words, "Only where an error asks for it"),
};

const reported = (said: string, outcome: Outcome<questions.QuestionWritten>): Reply => ({
  ...outcome,
  said: [said],
  quoted: questions.questionLines(outcome.data),
});

export const answer = tool(
  {
    description:
      "Store the answer that the user typed to you here, to a question that you asked with ask. That closes its issue. Give their words, never a choice of your own.",
    writes: "ledger",
    model: z.strictObject({ ...ownQuestion, answer: words }),
    example: { question: "H1", answer: "Five retries" },
  },
  async (ledger, args) =>
    reported("The answer is stored.", await questions.decide(ledger, { session: ".", ...args })),
);

export const withdraw = tool(
  {
    description: "Take back a question that needs no answer any more. That closes its issue.",
    writes: "ledger",
    model: z.strictObject(ownQuestion),
    example: { question: "H1" },
  },
  async (ledger, args) =>
    reported("The question is withdrawn.", await questions.withdraw(ledger, { session: ".", ...args })),
);

export const explain = tool(
  {
    description:
      "Reply to what the owner asked back about your question. It reaches their phone, and the question goes on waiting.",
    writes: "ledger",
    model: z.strictObject({ ...ownQuestion, text: words }),
    example: { question: "H1", text: "I mean the orders table." },
  },
  async (ledger, args) =>
    reported(
      "The reply goes to the question's issue.",
      await questions.explain(ledger, { session: ".", ...args }),
    ),
);
