import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { folderTest } from "../../src/app/config/excluded-folders.ts";
import { actionRig } from "../support/action-rig.js";
import { startFaultForge } from "../support/fault-forge.js";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { clones, madeUpToken, PROJECT, pathOf, sandbox, start, uuid } from "../support/sandbox.js";

const [x, y] = [uuid(1), uuid(2)];
const CONFIG = "home/.config/sessledger/config.json";
const PASSWORD = "r7Kq2Vx9Lm4Z";
const STEERING = "a\u202Eb\u2066c\u009B31md\u200Fe";
const CONTROLS = /[\u0080-\u009F\p{Bidi_Control}]/u;

async function typedByHand(fields) {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  for (const id of [x, y]) {
    ledger.write(pathOf(id), {
      session_id: id,
      status: "held",
      date: "2020-01-05",
      names: ["build"],
      ...fields,
    });
  }
  ledger.commitAll();
  return { box, ledger };
}

const READERS = [
  ["audit"],
  ["show", "build"],
  ["show", x],
  ["show", x, "--as", "receipt"],
  ["list"],
  ["settle", x],
  ["check"],
];

async function printedBy(ledger, args, options) {
  // One after the other: of two wraps at once, the second may find its plan stale.
  const runs = [await ledger.cli(args, options), await ledger.cli([...args, "--json"], options)];
  return runs.map(({ stdout, stderr }) => stdout + stderr).join("");
}

describe("every reader", () => {
  const withText = (text) => ({
    title: text,
    held_decisions: [{ id: "H1", title: text }],
    conflicts: [{ pointer: "/title", value: text }],
  });

  it("masks a secret that was typed by hand", async () => {
    const { ledger } = await typedByHand(withText(`Use ${madeUpToken()} DB_PASS=${PASSWORD}`));
    for (const args of READERS) {
      const printed = await printedBy(ledger, args);
      expect(printed).not.toMatch(new RegExp(`aB3d|${PASSWORD}`));
      expect(printed).toContain(args[0] === "check" ? "possible-secret" : "[masked github-token]");
    }
  });

  it("keeps bidi and C1 controls from the terminal, and JSON keeps its values", async () => {
    const { ledger } = await typedByHand(withText(STEERING));
    for (const args of READERS) expect(await printedBy(ledger, args)).not.toMatch(CONTROLS);
    expect((await ledger.must(["show", x])).data.title).toBe(STEERING);
    expect((await ledger.must(["list"])).data[0].title).toBe(STEERING);
  });

  it("prints a session id that is as random as a token", async () => {
    const id = PASSWORD.repeat(3);
    const ledger = sandbox().ledger();
    await ledger.record(id, { harness: "other" });
    for (const args of [["record", id, "--observe", "seen"], ["show", id], ["list"], ["remove", id]]) {
      const printed = await printedBy(ledger, [...args, ...(args[0] === "remove" ? ["--dry-run"] : [])]);
      expect(printed).toContain(id);
      expect(printed).not.toContain("[masked");
    }
  });

  it("includes the Action, which does not fail on a guess", async () => {
    const { forge, put, push, run, tracking } = await actionRig();
    forge.addIssue("acme/app#1");
    put(1, { title: `DB_PASS=${PASSWORD} for acme/app#1 ${STEERING}`, date: "2020-01-05" });
    push();
    const ran = await run({ event: "schedule" });
    expect(ran).toMatchObject({ status: 0, outputs: { warnings: "1" } });
    const shown = JSON.stringify([ran, tracking(), forge.comments("acme/app#1")]);
    expect(shown).toContain("masked");
    expect(shown).not.toContain(PASSWORD);
    expect(shown).not.toMatch(CONTROLS);
  });
});

it("a wrap's plan and receipt show no control", async () => {
  const box = sandbox();
  const ledger = box.ledger();
  box.write("work/AGENTS.md", "");
  const handover = {
    title: STEERING,
    work_completed: [STEERING],
    actions: [{ type: "memory", path: "AGENTS.md", append: STEERING }],
  };
  for (const flags of [["--dry-run"], ["--approve", "all"]]) {
    const printed = await printedBy(ledger, ["wrap", x, "--from", "-", ...flags], {
      cwd: box.at("work"),
      input: JSON.stringify(handover),
    });
    expect(printed).toContain("31md");
    expect(printed).not.toMatch(CONTROLS);
  }
});

describeWith(["tmux"], "status --screen", () => {
  it("shows no control", async () => {
    const { ledger, showing, bind } = machine();
    await ledger.record(x);
    const pane = await showing("build", "left\u202Eright\u2066end");
    bind(x, { session: "build", pane_id: pane });
    const printed = await printedBy(ledger, ["status", "build", "--screen"]);
    expect(printed).toContain("right");
    expect(printed).not.toMatch(CONTROLS);
  });
});

describe("the config's mask words", () => {
  it("reach no git object, and a repeated patch adds nothing", async () => {
    const box = sandbox();
    box.write(CONFIG, { mask: ["Globex"], sources: { other: ["chat"] } });
    const ledger = box.ledger("globex-ledger");
    const patch = { title: "For GLOBEX", next_steps: ["Call globex"], related: { issues: ["globex/app#1"] } };
    expect((await ledger.record(x, patch)).data).toMatchObject({
      ledger: ledger.dir,
      record: { title: "For [masked word]" },
    });
    expect((await ledger.record(x, patch)).data.changed).toBe(false);
    expect(ledger.everyObject()).not.toMatch(/globex/i);
  });

  it("stop a write, and no reader, while the list is faulty", async () => {
    const { box, ledger } = await typedByHand({});
    box.write(CONFIG, { mask: "Globex" });
    expect(await ledger.run(["record", x, "--observe", "Globex"])).toMatchObject({
      status: 2,
      error: { message: expect.stringMatching(/config\.json:2:\d+: mask/) },
    });
    await ledger.must(["show", x]);
  });
});

it("sync holds back a hand commit that adds a guess, but not one that the remote has already", async () => {
  const {
    remote,
    ledgers: [a],
  } = await clones(1);
  await a.record(x);
  a.edit(pathOf(x), { mission: `DB_PASS=${PASSWORD}` });
  a.commitAll();
  expect(await a.run(["sync"])).toMatchObject({
    status: 1,
    findings: [{ rule: "secret", pointer: "/mission" }],
  });
  await a.must(["check", "--fix"]);
  await a.sync();
  expect(remote.everyObject()).not.toContain(PASSWORD);

  a.edit(pathOf(x), { mission: "DB_PASS=harmless1" });
  a.commitAll();
  a.git("push", "-q");
  a.edit(pathOf(x), { title: "Another edit" });
  a.commitAll();
  await a.sync();
  expect(remote.stored(x).title).toBe("Another edit");
});

describe("a file that is no record", () => {
  const line = `DB_PASSWORD=${PASSWORD}\n`;

  it("is held back with its secret, blocks no record, and goes out once it is mended", async () => {
    const { remote, ledgers } = await clones(1);
    const [a] = ledgers;
    a.write("notes.md", `# Notes\n${line}`);
    a.commitAll();
    await a.record(x);
    expect(await a.run(["sync"])).toMatchObject({
      status: 1,
      findings: [{ rule: "secret", file: "notes.md", line: 2, column: 13 }],
    });
    expect(remote.stored(x).session_id).toBe(x);
    expect(a.read("notes.md")).toContain(line);
    a.write("notes.md", "# Notes\n");
    a.commitAll();
    await a.sync();
    expect(remote.git("show", "main:notes.md")).toBe("# Notes");
    expect(remote.everyObject()).not.toContain(PASSWORD);
  });

  it("is searched whole, in any encoding, and by its name and for private words too", async () => {
    const { box, remote, ledgers } = await clones(1);
    const [a] = ledgers;
    box.write(CONFIG, { mask: ["Globex"] });
    const held = {
      ".env": "PORT=80\n",
      "cache.sqlite": `\0\0\0 ${madeUpToken()}`,
      "clients.txt": "Globex\n",
      "long.log": `${"all is well\n".repeat(100_000)}${line}`,
      "windows.txt": Buffer.from(`\uFEFF${line}`, "utf16le"),
    };
    for (const [path, content] of Object.entries(held)) a.write(path, content);
    for (const path of ["SCHEMA.md", ".github/workflows/sessledger.yml"]) {
      a.write(`copy/${path}`, a.read(path));
    }
    a.edit("sessledger.json", { backlinks: { repos: ["globex/*"] } });
    a.commitAll();
    expect((await a.run(["sync"])).data.held.toSorted()).toEqual(Object.keys(held));
    expect(remote.git("show", "main:sessledger.json")).toContain("globex/*");
  });

  it("is not held back for what the remote has already", async () => {
    const [a] = (await clones(1)).ledgers;
    a.write("notes.md", line);
    a.commitAll();
    a.git("push", "-q");
    a.write("notes.md", `More\n${line}`);
    a.commitAll();
    expect((await a.sync()).data.pushed).toBe(1);
  });
});

it("masks a password told in a prompt everywhere, and reading the transcript again changes nothing", async () => {
  const { ledger, transcript } = machine();
  await ledger.must(["init"]);
  const file = transcript(x, { message: { content: "The password is correct horse battery" } });
  await ledger.must(["record", "--transcript", file]);
  expect((await ledger.must(["record", "--transcript", file])).data.changed).toBe(false);
  expect(ledger.everyObject()).not.toContain("horse battery");
});

it.each(["markdown", "obsidian"])(
  "export %s takes a removed session out, and keeps the user's lines",
  async (kind) => {
    const { box, ledger, transcript } = machine();
    await ledger.must(["init"]);
    box.write("out/.obsidian/app.json", "{}");
    for (const [id, content] of [
      [x, "Order marmalade"],
      [y, "Ring the bank. Ask about the mortgage"],
    ]) {
      await ledger.must(["record", "--transcript", transcript(id, { message: { content } })]);
    }
    const exported = () => ledger.must(["export", kind, box.at("out")]);
    const { note, log } = (await exported()).data.sessions.find(({ session_id }) => session_id === y);
    const edited = `out/${note ?? log}`;
    box.write(edited, `${box.read(edited)}My own line\n`);
    await ledger.must(["remove", x]);
    await ledger.must(["remove", y]);
    await exported();
    const names = readdirSync(box.at("out")).filter((name) => name.endsWith(".md"));
    expect(names.map((name) => name + box.read(`out/${name}`)).join()).not.toMatch(/marmalade/i);
    expect(box.read(edited)).toContain("My own line");
    expect(box.read(edited)).not.toMatch(/mortgage/i);
    expect((await exported()).data).toMatchObject({ created: [], updated: [] });
  },
);

it.each([
  [200, { public: false }, 0],
  [200, { public: true }, 1],
  [200, {}, 1],
  [404, { message: "Not Found" }, 1],
])(
  "the manual's publishing recipe, told %i %j of the site, starts with exit %i",
  async (code, site, status) => {
    const [, workflow] = /```yaml\n([^`]+)```/.exec(
      readFileSync(join(PROJECT, "docs/reference/exports.md"), "utf8"),
    );
    const [first] = parse(workflow).jobs.publish.steps;
    const forge = await startFaultForge();
    forge.fault = () => [code, site];
    const env = {
      ...sandbox().env,
      GITHUB_API_URL: forge.url,
      GITHUB_REPOSITORY: "acme/ledger",
      TOKEN: "workflow-token",
    };
    expect(await start("sh", ["-ec", first.run], { env })).toMatchObject({ status });
    expect(forge.requests).toMatchObject([{ path: "/repos/acme/ledger/pages" }]);
  },
);

describe("an excluded folder", () => {
  function folders() {
    const box = sandbox();
    for (const name of ["disk/private/app", "disk/public"]) mkdirSync(box.at(name), { recursive: true });
    symlinkSync(box.at("disk"), box.at("link"));
    return box;
  }

  it.each([
    ["link/private", "disk/private/app", true],
    ["disk/private", "link/private/app", true],
    ["link/priv*", "disk/private/deleted/since", true],
    ["link/private", "disk/public", false],
  ])("%s covers %s: %s", (glob, folder, covered) => {
    const box = folders();
    expect(folderTest([box.at(glob)])(box.at(folder))).toBe(covered);
  });

  it("matches in another case only where the disk ignores case", () => {
    const box = folders();
    const isExcluded = () => folderTest(["**/Private"])(box.at("disk/private/app"));
    const diskIgnoresCase = box.has("disk/private/APP");
    expect(isExcluded()).toBe(diskIgnoresCase);
    // What such a disk shows: both spellings lead to one folder.
    if (!diskIgnoresCase) symlinkSync("app", box.at("disk/private/APP"));
    expect(isExcluded()).toBe(true);
  });

  it("is not imported when the config names it through a link", async () => {
    const box = folders();
    box.write(CONFIG, { exclude: [box.at("link/private")] });
    const file = box.write(`${x}.json`, {
      session_id: x,
      status: "complete",
      cwd: box.at("disk/private/app"),
    });
    expect((await box.ledger().must(["import", "inventory", file])).data).toMatchObject({
      created: 0,
      excluded: 1,
    });
  });
});

describe("what an agent does", () => {
  const env = { CLAUDE_CODE_SESSION_ID: y, GIT_AUTHOR_NAME: "Owner" };
  const agent = `claude session ${y}`;

  it("is signed as its session, unless --by says otherwise, and committed as the git user", async () => {
    const ledger = sandbox().ledger();
    await ledger.must(["record", x, "--observe", "seen"], { env });
    await ledger.must(["close", x], { env });
    expect(ledger.stored(x)).toMatchObject({ observations: [{ by: agent }], metadata: { closed_by: agent } });
    expect(ledger.git("log", "-1", "--format=%an")).toBe("Owner");
    expect(
      (await ledger.must(["close", uuid(3), "--by", "lead"], { env })).data.record.metadata.closed_by,
    ).toBe("lead");
  });

  it("is written even when two agents claim the command, and an import stays the user's", async () => {
    const { box, ledger, transcript } = machine();
    const { data } = await ledger.must(["close", x], { env: { ...env, CODEX_THREAD_ID: uuid(4) } });
    expect(data.record.metadata.closed_by).toBe("an agent");
    await ledger.must(["import", "transcripts", transcript(uuid(5))], { env, cwd: box.root });
    expect(ledger.stored(uuid(5)).metadata.created_by).toBe("Owner");
  });
});
