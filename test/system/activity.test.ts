import { appendFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { machine, START } from "../support/machine.js";
import { connectToServer } from "../support/mcp.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, uuid } from "../support/sandbox.js";
import { claudeLines, codexLines, jsonl } from "../support/transcripts.js";

const [A, B] = [uuid(1), uuid(2)];
const claude = claudeLines("/srv/app");
const SEAT = ["watch", A, "--seat", "one"];

describeWith(["tmux"], "the recap, status, watch and send", () => {
  async function paneAfter(lines, settings, subagentLines = []) {
    const here = machine();
    const { box, ledger, agent } = here;
    await ledger.must(["init"]);
    const path = box.write(claude.path, jsonl([claude.prompt("Go")]));
    const pane = await agent("build", { id: A });
    await ledger.run([...SEAT, "--timeout", "0"]);
    box.write(claude.path.replace(".jsonl", "/subagents/agent-1.jsonl"), jsonl(subagentLines));
    appendFileSync(path, jsonl(lines));
    box.edit(`home/.claude/sessions/${pane.pid}.json`, { ...settings });
    const told = {
      watch: (await ledger.must([...SEAT, "--once", "--timeout", "60"])).data,
      status: (await ledger.must(["status"])).data.panes[0],
      stop: (await ledger.must(["record", A])).data.record.recap.stopped_on,
      send: (await ledger.run(["send", A, "Yes", "--dry-run"])).status,
    };
    return { ...here, pane, told };
  }

  it("agree that a closing choice waits, and that a message may answer it", async () => {
    const asks = "Shall I drop the table?";
    const { told, ledger } = await paneAfter([claude.reply(`It is unused.\n\n${asks}`)]);
    expect(told).toMatchObject({
      watch: { event: "waiting", reply: `It is unused.\n\n${asks}` },
      status: { state: "waiting", waits_on: { kind: "question", text: asks } },
      stop: { kind: "question", quote: asks },
      send: 0,
    });
    expect(await ledger.cli([...SEAT, "--timeout", "0"])).toMatchObject({ status: 4, stdout: "" });
  });

  it("agree that a closing offer is idle", async () => {
    expect((await paneAfter([claude.reply("Done. Want me to push it?")])).told).toMatchObject({
      watch: { event: "idle" },
      status: { state: "idle", waits_on: null },
      stop: undefined,
      send: 0,
    });
  });

  it("agree on a subagent's prompt, though not all of its lines are marked as a subagent's", async () => {
    const theirs = [claude.line("api-request", ""), { ...claude.shell("make clean")[0], isSidechain: true }];
    const launched = claude.line("system", "", { subtype: "turn_duration", pendingBackgroundAgentCount: 1 });
    const { told } = await paneAfter([launched], { waitingFor: "permission prompt" }, theirs);
    expect(told).toMatchObject({
      watch: { event: "waiting", reply: "Bash make clean" },
      status: { waits_on: { kind: "permission", text: "Bash make clean" } },
      stop: { kind: "permission", quote: "Bash make clean" },
      send: 4,
    });
  });

  it("agree on a prompt for permission, and store nothing of what it would write", async () => {
    const [write] = claude.call("Write", { file_path: "/srv/app/.env", content: "private words" });
    const { told, ledger, box } = await paneAfter([write], { waitingFor: "permission prompt" });
    const text = "Write /srv/app/.env";
    expect(told).toMatchObject({
      watch: { event: "waiting", what: "Waits for a person (permission prompt)", reply: text },
      status: { state: "waiting", waits_on: { kind: "permission", text } },
      stop: { kind: "permission", quote: text },
      send: 4,
    });
    const seat = box.read("home/.local/state/sessledger/seats/one/state.json");
    expect(ledger.everyObject() + seat).not.toContain("private words");
  });
});

it("a seat remembers an open question between runs, masked", async () => {
  const { box, ledger } = machine();
  const codex = codexLines("/srv/app");
  const path = box.write(codex.path, jsonl([codex.meta(), codex.prompt("Go")]));
  await ledger.run([...SEAT, "--timeout", "0"]);
  const questions = [{ title: `Use ${madeUpToken()}?`, options: [madeUpToken(), "None"] }];
  const told = { event: "waiting", reply: "Use [masked github-token]?" };
  for (const lines of [
    codex.call("q", "request_user_input_async", { questions }, "{}"),
    [codex.event({ type: "task_complete", last_agent_message: "Asked." })],
  ]) {
    appendFileSync(path, jsonl(lines));
    expect((await ledger.must([...SEAT, "--once", "--timeout", "60"])).data).toMatchObject(told);
  }
  expect(box.read("home/.local/state/sessledger/seats/one/state.json")).not.toContain(madeUpToken());
});

/** Makes every binding line but the first an hour older. */
function setClockBack(box) {
  const file = "home/.local/state/sessledger/terminal_bindings.jsonl";
  const [first, ...later] = box.read(file).trim().split("\n").map(JSON.parse);
  const at = new Date(Date.now() - 3_600_000).toISOString();
  box.write(file, jsonl([first, later.map((line) => ({ ...line, at }))]));
}

it("with the clock set back before a clear, a checkpoint lands in the new session", async () => {
  const { box, ledger } = machine();
  await ledger.must(["init"]);
  // This process runs the hooks and starts the server, as Gemini CLI would.
  const hook = (payload) => ledger.cli(["hook", "gemini"], { input: JSON.stringify(payload) });
  await hook({ ...START, session_id: A });
  await hook({ ...START, session_id: B, source: "clear" });
  setClockBack(box);
  const server = await connectToServer(["--harness", "gemini", "--ledger", ledger.dir], {
    cwd: box.root,
    env: box.env,
  });
  onTestFinished(() => server.client.close());
  await server.call("checkpoint", { did: ["After"] });
  expect(ledger.stored(B).work_completed).toEqual([{ title: "After" }]);
});

describeWith(["tmux"], "with the clock set back before a clear", () => {
  it.each([
    ["with an end line", true],
    ["with none", false],
  ])("a pane and its name mean the new session, %s for the old", async (_, hasEnd) => {
    const { box, ledger, agent, hookCommand, idIn, stop } = machine();
    const event = (session_id, hook_event_name, more) => ({ session_id, hook_event_name, ...more });
    const events = [
      event(A, "SessionStart", { source: "startup" }),
      ...(hasEnd ? [event(A, "SessionEnd", { reason: "clear" })] : []),
      event(B, "SessionStart", { source: "clear" }),
    ];
    await agent("build", { id: B, registry: null, events, hook: hookCommand("claude") });
    setClockBack(box);

    expect(await idIn("build")).toEqual([B, "binding"]);
    expect((await ledger.must(["status"])).data.unwrapped.map(({ session_id }) => session_id)).not.toContain(
      B,
    );
    await stop();
    expect(await idIn("build")).toEqual([B, "binding"]);
  });
});
