import { rmSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { describeWith, FOUND } from "../support/needs.js";
import { clones, sandbox, until, uuid } from "../support/sandbox.js";

const [A, B] = [1, 2].map(uuid);
const LOCK = "reftable/tables.list.lock";
const reftable = () => ({
  PATH: `${dirname(FOUND.newestGit)}:${process.env.PATH}`,
  GIT_DEFAULT_REF_FORMAT: "reftable",
});
const leaveLock = (path) => utimesSync(path, 1, 1);

describeWith(["newestGit"], "a ledger that keeps its refs in a reftable", () => {
  it("clears a stale lock before a write and before a fetch", async () => {
    const { remote, ledgers } = await clones(2, reftable());
    const [a, b] = ledgers;
    for (const one of ledgers) leaveLock(one.write(`.git/${LOCK}`, ""));
    await a.record(A);
    await a.sync();
    expect((await b.sync()).data.received).toBe(1);
    expect(remote.stored(A)).toEqual(b.stored(A));
    expect(ledgers.map((one) => one.git("rev-parse", "--show-ref-format"))).toEqual(["reftable", "reftable"]);
  });

  it("waits for a lock that a live git holds", async () => {
    const box = sandbox(reftable());
    const ledger = box.ledger();
    await ledger.must(["init"]);
    box.write("calls", "");
    box.script("bin/git", `echo "$*" >> ${box.at("calls")}; exec ${FOUND.newestGit} "$@"`);
    const lock = ledger.write(`.git/${LOCK}`, "");
    const beat = setInterval(() => utimesSync(lock, new Date(), new Date()), 100);
    const writing = ledger.cli(["record", A], { env: { PATH: box.at("bin") } });
    const hasTriedAgain = () => box.read("calls").match(/update-ref/g)?.length > 1;
    await until(hasTriedAgain).finally(() => clearInterval(beat));
    // This throws if the writer has taken the lock away.
    rmSync(lock);
    expect(await writing).toMatchObject({ status: 0 });
  });

  it("refuses to write in the middle of a cherry-pick, which leaves no file there", async () => {
    const ledger = sandbox(reftable()).ledger();
    await ledger.must(["init"]);
    for (const text of ["one", "two"]) {
      ledger.write("notes.txt", text);
      ledger.commitAll();
    }
    expect(() => ledger.git("cherry-pick", "HEAD~")).toThrow("cherry-pick");
    expect((await ledger.run(["record", A])).error.message).toContain("A cherry-pick is in progress");
  });
});

describeWith(["newestGit"], "a stale lock on the remote", () => {
  it.each([
    ["reftable", LOCK],
    ["files", "refs/heads/main.lock"],
  ])("is named, and no other machine is blamed (%s)", async (format, lock) => {
    const { remote, ledgers } = await clones(1, { ...reftable(), GIT_DEFAULT_REF_FORMAT: format });
    await ledgers[0].record(A);
    leaveLock(remote.write(lock, ""));
    // The pauses between tries are drawn at random. This makes them short.
    const { random } = Math;
    const short = vi.spyOn(Math, "random").mockImplementation(() => random() / 1000);
    onTestFinished(() => short.mockRestore());
    const { message, hint } = (await ledgers[0].run(["sync"])).error;
    expect(message).toContain("A lock on the branches stays taken");
    expect(message + hint).toContain(lock);
    rmSync(remote.at(lock));
    expect((await ledgers[0].sync()).data.pushed).toBe(1);
  });
});

it("names the cause when the ledger needs a newer git", async () => {
  const ledger = sandbox().ledger();
  await ledger.record(A);
  ledger.git("config", "core.repositoryFormatVersion", "1");
  ledger.git("config", "extensions.fromTheFuture", "true");
  expect((await ledger.run(["record", B])).error.message).toMatch(/This git is too old .*fromthefuture/);
});

it.each([
  ["is empty", false],
  ["has a commit", true],
])(
  "a SHA-256 remote that %s is named as the cause, and another remote takes the records",
  async (_, hasCommit) => {
    const box = sandbox();
    box.git("init", "-q", "--object-format=sha256", "-b", "other", "sha256");
    const remote = box.folder("sha256");
    if (hasCommit) remote.git("commit", "-q", "--allow-empty", "-m", "first");
    const ledger = box.ledger();
    await ledger.record(A);
    await ledger.run(["init", "--remote", remote.dir]);
    expect((await ledger.run(["sync"])).error).toMatchObject({
      code: "remote",
      message: expect.stringContaining("The remote is a SHA-256 repository"),
      hint: expect.stringContaining("--object-format=sha1"),
    });
    const plain = box.remote();
    await ledger.must(["init", "--remote", plain.dir]);
    await ledger.sync();
    expect(plain.stored(A).session_id).toBe(A);
  },
);
