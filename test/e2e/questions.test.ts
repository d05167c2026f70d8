import { describe, expect, it } from "vitest";
import { renderClosingPull } from "../../src/core/forge/review/closing-pull.ts";
import { clones, pathOf, sandbox, uuid } from "../support/sandbox.js";

const ID = uuid(1);
const withOptions = (...options) => options.flatMap((option) => ["--option", option]);
const ask = (ledger, question, ...flags) => ledger.must(["ask", ID, question, ...flags]);
const printed = async (ledger, args) => (await ledger.cli(args)).stdout;
const editByHand = (ledger, from, to) =>
  ledger.write(pathOf(ID), ledger.read(pathOf(ID)).replaceAll(from, to));

describe("decide", () => {
  it("picks an option as a reply from the phone does, and prints what it answered", async () => {
    const ledger = sandbox().ledger();
    await ask(ledger, "Which queue?", ...withOptions("Redis", "RabbitMQ"));
    await ask(ledger, "How many retries?", ...withOptions("1", "3", "5"));
    expect(await printed(ledger, ["show", ID])).toMatch(/2\. RabbitMQ[^]*B\. 3/);
    expect(await printed(ledger, ["decide", ID, "H1", "2"])).toContain('  H1 "Which queue?"\n  → RabbitMQ\n');
    expect(await ledger.run(["decide", ID, "H2", "2"])).toMatchObject({ status: 3 });
    expect((await ledger.must(["decide", ID, "H2", "3"])).data.question).toMatchObject({
      name: "H2",
      text: "How many retries?",
      answer: { text: "3" },
    });
  });

  it("with --wording, as the page gives it, answers no question that was reworded since", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ask(ledger, "Drop which?", ...withOptions("orders", "none"));
    await ledger.must(["export", "html", box.at("page")]);
    const [, wording] = /fingerprint\W+(\w+)/.exec(/"name":"H1".*/.exec(box.read("page/index.html"))[0]);
    await ledger.must(["decide", ID, "H1", "1", "--wording", wording, "--dry-run"]);
    await ask(ledger, "Drop which?", ...withOptions("users", "none"));
    expect(await ledger.run(["decide", ID, "H1", "1", "--wording", wording])).toMatchObject({
      status: 4,
      error: { message: expect.stringContaining("reworded") },
    });
  });

  it("refuses a number that a sync has given to another machine's question, on the machine that gave it out", async () => {
    const { ledgers } = await clones(2);
    const [a, b] = ledgers;
    await a.record(ID, { title: "Shared" });
    await a.sync();
    await b.sync();
    await ask(a, "Drop production?");
    await a.sync();
    expect((await ask(b, "Add an index?")).data.question).toBe("H1");
    await b.sync();
    await a.sync();

    for (const args of [
      ["decide", ID, "H1", "yes"],
      ["withdraw", ID, "1"],
    ]) {
      expect(await b.run(args)).toMatchObject({
        status: 3,
        error: { message: expect.stringMatching(/H2 "Add an index\?".*H1 "Drop production\?"/) },
      });
    }
    const { hint } = (await b.run(["decide", ID, "H1", "yes"])).error;
    await b.must(["decide", ID, ...hint.split("`")[1].split(" "), "no", "--dry-run"]);
    await a.must(["decide", ID, "H1", "no", "--dry-run"]);
    await b.must(["decide", ID, "H2", "yes"]);
    expect((await b.must(["decide", ID, "H1", "no"])).data.question.text).toBe("Drop production?");
  });
});

describe("a question that is asked again while it waits", () => {
  it.each([
    [["orders_tmp", "none"], [], undefined],
    [["none", "orders"], [], "orders"],
    [["none"], ["--recommend", "none"], "none"],
    [["orders", "none", "all"], [], "orders"],
    [["users", "sessions"], [], undefined],
  ])("with %j has only those options", async (options, flags, recommendation) => {
    const ledger = sandbox().ledger();
    await ask(ledger, "Drop which table?", ...withOptions("orders", "none"), "--recommend", "orders");
    await ask(ledger, "Drop which table?", ...withOptions(...options), ...flags);
    expect(ledger.stored(ID).held_decisions).toEqual([
      { id: "H1", title: "Drop which table?", options, recommendation },
    ]);
  });

  it("on two machines has the options of one, and keeps the other's as a conflict", async () => {
    const [a, b] = (await clones(2)).ledgers;
    await ask(a, "Drop which table?", ...withOptions("orders", "none"));
    await a.sync();
    await b.sync();
    await ask(a, "Drop which table?", ...withOptions("users", "none"));
    await ask(b, "Drop which table?", ...withOptions("logs", "none"));
    await a.sync();
    await b.sync();
    expect(b.stored(ID)).toMatchObject({
      held_decisions: [{ options: ["users", "none"] }],
      conflicts: [{ value: ["logs", "none"] }],
    });
  });
});

describe("an answer", () => {
  const held = async (ledger) => (await ledger.must(["list", "--held"])).data;

  it.each([
    ["title", "staging", "production"],
    ["options", '"no"', '"never"'],
    ["recommendation", "Be careful", "Go ahead"],
  ])("counts no more once its question's %s is changed by hand", async (_, from, to) => {
    const ledger = sandbox().ledger();
    await ask(ledger, "Drop staging?", ...withOptions("yes", "no"), "--recommend", "Be careful");
    await ledger.must(["decide", ID, "H1", "yes"]);
    editByHand(ledger, from, to);
    expect(await held(ledger)).toHaveLength(1);
    expect(await printed(ledger, ["show", ID])).not.toMatch(/→ yes|answer: yes/i);

    ledger.commitAll();
    await ledger.must(["decide", ID, "H1", "Only on Sunday"]);
    expect(await held(ledger)).toEqual([]);
    expect(ledger.stored(ID).held_decisions[0].earlier_answers).toMatchObject([{ text: "yes" }]);
    expect(await printed(ledger, ["show", ID])).not.toContain("earlier: yes");
  });

  it("is tied to its wording when it came in a patch, or answers a proposal", async () => {
    const ledger = sandbox().ledger();
    await ledger.record(ID, {
      held_decisions: [{ title: "Drop staging?", answer: "yes" }],
      agent_proposal: { recommendation: "Wipe staging weekly" },
    });
    await ledger.must(["decide", ID, "proposal", "Agreed"]);
    editByHand(ledger, "staging", "production");
    expect(await printed(ledger, ["list", "--held"])).toMatch(
      /H1 .*Drop production[^]*proposal .*Wipe production/,
    );
  });

  it("stands when a word of its question is masked later", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ask(ledger, "Bill Globex?");
    await ledger.must(["decide", ID, "H1", "yes"]);
    box.write("home/.config/sessledger/config.json", { mask: ["Globex"] });
    expect(await held(ledger)).toEqual([]);
    await ledger.must(["check", "--fix"]);
    expect(ledger.stored(ID).held_decisions[0].title).toBe("Bill [masked word]?");
    expect(await held(ledger)).toEqual([]);
  });
});

describe("withdraw", () => {
  it("ends the hold, keeps the words, and never lets the number be given again", async () => {
    const ledger = sandbox().ledger();
    await ask(ledger, "Drop staging?");
    expect((await ledger.must(["withdraw", ID, "H1"])).data).toMatchObject({
      status: "in_progress",
      waiting: [],
    });
    expect((await ask(ledger, "Drop staging?")).data.question).toBe("H2");
    await ledger.record(ID, { agent_proposal: { recommendation: "Split it" } });
    await ledger.must(["withdraw", ID, "proposal"]);
    await ledger.record(ID, { held_decisions: [{ id: "H1", title: "Reuse a number?" }] });
    await ledger.record(ID, { held_decisions: ["Only this?"] }, ["--replace"]);
    expect(ledger.stored(ID)).toMatchObject({
      held_decisions: [{ id: "H5", title: "Only this?" }],
      withdrawn_decisions: [
        { id: "H1", title: "Drop staging?", withdrawn: { at: expect.any(String) } },
        { id: "H3", title: "Split it" },
      ],
    });
    expect(await ledger.run(["decide", ID, "H1", "yes"])).toMatchObject({ status: 3 });
  });

  it("takes back no answer, here or in a merge", async () => {
    const [a, b] = (await clones(2)).ledgers;
    await ask(a, "Drop staging?");
    await a.sync();
    await b.sync();
    await a.must(["decide", ID, "H1", "no"]);
    expect(await a.run(["withdraw", ID, "H1"])).toMatchObject({ status: 4 });
    await b.must(["withdraw", ID, "H1"]);
    await a.sync();
    await b.sync();
    expect(b.stored(ID).held_decisions).toMatchObject([{ id: "H1", answer: { text: "no" } }]);
    expect(b.stored(ID).withdrawn_decisions).toBeUndefined();
  });

  it.each([0, 1])(
    "keeps its number from a question of another machine, when clone %i pushes first",
    async (first) => {
      const { ledgers } = await clones(2);
      const [a, b] = ledgers;
      await ask(a, "Drop staging?");
      await a.must(["withdraw", ID, "H1"]);
      await ask(b, "Add an index?");
      await ledgers[first].sync();
      await ledgers[1 - first].sync();
      expect(ledgers[1 - first].stored(ID)).toMatchObject({
        status: "held",
        withdrawn_decisions: [{ id: `H${first + 1}`, title: "Drop staging?" }],
        held_decisions: [{ id: `H${2 - first}`, title: "Add an index?" }],
      });
    },
  );
});

it("a closing's pull request mentions the owners, under a title that can be read aloud and closes no issue", () => {
  const session = { id: ID, title: "Fixes acme/app#12: `retry` @all https://example.test/acme/app/issues/3" };
  expect(renderClosingPull(session, ["owner"])).toEqual({
    title: "Close the session: Fixes acme/app number 12 retry all",
    body: expect.stringMatching(/^@owner Merge to close/),
  });
  expect(renderClosingPull({ id: ID }, []).title).toBe("Close the session 00000001");
});
