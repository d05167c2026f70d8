import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { hermesWith } from "../support/hermes.js";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { pathOf, sandbox, uuid } from "../support/sandbox.js";
import { claudeLines, codexLines, jsonl, second } from "../support/transcripts.js";

const [A, B] = [uuid(1), uuid(2)];

/** A home with a repository. `imported` writes transcripts into it, imports them, and gives the first session's record. */
function home({ remote = ["origin", "https://github.com/acme/app.git"], variables } = {}) {
  const box = sandbox(variables);
  const [app, ledger] = [box.folder("home/app"), box.ledger()];
  app.write("a.js", "");
  app.git("init", "-q", "-b", "main");
  app.git("remote", "add", ...remote);
  const commitAt = (seconds, subject, file = `${seconds}.js`) => {
    app.write(file, subject);
    app.git("add", file);
    const env = { ...box.env, GIT_COMMITTER_DATE: second(seconds) };
    execFileSync(
      "git",
      ["-c", "user.name=Dev", "-c", "user.email=dev@example.test", "commit", "-qm", subject],
      { cwd: app.dir, env },
    );
    return `acme/app@${app.git("rev-parse", "--short", "HEAD")}`;
  };
  commitAt(-9000, "First", "a.js");
  const imported = async (...files) => {
    for (const [{ path }, ...lines] of files) box.write(path, jsonl(lines));
    await ledger.must(["import", "transcripts"]);
    return ledger.stored(A);
  };
  return { box, app, ledger, commitAt, imported, claude: claudeLines(app.dir), codex: codexLines(app.dir) };
}

describe("nothing is passed over in silence", () => {
  it("names and counts each file that cannot be read, and says when a harness may be newer", async () => {
    const { box, ledger, claude } = home();
    const text = jsonl([claude.prompt("Go")]);
    const folder = "home/.claude/projects/-app";
    box.write(`${folder}/packed.jsonl.gz`, gzipSync(text));
    box.write(`${folder}/wide.jsonl`, Buffer.from(`\uFEFF${text}`, "utf16le"));
    box.write(`${folder}/future.jsonl`, jsonl([{ kind: "turn" }, { kind: "turn" }]));
    box.write(`${folder}/plain.jsonl.zst`, text);
    box.write(claude.path, jsonl([claude.prompt("Go"), claude.line("turn-v2"), claude.line("turn-v2")]));
    const { data, notices } = await ledger.must(["import", "transcripts"]);
    expect(data).toMatchObject({ created: 1, empty: 0 });
    expect(data.left_out.map(({ file, reason }) => `${file.split("/").at(-1)} ${reason}`)).toEqual([
      expect.stringMatching(/^future.*may be newer/),
      expect.stringMatching(/^packed.*a \.gz file/),
      expect.stringMatching(/^plain.*not a whole zstd file/),
      expect.stringMatching(/^wide.*UTF-16/),
    ]);
    const newer = expect.stringContaining("2 of its 3 lines are of unknown kinds. Claude Code may be newer");
    expect(notices).toContainEqual(newer);
    expect((await ledger.must(["record", A])).notices).toContainEqual(newer);
  });

  it("takes an editor on the SDK for a person, and one run of a program for none", async () => {
    const { app, ledger, imported, claude } = home();
    const [sdk, once] = [{ entrypoint: "sdk-ts" }, claudeLines(app.dir, B)];
    const stored = await imported(
      [claude, claude.prompt("One", sdk), claude.reply("Yes", sdk), claude.prompt("Two", sdk)],
      [once, once.prompt("One", sdk), once.reply("Yes", sdk)],
    );
    expect(stored.title).toBe("One");
    expect(ledger.has(pathOf(B))).toBe(false);
  });
});

describeWith(["zstd"], "a compressed rollout", () => {
  it("is read, and named once it is cut short", async () => {
    const { box, ledger, codex } = home();
    const padding = Array.from({ length: 3000 }, (_, n) =>
      codex.event({ type: "agent_reasoning", text: `${n} `.repeat(200) }),
    );
    const path = box.write(
      codex.path,
      jsonl([codex.meta(), codex.prompt("Packed"), padding, codex.prompt("Last", 60)]),
    );
    execFileSync("zstd", ["-q", "--rm", path]);
    expect((await ledger.must(["record", A])).data.record).toMatchObject({
      title: "Packed",
      last_activity_at: second(60),
    });
    truncateSync(`${path}.zst`, 300);
    expect((await ledger.must(["import", "transcripts"])).data.left_out).toMatchObject([
      { file: `${path}.zst` },
    ]);
  });
});

describe("a title is what the person asked for", () => {
  it("not a built-in command, which alone makes no record, but a command that the model answers", async () => {
    const { app, ledger, imported, claude } = home();
    const command = (lines, name) =>
      lines.prompt(`<command-name>${name}</command-name>\n<command-args>now</command-args>`);
    const printed = (lines) => lines.prompt("<local-command-stdout>ok</local-command-stdout>");
    const only = claudeLines(app.dir, B);
    const stored = await imported(
      [
        claude,
        command(claude, "/brand-new"),
        printed(claude),
        command(claude, "/ship"),
        claude.reply("Shipped"),
      ],
      [only, command(only, "/stats"), printed(only)],
    );
    expect(stored.title).toBe("/ship now on main");
    expect(ledger.has(pathOf(B))).toBe(false);
  });

  it("a plan's heading, with the session that made the plan", async () => {
    const { imported, claude } = home();
    const prompt = `Implement the following plan:\n\n# Plan: Retry uploads\n\n1. Edit\n\nIf needed, read the full transcript at: /p/${B}.jsonl`;
    expect(await imported([claude, claude.prompt(prompt)])).toMatchObject({
      title: "Retry uploads",
      derived_from: B,
    });
  });

  it("the request after an attachment, or the last name in Codex's index", async () => {
    const { box, ledger, imported, codex } = home();
    const prompt = codex.prompt(
      "# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nWhy is it slow?",
    );
    expect((await imported([codex, codex.meta(), prompt])).title).toBe("Why is it slow?");
    box.write(
      "home/.codex/session_index.jsonl",
      jsonl(["Made", "Given"].map((thread_name) => ({ id: A, thread_name }))),
    );
    expect((await ledger.must(["record", A])).data.record).toMatchObject({
      title: "Given",
      title_source: "custom",
    });
  });
});

describe("work is credited once, to the right session and repository", () => {
  it("a Codex fork has none of what it replays", async () => {
    const { app, imported, codex } = home();
    const patch = (file, at) =>
      codex.event({ type: "patch_apply_end", success: true, changes: { [file]: {} } }, at);
    const commit = codex.call(
      "c",
      "exec_command",
      { cmd: "git commit -am x; gh pr create" },
      "[main aaaaaaa] x\nhttps://github.com/acme/app/pull/7\n",
    );
    const stored = await imported([
      codex,
      codex.meta({ forked_from_id: B }),
      codex.meta({ id: B }),
      codex.prompt("Theirs"),
      patch("old.js"),
      commit,
      codex.prompt("Mine", 30),
      patch("new.js", 30),
    ]);
    expect(stored).toMatchObject({ title: "Mine", derived_from: B, files_touched: [app.at("new.js")] });
    expect({ commits: stored.commits, related: stored.related }).toEqual({});
  });

  it.each([
    ["its message", "git commit -qam 'Mine'", {}, ["Mine", "Theirs"], [0]],
    [
      "its message in a heredoc",
      "git commit -q -m \"$(cat <<'EOF'\nIt's mine\n\nWhy.\nEOF\n)\"",
      {},
      ["Theirs", "It's mine"],
      [1],
    ],
    [
      "both of its messages",
      'git commit -qm One && git commit -qam "Two more"',
      {},
      ["One", "Theirs", "Two more"],
      [0, 2],
    ],
    ["no message and no rival", "git commit -q -F message.txt", {}, ["Mine"], [0]],
    ["no message and a rival", "git commit -q -F message.txt", {}, ["Mine", "Theirs"], []],
    ["a rival of the same message", "git commit -qam 'Same'", {}, ["Same", "Same"], []],
    ["a rival whose message is a part of its own", "git commit -qam 'Fix the test' || true", {}, ["Fix"], []],
    ["a failure", "git commit -qam 'Same'", { failed: true }, ["Same"], []],
    ["a failure that is hidden", "git commit -q -F message.txt || true", {}, ["Theirs"], []],
    ["an earlier time", "git commit -qam 'Same'", { from: 1, to: 2 }, ["Same"], []],
    ["a command that is only quoted", "echo \"git commit -qam 'Same'\"", {}, ["Same"], []],
  ])("a quiet commit with %s", async (_, command, more, subjects, own) => {
    const { app, imported, commitAt, claude } = home();
    const commits = subjects.map((subject, index) => commitAt(11 + index, subject));
    const stored = await imported([
      claude,
      claude.prompt("Commit"),
      claude.shell(command, "", { from: 10.5, to: 14, ...more }),
    ]);
    expect(stored.commits ?? []).toEqual(own.map((index) => commits[index]));
    expect(stored.files_touched ?? []).toEqual(own.map((index) => app.at(`${11 + index}.js`)));
  });

  it("each commit of a command has its own repository, and a throw-away one is left out", async () => {
    const { box, imported, claude } = home();
    box.git("init", "-q", "home/lib");
    box.git("-C", "home/lib", "remote", "add", "origin", "git@github.com:acme/lib.git");
    const stored = await imported([
      claude,
      claude.prompt("Commit"),
      claude.shell("(cd ../lib && git commit -m a) && git commit -m b", "[main aaaaaaa] a\n[main bbbbbbb] b"),
      claude.shell("cd /tmp/try-1 && git commit -m c", "[main ccccccc] c"),
      claude.shell('cd "$(mktemp -d)" && git init && git commit -m d', "[main (root-commit) ddddddd] d"),
      claude.shell("git rebase --continue", "[detached HEAD eeeeeee] e"),
    ]);
    expect(stored.commits).toEqual(["acme/lib@aaaaaaa", "acme/app@bbbbbbb", "acme/app@eeeeeee"]);
  });

  it("Codex's slow commands, file addresses and scripts all count", async () => {
    const { app, imported, codex } = home();
    const run = {
      type: "CommandExecution",
      id: "e",
      command: ["bash", "-lc", "git commit -m b"],
      cwd: `file://${app.dir}/a%20b`,
      exit_code: 0,
      aggregated_output: "[main bbbbbbb] b",
    };
    const patch = (file) =>
      `const p = "*** Begin Patch\\n*** Add File: ${file}\\n*** End Patch"; await tools.apply_patch(p)`;
    const stored = await imported([
      codex,
      codex.meta(),
      codex.prompt("Commit"),
      codex.call(
        "1",
        "exec_command",
        { cmd: "git commit -m a" },
        "Process running with session ID 7\nOutput:\n",
      ),
      codex.call(
        "2",
        "write_stdin",
        { session_id: 7 },
        "Process exited with code 0\nOutput:\n[main aaaaaaa] a",
      ),
      codex.event({ type: "item_completed", item: run }),
      codex.script(
        "text(await tools.exec_command({ cmd: 'git commit -m c' }))",
        "Script completed\n",
        JSON.stringify({ exit_code: 0, output: "[main ccccccc] c" }),
      ),
      codex.script(patch("made.js"), "Script completed\n"),
      codex.script(patch("failed.js"), "Script failed\n"),
    ]);
    expect(stored).toMatchObject({
      commits: ["aaaaaaa", "bbbbbbb", "ccccccc"].map((sha) => `acme/app@${sha}`),
      files_touched: [app.at("made.js")],
    });
  });

  it("a file that Claude Code saw a command change counts", async () => {
    const { app, imported, claude } = home();
    const toolUseResult = { bashEditDiff: { changedFiles: [app.at("a.js")] } };
    expect(
      (
        await imported([
          claude,
          claude.prompt("Go"),
          claude.shell("sed -i s/a/b/ a.js", "", { toolUseResult }),
        ])
      ).files_touched,
    ).toEqual([app.at("a.js")]);
  });

  it("the branch follows the work, unless somebody wrote it", async () => {
    const { box, ledger, imported, claude } = home();
    expect((await imported([claude, claude.prompt("Go")])).branch).toBe("main");
    box.write(claude.path, jsonl([claude.prompt("Go"), claude.shell("git commit", "[retry aaaaaaa] a")]));
    expect((await ledger.must(["record", A])).data.record.branch).toBe("retry");
    await ledger.record(A, { branch: "written" });
    expect((await ledger.must(["record", A])).data.record.branch).toBe("written");
  });
});

describe("a session belongs to its real project", () => {
  it.each([
    ["a work tree anywhere", "../elsewhere", true],
    ["a work tree that has gone", ".claude/worktrees/otter", false],
  ])("from %s", async (_, folder, exists) => {
    const { app, imported } = home();
    if (exists) app.git("worktree", "add", "-q", folder);
    const claude = claudeLines(app.at(folder));
    expect(
      await imported([claude, claude.prompt("Go"), claude.shell("git commit", "[fix aaaaaaa] a")]),
    ).toMatchObject({
      project: "app",
      repo: "acme/app",
      commits: ["acme/app@aaaaaaa"],
    });
  });

  it.each([
    ["origin", "https://gitlab.example.test/corp/acme/app.git", undefined],
    ["origin", "git@gitlab.example.test:corp/acme/app.git", undefined],
    ["upstream", "ssh://git@github.com:22/acme/app.git", "acme/app"],
    ["mine", "git@github.com:acme/app", "acme/app"],
  ])("with the remote %s at %s", async (name, url, repo) => {
    const { imported, claude } = home({ remote: [name, url] });
    expect((await imported([claude, claude.prompt("Go")])).repo).toBe(repo);
  });

  it.each([
    ["Pacific/Honolulu", "2026-03-01"],
    ["Asia/Tokyo", "2026-03-02"],
  ])("and to its day in %s", async (TZ, date) => {
    const { box, ledger, claude } = home({ variables: { TZ } });
    box.write(claude.path, jsonl([claude.prompt("Go")]));
    expect((await ledger.cli(["import", "transcripts"])).status).toBe(0);
    expect(ledger.stored(A).date).toBe(date);
  });
});

describeWith(["sqlite3"], "Hermes's database", () => {
  it("gives only coding sessions, unless the config adds a source, and the words beside an image", async () => {
    const box = sandbox();
    const ids = ["aaaaaa", "bbbbbb", "cccccc", "dddddd"].map((end) => `20260302_090000_${end}`);
    const sql = await hermesWith(
      box,
      ids.map((id, n) => ({ id, prompt: `A chat ${n}`, parent: n === 2 ? ids[1] : undefined })),
    );
    await sql(`UPDATE sessions SET source = CASE rowid WHEN 1 THEN 'tui' WHEN 2 THEN 'telegram' WHEN 3 THEN 'subagent' ELSE 'cron' END;
      UPDATE messages SET content = char(0) || 'json:[{"type": "text", "text": "Why is it slow?"}, {"type": "image_url"}]' WHERE id = 1`);
    box.write("home/.local/state/sessledger/baseline.json", { at: "2026-01-01T00:00:00Z" });
    const ledger = box.ledger();
    expect((await ledger.must(["sweep"])).data.recorded).toMatchObject([{ session_id: ids[0] }]);
    expect((await ledger.must(["import", "transcripts"])).data).toMatchObject({
      created: 0,
      not_coding: 3,
      left_out: [],
    });
    expect((await ledger.run(["watch", ids[1], "--seat", "one", "--timeout", "0"])).status).toBe(3);
    expect(ledger.stored(ids[0]).title).toBe("Why is it slow?");
    expect(ledger.everyObject()).not.toMatch(/A chat \d/);
    box.write("home/.config/sessledger/config.json", { sources: { hermes: ["cron"] } });
    expect((await ledger.must(["import", "transcripts"])).data).toMatchObject({ created: 1, not_coding: 2 });
  });
});

it("an open receipt makes an open record, with its open items as steps", async () => {
  const box = sandbox();
  box.write(
    `home/.local/state/session-wrap/${A}.md`,
    `---\nstatus: open\nwrapped_at: 2026-03-02T09:00:00Z\n---\n## Open\n- Ask for the key\n`,
  );
  await box.ledger().must(["import", "receipts"]);
  expect(box.ledger().stored(A)).toMatchObject({
    status: "in_progress",
    next_steps: [{ title: "Ask for the key" }],
  });
  expect(box.ledger().stored(A).metadata.closed_at).toBeUndefined();
});

describeWith(["tmux"], "a pane", () => {
  it("with no hooks, is the session whose rollout a process holds open, also with a suffix or beside a subagent's", async () => {
    const { box, pane, idIn } = machine();
    const [own, guardian] = [codexLines("/app"), codexLines("/app", B)];
    const files = [
      box.write(own.path.replace(".jsonl", `_${uuid(3)}.jsonl`), jsonl([own.meta()])),
      box.write(
        guardian.path,
        jsonl([guardian.meta({ source: { subagent: { other: "guardian" } }, parent_thread_id: A })]),
      ),
    ];
    pane("build", [
      box.script("bin/codex", `exec 3<"$1" 4<"$2"; touch ${box.at("open")}; read line`),
      ...files,
    ]);
    await expect.poll(() => box.has("open"), { timeout: 60_000 }).toBe(true);
    expect(await idIn("build")).toEqual([A, "registry"]);
  });

  it("gives its former session to no other program, by a binding line or by a panel", async () => {
    const { box, tmux, pane, bind, idIn } = machine();
    const id = pane("build", ["sh"]);
    bind(A, { session: "build", pane_id: id }, { agent: "codex", event: "session.end" });
    expect(await idIn("build")).toEqual([A, "binding"]);
    tmux("send-keys", "-t", id, `cat ${box.write("panel", `Session ID: ${B}\nTool Calls: 0\n`)} -`, "Enter");
    await expect
      .poll(() => tmux("capture-pane", "-p", "-t", id), { timeout: 60_000 })
      .toContain("Tool Calls");
    expect(await idIn("build")).toEqual([3, "not-found"]);
  });

  it("is not taken from a line that the release wrote from within Codex's daemon", async () => {
    const { pane, bind, idIn } = machine();
    bind(
      A,
      { session: "build", pane_id: pane("build", ["sh"]) },
      { agent: "codex", pid: process.pid, argv: ["/opt/codex", "app-server"] },
    );
    expect(await idIn("build")).toEqual([3, "not-found"]);
  });

  it("that holds another session makes the name of a closed record ambiguous", async () => {
    const { ledger, pane, bind } = machine();
    await ledger.record(A, { tmux_session_name: "build", status: "complete" });
    expect((await ledger.run(["show", "build"])).status).toBe(0);
    bind(B, { session: "build", pane_id: pane("build", ["sh"]) });
    expect(await ledger.run(["record", "build", "--observe", "Seen"])).toMatchObject({
      status: 3,
      data: { candidates: [{ session_id: A }, { session_id: B }] },
    });
    expect(ledger.stored(A).observations).toBeUndefined();
  });
});
