import { describe, expect, it } from "vitest";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, pathOf, sandbox, until, uuid } from "../support/sandbox.js";
import { workRepository } from "../support/work-repository.js";

const A = uuid(1);

describe("a checkpoint with no JSON", () => {
  it("adds work and steps, once each, and finishes a step that is done in its own words", async () => {
    const ledger = sandbox().ledger();
    const checkpoint = (...flags) => ledger.must(["record", A, ...flags]);
    for (const _ of ["once", "again"]) {
      await checkpoint(
        "--did",
        "Read the logs",
        "--next",
        "Add jitter",
        "--next",
        "Test it",
        "--review-after",
        "2031-01-05",
      );
    }
    await checkpoint("--did", "add jitter");
    expect(ledger.stored(A)).toMatchObject({
      work_completed: [{ title: "Read the logs" }, { title: "add jitter" }],
      next_steps: [{ title: "Add jitter", done: true }, { title: "Test it" }],
      review_after: "2031-01-05",
    });
    await checkpoint("--next", "Add jitter");
    expect(ledger.stored(A).next_steps[0].done).toBe(false);
  });

  it("has its commits and files checked as a wrap's are, with flags or with JSON", async () => {
    const { box, work } = workRepository();
    const ledger = box.ledger();
    const asAgent = { cwd: work.dir, env: { CLAUDE_CODE_SESSION_ID: A } };
    const head = work.git("rev-parse", "--short", "HEAD");
    await ledger.must(["record", ".", "--did", "True", "--evidence", head, "--evidence", "app.js"], asAgent);
    const { notices } = await ledger.must(
      ["record", ".", "--did", "False", "--evidence", "gone.js"],
      asAgent,
    );
    await ledger.record(".", { work_completed: [{ title: "Invented", evidence: ["abc1234"] }] }, [], asAgent);
    expect(notices.join()).toContain("gone.js");
    const { stdout } = await ledger.cli(["brief"], asAgent);
    expect(stdout.match(/Did.*/g)).toEqual([
      'Did (unverified): "Invented"',
      'Did (unverified): "False"',
      'Did: "True"',
    ]);
  });

  it.each([
    [["--evidence", "app.js"], "no work that it shows"],
    [["--review-after", "soon"], "is no day"],
    [["--did", " "], /\S/],
    [["--did", "Work", "--replace"], "would drop"],
  ])("refuses %j", async (flags, message) => {
    const ledger = sandbox().ledger();
    expect(await ledger.run(["record", A, ...flags])).toMatchObject({
      status: 2,
      error: { message: expect.stringMatching(message) },
    });
    expect(ledger.has(pathOf(A))).toBe(false);
  });
});

describe("done", () => {
  it("takes numbers, titles and words, keeps the numbers, and finishes nothing when one is unclear", async () => {
    const ledger = sandbox().ledger();
    await ledger.record(A, {
      next_steps: ["Test uploads", "Test downloads", { title: "Write the manual", home: "TODO.md" }],
      next: "Release",
    });
    const open = async (...steps) =>
      (await ledger.must(["done", A, ...steps])).data.open.map(({ number }) => number);
    expect(await ledger.run(["done", A, "3", "test"])).toMatchObject({
      error: { code: "ambiguous", hint: 'Give a number: 1 "Test uploads", 2 "Test downloads".' },
    });
    expect(await ledger.run(["done", A, "9"])).toMatchObject({ status: 3, error: { code: "not-found" } });
    expect(await open("TEST UPLOADS")).toEqual([2, 3, 4]);
    expect(await open("manual", "4")).toEqual([2]);
    expect(await open("1")).toEqual([2]);
    expect(ledger.stored(A).next_steps[2]).toEqual({
      title: "Write the manual",
      home: "TODO.md",
      done: true,
    });
    expect(await ledger.run(["done", uuid(2), "1"])).toMatchObject({ status: 3 });
  });
});

describe("ask", () => {
  it("holds each question once, with its options, and takes no answer from other options", async () => {
    const ledger = sandbox().ledger();
    const ask = async (...args) => (await ledger.must(["ask", A, ...args])).data;
    const port = ["Which port?", "--option", "80", "--option", "443", "--recommend", "443"];
    expect(await ask(...port)).toMatchObject({ question: "H1", record: { status: "held" } });
    expect(await ask(...port)).toMatchObject({ question: "H1", changed: false });
    expect(await ask(`Rotate ${madeUpToken()}?`)).toMatchObject({ question: "H2" });
    await ledger.must(["decide", A, "H1", "443"]);
    expect(await ask(...port)).toMatchObject({ question: "H1", answer: { text: "443" } });
    expect(await ask("Which port?", "--option", "22", "--option", "23")).toMatchObject({
      question: "H3",
      answer: null,
    });
    expect(await ledger.run(["ask", A, "Close #12?"])).toMatchObject({ status: 1 });
  });
});

describeWith(["tmux"], "send", () => {
  it("enters a message at an idle, empty prompt, and notes it masked", async () => {
    const { ledger, agent } = machine();
    const { keys } = await agent("build", { id: A });
    const text = `Go on with #12; $(date) Enter ${madeUpToken()}`;
    await ledger.must(["send", "build", text, "--dry-run"]);
    expect(keys()).toBe("");
    await ledger.must(["send", "build", "-"], { input: `${text}\n` });
    await until(() => keys().endsWith("\r"));
    expect(keys()).toBe(`${text}\r`);
    expect(JSON.stringify(ledger.stored(A).observations)).toContain(
      "Sent into its prompt: Go on with `#12`; $(date) Enter [masked github-token]",
    );
  });

  it.each([
    ["is busy", { status: "busy" }, "not idle"],
    ["waits at a dialog", { status: "waiting" }, "not idle"],
    ["has a draft", { draft: "half a thought" }, "not empty"],
  ])("types nothing into an agent that %s", async (_, state, reason) => {
    const { ledger, agent } = machine();
    const { keys } = await agent("build", { id: A, ...state });
    expect(await ledger.run(["send", "build", "Go on"])).toMatchObject({
      status: 4,
      error: { message: expect.stringContaining(reason) },
    });
    expect({ keys: keys(), isNoted: ledger.has(pathOf(A)) }).toEqual({ keys: "", isNoted: false });
  });
});
