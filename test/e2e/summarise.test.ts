import { appendFileSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readReferences } from "../../src/core/ledger/check/reference-rule.ts";
import { isRunning } from "../support/machine.js";
import { madeUpToken, pathOf, until, uuid } from "../support/sandbox.js";
import { CONFIG, endedSession, SUMMARY, summaryMachine } from "../support/summaries.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

async function withSession(options, variables) {
  const machine = await summaryMachine(variables);
  return { ...machine, id: await endedSession(machine, 1, options) };
}

describe("summarise", () => {
  it("stores a model's title and outcome beside the record's own, and asks only once", async () => {
    const { ledger, id, calls } = await withSession();
    const before = ledger.stored(id);
    const { stdout } = await ledger.cli(["summarise", id, id.slice(0, 8)]);
    expect(stdout).toBe(
      `Summarised ${id}. In the words of claude's model:\n  | ${SUMMARY.title}\n  | ${SUMMARY.outcome}\n`,
    );
    expect(ledger.stored(id)).toEqual({
      ...before,
      model_summary: {
        by: "claude",
        at: expect.any(String),
        title: { quote: SUMMARY.title },
        outcome: { quote: SUMMARY.outcome },
      },
    });
    const { data } = await ledger.must(["summarise", id]);
    expect(data.sessions).toEqual([{ session_id: id, result: "unchanged", by: "claude", ...SUMMARY }]);
    expect(calls()).toHaveLength(1);
  });

  it("asks again once the session has had a later prompt", async () => {
    const { box, ledger, id, calls } = await withSession();
    await ledger.must(["summarise", id]);
    const { path, prompt } = claudeLines(box.at("home/app"), id);
    appendFileSync(box.at(path), jsonl([prompt("And downloads?", { timestamp: new Date().toISOString() })]));
    await ledger.must(["record", "--transcript", box.at(path)]);
    await ledger.must(["summarise", id]);
    expect(calls()).toHaveLength(2);
  });

  it("sends on standard input the masked text that a dry run shows, with nothing that attaches a file", async () => {
    const prompt = `Ask Bluebird about ${madeUpToken()}, @notes.txt and $deploy`;
    const { box, ledger, id, calls } = await withSession({ prompt });
    box.write(CONFIG, { mask: ["Bluebird"] });
    const [planned] = (await ledger.must(["summarise", id, "--dry-run"])).data.sessions;
    expect(calls()).toEqual([]);
    expect(ledger.stored(id).model_summary).toBeUndefined();
    await ledger.must(["summarise", id]);
    expect(box.read("input")).toBe(planned.prompt);
    expect(planned.prompt).toContain("It is the proxy.");
    expect(planned.prompt).not.toMatch(/Bluebird|aB3d|[@$]/);
    expect(calls()[0]).not.toContain("proxy");
  });

  it("masks the answer, which makes no back-link", async () => {
    const { ledger, id, agentSays } = await withSession();
    agentSays(JSON.stringify({ title: "Fix #12", outcome: `See acme/app#7 with ${madeUpToken()}` }));
    await ledger.must(["summarise", id]);
    expect(ledger.everyObject()).not.toContain(madeUpToken());
    expect(ledger.stored(id).model_summary.title.quote).toBe("Fix #12");
    expect(readReferences(ledger.stored(id))).toEqual({ issues: [], problems: [] });
  });

  it("hands on no API key unless it is told to", async () => {
    const keys = {
      ANTHROPIC_API_KEY: "a",
      ANTHROPIC_AUTH_TOKEN: "b",
      OPENAI_API_KEY: "c",
      CODEX_API_KEY: "d",
    };
    const machine = await withSession({}, keys);
    const { box, ledger, id } = machine;
    await ledger.must(["summarise", id]);
    expect(box.read("variables")).not.toMatch(/_API_KEY|AUTH_TOKEN/);
    await ledger.must(["summarise", await endedSession(machine, 2), "--use-api-key"]);
    expect(box.read("variables")).toContain("ANTHROPIC_API_KEY=a");
  });

  it.each([
    ["exits with an error", (m) => m.agentDoes("echo 'No quota' >&2; exit 1"), "failed: No quota"],
    ["fails with exit 0", (m) => m.agentSays("Not logged in", { is_error: true }), "failed: Not logged in"],
    ["prints nothing", (m) => m.agentDoes(""), "other than a title and a line"],
    ["chats", (m) => m.agentSays("Sure! It was about uploads."), "other than a title and a line"],
  ])("leaves the record as it was when the agent %s", async (_, arrange, message) => {
    const machine = await withSession();
    const { box, ledger, id } = machine;
    const before = ledger.read(pathOf(id));
    arrange(machine);
    expect(await ledger.run(["summarise", id])).toMatchObject({
      status: 6,
      error: { code: "model", message: expect.stringContaining(message) },
    });
    expect(ledger.read(pathOf(id))).toBe(before);
    expect(readdirSync(box.root).filter((name) => name.startsWith("sessledger-summary"))).toEqual([]);
  });

  it("stops an agent that never ends, however much it prints", async () => {
    const { box, ledger, id, agentDoes } = await withSession();
    agentDoes(`echo $$ >${box.at("pid")}; while :; do echo Reconnecting; sleep 0.1; done`);
    const { error } = await ledger.run(["summarise", id, "--timeout", "2"]);
    expect(error.message).toContain("gave no answer in 2 seconds");
    expect(ledger.stored(id).model_summary).toBeUndefined();
    await until(() => !isRunning(box.read("pid").trim()), 5);
  });

  it.each([
    ["is excluded", ({ box }) => box.write(CONFIG, { exclude: ["~/app"] }), "Its folder is excluded"],
    ["was removed", ({ ledger, id }) => ledger.must(["remove", id]), "no record"],
    ["is kept without words", ({ ledger, id }) => ledger.must(["remove", id, "--words"]), "without words"],
    ["is in a ledger of facts", ({ ledger }) => ledger.must(["init", "--recap", "facts"]), "keeps no words"],
    [
      "has no transcript",
      ({ box }) => rmSync(box.at("home/.claude"), { recursive: true }),
      "no conversation",
    ],
    ["falls under a faulty mask", ({ box }) => box.write(CONFIG, { mask: "word" }), "mask is not a list"],
  ])("sends nothing of a session that %s", async (_, arrange, message) => {
    const machine = await withSession();
    await arrange(machine);
    expect((await machine.ledger.run(["summarise", machine.id])).error.message).toContain(message);
    expect(machine.calls()).toEqual([]);
  });

  it("goes on after a session that fails", async () => {
    const machine = await withSession();
    const other = await endedSession(machine, 2);
    await machine.ledger.must(["remove", machine.id, "--words"]);
    expect(await machine.ledger.run(["summarise", machine.id, other])).toMatchObject({
      status: 4,
      data: { sessions: [{ result: "failed" }, { result: "summarised" }] },
    });
  });

  it("loses its words to `remove --words`, and takes none from a patch", async () => {
    const { ledger, id } = await withSession();
    await ledger.must(["summarise", id]);
    const { model_summary } = ledger.stored(id);
    const forged = { model_summary: { ...model_summary, outcome: { quote: "All is well." } } };
    for (const flags of [[], ["--replace"]]) {
      const { notices } = await ledger.record(id, forged, flags);
      expect(notices.join()).toContain("model_summary is left out");
      expect(ledger.stored(id).model_summary).toEqual(model_summary);
    }
    await ledger.must(["remove", id, "--words"]);
    expect(ledger.stored(id)).not.toHaveProperty("model_summary");
  });

  it("is taken out by a patch that replaces it with null", async () => {
    const { ledger, id } = await withSession();
    await ledger.must(["summarise", id]);
    await ledger.record(id, { model_summary: null }, ["--replace"]);
    expect(ledger.stored(id)).not.toHaveProperty("model_summary");
  });
});

describe("the sweep's summaries", () => {
  const turnOn = (box, per_day) => box.write(CONFIG, { summaries: { harness: "claude", per_day } });
  const summarised = (ledger, numbers) => numbers.filter((n) => ledger.stored(uuid(n)).model_summary);
  const JOB = ["background", "summaries"];

  it("are off by default", async () => {
    const { ledger, calls } = await withSession();
    await ledger.must(JOB);
    expect(calls()).toEqual([]);
  });

  it("do not hold up the sweep", async () => {
    const { box, ledger, id, agentDoes } = await withSession();
    agentDoes(`until [ -e ${box.at("go")} ]; do sleep 0.1; done; cat ${box.at("answer.json")}`);
    turnOn(box, 5);
    await ledger.must(["sweep"]);
    await until(() => box.has("calls"));
    await ledger.must(["sweep"]);
    expect(ledger.git("show", `HEAD:${pathOf(id)}`)).not.toContain(SUMMARY.outcome);
    box.write("go", "");
    await until(() => ledger.git("show", `HEAD:${pathOf(id)}`).includes(SUMMARY.outcome));
  });

  it("pass over what is told, shipped, running, excluded or another machine's", async () => {
    const machine = await withSession();
    const { box, ledger, calls } = machine;
    const changes = [
      { outcome: "Found it" },
      { commits: ["acme/app@1234567"] },
      { status: "in_progress" },
      { host: "another-machine" },
    ];
    for (const [at, change] of changes.entries()) {
      ledger.edit(pathOf(await endedSession(machine, at + 2)), change);
    }
    ledger.commitAll();
    await endedSession(machine, 6, { cwd: box.at("home/diary") });
    box.write(CONFIG, { exclude: ["~/diary"], summaries: { harness: "claude", per_day: 9 } });
    await ledger.must(JOB);
    expect(summarised(ledger, [1, 2, 3, 4, 5, 6])).toEqual([1]);
    expect(calls()).toHaveLength(1);
  });

  it("keep to the cap in racing processes, newest first, and go on a day later", async () => {
    const machine = await withSession();
    const { box, ledger, calls } = machine;
    for (const n of [2, 3]) await endedSession(machine, n);
    turnOn(box, 2);
    await Promise.all([1, 2, 3].map(() => ledger.cli(JOB)));
    await ledger.must(JOB);
    expect(summarised(ledger, [1, 2, 3])).toEqual([2, 3]);
    expect(calls()).toHaveLength(2);

    const dayAgo = new Date(Date.now() - 25 * 3_600_000);
    utimesSync(box.at(`home/.local/state/sessledger/summaries-tried/${uuid(3)}`), dayAgo, dayAgo);
    await ledger.must(JOB);
    expect(summarised(ledger, [1, 2, 3])).toEqual([1, 2, 3]);
    expect(calls()).toHaveLength(3);
  });

  it("stop at a failure, tell of it, and never try that session again", async () => {
    const machine = await withSession();
    const { box, ledger, calls, agentSays } = machine;
    await endedSession(machine, 2);
    agentSays("Not logged in", { is_error: true });
    turnOn(box, 9);
    await ledger.must(JOB);
    expect(calls()).toHaveLength(1);
    turnOn(box, 1);
    expect((await ledger.must(["sweep"])).notices.join()).toContain("Claude Code failed: Not logged in");

    agentSays(JSON.stringify(SUMMARY));
    turnOn(box, 9);
    await ledger.must(JOB);
    expect(summarised(ledger, [1, 2])).toEqual([1]);
    expect(calls()).toHaveLength(2);
  });

  it.each([
    [{ harness: "claude" }, "summaries.per_day"],
    [{ harness: "claude", per_day: -1 }, "summaries.per_day"],
    [{ harness: "pi", per_day: 1 }, "summaries.harness"],
    [true, "summaries"],
  ])("name the place of the faulty setting %j, and let the sweep go on", async (summaries, place) => {
    const { box, ledger } = await summaryMachine();
    box.write(CONFIG, { summaries });
    expect((await ledger.must(["sweep"])).notices.join()).toMatch(
      new RegExp(`config.json:\\d+:\\d+: ${place}`),
    );
  });
});
