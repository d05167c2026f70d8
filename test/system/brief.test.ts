import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLONE_CACHES } from "../support/caches.js";
import { START } from "../support/machine.js";
import { madeUpToken, pathOf, sandbox, until, uuid } from "../support/sandbox.js";
import { hooksOf, isHeld, warmBrief } from "../support/speaking.js";

const [A, B, C, NEW] = [1, 2, 3, 9].map(uuid);

async function twoRepositories() {
  const box = sandbox();
  const [app, lib] = ["app", "lib"].map((name) => {
    const work = box.folder(name);
    work.write("src/index.js", "");
    work.git("init", "-q");
    work.git("remote", "add", "origin", `git@forge.example.test:acme/${name}.git`);
    return work;
  });
  const ledger = box.ledger();
  const elsewhere = { host: "another-machine", status: "complete" };
  await ledger.record(A, {
    ...elsewhere,
    repo: "acme/app",
    cwd: "/srv/app",
    outcome: "Uploads retry",
    next_steps: ["Add jitter"],
  });
  await ledger.record(B, { ...elsewhere, repo: "acme/lib", cwd: "/srv/lib", outcome: "Parser rewritten" });
  await warmBrief(ledger);
  return { box, ledger, app, lib };
}

describe("hook --brief", () => {
  it("gives this repository's brief at each kind of start, as `brief` prints it, and nothing at a prompt", async () => {
    const { ledger, app } = await twoRepositories();
    const printed = (await ledger.cli(["brief", "--cwd", app.at("src")])).stdout;
    expect(printed).toMatch(new RegExp(`${A}[^]*Uploads retry[^]*Open step 1: "Add jitter"`));
    expect(printed).not.toContain("Parser");
    const hooks = hooksOf(ledger, NEW, app.dir);
    for (const source of ["startup", "resume", "clear", "compact"]) {
      expect({ source, told: `${await hooks.start(source)}\n` }).toEqual({ source, told: printed });
    }
    expect(await hooks.prompt()).toBe("");
    expect(await hooks.fire(START, [])).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });

  it("knows what was written, finished and removed since its cache was made", async () => {
    const { ledger, app } = await twoRepositories();
    await ledger.record(C, { repo: "acme/app", next_steps: ["Write the manual"] });
    await ledger.must(["done", A, "1"]);
    const hooks = hooksOf(ledger, NEW, app.dir);
    const told = await hooks.start();
    expect(told).toContain("Write the manual");
    expect(told).not.toContain("Add jitter");
    await ledger.must(["remove", C]);
    expect(await hooks.start()).not.toContain("Write the manual");
  });

  it("makes its cache anew when that is gone or damaged, and owes the brief until then", async () => {
    const { ledger, app } = await twoRepositories();
    const cache = `${CLONE_CACHES}/shortlists`;
    for (const [n, damage] of [() => rmSync(ledger.at(cache)), () => ledger.write(cache, "{")].entries()) {
      damage();
      const hooks = hooksOf(ledger, uuid(20 + n), app.dir);
      const atStart = await hooks.start();
      await until(
        () =>
          ledger.has(cache) &&
          ledger.read(cache).includes("position") &&
          !isHeld(ledger.at(".git/sessledger/shortlists.lock")),
      );
      expect((atStart + (await hooks.prompt())).match(/Uploads retry/g)).toHaveLength(1);
    }
  });

  it("puts the session's own past first after a compaction or a clear", async () => {
    const { ledger, app } = await twoRepositories();
    const hooks = hooksOf(ledger, C, app.dir);
    await hooks.start();
    await ledger.must(["record", C, "--did", "Found the leak", "--next", "Plug it"]);
    expect(await hooks.start("compact")).toMatch(
      /This session, [^]*Found the leak[^]*Plug it[^]*Uploads retry/,
    );
    await hooks.end("clear");
    expect(await hooksOf(ledger, NEW, app.dir).start("clear")).toMatch(
      new RegExp(`Before the clear, ${C}[^]*Found the leak[^]*Uploads retry`),
    );
  });

  it("is empty in an excluded folder, in a repository with no past, and for a subagent", async () => {
    const { box, ledger, app, lib } = await twoRepositories();
    box.write("home/.config/sessledger/config.json", { exclude: [app.dir] });
    expect(await hooksOf(ledger, NEW, app.dir).start()).toBe("");
    expect((await ledger.cli(["brief", "--cwd", app.dir])).stdout).toBe("");
    expect(await hooksOf(ledger, NEW, box.root).start()).toBe("");
    expect(await hooksOf(ledger, NEW, lib.dir).output({ ...START, agent_id: "child" })).toEqual({});
    expect(await hooksOf(ledger, NEW, lib.dir).start()).toContain("Parser rewritten");
  });

  it("masks a secret and a private word that were committed by hand", async () => {
    const { box, ledger, app } = await twoRepositories();
    box.write("home/.config/sessledger/config.json", { mask: ["Nightingale"] });
    ledger.edit(pathOf(A), { outcome: `Nightingale uses ${madeUpToken()}` });
    ledger.commitAll();
    const told = await hooksOf(ledger, NEW, app.dir).start();
    expect(told).toContain("uses [masked github-token]");
    expect(told).not.toContain("Nightingale");
  });

  it("gives no brief under a broken config, and says why", async () => {
    const { box, ledger, app } = await twoRepositories();
    box.write("home/.config/sessledger/config.json", "{");
    const hooks = hooksOf(ledger, NEW, app.dir);
    expect(await hooks.start()).toMatch(/^Nothing is recorded on this machine[^\n]*$/);
    expect(await hooks.prompt()).toBe("");
    expect(await hooks.wake()).toMatchObject({ status: 0, stderr: "" });
  });

  it.each([
    ["no ledger", ({ ledger }) => rmSync(ledger.dir, { recursive: true })],
    ["no repository", ({ ledger }) => rmSync(ledger.at(".git"), { recursive: true })],
    ["a broken record", ({ ledger }) => ledger.write(pathOf(A), "<<<<<<< ours")],
    ["a broken record of its own", ({ ledger }) => ledger.write(pathOf(NEW), "[")],
    ["a broken policy", ({ ledger }) => ledger.write("sessledger.json", "{")],
    [
      "no place for its state",
      ({ box }) => [
        rmSync(box.at("home/.local"), { recursive: true, force: true }),
        box.write("home/.local", ""),
      ],
    ],
    [
      "a git that hangs",
      ({ box }) => {
        box.script("bin/git", "exec sleep 20");
        box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
      },
    ],
  ])("exits 0, with no complaint, given %s", async (_, breakIt) => {
    const rig = await twoRepositories();
    breakIt(rig);
    const hooks = hooksOf(rig.ledger, NEW, rig.app.dir);
    for (const said of [await hooks.start(), await hooks.prompt()]) {
      expect(said).toMatch(/^$|^<sessledger-notes>/);
    }
    expect(await hooks.wake()).toMatchObject({ status: 0, stderr: "" });
  });
});
