import { appendFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLONE_CACHES } from "../support/caches.js";
import { hermesWith } from "../support/hermes.js";
import { machine } from "../support/machine.js";
import { describeWith, describeWithReference, FOUND } from "../support/needs.js";
import { DIST, madeUpToken, pathOf, sandbox, start, until, uuid } from "../support/sandbox.js";

const [a, b] = [uuid(1), uuid(2)];
const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

describeWithReference("samples/expected.json", "the sample config folder", (expected, file) => {
  it("imports to one correct record a session, and then to nothing", async () => {
    const ledger = sandbox().ledger();
    const env = { CLAUDE_CONFIG_DIR: join(dirname(file), "claude") };
    const files = Object.entries(expected)
      .filter(([name]) => name.startsWith("claude/projects/"))
      .map(([, values]) => values);
    const sessions = files.filter(
      ({ assistant_lines, sidechain_lines, lines }) => assistant_lines > 0 && sidechain_lines < lines,
    );
    expect((await ledger.must(["import", "transcripts"], { env })).data).toMatchObject({
      created: sessions.length,
      empty: 4,
      headless: 0,
      left_out: [],
    });
    for (const {
      session_ids: [id],
      first_cwd,
      min_timestamp,
      max_timestamp,
    } of sessions) {
      expect(ledger.stored(id)).toMatchObject({
        status: "unreviewed",
        cwd: first_cwd,
        started_at: min_timestamp,
        last_activity_at: max_timestamp,
        metadata: { imported: true },
      });
      expect(new Set(ledger.stored(id).files_touched)).toEqual(
        new Set(
          files
            .filter(({ session_ids }) => session_ids[0] === id)
            .flatMap(({ files_written }) => files_written),
        ),
      );
    }
    expect((await ledger.must(["import", "transcripts"], { env })).data).toMatchObject({
      created: 0,
      updated: 0,
      files_skipped: files.length,
    });
    expect([ledger.subjects().length, (await ledger.must(["audit"])).data.sessions]).toEqual([
      sessions.length + 1,
      [],
    ]);
  });
});

describe("import transcripts", () => {
  it("leaves out only what is shown to be empty, headless or excluded, and links a clear", async () => {
    const { box, ledger, bind, transcript } = machine();
    box.write("home/.config/sessledger/config.json", { exclude: ["/srv/client*"] });
    transcript(a);
    transcript(b);
    transcript(uuid(3), { entrypoint: "sdk-cli" });
    transcript(uuid(4));
    transcript(uuid(5), { message: { content: "<command-name>/model</command-name>" } });
    transcript(uuid(6), { cwd: "/srv/client-x/app" });
    bind(uuid(4), null, { argv: ["claude", "--print"] });
    bind(a, { pane_id: "%1" }, { event: "session.end", source: "clear" });
    bind(b, { pane_id: "%1" }, { source: "clear" });
    const { data, stderr } = await ledger.must(["import", "transcripts"]);
    expect([data, ledger.stored(b).derived_from, stderr]).toMatchObject([
      { created: 2, headless: 2, empty: 1, excluded: 1 },
      a,
      expect.stringContaining("6 of 6 sessions done"),
    ]);
  });

  it("folds a Codex session's files and subagents into one commit", async () => {
    const box = sandbox();
    const rollout = (folder, day, meta, path) =>
      box.write(
        `home/.codex/${folder}/rollout-${day}-${meta.id}.jsonl`,
        jsonl(
          {
            timestamp: `2026-03-0${day}T00:00:00.000Z`,
            type: "session_meta",
            payload: { cwd: "/app", source: "cli", ...meta },
          },
          { type: "event_msg", payload: { type: "user_message", message: `prompt ${day}` } },
          { type: "event_msg", payload: { type: "patch_apply_end", success: true, changes: { [path]: {} } } },
        ),
      );
    rollout("archived_sessions", 1, { id: a }, "/one");
    const second = rollout("sessions/2026/03/02", 2, { id: a }, "/two");
    rollout(
      "sessions/2026/03/03",
      3,
      { id: b, source: { subagent: { thread_spawn: { parent_thread_id: a } } } },
      "/three",
    );
    rollout("sessions/2026/03/04", 4, { id: uuid(4), source: "exec" }, "/four");
    expect((await box.ledger().must(["import", "transcripts"])).data).toMatchObject({
      created: 1,
      updated: 0,
      headless: 1,
    });
    appendFileSync(second, jsonl({ timestamp: "2026-03-09T00:00:00.000Z", type: "event_msg" }));
    await box.ledger().must(["import", "transcripts"]);
    expect(box.ledger().stored(a)).toMatchObject({
      title: "prompt 1",
      date: "2026-03-01",
      last_activity_at: "2026-03-09T00:00:00.000Z",
    });
    expect(new Set(box.ledger().stored(a).files_touched)).toEqual(new Set(["/one", "/two", "/three"]));
  });

  it("never overwrites meaning, and keeps a record whose transcript is gone", async () => {
    const { ledger, transcript } = machine();
    await ledger.must(["close", a, "--from", "-"], { input: '{"title": "Mine"}' });
    const path = transcript(a);
    await ledger.must(["import", "transcripts"]);
    const stored = ledger.stored(a);
    expect([stored, stored.metadata.imported]).toMatchObject([
      { title: "Mine", status: "complete", cwd: "/srv/app" },
      undefined,
    ]);
    rmSync(path);
    await ledger.must(["import", "transcripts"]);
    expect(await ledger.must(["show", a])).toMatchObject({
      data: stored,
      notices: [expect.stringContaining("transcript is gone")],
    });
  });

  it("goes on where it was interrupted", async () => {
    const { ledger, transcript } = machine();
    for (let n = 0; n < 30; n++) transcript(uuid(n));
    const running = ledger.cli(["import", "transcripts"]);
    await until(() => ledger.has(pathOf(uuid(3))));
    running.kill();
    await running;
    await ledger.must(["import", "transcripts"]);
    expect([ledger.subjects().length, ledger.status()]).toEqual([31, ""]);
  });

  it("reads a 1 GB transcript in under 250 MB", async () => {
    const { box, ledger, transcript } = machine();
    const path = transcript(a);
    const megabyte = jsonl(
      ...Array(100).fill({
        type: "assistant",
        sessionId: a,
        message: { content: [{ type: "text", text: "word ".repeat(2100) }] },
      }),
    );
    while (statSync(path).size < 2 ** 30) appendFileSync(path, megabyte);
    const report = box.write(
      "peak.cjs",
      'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));',
    );
    const { data, stderr } = await ledger.must(["import", "transcripts"], {
      env: { NODE_OPTIONS: `--require ${report}` },
    });
    rmSync(path);
    expect(data.created).toBe(1);
    expect(Number(/peak (\d+)/.exec(stderr)[1]) / 1024).toBeLessThan(250);
  });
});

describeWith(["sqlite3", "node24"], "import transcripts from Hermes", () => {
  it.each([
    ["this Node", process.execPath],
    ["Node 24", FOUND.node24],
  ])("reads rows in the log on %s, and links a compressed session to its child", async (_, node) => {
    const box = sandbox();
    const [parent, child] = ["20260302_090000_aaaaaa", "20260302_100000_bbbbbb"];
    await hermesWith(box, [
      { id: parent, title: "Long work", prompt: "Go", ended: 1772445600, reason: "compression" },
      { id: child, parent, prompt: "Go on with #3" },
      { id: "cron_backup_20260302_0300", prompt: "Back up" },
      { id: "20260302_110000_cccccc" },
    ]);
    box.write("home/.hermes/profiles/broken/state.db", "not a database at all");
    const run = async () =>
      JSON.parse(
        (
          await start(
            node,
            [join(DIST, "cli.js"), "import", "transcripts", "--json", "--ledger", box.at("ledger")],
            { env: box.env },
          )
        ).stdout,
      );
    expect(statSync(box.at("home/.hermes/state.db-wal")).size).toBeGreaterThan(0);
    expect(await run()).toMatchObject({
      data: { created: 3, empty: 1 },
      notices: [expect.stringContaining("broken/state.db cannot be read"), expect.any(String)],
    });
    expect([parent, child].map((id) => box.ledger().stored(id))).toMatchObject([
      {
        status: "unreviewed",
        harness: "hermes",
        title: "Long work",
        started_at: "2026-03-02T09:00:00.500Z",
        last_activity_at: "2026-03-02T10:00:00.000Z",
      },
      { derived_from: parent, title: "Go on with `#3`" },
    ]);
    expect((await run()).data).toMatchObject({ created: 0, updated: 0 });
  });
});

it("import inventory keeps every field, leaves the originals, and lists each file left out", async () => {
  const box = sandbox({ TZ: "America/New_York" });
  const [old, ledger] = [box.folder("old"), box.ledger()];
  const kept = {
    binding: { argv: ["claude"] },
    pde: null,
    hook_capture: { last_input: "do #3" },
    missions: [{ at: 1 }],
  };
  old.write(`${a}.json`, {
    session_id: a,
    status: "completed",
    title: "theirs",
    ...kept,
    links: { question: [{ ref: "file:a.md#3", note: "fix #4" }] },
    metadata: { closed_at: "2026-01-05T10:00:00" },
  });
  old.write("build.json", { session_id: b, status: "held", tags: [madeUpToken()] });
  old.write("ONGOING-build.json", { session_id: b, status: "held", tags: ["second"] });
  old.write("pending.json", { session_id: "[PENDING]" });
  old.write("broken.json", '{\n"a" 1}');
  old.write("bare.json", { session_id: uuid(3), status: "held", repo: "acme/app", title: "see #5" });
  old.git("init", "-q");
  old.commitAll();
  await ledger.record(a, { title: "ours" });

  const { data } = await ledger.must(["import", "inventory", "old"]);
  expect(
    data.left_out.map(({ file, reason }) => `${file.split("/").at(-1)} ${reason.split(":")[0]}`),
  ).toEqual([
    "broken.json invalid-json at line 2",
    "pending.json orphan at line 2",
    "bare.json bare-ref at /title",
  ]);
  expect(ledger.stored(a)).toMatchObject({
    ...kept,
    status: "complete",
    title: "ours",
    conflicts: [{ value: "theirs" }],
    links: { question: [{ note: "fix `#4`" }] },
    metadata: { closed_at: "2026-01-05T15:00:00Z" },
  });
  expect(ledger.stored(b, "ONGOING-")).toMatchObject({
    tags: ["second", "[masked github-token]"],
    metadata: { imported: true },
  });
  rmSync(ledger.at(`${CLONE_CACHES}/imported`));
  expect((await ledger.must(["import", "inventory", "old", "--assume-repo"])).data).toMatchObject({
    created: 1,
    updated: 0,
    unchanged: 2,
  });
  expect(old.git("status", "--porcelain")).toBe("");
});

it("import receipts keeps every word, and does not close a session that is held open", async () => {
  const box = sandbox({ TZ: "UTC" });
  const receipt = (id) =>
    `---\r\nsession_id: ${id}\r\nharness: claude\r\nproject: app\r\nwrapped_at: 2026-01-05 10:00\r\nnext: Ship it: see #9\r\nmood: calm\r\n---\r\n# Wrap\r\n\r\n## Done\r\n- Fixed #12 \r-\u00A0Тесты 🎉\r\n\r\n## Decisions\r\nNone.\r\n\r\n## Written\r\n* notes.md\r\n\r\n## Git\r\ncommitted\r\n\r\n## Deferred\r\n1. Docs\r\n\r\n## Risks\r\n- Slow disk\r\n`;
  box.write(`home/.local/state/session-wrap/${a}.MD`, receipt(a));
  box.write(`home/.local/state/session-wrap/${b}.md`, receipt(b));
  box.write("home/.local/state/session-wrap/notes.md", "Just notes");
  await box.ledger().record(b, {}, ["--ongoing"]);
  expect((await box.ledger().must(["import", "receipts"])).data).toMatchObject({
    created: 1,
    updated: 1,
    left_out: [{ reason: expect.stringContaining("not a receipt") }],
  });
  expect(box.ledger().stored(a)).toEqual({
    session_id: a,
    status: "complete",
    harness: "claude",
    project: "app",
    date: "2026-01-05",
    work_completed: [{ title: "Fixed `#12`" }, { title: "Тесты 🎉" }],
    next_steps: [{ title: "Ship it: see `#9`" }, { title: "Docs" }],
    wrap: { at: "2026-01-05T10:00:00Z", written: ["notes.md"], git: "committed" },
    metadata: { closed_at: "2026-01-05T10:00:00Z", imported: true },
    receipt: { mood: "calm", risks: ["Slow disk"], text: ["# Wrap"] },
  });
  expect(box.ledger().stored(b, "ONGOING-")).toMatchObject({
    status: "in_progress",
    work_completed: { length: 2 },
  });
});
