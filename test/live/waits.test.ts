import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { until } from "../support/sandbox.js";
import { claude, codex, copilot, gemini, opencode, opencode2, pi } from "./agents.js";
import { withPhone } from "./phone.js";
import { describeLive } from "./rig.js";

const CHOICE = "I can drop the old table now or keep it for a week. Which do you want?";
const yesOrNo = (question, more) => ({
  question,
  header: question.slice(0, 5),
  options: [
    { label: "Yes", description: "Do" },
    { label: "No", description: "Do not" },
  ],
  ...more,
});
const claudeAsks = (...questions) => ({
  tool: "AskUserQuestion",
  input: { questions: questions.map((question) => yesOrNo(question, { multiSelect: false })) },
});
/** A command that no agent runs unasked, and that leaves a line for each time it ran. */
const counted = (name) => `node -e 'fs.appendFileSync("${name}", "ran\\n")'`;

/** Leaves a pane at the end of a turn whose last words are `reply`. */
async function endsOn(live, pane, prompt, reply) {
  live.model.scripts.set(prompt, [{ say: reply }]);
  await pane.say(prompt);
  await pane.shows(reply.slice(-20));
}

describeLive("a blocked agent", () => {
  it("in each of five panes gets one issue, and goes on after one reply", async () => {
    const live = await withPhone({ agents: [claude, codex], obey: ["approvals"] });
    const { phone, app } = live;
    const panes = {};
    for (const [name, agent] of Object.entries({
      words: claude,
      more: codex,
      permit: claude,
      tool: claude,
      async: codex,
      offer: claude,
    })) {
      panes[name] = await live.open(agent, name);
    }
    await endsOn(live, panes.offer, "Fix the test", "The test passes. Want me to push it?");
    await endsOn(live, panes.words, "Migrate the orders", CHOICE);
    await endsOn(live, panes.more, "Pick a port", "Which port should the server use?");
    const permitted = await panes.permit.prompt("Count it", claude.shell(counted("once.txt")));
    const answered = await panes.tool.prompt("Handle the errors", claudeAsks("Retry on 429?"));
    await panes.async.turn("Set the retries", {
      tool: "request_user_input_async",
      input: { questions: [{ title: "How many retries?", options: ["Three", "Five"] }] },
    });
    const replies = {
      "drop the old table": "Keep it",
      "Which port": "8080 please",
      "once.txt": "Allow",
      "Retry on 429?": "2",
      "How many retries?": "B",
    };
    // The scripted model would otherwise give Codex its last words again, and so ask again.
    live.model.scripts.set("<sessledger-wake>", [{ say: "Done." }]);
    await phone.afterPush(...Object.keys(replies), '"number": 5');
    expect(await phone.issues()).toHaveLength(5);
    const { stdout: listed } = await live.ledger.cli(["list", "--held"]);
    for (const words of Object.keys(replies)) expect(listed).toContain(words);
    expect((await phone.issue("once.txt")).body).toContain(counted("once.txt"));

    for (const [words, reply] of Object.entries(replies)) {
      await phone.comment(await phone.issue(words), reply);
    }
    await phone.deliver();
    await panes.permit.finishes(permitted);
    await panes.tool.finishes(answered);
    for (const words of ['"Keep it"', '"8080 please"', '"Retry on 429?"="No"', ': "Five"']) {
      await live.hears(words);
    }
    expect(app.read("once.txt")).toBe("ran\n");

    await until(async () =>
      (await live.ledger.must(["status"])).data.panes.every(({ state }) => state === "idle"),
    );
    await sleep(12_000);
    await phone.afterPush();
    expect((await phone.issues()).map(({ state }) => state)).toEqual(Array(5).fill("closed"));
    expect(live.ledger.git("grep", "-h", "", "HEAD", "--", "sessions")).not.toContain("undelivered");
  }, 600_000);

  it("is allowed nothing while approvals are off, loses to a person in the pane, and is never met by a late Allow", async () => {
    const live = await withPhone({ agents: [claude] });
    const { phone, app } = live;
    const pane = await live.open(claude, "build");
    const last = await pane.prompt(
      "Count thrice",
      ...["first.txt", "second.txt", "third.txt", "fourth.txt"].map((name) => claude.shell(counted(name))),
    );

    await phone.afterPush("first.txt");
    const first = await phone.issue("first.txt");
    expect(first.body).toContain("approvals are off on that machine");
    await phone.reply(first, "Allow");
    expect(await phone.thread(first)).toContain("Not stored. It cannot be allowed from here");
    live.configure({ obey: ["approvals"] });
    await phone.reply(first, "Use the <b>other</b> script");
    await live.hears("Use the &lt;b>other&lt;/b> script");

    await phone.afterPush("second.txt");
    const second = await phone.issue("second.txt");
    await pane.choose("Do you want to proceed");
    await phone.afterPush("third.txt", '"in_pane": true');
    expect(await phone.issue("second.txt")).toMatchObject({ state: "closed" });
    await phone.reply(second, "Allow");
    expect(await phone.thread(second)).toMatch(
      /Answered in the pane:[^]*answered in the pane already[^]*changes nothing/,
    );

    // The reply is stored while the machine cannot hear, and the pane has moved on by the time it can.
    const third = await phone.issue("third.txt");
    const url = live.ledger.git("remote", "get-url", "origin");
    live.ledger.git("remote", "set-url", "origin", live.box.at("nowhere"));
    await phone.reply(third, "Allow");
    await pane.choose("Do you want to proceed");
    await until(() => live.questionsAt("HEAD").includes("fourth.txt"));
    live.ledger.git("remote", "set-url", "origin", url);
    await live.ledger.sync();
    await phone.afterPush("fourth.txt", '"undelivered": "moved-on"');
    expect(await phone.thread(third)).toContain("had moved on before that reply reached it");
    expect(pane.screen()).toContain("Do you want to proceed");

    await phone.reply(await phone.issue("fourth.txt"), "Refuse");
    await pane.finishes(last);
    expect(["first.txt", "second.txt", "third.txt", "fourth.txt"].filter(app.has)).toEqual([
      "second.txt",
      "third.txt",
    ]);
    expect(await phone.issues()).toHaveLength(4);
  }, 600_000);

  it("has its plan approved, several questions answered, and replies to a question back on the same issue", async () => {
    const live = await withPhone({ agents: [claude], obey: ["approvals"] });
    const { phone, model } = live;
    const [plans, asks, talks] = [
      await live.open(claude, "plans", { flags: "--permission-mode plan" }),
      await live.open(claude, "asks"),
      await live.open(claude, "talks"),
    ];
    await plans.turn("Look around");
    const planFile = /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(model.requests.join())[0];
    const planned = await plans.prompt(
      "Plan the jitter",
      {
        tool: "Write",
        input: { file_path: planFile, content: "# Add jitter\n\n1. Spread the retries, as in #12\n" },
      },
      { tool: "ExitPlanMode", input: {} },
    );
    const asked = await asks.prompt("Handle the errors", claudeAsks("Retry on 429?", "Log each try?"));
    await talks.prompt("Choose the storage", claudeAsks("Use SQLite?"), { say: "About ten thousand rows." });
    await phone.afterPush("Spread the retries", "Log each try?", "Use SQLite?");

    const [plan, several, talk] = [
      await phone.issue("Plan: Add jitter"),
      await phone.issue("2b No"),
      await phone.issue("Use SQLite?"),
    ];
    await phone.comment(plan, "Allow");
    await phone.comment(several, "1a, 2b");
    await phone.reply(talk, "How much data is there?");
    await plans.finishes(planned);
    await asks.finishes(asked);
    expect(live.heard("User has approved your plan")).toBe(true);
    expect(live.heard('"Retry on 429?"="Yes", "Log each try?"="No"')).toBe(true);

    await live.hears("How much data is there?");
    await phone.afterPush("About ten thousand rows.");
    expect(await phone.thread(talk)).toMatch(/The agent replies:\s+> About ten thousand rows/);
    expect(await phone.issue("Use SQLite?")).toMatchObject({ state: "open" });
    await phone.reply(talk, "1");
    await live.hears('"Use SQLite?" was answered by "acme"');
    expect(await phone.issues()).toHaveLength(3);
  }, 600_000);

  it("of each other harness reaches an issue, which is answered from there or says where to answer", async () => {
    const live = await withPhone({ agents: [opencode, gemini, copilot, pi, codex], obey: ["approvals"] });
    const { phone, app } = live;
    live.home.edit(".config/opencode/opencode.json", { permission: { bash: "ask" } });
    const panes = {};
    for (const agent of [opencode, gemini, copilot, pi, codex]) {
      panes[agent.name] = await live.open(agent, agent.name);
    }
    const last = await panes.opencode.prompt(
      "Count it",
      opencode.shell(counted("open.txt")),
      opencode.shell(counted("never.txt")),
      { tool: "question", input: { questions: [yesOrNo("Retry on 429?")] } },
    );
    await panes.gemini.prompt("Mark it", gemini.shell("touch gemini.txt"));
    await panes.copilot.prompt("Touch it", copilot.shell("touch copilot.txt"));
    await panes.codex.prompt("Leave the sandbox", codex.escalated("touch codex.txt"));
    await endsOn(live, panes.pi, "Migrate the orders", CHOICE);
    await phone.afterPush(
      "open.txt",
      "gemini.txt",
      "copilot.txt",
      "codex.txt",
      "drop the old table",
      '"number": 5',
    );

    for (const [name, label] of Object.entries({
      gemini: "Gemini CLI",
      copilot: "Copilot CLI",
      codex: "Codex",
    })) {
      expect((await phone.issue(`${name}.txt`)).body).toContain(
        `**Answer in its pane.** ${label} in tmux \`${name}:0.0\``,
      );
    }
    await phone.comment(await phone.issue("gemini.txt"), "Allow");
    await phone.comment(await phone.issue("drop the old table"), "Keep it");
    await phone.reply(await phone.issue("open.txt"), "Allow");
    expect(await phone.thread(await phone.issue("gemini.txt"))).toContain(
      "cannot take this answer from outside",
    );
    await live.hears('"Keep it"');

    for (const name of ["gemini", "copilot", "codex"]) panes[name].keys("Enter");
    await phone.afterPush("never.txt");
    await phone.reply(await phone.issue("never.txt"), "Not that one");
    await live.hears("Not that one");
    await phone.afterPush("Retry on 429?");
    await phone.reply(await phone.issue("Retry on 429?"), "No");
    await panes.opencode.finishes(last);
    expect(live.heard('"Retry on 429?"="No"')).toBe(true);
    expect({ allowed: app.read("open.txt"), refused: app.has("never.txt") }).toEqual({
      allowed: "ran\n",
      refused: false,
    });
    for (const name of ["gemini", "copilot", "codex"]) {
      expect(await phone.thread(await phone.issue(`${name}.txt`))).toMatch(/Answered in the pane:\s+> Allow/);
    }
  }, 600_000);

  it("of OpenCode 2 is allowed, refused and answered from the phone", async () => {
    const live = await withPhone({ agents: [opencode2], obey: ["approvals"] });
    const { phone, app } = live;
    live.home.edit(".config/opencode/opencode.json", { permission: { bash: "ask" } });
    const pane = await live.open(opencode2, "build");
    const last = await pane.prompt(
      "Count it",
      opencode2.shell(counted("open.txt")),
      opencode2.shell(counted("never.txt")),
      { tool: "question", input: { questions: [yesOrNo("Retry on 429?")] } },
    );
    for (const [words, reply] of Object.entries({
      "open.txt": "Allow",
      "never.txt": "Not that one",
      "Retry on 429?": "No",
    })) {
      await phone.afterPush(words);
      await phone.reply(await phone.issue(words), reply);
    }
    await pane.finishes(last);
    expect(["Not that one", '"Retry on 429?"="No"'].filter((words) => !live.heard(words))).toEqual([]);
    expect({ allowed: app.read("open.txt"), refused: app.has("never.txt") }).toEqual({
      allowed: "ran\n",
      refused: false,
    });
  }, 600_000);

  it("is woken by /tell where its machine obeys messages, and gets a note where not", async () => {
    const live = await withPhone({ agents: [claude, codex] });
    const { phone, ledger } = live;
    const panes = [await live.open(claude, "build"), await live.open(codex, "docs")];
    for (const pane of panes) await pane.turn(`Start on ${pane.name}`);
    const ids = [await live.idGiven("Start on build"), await live.idGiven("Start on docs")];
    await ledger.must(["sweep"]);
    await phone.afterPush();
    const tracking = { number: 1 };
    await phone.reply(tracking, "/tell build Mind the quota");
    expect(await phone.thread(tracking)).toContain("does not obey messages, so this is a note");
    await ledger.sync();
    await sleep(8000);
    expect(live.heard("Mind the quota")).toBe(false);
    await panes[0].turn("Anything new?");
    expect(live.heard('A note by "acme"')).toBe(true);

    live.configure({ obey: ["messages"] });
    await ledger.must(["sweep"]);
    await phone.reply(tracking, "/tell build Add jitter\n/tell docs Describe the jitter");
    for (const words of ['"Add jitter"', '"Describe the jitter"']) await live.hears(words);
    for (const id of ids) {
      await live.recorded(id, ({ observations }) => observations?.at(-1).message === "delivered");
    }
    await ledger.sync();
    await phone.afterPush();
    expect((await phone.thread(tracking)).match(/reached the agent/g)).toHaveLength(2);
  }, 600_000);
}, ["gitea", "act", "node24"]);
