import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { connectToServer } from "../support/mcp.js";
import { monitoredMachine } from "../support/monitored.js";
import { describeWith } from "../support/needs.js";
import { killProcess } from "../support/processes.js";
import { madeUpToken, pathOf, until, uuid } from "../support/sandbox.js";

const A = uuid(1);
const CHOICE = "Shall I drop the old table, or keep it?";
const DEPLOY = { command: "make deploy" };
const APPROVALS = { config: { obey: ["approvals"] } };
const decisionIn = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.decision;

describeWith(["tmux"], "a wait", () => {
  it("is forwarded once, but not an offer, a turn with background work or an error, and its reply wakes the agent", async () => {
    const { claude, held, stored, ledger } = await monitoredMachine();
    const [asks, offers, delegates, fails] = [
      await claude(1, "build"),
      await claude(2),
      await claude(3),
      await claude(4),
    ];
    offers.endTurn("Done. Want me to push it?");
    const launched = { subtype: "turn_duration", pendingBackgroundAgentCount: 1 };
    delegates.endTurn(CHOICE, delegates.say.line("system", "", launched));
    fails.append(fails.say.reply("Usage limit reached. Upgrade or wait?", { isApiErrorMessage: true }));
    fails.register("idle");
    asks.endTurn(`The orders are moved.\n\n${CHOICE}`);

    expect(await held(1)).toMatchObject({
      title: CHOICE,
      wait: { kind: "choice", pane: "build:0.0", number: 1 },
    });
    expect(stored(1)).toMatchObject({
      status: "held",
      recap: { reply: { quote: expect.stringContaining("moved") } },
    });
    for (const view of [["list", "--held"], ["audit"]]) {
      expect((await ledger.cli(view)).stdout).toContain(CHOICE);
    }

    await ledger.must(["decide", A, "H1", "Keep it"]);
    await until(asks.isRung);
    expect(await asks.wake()).toMatch(/Your own question has been answered[^]*"Keep it"/);
    asks.endTurn("It stays.");
    await until(() => stored(1).recap.reply.quote === "It stays.");
    expect(asks.keys()).toBe("");
    expect([1, 2, 3, 4].map((n) => stored(n).held_decisions?.length)).toEqual([
      1,
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("is held back while somebody types in its pane, and takes the answer that they then give", async () => {
    const { claude, held, stored, tmux } = await monitoredMachine();
    const [typedIn, leftAlone] = [await claude(1), await claude(2)];
    // The system notes the time of a key only once in eight seconds.
    await sleep(8000);
    for (const one of [typedIn, leftAlone]) one.endTurn(CHOICE);
    await until(() => [tmux("send-keys", "-t", typedIn.pane, "x"), stored(2).held_decisions].at(-1));
    expect(stored(1).held_decisions).toBeUndefined();

    await held(1);
    await typedIn.prompt("Keep it");
    await until(() => stored(1).held_decisions[0].answer);
    expect(stored(1)).toMatchObject({
      status: "in_progress",
      held_decisions: [{ answer: { text: "Keep it", in_pane: true } }],
    });
  });

  it("is withdrawn when its session dies, and a later reply is refused", async () => {
    const { claude, held, stored, ledger } = await monitoredMachine();
    const agent = await claude(1);
    agent.endTurn(CHOICE);
    await held(1);
    killProcess(agent.pid);
    await until(() => stored(1).withdrawn_decisions);
    expect(await ledger.run(["decide", A, "H1", "Keep it"])).toMatchObject({
      status: 4,
      error: { message: expect.stringMatching(/has ended.*changes nothing/) },
    });
  });

  it("stays on this machine where `waits` is false or its folder is excluded", async () => {
    const { claude, held, stored, configure, box } = await monitoredMachine({ config: { waits: false } });
    const agent = await claude(1);
    agent.endTurn(CHOICE);
    for (const config of [{}, { waits: { after_minutes: 0 }, exclude: [box.root] }]) {
      configure(config);
      await sleep(10_000);
      expect(stored(1).held_decisions).toBeUndefined();
    }
    configure({ waits: { after_minutes: 0 } });
    await agent.prompt("Go on");
    agent.endTurn("Which port?");
    expect(await held(1)).toMatchObject({ title: "Which port?" });
  });

  it("gives its kind and place alone where the policy keeps no words, and can then only be refused", async () => {
    const { claude, held, ledger } = await monitoredMachine({ ...APPROVALS, init: ["--recap", "facts"] });
    await (await claude(1, "build")).dialog("Bash", DEPLOY);
    expect(await held(1)).toMatchObject({
      title: "The agent asks for permission",
      options: ["Refuse"],
      wait: { kind: "permission", pane: "build:0.0", only_refuse: "no-words" },
    });
    expect(ledger.everyObject()).not.toContain(DEPLOY.command);
  });

  it("that holds a secret, or a megabyte, is masked or cut, and can only be refused", async () => {
    const { claude, held, ledger, atTerminal } = await monitoredMachine(APPROVALS);
    const secret = await (await claude(1)).dialog("Bash", { command: `deploy --token ${madeUpToken()}` });
    await (await claude(2)).dialog("Write", { file_path: "/srv/big", content: "@owner #1 ".repeat(110_000) });
    expect(await held(1)).toMatchObject({ options: ["Refuse"], wait: { only_refuse: "masked" } });
    expect(await held(2)).toMatchObject({ options: ["Refuse"], wait: { only_refuse: "cut" } });
    expect(ledger.everyObject()).not.toContain(madeUpToken());
    expect((await ledger.run(["check"])).status).toBe(0);

    expect(await atTerminal("decide", A, "H1", "Allow")).toBe(2);
    await ledger.must(["decide", A, "H1", "Use the vault"]);
    await until(secret.ending);
    expect(decisionIn(secret.ending())).toEqual({
      behavior: "deny",
      message: expect.stringContaining("Use the vault"),
    });
  });
});

describeWith(["tmux"], "a request for permission", () => {
  it("is allowed by a person at a terminal, once, and by no command or tool that an agent has", async () => {
    const { claude, held, stored, ledger, box, atTerminal } = await monitoredMachine(APPROVALS);
    const agent = await claude(1);
    const first = await agent.dialog("Bash", DEPLOY);
    const asked = await held(1);
    expect(asked).toMatchObject({
      options: ["Allow", "Refuse"],
      wait: { quote: expect.stringContaining("make deploy") },
    });

    for (const reply of [["Allow"], ["1"], ["allow."], ["Allow", "--force", "--by", "owner"]]) {
      expect((await ledger.run(["decide", A, "H1", ...reply])).status).toBe(4);
    }
    await ledger.record(A, { held_decisions: [{ ...asked, answer: "Allow" }] });
    const server = await connectToServer(["--harness", "codex", "--ledger", ledger.dir], {
      cwd: box.root,
      env: box.env,
    });
    onTestFinished(() => server.client.close());
    const allow = { question: "H1", answer: "Allow" };
    for (const [tool, input, sessionId] of [
      ["decide", { ...allow, session: A }, uuid(9)],
      ["answer", allow, A],
    ]) {
      expect(await server.call(tool, input, { meta: { sessionId } })).toEqual({
        isError: true,
        text: expect.stringContaining("Nothing was allowed"),
      });
    }
    expect({ answer: stored(1).held_decisions[0].answer, hook: first.ending() }).toEqual({});

    expect(await atTerminal("decide", A, "H1", "Allow")).toBe(0);
    await until(first.ending);
    expect(decisionIn(first.ending())).toEqual({ behavior: "allow" });
    first.goesOn();
    const second = await agent.dialog("Bash", DEPLOY);
    expect((await held(1, 1)).answer).toBeUndefined();
    expect(second.ending()).toBeUndefined();
  });

  it("is not allowed by an answer that was edited into its file, nor once approvals are off again", async () => {
    const { claude, held, stored, ledger, configure, atTerminal } = await monitoredMachine(APPROVALS);
    const dialogs = [
      await (await claude(1)).dialog("Bash", DEPLOY),
      await (await claude(2)).dialog("Bash", DEPLOY),
    ];
    const [edited] = [await held(1), await held(2)];
    const answer = { text: "Allow", by: "owner", at: new Date().toISOString() };
    ledger.edit(pathOf(A), { held_decisions: [{ ...edited, answer }] });
    await until(() => stored(1).held_decisions?.[0].wait.undelivered === "not-allowed");

    configure({ obey: [] });
    await atTerminal("decide", uuid(2), "H1", "Allow");
    await until(() => stored(2).held_decisions?.[0].wait.undelivered === "not-allowed");
    expect(dialogs.map(({ ending }) => ending())).toEqual([undefined, undefined]);
  });

  it("stays with the pane when the ledger is gone or the config is broken", async () => {
    const { claude, ledger, box } = await monitoredMachine(APPROVALS);
    const agent = await claude(1);
    rmSync(ledger.dir, { recursive: true, maxRetries: 10 });
    const { ending, goesOn } = await agent.dialog("Bash", DEPLOY);
    await sleep(3000);
    expect(ending()).toBeUndefined();
    goesOn();
    await until(ending);
    expect(ending()).toEqual({ status: 0, stdout: "", stderr: "" });

    box.write("home/.config/sessledger/config.json", "{ obey");
    const next = await agent.dialog("Bash", DEPLOY);
    await until(next.ending);
    expect(next.ending()).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});

describeWith(["tmux"], "setup and doctor", () => {
  it("say what reaches the phone, let only a person widen that, and name a faulty setting", async () => {
    const { ledger, box, configure } = await monitoredMachine({ config: { waits: undefined } });
    const setup = (flags, env) => ledger.cli(["setup", "--yes", "--timer", "none", ...flags], { env });
    const linkOf = async (name) =>
      (await ledger.run(["doctor"])).data.checks.find(
        ({ link, harness }) => link === name && harness !== "codex",
      );
    expect((await setup([])).stdout).toMatch(
      /goes to your phone once it has waited 10 minutes.*allows nothing until/,
    );
    expect(await setup(["--obey", "approvals"], { CLAUDE_CODE_SESSION_ID: A })).toMatchObject({ status: 4 });
    expect(await linkOf("waits")).toMatchObject({
      state: "ok",
      detail: expect.stringContaining("allows nothing"),
    });

    const { hooks } = JSON.parse(box.read("home/.claude/settings.json"));
    for (const event of ["Stop", "PermissionRequest"]) {
      box.edit("home/.claude/settings.json", { hooks: { ...hooks, [event]: undefined } });
      expect((await ledger.run(["doctor"])).data.broken).toEqual([expect.stringMatching(/hooks|setup/)]);
    }
    configure({ waits: { after_minutes: "ten" } });
    expect(await linkOf("waits")).toMatchObject({
      state: "broken",
      detail: expect.stringContaining("config.json"),
    });
  });
});
