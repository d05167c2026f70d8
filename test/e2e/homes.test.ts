// Homes in which a harness keeps its sessions elsewhere, or in another form, than is usual.
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.js";
import {
  CWD,
  copilotLines,
  geminiLines,
  insert,
  jsonLines,
  OPENCODE_2_TABLES,
  OPENCODE_DATABASE,
  OPENCODE_TABLES,
  openCode2Session,
  openCodeMessage,
  openCodeSession,
  openCodeStory,
  openCodeTool,
  piLines,
  runSql,
} from "../support/other-stores.js";
import { pathOf, sandbox, uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

const ID = uuid(1);
const [SES, LATER] = ["aB1", "cD2"].map((end) => `ses_d4e605f84ffeno2tFzTrBU2${end}`);
const TITLE = "Retry failed uploads";
const claude = claudeLines(CWD);
const CLAUDE = jsonl([claude.prompt(TITLE), claude.reply("Done.")]);
const GEMINI_FILE = "chats/session-2026-03-02T09-00-00000001.jsonl";

async function newHome() {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  const imported = async (id) => {
    await ledger.must(["import", "transcripts"]);
    return ledger.has(pathOf(id)) ? ledger.stored(id) : undefined;
  };
  return { box, ledger, imported };
}

describe("a store that has moved is found", () => {
  const PI = [`home/chats/2026-03-02T09-00-00-000Z_${ID}.jsonl`, jsonLines(piLines(ID))];
  it.each([
    ["pi's setting", [PI, ["home/.pi/agent/settings.json", { sessionDir: "~/chats" }]]],
    ["pi's variable", [PI], { PI_CODING_AGENT_SESSION_DIR: "home/chats" }],
    ["Claude Code under XDG", [[`home/.config/claude/projects/-app/${ID}.jsonl`, CLAUDE]]],
    [
      "Gemini CLI in its sandbox",
      [[`home/.cache/.gemini/tmp/app/${GEMINI_FILE}`, jsonLines(geminiLines(ID))]],
    ],
    [
      "Copilot CLI under XDG",
      [[`state/.copilot/session-state/${ID}/events.jsonl`, jsonLines(copilotLines(ID))]],
      { XDG_STATE_HOME: "state" },
    ],
  ])("by an import and by its id: %s", async (_, files, folders = {}) => {
    const { box, ledger, imported } = await newHome();
    for (const [path, content] of files) box.write(path, content);
    for (const [name, folder] of Object.entries(folders)) box.env[name] = box.at(folder);
    expect((await ledger.must(["record", ID, "--dry-run"])).data.record.title).toBe(TITLE);
    expect((await imported(ID)).title).toBe(TITLE);
  });

  it("behind a link, beside one that leads in a circle and one that leads upwards", async () => {
    const { box, ledger, imported } = await newHome();
    box.write(`disk/app/${ID}.jsonl`, CLAUDE);
    box.write(`private/${uuid(2)}.jsonl`, CLAUDE.replaceAll(ID, uuid(2)));
    box.write("home/.claude/projects/.keep", "");
    symlinkSync(box.at("disk/app"), box.at("home/.claude/projects/-app"));
    symlinkSync(box.at("disk/app"), box.at("disk/app/again"));
    symlinkSync(box.root, box.at("disk/app/up"));
    expect((await imported(ID)).title).toBe(TITLE);
    expect(ledger.has(pathOf(uuid(2)))).toBe(false);
  });
});

describeWith(["sqlite3"], "OpenCode", () => {
  const text = (words) => ({ type: "text", text: words });
  const turn = (asked, said) => [
    ["synthetic", { text: "The brief" }],
    ["user", { text: asked }],
    ["assistant", { model: { id: "one" }, finish: "stop", content: [text(said)] }],
    ["idle", { outcome: "succeeded" }],
  ];
  async function withDatabase(sql, path = OPENCODE_DATABASE) {
    const home = await newHome();
    runSql(home.box.write(path, ""), sql);
    return home;
  }

  it("2 has its commit, its reply, its tokens and the parts that it keeps apart", async () => {
    const state = {
      status: "completed",
      input: { command: "git commit -am Retry" },
      content: [text("[main 1a2b3c4] Retry")],
    };
    const { imported } = await withDatabase(
      OPENCODE_2_TABLES +
        openCode2Session(SES, [
          ["user", { text: TITLE }],
          [
            "assistant",
            {
              finish: "tool-calls",
              tokens: { input: 60, output: 5, cache: { read: 40 } },
              content: [{ type: "tool", id: "c", name: "shell", state }],
            },
          ],
          ["assistant", { model: { id: "one" }, finish: "stop", content: [] }],
          ["idle", { outcome: "succeeded" }],
        ]) +
        insert("session_part", `${SES}-2`, 0, text("Uploads retry now.")),
    );
    const { commits, recap } = await imported(SES);
    expect({ commits, reply: recap.reply.quote, usage: recap.usage, stop: recap.stopped_on }).toEqual({
      commits: ["1a2b3c4"],
      reply: "Uploads retry now.",
      usage: { models: ["one"], turns: 1, input_tokens: 100, output_tokens: 5 },
    });
  });

  it.each([
    [{ outcome: "interrupted" }, { kind: "interruption" }],
    [
      { outcome: "failed", error: { message: "Out of credit" } },
      { kind: "error", quote: "Out of credit" },
    ],
  ])("2 tells how a turn ended: %j", async (ending, stop) => {
    const { imported } = await withDatabase(
      OPENCODE_2_TABLES +
        openCode2Session(SES, [
          ["user", { text: TITLE }],
          ["idle", ending],
        ]),
    );
    expect((await imported(SES)).recap.stopped_on).toMatchObject(stop);
  });

  it("2 leaves out `opencode run`", async () => {
    const { imported } = await withDatabase(
      OPENCODE_2_TABLES + openCode2Session(SES, turn(TITLE, "Done."), { isRun: true }),
    );
    expect(await imported(SES)).toBeUndefined();
  });

  it("after its upgrade has each session as it went on", async () => {
    const { ledger, imported } = await withDatabase(
      OPENCODE_TABLES +
        OPENCODE_2_TABLES +
        openCodeSession(SES) +
        openCodeMessage(SES, 0, { role: "user" }, TITLE) +
        openCode2Session(SES, [...turn(TITLE, "Done."), ...turn("Add jitter", "Jitter is in.")]) +
        openCode2Session(LATER, turn("Page less", "Paged less.")),
    );
    expect((await imported(SES)).recap.reply.quote).toBe("Jitter is in.");
    expect(ledger.stored(LATER).title).toBe("Page less");
  });

  it.each([
    [
      1,
      `${OPENCODE_TABLES}${openCodeSession(SES)}ALTER TABLE session ADD revert; UPDATE session SET revert = '{"messageID": "${SES}-2"}';` +
        openCodeMessage(SES, 0, { role: "user" }, TITLE) +
        openCodeMessage(SES, 1, { finish: "stop" }, "Done.") +
        openCodeMessage(SES, 2, { role: "user" }, "Start again") +
        openCodeMessage(
          SES,
          3,
          { finish: "stop" },
          openCodeTool("write", { filePath: "new.js" }),
          "Started again.",
        ),
    ],
    [
      2,
      OPENCODE_2_TABLES +
        openCode2Session(SES, [...turn(TITLE, "Done."), ...turn("Start again", "Started again.")], {
          revert: { messageID: `${SES}-5` },
        }),
    ],
  ])("%s leaves out a turn that was undone", async (_, sql) => {
    const { files_touched, recap } = await (await withDatabase(sql)).imported(SES);
    expect({ files_touched, reply: recap.reply.quote, turns: recap.usage.turns }).toEqual({
      reply: "Done.",
      turns: 1,
    });
  });

  it.each([
    ["another channel", OPENCODE_DATABASE.replace(".db", "-local.db"), undefined],
    ["its variable", OPENCODE_DATABASE.replace("opencode.db", "work.sqlite"), "work.sqlite"],
  ])("is found under the name that %s gives", async (_, path, OPENCODE_DB) => {
    const { box, imported } = await withDatabase(
      OPENCODE_TABLES + openCodeSession(SES) + openCodeStory(SES),
      path,
    );
    Object.assign(box.env, OPENCODE_DB && { OPENCODE_DB });
    expect((await imported(SES)).title).toBe(TITLE);
  });

  it("has a table of a later release named, which stops nothing else", async () => {
    const later = "CREATE TABLE session_v3 (version); INSERT INTO session_v3 VALUES ('3.0.1');";
    const { ledger } = await withDatabase(
      OPENCODE_2_TABLES + openCode2Session(SES, turn(TITLE, "Done.")) + later,
    );
    const { data } = await ledger.run(["import", "transcripts"]);
    expect(data.left_out).toMatchObject([
      { reason: expect.stringContaining("session_v3 of OpenCode 3.0.1") },
    ]);
    expect(ledger.stored(SES).title).toBe(TITLE);
  });
});

it("names the release that wrote lines of unknown kinds", async () => {
  const { box, ledger } = await newHome();
  const unknown = claude.line("hologram", "", { version: "9.1.0" });
  box.write(claude.path, CLAUDE + jsonl([unknown, unknown, unknown]));
  expect((await ledger.must(["import", "transcripts"])).notices.join()).toContain(
    "Claude Code 9.1.0 may be newer",
  );
});

it.each([
  ["Retry Upload Logic", "Retry Upload Logic", "generated"],
  ["Retry failed...", TITLE, "prompt"],
])(
  "takes Copilot CLI's name %j for a title only if it is not the prompt",
  async (name, title, title_source) => {
    const { box, imported } = await newHome();
    box.write(`home/.copilot/session-state/${ID}/events.jsonl`, jsonLines(copilotLines(ID)));
    box.write(`home/.copilot/session-state/${ID}/workspace.yaml`, `name: ${name}\nuser_named: false\n`);
    expect(await imported(ID)).toMatchObject({ title, title_source });
  },
);

describe("a folder of Gemini CLI that is named by a hash", () => {
  const FOLDER = `home/.gemini/tmp/${createHash("sha256").update(CWD).digest("hex")}`;
  const withPath = (text) => text.replaceAll('"upload.js"', `"${CWD}/src/upload.js"`);
  it.each([
    [
      "a trusted folder",
      { "trustedFolders.json": { "/srv/other": "TRUST_FOLDER", [CWD]: "TRUST_FOLDER" } },
      String,
      CWD,
    ],
    ["a known project", { "projects.json": { projects: { [CWD]: "app" } } }, String, CWD],
    ["a path that it used", {}, withPath, CWD],
    ["nothing", { "trustedFolders.json": { "/srv/other": "TRUST_FOLDER" } }, String, undefined],
  ])("is told by %s, and is not recorded where that is excluded", async (_, files, change, cwd) => {
    const [open, closed] = [await newHome(), await newHome()];
    for (const { box } of [open, closed]) {
      box.write(`${FOLDER}/${GEMINI_FILE}`, change(jsonLines(geminiLines(ID))));
      for (const [name, content] of Object.entries(files)) box.write(`home/.gemini/${name}`, content);
    }
    closed.box.write("home/.config/sessledger/config.json", { exclude: [CWD] });
    expect((await open.imported(ID)).cwd).toBe(cwd);
    expect(await closed.imported(ID)).toBeUndefined();
  });
});

describe("in real work repositories", () => {
  function workRepository(box, name, url) {
    const folder = box.folder(name);
    folder.write("a", "");
    folder.git("init", "-q");
    folder.git("remote", "add", "origin", url);
    return folder;
  }

  it("a commit through a wrapper that prints nothing is found in the reflog", async () => {
    const { box, imported } = await newHome();
    const app = workRepository(box, "app", "git@github.com:acme/app.git");
    const from = (Date.now() - Date.parse("2026-03-02T09:00:00Z")) / 1000;
    app.commitAll("Retry");
    const { prompt, shell, path } = claudeLines(app.dir);
    box.write(
      path,
      jsonl([prompt(TITLE), shell("rtk git commit -m Retry", "ok", { from: from - 1, to: from + 60 })]),
    );
    expect((await imported(ID)).commits).toEqual([`acme/app@${app.git("rev-parse", "--short", "HEAD")}`]);
  });

  it("two forges' namesakes do not get each other's brief", async () => {
    const { box, ledger } = await newHome();
    const folders = ["git@github.com:acme/api.git", "https://forge.example.test:8443/acme/api"].map(
      (url, n) => workRepository(box, `api-${n}`, url),
    );
    for (const [n, { dir }] of folders.entries()) {
      const { prompt, path } = claudeLines(dir, uuid(n));
      box.write(path, jsonl([prompt(TITLE, { timestamp: new Date().toISOString() })]));
      await ledger.record(uuid(n), { next_steps: [`Step of ${n}`] });
    }
    folders.push(workRepository(box, "by-ssh", "ssh://git@forge.example.test:2222/acme/api.git"));
    const briefs = [];
    for (const { dir } of folders) {
      briefs.push((await ledger.must(["brief"], { cwd: dir })).data.text.match(/Step of \d/g));
    }
    expect(briefs).toEqual([["Step of 0"], ["Step of 1"], ["Step of 1"]]);
  });
});
