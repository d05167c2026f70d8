import { expect, it, onTestFinished } from "vitest";
import { asMachine } from "../support/boards.js";
import { startGitea } from "../support/gitea.js";
import { pathOf, until, uuid } from "../support/sandbox.js";
import { claude, codex, copilot, gemini, opencode, opencode2 } from "./agents.js";
import { describeLive, gate, liveMachine } from "./rig.js";

const callTool = (tool, input) => ({
  tool: "exec",
  input: `// @exec: {"yield_time_ms": 280000}\ntext(await tools.mcp__sessledger__${tool}(${JSON.stringify(input)}))`,
});

/** What Codex's model was given as the result of each call so far. */
const resultsIn = ({ requests }) =>
  JSON.parse(requests.findLast((body) => body.includes("checkpoint")))
    .input.filter(({ type = "" }) => type.endsWith("_output"))
    .map(({ output }) => JSON.stringify(output).replaceAll("\\n", "\n").replaceAll("\\", ""));

/** The lines that the manual gives to let a Codex seat use a tool unasked. */
const allow = (folder, ...tools) =>
  folder.write(
    ".codex/config.toml",
    tools.map((tool) => `[mcp_servers.sessledger.tools.${tool}]\napproval_mode = "approve"\n`).join(""),
  );

describeLive("a sandboxed Codex as the seat", () => {
  it("sees a Claude Code on another machine go idle, sends it a handoff and closes its record, through MCP alone", async () => {
    const gitea = await startGitea();
    onTestFinished(() => gitea.stop());
    const init = ["--remote", await gitea.createRepo("ledger")];
    const variables = { SESSLEDGER_TOKEN: gitea.token, SESSLEDGER_SYNC: "" };
    const laptop = await liveMachine({
      init,
      agents: [claude],
      variables: { ...variables, ...asMachine("laptop") },
    });
    laptop.home.write(".config/sessledger/config.json", { obey: ["messages"] });
    const desktop = await liveMachine({ init, agents: [codex], variables });
    allow(desktop.app, "record", "send");
    const [build, seat] = [await laptop.open(claude, "build"), await desktop.open(codex, "seat")];

    const finish = gate();
    await build.prompt("Retry the uploads", { say: "Uploads retry now.", after: finish });
    const id = await laptop.idGiven("Retry the uploads");
    await laptop.recorded(id);
    // As the timer does. A board that has only changed would wait for two minutes.
    await laptop.ledger.must(["sweep"]);
    const last = await seat.prompt(
      "Look after the others",
      callTool("status", { all: true }),
      callTool("watch", { seat: "reviewer", all: true, wait_seconds: 200 }),
      callTool("record", { session: "laptop:build", next: ["Add jitter"] }),
      callTool("send", { session: "laptop:build", text: "Write the handoff note", queue: true }),
      callTool("close", { session: "laptop:build", notes: "Handed over" }),
    );
    await until(() => desktop.home.has(".local/state/sessledger/seats/reviewer/state.json"));
    finish.open();
    await build.finishes("Uploads retry now.");
    await laptop.ledger.must(["sweep"]);

    await seat.shows(/Allow the sessledger MCP server to run tool "close"/);
    const [status, watch, record, send] = resultsIn(desktop.model);
    expect(status).toMatch(/laptop: 1 busy.*\n +build .* busy/);
    expect(watch).toMatch(new RegExp(`laptop:build ".*" \\(${id.slice(0, 8)}\\) idle: Went idle`));
    expect(record).toContain(`Recorded ${id}`);
    expect(send).toContain("It wakes the agent once that is idle.");
    expect(desktop.stored(id).status).toBe("in_progress");
    await seat.choose("Allow the sessledger MCP server");
    await seat.finishes(last);

    const onForge = async () => (await gitea.request("GET", `/repos/acme/ledger/raw/${pathOf(id)}`)).json();
    await seat.turn("Anything new?", callTool("watch", { seat: "reviewer", all: true, wait_seconds: 0 }));
    expect(resultsIn(desktop.model).at(-1)).not.toContain(watch.match(/\S+ laptop:build/)[0]);
    await until(() => laptop.model.requests.some((body) => body.includes("Write the handoff note")), 120);
    await until(async () => {
      const { status: state, observations } = await onForge();
      return state === "complete" && observations.at(-1).message === "delivered";
    });
    expect(await onForge()).toMatchObject({
      host: "laptop",
      next_steps: [{ title: "Add jitter" }],
      metadata: {
        notes: "Handed over",
        closed_by: `codex session ${await desktop.idGiven("Look after the others")}`,
      },
    });
  }, 600_000);

  it("is told the truth by the commands, has a tool for each, and loses no event to an interruption", async () => {
    const live = await liveMachine();
    allow(live.app, "decide");
    const [build, seat] = [await live.open(claude, "build"), await live.open(codex, "seat")];
    await build.turn("Choose the storage", claude.shell("sessledger ask . 'Which database?'"));
    const id = await live.idGiven("Choose the storage");
    await seat.turn(
      "Try the commands",
      codex.shell(`sessledger decide ${id} H1 SQLite`),
      codex.shell("sessledger watch --seat reviewer --once --timeout 1"),
      codex.shell(`sessledger close ${id}`),
    );
    expect(resultsIn(live.model)).toEqual(Array(3).fill(expect.stringMatching(/sandbox.*MCP tools/s)));
    expect(resultsIn(live.model).join()).not.toContain("Free some space");

    const watch = callTool("watch", { seat: "reviewer", wait_seconds: 200 });
    await seat.prompt("Watch them", watch);
    await until(() => live.home.has(".local/state/sessledger/seats/reviewer/state.json"));
    seat.keys("Escape");
    await seat.shows(/interrupted/i);
    const reply = await build.turn("Go on meanwhile");
    await seat.turn(
      "Watch again",
      watch,
      callTool("decide", { session: "build", question: "H1", answer: "SQLite" }),
    );
    expect(resultsIn(live.model).at(-2)).toContain(`idle: Went idle. ${reply}`);
    expect(live.stored(id).held_decisions).toMatchObject([{ answer: { text: "SQLite" } }]);
  });
}, ["gitea"]);

describeLive("a tool that acts on another session", () => {
  it.each([
    {
      agent: { ...claude, mcp: (tool, input) => ({ tool: `mcp__sessledger__${tool}`, input }) },
      flags: "--allowedTools mcp__sessledger__record",
      asks: "Do you want to proceed",
    },
    {
      agent: { ...codex, mcp: callTool },
      inFolder: (folder) => allow(folder, "record"),
      asks: "Allow the sessledger",
    },
    { agent: gemini, flags: "--allowed-tools mcp_sessledger_record", asks: "Allow execution" },
    { agent: copilot, flags: "--allow-tool 'sessledger(record)'", asks: "Do you want to" },
    ...[opencode, opencode2].map((agent) => ({
      agent,
      inFolder: (folder) => folder.write("opencode.json", { permission: { sessledger_record: "allow" } }),
      asks: "Permission required",
    })),
  ])(
    "waits for the person in $agent.name, but not in a seat that is set up as the manual says",
    async ({ agent, flags, inFolder, asks }) => {
      const live = await liveMachine({ agents: [agent] });
      await live.ledger.record(uuid(1));
      const record = (step) => agent.mcp("record", { session: uuid(1), next: [step] });
      inFolder?.(live.lib);
      await (await live.open(agent, "seat", { flags, folder: live.lib })).turn(
        "Note it as the seat",
        record("Allowed"),
      );
      const other = await live.open(agent, "other");
      await other.prompt("Note it as another", agent.mcp("status", {}), record("Not allowed"));
      await other.shows(asks);
      expect(live.model.requests.at(-1)).toContain("this machine");
      expect(live.stored(uuid(1)).next_steps).toEqual([{ title: "Allowed" }]);
    },
  );
});
