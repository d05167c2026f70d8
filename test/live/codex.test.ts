import { expect, it } from "vitest";
import { until } from "../support/sandbox.js";
import { codex } from "./agents.js";
import { GENERATED_TITLE } from "./model.js";
import { describeLive, gate, liveMachine } from "./rig.js";

/** In a repository Codex asks where a new conversation should run. */
async function startOver(pane, command) {
  await pane.say(command);
  await pane.choose("Use current Git worktree");
  await until(() => !pane.screen().includes("Use current Git worktree"));
  await pane.isReady(codex);
}

describeLive("beside the real Codex", () => {
  it("with the daemon and no id in the title, every pane is refused until setup has run", async () => {
    const live = await liveMachine();
    const { home, ledger } = live;
    const config = home.read(".codex/config.toml");
    expect(config).toMatch(/^# The user's own comment\n[^]*"session-id"/);
    home.write(".codex/config.toml", config.replace(', "session-id"', ""));
    const [build, docs] = [
      await live.open(codex, "build"),
      await live.open(codex, "docs", { folder: live.lib }),
    ];
    await build.turn("Work in build");
    await docs.turn("Work in docs");
    const ids = [await live.idGiven("Work in build"), await live.idGiven("Work in docs")];
    for (const id of ids) expect((await live.recorded(id)).tmux_session_name).toBeUndefined();

    for (const name of ["build", "docs"]) {
      expect(await ledger.run(["close", "--tmux", name])).toMatchObject({
        status: 3,
        error: { hint: expect.stringContaining("one daemon") },
      });
    }
    expect((await ledger.must(["snapshot"])).data.agents).toBe(0);
    await docs.say("/exit");
    await docs.isLeft();
    expect(await live.idIn("docs")).toBe(ids[1]);

    const { changes } = (await ledger.must(["setup", "--yes", "--timer", "none"])).data;
    expect(changes).toMatchObject([
      {
        path: home.at(".codex/config.toml"),
        lines: expect.arrayContaining([expect.stringContaining("session-id")]),
      },
    ]);
    await docs.launch(codex, `resume ${ids[1]}`);
    expect(await live.idIn("docs")).toBe(ids[1]);
  });

  it.each([
    ["its daemon", ""],
    ["no daemon", "--no-daemon"],
  ])("with %s the pane follows /new, /fork and /resume before any prompt", async (_, flags) => {
    const live = await liveMachine();
    const { app, ledger } = live;
    const pane = await live.open(codex, "build", { flags });
    await pane.turn("The first session", codex.write("first.js"));
    const first = await live.idGiven("The first session");
    await pane.say("/rename Uploads");
    await pane.shows("· Uploads");
    expect((await ledger.must(["record", "--tmux", "build"])).data.record).toMatchObject({
      session_id: first,
      title: "Uploads",
      source: "cli",
      files_touched: [app.at("first.js")],
    });

    await startOver(pane, "/fork");
    const fork = await live.idIn("build");
    await pane.turn("The fork", codex.write("fork.js"));
    expect(fork).toBe(await live.idGiven("The fork"));
    expect((await ledger.must(["record", fork])).data.record).toMatchObject({
      derived_from: first,
      files_touched: [app.at("fork.js")],
    });

    await startOver(pane, "/new");
    const fresh = await live.idIn("build");
    await pane.turn("The new session");
    expect(fresh).toBe(await live.idGiven("The new session"));
    await until(async () => (await ledger.must(["record", fresh])).data.record.title === GENERATED_TITLE);
    await ledger.must(["sweep"]);
    expect(live.stored(first).status).toBe("unreviewed");

    await pane.say(`/resume ${first}`);
    await pane.shows("· Uploads");
    expect(await live.idIn("build")).toBe(first);
    await pane.say("/exit");
    await pane.isLeft();
    expect(await live.idIn("build")).toBe(first);
  });

  it("watch quotes each wait, goes on past an edited message, and tells a death from an exit", async () => {
    const live = await liveMachine();
    const { app, ledger } = live;
    const [pane, other] = [await live.open(codex, "build"), await live.open(codex, "other")];
    await pane.turn("The turn before");
    const otherReply = await other.turn("In the other pane");
    const id = await live.idGiven("The turn before");
    const { next, run } = await live.watch("build", "other");
    const replies = [];

    const command = "git add made.js && git commit -q -m 'Add it'";
    replies.push(await pane.prompt("Commit it", codex.write("made.js"), codex.escalated(command)));
    await next(1);
    await pane.choose("Yes, proceed");
    await next(2);
    const questions = [{ title: "How many retries?", options: ["3", "5"] }];
    replies.push(await pane.turn("Ask me", { tool: "request_user_input_async", input: { questions } }));
    await next(4);
    await pane.prompt("Fail now", { error: "The scripted failure" });
    await next(5);
    await pane.isReady(codex);
    pane.keys("Escape");
    await pane.shows(/again to edit|Browsing/i);
    pane.keys("Escape");
    await pane.choose("rewind");
    await pane.shows("reverted");
    pane.keys("C-u");
    replies.push(await pane.turn("The edited message"));
    await next(6);
    await pane.kill();
    await next(7);
    await other.say("/exit");

    expect((await next(8)).map(({ what, reply }) => [what, reply])).toEqual([
      ["Waits for a person (it asks for approval)", `exec ${command}`],
      ["Went idle", replies[0]],
      ["Waits for a person (it asked a question)", "How many retries?"],
      // The turn ends with the question still open.
      ["Waits for a person (it asked a question)", "How many retries?"],
      ["Waits for a person (it stopped on an error)", expect.stringContaining("The scripted failure")],
      ["Went idle", replies[2]],
      ["Died: its process vanished", replies[2]],
      ["Ended", otherReply],
    ]);
    expect((await run).status).toBe(0);
    expect(live.stored(id)).toMatchObject({
      title: GENERATED_TITLE,
      commits: [`acme/app@${app.git("rev-parse", "--short", "HEAD")}`],
    });

    // The killed Codex has left its id in the title. A new one that sets none must not get it.
    pane.keys("C-c");
    live.home.write(
      ".codex/config.toml",
      live.home.read(".codex/config.toml").replace(/^terminal_title.*/m, "terminal_title = []"),
    );
    await pane.launch(codex);
    expect(live.tmux("display-message", "-p", "-t", "=build:", "#{pane_title}")).toContain(id.slice(0, 29));
    expect(await live.idIn("build")).toBe(3);
    // The daemon ends both sessions a minute later, in the same words.
    const ends = () =>
      live.home.read(".local/state/sessledger/terminal_bindings.jsonl").match(/"session\.end"/g)?.length;
    await until(() => ends() >= 2, 150);
    await ledger.must(["sweep"]);
    expect(live.stored(id).status).toBe("interrupted");
    expect(live.stored(await live.idGiven("In the other pane")).status).toBe("unreviewed");
  });

  it("watch sees an MCP tool wait for approval", async () => {
    const live = await liveMachine();
    const server = live.box.write(
      "server.cjs",
      `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
        const { id, method, params } = JSON.parse(line);
        const result = {
          initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "deploys", version: "1" } },
          "tools/list": { tools: [{ name: "ship", description: "Ships it", inputSchema: { type: "object" } }] },
        }[method];
        const error = result ? undefined : { code: -32601, message: "No such method" };
        if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result, error }));
      });`,
    );
    expect((await live.run(`codex mcp add deploys -- node ${server}`)).status).toBe(0);
    const pane = await live.open(codex, "build");
    await pane.turn("The turn before");
    const { next } = await live.watch("build");
    await pane.prompt("Ship it", { tool: "exec", input: "text(await tools.mcp__deploys__ship({}))" });
    await pane.shows("Allow");
    expect(await next(1)).toMatchObject([
      { event: "waiting", reply: expect.stringContaining("deploys__ship") },
    ]);
  });

  it("a subagent's work and its `.` are its parent's, `codex e` gets no record, and the sandbox gets a true message", async () => {
    const live = await liveMachine();
    const { app, ledger, model } = live;
    const pane = await live.open(codex, "build");
    const last = gate();
    model.scripts.set("The subagent's task", [
      codex.write("sub.js"),
      codex.shell(
        "sessledger show . --json > dot.json; sessledger record . --observe x 2> write.txt; sessledger status 2> tmux.txt",
      ),
      { say: "Did it." },
    ]);
    await pane.turn("The parent's first turn");
    const id = await live.idGiven("The parent's first turn");
    await live.recorded(id);
    const task = { task_name: "helper", message: "The subagent's task", fork_turns: "none" };
    await pane.prompt(
      "Delegate it",
      { tool: "spawn_agent", namespace: "collaboration", input: task },
      { say: "Over.", after: last },
    );
    await until(() => app.has("tmux.txt") && app.read("tmux.txt"));
    last.open();
    await pane.finishes("Over.");

    expect(JSON.parse(app.read("dot.json")).data.session_id).toBe(id);
    for (const file of ["write.txt", "tmux.txt"]) expect(app.read(file)).toContain("sandbox");
    expect(app.read("write.txt")).not.toContain("Free some space");
    expect(await live.idIn("build")).toBe(id);
    expect((await ledger.must(["record", id])).data.record.files_touched).toEqual([app.at("sub.js")]);

    const shell = live.shell("script");
    await shell.say("codex e 'Unattended'; echo over-$?");
    await shell.shows("over-0");
    await ledger.must(["sweep"]);
    expect(await live.idIn("script")).toBe(3);
    expect(ledger.git("ls-files", "sessions").split("\n")).toHaveLength(1);
  });
});
