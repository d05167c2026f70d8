import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { entriesAfter } from "../../src/app/harness/databases.ts";
import { harnessNamed } from "../../src/core/harness/all.ts";
import { readTurns } from "../../src/core/harness/conversation/turns.ts";
import { readDatabase } from "../../src/io/harness/sqlite.ts";
import { describeWith, FOUND } from "../support/needs.js";
import {
  at,
  CWD,
  copilotLine,
  copilotLines,
  geminiLines,
  insert,
  jsonLines,
  OPENCODE_DATABASE,
  OPENCODE_TABLES,
  openCodeMessage,
  openCodeSession,
  openCodeStory,
  openCodeTool,
  piLines,
  runSql,
} from "../support/other-stores.js";
import { DIST, madeUpToken, sandbox, start, uuid } from "../support/sandbox.js";

const [ID, OTHER] = [uuid(1), uuid(2)];
const [SES, HELPER, FORK, RUN] = ["aB1", "cD2", "eF3", "gH4"].map(
  (end) => `ses_d4e605f84ffeno2tFzTrBU2${end}`,
);
const CHATS = "home/.gemini/tmp/app/chats";
const piFile = (id) => `home/.pi/agent/sessions/--srv-app--/2026-03-02T09-00-00-000Z_${id}.jsonl`;
const copilotFile = (id) => `home/.copilot/session-state/${id}/events.jsonl`;

async function newMachine() {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  box.write("home/.gemini/tmp/app/.project_root", CWD);
  const openCode = (sql) => runSql(box.write(OPENCODE_DATABASE, ""), OPENCODE_TABLES + sql);
  const imported = async (...paths) => {
    const { data } = await ledger.must(["import", "transcripts", ...paths]);
    return { ...data, ids: ledger.git("ls-files", "sessions").match(/[\w-]+(?=\.json)/g) ?? [] };
  };
  return { box, ledger, openCode, imported };
}

const storyOf = (harness, { helper = true } = {}) => ({
  harness,
  title: "Retry failed uploads",
  cwd: CWD,
  branch: "main",
  started_at: at(0),
  last_activity_at: at(9),
  files_touched: [...(helper ? [`${CWD}/helper.js`] : []), `${CWD}/upload.js`],
  commits: ["1a2b3c4"],
  recap: {
    prompts: [{ quote: "Retry failed uploads" }],
    reply: { quote: "Uploads retry now." },
    usage: { models: ["one"], turns: 1, input_tokens: helper ? 600 : 500, output_tokens: helper ? 60 : 50 },
  },
});

describeWith(["sqlite3"], "the stores of the other harnesses", () => {
  it.each([
    {
      harness: "gemini",
      store: ({ box }) => {
        box.write(`${CHATS}/session-2026-03-02T09-00-${ID.slice(0, 8)}.jsonl`, jsonLines(geminiLines(ID)));
        box.write(
          `${CHATS}/session-2026-03-02T10-00-${ID.slice(0, 8)}.jsonl`,
          jsonLines(geminiLines(ID).slice(0, 2)),
        );
        box.write(`${CHATS}/${ID}/${OTHER}.jsonl`, jsonLines(geminiLines(OTHER, "subagent")));
        box.write("home/.gemini/tmp/app/tool-outputs/data.jsonl", "no transcript\n");
      },
    },
    { harness: "pi", helper: false, store: ({ box }) => box.write(piFile(ID), jsonLines(piLines(ID))) },
    {
      harness: "copilot",
      store: ({ box }) => {
        box.write(copilotFile(ID), jsonLines(copilotLines(ID)));
        box.write(`home/.copilot/session-state/${ID}/files/data.jsonl`, "no transcript\n");
      },
    },
    {
      harness: "opencode",
      id: SES,
      store: ({ openCode }) => openCode(openCodeSession(SES) + openCodeStory(SES, HELPER)),
    },
  ])(
    "$harness: an import and `record ID` tell the same story, with the subagent folded in",
    async ({ harness, id = ID, helper, store }) => {
      const here = await newMachine();
      store(here);
      const direct = (await here.ledger.must(["record", id, "--dry-run"])).data.record;
      expect(await here.imported()).toMatchObject({ ids: [id], left_out: [] });
      for (const record of [direct, here.ledger.stored(id)]) {
        expect(record).toMatchObject(storyOf(harness, { helper }));
        expect(record.recap.stopped_on).toBeUndefined();
      }
      const { stdout } = await here.ledger.cli(["show", id, "--as", "conversation"]);
      expect(stdout).toMatch(/npm publish \(failed\)/);
      expect(stdout + here.ledger.everyObject()).not.toContain("The brief");
    },
  );

  it("a fork has none of the work that it copied, and a headless OpenCode gets no record", async () => {
    const { box, ledger, openCode, imported } = await newMachine();
    const prompt = {
      type: "message",
      id: "own",
      timestamp: at(30),
      message: { role: "user", content: "Go on" },
    };
    box.write(
      piFile(ID),
      jsonLines([...piLines(ID, { timestamp: at(20), parentSession: piFile(uuid(8)) }), prompt]),
    );
    box.write(
      copilotFile(OTHER),
      jsonLines([
        ...copilotLines(OTHER),
        copilotLine(20, "session.info", {
          infoType: "fork",
          message: `Forked from "a" (${uuid(9)}) as "b" (${OTHER}).`,
        }),
        copilotLine(30, "user.message", { content: "Go on" }),
      ]),
    );
    openCode(
      openCodeSession(FORK, { n: 20 }) +
        openCodeStory(FORK) +
        openCodeMessage(FORK, 30, { role: "user" }, "Go on") +
        openCodeSession(RUN, { rules: [{ permission: "plan_enter", action: "deny" }] }) +
        openCodeStory(RUN),
    );
    expect(await imported()).toMatchObject({ ids: [ID, OTHER, FORK], headless: 1 });
    for (const [id, parent] of [
      [ID, uuid(8)],
      [OTHER, uuid(9)],
      [FORK, undefined],
    ]) {
      const { title, derived_from, commits, files_touched } = ledger.stored(id);
      expect({ id, title, derived_from, commits, files_touched }).toEqual({
        id,
        title: "Go on",
        derived_from: parent,
      });
    }
  });

  it("OpenCode's rows change in place, and each step is read once, when it is final", async () => {
    const { box, openCode } = await newMachine();
    openCode(openCodeSession(SES));
    const [state, path] = [{}, box.at(OPENCODE_DATABASE)];
    let position = 0;
    const eventsAfter = async (sql) => {
      runSql(path, sql);
      const entries = await readDatabase(path, (query) =>
        entriesAfter(query, harnessNamed("opencode"), SES, position),
      );
      position = entries.at(-1)?.[1] ?? position;
      for (const [entry] of entries) readTurns(state, entry);
      return entries.flatMap(([{ events }]) => events.map(({ kind }) => kind));
    };
    const question = (status) =>
      openCodeTool("question", { questions: [{ question: "How many?" }] }, { status });
    expect(await eventsAfter(openCodeMessage(SES, 1, { role: "user" }))).toEqual([]);
    expect(await eventsAfter(openCodeMessage(SES, 1, { role: "user" }, "Go"))).toEqual(["prompt"]);
    expect(await eventsAfter(openCodeMessage(SES, 2, {}, "First", question("pending")))).toEqual([]);
    expect(await eventsAfter(openCodeMessage(SES, 2, {}, "First", question("running")))).toEqual([
      "reply",
      "call",
    ]);
    expect(state.calls).toMatchObject([{ text: "How many?" }]);
    expect(await eventsAfter(openCodeMessage(SES, 3, { role: "user" }, "Queued"))).toEqual([]);
    expect(
      await eventsAfter(openCodeMessage(SES, 2, { finish: "tool-calls" }, "First", question("completed"))),
    ).toEqual(["result", "usage", "prompt"]);
    expect(await eventsAfter(openCodeMessage(SES, 4, {}, "Half a"))).toEqual([]);
    expect(await eventsAfter(openCodeMessage(SES, 4, { finish: "stop" }, "Half a reply"))).toEqual([
      "usage",
      "reply",
    ]);
    expect(state.reply).toBe("Half a reply");
  });

  it("a database that is being written is read with its log, is not changed, and leaves no copy or credential", async () => {
    const { box, ledger } = await newMachine();
    const path = box.write(OPENCODE_DATABASE, "");
    await keptOpen(
      path,
      OPENCODE_TABLES + insert("credential", madeUpToken()) + openCodeSession(SES) + openCodeStory(SES),
    );
    const bytes = () => ["", "-wal"].map((suffix) => readFileSync(path + suffix, "latin1"));
    const before = bytes();
    box.write("tmp/.keep", "");
    await ledger.must(["import", "transcripts"], { env: { TMPDIR: box.at("tmp"), NODE_NO_WARNINGS: "1" } });
    expect(ledger.stored(SES)).toMatchObject(storyOf("opencode", { helper: false }));
    expect(bytes()).toEqual(before);
    expect(readdirSync(box.at("tmp"))).toEqual([".keep"]);
    expect(ledger.everyObject()).not.toContain("aB3daB3d");
  });

  it.each([
    [
      "of an unknown version",
      (path) => runSql(path, `${OPENCODE_TABLES}DROP TABLE part;`),
      "unknown to this release",
    ],
    ["damaged", (_, box) => box.write(OPENCODE_DATABASE, "no database".repeat(100)), "not a database"],
  ])("a database that is %s is named, and stops no other", async (_, spoil, cause) => {
    const { box, ledger, imported } = await newMachine();
    const path = box.write(OPENCODE_DATABASE, "");
    spoil(path, box);
    box.write(piFile(ID), jsonLines(piLines(ID)));
    expect(await imported()).toMatchObject({
      ids: [ID],
      left_out: [{ file: path, reason: expect.stringContaining(cause) }],
    });
    box.write("home/.local/state/sessledger/baseline.json", { at: at(0) });
    expect((await ledger.run(["sweep"])).data.problems).toEqual([expect.stringContaining(path)]);
  });
});

describeWith(["sqlite3", "node24"], "a Node with SQLite of its own", () => {
  it("names a locked database, goes on with the others, and reads it once it is free", async () => {
    const { box, ledger } = await newMachine();
    const path = box.write(OPENCODE_DATABASE, "");
    const release = await keptOpen(
      path,
      `PRAGMA locking_mode = exclusive;${OPENCODE_TABLES}${openCodeSession(SES)}${openCodeStory(SES)}`,
    );
    box.write(piFile(ID), jsonLines(piLines(ID)));
    const run = async () =>
      JSON.parse(
        (
          await start(
            FOUND.node24,
            [`${DIST}/cli.js`, "import", "transcripts", "--ledger", ledger.dir, "--json"],
            { env: box.env },
          )
        ).stdout,
      ).data;
    expect((await run()).left_out).toEqual([
      { file: path, reason: expect.stringMatching(/locked.*try again/) },
    ]);
    expect(ledger.stored(ID).harness).toBe("pi");
    await release();
    expect((await run()).left_out).toEqual([]);
    expect(ledger.stored(SES)).toMatchObject(storyOf("opencode", { helper: false }));
  });
});

describe("Gemini CLI's older whole files", () => {
  it("are read, and a folder that merely has a `tmp` is still searched", async () => {
    const { box, ledger, imported } = await newMachine();
    const [header, ...lines] = geminiLines(ID);
    const messages = [...new Map(lines.filter(({ id }) => id).map((line) => [line.id, line])).values()];
    box.write(`${CHATS}/session-2026-03-02T09-00-${ID.slice(0, 8)}.json`, { ...header, messages });
    expect((await ledger.must(["record", ID, "--dry-run"])).data.record).toMatchObject(
      storyOf("gemini", { helper: false }),
    );
    expect((await imported()).ids).toEqual([ID]);
    expect(ledger.stored(ID)).toMatchObject(storyOf("gemini", { helper: false }));

    box.write("backup/tmp/notes.txt", "");
    box.write("backup/old/one.jsonl", jsonLines(piLines(OTHER)));
    expect((await imported(box.at("backup"))).ids).toEqual([ID, OTHER]);
  });
});

/** The real sqlite3 stays open on a database, so that its rows are in the write-ahead log only. */
async function keptOpen(path, sql) {
  const sqlite = spawn("sqlite3", [path]);
  onTestFinished(() => void sqlite.kill());
  sqlite.stdin.write(`.output /dev/null\n${sql}\n.output stdout\nSELECT 'ready';\n`);
  await once(sqlite.stdout, "data");
  return () => once(sqlite.stdin.end() && sqlite, "exit");
}
