import { cpSync, readFileSync, rmSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { cacheCodeOf } from "../support/code-cache.js";
import { killingAt, killingAtWrite } from "../support/kills.js";
import { machine } from "../support/machine.js";
import { asAgent, backupsIn, converse, filesIn, placesOf, SAID } from "../support/private-session.js";
import { clones, pathOf, sandbox, uuid } from "../support/sandbox.js";

const [x, y, z] = [uuid(1), uuid(2), uuid(3)];
const ACCEPT = ["sync", "--rewritten", "accept"];

/** Two clones in step, with a session that said too much, and a bystander. */
async function leaked() {
  const { box, remote, ledgers } = await clones(2);
  const [a, b] = ledgers;
  converse(box, x);
  await a.must(["record", x, "--did", "Rotated the key"]);
  await a.record(y, { title: "A bystander" });
  for (const clone of ledgers) await clone.sync();
  const found = (words = SAID) => {
    remote.git("gc", "--quiet", "--prune=now");
    return placesOf(words, [remote, a, b], [box.at("home/.local/state")]);
  };
  return { box, remote, a, b, found };
}

const stateOf = (place) => place.git("for-each-ref") + place.git("ls-tree", "-r", "main");

describe("purge", () => {
  it("shows its plan first, and refuses an unknown or ambiguous session before any", async () => {
    const { box, remote, a } = await leaked();
    const before = [a, remote].map(stateOf);
    const data = {
      session_id: x,
      applied: false,
      record_stays: true,
      versions: 1,
      commits: 2,
      branches: ["main"],
    };
    expect(await a.run(["purge", x])).toMatchObject({
      status: 4,
      data,
      error: { hint: expect.stringContaining("--yes") },
    });
    expect(await a.run(["purge", x, "--yes", "--dry-run"])).toMatchObject({ status: 0, data });
    expect((await box.command(["purge", x, "--ledger", a.dir])).stdout).toContain("Out of its reach");
    expect([a, remote].map(stateOf)).toEqual(before);
    expect(await a.run(["purge", uuid(9), "--yes"])).toMatchObject({ status: 3, data: null });
    await a.record(x.replace(/1$/, "f"));
    await a.must(["remove", x]);
    expect(await a.run(["purge", x.slice(0, 8), "--yes"])).toMatchObject({ error: { code: "ambiguous" } });
  });

  it("keeps out a password that was edited out, also when the session goes on and ends", async () => {
    const { box, remote, a, b, found } = await leaked();
    await a.must(["record", x, "--next", `Change ${SAID} on staging`]);
    for (const clone of [a, b]) await clone.sync();
    await a.must(["record", x, "--next", `Tell nobody of ${SAID}`]);
    a.write(pathOf(x), a.read(pathOf(x)).replaceAll(SAID, "the password"));
    expect(await a.run(["purge", x, "--yes"])).toMatchObject({ status: 4 });
    a.commitAll();
    await b.must(["record", ".", "--did", "Went on"], asAgent(x));
    await a.must(["purge", x, "--yes"]);
    expect((await b.run(["sync"])).error).toMatchObject({
      message: expect.stringContaining(`to purge ${x}`),
      hint: expect.stringContaining("--rewritten accept"),
    });
    await b.must(ACCEPT);
    expect((await b.must(["sweep"])).data.recorded).toMatchObject([{ status: "unreviewed" }]);
    for (const clone of [b, a]) await clone.sync();
    expect(found()).toEqual([]);
    expect(remote.stored(x)).toMatchObject({
      work_completed: [{ title: "Rotated the key" }, { title: "Went on" }],
      next_steps: [{ title: "Change the password on staging" }, { title: "Tell nobody of the password" }],
    });
    expect(remote.stored(x).conflicts).toBeUndefined();
    expect(box.read("home/.local/state/sessledger/terminal_bindings.jsonl")).toContain(
      '"--permission-mode","plan"',
    );
  });

  it("takes a removed session out of every clone's caches, which only their owner can read", async () => {
    const { box, remote, a, b, found } = await leaked();
    for (const clone of [a, b]) expect((await clone.must(["list", SAID])).data).toHaveLength(1);
    const caches = filesIn(a.at(".git/sessledger"));
    expect(caches.filter((path) => readFileSync(path).includes(SAID))).not.toEqual([]);
    const open = caches.filter((path) => statSync(path).mode & 0o077);
    // The one exception is the fixed text of a lock.
    expect(open).toEqual([a.at(".git/sessledger/index-lock-text")]);
    const handover = { input: JSON.stringify({ title: `About ${SAID}` }) };
    await a.must(["wrap", x, "--from", "-", "--harvest-only"], handover);
    await a.must(["wrap", x, "--from", "-", "--approve", "all"], handover);
    await a.run(["watch", x, "--seat", "one", "--timeout", "0"]);
    box.write("home/.local/state/sessledger/backups/earlier/ONGOING-build.json", a.stored(x));
    const other = box.write(`home/.local/state/sessledger/backups/earlier/${y}.json`, a.stored(y));
    const subjects = remote.subjects();

    await a.must(["remove", x]);
    expect((await a.must(["purge", x.slice(0, 8), "--yes"])).data).toMatchObject({ record_stays: false });
    await b.must(ACCEPT);
    expect(found()).toEqual([]);
    expect(remote.subjects()).toEqual([`purge ${x}`, ...subjects]);
    expect(readFileSync(other, "utf8")).toContain("A bystander");
    expect((await b.must(["sweep"])).data.recorded).toEqual([]);
    // Brought back, it has no words, or the purged ones would be pushed again.
    await b.must(["record", x]);
    await b.sync();
    expect(found()).toEqual([]);
  });

  it("blanks the session's pane in a snapshot, and no other", async () => {
    const { box, ledger, showing } = machine();
    await ledger.record(x);
    await showing("one", `Logged in with ${SAID}\nclaude --resume ${x}`);
    await showing("two", "Other work");
    await ledger.must(["snapshot"]);
    const state = [box.at("home/.local/state")];
    expect(placesOf(SAID, [], state)).toHaveLength(1);
    await ledger.must(["purge", x, "--yes"]);
    expect(placesOf(SAID, [], state)).toEqual([]);
    expect(placesOf("Other work", [], state)).toHaveLength(1);
  });

  it("keeps each clone's unpushed records, edits and closings, and every review", async () => {
    const { remote, a, b, found } = await leaked();
    const review = async (id, notes, ...flags) =>
      (await b.must(["close", id, "--pr", "--notes", notes, ...flags])).data.review.branch;
    const declined = await review(uuid(4), "Turned down");
    remote.git("update-ref", "-d", `refs/heads/${declined}`);
    const pushed = await review(y, "In review");
    const unpushed = await review(uuid(5), "Offline", "--no-sync");
    await b.record(z, { title: "Not pushed yet" });
    await b.must(["record", x, "--next", "Written meanwhile"]);
    b.edit(pathOf(z), { mission: "Half typed" });
    await a.record(uuid(6), { title: "Waits here" });
    await a.must(["remove", x]);

    expect((await a.must(["purge", x, "--yes"])).data.branches).toEqual(["main", pushed]);
    const backups = backupsIn((await b.must(ACCEPT)).notices);
    await a.sync();
    expect(found()).toEqual([]);
    expect(found("Written meanwhile")).toEqual(backups);
    expect(backups).toHaveLength(1);
    expect(remote.stored(z).title).toBe("Not pushed yet");
    expect(remote.stored(uuid(6)).title).toBe("Waits here");
    expect(b.stored(z).mission).toBe("Half typed");
    expect(b.git("show", `refs/sessledger/ended/${declined}:${pathOf(uuid(4))}`)).toContain("Turned down");
    expect(remote.git("diff", "--name-only", `main...${pushed}`)).toBe(pathOf(y));
    expect(remote.git("diff", "--name-only", `main...${unpushed}`)).toBe(pathOf(uuid(5)));
    expect(remote.stored(uuid(5), unpushed).metadata.notes).toBe("Offline");
  });

  it("cleans a review branch that was pushed on the old history afterwards", async () => {
    const { remote, a, b, found } = await leaked();
    const { branch } = (await b.must(["close", y, "--pr", "--no-sync"])).data.review;
    await a.must(["purge", x, "--yes"]);
    b.git("push", "-q", "origin", branch);
    await b.must(ACCEPT);
    expect(found()).toEqual([]);
    expect(remote.stored(y, branch).status).toBe("complete");
  });

  it("waits for the session's own review, and sets aside one that it could not see", async () => {
    const { a, b, found } = await leaked();
    await b.must(["close", x, "--pr", "--no-sync", "--notes", "My closing"]);
    expect((await b.run(["purge", x, "--yes"])).error.message).toContain("in review");
    await a.must(["purge", x, "--yes"]);
    const backups = backupsIn((await b.must(ACCEPT)).notices);
    expect(backups).toHaveLength(1);
    expect(found("My closing")).toEqual(backups);
    expect(found()).toEqual([]);
  });

  it("changes nothing when the remote refuses, and says which rule to lift", async () => {
    const { box, remote, a } = await leaked();
    await a.must(["list", SAID]);
    remote.git("config", "receive.denyNonFastForwards", "true");
    const look = () => [...[a, remote].map(stateOf), ...placesOf(SAID, [a], [box.at("home/.local/state")])];
    const before = look();
    expect(await a.run(["purge", x, "--yes"])).toMatchObject({
      status: 6,
      error: { hint: expect.stringContaining("receive.denyNonFastForwards") },
    });
    expect(look()).toEqual(before);
    a.git("remote", "set-url", "origin", box.at("down"));
    expect((await a.run(["purge", x, "--yes"])).error.message).toContain("cannot be reached");
    expect(look()).toEqual(before);
  });

  it("loses no record that is pushed while it works", async () => {
    const { remote, a, b, found } = await leaked();
    await b.record(z, { title: "Just in time" });
    a.script(
      ".git/hooks/pre-push",
      `rm "$0"; env -u GIT_DIR -u GIT_WORK_TREE git -C ${b.dir} push -q origin main`,
    );
    await a.must(["purge", x, "--yes"]);
    expect(remote.stored(z).title).toBe("Just in time");
    await b.must(ACCEPT);
    expect(found()).toEqual([]);
  });

  it("is not undone by a restore, or by a plain merge of the old history", async () => {
    const { box, remote, a, b } = await leaked();
    await a.must(["record", x, "--next", `Change ${SAID}`]);
    for (const clone of [a, b]) await clone.sync();
    box.git("clone", "-q", remote.dir, "third");
    const c = box.ledger("third");
    await c.sync();
    await a.must(["remove", x]);
    await a.must(["purge", x, "--yes"]);
    await b.must(["sync", "--rewritten", "restore"]);
    c.git("pull", "-q", "--no-rebase", "--no-edit");
    await c.must(ACCEPT);
    remote.git("gc", "--quiet", "--prune=now");
    expect(placesOf(SAID, [remote, a, b, c])).toEqual([]);
  });

  it("names the user's own branches, tags and stashes, and a fork, and leaves them", async () => {
    const { a } = await leaked();
    await a.record(z, { derived_from: x });
    await a.sync();
    a.git("branch", "mine");
    a.git("tag", "-a", "-m", "Kept", "v1");
    for (const mission of ["One", "Two"]) {
      a.edit(pathOf(y), { mission });
      a.git("stash", "-q");
    }
    const { data, notices } = await a.must(["purge", x, "--yes"]);
    const holders = ["refs/heads/mine", "refs/tags/v1", "stash@{0}", "stash@{1}"];
    expect(data.out_of_reach.slice(0, 5).map((line) => line.split(",")[0])).toEqual([...holders, pathOf(z)]);
    expect(notices.map((line) => line.split(" ")[0])).toEqual(holders);
    expect(a.git("show", `stash@{1}:${pathOf(y)}`)).toContain("One");
    a.git("branch", "-D", "mine");
    a.git("tag", "-d", "v1");
    a.git("stash", "clear");
    const head = a.git("rev-parse", "HEAD");
    expect((await a.must(["purge", x, "--yes"])).data).toMatchObject({ commits: 0, branches: [] });
    expect(a.git("rev-parse", "HEAD")).toBe(head);
    expect(placesOf(SAID, [a])).toEqual([]);
  });

  it("finds the record under any name and across merges, in a ledger with no remote", async () => {
    const ledger = sandbox().ledger();
    await ledger.must(["init"]);
    const put = (path, session_id, title) => {
      ledger.write(path, { session_id, status: "in_progress", title });
      ledger.commitAll(`Écrit ${path}`);
    };
    put("ONGOING-build.json", x, SAID);
    ledger.git("switch", "-q", "-c", "side");
    put("my copy é.json", x, `${SAID} too`);
    ledger.git("switch", "-q", "main");
    put("ONGOING-build.json", y, "The next in that pane");
    ledger.git("merge", "-q", "--no-edit", "side");
    ledger.git("branch", "-D", "side");
    await ledger.must(["remove", x]);
    const log = () => ledger.git("log", "--topo-order", "--format=%an %at %ct %s").split("\n");
    const before = log();
    await ledger.must(["purge", x, "--yes"]);
    expect(placesOf(SAID, [ledger])).toEqual([]);
    expect(log().slice(1)).toEqual(before);
    expect(ledger.git("log", "-p", "--", "ONGOING-build.json")).toContain("The next in that pane");
    expect(ledger.status()).toBe("");
    ledger.git("fsck", "--strict");
  });

  it("is refused in a shallow clone, which can still follow one", async () => {
    const { box, remote, a } = await leaked();
    box.git("clone", "-q", "--depth=1", `file://${remote.dir}`, "shallow");
    const shallow = box.ledger("shallow");
    expect((await shallow.run(["purge", x, "--yes"])).error.hint).toContain("--unshallow");
    await shallow.record(z);
    await a.must(["purge", x, "--yes"]);
    await shallow.must(ACCEPT);
    expect(placesOf(SAID, [shallow])).toEqual([]);
    expect(remote.stored(z).session_id).toBe(z);
  });

  it("can be repeated after a kill at any step", { timeout: 900_000 }, async () => {
    const { box, remote, a } = await leaked();
    const { branch } = (await a.must(["close", y, "--pr"])).data.review;
    await a.record(z, { title: "Not pushed yet" });
    await a.must(["list", SAID]);
    await cacheCodeOf(box, ["record", y], ["purge", y, "--yes"]);
    const places = [remote.dir, a.dir, box.at("home/.local/state")];
    const copy = (from, to) => {
      rmSync(to, { recursive: true, force: true });
      cpSync(from, to, { recursive: true });
    };
    for (const place of places) copy(place, `${place}.before`);
    const changing = ["fetch", "push", "fast-import", "update-ref", "update-index", "checkout-index", "gc"];
    const ways = {
      afterGit: (n) => killingAt(box, n, changing.map((verb) => `*" ${verb} "*`).join("|")),
      inProcess: (n) => killingAtWrite(box, n),
    };
    const kills = { afterGit: 0, inProcess: 0 };
    for (const [way, killing] of Object.entries(ways)) {
      for (; ; kills[way]++) {
        for (const place of places) copy(`${place}.before`, place);
        if (!(await a.cli(["purge", x, "--yes"], killing(kills[way] + 1))).signal) break;
        await a.must(["purge", x, "--yes"]);
        remote.git("gc", "--quiet", "--prune=now");
        expect({
          ...kills,
          found: placesOf(SAID, [remote, a], places.slice(2)),
          status: a.status(),
          purges: remote.subjects().filter((subject) => subject.startsWith("purge")).length,
          written: remote.stored(x).work_completed,
          unpushed: remote.stored(z).title,
          review: remote.git("diff", "--name-only", `main...${branch}`),
        }).toEqual({
          ...kills,
          found: [],
          status: "",
          purges: 1,
          written: [{ title: "Rotated the key" }],
          unpushed: "Not pushed yet",
          review: pathOf(y),
        });
      }
    }
    expect(kills.afterGit).toBeGreaterThanOrEqual(12);
    expect(kills.inProcess).toBeGreaterThanOrEqual(30);
  });
});
