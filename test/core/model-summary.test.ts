import { describe, expect, it } from "vitest";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";
import { addedWords } from "../../src/core/record/removal.ts";
import { modelSummaryOf } from "../../src/core/record/session/model-summary.ts";
import { readSummaryAnswer, summaryPrompt } from "../../src/core/record/summaries/model-exchange.ts";
import { wantsSummary } from "../../src/core/record/summaries/wants-summary.ts";
import { quotesConversation, withoutNewWords } from "../../src/core/record/without-words.ts";
import { uuid } from "../support/sandbox.js";
import { second } from "../support/transcripts.js";

const base = { session_id: uuid(1), status: "unreviewed" };
const summarised = (seconds, by = "claude") => ({
  ...base,
  model_summary: { by, at: second(seconds), title: { quote: `By ${by}` }, outcome: { quote: "Found" } },
});

describe("a stored summary", () => {
  it("holds until a later prompt", () => {
    const askedAt = (seconds) => ({
      ...summarised(10),
      recap: { prompts: [{ at: second(0) }, { at: second(seconds) }] },
    });
    expect(modelSummaryOf(askedAt(10))).toEqual({ by: "claude", title: "By claude", outcome: "Found" });
    expect(modelSummaryOf(askedAt(11))).toBeUndefined();
  });

  it.each([
    null,
    "words",
    [],
    { by: "claude", at: second(0) },
    { by: "claude", title: { quote: "Undated" } },
  ])("reads as none in the shape %j", (model_summary) =>
    expect(modelSummaryOf({ model_summary })).toBeUndefined(),
  );

  it("is taken whole from the later side of a merge", () => {
    const [early, late] = [summarised(1), summarised(2, "codex")];
    expect(mergeRecords({ base, pushed: early, local: late }, second(3))).toEqual(late);
    expect(mergeRecords({ base, pushed: late, local: early }, second(3))).toEqual(late);
  });

  it("does not outlive the other side's `remove --words`", () => {
    const pushed = { ...base, metadata: { without_words: true } };
    expect(mergeRecords({ base, pushed, local: summarised(1) }, second(3))).toEqual(pushed);
  });

  it("counts as words of the conversation, and not as somebody's own", () => {
    expect(quotesConversation(summarised(1))).toBe(true);
    expect(withoutNewWords(summarised(1), base)).toEqual(base);
    expect(withoutNewWords(summarised(2, "codex"), summarised(1))).toEqual(summarised(1));
    expect(addedWords(base, summarised(1))).toBeUndefined();
  });
});

describe("the exchange with a model", () => {
  it("is bounded", () => {
    expect(summaryPrompt(Array(5000).fill("  | A line of the reply")).length).toBeLessThan(18_000);
  });

  it("forgives a code fence", () => {
    expect(readSummaryAnswer('```json\n{"title": "A", "outcome": "B"}\n```\n')).toEqual({
      title: "A",
      outcome: "B",
    });
  });

  it.each([
    { title: "A" },
    { title: "A", outcome: " " },
    { title: "…", outcome: "…" },
    { title: "A", outcome: "One\nTwo" },
    { title: "A", outcome: ["B"] },
    { title: "A", outcome: "long ".repeat(100) },
    { title: "A", outcome: "B", status: "complete" },
  ])("refuses the answer %j", (answer) => expect(readSummaryAnswer(JSON.stringify(answer))).toBeUndefined());
});

it.each([
  ["read", true],
  ["opened", false],
  ["updated", false],
])("a session that %s a pull request wants a summary: %s", (role, wants) => {
  expect(wantsSummary({ ...base, recap: { pull_requests: [{ ref: "acme/app#1", role }] } })).toBe(wants);
});
