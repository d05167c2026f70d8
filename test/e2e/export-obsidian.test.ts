import { mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { pathOf, sandbox, uuid } from "../support/sandbox.js";

const HUB = "MOC — Sessions.md";
const HANDOFF = "Meta — Session Handoff.md";
const ARCHIVE = "Meta — Session Handoff Archive.md";
const NOTE = "Session — 2020-03-02 Uploads.md";
const CONFIG = "home/.config/sessledger/config.json";
const MNEMO = "home/.mnemo/config.json";

function setUp(...records) {
  const box = sandbox();
  const [ledger, vault] = [box.ledger(), box.folder("vault")];
  mkdirSync(vault.dir);
  const store = (n, fields) =>
    ledger.write(pathOf(uuid(n)), {
      session_id: uuid(n),
      status: "held",
      date: "2020-03-02",
      title: "Uploads",
      ...fields,
    });
  records.forEach((fields, at) => store(at + 1, fields));
  const files = () => readdirSync(vault.dir, { recursive: true, encoding: "utf8" }).sort();
  return {
    box,
    ledger,
    vault,
    store,
    files,
    run: (...flags) => ledger.run(["export", "obsidian", vault.dir, ...flags]),
    edit: (path, from, to) => vault.write(path, vault.read(path).replace(from, to)),
    times: () => [".", ...files()].map((path) => `${path} ${statSync(vault.at(path)).mtimeMs}`),
  };
}

describe("notes", () => {
  it.each(["A.md", `Archive/${NOTE}`, NOTE.replace(".md", " 1.md"), `Copy of ${NOTE}`])(
    "are updated, and their copy %s is not",
    async (copy) => {
      const { vault, store, run } = setUp({ next_steps: ["Old step"] });
      await run();
      const before = vault.read(NOTE);
      vault.write(copy, before);
      store(1, { next_steps: ["New step"] });
      expect((await run()).notices).toContain(`${copy} is a copy of ${NOTE}, and is not updated.`);
      expect([vault.read(NOTE), vault.read(copy)]).toEqual([expect.stringContaining("New step"), before]);
    },
  );

  it("are written for sessions with meaning, and a second export changes nothing", async () => {
    const odd = { title: 'Почини `x` $(touch y) "v1.2" #3 🚀', next_steps: ["a"] };
    const { ledger, vault, run, files, times } = setUp(
      {},
      { title: "UPLOADS" },
      { title_source: "prompt" },
      odd,
    );
    ledger.write("sessions/broken.json", "{");
    const planned = await run("--dry-run");
    expect(files()).toEqual([]);
    const { data, notices } = await run();
    expect(data).toEqual(planned.data);
    expect(notices).toEqual([expect.stringContaining("sessions/broken.json")]);
    const names = [
      NOTE,
      "Session — 2020-03-02 UPLOADS (2).md",
      "Session — 2020-03-02 Почини 'x' $(touch y) 'v1 2' 3 🚀.md",
    ];
    expect(files()).toEqual([HUB, HANDOFF, ...names].sort());
    for (const name of names) expect(vault.read(HUB)).toContain(`[[${name.slice(0, -3)}]]`);
    expect(vault.read(NOTE)).toContain("[[Session — 2020-03-02 UPLOADS (2)]]");
    const before = times();
    expect((await run()).data).toMatchObject({ created: [], updated: [], unchanged: 5, orphans: [] });
    expect(times()).toEqual(before);
  });

  it("are written on request for facts alone, and the same day's note links back", async () => {
    const { vault, run, files } = setUp(
      {},
      { title: "Facts", title_source: "prompt" },
      { title: "Never asked for" },
    );
    await run("--session", uuid(1));
    expect((await run("--session", "00000002")).data.created).toEqual(["Session — 2020-03-02 Facts.md"]);
    expect(vault.read(NOTE)).toContain("[[Session — 2020-03-02 Facts]]");
    expect(files()).toHaveLength(4);
    expect(await run("--session", uuid(9))).toMatchObject({ status: 3 });
  });

  it("are followed through a move and a new title, and keep the user's text", async () => {
    const { vault, store, run, edit, files } = setUp({ work_completed: ["One"] });
    await run();
    edit(NOTE, "- One\n", "- One\nMine\n");
    mkdirSync(vault.at("Work"));
    renameSync(vault.at(NOTE), vault.at("Work/Renamed.md"));
    renameSync(vault.at(HUB), vault.at("Work/Map.md"));
    store(1, { title: "Downloads", work_completed: ["One", "Two"] });
    await run();
    expect(files()).toEqual([HANDOFF, "Work", "Work/Map.md", "Work/Renamed.md"]);
    expect(vault.read("Work/Renamed.md")).toMatch(/# Downloads\n[^]*- One\nMine\n- Two\n[^]*\[\[Map\]\]/);
    expect(vault.read("Work/Map.md").match(/\[\[.*\]\]/g)).toEqual(["[[Renamed]]"]);
  });

  it("leave the user's own note alone, add to their hub, and report orphans", async () => {
    const { ledger, vault, run } = setUp({}, { title: "Removed" });
    const mine = `---\nsession_id: ${uuid(1)}\n---\nMine\n`;
    vault.write(NOTE.toLowerCase(), mine);
    vault.write(`Maps/${HUB}`, "# My map\n\n- [[Session — 2020-03-02 Removed|the other one]]");
    await run();
    rmSync(ledger.at(pathOf(uuid(2))));
    expect((await run()).data.orphans).toEqual([
      { path: "Session — 2020-03-02 Removed.md", reason: "no-record" },
      { path: NOTE.toLowerCase(), reason: "unlinked" },
    ]);
    expect(vault.read(NOTE.toLowerCase())).toBe(mine);
    expect(vault.read(`Maps/${HUB}`)).toMatch(
      /^# My map\n\n.*other one\]\]\n\n## Sessions\n\n- \[\[Session — 2020-03-02 Uploads \(2\)\]\]\n\n<!--/,
    );
  });

  it("are written once by two exports at a time", async () => {
    const { run, files } = setUp(...Array.from({ length: 40 }, () => ({ next_steps: ["a"] })));
    const replies = await Promise.all([run(), run()]);
    expect(new Set(replies.map(({ status, data }) => `${status} ${data.created.length}`))).toEqual(
      new Set(["0 0", "0 42"]),
    );
    expect(files()).toHaveLength(42);
  });

  it("never go through a link, nor into a file that is not UTF-8", async () => {
    const { box, vault, run } = setUp({ next_steps: ["a"] });
    symlinkSync(box.write("outside/hub.md", "Outside"), vault.at(HUB));
    vault.write(HANDOFF, Buffer.from("caf\xE9", "latin1"));
    const { status, data } = await run();
    expect([status, data.created, data.skipped.map(({ path }) => path)]).toEqual([4, [NOTE], [HUB, HANDOFF]]);
    expect(statSync(vault.at(HANDOFF)).size).toBe(4);
    rmSync(vault.at(NOTE));
    symlinkSync(box.at("outside"), vault.at("Out"));
    box.write(CONFIG, { obsidian: { folder: "Out/Sessions" } });
    expect(await run()).toMatchObject({
      status: 2,
      error: { message: expect.stringContaining("symbolic link") },
    });
    expect([readdirSync(box.at("outside")), box.read("outside/hub.md")]).toEqual([["hub.md"], "Outside"]);
  });
});

describe("the handoff note", () => {
  const boxes = (text) => text.match(/\[.\] \w+/g);

  it("gains each step once, whatever the user does with it", async () => {
    const steps = ["Ticked", "Deleted", "Moved", "Finished"];
    const { vault, store, run, edit } = setUp({ next_steps: steps });
    await run();
    vault.write("Today.md", vault.read(HANDOFF).match(/.*Moved.*/)[0]);
    edit(HANDOFF, /.*(?:Deleted|Moved).*\n/g, "");
    edit(HANDOFF, "[ ] Ticked", "[x] Ticked at last");
    edit(HANDOFF, /\n/g, "\r\n");
    store(1, {
      next_steps: [
        { title: "Ticked", owner: "ops" },
        "Deleted",
        "Moved",
        { title: "Finished", done: true },
        "New",
      ],
    });
    await run();
    expect(boxes(vault.read(HANDOFF))).toEqual(["[x] Ticked", "[x] Finished", "[ ] New"]);
    expect(vault.read(HANDOFF)).not.toMatch(/[^\r]\n/);
    expect((await run()).data.updated).toEqual([]);
  });

  it("moves old closed entries to the archive once it is full, and they never return", async () => {
    const today = new Date().toISOString().slice(0, 10);
    const { box, vault, run, edit, times } = setUp(
      { next_steps: ["Closed"] },
      { next_steps: ["Open"] },
      { date: today, next_steps: ["Recent"] },
    );
    await run();
    edit(HANDOFF, /\[ \] (Closed|Recent)/g, "[x] $1");
    expect((await run()).data.archived).toBeNull();
    const byHand = `## 2020-01-01 By hand\n\n- [x] Long ${"слово ".repeat(4000)}\n`;
    const full = `${vault.read(HANDOFF)}\n${byHand}`;
    vault.write(HANDOFF, full);

    mkdirSync(vault.at(ARCHIVE));
    expect([(await run()).status, vault.read(HANDOFF)]).toEqual([4, full]);
    rmSync(vault.at(ARCHIVE), { recursive: true });
    expect((await run("--dry-run")).data.archived).toEqual({ entries: 2, note: ARCHIVE, backup: null });
    const { archived } = (await run()).data;
    expect(box.read(archived.backup.slice(box.root.length))).toBe(full);
    expect(boxes(vault.read(HANDOFF))).toEqual(["[x] Recent", "[ ] Open"]);
    expect(boxes(vault.read(ARCHIVE))).toEqual(["[x] Closed", "[x] Long"]);
    expect(vault.read(ARCHIVE)).toContain(byHand);
    const before = times();
    await run();
    expect(times()).toEqual(before);
  });
});

describe("settings", () => {
  const taxonomy = { log: { prefix: "Лог — ", tag: "лог" }, map: { prefix: "Карта — ", tag: "карта" } };
  const mnemo = {
    vault: "vault",
    taxonomy,
    taxonomy_roles: { session: "log", moc: "map" },
    links_section: "## Связи",
  };

  it("come from mnemo, under sessledger's own, and a vault is found by its name", async () => {
    const { box, ledger, vault, files } = setUp({});
    box.write(MNEMO, { ...mnemo, handoff_note: "Overruled" });
    box.write(CONFIG, { obsidian: { handoff_note: "Meta/Next\u00A0up.md", folder: "Logs", hub: "Всё" } });
    expect(await ledger.run(["export", "obsidian"])).toMatchObject({ status: 2 });
    box.write("home/.config/obsidian/obsidian.json", { vaults: { a1: { path: vault.dir, ts: 1 } } });
    await ledger.must(["export", "obsidian"]);
    const note = "Logs/Лог — 2020-03-02 Uploads.md";
    expect(files()).toEqual(["Logs", "Logs/Карта — Всё.md", note, "Meta", "Meta/Next up.md"]);
    expect(vault.read(note)).toMatch(/tags:\n {2}- лог\n[^]*## Связи\n\n- \[\[Карта — Всё\]\]/);
  });

  it("take a mnemo config from before roles", async () => {
    const { box, run } = setUp({});
    box.write(MNEMO, { taxonomy: { session: taxonomy.log, moc: taxonomy.map } });
    expect((await run()).data.hub).toBe("Карта — Sessions.md");
  });

  it.each([
    [MNEMO, { ...mnemo, taxonomy_roles: { session: "diary", moc: "map" } }, "taxonomy_roles.session"],
    [MNEMO, { ...mnemo, taxonomy_roles: { session: "log" } }, "taxonomy_roles.moc"],
    [MNEMO, { taxonomy }, "taxonomy_roles.session"],
    [MNEMO, { ...mnemo, taxonomy: { ...taxonomy, log: { prefix: "../", tag: "a" } } }, "taxonomy.log.prefix"],
    [CONFIG, { obsidian: { handoff_note: "../Out" } }, "obsidian.handoff_note"],
    [MNEMO, { handoff_note: "<b>Next</b>" }, "handoff_note"],
    [CONFIG, { obsidian: { session_prefx: "S " } }, "session_prefx"],
  ])("that are broken are named, and nothing is written (%#)", async (file, config, place) => {
    const { box, run, files } = setUp({});
    box.write(file, config);
    const { status, error } = await run();
    expect([status, files()]).toEqual([2, []]);
    expect(error.message).toMatch(new RegExp(`${file}:\\d+:\\d+: .*${place}`));
  });
});
