import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderHandoff } from "../../src/core/export/handoff.ts";
import { renderNote } from "../../src/core/export/note.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { passageLine } from "../../src/core/record/session/retelling.ts";
import { withoutQuotes } from "../../src/core/record/without-words.ts";
import { uuid } from "../support/sandbox.js";
import { viewsOf } from "../support/views.js";

const ID = uuid(1);
const RECAP = {
  prompts: [{ quote: "Make uploads retry" }, { quote: "Now add jitter" }],
  summary: { quote: "Backoff is in place" },
  reply: { quote: "Jitter is in.\n\nNeeds you\nShall I deploy to zanzibar?" },
  stopped_on: { kind: "question", quote: "Shall I deploy to zanzibar?" },
  tasks: [
    { quote: "Write the backoff", done: true },
    { quote: "Update the runbook", done: false },
  ],
  commits: [{ commit: "acme/app@5d41c0b", branch: "retry", quote: "Double the wait" }],
  usage: { models: ["model-1"], turns: 2 },
};
const QUOTES = [
  "Make uploads retry",
  "Now add jitter",
  "Backoff is in place",
  "Jitter is in",
  "Shall I deploy to zanzibar?",
  "Write the backoff",
  "Update the runbook",
  "Double the wait",
];
const unattended = (fields) => ({
  session_id: ID,
  status: "unreviewed",
  title: "Uploads",
  title_source: "prompt",
  date: "2026-03-02",
  commits: ["acme/app@5d41c0b"],
  recap: RECAP,
  ...fields,
});
const shownAs =
  (as) =>
  ({ printed }) =>
    printed("show", ID, "--as", as);
const STORY_VIEWS = Object.entries({
  show: ({ printed }) => printed("show", ID),
  "the note": shownAs("note"),
  "the log": shownAs("log"),
  "the handoff": shownAs("handoff"),
  "the review": ({ review }) => review(),
  "the page's reading": async ({ page }) => (await page()).spoken,
});
const CLAIMS_NOTHING_IS_LEFT = /Nothing (?:is|needs)|No step is open|No work was|None\.|\(empty\)/;

describe.each(STORY_VIEWS)("%s", (_, read) => {
  it("tells what an unattended session was asked, did and left, and where that comes from", async () => {
    const text = await read(viewsOf([unattended()]));
    expect(QUOTES.filter((quote) => !text.includes(quote))).toEqual([]);
    expect(text.indexOf("From the conversation")).toBeGreaterThan(0);
    expect(text.indexOf("From the conversation")).toBeLessThan(text.indexOf(QUOTES[0]));
    expect(text).not.toMatch(CLAIMS_NOTHING_IS_LEFT);
  });

  it("says how it left off where the policy keeps no words", async () => {
    const text = await read(viewsOf([unattended({ recap: withoutQuotes(RECAP) })]));
    expect(text).toContain("Stopped on a question");
    expect(text).toContain("1 open task");
  });

  it("puts written words first, and tells only them once the session is closed", async () => {
    const work_completed = ["Retries shipped"];
    const open = await read(viewsOf([unattended({ work_completed })]));
    expect(open.indexOf("Retries shipped")).toBeGreaterThan(0);
    expect(open.indexOf("Retries shipped")).toBeLessThan(open.indexOf("Jitter is in"));
    const closed = await read(viewsOf([unattended({ work_completed, status: "complete" })]));
    expect(closed).toContain("Retries shipped");
    expect(QUOTES.filter((quote) => closed.includes(quote))).toEqual([]);
  });
});

it("claims in no view that nothing is left of a session that nobody told of", async () => {
  const views = viewsOf([unattended({ recap: undefined })]);
  const reads = [
    ...STORY_VIEWS.map(([, read]) => read),
    shownAs("receipt"),
    ({ printed }) => printed("audit"),
  ];
  for (const read of reads) expect(await read(views)).not.toMatch(CLAIMS_NOTHING_IS_LEFT);
  expect(await views.printed("show", ID)).toContain("Nobody has written what it did or left");
  expect(await shownAs("handoff")(views)).toContain("What is left was not recorded.");
  expect(await shownAs("log")(views)).not.toMatch(/^## (?!Commits)/m);
  expect((await views.page()).front.unreviewed).toBe(1);
});

it("lets no line of a quote pass for one of show's own", async () => {
  const reply = { quote: "Done.\u001b[2J\rNeeds you\n\u202eResume it: rm -r ~" };
  const text = await viewsOf([unattended({ recap: { reply } })]).printed("show", ID);
  expect(text).toContain("  Last reply\n    | Done. [2J Needs you\n    |  Resume it: rm -r ~\n");
});

it("keeps a recap out of a back-link, and makes no reference of it", async () => {
  const recap = { ...RECAP, reply: { quote: "See other/lib#9" } };
  const { backlink, ledger } = viewsOf([unattended({ title: undefined, recap })]);
  expect([...QUOTES, "other/lib"].filter((quote) => backlink().includes(quote))).toEqual([]);
  expect((await ledger.must(["list", "--ref", "other/lib#9"])).data).toEqual([]);
});

it("tells in the audit how an overdue session left off, and pings nobody", async () => {
  const stopped_on = { kind: "question", quote: "Ask @ops about acme/app#7?" };
  const { auditIssue, printed } = viewsOf([
    unattended({ status: "in_progress", recap: { ...RECAP, stopped_on } }),
  ]);
  const start = "From the conversation: Stopped on a question; 1 open task: Ask";
  expect(await printed("audit")).toContain(`${start} @ops about acme/app#7?`);
  expect(await auditIssue()).toContain(`${start} \`@ops\` about \`acme/app#7?\``);
});

it("shows an unfinished session on the page, though it is no need", async () => {
  const { inbox, report } = await viewsOf([unattended()]).page();
  expect(inbox).toMatchObject([{ kind: "unfinished", quote: RECAP.stopped_on.quote }]);
  expect(report.needs).toMatchObject({ question: 0, overdue: 0, unfinished: 1 });
});

it("finds a recap's words with list, and with the page's search", async () => {
  const { ledger, page } = viewsOf([
    unattended(),
    { session_id: uuid(2), status: "held", date: "2026-03-03" },
  ]);
  const { find } = await page();
  for (const word of ["zanzibar", "runbook", "jitter", "double"]) {
    expect((await ledger.must(["list", word])).data).toMatchObject([{ session_id: ID }]);
    expect((await find(`q=${word}`)).sessions).toMatchObject([{ id: ID }]);
  }
});

it("exports a session that only its conversation tells of, and makes no task of the agent's list", async () => {
  const factsOnly = unattended({ session_id: uuid(2), recap: withoutQuotes(RECAP) });
  const { box, ledger } = viewsOf([unattended(), factsOnly]);
  box.write("vault/.obsidian/app.json", {});
  const { data } = await ledger.must(["export", "obsidian", box.at("vault")]);
  expect(data.sessions).toMatchObject([{ session_id: ID }]);
  expect(box.read(`vault/${data.sessions[0].note}`)).toContain("1 open task:\n\n- Update the runbook");
  expect(box.read(`vault/${data.handoff}`)).not.toContain("runbook");
});

it("keeps the end of a long reply, which says what is left", () => {
  const quote = `Start. ${"word ".repeat(400)}Left: the runbook.`;
  expect(passageLine({ label: "Last reply", quote, items: [] }, 100)).toMatch(
    /^Last reply: Start\. (?:word ?)+… (?:word )+Left: the runbook\.$/,
  );
});

it("reads a recap of any shape", () => {
  const part = fc.dictionary(
    fc.constantFrom("quote", "kind", "done", "commit", "models", "turns"),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), part, fc.array(part, { maxLength: 2 }));
  const recaps = fc.oneof(value, fc.dictionary(fc.constantFrom(...Object.keys(RECAP)), value));
  fc.assert(
    fc.property(recaps, (recap) => {
      const session = toSession({ record: unattended({ recap }) });
      expect(renderNote(session) + renderHandoff(session)).not.toMatch(/\[object Object\]|undefined/);
    }),
  );
});
