import { renameSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { clones, delivererOf, pathOf, until, uuid } from "../support/sandbox.js";

const [x, y] = [uuid(1), uuid(2)];
const recordsOn = (remote) =>
  remote.git("ls-tree", "-r", "--name-only", "main", "sessions").split("\n").filter(Boolean);
const BACKGROUND = { env: { SESSLEDGER_SYNC: "" } };

describe("sync", () => {
  it("takes absence for no deletion", async () => {
    const {
      remote,
      ledgers: [a, b],
    } = await clones(2);
    await b.record(x);
    await a.record(y);
    await a.sync();
    expect((await b.must(["sync", "--dry-run"])).data).toMatchObject({ pushed: 1, received: 1 });
    expect([b.has(pathOf(y)), recordsOn(remote)]).toEqual([false, [pathOf(y)]]);
    expect((await b.sync()).data).toEqual({ pushed: 1, received: 1, held: [], reviews: [] });
    await a.sync();
    for (const clone of [a, b]) {
      expect([clone.has(pathOf(x)), clone.has(pathOf(y)), clone.status()]).toEqual([true, true, ""]);
    }
  });

  it.each([[0], [1]])(
    "joins a closing and a stale, fast machine's observation (machine %i first)",
    async (first) => {
      const { box, remote, ledgers } = await clones(2);
      const [a, b] = ledgers;
      await a.record(x, {}, ["--ongoing"]);
      await a.sync();
      await b.sync();
      await a.must(["close", x, "--force", "--by", "a"]);
      const dayFast = box.write("fast.cjs", "const now = Date.now; Date.now = () => now() + 864e5;");
      await b.must(["record", x, "--observe", "still here"], {
        env: { NODE_OPTIONS: `--require ${dayFast}` },
      });
      for (const clone of [ledgers[first], ledgers[1 - first], ledgers[first]]) await clone.sync();
      expect(recordsOn(remote)).toEqual([pathOf(x)]);
      expect(remote.stored(x)).toMatchObject({
        status: "complete",
        do_not_close: false,
        metadata: { closed_by: "a" },
        observations: [{ what: "still here" }],
      });
      for (const clone of ledgers) expect([clone.stored(x), clone.status()]).toEqual([remote.stored(x), ""]);
    },
  );

  it("keeps a value that lost, shows it in check, and settles it", async () => {
    const {
      remote,
      ledgers: [a, b],
    } = await clones(2);
    await a.record(x, { title: "from a", mission: "a" });
    await b.record(x, { title: "from b", mission: "b" });
    await a.sync();
    await b.sync();
    expect((await b.must(["check"])).findings.map(({ rule }) => rule)).toEqual(["conflict", "conflict"]);
    expect((await b.must(["settle", x])).data.conflicts).toContainEqual({
      number: 1,
      pointer: "/title",
      kept: "from a",
      lost: "from b",
    });
    await b.must(["settle", x, "/title", "--take"]);
    await b.must(["settle", x, "--keep"]);
    await b.sync();
    expect(remote.stored(x)).toMatchObject({ title: "from b", mission: "a" });
    expect(remote.stored(x)).not.toHaveProperty("conflicts");
  });

  it("keeps apart two sessions that took one file name", async () => {
    const { remote, ledgers } = await clones(2);
    for (const [index, clone] of ledgers.entries()) {
      clone.write("ONGOING-build.json", { session_id: uuid(index + 1), status: "held", do_not_close: true });
      clone.commitAll();
      await clone.sync();
    }
    expect([JSON.parse(remote.git("show", "main:ONGOING-build.json")).session_id, recordsOn(remote)]).toEqual(
      [x, [pathOf(y, "ONGOING-")]],
    );
    expect([(await ledgers[1].must(["check"])).data.records, ledgers[1].status()]).toEqual([2, ""]);
  });

  it("delivers 80 records from 8 clones to a remote that refuses the first 5 pushes", async () => {
    const { remote, ledgers } = await clones(8);
    remote.script(
      "hooks/pre-receive",
      "for n in 1 2 3 4 5; do mkdir refused-$n 2>/dev/null && exit 1; done; exit 0",
    );
    await Promise.all(
      ledgers.map(async (clone, index) => {
        for (let n = 0; n < 10; n++) await clone.record(uuid(index * 10 + n));
        await clone.sync();
      }),
    );
    expect([recordsOn(remote).length, remote.subjects().length, remote.has("refused-5")]).toEqual([
      80,
      81,
      true,
    ]);
  });

  it("adds no second commit when the reply to a push is lost", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    remote.script(
      "hooks/reference-transaction",
      '[ "$1" = committed ] && mkdir lost 2>/dev/null && kill -9 $PPID; exit 0',
    );
    const { data } = await a.record(x, {}, ["--observe", "once"]);
    await a.sync();
    expect([box.has("remote.git/lost"), remote.git("rev-parse", "main"), a.git("rev-parse", "HEAD")]).toEqual(
      [true, data.commit, data.commit],
    );
  });

  it("says what is safe when the branch is protected", async () => {
    const {
      remote,
      ledgers: [a],
    } = await clones(1);
    remote.script("hooks/pre-receive", "echo 'GH006: Protected branch update failed' >&2; exit 1");
    await a.record(x);
    expect(await a.run(["sync"])).toMatchObject({
      status: 6,
      error: { hint: expect.stringMatching(/safe.*bypass/) },
    });
  });

  it.each([
    ["restore", [pathOf(x), pathOf(y)]],
    ["accept", [pathOf(y)]],
  ])("stops at a rewritten remote until told to %s", async (choice, expected) => {
    const {
      remote,
      ledgers: [a],
    } = await clones(1);
    await a.record(x);
    await a.sync();
    remote.git("update-ref", "refs/heads/main", "main~");
    await a.record(y);
    a.git("fetch", "-q");
    for (const _ of [1, 2]) {
      expect(await a.run(["sync"])).toMatchObject({
        status: 6,
        error: { message: expect.stringMatching(/rewritten.*safe/) },
      });
    }
    expect([a.has(pathOf(x)), recordsOn(remote)]).toEqual([true, []]);
    await a.must(["sync", "--rewritten", choice]);
    await a.sync();
    expect(recordsOn(remote)).toEqual(expected);
  });

  it("works in a clone made with plain git, also a shallow one", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    await a.record(x);
    await a.sync();
    box.git("clone", "-q", "--depth=1", `file://${remote.dir}`, "plain");
    await box.ledger("plain").record(y);
    await a.record(uuid(3));
    await a.sync();
    await box.ledger("plain").sync();
    expect(recordsOn(remote)).toHaveLength(3);
  });
});

describe("background delivery", () => {
  it("pushes what has gathered, in one process that then ends", async () => {
    const {
      remote,
      ledgers: [a],
    } = await clones(1);
    remote.script("hooks/post-receive", "echo push >> pushes");
    await Promise.all([1, 2, 3, 4, 5, 6].map((n) => a.record(uuid(n), {}, [], BACKGROUND)));
    await until(() => recordsOn(remote).length === 6 && !delivererOf(a.dir));
    expect(remote.read("pushes").split("\n").length - 1).toBeLessThan(6);
  });

  it("starts no process under --no-sync, nor for a command that only reads", async () => {
    const {
      ledgers: [a],
    } = await clones(1);
    await a.record(x, {}, ["--no-sync"], BACKGROUND);
    await a.must(["check"], BACKGROUND);
    expect(a.has(".git/sessledger/deliverer.lock")).toBe(false);
  });

  it("waits out an outage, and every command says how many wait, since when and why", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    renameSync(remote.dir, box.at("away"));
    expect((await a.record(x, {}, [], BACKGROUND)).notices).toEqual([]);
    a.edit("sessledger.json", { sync: { warn_after_minutes: 0 } });
    await until(async () => (await a.must(["show", x])).stderr.includes("cannot be reached"));
    for (const command of ["check", "audit"]) {
      expect((await a.cli([command])).stderr).toMatch(
        /1 unpushed commit, waiting since \d{4}-.*cannot be reached/,
      );
    }
    renameSync(box.at("away"), remote.dir);
    await until(() => recordsOn(remote).length === 1 && !delivererOf(a.dir));
    expect((await a.must(["show", x])).notices).toEqual([]);
  });

  it("returns from a write while SSH hangs, ends the push at its deadline, and delivers later", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    a.git("remote", "set-url", "origin", `ssh://127.0.0.1${remote.dir}`);
    a.edit("sessledger.json", { sync: { warn_after_minutes: 0 } });
    const ssh = box.script(
      "ssh",
      `[ -e ${box.at("awake")} ] || exec sleep 1000\nfor last; do :; done; exec sh -c "$last"`,
    );
    const env = { GIT_SSH_COMMAND: ssh, GIT_SSH_VARIANT: "ssh" };
    await a.record(x, {}, [], { env: { ...env, ...BACKGROUND.env, SESSLEDGER_TIMEOUT: "1" } });
    await until(async () => /1 unpushed commit.*timed out/.test((await a.must(["show", x])).stderr));
    box.write("awake", "");
    await a.sync({ env });
    expect(recordsOn(remote)).toEqual([pathOf(x)]);
  });
});
