import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.js";
import { EXAMPLE, json, madeUpToken, pathOf, sandbox, start, uuid } from "../support/sandbox.js";

const id = uuid(1);
async function ready() {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  return { box, ledger };
}

describe("a write", () => {
  it("creates the ledger, and makes one commit with no git identity", async () => {
    const ledger = sandbox().ledger();
    const { data, notices } = await ledger.record(id, { title: "fixes acme/app#1", own: { deep: [1] } });
    expect(notices[0]).toContain("Created a new ledger");
    expect(data).toMatchObject({
      session_id: id,
      path: pathOf(id),
      created: true,
      commit: ledger.git("rev-parse", "HEAD"),
    });
    expect(ledger.stored(id)).toMatchObject({
      version: "1.0.0",
      status: "in_progress",
      host: hostname(),
      id_source: "given",
      own: { deep: [1] },
    });
    expect([ledger.subjects(), ledger.git("show", "--format=", "--name-only"), ledger.status()]).toEqual([
      [`record ${id}`, "init ledger"],
      pathOf(id),
      "",
    ]);
    expect(ledger.git("fsck", "--strict")).toBe("");
  });

  it("makes no commit when nothing changes, nor in a dry run", async () => {
    const { box, ledger } = await ready();
    await ledger.record(id, { title: "a" });
    expect((await ledger.record(id, { title: "a" })).data).toMatchObject({ changed: false, commit: null });
    expect((await ledger.record(id, { title: "b" }, ["--dry-run"])).data).toMatchObject({
      changed: true,
      commit: null,
      record: { title: "b" },
    });
    expect([ledger.subjects().length, ledger.status()]).toEqual([2, ""]);
    await box.ledger("absent").record(id, {}, ["--dry-run"]);
    expect(box.has("absent")).toBe(false);
  });

  it("is not blocked by a user name that looks like a reference", async () => {
    const { data } = await sandbox()
      .ledger()
      .record(id, {}, [], { env: { GIT_AUTHOR_NAME: "agent#2" } });
    expect(data.record.metadata.created_by).toBe("`agent#2`");
  });

  it("drops only what --replace names", async () => {
    const { ledger } = await ready();
    await ledger.record(id, { title: "a", mission: "m", tags: ["x", "y"] });
    await ledger.record(id, { mission: null, tags: ["z"] }, ["--replace"]);
    expect(ledger.stored(id)).toMatchObject({ title: "a", tags: ["z"] });
    expect(ledger.stored(id)).not.toHaveProperty("mission");
  });

  it("qualifies a bare reference only under --assume-repo", async () => {
    const { ledger } = await ready();
    await ledger.record(id, { repo: "acme/app" });
    expect((await ledger.run(["record", id, "--observe", "see #3"])).findings[0].hint).toContain(
      "acme/app#3",
    );
    await ledger.must(["record", "--assume-repo", id, "--observe", "see #3"]);
    await ledger.must(["record", id, "--assume-repo", "acme/lib", "--observe", "see #4"]);
    expect(ledger.stored(id).observations.map(({ what }) => what)).toEqual([
      "see acme/app#3",
      "see acme/lib#4",
    ]);
  });

  it("lets no secret into any git object or output", async () => {
    const { ledger } = await ready();
    const token = madeUpToken();
    const patch = {
      title: token,
      nested: JSON.stringify(JSON.stringify({ key: `a\n${token}` })),
      binding: { argv: ["claude", `--key=${token}`] },
      repo_remote: `https://me:${token}@github.com/a/b`,
    };
    const reply = await ledger.record(id, patch, ["--observe", `saw ${token}`]);
    expect(reply.notices[0]).toContain("Masked 5 secrets");
    expect(ledger.everyObject() + json(reply)).not.toContain("aB3daB3d");
    expect((await ledger.record(id, patch)).data.changed).toBe(false);
  });

  it("ignores another repository's git variables, and one that encloses the ledger", async () => {
    const box = sandbox();
    box.git("init", "-q");
    await box.ledger().record(id, {}, [], {
      env: { GIT_DIR: box.at(".git"), GIT_WORK_TREE: box.root, GIT_INDEX_FILE: box.at(".git/index") },
    });
    expect([box.git("rev-list", "--all"), box.git("ls-files"), box.ledger().subjects().length]).toEqual([
      "",
      "",
      2,
    ]);
  });

  it.each([
    ["a split index", ["update-index", "--split-index"]],
    ["index version 4", ["update-index", "--index-version", "4"]],
    ["CRLF checkouts", ["config", "core.autocrlf", "true"]],
    ["a sparse index", ["sparse-checkout", "set", "--sparse-index", ".github"]],
    ["packed refs and objects", ["gc", "-q"]],
  ])("works with %s", async (_, setUp) => {
    const { ledger } = await ready();
    await ledger.record(id, { title: "a" });
    await ledger.record(uuid(2));
    ledger.git(...setUp);
    await ledger.record(id, { title: "b" }, ["--ongoing"]);
    await ledger.must(["close", id, "--force"]);
    expect([
      JSON.parse(ledger.git("show", `HEAD:${pathOf(id)}`)).title,
      ledger.status(),
      ledger.git("fsck", "--no-dangling"),
    ]).toEqual(["b", "", ""]);
  });

  it("works in a linked work tree", async () => {
    const { box, ledger } = await ready();
    ledger.git("worktree", "add", "-q", "-b", "side", box.at("linked"));
    await box.ledger("linked").record(id);
    expect([ledger.subjects("side")[0], box.ledger("linked").status()]).toEqual([`record ${id}`, ""]);
  });

  it("finds a record by the id inside it, whatever its file is called", async () => {
    const { ledger } = await ready();
    ledger.write("sessions/lost/notes.json", { session_id: id, status: "held", title: "kept" });
    ledger.commitAll();
    await ledger.record(id, { mission: "m" });
    expect([ledger.git("ls-files", "sessions"), ledger.stored(id).title, ledger.status()]).toEqual([
      pathOf(id),
      "kept",
      "",
    ]);
  });

  it("never overwrites another session's file, a broken record or a newer format", async () => {
    const { ledger } = await ready();
    ledger.write(pathOf(uuid(1)), { session_id: uuid(9), status: "held" });
    ledger.write(pathOf(uuid(2)), "{ broken");
    ledger.write(pathOf(uuid(3)), { version: "2.0.0", session_id: uuid(3), status: "held" });
    ledger.commitAll();
    const replies = await Promise.all(
      [1, 2, 3].map((n) => ledger.run(["record", uuid(n), "--observe", "x"])),
    );
    expect(replies.map(({ status }) => status)).toEqual([1, 1, 1]);
    expect(replies[2].findings[0].message).toContain("upgrade sessledger");
    expect([ledger.subjects()[0], ledger.status()]).toEqual(["by hand", ""]);
  });
});

describe("bad input is refused with its cause and place, and nothing is written", () => {
  const withId = (fields) => json({ session_id: id, ...fields });
  it.each([
    ["no id", json({ title: "x" }), "orphan", 1],
    ["a placeholder id", json({ session_id: "[PENDING]" }), "orphan", 2],
    ["a tmux name as id", json({ session_id: "build-2026" }), "orphan", 2],
    ["a bare reference", withId({ a: 1, Title: "see #12" }), "bare-ref", 4],
    ["broken JSON", '{\n"title": "x"\n"a": 1}', "invalid-json", 3],
    ["a duplicate key", `{"session_id": "${id}",\n"a": 1,\n"a": 2}`, "duplicate-key", 3],
    ["an ambiguous date", withId({ date: "01/02/2026" }), "schema", 3],
    [
      "a great many faults",
      JSON.stringify({ session_id: id, next_steps: Array(200_000).fill(1.5) }),
      "schema",
      1,
    ],
    ["an oversized file", withId({ a: "x".repeat(2 ** 20) }), "too-large", 1],
  ])("%s", async (_, content, rule, line) => {
    const box = sandbox();
    box.write("in.json", content);
    const { status, ok, findings } = await box.ledger().run(["record", "--from", "in.json"]);
    expect({ status, ok, first: findings[0] }).toMatchObject({
      status: 1,
      ok: false,
      first: { rule, file: "in.json", line },
    });
    expect(box.has("ledger")).toBe(false);
  });

  it.each([
    [["record", "--from", "absent.json"], 2, "absent.json does not exist"],
    [["record", "--transcript", "home"], 2, "is a folder"],
    [["record", id, "--transcript", EXAMPLE.transcript], 2, "disagree"],
    [["record", "--from", "/dev/zero"], 1, "refused"],
    [["record", "my-tmux-name"], 3, "No session"],
    [["record", "."], 3, "no harness has set an id"],
    [["close"], 1, "refused"],
    [["close", id, "--status", "held"], 2, "complete, aborted"],
    [["recrod"], 2, "Did you mean record?"],
    [["show", id], 2, "no ledger"],
    [["sync"], 2, "no ledger"],
  ])("%j exits %i", async (args, status, message) => {
    const box = sandbox();
    expect(await box.ledger().run(args)).toMatchObject({
      status,
      error: { message: expect.stringContaining(message) },
    });
    expect(box.has("ledger")).toBe(false);
  });

  it("a folder that has files and is no ledger", async () => {
    const ledger = sandbox().ledger();
    ledger.write("notes.txt", "mine");
    expect(await ledger.run(["record", id])).toMatchObject({
      status: 2,
      error: { hint: expect.stringContaining("sessledger init") },
    });
    expect(ledger.has(".git")).toBe(false);
  });
});

describe("close", () => {
  it("stores who, when and why, once", async () => {
    const { ledger } = await ready();
    await ledger.must(["close", id, "--by", "reviewer", "--notes", "shipped", "--status", "aborted"]);
    expect(ledger.stored(id)).toMatchObject({
      status: "aborted",
      metadata: {
        created_by: userInfo().username,
        closed_by: "reviewer",
        notes: "shipped",
        closed_at: expect.stringMatching(/Z$/),
      },
    });
    expect((await ledger.must(["close", id])).data.changed).toBe(false);
  });

  it("refuses an ONGOING record without --force, and renames it in the closing commit", async () => {
    const { ledger } = await ready();
    await ledger.record(id, {}, ["--ongoing"]);
    expect(await ledger.run(["close", id])).toMatchObject({ status: 4, error: { code: "do-not-close" } });
    expect(ledger.stored(id, "ONGOING-").do_not_close).toBe(true);
    await ledger.must(["close", id, "--force"]);
    expect(ledger.git("show", "--format=%s", "--name-status", "--no-renames")).toBe(
      `close ${id}\n\nA\t${pathOf(id)}\nD\t${pathOf(id, "ONGOING-")}`,
    );
    expect([ledger.status(), ledger.has(pathOf(id, "ONGOING-"))]).toEqual(["", false]);
  });
});

describe("naming a session", () => {
  it("takes an id in any case, a prefix or a former name, and lists the candidates of an ambiguous one", async () => {
    const { ledger } = await ready();
    const [a, b] = ["abcdef00-0000-4000-8000-000000000001", "abcdef00-1111-4000-8000-000000000002"];
    await ledger.record(a, { tmux_session_name: "old" });
    await ledger.record(a.toUpperCase(), { tmux_session_name: "new" });
    await ledger.record(b);
    for (const name of [a.toUpperCase(), "abcdef00-0", "old", "new"]) {
      expect((await ledger.must(["show", name])).data.session_id).toBe(a);
    }
    expect(await ledger.run(["close", "abcdef00"])).toMatchObject({
      status: 3,
      data: { candidates: [{ session_id: a }, { session_id: b }] },
    });
    expect((await ledger.run(["show", uuid(5)])).status).toBe(3);
  });

  it.each(["ses_4Fq9ZxKpLm0aB1cD2eF3gH4iJ5", "20260105_101500_a1b2c3d4", "local-20260105-101500-service"])(
    "takes the start of %s for a prefix, not for a new id",
    async (whole) => {
      const { ledger } = await ready();
      await ledger.record(whole);
      expect((await ledger.must(["close", whole.slice(0, -2)])).data).toMatchObject({
        session_id: whole,
        created: false,
      });
    },
  );

  it("takes a free-form id only with its harness", async () => {
    const { ledger } = await ready();
    await ledger.must(["record", "Run-0001", "--harness", "gemini"]);
    await ledger.must(["close", "--from", "-"], { input: '{"session_id": "run-0001"}' });
    expect(ledger.stored("Run-0001").status).toBe("complete");
  });

  it("takes the caller only for a dot, and only when the harnesses agree", async () => {
    const { ledger } = await ready();
    const env = { CLAUDE_CODE_SESSION_ID: id };
    expect((await ledger.run(["record"], { env })).findings[0].rule).toBe("orphan");
    expect((await ledger.must(["record", "."], { env })).data.session_id).toBe(id);
    expect(
      (await ledger.run(["record", "."], { env: { ...env, CODEX_THREAD_ID: uuid(2) } })).error.code,
    ).toBe("ambiguous");
  });
});

describeWith(["tmux"], "inside tmux", () => {
  it("a dot does not take an id that the server inherited from another agent", async () => {
    const { box, ledger } = await ready();
    const env = { ...box.env, CLAUDE_CODE_SESSION_ID: id };
    const tmux = (...args) => start("tmux", ["-S", box.at("socket"), "-f", "/dev/null", ...args], { env });
    await tmux("new-session", "-d", "cat");
    try {
      const inPane = { ...env, TMUX: `${box.at("socket")},1,0` };
      expect((await ledger.run(["record", "."], { env: inPane })).status).toBe(3);
      expect(
        (await ledger.must(["record", "."], { env: { ...inPane, CLAUDE_CODE_SESSION_ID: uuid(2) } })).data
          .session_id,
      ).toBe(uuid(2));
    } finally {
      await tmux("kill-server");
    }
  });
});

it("finds the ledger by flag, variable, folder, config and default, in that order", async () => {
  const { box, ledger } = await ready();
  const found = async (args, options) =>
    JSON.parse((await box.cli(["record", id, "--dry-run", "--json", ...args], options)).stdout).data.ledger;
  expect(await found([])).toBe(box.at("home/workspace/.mino/session-inventory"));
  box.write("home/.config/sessledger/config.json", { ledger: "~/configured" });
  expect(await found([])).toBe(box.at("home/configured"));
  const cwd = ledger.at(".github");
  expect(await found([], { cwd })).toBe(ledger.dir);
  const env = { WITNESS_INVENTORY_DIR: box.at("witness") };
  expect(await found([], { cwd, env })).toBe(box.at("witness"));
  expect(await found([], { env: { ...env, SESSLEDGER_DIR: "own" } })).toBe(box.at("own"));
  expect(await found(["--ledger", "flag"], { env: { SESSLEDGER_DIR: "own" } })).toBe(box.at("flag"));
  expect(existsSync(box.at("flag"))).toBe(false);
});

it("shows record text as text in a terminal", async () => {
  const { ledger } = await ready();
  await ledger.record(id, { title: "a\u001b[2Jb\nc" });
  expect((await ledger.cli(["show", id])).stdout).toMatch(/^a \[2Jb c\n/);
});

it("puts a bare reference in a patch's answer in backticks", async () => {
  const ledger = sandbox().ledger();
  await ledger.record(uuid(1), { held_decisions: [{ title: "Which?", answer: { text: "As in #12" } }] });
  expect(ledger.stored(uuid(1)).held_decisions[0].answer.text).toBe("As in `#12`");
});
