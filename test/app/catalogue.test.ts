import {
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { afterEach, describe, expect, it } from "vitest";
import { openCatalogue } from "../../src/app/ledger/catalogue/catalogue.ts";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { withWriteLock } from "../../src/app/ledger/write/transaction.ts";
import { listSessions } from "../../src/app/reading/list-sessions.ts";
import { setPrivateWords } from "../../src/core/text/secrets/private-words.ts";
import { writeChecked } from "../../src/io/base/state/cache.ts";
import { CLONE_CACHES as FOLDER } from "../support/caches.js";
import { hostFor } from "../support/in-process.js";
import { clones, pathOf, sandbox, seeded, until, uuid } from "../support/sandbox.js";

const [A, B, C] = [1, 2, 3].map(uuid);
const CONFIG = "home/.config/sessledger/config.json";
const NOW = Date.parse("2026-03-10T00:00:00Z");

afterEach(() => setPrivateWords([]));

async function withLedger(box, root, use) {
  const ledger = openLedger({ ...hostFor({ cwd: box.root, env: box.env }), now: () => NOW }, { root });
  return use(ledger).finally(() => ledger.close());
}

const list = (box, root, request = {}) => withLedger(box, root, (ledger) => listSessions(ledger, request));
const titles = async (...args) => (await list(...args)).data.map(({ session }) => session.title);
const record = (id, title, more = {}) => ({ session_id: id, status: "complete", title, ...more });

async function committed(...records) {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  for (const one of records) ledger.write(pathOf(one.session_id), one);
  ledger.commitAll();
  return { box, ledger };
}

describe("the catalogue and a full read", () => {
  const WORDS = ["upload", "retry", "Café", "поиск", "zebra"];
  const QUERIES = [
    { held: true },
    { status: ["ongoing", "complete"], repo: ["app"] },
    { ref: ["acme/app#1"] },
    { name: ["build"] },
    { file: ["src/upload.ts"] },
    { words: ["upload", "cafe"] },
    { words: ["zebra"], status: ["open"] },
  ];

  async function answers(ledger, queries) {
    const lists = [];
    for (const query of [{ shortIds: true }, ...queries]) lists.push(await listSessions(ledger, query));
    const catalogue = await openCatalogue(ledger);
    const files = [...new Set(catalogue.ids())]
      .sort()
      .map((id) => [id, catalogue.pathsOf(id), catalogue.get(id)?.path]);
    return { lists, files };
  }

  function actions(random, box, [here, there]) {
    const pick = (items) => items[random(items.length)];
    const id = () => uuid(1 + random(8));
    const patch = () => ({
      title: `${pick(WORDS)} ${pick(WORDS)} ${random(10)}`,
      repo: pick(["acme/app", "acme/search"]),
      tmux_session_name: pick(["build", "docs"]),
      last_activity_at: `2026-03-0${1 + random(9)}T10:00:00Z`,
      related: { issues: [`acme/app#${1 + random(2)}`] },
      files_touched: [`src/${pick(WORDS)}.ts`],
      ...(random(4) ? {} : { held_decisions: [{ title: `Keep ${pick(WORDS)}?` }] }),
    });
    const byHand = (session) => ({ session_id: session, status: pick(["held", "complete"]), ...patch() });
    const somePath = (session = id()) =>
      pick([
        pathOf(session),
        pathOf(session),
        `ONGOING-old-${random(2)}.json`,
        `sessions/new/deep/${session}.json`,
      ]);
    const tracked = () => pick(here.git("ls-files", "sessions").split("\n")) || pathOf(id());
    // git and sessledger may refuse a step, as on top of a hand edit. What they leave must still read the same.
    const git = (...args) => {
      try {
        here.git(...args);
      } catch {}
    };
    const write = (ledger) =>
      ledger.run(["record", id(), "--from", "-", ...(random(4) ? [] : ["--ongoing"])], {
        input: JSON.stringify(patch()),
      });
    const editByHand = (session = id()) => here.write(somePath(session), byHand(session));
    return {
      write: () => write(here),
      writeAgain: () => write(here),
      close: () => here.run(["close", id(), "--force"]),
      writeElsewhereAndSync: async () => [
        await write(there),
        await there.run(["sync"]),
        await here.run(["sync"]),
      ],
      editByHand: () => editByHand(),
      editAndCommit: () => [editByHand(), git("add", "-A"), git("commit", "-m", "by hand")],
      editAndStage: () => [editByHand(), git("add", "-A")],
      breakFile: () => here.write(somePath(), "{ broken"),
      deleteFile: () => rmSync(here.at(tracked()), { force: true }),
      move: () => git("mv", tracked(), `moved ${random(3)}.json`),
      hideFromGit: (path = tracked()) => [
        git("update-index", pick(["--assume-unchanged", "--skip-worktree"]), path),
        here.write(path, byHand(id())),
      ],
      ignoreInGit: () => [here.write(".gitignore", pick(["sessions/new/\n", "ONGOING-*\n"])), editByHand()],
      changePolicy: () =>
        here.edit("sessledger.json", { ignore: pick([[], ["sessions/01/**"], ["*.json"]]) }),
      changeMask: () => box.write(CONFIG, random(2) ? { mask: [pick(WORDS)] } : {}),
      stash: () => git("stash", pick(["-u", "pop"])),
      checkOut: () => git("checkout", "-f", pick(["HEAD~1", "main", "main"])),
      undo: () => [git("checkout", "-f", "main"), git("clean", "-fdx")],
      rewind: () => git("reset", pick(["--hard", "--soft", "--mixed"]), "origin/main"),
      cutShort: (path = here.at(`${FOLDER}/${pick(["sessions", "text"])}`)) =>
        truncateSync(path, random(statSync(path).size)),
    };
  }

  const seed = Number(process.env.SESSLEDGER_TEST_SEED ?? 1);
  const steps = Number(process.env.SESSLEDGER_TEST_RUNS ?? 50);

  it("agree after random writes, hand edits, checkouts and syncs", async () => {
    const { box, ledgers } = await clones(2);
    const [here] = ledgers;
    const random = seeded(seed);
    const all = Object.entries(actions(random, box, ledgers));
    const done = [];
    let listed = 0;
    // One ledger stays open throughout, as in a server.
    await withLedger(box, here.dir, async (ledger) => {
      await answers(ledger, QUERIES);
      for (let step = 0; step < steps; step++) {
        const [name, act] = all[random(all.length)];
        done.push(name);
        await act();
        // With no repository there is nothing to go by, and every file is read.
        rmSync(box.at("plain"), { recursive: true, force: true });
        cpSync(here.dir, box.at("plain"), {
          recursive: true,
          filter: (path) => !/\/\.git(?:hub)?$/.test(path),
        });
        // Not all each time, so that a table also has to catch up on several steps at once.
        const queries = step === steps - 1 ? QUERIES : [QUERIES[random(QUERIES.length)]];
        const expected = await withLedger(box, box.at("plain"), (plain) => answers(plain, queries));
        expect(await answers(ledger, queries), `seed ${seed}: ${done.join(", ")}`).toEqual(expected);
        listed += expected.lists[0].data.length;
      }
    });
    expect(listed).toBeGreaterThan(steps / 2);
  });
});

describe("the catalogue", () => {
  const storedAt = (ledger) => statSync(ledger.at(`${FOLDER}/sessions`)).ino;

  it("answers from what it stored, and in a large ledger catches up on a commit without storing again", async () => {
    const many = Array.from({ length: 1100 }, (_, n) => record(uuid(n + 1), `Plain ${n}`));
    const { box, ledger } = await committed(...many);
    expect(await titles(box, ledger.dir, { words: ["1099"] })).toEqual(["Plain 1099"]);
    // Only the stored table says "Cache", so an answer that says so came from there.
    const table = readFileSync(ledger.at(`${FOLDER}/sessions`), "latin1")
      .slice(40)
      .replace("Plain 1099", "Cache 1099");
    const settings = JSON.stringify([[[], null, "", null]]);
    writeChecked(ledger.at(`${FOLDER}/sessions`), settings, Buffer.from(table, "latin1"));
    const stored = storedAt(ledger);
    await ledger.record(A, { title: "Changed 1099" });
    expect((await titles(box, ledger.dir, { words: ["1099"] })).sort()).toEqual([
      "Cache 1099",
      "Changed 1099",
    ]);
    expect(storedAt(ledger)).toBe(stored);
    await ledger.record(B, { title: "Later" });
    expect(await titles(box, ledger.dir, { words: ["later"] })).toEqual(["Later"]);
    expect(storedAt(ledger)).not.toBe(stored);
    expect((await list(box, ledger.dir)).data).toHaveLength(1100);
  });

  it.each([
    ["missing", (ledger, path) => rmSync(ledger.at(path))],
    ["empty", (ledger, path) => ledger.write(path, "")],
    ["cut short", (ledger, path) => truncateSync(ledger.at(path), statSync(ledger.at(path)).size - 1)],
    ["without its start", (ledger, path) => ledger.write(path, readFileSync(ledger.at(path)).subarray(9))],
    ["some other file", (ledger, path) => ledger.write(path, "x".repeat(9000))],
    [
      "changed in place",
      (ledger, path) => {
        const text = readFileSync(ledger.at(path), "latin1").replace(/first/i, "Wrong");
        ledger.write(path, Buffer.from(text, "latin1"));
      },
    ],
  ])("is rebuilt without a word when it is %s", async (_, spoil) => {
    const { box, ledger } = await committed(record(A, "First"));
    const before = await list(box, ledger.dir, { words: ["first"] });
    const read = (name) => readFileSync(ledger.at(`${FOLDER}/${name}`));
    const stored = ["sessions", "text"].map(read);
    for (const name of readdirSync(ledger.at(FOLDER))) spoil(ledger, `${FOLDER}/${name}`);
    expect(await list(box, ledger.dir, { words: ["first"] })).toEqual({ ...before, notices: [] });
    expect(["sessions", "text"].map(read)).toEqual(stored);
    expect((await ledger.record(A, { title: "Second" })).data.created).toBe(false);
  });

  it("is rebuilt when its commit was rewritten and thrown away", async () => {
    const { box, ledger } = await committed(record(A, "Old"), record(B, "Dropped"));
    await list(box, ledger.dir);
    const old = ledger.git("rev-parse", "HEAD");
    ledger.write(pathOf(A), record(A, "New"));
    rmSync(ledger.at(pathOf(B)));
    ledger.git("commit", "-q", "-a", "--amend", "-m", "rewritten");
    ledger.git("reflog", "expire", "--expire=now", "--all");
    ledger.git("gc", "-q", "--prune=now");
    expect(() => ledger.git("cat-file", "-e", old)).toThrow("Command failed");
    expect(await titles(box, ledger.dir)).toEqual(["New"]);
  });

  it("stores no hand edit, so that one which is undone is forgotten", async () => {
    const { box, ledger } = await committed(record(A, "Committed"));
    ledger.write(pathOf(A), record(A, "Edited"));
    expect(await titles(box, ledger.dir)).toEqual(["Edited"]);
    ledger.git("checkout", "--", ".");
    expect(await titles(box, ledger.dir)).toEqual(["Committed"]);
  });

  it("masks a word from the moment that the config names it, and keeps no copy of it", async () => {
    const { box, ledger } = await committed(record(A, "For Initech"));
    expect(await titles(box, ledger.dir, { words: ["for"] })).toEqual(["For Initech"]);
    box.write(CONFIG, { mask: ["initech"] });
    expect(await titles(box, ledger.dir, { words: ["for"] })).toEqual([
      expect.stringMatching(/^For \[masked/),
    ]);
    expect(ledger.read(`${FOLDER}/sessions`) + ledger.read(`${FOLDER}/text`)).not.toMatch(/initech/i);
  });

  it("follows no link that was put in a folder's place", async () => {
    const { box, ledger } = await committed(record(A, "Moved out"), record(B, "Still here"));
    renameSync(ledger.at("sessions/01"), box.at("outside"));
    symlinkSync(box.at("outside"), ledger.at("sessions/01"));
    expect(await titles(box, ledger.dir)).toEqual(["Still here"]);
  });

  it("answers where it cannot be stored", async () => {
    const { box, ledger } = await committed(record(A, "First"));
    rmSync(ledger.at(FOLDER), { recursive: true, force: true });
    // A file in its folder's place stops root too.
    ledger.write(FOLDER, "");
    expect(await list(box, ledger.dir, { words: ["first"] })).toMatchObject({
      data: [{ session: { id: A } }],
      notices: [],
    });
  });

  it("answers when git's index is damaged", async () => {
    const { box, ledger } = await committed(record(A, "First"));
    ledger.write(".git/index", "damaged");
    expect(await titles(box, ledger.dir)).toEqual(["First"]);
  });

  it("leaves no mark in a repository that is no ledger", async () => {
    const box = sandbox();
    const project = box.folder("project");
    project.write(pathOf(A), record(A, "First"));
    project.git("init", "-q");
    project.commitAll();
    expect(await titles(box, project.dir)).toEqual(["First"]);
    expect(project.has(".git/sessledger")).toBe(false);
  });

  it("gives each session once while other processes write, rename and read", async () => {
    const ids = [A, B, C];
    const box = sandbox();
    const ledger = box.ledger();
    for (const id of ids) await ledger.record(id, { title: "Round 0" });
    let isWriting = true;
    const writers = ids.map(async (id) => {
      // Each write renames the record's file, to or from ONGOING.
      for (const args of [
        ["record", id, "--ongoing"],
        ["close", id, "--force"],
        ["record", id, "--reopen", "--ongoing"],
      ]) {
        expect((await ledger.cli(args)).status).toBe(0);
        expect((await ledger.cli(["list", "round"])).stdout.match(/Round 0/g)).toHaveLength(3);
      }
    });
    const written = Promise.all(writers).finally(() => (isWriting = false));
    for (let more = true; more; more = isWriting) {
      const { data, notices } = await list(box, ledger.dir);
      expect({ ids: data.map(({ session }) => session.id).sort(), notices }).toEqual({ ids, notices: [] });
    }
    await written;
  });
});

describe("a write in a plain clone", () => {
  it("has found the misfiled records before it gets the lock", async () => {
    const { box, ledger } = await committed(record(B, "Second"));
    ledger.write("notes.json", record(A, "Misfiled"));
    ledger.commitAll();
    box.git("clone", "-q", ledger.dir, "clone");
    const clone = box.ledger("clone");
    const writing = await withLedger(box, clone.dir, async (opened) =>
      withWriteLock(await opened.repository(), async () => {
        const waiting = clone.cli(["record", A, "--observe", "Seen", "--json"]);
        await until(() => clone.has(`${FOLDER}/misfiled`));
        return { waiting };
      }),
    );
    expect(JSON.parse((await writing.waiting).stdout).data).toMatchObject({
      created: false,
      record: { title: "Misfiled" },
    });
  });
});

describe("list", () => {
  it("takes for --repo whatever its REPO column shows", async () => {
    const { box, ledger } = await committed(
      record(A, "Only a project", { project: "Garden" }),
      record(B, "In a repository", { repo: "acme/garden" }),
      record(C, "Elsewhere", { repo: "acme/app", project: "garden" }),
    );
    expect(await titles(box, ledger.dir, { repo: ["garden"] })).toEqual([
      "Only a project",
      "In a repository",
    ]);
  });

  it("finds earlier proposals and the recap's quotes", async () => {
    const { box, ledger } = await committed(
      record(A, "Proposed", {
        earlier_proposals: [{ recommendation: "Shard the walrus", answer: { text: "No" } }],
      }),
      record(B, "Recapped", {
        recap: { prompts: [{ quote: "Feed the\nnarwhal" }], tasks: [{ quote: "Comb the yak" }] },
      }),
    );
    expect(await titles(box, ledger.dir, { words: ["walrus"] })).toEqual(["Proposed"]);
    expect(await titles(box, ledger.dir, { words: ["narwhal"] })).toEqual(["Recapped"]);
    expect(await titles(box, ledger.dir, { words: ["yak"] })).toEqual(["Recapped"]);
  });

  it("counts the most words among the sessions that pass the filters", async () => {
    const { box, ledger } = await committed(
      record(A, "Red fox", { team: "a" }),
      record(B, "Red hen", { team: "b" }),
    );
    expect(await list(box, ledger.dir, { words: ["red", "fox"], team: ["b"] })).toMatchObject({
      data: [{ session: { id: B } }],
      notices: ["No session has every word. These lack 1."],
    });
  });

  it("finds an issue by its URL on a forge that is not the ledger's", async () => {
    const url = "https://git.example.test/acme/app/issues/7";
    const { box, ledger } = await committed(record(A, "Linked", { mission: `See ${url}` }), record(B, "Not"));
    expect(await titles(box, ledger.dir, { ref: [url] })).toEqual(["Linked"]);
    expect(await titles(box, ledger.dir, { ref: ["acme/app#7"] })).toEqual([]);
  });

  it("is not misled by a value that spells another filter's", async () => {
    const { box, ledger } = await committed(
      record(A, "Odd", { team: 'x"\tstatus="held"\u0000' }),
      record(B, "Next"),
    );
    expect(await titles(box, ledger.dir, { status: ["held"] })).toEqual([]);
    expect(await titles(box, ledger.dir)).toEqual(["Odd", "Next"]);
  });
});
