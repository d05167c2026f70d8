import * as z from "zod/mini";
import { words } from "../app/ledger/request-fields.ts";
import { giveBrief } from "../app/questions/brief/give-brief.ts";
import { describeSession } from "../app/reading/describe-session.ts";
import { listedLines, listSessions } from "../app/reading/list-sessions.ts";
import { showConversation } from "../app/reading/show-conversation.ts";
import { shorten } from "../core/base/text.ts";
import { renderSession } from "../core/reading/session-text.ts";
import { option, SESSION, tool } from "./tool.ts";

const MAX_ROW = 300;

export const brief = tool(
  {
    description:
      "How the last sessions in this repository ended, with their open steps, waiting questions and fresh answers.",
    model: z.strictObject({ cwd: option(words, "Another folder than this session's") }),
    example: {},
  },
  async (ledger, request) => {
    const outcome = await giveBrief(ledger, request);
    return { ...outcome, said: [outcome.data.text || "The ledger has nothing to say of this repository."] };
  },
);

export const search = tool(
  {
    description: "Find sessions of any machine, newest first. All that is given must hold.",
    model: z.strictObject({
      query: option(words, "Words that the record holds"),
      here: option(z.boolean(), "Only this repository's"),
      repo: option(words, "owner/repo"),
      ref: option(words, "An issue, as owner/repo#12"),
      file: option(words, "A file that the session touched"),
      commit: option(words, "A commit that it made, by a short or whole hash"),
      since: option(words, "A day, or days back such as 7d"),
      steps: option(z.boolean(), "List open steps in place of sessions"),
      held: option(z.boolean(), "List what waits for a person"),
      limit: option(z.int().check(z.gte(1), z.lte(100)), "Sessions to give, by default 20"),
    }),
    example: { query: "retry uploads", here: true },
  },
  async (ledger, { query, repo, ref, file, commit, limit = 20, ...others }) => {
    const listed = (value?: string) => (value === undefined ? undefined : [value]);
    const filters = {
      ...others,
      repo: listed(repo),
      ref: listed(ref),
      file: listed(file),
      commit: listed(commit),
    };
    const request = { ...filters, words: query?.trim().split(/\s+/), limit: limit + 1 };
    const { data, whyNone, ...outcome } = await listSessions(ledger, request);
    const shown = data.slice(0, limit);
    return {
      ...outcome,
      data: shown.map(({ session }) => ({ session_id: session.id })),
      said: data.length > limit ? [`More than ${limit} fit. Narrow the search, or raise limit.`] : [],
      quoted: whyNone ? [whyNone] : [...listedLines(shown, filters)].map((row) => shorten(row, MAX_ROW)),
    };
  },
);

export const show = tool(
  {
    description: "One session's record: what it was asked, did, decided and left.",
    model: z.strictObject({
      session: words.check(z.describe(SESSION)),
      conversation: option(z.boolean(), "Give its transcript in short, if that is on this machine"),
    }),
    example: { session: "3f2a9c1e" },
  },
  async (ledger, { session, conversation }) => {
    if (conversation) {
      const outcome = await showConversation(ledger, { session });
      return { ...outcome, quoted: [outcome.data.text.trimEnd()] };
    }
    const { data, ...outcome } = await describeSession(ledger, { session });
    return { ...outcome, data: data.session.stored, quoted: renderSession(data.session, data.surroundings) };
  },
);
