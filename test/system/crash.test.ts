import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statfsSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cacheCodeOf } from "../support/code-cache.js";
import { killingAt, killingAtWrite } from "../support/kills.js";
import { describeWith } from "../support/needs.js";
import { clones, pathOf, refLocks, sandbox, uuid } from "../support/sandbox.js";

const [x, y] = [uuid(1), uuid(2)];

/**
 * Repeats `attempt` with the kill one git call later each time, until the command outlives it, and then likewise
 * one change to the disk later. Gives the number of kills of each kind.
 */
async function atEveryStep(box, attempt) {
  const kills = { afterGit: 0, inProcess: 0 };
  let round = 0;
  await cacheCodeOf(box, ["record", x], ["close", x, "--force"], ["sync"]);
  for (const [kind, killing] of Object.entries({ afterGit: killingAt, inProcess: killingAtWrite })) {
    while (await attempt(++round, killing(box, kills[kind] + 1))) kills[kind]++;
  }
  return kills;
}

describe("after kill -9 at any step, the next command works", () => {
  it("of a first write", async () => {
    const box = sandbox();
    const kills = await atEveryStep(box, async (n, killing) => {
      const ledger = box.ledger(`ledger-${n}`);
      const { signal } = await ledger.cli(["record", x], killing);
      await ledger.record(y);
      expect([ledger.status(), ledger.subjects().at(-1), ledger.has("sessledger.json")]).toEqual([
        "",
        "init ledger",
        true,
      ]);
      return signal;
    });
    expect(kills.afterGit).toBeGreaterThanOrEqual(14);
    expect(kills.inProcess).toBeGreaterThanOrEqual(28);
  });

  it("of a write that renames a record with a hand edit in it", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    const kills = await atEveryStep(box, async (n, killing) => {
      await ledger.record(uuid(n), {}, ["--ongoing"]);
      ledger.edit(pathOf(uuid(n), "ONGOING-"), { mission: "mine" });
      const { signal } = await ledger.cli(["close", uuid(n), "--force"], killing);
      await ledger.must(["close", uuid(n), "--force"]);
      expect([ledger.status(), ledger.stored(uuid(n))]).toMatchObject([
        ` M ${pathOf(uuid(n))}`,
        { mission: "mine", status: "complete" },
      ]);
      ledger.commitAll();
      return signal;
    });
    expect(kills.afterGit).toBeGreaterThanOrEqual(5);
    expect(kills.inProcess).toBeGreaterThanOrEqual(15);
    expect(ledger.git("fsck", "--no-dangling")).toBe("");
  });

  it("of a sync", async () => {
    const {
      box,
      remote,
      ledgers: [a, b],
    } = await clones(2);
    const kills = await atEveryStep(box, async (n, killing) => {
      await a.must(["record", x, "--observe", `${n} on a`]);
      await b.must(["record", x, "--observe", `${n} on b`]);
      await b.sync();
      const { signal } = await a.cli(["sync"], killing);
      await a.sync();
      expect([a.status(), remote.stored(x).observations.length, remote.subjects().length]).toEqual([
        "",
        2 * n,
        2 * n + 1,
      ]);
      return signal;
    });
    expect(kills.afterGit).toBeGreaterThanOrEqual(14);
    expect(kills.inProcess).toBeGreaterThanOrEqual(18);
  });
});

it("one of 20 writers is killed holding the lock, and every acknowledged write has its commit", async () => {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  await cacheCodeOf(box, ["record", x]);
  const killing = killingAt(box, 1, "*update-ref*");
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, n) => ledger.cli(["record", uuid(n)], n === 0 ? killing : {})),
  );
  await ledger.record(uuid(20));
  expect(replies.map(({ status }) => status)).toEqual([null, ...Array(19).fill(0)]);
  expect([ledger.subjects().length, ledger.status()]).toEqual([22, ""]);
});

it("git cannot commit a record away between a crash and the next command", async () => {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  await ledger.cli(["record", x], killingAt(box, 1, "*update-ref*"));
  expect(() => ledger.git("commit", "-m", "mine")).toThrow("index.lock");
  await ledger.must(["show", x]);
  expect(ledger.status()).toBe("");
});

it("clears the locks that a killed git left", async () => {
  const {
    remote,
    ledgers: [a],
  } = await clones(1);
  for (const lock of ["index.lock", ...refLocks("HEAD", "refs/heads/main", "refs/remotes/origin/main")]) {
    utimesSync(a.write(`.git/${lock}`, ""), 1, 1);
  }
  await a.record(x);
  await a.sync();
  expect([remote.stored(x).session_id, a.status()]).toEqual([x, ""]);
});

it("packs the repository once loose objects pile up", async () => {
  const ledger = sandbox().ledger();
  for (let n = 0; n < 3000; n++) ledger.write(`notes/${n}`, `note ${n}`);
  await ledger.must(["init"]);
  ledger.commitAll();
  await ledger.record(x);
  expect([readdirSync(ledger.at(".git/objects/pack")).length > 0, ledger.git("count-objects")]).toEqual([
    true,
    expect.stringMatching(/^0 objects/),
  ]);
});

describeWith(["namespace"], "a full disk", () => {
  it("fails a write cleanly however little room is left, and the next one works", async () => {
    const box = sandbox();
    const disk = box.folder("disk");
    disk.write("mount-point", "");
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=6m", "tmpfs", disk.dir]);
    try {
      const ledger = box.ledger("disk/ledger");
      await ledger.record(x);
      const statuses = new Set();
      for (let pages = 0; pages < 24; pages++) {
        ledger.edit(pathOf(x), { mission: `by hand ${pages} ${"m".repeat(9000)}` });
        const { bavail, bsize } = statfsSync(disk.dir);
        disk.write("filler", Buffer.alloc((bavail - pages) * bsize));
        const { status } = await ledger.run(["record", x, "--observe", `note ${pages}`]);
        statuses.add(status);
        rmSync(disk.at("filler"));
        await ledger.record(uuid(100 + pages));
        expect([ledger.status(), ledger.stored(x).mission.length > 9000]).toEqual([` M ${pathOf(x)}`, true]);
        expect(status !== 0 || ledger.git("show", `HEAD:${pathOf(x)}`).includes(`note ${pages}`)).toBe(true);
      }
      expect([statuses, ledger.git("fsck", "--no-dangling")]).toEqual([new Set([6, 0]), ""]);
    } finally {
      execFileSync("umount", ["--lazy", disk.dir]);
    }
  });
});
