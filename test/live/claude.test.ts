import { expect, it } from "vitest";
import { madeUpToken, until } from "../support/sandbox.js";
import { claude } from "./agents.js";
import { GENERATED_TITLE, SUGGESTION } from "./model.js";
import { describeLive, gate, liveMachine } from "./rig.js";

const commit = (file) => claude.shell(`git add ${file} && git commit -m 'Add ${file}'`);
const head = (repository) => `acme/app@${repository.git("rev-parse", "--short", "HEAD")}`;

describeLive("beside the real Claude Code", () => {
  it("← moves the pane to the new id, whose record repeats nothing", async () => {
    const live = await liveMachine();
    const { app, ledger } = live;
    const pane = await live.open(claude, "build", { flags: "--disallowedTools WebFetch" });
    await pane.turn("Add the first file", claude.write(app.at("one.js")), commit("one.js"));
    const [old, first] = [await live.idGiven("Add the first file"), head(app)];
    pane.keys("Left");
    await pane.choose("moved to the background");
    await pane.shows("Finished turn");
    await pane.isReady(claude);
    await pane.turn("Add the second file", claude.write(app.at("two.js")), commit("two.js"));
    const moved = await live.idGiven("Add the second file");

    expect(moved).not.toBe(old);
    expect(await live.idIn("build")).toBe(moved);
    const closed = await ledger.run(["close", "--tmux", "build", "--exit"]);
    expect(closed).toMatchObject({
      status: 4,
      error: { message: expect.stringContaining(`claude stop ${moved.slice(0, 8)}`) },
    });
    expect(closed.data.record).toMatchObject({
      derived_from: old,
      commits: [head(app)],
      files_touched: [app.at("two.js")],
      restrictions: [{ quote: "--disallowedTools=WebFetch" }],
    });
    expect(closed.data.record.claude_session_name).toBeUndefined();
    await pane.kill();
    await ledger.must(["sweep"]);
    expect(live.stored(old)).toMatchObject({ status: "unreviewed", commits: [first] });
    expect(ledger.git("ls-files", "sessions").split("\n")).toHaveLength(2);
  });

  it("a headless run takes no pane, gets no record, and does not freeze the session that it resumes", async () => {
    const live = await liveMachine();
    const { app, ledger, model } = live;
    const pane = await live.open(claude, "build");
    await pane.turn("An earlier session");
    await pane.say("/clear");
    await pane.turn("The present session");
    const id = await live.idGiven("The present session");
    await pane.say("/exit");
    await pane.isLeft();
    model.scripts.set("Go on unattended", [claude.write(app.at("late.js")), { say: "Wrote it." }]);
    await pane.say(
      `clear; claude -p --resume ${id} 'Go on unattended'; echo 'Down a pipe' | claude | cat; echo over-$?`,
    );
    await pane.shows("over-0");
    await ledger.must(["sweep"]);

    expect(await live.idIn("build")).toBe(id);
    expect(live.stored(id)).toMatchObject({ status: "unreviewed", files_touched: [app.at("late.js")] });
    expect((await ledger.must(["import", "transcripts"])).data).toMatchObject({ created: 0, headless: 1 });
    expect(live.stored(await live.idGiven("Down a pipe"))).toBeUndefined();
  });

  it("a fork has its parent and only its own work, and only a person's names are kept", async () => {
    const live = await liveMachine();
    const { app, ledger } = live;
    const parentPane = await live.open(claude, "parent");
    await parentPane.turn(
      "Write the parent's file, with care",
      claude.write(app.at("parent.js")),
      commit("parent.js"),
    );
    const parent = await live.idGiven("Write the parent's file");
    const unnamed = (await ledger.must(["record", "--tmux", "parent"])).data.record;
    expect(unnamed).toMatchObject({ title: GENERATED_TITLE });
    expect(unnamed.claude_session_name).toBeUndefined();

    const pane = await live.open(claude, "fork", { flags: `--resume ${parent} --fork-session` });
    await pane.turn("Write the fork's file", claude.write(app.at("fork.js")));
    await pane.say("/rename uploads");
    await pane.shows("renamed");
    const fork = (await ledger.must(["record", "--tmux", "fork"])).data.record;
    expect(fork).toMatchObject({
      derived_from: parent,
      files_touched: [app.at("fork.js")],
      title: "uploads",
      claude_session_name: "uploads",
    });
    expect({ commits: fork.commits, names: fork.names }).toEqual({});

    await pane.say("/clear");
    await pane.turn(
      "Tidy up",
      claude.write(app.at("tidy.js")),
      claude.shell("sessledger record . --observe inside"),
    );
    const cleared = live.stored(await live.idGiven("Tidy up"));
    expect(cleared).toMatchObject({
      derived_from: fork.session_id,
      files_touched: [app.at("tidy.js")],
      observations: [{ what: "inside" }],
    });
    expect(cleared.title).not.toBe("uploads");
  });

  it("finds quiet commits with their files and branch, the project of a work tree, and no plan file", async () => {
    const live = await liveMachine();
    const { app, ledger } = live;
    const pane = await live.open(claude, "build");
    const held = gate();
    const last = await pane.prompt(
      "Commit quietly",
      claude.shell("echo notes > notes.txt && sed -i s/read/Read/ README.md"),
      claude.shell("git checkout -b retry && git add -A && git commit -q -m 'Keep notes'"),
      { ...claude.write(live.home.at(".claude/plans/next.md")), after: held },
    );
    await until(() => app.subjects()[0] === "Keep notes");
    const own = head(app);
    app.git("commit", "-q", "--allow-empty", "-m", "Another session's, in the same second");
    held.open();
    await until(() => /Finished turn|Do you want/.test(pane.screen()));
    if (!pane.screen().includes(last)) await pane.choose("Do you want");
    await pane.finishes(last);
    expect((await ledger.must(["record", await live.idGiven("Commit quietly")])).data.record).toMatchObject({
      commits: [own],
      branch: "retry",
      files_touched: [app.at("README.md"), app.at("notes.txt")],
    });

    const inTree = await live.open(claude, "tree", { flags: "-w feature" });
    await inTree.turn("Work in the tree", claude.shell("echo x > tree.txt"), commit("tree.txt"));
    const closed = await ledger.run(["close", "--tmux", "tree", "--exit"]);
    expect(closed.data.record).toMatchObject({
      project: "app",
      repo: "acme/app",
      branch: "worktree-feature",
      commits: { length: 1 },
    });
    expect(closed).toMatchObject({
      status: 4,
      data: { exit: { entered: true, gone: false, reason: expect.stringContaining("Keep worktree") } },
    });
    await inTree.choose("Keep worktree");
    await inTree.isLeft();
    await inTree.say(
      `clear; ${/ (cd .*)$/m.exec((await ledger.cli(["show", closed.data.session_id])).stdout)[1]}`,
    );
    await inTree.shows("Work in the tree");
  });

  it("watch quotes each wait, and takes neither a panel nor delegated work for one", async () => {
    const live = await liveMachine();
    const { app, model } = live;
    const [pane, unused] = [await live.open(claude, "build"), await live.open(claude, "unused")];
    await pane.turn("The turn before");
    const { next, run } = await live.watch("build", "unused");
    const replies = [];

    replies.push(await pane.prompt("Needs permission", claude.shell("touch ~/outside")));
    await next(1);
    await pane.choose("Do you want to proceed?");
    await next(2);
    const options = ["Yes", "No"].map((label) => ({ label, description: label }));
    const questions = [{ question: "Retry on 429?", header: "Retry", multiSelect: false, options }];
    replies.push(await pane.prompt("Ask me", { tool: "AskUserQuestion", input: { questions } }));
    await next(3);
    await pane.choose("Retry on 429?");
    await next(4);
    await pane.say("/status");
    await pane.shows("Session ID:");
    pane.keys("Escape");
    await until(() => !pane.screen().includes("Session ID:"));
    await pane.prompt("Fail now", { error: "The scripted failure" });
    await next(5);

    const held = gate();
    model.scripts.set("The subagent's task", [
      { ...claude.shell("touch ~/by-subagent"), after: held },
      claude.write(app.at("sub.js")),
      { say: "Did it." },
    ]);
    const task = { description: "Help", prompt: "The subagent's task", subagent_type: "general-purpose" };
    replies.push(await pane.prompt("Delegate it", { tool: "Agent", input: task }, { say: "Launched." }));
    await pane.shows("Waiting for 1 background agent");
    held.open();
    await next(6);
    await pane.choose("Do you want to proceed?");
    await next(7);
    await pane.kill();
    await next(8);
    await unused.say("/exit");

    const events = await next(9);
    expect(events.map(({ what, reply }) => [what, reply])).toEqual([
      ["Waits for a person (permission prompt)", "Bash touch ~/outside"],
      ["Went idle", replies[0]],
      ["Waits for a person (it asked a question)", "Retry on 429?"],
      ["Went idle", replies[1]],
      ["Waits for a person (it stopped on an error)", expect.stringContaining("The scripted failure")],
      ["Waits for a person (permission prompt)", "Bash touch ~/by-subagent"],
      ["Went idle", replies[2]],
      ["Died: its process vanished", replies[2]],
      ["Ended", null],
    ]);
    expect((await run).status).toBe(0);
    expect(live.stored(events[0].session_id)).toMatchObject({
      status: "interrupted",
      files_touched: [app.at("sub.js")],
    });
    expect(live.stored(events[8].session_id)).toBeUndefined();
  });

  it("close --exit types nothing into a draft, a busy agent, a panel or copy mode, and is not put off by a suggestion", async () => {
    const live = await liveMachine();
    const pane = await live.open(claude, "build");
    const exit = async () => {
      const { status, data } = await live.ledger.run(["close", "--tmux", "build", "--exit"]);
      return { status, ...data.exit };
    };
    const refusal = (reason) => ({
      status: 4,
      entered: false,
      gone: false,
      reason: expect.stringContaining(reason),
    });
    const held = gate();
    await pane.turn("One turn");
    await pane.prompt("Take your time", { say: "At last.", after: held });
    await until(() => live.model.requests.some((request) => request.includes("Take your time")));
    expect(await exit()).toEqual(refusal("not idle (busy)"));
    held.open();
    await pane.finishes("At last.");
    pane.keys("-l", "and then");
    await pane.shows("and then");
    expect(await exit()).toEqual(refusal("not empty"));
    pane.keys("Home");
    expect(await exit()).toEqual(refusal("not empty"));
    pane.keys("End", "C-u");
    await pane.say("/status");
    await pane.shows("Session ID:");
    expect(await exit()).toEqual(refusal("dialog open"));
    pane.keys("Escape");
    await until(() => !pane.screen().includes("Session ID:"));
    await pane.turn("Another turn");
    await pane.shows(SUGGESTION);
    live.tmux("copy-mode", "-t", "=build:");
    expect(await exit()).toEqual(refusal("copy mode"));
    pane.keys("-X", "cancel");
    expect(pane.screen()).not.toContain("/exit");
    expect(await exit()).toEqual({ status: 0, entered: true, gone: true, reason: null });
    expect(pane.pids()).toEqual([]);
  });

  it("close --exit works in vim's normal mode, and with no hooks the exit text gives the id until another program runs", async () => {
    const live = await liveMachine({ setup: false });
    live.home.edit(".claude.json", { editorMode: "vim" });
    const pane = await live.open(claude, "build", { flags: "--model sonnet --disallowedTools WebFetch" });
    await pane.turn("One turn");
    pane.keys("Escape");
    await until(() => !pane.screen().includes("INSERT"));
    expect((await live.ledger.must(["close", "--tmux", "build", "--exit"])).data.exit.gone).toBe(true);
    await pane.shows("--model sonnet");
    expect(await live.idIn("build")).toBe(await live.idGiven("One turn"));
    await pane.say("cat");
    await until(() => pane.pids().length > 0);
    expect(await live.ledger.run(["record", "--tmux", "build"])).toMatchObject({
      status: 3,
      error: { message: expect.stringContaining("cat runs there") },
    });
  });

  it("a resume command keeps the restrictions, and never a prompt or a secret", async () => {
    const live = await liveMachine();
    const { ledger, lib, model } = live;
    const settings = JSON.stringify({ env: { TOKEN: madeUpToken() } });
    model.scripts.set("The launch prompt", [{ say: "Launched with it." }]);
    const flags = `'The launch prompt' --disallowedTools WebFetch 'Bash(rm *)' --add-dir ${lib.dir} --append-system-prompt 'Private words' --settings '${settings}'`;
    const pane = await live.open(claude, "build", { flags });
    await pane.finishes("Launched with it.");
    const id = await live.idGiven("The launch prompt");
    await live.recorded(id);
    const command = `claude --disallowedTools WebFetch 'Bash(rm *)' --add-dir ${lib.dir} --resume ${id}`;
    expect((await ledger.cli(["show", id])).stdout).toContain(command);

    await ledger.must(["snapshot"]);
    await live.killTmux();
    expect((await ledger.must(["restore"])).data.panes).toMatchObject([
      { command, problems: [expect.stringContaining("--append-system-prompt, --settings")] },
    ]);
    expect(ledger.everyObject()).not.toMatch(/Private words|aB3daB3d/);
    pane.keys("Enter");
    await until(async () => (await ledger.run(["status", "build"])).data.panes[0].evidence === "registry");
    await pane.isReady(claude);
    await pane.turn("After the restore");
    const { tools } = JSON.parse(
      model.requests.find((request) => request.includes("After the restore") && request.includes('"Bash"')),
    );
    expect(JSON.stringify(tools)).not.toContain('"WebFetch"');
    expect(await live.idGiven("After the restore")).toBe(id);
  });
});
