import { readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { PAGE_OPTIONS } from "../../scripts/esbuild-options.js";
import { describeWith, FOUND } from "../support/needs.js";
import { madeUpToken, PROJECT, pathOf, sandbox, start, uuid } from "../support/sandbox.js";

function twoSessions() {
  const box = sandbox();
  const ledger = box.ledger();
  ledger.write(pathOf(uuid(1)), {
    session_id: uuid(1),
    status: "held",
    title: "aardvark",
    held_decisions: ["Ship?"],
  });
  ledger.write(pathOf(uuid(2)), { session_id: uuid(2), status: "complete", title: "zebra" });
  const site = box.folder("site");
  const files = () =>
    readdirSync(site.dir, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(site.at(path)).isFile())
      .sort();
  return {
    box,
    ledger,
    site,
    files,
    everything: () => files().map(site.read).join(""),
    exported: (...flags) => ledger.run(["export", "html", "site", ...flags]),
  };
}

describe("export html", () => {
  it("plans under --dry-run what it then writes, and touches nothing the second time", async () => {
    const { box, ledger, site, files, exported } = twoSessions();
    const { data: planned } = await exported("--dry-run");
    expect(box.has("site")).toBe(false);
    const { data } = await exported();
    expect(planned).toEqual({ ...data, dry_run: true });
    expect(data).toMatchObject({ index: site.at("index.html"), sessions: 2, needs: { question: 1 } });
    expect(data.written.toSorted()).toEqual(files());
    expect(data.written.at(-1)).toBe("index.html");

    const stamps = () => files().map((path) => statSync(site.at(path)).mtimeMs);
    const before = stamps();
    expect((await ledger.cli(["export", "html", "site"])).stdout).toBe(
      `The page is up to date: 2 sessions in ${data.index}\n`,
    );
    expect(stamps()).toEqual(before);
  });

  it("renews the time of a page that is an hour old, though no record has changed", async () => {
    const { site, exported } = twoSessions();
    await exported();
    const earlier = site.read("index.html").replace(/(?<="now":)\d+/, (now) => now - 3_600_000);
    site.write("index.html", earlier);
    expect((await exported()).data.written).toEqual(["index.html"]);
  });

  it("links no question to an issue where the policy turns those off", async () => {
    const { ledger, everything, exported } = twoSessions();
    ledger.git("init", "-q");
    ledger.git("remote", "add", "origin", "git@github.com:acme/ledger.git");
    await exported();
    expect(everything()).toContain("acme/ledger/issues?q=");
    ledger.write("sessledger.json", { questions: { issues: false } });
    await exported();
    expect(everything()).not.toContain("acme/ledger/issues");
  });

  it("leaves no trace of a removed record, and keeps files that are not its own", async () => {
    const { ledger, site, files, everything, exported } = twoSessions();
    await exported();
    const records = files().find((path) => path.includes("records-"));
    site.write("sessledger-data/.sessledger-page-0123456789ab", site.read(records));
    const others = ["CNAME", "sessledger-data/records-0123456789ab.js", "sessledger-data/notes.txt"];
    for (const path of others) site.write(path, "mine");
    rmSync(ledger.at(pathOf(uuid(2))));
    expect((await exported("--dry-run")).data.removed).toContain(records);
    expect(everything()).toContain("zebra");
    await exported();
    expect(everything()).not.toMatch(/zebra|00000002/);
    expect(others.map(site.read)).toEqual(["mine", "mine", "mine"]);
  });

  it.each(["index.html", "sessledger-data"])("writes nothing where %s is someone else's", async (path) => {
    const { site, files, exported } = twoSessions();
    site.write(path, "mine");
    expect(await exported()).toMatchObject({
      status: 2,
      error: { message: expect.stringContaining(site.at(path)) },
    });
    expect([files(), site.read(path)]).toEqual([[path], "mine"]);
  });

  it("refuses no folder, a file, and the places of the ledger's records", async () => {
    const { box, ledger } = twoSessions();
    symlinkSync(ledger.at("sessions"), box.at("link"));
    box.write("file", "text");
    for (const dir of [
      [],
      ["file"],
      ["file/site"],
      ["ledger"],
      ["ledger/sessions/site"],
      ["link/new/site"],
    ]) {
      expect([dir, (await ledger.run(["export", "html", ...dir])).error?.code]).toEqual([dir, "usage"]);
    }
    await ledger.must(["export", "html", "ledger/site"]);
    await ledger.must(["check"]);
  });

  it("names an unreadable file and a second copy, exports the rest and masks secrets", async () => {
    const { ledger, everything, exported } = twoSessions();
    ledger.write(pathOf(uuid(3)), "{");
    ledger.write(`${uuid(1)}.json`, ledger.read(pathOf(uuid(1))));
    ledger.edit(pathOf(uuid(2)), { outcome: madeUpToken() });
    expect(await exported()).toMatchObject({
      status: 0,
      data: { sessions: 2 },
      notices: [expect.stringContaining(pathOf(uuid(3))), expect.stringContaining("the same session")],
    });
    expect(everything()).toContain("[masked");
    expect(everything().toLowerCase()).not.toContain(madeUpToken().slice(4, 20).toLowerCase());
  });

  it("publishes only the sessions that --session names", async () => {
    const { ledger, everything, exported } = twoSessions();
    ledger.edit(pathOf(uuid(2)), { derived_from: uuid(1) });
    await exported();
    expect((await exported("--session", "00000002", "--session", uuid(2))).data.sessions).toBe(1);
    expect(everything()).toContain("zebra");
    expect(everything()).not.toContain("aardvark");
    expect(await exported("--session", uuid(9))).toMatchObject({ status: 3 });
  });
});

it("keeps the harnesses and every library out of the page's script", async () => {
  const { metafile } = await build({
    ...PAGE_OPTIONS,
    entryPoints: ["src/page/main.ts"],
    metafile: true,
    write: false,
  });
  const inside = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  expect(inside).toContain("src/core/reading/query/find.ts");
  expect(inside.filter((path) => /core\/harness|node_modules/.test(path))).toEqual([]);
});

describeWith(["actionlint"], "the manual's publishing workflow", () => {
  it("passes actionlint", async () => {
    const box = sandbox();
    const [, workflow] = /```yaml\n([^`]+)```/.exec(
      readFileSync(join(PROJECT, "docs/reference/exports.md"), "utf8"),
    );
    const linted = await start(FOUND.actionlint, [box.write("page.yml", workflow)], {
      cwd: box.root,
      env: box.env,
    });
    expect(linted).toMatchObject({ status: 0, stdout: "" });
  });
});
