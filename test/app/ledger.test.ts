import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { syncNow } from "../../src/app/ledger/sync/sync-now.ts";
import { closeSession } from "../../src/app/record/close-session.ts";
import { importSessions } from "../../src/app/record/import/import-sessions.ts";
import { recordSession } from "../../src/app/record/record-session.ts";
import { runSetup } from "../../src/app/setup/run-setup.ts";
import { runWrap } from "../../src/app/wrap/run-wrap.ts";
import { setPrivateWords } from "../../src/core/text/secrets/private-words.ts";
import { hostFor } from "../support/in-process.js";
import { pathOf, sandbox, uuid } from "../support/sandbox.js";

const [A, B] = [uuid(1), uuid(2)];

/** An open ledger, its folder, and the processes that it would have started. */
function opened(options = {}) {
  const box = sandbox({ SESSLEDGER_SYNC: "" });
  const folder = box.ledger();
  const started = [];
  const host = { ...hostFor({ cwd: box.root, env: box.env }), startDetached: (args) => started.push(args) };
  const ledger = openLedger(host, { root: folder.dir, ...options });
  onTestFinished(() => ledger.close());
  const record = (session, from = {}) => recordSession(ledger, { session, from });
  const addRemote = () => {
    const remote = box.remote();
    folder.git("remote", "add", "origin", remote.dir);
    return remote;
  };
  return { box, folder, ledger, started, record, addRemote };
}

describe("a ledger that stays open", () => {
  it("sees a remote that is added", async () => {
    const { folder, ledger, started, record, addRemote } = opened();
    await record(A);
    await expect(syncNow(ledger, {})).rejects.toThrow("has no remote");
    expect(started).toEqual([]);

    const remote = addRemote();
    await record(B, { title: "Second" });
    expect(started).toEqual([["background", "deliver", "--ledger", folder.dir]]);
    await syncNow(ledger, {});
    expect(remote.stored(B).title).toBe("Second");
  });

  it("sees a policy that is edited", async () => {
    const { folder, record } = opened();
    expect((await record(A)).data.path).toBe(pathOf(A));
    folder.edit("sessledger.json", { layout: "flat" });
    expect((await record(B)).data.path).toBe(`${B}.json`);
  });

  it("sees the user's git name, also in a file that is new or included", async () => {
    const { box, folder, record } = opened();
    const authorOf = async (title) => (await record(A, { title }), folder.git("log", "-1", "--format=%an"));
    await record(A);
    box.write("home/names", "[user]\nname = First\n");
    box.write("home/.gitconfig", "[include]\npath = names\n");
    expect(await authorOf("one")).toBe("First");
    box.write("home/names", "[user]\nname = Another\n");
    expect(await authorOf("two")).toBe("Another");
  });

  it("sees private words that are added", async () => {
    const { box, record } = opened();
    onTestFinished(() => setPrivateWords([]));
    expect((await record(A, { title: "For Zorblax" })).data.record.title).toBe("For Zorblax");
    box.write("home/.config/sessledger/config.json", { mask: ["Zorblax"] });
    expect((await record(B, { title: "For Zorblax" })).data.record.title).toMatch(/^For \[masked/);
  });

  it("goes on in a fresh clone that has taken the folder's place", async () => {
    const { box, folder, ledger, record, addRemote } = opened();
    await record(A, { title: "Kept" });
    const remote = addRemote();
    await syncNow(ledger, {});
    rmSync(folder.dir, { recursive: true });
    box.git("clone", "-q", remote.dir, folder.dir);
    await record(A, { mission: "Added" });
    expect(folder.stored(A)).toMatchObject({ title: "Kept", mission: "Added" });
  });

  it("takes writes that come together, from its first on", async () => {
    const { folder, record } = opened();
    const ids = [1, 2, 3, 4].map(uuid);
    await Promise.all(ids.map((id) => record(id)));
    expect(ids.map((id) => folder.stored(id).session_id)).toEqual(ids);
    expect(folder.status()).toBe("");
  });

  it("ends its git processes when it is closed", async () => {
    const { folder, ledger, record } = opened();
    const gits = () =>
      execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" })
        .split("\n")
        .filter((line) => line.includes(`--git-dir=${folder.dir}`));
    await record(A);
    await record(B);
    expect(gits()).toEqual([expect.stringContaining("cat-file")]);
    await ledger.close();
    expect(gits()).toEqual([]);
  });
});

describe("delivery", () => {
  it.each(["manual", "offline"])("starts nothing when it is %s", async (delivery) => {
    const { started, record, addRemote } = opened({ delivery });
    await record(A);
    addRemote();
    await record(B);
    expect(started).toEqual([]);
  });

  it("starts nothing for a dry run, and one deliverer for a whole import", async () => {
    const { box, ledger, started, record, addRemote } = opened();
    await record(A);
    addRemote();
    await closeSession(ledger, { session: A, dryRun: true });
    expect(started).toHaveLength(0);
    // More than one batch of commits.
    for (let n = 10; n < 35; n++) {
      box.write(`old/${uuid(n)}.json`, { session_id: uuid(n), status: "complete" });
    }
    const { data } = await importSessions(ledger, { kind: "inventory", paths: ["old"] });
    expect(data.created).toBe(25);
    expect(started).toHaveLength(1);
  });
});

describe("a request", () => {
  it.each([
    [{ session: A, observ: "Typo" }, /Unrecognized key: "observ"/],
    [{ session: A, ongoing: "yes" }, /^ongoing: .*expected boolean/],
    [{ session: A, observe: " " }, /^observe: It is empty/],
    [{ session: A, assumeRepo: "app" }, /^assumeRepo: Write owner\/repo/],
    [null, /^The request: .*expected object/],
  ])("such as %j is refused, and nothing is written", async (request, message) => {
    const { box, ledger } = opened();
    await expect(recordSession(ledger, request)).rejects.toMatchObject({
      code: "usage",
      message: expect.stringMatching(message),
    });
    expect(box.has("ledger")).toBe(false);
  });
});

describe("a gate holds for any front end", () => {
  it("wraps only with an approval", async () => {
    const { box, folder, ledger } = opened();
    const actions = [{ type: "memory", path: "AGENTS.md", append: "- Tests need the mock server." }];
    const request = { session: A, from: { title: "Done", actions } };
    expect(await runWrap(ledger, request)).toMatchObject({ applied: false, error: { code: "not-applied" } });
    expect(box.has("ledger")).toBe(false);
    expect(await runWrap(ledger, request, { ask: async () => "all" })).toMatchObject({ applied: true });
    expect(folder.stored(A).status).toBe("complete");
  });

  it("sets a machine up only with an approval", async () => {
    const { box, ledger } = opened();
    const person = { foldersToExclude: async () => [], approves: async () => false };
    expect((await runSetup(ledger, { timer: "none" })).error?.code).toBe("not-applied");
    await expect(runSetup(ledger, { timer: "none" }, person)).rejects.toThrow("Cancelled");
    expect(box.has("home/.local/state/sessledger/baseline.json")).toBe(false);
  });
});
