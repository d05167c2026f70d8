import * as z from "zod/mini";
import { words } from "../app/ledger/request-fields.ts";
import { writtenLines } from "../app/ledger/write/written-lines.ts";
import { ask as askPerson } from "../app/questions/ask.ts";
import { finishedLines, finishSteps } from "../app/record/finish-steps.ts";
import { recordSession } from "../app/record/record-session.ts";
import { renderResult } from "../core/questions/brief/news.ts";
import { option, SESSION, type Tool, tool, waitOption } from "./tool.ts";

const list = z.array(words);

export const checkpointFields = {
  did: option(list, "What was done, a sentence each"),
  evidence: option(list, "Commits and files that show the last of did. Each is checked"),
  next: option(list, "Steps that are left"),
  title: option(words, "What the session is about"),
  review_after: option(words, "When a person should look again: a day, or 7d"),
};

export const isNotEmpty = (fields: object): boolean => Object.values(fields).flat().some(Boolean);

export const checkpoint = tool(
  {
    description:
      "Add to this session's record, after each piece of work. Items merge by title, so send only what is new. Write for a reader who has not seen the session, and name an issue in full, as acme/app#12.",
    writes: "ledger",
    model: z.strictObject(checkpointFields).check(z.refine(isNotEmpty, "It is empty")),
    example: { did: ["Added backoff to uploads"], evidence: ["upload.js"], next: ["Add jitter"] },
  },
  async (ledger, { title, review_after: reviewAfter, ...lists }) => {
    const from = title === undefined ? undefined : { title };
    const outcome = await recordSession(ledger, { session: ".", from, reviewAfter, ...lists });
    return { ...outcome, said: writtenLines(outcome.data, ["Recorded", ""]) };
  },
);

export const ask = (longestWait: number): Tool =>
  tool(
    {
      description:
        "Ask the owner for a decision. It reaches their phone, so say all that they need to decide. Without wait_seconds go on with other work: the answer comes to you. Until it has, asking the same again only goes on waiting. After that it is a new question.",
      writes: "ledger",
      model: z.strictObject({
        question: words,
        options: option(list, "Possible answers"),
        recommend: option(words, "What you would choose"),
        wait_seconds: waitOption(longestWait, "Wait this long for the answer"),
      }),
      example: { question: "How many retries?", options: ["3", "5"], recommend: "5", wait_seconds: 30 },
    },
    async (ledger, { recommend: recommendation, wait_seconds: wanted, ...asking }, { signal }) => {
      const waitSeconds = wanted && Math.min(wanted, longestWait);
      const request = { session: ".", ...asking, recommendation, waitSeconds };
      // No answer yet is no fault of the call's.
      const { asked, news, error: unanswered, ...outcome } = await askPerson(ledger, request, { signal });
      if (news) return { ...outcome, said: [renderResult(news)] };
      const said = unanswered
        ? [`${unanswered.message} ${unanswered.hint}`]
        : writtenLines(outcome.data, [`Asked ${asked.name} of`, ""]);
      return { ...outcome, said };
    },
  );

export const done = tool(
  {
    description: "Finish open steps, of this session or of an earlier one that the brief names.",
    writes: "ledger",
    model: z.strictObject({
      steps: z.array(z.union([words, z.int()])).check(z.minLength(1), z.describe("Numbers or titles")),
      session: option(words, `${SESSION}, which is the default`),
    }),
    example: { session: "3f2a9c1e", steps: [2] },
  },
  async (ledger, { steps, session = "." }) => {
    const outcome = await finishSteps(ledger, { session, steps: steps.map(String) });
    return { ...outcome, quoted: finishedLines(outcome.data, "Finished") };
  },
);
