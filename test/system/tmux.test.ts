import { appendFileSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, uuid } from "../support/sandbox.js";

const [a, b, c] = [uuid(1), uuid(2), uuid(3)];
const exitText = (id) => `Resume this session with:\nclaude --resume ${id}`;

describeWith(["tmux"], "--tmux", () => {
  describe("finds the session", () => {
    it("by asking Claude Code, where it keeps no registry folder", async () => {
      const { box, agent, idIn } = machine();
      const { pid } = await agent("build", { id: a, registry: null });
      rmSync(box.at("home/.claude/sessions"), { recursive: true });
      box.script(
        "bin/claude",
        `[ "$*" = "agents --json" ] && cat ${box.write("agents.json", [{ pid, sessionId: a, status: "idle" }, { other: 1 }])}`,
      );
      expect(await idIn("build", { env: { PATH: `${box.at("bin")}:${box.env.PATH}` } })).toEqual([
        a,
        "registry",
      ]);
    });

    it("by the latest binding that is no headless run, also when tmux is gone", async () => {
      const { ledger, bind, idIn } = machine();
      const place = { session: "build", window: 0, pane: 0, pane_id: "%3" };
      bind(c, place, { at: "2026-01-01T00:00:00Z" });
      for (const _ of [1, 2]) {
        bind(a, place, {
          at: "2026-02-01T00:00:00Z",
          name: { name: "new", former: ["one", { name: "two" }] },
          team: { id: "T1" },
          argv: "claude --model x",
        });
      }
      bind(b, place, { argv: ["claude", "-p", "hi"] });
      bind(b, place, { event: "session.end", argv: [] });
      bind(uuid(4), place, { host: "another-machine" });
      expect(await idIn("build")).toEqual([a, "binding"]);
      await ledger.must(["close", "--tmux", "build"]);
      expect(ledger.stored(a)).toMatchObject({
        status: "complete",
        team: "T1",
        names: ["one", "two"],
        claude_session_name: "new",
      });
    });

    it("by the newest text on its screen, even in a narrow pane, and stores none of that screen", async () => {
      const { ledger, showing, agent, idIn } = machine();
      await showing("exited", `${exitText(b)}\nsome private work\n${exitText(a)}`);
      await showing(
        "narrow",
        `Resume this session\nwith:\nclaude --resume\n${c.slice(0, 15)}\n${c.slice(15)}`,
        ["-x", "20"],
      );
      await showing("renamed", `${exitText(b)}\n${exitText('"my name"')}`);
      await agent("panel", { id: b, registry: null, footer: `Session ID: ${b}` });
      await agent("restarted", { id: b, registry: null, footer: exitText(a).replace("\n", "\r\n") });
      expect(
        await Promise.all(["exited", "narrow", "renamed", "panel", "restarted"].map((name) => idIn(name))),
      ).toEqual([
        [a, "screen"],
        [c, "screen"],
        [3, "not-found"],
        [b, "screen"],
        [3, "not-found"],
      ]);
      await ledger.must(["record", "--all"]);
      expect(ledger.everyObject()).not.toContain("private work");
    });

    it("by its exact name, with no locale, and only suggests a similar one", async () => {
      const { ledger, tmux, agent, idIn } = machine();
      const longer = await agent("old-name-cont", { id: a });
      tmux("rename-window", "-t", longer.pane, "build");
      await agent("été $x\\y", { id: b });
      await agent("v1.2", { id: c });
      expect(
        await Promise.all(["old-name", "build", "été $x\\y", "v1.2", "v1_2"].map((name) => idIn(name))),
      ).toEqual([
        [3, "not-found"],
        [3, "not-found"],
        [b, "registry"],
        [3, "not-found"],
        [c, "registry"],
      ]);
      expect((await ledger.run(["record", "--tmux", "v1.2"])).error.hint).toBe('Did you mean "v1_2"?');
    });
  });

  describe("writes nothing", () => {
    it("for an agent with no id, although an earlier session had its pane", async () => {
      const { ledger, agent, bind } = machine();
      bind(a, { session: "build", pane_id: "%0" }, { at: "2026-01-01T00:00:00Z" });
      const { pane } = await agent("build", { id: b, registry: null });
      bind(c, { session: "build", pane_id: pane }, { event: "session.end" });
      expect(await ledger.run(["close", "--tmux", "build"])).toMatchObject({
        status: 3,
        error: { hint: expect.stringContaining("/status") },
      });
    });

    it("when a later line about the name is damaged", async () => {
      const { box, ledger, bind } = machine();
      bind(a, { session: "build" });
      appendFileSync(box.at("bindings.jsonl"), `{"session_id": "${b}", "tmux": {"session": "build", "win`);
      expect(await ledger.run(["close", "--tmux", "build"])).toMatchObject({
        status: 3,
        error: { message: expect.stringContaining("bindings.jsonl:2") },
      });
      expect((await ledger.must(["status"])).notices).toEqual([
        expect.stringContaining("1 unreadable binding line"),
      ]);
    });

    it("for a registry file that has outlived its process", async () => {
      const { box, tmux, pane, idIn } = machine();
      const pid = tmux("display-message", "-p", "-t", pane("build"), "#{pane_pid}");
      utimesSync(box.write(`home/.claude/sessions/${pid}.json`, { sessionId: a, status: "idle" }), 1, 1);
      expect(await idIn("build")).toEqual([3, "not-found"]);
    });

    it("for a pane id that an earlier server gave to another pane", async () => {
      const { pane, bind, idIn } = machine();
      bind(a, { session: "before", pane_id: "%0" }, { at: new Date(Date.now() - 5000).toISOString() });
      expect([pane("after"), await idIn("after")]).toEqual(["%0", [3, "not-found"]]);
    });

    it("with no server, in both of its wordings", async () => {
      const { ledger, pane, stop } = machine();
      expect((await ledger.must(["record", "--all"])).data).toEqual({ recorded: [], skipped: [] });
      pane("brief");
      await stop();
      expect((await ledger.must(["status"])).data.panes).toEqual([]);
    });
  });

  it("record --all takes 67 sessions over 86 panes, and a second run makes no commit", async () => {
    const { ledger, tmux, pane, agent, bind, showing } = machine();
    const expected = [];
    for (let n = 0; n < 67; n++) {
      const [name, evidence] = [`work-${n}`, ["registry", "binding", "screen"][n % 3]];
      if (evidence === "registry") await agent(name, { id: uuid(n) });
      else if (evidence === "binding") bind(uuid(n), { session: name, pane_id: pane(name) });
      else await showing(name, exitText(uuid(n)));
      if (n < 19) pane(name);
      expected.push([name, evidence]);
    }
    expect(tmux("list-panes", "-a").split("\n")).toHaveLength(86);
    tmux("new-session", "-d", "-s", "zz-grouped", "-t", "work-0");
    expect((await ledger.must(["record", "--all"])).data).toMatchObject({
      recorded: { length: 67 },
      skipped: [],
    });
    expect(
      expected.map((_, n) => [ledger.stored(uuid(n)).tmux_session_name, ledger.stored(uuid(n)).id_source]),
    ).toEqual(expected);
    await ledger.must(["record", "--all"]);
    expect(ledger.subjects()).toHaveLength(68);
  });

  it("record --all goes on past a pane with no id, a broken record and an excluded folder", async () => {
    const { box, ledger, agent, transcript } = machine();
    await ledger.must(["init"]);
    ledger.write(`${a}.json`, "{");
    ledger.commitAll();
    transcript(c, { cwd: "/srv/clients/x" });
    box.write("home/.config/sessledger/config.json", { exclude: ["/srv/clients"] });
    for (const [name, settings] of Object.entries({
      a: { id: a },
      b: { id: b, registry: null },
      c: { id: c },
      d: { id: uuid(4) },
    })) {
      await agent(name, settings);
    }
    const { recorded, skipped } = (await ledger.must(["record", "--all"])).data;
    expect([recorded.map(({ pane }) => pane), skipped.map(({ pane }) => pane)]).toEqual([
      ["d:0.0"],
      ["b:0.0", "a:0.0", "c:0.0"],
    ]);
  });

  it("status shows panes, unwrapped sessions, screens and replies, and verifies names", async () => {
    const { box, ledger, agent, pane, bind, transcript } = machine();
    transcript(a, { type: "assistant", message: { content: [{ type: "text", text: "All done." }] } });
    await agent("build", { id: a, footer: `key ${madeUpToken()}` });
    pane("shell");
    await ledger.record(a);
    for (const id of [b, c, uuid(4)]) bind(id, { session: "gone" }, { event: "session.end" });
    await ledger.must(["close", c]);
    box.write(`home/.local/state/session-wrap/${uuid(4)}.md`, "");
    expect((await ledger.must(["status"])).data).toMatchObject({
      panes: [
        { pane: "build:0.0", session_id: a, evidence: "registry", running: true, record: "in_progress" },
        { pane: "shell:0.0", session_id: null },
      ],
      unwrapped: [{ session_id: b, tmux: "gone", record: null }],
      unpushed: { commits: 0 },
    });
    const { status, data } = await ledger.run(["status", "build", "absent", "--screen", "--reply"]);
    expect([status, data.panes]).toMatchObject([
      3,
      [
        { reply: "All done.", screen: expect.stringContaining("key [masked github-token]") },
        { session_id: null },
      ],
    ]);
  });
});
