import { chmodSync, readdirSync, rmSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { pageWriter } from "../../src/app/export/write-pages.ts";
import { hostOf } from "../../src/io/base/host.ts";
import { madeUpToken, PROJECT, pathOf, sandbox, uuid } from "../support/sandbox.js";

function holding(...records) {
  const box = sandbox();
  const ledger = box.ledger();
  records.forEach((fields, n) =>
    ledger.write(pathOf(uuid(n)), { session_id: uuid(n), status: "complete", date: "2026-03-02", ...fields }),
  );
  return { box, ledger };
}

describe("export markdown", () => {
  const title = "Почини `make` $(x) 🚀";

  it("writes a log and a handoff each, and keeps the index complete", async () => {
    const { box, ledger } = holding({ title }, { title });
    const run = (...flags) => ledger.must(["export", "markdown", "logs", ...flags]);
    await run("--dry-run");
    expect([box.has("logs"), box.has("home/.local")]).toEqual([false, false]);
    await run("--session", uuid(0));
    const { data } = await run("--session", uuid(1));
    const names = ["", "-2"].flatMap((nth) =>
      ["handoff", "session"].map((kind) => `2026-03-02_почини-make-x-🚀${nth}_${kind}.md`),
    );
    expect(readdirSync(box.at("logs")).sort()).toEqual([...names, "INDEX.md"].sort());
    expect(data.sessions).toEqual([{ session_id: uuid(1), handoff: names[2], log: names[3] }]);
    const times = () => readdirSync(box.at("logs")).map((name) => statSync(box.at(`logs/${name}`)).mtimeMs);
    const before = times();
    await run();
    expect(times()).toEqual(before);
    ledger.write(pathOf(uuid(0)), "{");
    expect((await run()).notices).toEqual([expect.stringContaining(pathOf(uuid(0)))]);
    for (const name of names) expect(box.read("logs/INDEX.md")).toContain(`](${name})`);
  });

  it("overwrites no file of the user's, and keeps what they add to its own", async () => {
    const { box, ledger } = holding({ title: "A", work_completed: ["Began it"] });
    const theirs = ["logs/INDEX.md", "logs/2026-03-02_a_handoff.md"];
    for (const path of theirs) box.write(path, "Mine");
    const { data } = await ledger.must(["export", "markdown", "logs"]);
    expect(data.created).toEqual(["2026-03-02_a-2_session.md", "2026-03-02_a-2_handoff.md", "INDEX-2.md"]);
    const log = `logs/${data.created[0]}`;
    box.write(log, box.read(log).replace("## Attempts\n", "## Attempts\nMine\n"));
    ledger.edit(pathOf(uuid(0)), { title: "B", work_completed: ["Did it"] });
    expect((await ledger.must(["export", "markdown", "logs"])).data.updated).toEqual(data.created);
    expect(box.read(log)).toContain("## Attempts\nMine\n\n- Did it\n");
    expect(theirs.map(box.read)).toEqual(["Mine", "Mine"]);
  });

  it("needs a folder", async () => {
    const { box, ledger } = holding({ title: "A" });
    for (const args of [[], [box.write("file", "Mine")]]) {
      expect(await ledger.run(["export", "markdown", ...args])).toMatchObject({ status: 2 });
    }
  });
});

describe("export harvest", () => {
  it("prints the same lines that it writes, without homes, names or secrets", async () => {
    const { box, ledger } = holding({}, {});
    const words = '`a` $(b) "в" 🚀\n\t\u001b\u007f\u0085\u2028';
    const quote = `${words} ${box.env.HOME}/x /Users/dev/y Acme`;
    ledger.edit(pathOf(uuid(0)), { harvest: { mined: true, items: [{ quote, note: madeUpToken() }] } });
    box.write("home/.config/sessledger/config.json", { harvest: { names: ["acme"] } });
    const { stdout } = await ledger.cli(["export", "harvest"]);
    expect(JSON.parse(stdout)).toMatchObject({ mined: true, quote: `${words} ~/x ~/y [name]` });
    expect(stdout).not.toContain(madeUpToken());
    expect((await ledger.must(["export", "harvest", "out/h.jsonl"])).data).toMatchObject({ moments: 1 });
    expect(box.read("out/h.jsonl")).toBe(stdout);
    expect((await ledger.must(["export", "harvest", "out/h.jsonl"])).data.unchanged).toBe(1);
    expect((await ledger.must(["export", "harvest", "--session", uuid(1)])).data.items).toEqual([]);
  });

  it("replaces only its own file", async () => {
    const { box, ledger } = holding({ harvest: { items: ["One"] } });
    await ledger.must(["export", "harvest", "h.jsonl"]);
    ledger.edit(pathOf(uuid(0)), { harvest: { items: ["One", "Two"] } });
    expect((await ledger.must(["export", "harvest", "h.jsonl"])).data.updated).toEqual(["h.jsonl"]);
    const rated = box.read("h.jsonl").replace('"Two"', '"Two","rating":5');
    box.write("h.jsonl", rated);
    const { status, error } = await ledger.run(["export", "harvest", "h.jsonl"]);
    expect([status, box.read("h.jsonl")]).toEqual([4, rated]);
    expect(error.message).toContain("h.jsonl:2:");
  });
});

it("a file that was changed, made or deleted since it was read is left so", () => {
  const folder = sandbox().folder("pages");
  for (const name of ["changed", "made", "deleted", "same"]) folder.write(`${name}.md`, name);
  rmSync(folder.at("deleted.md"));
  chmodSync(folder.at("same.md"), 0o600);
  const writer = pageWriter(hostOf(process, PROJECT, false), folder.dir, false);
  for (const [name, before] of [["changed", "older"], ["made"], ["deleted", "deleted"], ["same", "same"]]) {
    writer.write({ path: `${name}.md`, before, after: "new" });
  }
  expect(writer.report.skipped.map(({ path }) => path)).toEqual(["changed.md", "made.md", "deleted.md"]);
  expect(readdirSync(folder.dir).sort().map(folder.read)).toEqual(["changed", "made", "new"]);
  expect(statSync(folder.at("same.md")).mode & 0o777).toBe(0o600);
});
