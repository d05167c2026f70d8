import { expect, it } from "vitest";
import { askingRig, DATABASE } from "../support/phone.js";
import { pathOf, uuid } from "../support/sandbox.js";

const PROMPT =
  "Move the payroll of the zeppelin crew to the new store before the quarter ends, and tell nobody";
const QUOTING = {
  title: "Move the payroll of the zeppelin crew",
  title_source: "prompt",
  recap: { prompts: [{ quote: PROMPT }] },
};
const everything = ({ forge }) => JSON.stringify(forge.issuesOf("acme/ledger"));

/** One issue that was answered by mail, one that waits, and an audit that has announced the session as overdue. */
async function ledgerThatQuotes() {
  const rig = await askingRig({
    ...QUOTING,
    held_decisions: [DATABASE, { id: "H2", title: "Keep the old one?" }],
  });
  const wrapped = rig
    .questions()[0]
    .body.replace(/^<!--.*\n/, "")
    .replace(/(.{40}) /g, "$1\n")
    .replace(/^/gm, "> ");
  rig.mail(`2\n\nOn 5 Jan 2026, github-actions[bot] ***@***.***> wrote:\n${wrapped}`);
  await rig.run({ event: "schedule" });
  rig.pull();
  expect(rig.questions()).toMatchObject([{ state: "closed" }, { state: "open" }]);
  expect(everything(rig).match(/zeppelin/g).length).toBeGreaterThanOrEqual(7);
  return rig;
}

async function expectSettled(rig, options) {
  await rig.run({ event: "schedule", ...options });
  await rig.run({ event: "schedule", ...options });
  expect(rig.forge.writes()).toEqual([]);
}

it("a removed session's issues are emptied, open or closed, with the replies that quote them", async () => {
  const rig = await ledgerThatQuotes();
  const issues = rig.questions();
  rig.work.git("rm", "-q", pathOf(uuid(1)));
  rig.push(`remove\n\nRemoves: ${uuid(1)}`);
  await rig.run();
  expect(everything(rig)).not.toMatch(/zeppelin|nobody|Which database|old one/);
  expect(issues).toMatchObject([
    { state: "closed", title: "A removed question", comments: [{ body: expect.stringMatching(/^2\n/) }, {}] },
    { state: "closed", title: "A removed question", comments: [] },
  ]);
  await expectSettled(rig);
});

it("a session without words keeps its questions in its issues, and no conversation", async () => {
  const rig = await ledgerThatQuotes();
  const record = rig.stored();
  const metadata = { ...record.metadata, without_words: true };
  rig.put(1, { ...record, title: undefined, title_source: undefined, recap: undefined, metadata });
  rig.push();
  await rig.run();
  expect(everything(rig)).not.toMatch(/zeppelin|nobody/);
  expect(rig.questions()).toMatchObject([
    { state: "closed", title: "Which database?" },
    { state: "open", body: expect.stringMatching(/Keep the old one\?[^]*\n@owner\n/) },
  ]);
  await expectSettled(rig);
});

it("a ledger that has turned public takes the conversation out of the issues that it has", async () => {
  const rig = await ledgerThatQuotes();
  const payload = { repository: { default_branch: "main", private: false } };
  await rig.run({ event: "schedule", payload });
  expect(everything(rig)).not.toMatch(/zeppelin|nobody/);
  await expectSettled(rig, { payload });
});

it("an open issue loses words that were edited out of its record", async () => {
  const rig = await askingRig({ summary: "The code word is zeppelin" });
  rig.put(1, { status: "held", title: "Choose storage", held_decisions: [DATABASE] });
  rig.push();
  await rig.run();
  expect(everything(rig)).not.toContain("zeppelin");
  expect(rig.questions()).toMatchObject([{ state: "open" }]);
});
