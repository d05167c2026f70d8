import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { describeWith } from "../support/needs.js";
import { clones, madeUpToken, pathOf, uuid } from "../support/sandbox.js";

const [x, y] = [uuid(1), uuid(2)];
const whats = ({ observations = [] }) => observations.map(({ what }) => what);

/** Two clones that both have the record x. */
async function sharing(flags = []) {
  const {
    box,
    remote,
    ledgers: [a, b],
  } = await clones(2);
  await a.record(x, { title: "first" }, flags);
  await a.sync();
  await b.sync();
  const observeOnB = async (text) => [await b.must(["record", x, "--observe", text]), await b.sync()];
  return { box, remote, a, b, observeOnB };
}

describe("uncommitted work", () => {
  it("stays as it is, staged or not, while records are written and delivered", async () => {
    const { remote, a, observeOnB } = await sharing();
    a.write("staged.txt", "1");
    a.git("add", "staged.txt");
    a.write("README.md", "edited");
    a.write("untracked.txt", "1");
    const before = a.status();
    await observeOnB("theirs");
    await a.record(y);
    await a.sync();
    expect([a.status(), remote.stored(y).session_id, whats(a.stored(x))]).toEqual([before, y, ["theirs"]]);
    a.git("commit", "-q", "-m", "mine");
    expect(a.git("show", "--format=", "--name-only")).toBe("staged.txt");
  });

  it("in the record itself is carried over a write and a sync, and is never committed", async () => {
    const { remote, a, observeOnB } = await sharing();
    a.edit(pathOf(x), { mission: "staged" });
    a.git("add", "-A");
    a.edit(pathOf(x), { outcome: "unstaged" });
    await observeOnB("theirs");
    await a.must(["record", x, "--observe", "ours"]);
    await a.sync();
    const staged = JSON.parse(a.git("show", `:${pathOf(x)}`));
    expect(
      [remote.stored(x), staged, a.stored(x)].map((one) => [one.mission, one.outcome, whats(one).length]),
    ).toEqual([
      [undefined, undefined, 2],
      ["staged", undefined, 2],
      ["staged", "unstaged", 2],
    ]);
  });

  it("follows an ONGOING record that another machine closes", async () => {
    const { a, b } = await sharing(["--ongoing"]);
    a.edit(pathOf(x, "ONGOING-"), { mission: "mine" });
    await b.must(["close", x, "--force"]);
    await b.sync();
    await a.sync();
    expect([a.stored(x), a.status()]).toMatchObject([
      { status: "complete", mission: "mine" },
      ` M ${pathOf(x)}`,
    ]);
  });

  it("that is half typed stays in place, and undoes nothing once it is finished", async () => {
    const { remote, a, observeOnB } = await sharing();
    const original = a.stored(x);
    a.write(pathOf(x), '{"mission": "half');
    await observeOnB("theirs");
    await a.must(["record", x, "--observe", "ours"]);
    expect((await a.sync()).notices[0]).toContain("hand edit");
    await a.sync();
    expect(a.read(pathOf(x))).toBe('{"mission": "half');
    a.write(pathOf(x), { ...original, mission: "whole" });
    a.commitAll();
    await a.sync();
    expect([remote.stored(x).mission, whats(remote.stored(x)), a.status()]).toEqual([
      "whole",
      ["theirs", "ours"],
      "",
    ]);
  });
});

describe("a commit made by hand", () => {
  it("is delivered with its message and author", async () => {
    const { remote, a, observeOnB } = await sharing();
    a.edit(pathOf(x), { title: "by hand" });
    a.write("notes/été.md", "notes");
    a.commitAll("Reword a title");
    await observeOnB("theirs");
    await a.sync();
    expect([remote.git("log", "-1", "--format=%an: %s"), remote.git("show", "main:notes/été.md")]).toEqual([
      "By Hand: Reword a title",
      "notes",
    ]);
    expect([remote.stored(x).title, whats(remote.stored(x))]).toEqual(["by hand", ["theirs"]]);
  });

  it.each([
    ["a later commit", []],
    ["an amend", ["--amend"]],
  ])("that is invalid is held back, blocks nothing, and never leaves once %s mends it", async (_, flags) => {
    const { remote, a, observeOnB } = await sharing();
    a.edit(pathOf(x), { mission: madeUpToken() });
    a.write(pathOf(uuid(3)), { session_id: uuid(3), status: "held" });
    a.commitAll();
    await a.record(y);
    await observeOnB("theirs");
    expect(await a.run(["sync"])).toMatchObject({
      status: 1,
      data: { held: [pathOf(x)] },
      findings: [{ rule: "secret" }],
    });
    expect([remote.stored(y).session_id, remote.stored(uuid(3)).status, a.stored(x).mission]).toEqual([
      y,
      "held",
      madeUpToken(),
    ]);
    const head = a.git("rev-parse", "HEAD");
    expect([(await a.run(["sync"])).status, a.git("rev-parse", "HEAD"), a.status()]).toEqual([1, head, ""]);

    a.edit(pathOf(x), { mission: "mended" });
    a.git("commit", "-q", "-a", "-m", "mend", ...flags);
    await a.sync();
    expect([remote.stored(x).mission, whats(remote.stored(x)), a.git("rev-parse", "HEAD")]).toEqual([
      "mended",
      ["theirs"],
      remote.git("rev-parse", "main"),
    ]);
    expect(remote.everyObject()).not.toContain("aB3daB3d");
  });

  it("that adds an orphan or breaks the policy is held back too", async () => {
    const { remote, a } = await sharing();
    a.write("sessions/pending.json", { session_id: "[PENDING]", status: "held" });
    a.edit("sessledger.json", { layout: "deep" });
    a.commitAll();
    expect((await a.run(["sync"])).findings.map(({ rule }) => rule)).toEqual(["orphan", "settings"]);
    expect(remote.subjects()).toHaveLength(2);
  });

  it("removes a record only with a Removes trailer", async () => {
    const { remote, a } = await sharing();
    a.git("rm", "-q", pathOf(x));
    a.git("commit", "-q", "-m", "tidy");
    expect((await a.run(["sync"])).findings).toMatchObject([{ rule: "record-removed" }]);
    expect((await a.run(["check"])).status).toBe(1);
    a.git("commit", "-q", "--amend", "-m", `tidy\n\nRemoves: ${x}`);
    await a.must(["check"]);
    await a.sync();
    expect(remote.git("ls-tree", "main", "sessions")).toBe("");
  });

  it("that merges keeps the user's resolution", async () => {
    const { remote, a, b } = await sharing();
    await b.record(x, { title: "theirs" });
    await b.sync();
    await a.record(x, { title: "ours" });
    expect(() => a.git("pull", "--no-rebase")).toThrow("pull");
    a.write(pathOf(x), { ...b.stored(x), title: "both" });
    a.commitAll("merge");
    await a.record(y);
    await a.sync();
    expect([remote.stored(x), remote.stored(y).session_id]).toEqual([{ ...b.stored(x), title: "both" }, y]);
  });

  it("that clashes in another file keeps both versions, and no marker", async () => {
    const { remote, a, b } = await sharing();
    for (const [clone, text] of [
      [b, "theirs"],
      [a, "ours"],
    ]) {
      clone.write("README.md", text);
      clone.commitAll();
      await clone.sync();
    }
    const aside = remote
      .git("ls-tree", "--name-only", "main")
      .split("\n")
      .find((name) => name.endsWith(".conflict"));
    expect([a.read("README.md"), a.read(aside), a.status()]).toEqual(["theirs", "ours", ""]);
  });

  it("that breaks a record on the remote holds back only the writes to that record, until it is mended", async () => {
    const { remote, a, b } = await sharing();
    const original = b.stored(x);
    const pushByHand = (content) => [
      b.git("pull", "-q"),
      b.write(pathOf(x), content),
      b.commitAll(),
      b.git("push", "-q"),
    ];
    pushByHand("{ broken");
    await a.must(["record", x, "--observe", "ours"]);
    await a.record(y);
    expect((await a.run(["sync"])).findings[0].message).toContain("remote's copy");
    expect(remote.stored(y).session_id).toBe(y);
    pushByHand({ ...original, mission: "mended" });
    await a.sync();
    expect([remote.stored(x).mission, whats(remote.stored(x))]).toEqual(["mended", ["ours"]]);
  });
});

it("a detached head and a rebase in progress each say what is safe and what to do", async () => {
  const { a } = await sharing();
  const both = async () => [await a.run(["record", y]), await a.run(["sync"])];
  a.git("switch", "-q", "--detach");
  for (const reply of await both()) {
    expect(reply).toMatchObject({
      status: 6,
      error: {
        message: expect.stringMatching(/detached.*safe/),
        hint: expect.stringContaining("git switch"),
      },
    });
  }
  a.git("switch", "-q", "main");
  expect(() => a.git("rebase", "--exec", "false", "HEAD~")).toThrow("rebase");
  for (const reply of await both()) {
    expect(reply).toMatchObject({
      status: 6,
      error: { message: expect.stringMatching(/rebase.*safe/), hint: expect.stringContaining("--abort") },
    });
  }
});

describeWith(["ssh"], "commit.gpgsign", () => {
  it("signs written and replayed commits, and commits nothing unsigned", async () => {
    const { box, remote, a, observeOnB } = await sharing();
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", box.at("key")]);
    const signers = box.write("signers", `* ${box.read("key.pub")}`);
    for (const [key, value] of Object.entries({
      "commit.gpgsign": "true",
      "gpg.format": "ssh",
      "user.signingkey": box.at("absent"),
    })) {
      a.git("config", key, value);
    }
    expect(await a.run(["record", y])).toMatchObject({
      status: 6,
      error: { message: expect.stringContaining("signing failed") },
    });
    a.git("config", "user.signingkey", box.at("key"));
    await a.record(y);
    await observeOnB("theirs");
    await a.sync();
    expect(remote.git("-c", `gpg.ssh.allowedSignersFile=${signers}`, "log", "-1", "--format=%G? %s")).toBe(
      `G record ${y}`,
    );
  });
});
