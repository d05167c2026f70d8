import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { insert, runSql } from "../support/other-stores.js";
import { PROJECT, until, uuid } from "../support/sandbox.js";
import { warmBrief } from "../support/speaking.js";

const [ID, CHILD, CHAT, NEXT] = ["aaaaaa", "bbbbbb", "cccccc", "dddddd"].map(
  (end) => `20260302_090000_${end}`,
);
const PROFILE = "home/.hermes/profiles/work";
const TABLES = `CREATE TABLE sessions (id PRIMARY KEY, source, parent_session_id, cwd, started_at, ended_at, end_reason);
CREATE TABLE messages (session_id, role, content, tool_calls, tool_call_id, timestamp, active);\n`;
const BEGAN = 1772442000;

const session = (id, source = "cli", parent) =>
  insert("sessions", id, source, parent, "/srv/app", BEGAN, undefined, undefined);
const said = (id, n, role, text, active = 1) =>
  insert("messages", id, role, text, undefined, undefined, BEGAN + n, active);
const called = (id, n, name, input, result, active = 1) =>
  insert(
    "messages",
    id,
    "assistant",
    "",
    [{ id: `c${n}`, function: { name, arguments: JSON.stringify(input) } }],
    undefined,
    BEGAN + n,
    active,
  ) + insert("messages", id, "tool", result, undefined, `c${n}`, BEGAN + n, active);

function withHermes(sql) {
  const rig = machine();
  const database = rig.box.write(`${PROFILE}/state.db`, "");
  runSql(database, TABLES + sql);
  rig.box.write("agents/hermes", readFileSync(`${PROJECT}/test/support/stand-in-agent.cjs`));
  return { ...rig, database };
}

describeWith(["sqlite3", "tmux"], "Hermes", () => {
  it("gives files and commits, counts a compaction's copies once, and resumes in its profile", async () => {
    const commit = [
      3,
      "terminal",
      { command: "git commit -am Retry" },
      { output: "[main 1a2b3c4] Retry\n 1 file", exit_code: 0 },
    ];
    const { ledger } = withHermes(
      session(ID) +
        session(CHILD, "subagent", ID) +
        said(ID, 0, "user", "Retry failed uploads", 0) +
        called(ID, 1, "write_file", { path: "upload.js" }, { bytes_written: 5 }, 0) +
        called(ID, 2, "patch", { path: "missing.js" }, { success: false }, 0) +
        called(ID, ...commit, 0) +
        said(ID, 0, "user", "Retry failed uploads") +
        said(
          ID,
          4,
          "user",
          "[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns were compacted.\nUploads are half done.",
        ) +
        called(ID, ...commit) +
        called(
          ID,
          5,
          "patch",
          { path: "send.js" },
          { success: true, files_modified: ["/srv/app/web/send.js"] },
        ) +
        called(CHILD, 6, "write_file", { path: "helper.js" }, { bytes_written: 0 }) +
        said(ID, 9, "assistant", "Uploads retry now."),
    );
    await ledger.must(["init"]);
    await ledger.must(["import", "transcripts"]);
    expect(ledger.stored(ID)).toMatchObject({
      files_touched: ["/srv/app/helper.js", "/srv/app/upload.js", "/srv/app/web/send.js"],
      commits: ["1a2b3c4"],
      recap: {
        summary: { quote: "Uploads are half done." },
        commits: [{ quote: "Retry" }],
        usage: { turns: 1 },
      },
    });
    expect((await ledger.cli(["show", ID])).stdout).toContain(`hermes -p work --resume ${ID}`);
    for (const variable of [ID, CHILD]) {
      const { data } = await ledger.must(["record", ".", "--dry-run"], {
        env: { HERMES_SESSION_ID: variable },
      });
      expect(data.session_id).toBe(ID);
    }
  });

  it("is found by its terminal's file, unless that is an earlier process's or its session has ended", async () => {
    const { box, ledger, agent, tmux, idIn, database } = withHermes(session(ID) + said(ID, 0, "user", "Go"));
    const { pane } = await agent("build", {}, { harness: "hermes" });
    const tty = tmux("display-message", "-p", "-t", pane, "#{pane_tty}");
    const note = (ts) =>
      box.write(`${PROFILE}/terminal-sessions/tty${tty.replaceAll("/", "-")}`, {
        session_id: ID,
        cwd: "/srv/app",
        ts,
      });
    note(BEGAN);
    expect(await idIn("build")).toEqual([3, "not-found"]);
    note(Date.now() / 1000);
    expect(await idIn("build")).toEqual([ID, "registry"]);
    await ledger.must(["init"]);
    const { file } = (await ledger.must(["snapshot"])).data;
    expect(JSON.parse(readFileSync(file, "utf8")).windows[0].panes[0].agent).toMatchObject({
      id: ID,
      flags: ["-p", "work"],
    });
    runSql(database, `UPDATE sessions SET ended_at = ${BEGAN + 9}, end_reason = 'resumed_other';`);
    expect(await idIn("build")).toEqual([3, "not-found"]);
  });

  it("is recorded by its hooks, which a chat, a subagent and a turn's end do not reach", async () => {
    const { box, ledger, agent, idIn, statusOf } = withHermes(session(ID) + session(CHAT, "telegram"));
    await ledger.must(["init"]);
    await ledger.must(["setup", "--yes", "--timer", "none"]);
    const event = (hook_event_name, session_id, platform, more) => ({
      hook_event_name,
      session_id,
      profile: "work",
      extra: { platform, ...more },
    });
    const events = [
      event("on_session_start", ID, "cli"),
      event("pre_llm_call", ID, "cli", { user_message: "Retry failed uploads" }),
      event("pre_llm_call", CHILD, "subagent", { user_message: "Help" }),
      event("pre_llm_call", CHAT, "telegram", { user_message: "A private word" }),
      event("on_session_end", ID, "cli"),
    ];
    const { pid } = await agent("build", { events }, { harness: "hermes" });
    await until(() => statusOf(ID));
    expect(ledger.stored(ID)).toMatchObject({
      status: "in_progress",
      title: "Retry failed uploads",
      id_source: "hook",
    });
    expect(await idIn("build")).toEqual([ID, "hook"]);
    expect(box.read("home/.local/state/sessledger/terminal_bindings.jsonl")).not.toMatch(
      new RegExp(`${CHILD}|${CHAT}`),
    );
    process.kill(pid, "SIGKILL");
    await until(async () => (await ledger.must(["sweep"])) && statusOf(ID) === "interrupted");
  });

  it("gets its brief with the first prompt, from a command that runs with no shell", async () => {
    const { box, ledger } = withHermes("");
    const app = box.folder("app");
    app.write("a", "");
    app.git("init", "-q");
    app.git("remote", "add", "origin", "git@forge.example.test:acme/app.git");
    await ledger.record(uuid(1), { repo: "acme/app", status: "complete", next_steps: ["Add jitter"] });
    await warmBrief(ledger);
    const fire = async (hook_event_name) => {
      const input = JSON.stringify({
        hook_event_name,
        session_id: NEXT,
        cwd: app.dir,
        extra: { platform: "cli", user_message: "Go" },
      });
      return (
        await box.cli(["hook", "hermes", "--brief", "--ledger", ledger.dir, "#", "sessledger"], { input })
      ).stdout;
    };
    expect(await fire("on_session_start")).toBe("");
    expect(JSON.parse(await fire("pre_llm_call"))).toEqual({
      context: expect.stringContaining("Add jitter"),
    });
  });
});
