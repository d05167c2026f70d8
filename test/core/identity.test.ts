import { describe, expect, it } from "vitest";
import { answerQuestion } from "../../src/core/questions/answer-question.ts";
import { renderSession } from "../../src/core/reading/session-text.ts";
import { editRecord } from "../../src/core/record/edit/edit.ts";
import { joinReceipt } from "../../src/core/record/import/imported-record.ts";
import { readReceipt } from "../../src/core/record/import/receipt.ts";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";
import { conflictsOf, settleConflicts } from "../../src/core/record/merge/settle.ts";
import { waitingNames } from "../../src/core/record/questions/answer.ts";
import { questionFingerprint } from "../../src/core/record/questions/wording.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { readHandover } from "../../src/core/wrap/actions.ts";
import { renderReceipt } from "../../src/core/wrap/receipt.ts";
import { withWrap } from "../../src/core/wrap/wrapped-record.ts";
import { madeUpToken, uuid } from "../support/sandbox.js";

const at = "2026-03-01T12:00:00Z";
const writer = { name: "agent", hostname: "box", now: Date.parse(at) };
const plain = (value) => JSON.parse(JSON.stringify(value));
const edit = (stored, change) =>
  plain(editRecord(stored, { id: uuid(1), idSource: "given", ...change }, writer));
const patched = (stored, ...patches) =>
  patches.reduce((record, patch) => edit(record, { patch }).record, stored);
const recorded = (...patches) => patched(undefined, ...patches);
const answer = (record, name, text, by = "owner") =>
  plain(answerQuestion(record, { name }, { text, by, at }).record);
/** A question as it is stored with its answer. */
const tied = (question) => ({ ...question, answered_wording: questionFingerprint(question) });
const merge = (base, pushed, local) => plain(mergeRecords({ base, pushed, local }, at));
const inBothOrders = (base, a, b) => [merge(base, a, b), merge(base, b, a)];
const take = (record, which) => plain(settleConflicts(record, "take", which).record);
const show = (record) =>
  renderSession(toSession({ record }), {
    rules: { now: 0, staleDays: 7 },
    issues: [],
    ancestors: [],
    children: [],
    history: [],
    resume: {},
  }).join("\n");
const propose = (recommendation) => ({ agent_proposal: { recommendation } });
const ask = (...held_decisions) => ({ held_decisions });
const steps = (...next_steps) => ({ next_steps });
const YES = { text: "Yes", by: "owner", at };

/** The record's part of a wrap. `approved` lists the numbers of the steps that are carried out. */
function wrapped(stored, given, approved, now = writer.now) {
  const { patch, actions, next } = readHandover({ file: "wrap.json", text: "", patch: given });
  const plan = { claims: [], next, steps: actions.map((action, index) => ({ number: index + 1, action })) };
  const effects = plan.steps.map(({ number }) => ({
    number,
    result: approved.includes(number) ? "done" : "skipped",
  }));
  return plain(withWrap(edit(stored, { patch, closing: {} }).record, plan, effects, { git: null, now }));
}

describe("a proposal", () => {
  const waiting = recorded(propose("Use a queue"));
  const answered = answer(waiting, "proposal", "Yes");

  it("waits when it follows one that was answered, which keeps its answer", () => {
    const record = patched(answered, propose("Drop the table"));
    expect(record.agent_proposal).toEqual({ recommendation: "Drop the table" });
    expect(record.earlier_proposals).toEqual([tied({ recommendation: "Use a queue", answer: YES })]);
    expect(show(record)).toContain("earlier proposal: Use a queue → Yes");
  });

  it.each([{ key_insight: "It is cheap" }, { episode_scope: "Production too" }])(
    "waits again after %j",
    (change) => {
      expect(patched(answered, { agent_proposal: change }).agent_proposal).toEqual({
        recommendation: "Use a queue",
        ...change,
      });
    },
  );

  it.each([false, true])("does not take the answer along from an edited copy (replace: %s)", (replace) => {
    const agent_proposal = { ...answered.agent_proposal, recommendation: "Drop the table" };
    const { record } = edit(answered, { patch: { agent_proposal }, replace });
    expect(waitingNames(record)).toEqual(["proposal"]);
    expect(record.earlier_proposals).toEqual([answered.agent_proposal]);
    expect(edit(record, { patch: { agent_proposal }, replace }).record).toEqual(record);
  });

  it("keeps its answer when it is only repeated", () =>
    expect(patched(answered, propose("Use a queue"))).toEqual(answered));

  it("waits beside an unanswered one, which gets a number, once", () => {
    const first = recorded({
      agent_proposal: { recommendation: "Use a queue", key_insight: "Bursts", proposed_by: "a" },
    });
    const { record, notices } = edit(first, { patch: propose("Use a cache") });
    expect(record.held_decisions).toEqual([
      { id: "H1", title: "Use a queue", description: "Bursts", proposed_by: "a" },
    ]);
    expect(record.agent_proposal).toEqual({ recommendation: "Use a cache" });
    expect(notices).toEqual([expect.stringContaining("H1")]);
    expect(patched(record, { agent_proposal: first.agent_proposal })).toEqual(record);
  });

  it("keeps the answer that one host gave while another proposed something else", () => {
    for (const merged of inBothOrders(waiting, answered, patched(waiting, propose("Drop the table")))) {
      expect(merged.held_decisions).toEqual([tied({ id: "H1", title: "Use a queue", answer: YES })]);
      expect(merged.agent_proposal).toEqual({ recommendation: "Drop the table" });
    }
  });

  it("waits beside the one that another host made", () => {
    expect(merge({}, waiting, recorded(propose("Use a cache")))).toMatchObject({
      ...propose("Use a queue"),
      ...ask({ id: "H1", title: "Use a cache" }),
    });
  });
});

describe("a held decision", () => {
  const question = { title: "Deploy?", description: "To staging", options: ["Yes", "No"] };
  const waiting = recorded(ask(question));
  const answered = answer(waiting, "H1", "Yes");

  it.each([
    [{ title: "Drop the table?" }, { title: "Drop the table?" }],
    [{ description: "To production" }, { ...question, description: "To production" }],
    [{ options: ["No", "Yes"] }, { ...question, options: ["No", "Yes"] }],
    [{ recommendation: "No" }, { ...question, recommendation: "No" }],
    [
      { ...answered.held_decisions[0], title: "Wipe?" },
      { ...question, title: "Wipe?" },
    ],
  ])("that was answered stays, and %j waits under a new number", (change, asked) => {
    const patch = ask({ id: "H1", ...change });
    const { record, notices } = edit(answered, { patch });
    expect(record.held_decisions).toEqual([answered.held_decisions[0], { ...asked, id: "H2" }]);
    expect(record.status).toBe("held");
    expect(notices).toContainEqual(expect.stringMatching(/H1.*H2/));
    expect(patched(record, patch)).toEqual(record);
  });

  it("keeps its answer from new words under --replace too", () => {
    const patch = ask({ ...answered.held_decisions[0], title: "Wipe?" });
    const { record } = edit(answered, { patch, replace: true });
    expect(record.held_decisions).toEqual([
      answered.held_decisions[0],
      { ...question, id: "H2", title: "Wipe?" },
    ]);
    expect(edit(record, { patch, replace: true }).record).toEqual(record);
  });

  it("does not give its number to the one that replaces it", () => {
    expect(edit(waiting, { patch: ask("Wipe?"), replace: true }).record.held_decisions).toEqual([
      { id: "H2", title: "Wipe?" },
    ]);
  });

  it("keeps its answer when a patch leaves its wording alone", () => {
    const record = patched(answered, ask({ title: "deploy?", decision_needed_from: "ops" }));
    expect(record.held_decisions).toEqual([{ ...answered.held_decisions[0], decision_needed_from: "ops" }]);
  });

  it("can be asked again under an unused number", () => {
    expect(waitingNames(patched(answered, ask({ ...question, id: "H2" })))).toEqual(["H2"]);
  });

  it("is reworded by its number while it waits, with a notice", () => {
    const { record, notices } = edit(waiting, { patch: ask({ id: "H1", title: "Deploy today?" }) });
    expect(record.held_decisions).toEqual([{ ...question, id: "H1", title: "Deploy today?" }]);
    expect(notices).toEqual([expect.stringContaining("/held_decisions/0/title")]);
  });

  it.each([
    { title: "Deploy?", description: "To production" },
    { id: "H1", title: "Which database?", options: ["SQLite", "Postgres"] },
  ])("stays beside %j, which may be another question", (other) => {
    const { record, notices } = edit(waiting, { patch: ask(other) });
    expect(record.held_decisions).toEqual([...waiting.held_decisions, { ...other, id: "H2" }]);
    expect(notices).toEqual([expect.stringContaining("both are kept")]);
  });

  it("is not doubled when it has no title", () => {
    expect(recorded(ask({ question: "Ship?" }), ask({ question: "Ship?" })).held_decisions).toHaveLength(1);
  });

  it("takes a patch's answer whole, and keeps the earlier one", () => {
    expect(patched(answered, ask({ id: "H1", answer: { text: "No" } })).held_decisions).toEqual([
      tied({ ...question, id: "H1", answer: { text: "No" }, earlier_answers: [YES] }),
    ]);
  });

  it("keeps the answer that one host gave while another reworded it, and the new wording waits", () => {
    const reworded = patched(waiting, ask({ id: "H1", description: "To production" }));
    for (const merged of inBothOrders(waiting, answered, reworded)) {
      expect(merged.held_decisions).toEqual([
        answered.held_decisions[0],
        { ...reworded.held_decisions[0], id: "H2" },
      ]);
      expect(merged.status).toBe("held");
    }
  });

  it("takes an answer with a bare number, in backticks, and takes it only once", () => {
    const record = answer(waiting, "H1", "As in  #688");
    expect(record.held_decisions[0].answer.text).toBe("As in  `#688`");
    expect(answer(record, "H1", "As in  #688")).toEqual(record);
  });

  it("shows its recommendation", () => {
    expect(show(recorded(ask({ title: "Deploy?", recommendation: "Wait" })))).toContain(
      "Recommendation: Wait",
    );
  });

  it("has a fingerprint that only its wording changes", () => {
    expect(questionFingerprint(question)).toBe("11sgwhf");
    const same = {
      ...question,
      id: "H9",
      answer: YES,
      title: " Deploy? ",
      options: [{ title: "Yes" }, "No"],
    };
    expect(questionFingerprint(same)).toBe(questionFingerprint(question));
    for (const change of [{ title: "Wipe?" }, { description: "To production" }, { options: ["No", "Yes"] }]) {
      expect(questionFingerprint({ ...question, ...change })).not.toBe(questionFingerprint(question));
    }
    const proposal = { recommendation: "Use a queue", key_insight: "Bursts" };
    const [moved] = recorded({ agent_proposal: proposal }, propose("Use a cache")).held_decisions;
    expect(questionFingerprint(moved)).toBe(questionFingerprint(proposal));
  });
});

describe("a list item", () => {
  const [one, two] = ["one", "two"].map((description) => ({ title: "T", description }));

  it.each([
    [
      "a done step of its id",
      [{ id: 1, title: "Add tests", done: true }],
      { id: 1, title: "Rotate the keys" },
    ],
    ["an open step of its id", [{ id: 1, title: "Add tests" }], { id: 1, title: "Rotate the keys" }],
    ["an untitled step of its id", [{ id: 1, task: "A" }], { id: 1, task: "B" }],
    ["a done step of its title", [{ ...one, done: true }], two],
    ["two steps of its title", [one, two], { title: "T", description: "three" }],
    ["two open steps that it may finish", [one, two], { title: "T", done: true }],
  ])("is kept beside %s, with a notice", (_, stored, item) => {
    const { record, notices } = edit(recorded(steps(...stored)), { patch: steps(item) });
    expect(record.next_steps).toEqual([...stored, item]);
    expect(notices).toEqual([expect.stringMatching(/\/next_steps\/0.*both are kept/)]);
    expect(patched(record, steps(item))).toEqual(record);
  });

  it.each([
    ["its title in another case", { title: "Add jitter" }, { title: "add  jitter." }],
    ["its id", { id: 1, title: "Add jitter" }, { id: "1" }],
    ["its whole value", { task: "Add jitter" }, { task: "Add jitter" }],
  ])("is finished by %s", (_, stored, named) => {
    const record = recorded(steps("Other", stored), steps({ ...named, done: true }));
    expect(record.next_steps).toEqual(["Other", { ...stored, ...(named.id && named), done: true }]);
  });

  it("is told apart by letter case where it is a path or a tag", () => {
    const lists = (name) => ({ tags: [name], files_touched: [name], artifacts: [{ path: name }] });
    expect(recorded(lists("Makefile"), lists("makefile"))).toMatchObject({
      tags: { length: 2 },
      files_touched: { length: 2 },
      artifacts: { length: 2 },
    });
  });

  it("is found among its namesakes by its description, in a patch and in a merge", () => {
    const base = recorded({ work_completed: [one, two] });
    const evidence = { work_completed: [{ ...two, evidence: ["9fceb02"] }] };
    const expected = [one, ...evidence.work_completed];
    expect(patched(base, evidence).work_completed).toEqual(expected);
    expect(merge({}, base, evidence).work_completed).toEqual(expected);
    const elsewhere = patched(base, { work_completed: [{ ...one, related_files: ["a.ts"] }] });
    for (const merged of inBothOrders(base, elsewhere, patched(base, evidence))) {
      expect(merged.work_completed).toEqual([elsewhere.work_completed[0], expected[1]]);
    }
  });

  it("is not done in words that another host gave it meanwhile", () => {
    const merged = merge(steps(one), steps({ ...one, done: true }), steps(two));
    expect(merged.next_steps).toEqual([{ ...one, done: true }, two]);
  });
});

describe("replaced text", () => {
  const stored = recorded({ mission: "First", work_completed: [{ title: "T", description: "First" }] });
  it.each([
    ["/mission", { patch: { mission: "Second" } }],
    ["/work_completed/0/description", { patch: { work_completed: [{ title: "T", description: "Second" }] } }],
    ["/mission", { patch: { mission: null }, replace: true }],
  ])("is named: %s", (pointer, change) => {
    expect(edit(stored, change).notices).toEqual([`Replaced the text at ${pointer}, which was "First".`]);
  });

  it("is named by a second close", () => {
    const { record } = edit(stored, { closing: { notes: "First" } });
    expect(edit(record, { closing: { notes: "Second" } }).notices).toEqual([
      expect.stringContaining("/metadata/notes"),
    ]);
    expect(edit(record, { closing: { notes: "First" } }).notices).toEqual([]);
  });

  it("is masked in the notice", () => {
    expect(
      edit({ ...stored, mission: madeUpToken() }, { patch: { mission: "Second" } }).notices[0],
    ).toContain("[masked");
  });

  it("is not a status, a day or a derived title", () => {
    const { record } = edit(undefined, { facts: { title: "Derived", title_source: "prompt" } });
    expect(edit(record, { patch: { title: "Mine", status: "held", date: "2026-01-01" } }).notices).toEqual(
      [],
    );
  });
});

describe("a wrap", () => {
  it.each([
    [[{ task: "A" }, { task: "B" }], "A"],
    [[{ todo: "A" }, { todo: "B" }], "(untitled)"],
    [
      [
        { title: "T", description: "one" },
        { title: "T", description: "two" },
      ],
      "T",
    ],
  ])("stores all of %j, once", (next_steps, next) => {
    const record = wrapped(undefined, { next_steps, next }, []);
    expect(record.next_steps).toMatchObject(next_steps);
    expect(wrapped(record, { next_steps, next }, []).next_steps).toEqual(record.next_steps);
  });

  it("marks only the namesake that was refused, and `show` says so", () => {
    const decisions = ["one", "two"].map((description) => ({ title: "T", description }));
    const record = wrapped(undefined, { decisions, ...steps({ title: "S", home: "acme/app#1" }) }, [2]);
    expect(record.decisions).toEqual([{ ...decisions[0], skipped: true }, decisions[1]]);
    expect(show(record)).toContain("  - T · one (skipped: refused at the wrap)\n  - T · two\n");
    expect(show(record)).toContain("  - S · Home: acme/app#1 (skipped: refused at the wrap)\n");
  });

  it("is not changed by its own receipt, nor by that of the wrap before it", () => {
    const given = {
      work_completed: [{ title: "Added *backoff*.", description: "Three tries" }],
      decisions: [{ title: "Retry on 5xx", home: "acme/app#1" }],
      ...steps("Add jitter", "Tell ops"),
      ...ask({ title: "Deploy?", options: ["Yes", "No"] }),
    };
    const first = wrapped(undefined, given, [1]);
    const receipt = readReceipt(renderReceipt(toSession({ record: first })), uuid(1));
    const later = wrapped(
      answer(first, "H1", "Yes"),
      steps({ title: "Tell ops", done: true }),
      [],
      writer.now + 1000,
    );
    for (const record of [first, later]) expect(joinReceipt(record, receipt, at)).toEqual(record);
    const other = {
      ...receipt,
      wrap: { at: "2026-04-01" },
      work_completed: [receipt.work_completed, { title: "New" }].flat(),
    };
    expect(joinReceipt(first, other, at).work_completed).toEqual([...first.work_completed, { title: "New" }]);
  });
});

describe("a conflict", () => {
  const base = recorded(steps({ title: "A", owner: "a" }, { title: "B", owner: "b" }));
  const owned = (owner) => patched(base, steps({ title: "B", owner }));
  const clashed = merge(base, owned("pushed"), owned("local"));
  const taken = [
    { title: "B", owner: "local" },
    { title: "A", owner: "a" },
  ];
  const asked = recorded(ask("Deploy?"), propose("Use a queue"));

  it.each(["team", "repo", "project"])("comes of two written values for %s", (field) => {
    const merged = merge({}, { [field]: "acme/a" }, { [field]: "acme/b" });
    expect(conflictsOf(merged)).toEqual([
      { number: 1, pointer: `/${field}`, kept: "acme/a", lost: "acme/b" },
    ]);
  });

  it("does not come of two folders that were observed", () => {
    expect(
      merge({}, { cwd: "/a", last_activity_at: at }, { cwd: "/b", last_activity_at: at }).conflicts,
    ).toBeUndefined();
  });

  it("follows its item through a reordering", () => {
    const reordered = { ...clashed, next_steps: clashed.next_steps.toReversed() };
    expect(conflictsOf(reordered)).toEqual([
      { number: 1, pointer: "/next_steps/0/owner", kept: "pushed", lost: "local", item: "B" },
    ]);
    expect(take(reordered).next_steps).toEqual(taken);
  });

  it("follows its item through a wrap, though it was stored as a bare pointer", () => {
    const stored = { ...clashed, conflicts: [{ pointer: "/next_steps/1/owner", value: "local", at }] };
    expect(take(wrapped(stored, { next: "B" }, [])).next_steps).toEqual(taken);
  });

  it("cannot be taken once its item has gone", () => {
    expect(() => take({ ...clashed, ...steps("C", "D") })).toThrow("removed or reworded");
  });

  it("over an answer is taken whole, with its signer, wherever the question has moved", () => {
    const answers = (text, by) => answer(answer(asked, "H1", text, by), "proposal", text, by);
    const merged = merge(asked, answers("Yes", "owner"), answers("No", "other"));
    const settled = take(patched(merged, propose("Drop the table")));
    const expected = { answer: { text: "No", by: "other", at }, earlier_answers: [YES] };
    expect(settled).toMatchObject({ held_decisions: [expected], earlier_proposals: [expected] });
    expect(waitingNames(settled)).toEqual(["proposal"]);
  });

  it("over an answer is taken whole, though it was stored in parts", () => {
    const conflicts = Object.entries({ text: "No", by: "other" }).map(([key, value]) => ({
      pointer: `/held_decisions/0/answer/${key}`,
      value,
      at,
    }));
    const settled = take({ ...answer(asked, "H1", "Yes"), conflicts }, "1");
    expect(settled.held_decisions[0].answer).toEqual({ text: "No", by: "other", at });
    expect(settled.conflicts).toBeUndefined();
  });

  it("over a wording that has since been answered makes a new question", () => {
    const reworded = (title) => patched(asked, ask({ id: "H1", title }));
    const merged = merge(asked, reworded("Deploy to staging?"), reworded("Deploy to production?"));
    expect(take(answer(merged, "H1", "Yes")).held_decisions).toEqual([
      tied({ id: "H1", title: "Deploy to staging?", answer: YES }),
      { id: "H2", title: "Deploy to production?" },
    ]);
  });
});
