import { appendFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hermesWith } from "../support/hermes.js";
import { isRunning, machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, until, uuid } from "../support/sandbox.js";
import { armWatcher as arm } from "../support/watcher.js";

const [A, B] = [uuid(1), uuid(2)];
let lines = 0;
const append = (path, ...objects) =>
  appendFileSync(
    path,
    objects
      .map(
        (one) =>
          `${JSON.stringify({ uuid: `line-${++lines}`, timestamp: new Date().toISOString(), ...one })}\n`,
      )
      .join(""),
  );
const reply = (id, text, stop_reason = "end_turn") => ({
  type: "assistant",
  sessionId: id,
  message: { content: [{ type: "text", text }], stop_reason },
});
const turn = (path, id, text) =>
  append(path, { type: "user", sessionId: id, message: { content: "Go on" } }, reply(id, text));
const quotes = (ledger, id) => (ledger.stored(id).observations ?? []).map(({ quote }) => quote);

describe("watch", () => {
  it("records each turn once: short ones, those between runs, and with two seats", async () => {
    const { ledger, transcript } = machine();
    const path = transcript(A);
    turn(path, A, "History");
    const [first, second] = [await arm(ledger, "one", A, "--once"), await arm(ledger, "two", A)];
    const text = `Fixed #12 with \`$(x)\` ${madeUpToken()} Привет 🎉`;
    turn(path, A, text);
    expect([(await first.run).status, first.events().length]).toEqual([0, 1]);
    turn(path, A, "Second");
    turn(path, A, "Second");
    const again = await arm(ledger, "one", A, "--once");
    expect((await again.run).status).toBe(0);
    const masked = text.replace(madeUpToken(), "[masked github-token]");
    expect((await again.next(2)).map((event) => event.reply)).toEqual(["Second", "Second"]);
    expect((await second.next(3)).map((event) => event.reply)).toEqual([masked, "Second", "Second"]);
    expect(quotes(ledger, A)).toEqual([masked, "Second", "Second"]);
    expect(ledger.subjects().filter((subject) => subject.includes(A))).toHaveLength(3);
    expect(ledger.everyObject()).not.toContain(madeUpToken());
  });

  it("waits for the rest of a half-written line", async () => {
    const { ledger, transcript } = machine();
    const path = transcript(A);
    const line = `${JSON.stringify(reply(A, "Whole"))}\n`;
    appendFileSync(path, line.slice(0, 40));
    expect((await ledger.run(["watch", A, "--seat", "one", "--timeout", "0"])).status).toBe(4);
    appendFileSync(path, line.slice(40));
    expect((await ledger.must(["watch", A, "--seat", "one", "--once"])).data.reply).toBe("Whole");
  });

  it("gives a seat to one watcher, frees it on death, and lists it", async () => {
    const { ledger, transcript } = machine();
    transcript(A);
    const { run } = await arm(ledger, "one", A);
    const refused = await ledger.run(["watch", A, "--seat", "one"]);
    expect([refused.status, refused.error.message]).toEqual([
      5,
      expect.stringContaining(`Process ${run.pid} `),
    ]);
    expect((await ledger.must(["status"])).data.seats).toEqual([
      { seat: "one", pid: run.pid, sessions: [A] },
    ]);
    expect((await ledger.run(["watch", A, "--seat", "two", "--timeout", "0.1"])).status).toBe(4);
    run.kill();
    await run;
    expect((await ledger.run(["watch", A, "--seat", "one", "--timeout", "0.1"])).status).toBe(4);
    for (const unknown of [B, "no-such-name"]) {
      expect((await ledger.run(["watch", unknown, "--seat", "one"])).status).toBe(3);
    }
    expect((await ledger.run(["watch", A, "--seat", "../x"])).status).toBe(2);
  });

  it("takes in a closed session once it gets another prompt", async () => {
    const { ledger, transcript, bind } = machine();
    const path = transcript(A);
    // Not through the hook: that would take this test for the agent, and a watcher leaves out the agent that started it.
    const prompt = () => bind(A, null, { event: "session.observed", source: "prompt", agent: "claude" });
    prompt();
    await ledger.must(["close", A]);
    const { run, next } = await arm(ledger, "all");
    expect(run.output.stderr).toContain("watches 0 sessions");
    prompt();
    turn(path, A, "Going on");
    expect(await next(1)).toMatchObject([{ session_id: A, reply: "Going on" }]);
    expect(ledger.stored(A).observations).toMatchObject([{ by: expect.stringContaining("all") }]);
  });

  it("follows Codex", async () => {
    const { box, ledger } = machine();
    const path = box.write(`home/.codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-${A}.jsonl`, "");
    append(path, { type: "session_meta", payload: { id: A, cwd: "/srv/app", source: "cli" } });
    const { next } = await arm(ledger, "one", A);
    append(
      path,
      ...[
        { type: "task_complete", last_agent_message: "Done" },
        { type: "task_started" },
        {
          type: "function_call",
          name: "request_user_input",
          call_id: "c1",
          arguments: '{"questions":[{"question":"Which?"}]}',
        },
        { type: "turn_aborted" },
      ].map((payload) => ({ type: "event_msg", payload })),
    );
    expect((await next(3)).map(({ what, reply: said }) => [what, said])).toEqual([
      ["Went idle", "Done"],
      ["Waits for a person (it asked a question)", "Which?"],
      ["Went idle (interrupted)", null],
    ]);
    expect(ledger.stored(A).harness).toBe("codex");
  });

  it("lets one seat judge, and tells another who does", async () => {
    const { ledger } = machine();
    await ledger.must(["record", A, "--seat", "one", "--criteria", "file:rubric.md"]);
    const patch = {
      links: { criteria: ["file:rubric.md"], judgment: [{ ref: "file:verdict.md", note: "Fails" }] },
    };
    const refused = await ledger.run(["record", A, "--seat", "two", "--from", "-"], {
      input: JSON.stringify(patch),
    });
    expect([refused.status, refused.data, ledger.stored(A).links.judgment]).toEqual([
      5,
      { judge: "one" },
      undefined,
    ]);
    await ledger.record(A, patch, ["--seat", "two", "--force"]);
    expect(
      (await ledger.must(["record", A, "--seat", "one", "--criteria", "file:rubric.md"])).data.changed,
    ).toBe(false);
    await ledger.must(["record", A, "--seat", "one", "--judgment", "file:mine.md"]);
    expect(Object.values(ledger.stored(A).links).map((links) => links.map(({ seat }) => seat))).toEqual([
      ["one", "two"],
      ["two", "one"],
    ]);
  });
});

describeWith(["sqlite3"], "watch on Hermes", () => {
  it("sees turns in the write-ahead log, follows a compression, and ends with the session", async () => {
    const { box, ledger } = machine();
    const [parent, child] = ["20260302_090000_a1b2c3", "20260302_100000_d4e5f6"];
    const sql = await hermesWith(box, [{ id: parent, prompt: "Go" }]);
    const { run, next } = await arm(ledger, "one", parent);
    const say = (id, text, calls = "NULL") =>
      sql(`INSERT INTO messages VALUES (NULL, '${id}', 'assistant', '${text}', ${calls}, 1772442100)`);
    await say(parent, "Looking", `'[{"function":{"name":"terminal"}}]'`);
    await say(parent, "First");
    await next(1);
    await sql(`BEGIN; UPDATE sessions SET ended_at = 1772442200, end_reason = 'compression';
      INSERT INTO sessions VALUES ('${child}', 'cli', NULL, '${parent}', 1772442200, NULL, NULL); COMMIT`);
    await say(child, "Second");
    await next(3);
    await sql(`UPDATE sessions SET ended_at = 1772442300 WHERE id = '${child}'`);
    expect((await next(4)).map(({ session_id, event, reply: said }) => [session_id, event, said])).toEqual([
      [parent, "idle", "First"],
      [parent, "ended", "First"],
      [child, "idle", "Second"],
      [child, "ended", "Second"],
    ]);
    expect((await run).status).toBe(0);
  });
});

describeWith(["tmux"], "watch on running agents", () => {
  it("takes a reply with no stop reason for the last only once the registry says idle", async () => {
    const { box, ledger, agent, transcript } = machine();
    const path = transcript(A);
    const { pid, keys } = await agent("build", { id: A, status: "busy" });
    expect((await ledger.run(["watch", A, "--seat", "one", "--timeout", "0"])).status).toBe(4);
    append(path, reply(A, "Done", null));
    expect((await ledger.run(["watch", A, "--seat", "one", "--once", "--timeout", "0"])).status).toBe(4);
    box.edit(`home/.claude/sessions/${pid}.json`, { status: "idle" });
    expect((await ledger.must(["watch", A, "--seat", "one", "--once"])).data.reply).toBe("Done");
    expect(keys()).toBe("");
  });

  it("takes no process of another home for its session's, though it holds a transcript of that id", async () => {
    const [here, elsewhere] = [machine(), machine()];
    const path = here.transcript(A);
    const theirs = elsewhere.box.write(`home/.codex/sessions/rollout-2026-03-02T09-00-00-${A}.jsonl`, "");
    const { pid } = await elsewhere.agent(
      "build",
      { id: A, transcript: theirs, holdsOpen: true },
      { harness: "codex" },
    );
    expect((await here.ledger.run(["watch", A, "--seat", "one", "--timeout", "0"])).status).toBe(4);
    process.kill(pid, "SIGKILL");
    await until(() => !isRunning(pid));
    const { stdout } = await here.ledger.cli(["watch", A, "--seat", "one", "--timeout", "0"]);
    expect(stdout).toBe("");
    turn(path, A, "Alive");
    expect((await here.ledger.must(["watch", A, "--seat", "one", "--once"])).data.reply).toBe("Alive");
  });

  it("does not take a half-written registry file for a death", async () => {
    const { box, ledger, agent, transcript } = machine();
    const path = transcript(A);
    const { pid } = await agent("build", { id: A });
    expect((await ledger.run(["watch", A, "--seat", "one", "--timeout", "0"])).status).toBe(4);
    box.write(`home/.claude/sessions/${pid}.json`, '{"pid":');
    turn(path, A, "Alive");
    const { stdout } = await ledger.cli(["watch", A, "--seat", "one", "--timeout", "0"]);
    expect([stdout.slice(25), ledger.stored(A).status]).toEqual([
      'build "Go" (00000001) idle: Went idle. Alive\n',
      "in_progress",
    ]);
  });

  it("finds sessions that start or die while the seat is away, and leaves excluded ones out", async () => {
    const { box, ledger, agent, transcript } = machine();
    box.write("home/.config/sessledger/config.json", { exclude: [box.at("client")] });
    box.write("client/.keep", "");
    const dying = await agent("old", { id: B });
    expect((await ledger.run(["watch", "--seat", "all", "--timeout", "0"])).status).toBe(4);
    process.kill(dying.pid, "SIGKILL");
    await until(() => !isRunning(dying.pid));
    await agent("client", { id: uuid(3) }, { flags: ["-c", box.at("client")] });
    await agent("new", { id: A });
    for (const id of [uuid(3), A]) turn(transcript(id), id, "While away");
    const { stdout } = await ledger.cli(["watch", "--seat", "all", "--timeout", "0.5"]);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => line.slice(25)),
    ).toEqual([
      "00000002 died: Died: its process vanished.",
      'new "Go" (00000001) idle: Went idle. While away',
    ]);
  });

  it("records each turn of 67 sessions once", async () => {
    const { ledger, agent, transcript } = machine();
    const ids = Array.from({ length: 67 }, (_, n) => uuid(n + 1));
    const paths = ids.map((id) => transcript(id));
    for (const [n, id] of ids.entries()) await agent(`agent-${n}`, { id });
    const { next } = await arm(ledger, "all");
    for (const round of ["one", "two"]) ids.forEach((id, n) => turn(paths[n], id, `${round} ${n}`));
    await next(67);
    await next(134);
    expect(ids.map((id) => quotes(ledger, id))).toEqual(ids.map((_, n) => [`one ${n}`, `two ${n}`]));
  });
});
