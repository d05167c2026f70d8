import { expect, it, onTestFinished } from "vitest";
import { act } from "../support/act.js";
import { startGitea } from "../support/gitea.js";
import { allPids, ofProcess } from "../support/processes.js";
import { pathOf, until } from "../support/sandbox.js";
import { warmBrief } from "../support/speaking.js";
import { claude, codex, copilot, gemini, opencode, opencode2, pi } from "./agents.js";
import { describeLive, liveMachine } from "./rig.js";

const AGENTS = [
  {
    ...claude,
    mcp: (tool, input) => ({ tool: `mcp__sessledger__${tool}`, input }),
    async clear(pane) {
      await pane.say("/clear");
      await until(() => !pane.screen().includes("Finished turn"));
      await pane.isReady(claude);
    },
  },
  {
    ...codex,
    mcp: (tool, input) => ({
      tool: "exec",
      input: `// @exec: {"yield_time_ms": 280000}\ntext(await tools.mcp__sessledger__${tool}(${JSON.stringify(input)}))`,
    }),
    async clear(pane) {
      await pane.say("/clear");
      await until(() => !pane.screen().includes("Finished turn"));
      await pane.isReady(codex);
    },
  },
];

/** The first request of a turn. Those for a title or a suggestion offer the model no tool of ours. */
const requestOf = (model, words) =>
  model.requests.find((body) => body.includes(words) && body.includes("checkpoint"));
const titles = (items = []) => items.map(({ title }) => title);

describeLive("the ledger speaks", () => {
  it.each(AGENTS)(
    "to $name, which writes its own record through MCP, before and after a clear",
    async (agent) => {
      const live = await liveMachine();
      const { ledger, model } = live;
      const [build, docs] = [
        await live.open(agent, "build"),
        await live.open(agent, "docs", { folder: live.lib }),
      ];
      await docs.turn("Work on the parser", agent.mcp("checkpoint", { next: ["Rewrite the lexer"] }));
      await build.turn(
        "Work on uploads",
        agent.mcp("checkpoint", { did: ["Added backoff"], evidence: ["README.md"], next: ["Add jitter"] }),
        agent.mcp("ask", { question: "How many retries?", options: ["3", "5"] }),
      );
      await warmBrief(ledger);
      await agent.clear(build);
      await build.turn(
        "Go on after the clear",
        agent.mcp("checkpoint", { did: ["Read the brief"] }),
        agent.mcp("ask", { question: "Which port?" }),
      );

      const [other, before, after] = await Promise.all(
        ["Work on the parser", "Work on uploads", "Go on after the clear"].map((prompt) =>
          live.idGiven(prompt),
        ),
      );
      const story = (id) => {
        const { work_completed, next_steps, held_decisions, repo } = ledger.stored(id);
        return { repo, did: titles(work_completed), next: titles(next_steps), asked: titles(held_decisions) };
      };
      expect([other, before, after].map(story)).toEqual([
        { repo: "acme/lib", did: [], next: ["Rewrite the lexer"], asked: [] },
        { repo: "acme/app", did: ["Added backoff"], next: ["Add jitter"], asked: ["How many retries?"] },
        { repo: "acme/app", did: ["Read the brief"], next: [], asked: ["Which port?"] },
      ]);
      expect(JSON.stringify(ledger.stored(before))).not.toContain("unverified");
      expect(requestOf(model, "Go on after the clear")).toMatch(
        new RegExp(`sessledger-notes.*${before}.*Add jitter`),
      );

      await (await live.open(agent, "next")).turn("Start a new day");
      const first = requestOf(model, "Start a new day");
      expect(first).toMatch(/sessledger-notes.*Add jitter.*How many retries/);
      expect(first).not.toContain("Rewrite the lexer");

      await ledger.must(["record", after, "--observe", "Mind the firewall"]);
      model.scripts.set("A staged handoff", [{ say: "Handoff taken." }]);
      await ledger.must(["send", after, "A staged handoff\nwith a second line"]);
      await build.finishes("Handoff taken.");
      expect(requestOf(model, "A staged handoff")).toMatch(/Mind the firewall/);
      expect(requestOf(model, "A staged handoff")).toContain("handoff\\nwith a second line");
    },
  );

  it.each(AGENTS)("to $name, whose wrap waits for the person at the harness's own prompt", async (agent) => {
    const live = await liveMachine();
    const scratch = live.app.write("scratch.log", "");
    const pane = await live.open(agent, "build");
    const handover = { outcome: "Tidied", actions: [{ type: "delete", path: "scratch.log" }] };
    const last = await pane.prompt(
      "Wrap it up",
      agent.mcp("wrap", { handover }),
      agent.mcp("approve_wrap", { answer: "all" }),
    );
    await pane.shows(/Do you want to proceed|Allow the sessledger MCP server/);
    expect(live.model.requests.at(-1)).toContain(`Delete ${scratch}`);
    expect(live.app.has("scratch.log")).toBe(true);
    await pane.choose(/approve.wrap/i);
    await pane.finishes(last);
    expect(live.app.has("scratch.log")).toBe(false);
    expect(live.stored(await live.idGiven("Wrap it up"))).toMatchObject({
      status: "complete",
      outcome: "Tidied",
    });
  });
});

/** What the model was sent in its latest turn, as plain text. */
const lastRequest = (model) =>
  model.requests.findLast((body) => body.includes("checkpoint")).replaceAll("\\", "");
const times = (text, pattern) => text.match(new RegExp(pattern, "g"))?.length ?? 0;
const ANSWERED = (text) => `Which database\\?" was answered by "\\w+" on [\\d-]+: "${text}"`;
const QUESTION = { question: "Which database?", options: ["Postgres", "SQLite"] };

/** The model plays `steps` when it is woken, or else at `cue` if that is in the message that wakes it. */
async function wakes(live, pane, cue, cause, steps = []) {
  const last = `Woken for ${live.model.requests.length}.`;
  live.model.scripts.clear();
  for (const words of ["<sessledger-wake>", cue]) live.model.scripts.set(words, [...steps, { say: last }]);
  await cause();
  await until(() => pane.screen().includes(last), 120);
  await pane.finishes(last);
  return lastRequest(live.model);
}

describeLive("an answer", () => {
  const OTHERS = [opencode, opencode2, pi, copilot];
  const askOf = (agent, more = {}) =>
    agent.mcp?.("ask", { ...QUESTION, ...more }) ??
    agent.shell(
      `sessledger ask . 'Which database?' --option Postgres --option SQLite ${more.wait_seconds ? `--wait ${more.wait_seconds}` : ""}`,
    );
  const asked = async ({ ledger }) => {
    let held = [];
    const files = () =>
      ledger
        .git("ls-files", "sessions")
        .split("\n")
        .filter((path) => path.endsWith(".json"));
    await until(() => (held = files().filter((path) => ledger.read(path).includes('"H1"'))).length > 0);
    return JSON.parse(ledger.read(held[0])).session_id;
  };

  it.each([
    ...OTHERS.map((agent) => ({
      agent,
      flags:
        `${agent.unattended} ${agent === opencode ? "--agent plan" : agent === copilot ? "--experimental" : ""}`.trim(),
    })),
    { agent: AGENTS[1], flags: "" },
    { agent: AGENTS[1], flags: "--no-daemon" },
  ])(
    "wakes an idle $agent.name $flags, and so does its change, and a draft stays",
    async ({ agent, flags }) => {
      const live = await liveMachine({ agents: [agent] });
      const pane = await live.open(agent, "build", { flags });
      await pane.turn("Choose the storage", askOf(agent));
      const id = await asked(live);
      pane.keys("-l", "half a thought");
      const decide = (...words) => live.ledger.must(["decide", id, "H1", ...words, "--by", "owner"]);

      const first = await wakes(live, pane, "Your own question has", () => decide("SQLite"));
      expect(times(first, ANSWERED("SQLite"))).toBe(1);
      const second = await wakes(live, pane, "An answer has changed", () => decide("Postgres", "--force"));
      expect(times(second, ANSWERED("Postgres"))).toBe(1);
      expect(pane.screen()).toContain("half a thought");
      // OpenCode signs each reply with its mode, and one that only plans must not wake as one that builds.
      expect(pane.screen()).not.toMatch(/▣ +Build/);
      const { recap } = (await live.ledger.must(["record", id])).data.record;
      expect(recap.prompts).toMatchObject([{ quote: "Choose the storage" }]);
    },
  );

  it.each([...AGENTS, gemini, ...OTHERS])("that $name waited for is not told again", async (agent) => {
    const live = await liveMachine({ agents: [agent] });
    const pane = await live.open(agent, "build", { flags: agent.unattended });
    const last = await pane.prompt("Choose the storage", askOf(agent, { wait_seconds: 100 }));
    await live.ledger.must(["decide", await asked(live), "H1", "SQLite", "--by", "owner"]);
    await pane.finishes(last);
    await pane.turn("Carry on");
    expect(times(lastRequest(live.model), ANSWERED("SQLite"))).toBe(1);
  });

  it("reaches Claude Code after it has given up waiting", async () => {
    const [agent] = AGENTS;
    const live = await liveMachine({ variables: { CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: "3000" } });
    const pane = await live.open(agent, "build");
    await pane.turn("Choose the storage", askOf(agent, { wait_seconds: 600 }));
    expect(lastRequest(live.model)).toMatch(/"is_error":true/);
    const id = await asked(live);
    const told = await wakes(live, pane, "Your own question has", () =>
      live.ledger.must(["decide", id, "H1", "SQLite", "--by", "owner"]),
    );
    expect(times(told, ANSWERED("SQLite"))).toBe(1);
  });

  it("can be asked for by Codex on a machine so busy that the server takes long to start", async () => {
    const agent = AGENTS[1];
    const live = await liveMachine({ agents: [agent] });
    const slowNode = live.box.script("slow-node", 'sleep 16; exec node "$@"');
    const config = ".codex/config.toml";
    live.home.write(config, live.home.read(config).replace(/^command = .*/m, `command = "${slowNode}"`));
    const pane = await live.open(agent, "build");
    const last = await pane.prompt("Choose the storage", askOf(agent));
    await until(() => pane.screen().includes(last), 120);
    expect(live.ledger.stored(await asked(live)).held_decisions).toMatchObject([
      { title: QUESTION.question },
    ]);
  });

  it("can be asked for by Gemini CLI, whose server needs a variable that it holds back by default", async () => {
    const live = await liveMachine({
      agents: [gemini],
      variables: { SSH_AUTH_SOCK: "/made/up", SESSLEDGER_SYNC: "" },
    });
    const remote = live.box.remote();
    await live.ledger.must(["init", "--remote", remote.dir]);
    remote.script("hooks/pre-receive", 'test "$SSH_AUTH_SOCK" = /made/up');
    await (await live.open(gemini, "build", { flags: gemini.unattended })).turn(
      "Choose the storage",
      askOf(gemini),
    );
    const id = await asked(live);
    const servers = allPids().filter(
      (pid) =>
        ofProcess(pid, "cmdline").includes("\0mcp\0") && ofProcess(pid, "environ").includes(live.box.root),
    );
    expect(ofProcess(servers[0], "environ")).toContain("SSH_AUTH_SOCK=/made/up");
    await expect.poll(() => remote.stored(id).held_decisions, { timeout: 60_000 }).toHaveLength(1);
  });
});

describeLive("the whole loop", () => {
  it.each(AGENTS)(
    "$name asks, is asked back, and hears an answer and then a changed one, with nothing typed",
    async (agent) => {
      const gitea = await startGitea();
      onTestFinished(() => gitea.stop());
      const variables = { SESSLEDGER_TOKEN: gitea.token, SESSLEDGER_SYNC: "" };
      const live = await liveMachine({ init: ["--remote", await gitea.createRepo("ledger")], variables });
      const repo = "acme/ledger";
      const token = gitea.addUser("job");
      await gitea.api("PUT", `/repos/${repo}/collaborators/job`, { permission: "write" });
      const workflow = async (event, payload) =>
        expect(await act(live.box, gitea, { repo, event, payload, token })).toMatchObject({ status: 0 });

      const pane = await live.open(agent, "build");
      await pane.turn("Choose the storage", agent.mcp("ask", QUESTION));
      const id = await live.idGiven("Choose the storage");
      const pushed = async (words) => {
        const onForge = () => gitea.request("GET", `/repos/${repo}/raw/${pathOf(id)}`);
        await until(async () => (await (await onForge()).text()).includes(words));
        await workflow("push");
      };
      await pushed("Which database?");
      const [issue] = await gitea.api("GET", `/repos/${repo}/issues`);
      expect(issue).toMatchObject({ title: "Which database?", assignees: [{ login: "acme" }] });
      const path = `/repos/${repo}/issues/${issue.number}`;
      const comment = (body) => async () => {
        await gitea.api("POST", `${path}/comments`, { body });
        await workflow("issue_comment", { action: "created", comment: { user: { type: "User" } } });
      };

      const explanation = "About ten thousand rows.";
      expect(
        await wakes(live, pane, "You are asked something", comment("How much data is there?"), [
          agent.mcp("explain", { question: "H1", text: explanation }),
        ]),
      ).toMatch(/got a question back, asked by "acme" on [\d-]+: "How much data is there\?"/);
      await pushed(explanation);
      expect((await gitea.api("GET", `${path}/comments`)).at(-1).body).toContain("About ten thousand rows");
      expect(await gitea.api("GET", path)).toMatchObject({ state: "open" });

      expect(await wakes(live, pane, "Your own question has", comment("2"))).toMatch(
        new RegExp(`${ANSWERED("SQLite")} The options: 1 "Postgres", 2 "SQLite"`),
      );
      expect(await wakes(live, pane, "An answer has changed", comment("1"))).toMatch(
        new RegExp(`${ANSWERED("Postgres")} This changes the earlier answer, "SQLite"`),
      );

      await pane.turn("Carry on");
      const all = lastRequest(live.model);
      for (const once of ["How much data is there", ANSWERED("SQLite"), ANSWERED("Postgres")]) {
        expect({ once, told: times(all, once) }).toEqual({ once, told: 1 });
      }
      const { recap } = (await live.ledger.must(["record", id])).data.record;
      expect(recap.prompts).toMatchObject([{ quote: "Choose the storage" }, { quote: "Carry on" }]);
      expect(recap.usage.turns).toBe(2);
    },
    600_000,
  );
}, ["gitea", "act", "node24"]);
