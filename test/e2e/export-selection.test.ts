import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MACHINE_CACHES as CACHES } from "../support/caches.js";
import { pathOf, sandbox, uuid } from "../support/sandbox.js";

const CONFIG = "home/.config/sessledger/config.json";

function setUp() {
  const box = sandbox();
  const ledger = box.ledger();
  mkdirSync(box.at("vault"));
  ["app", "billing"].forEach((project, at) =>
    ledger.write(pathOf(uuid(at + 1)), {
      session_id: uuid(at + 1),
      status: "complete",
      date: `2020-03-0${at + 1}`,
      title: `Work on ${project}`,
      project,
      next_steps: [`Ship ${project}`],
      harvest: { items: [{ shape: "correction", note: project, quote: "no" }] },
    }),
  );
  const everything = (path) =>
    statSync(box.at(path)).isFile()
      ? box.read(path)
      : readdirSync(box.at(path))
          .map((name) => `${name}\n${everything(`${path}/${name}`)}`)
          .join("");
  return { box, ledger, everything };
}

describe("list's filters", () => {
  it.each([
    ["markdown", "logs", ["--project", "app"]],
    ["obsidian", "vault", ["--until", "2020-03-01"]],
    ["harvest", "harvest.jsonl", ["--project", "app"]],
    ["html", "site", ["--project", "app"]],
  ])("keep other sessions out of export %s", async (kind, destination, filters) => {
    const { ledger, everything } = setUp();
    await ledger.must(["export", kind, destination, ...filters]);
    expect(everything(destination)).toContain(uuid(1));
    expect(everything(destination)).not.toMatch(new RegExp(`billing|${uuid(2)}`));
  });

  it("take the current folder's project under --here", async () => {
    const { box, ledger } = setUp();
    box.git("init", "-q", "billing");
    await ledger.must(["export", "markdown", "docs", "--here"], { cwd: box.at("billing") });
    expect(readdirSync(box.at("billing/docs")).sort()).toEqual([
      "2020-03-02_work-on-billing_handoff.md",
      "2020-03-02_work-on-billing_session.md",
      "INDEX.md",
    ]);
  });

  it("say so when nothing passes, and leave what the folder has", async () => {
    const { ledger, everything } = setUp();
    await ledger.must(["export", "markdown", "logs"]);
    const before = everything("logs");
    const noticesOf = async (...flags) =>
      (await ledger.must(["export", "markdown", "logs", ...flags])).notices;
    expect(await noticesOf("--project", "ap")).toEqual([
      expect.stringMatching(/^No session matches.*fewer filters/),
    ]);
    expect(await noticesOf("--project", "app", "--session", uuid(2))).toEqual([
      expect.stringMatching(/^No session that was named/),
    ]);
    expect(everything("logs")).toBe(before);
  });
});

it("logs go to the config's folder when none is named", async () => {
  const { box, ledger } = setUp();
  expect(await ledger.run(["export", "markdown"])).toMatchObject({
    status: 2,
    error: { hint: expect.stringContaining("markdown.folder") },
  });
  box.write(CONFIG, { markdown: { folder: "logs" } });
  expect((await ledger.must(["export", "markdown"])).data.dir).toBe(box.at("home/logs"));
});

describe("the cache", () => {
  const NOTE = "vault/Session — 2020-03-01 Work on app.md";

  it("holds no record text, is not written by a dry run, and may be damaged or deleted", async () => {
    const { box, ledger, everything } = setUp();
    const run = (...flags) => ledger.must(["export", "obsidian", "vault", ...flags]);
    await run("--dry-run");
    expect(box.has(CACHES)).toBe(false);
    await run();
    expect(everything(CACHES)).toContain(uuid(1));
    expect(everything(CACHES)).not.toMatch(/billing|Ship/);
    const [name] = readdirSync(box.at(CACHES));
    box.write(`${CACHES}/${name}`, box.read(`${CACHES}/${name}`).slice(0, -9));
    expect((await run()).data).toMatchObject({ updated: [], unchanged: 4 });
    rmSync(box.at(CACHES), { recursive: true });
    expect((await run()).data).toMatchObject({ updated: [], unchanged: 4 });
  });

  it("gives a harvest back the lines that were cut or changed, and heeds a new name to hide", async () => {
    const { box, ledger, everything } = setUp();
    const run = () => ledger.must(["export", "harvest", "harvest.jsonl"]);
    await run();
    const whole = box.read("harvest.jsonl");
    expect((await run()).data).toMatchObject({ sessions: 2, moments: 2, unchanged: 1 });
    box.write("harvest.jsonl", whole.replace(/.*\n/, "").replace('"no"', '"yes"'));
    await run();
    expect(box.read("harvest.jsonl")).toBe(whole);
    expect(everything(CACHES)).not.toContain("billing");
    box.write(CONFIG, { harvest: { names: ["billing"] } });
    await run();
    expect(box.read("harvest.jsonl")).toBe(whole.replace("billing", "[name]"));
  });

  it("hides no change: to a record of the same size and time, a setting, a masked word or a note", async () => {
    const { box, ledger } = setUp();
    const run = () => ledger.must(["export", "obsidian", "vault"]);
    const path = pathOf(uuid(1));
    utimesSync(ledger.at(path), 1000, 1000);
    await run();
    const first = box.read(NOTE);
    ledger.write(path, ledger.read(path).replace("Ship app", "Call Zed"));
    utimesSync(ledger.at(path), 1000, 1000);
    await run();
    expect(box.read(NOTE)).toContain("Call Zed");
    box.write(NOTE, first);
    await run();
    expect(box.read(NOTE)).toContain("Call Zed");
    const obsidian = { links_section: "## See" };
    box.write(CONFIG, { obsidian });
    await run();
    expect(box.read(NOTE)).toContain("## See");
    box.write(CONFIG, { obsidian, mask: ["Call Zed"] });
    await run();
    expect(box.read(NOTE)).not.toContain("Zed");
  });
});
