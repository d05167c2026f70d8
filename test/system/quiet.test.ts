import { describe, expect, it } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { attemptWrites } from "../../src/app/ledger/write/write-many.ts";
import { hostFor } from "../support/in-process.js";
import { hasRelease, releaseIn } from "../support/release.js";
import { clones, pathOf, sandbox, seeded, uuid } from "../support/sandbox.js";

const [A, B, C] = [uuid(1), uuid(2), uuid(3)];
const hasTrailer = (place, ref = "main") => /quiet: true/i.test(place.git("log", "-1", "--format=%B", ref));

/** Two clones that both have session A. */
async function pair() {
  const { box, remote, ledgers } = await clones(2);
  const [a, b] = ledgers;
  await a.record(A, { title: "First" });
  await a.sync();
  await b.sync();
  return { box, remote, a, b };
}

describe("the trailer of a quiet commit", () => {
  it("is pushed with the commit that record reported, and never lies on an unpushed loud one", async () => {
    const { remote, a } = await pair();
    await a.record(A, { title: "Second" });
    const { data } = await a.record(B, { title: "Other" });
    await a.sync();
    expect([remote.git("rev-parse", "main"), hasTrailer(remote)]).toEqual([data.commit, true]);

    await a.record(A, { summary: "See acme/app#1" });
    await a.record(B, { title: "Later" });
    expect(hasTrailer(a)).toBe(false);
  });

  it("is not given before the ledger has a remote", async () => {
    const ledger = sandbox().ledger();
    await ledger.record(A, { title: "First" });
    await ledger.record(A, { title: "Second" });
    expect(ledger.git("log", "--format=%B")).not.toContain("Quiet");
  });

  it("is given neither to a removal nor to the write that brings the record back", async () => {
    const { remote, a, b } = await pair();
    await b.record(A, { summary: "Written meanwhile" });
    await a.must(["remove", A]);
    await a.sync();
    const removal = hasTrailer(remote);
    await a.record(A, { title: "Back" });
    const written = hasTrailer(b);
    await b.sync();
    expect({ removal, named: hasTrailer(a), written, replayed: hasTrailer(remote) }).toEqual({
      removal: false,
      named: false,
      written: true,
      replayed: false,
    });
  });

  it("is lost, also by the commits above, when a merge makes the commit drop a reference", async () => {
    const { remote, a, b } = await pair();
    await a.record(A, { title: "For acme/app#1", summary: "See acme/app#1" });
    await a.sync();
    await b.sync();
    await a.record(A, { title: "Plain" });
    await b.record(A, { summary: "Plain" });
    await b.record(B, { title: "Other" });
    await a.sync();
    const before = [hasTrailer(remote), hasTrailer(b)];
    await b.sync();
    expect([before, hasTrailer(remote, "main~"), hasTrailer(remote)]).toEqual([[true, true], false, false]);
  });

  it("is taken from a commit that was amended by hand, and from a merge made by hand", async () => {
    const { remote, a, b } = await pair();
    await a.record(A, { title: "Second" });
    a.edit("sessledger.json", { owners: ["owner"] });
    a.git("commit", "-qa", "--amend", "--no-edit");
    await a.sync();
    const amended = hasTrailer(remote);
    await b.record(B, { title: "Other" });
    b.git("pull", "-q", "--no-rebase", "--no-edit");
    await b.sync();
    expect([amended, hasTrailer(remote), remote.stored(B).title]).toEqual([false, false, "Other"]);
  });

  it("is taken from a commit that is held back", async () => {
    const { remote, a } = await pair();
    await a.record(B, { title: "Other" });
    await a.record(A, { title: "Second" });
    a.edit(pathOf(A), { status: "finished" });
    a.git("commit", "-qa", "--amend", "--no-edit");
    const { data } = await a.run(["sync"]);
    expect([data.held, hasTrailer(remote), hasTrailer(a)]).toEqual([[pathOf(A)], true, false]);
  });

  it("ends at the first loud write of a batch", async () => {
    const { box, a } = await pair();
    const ledger = openLedger(hostFor({ cwd: box.root, env: box.env }), { root: a.dir });
    const writes = [B, C, uuid(4)].map((id) => ({
      id,
      verb: "import",
      edit: () => ({
        record: {
          session_id: id,
          status: "unreviewed",
          date: "2026-01-05",
          summary: "See acme/app#1",
          metadata: { imported: id !== C },
        },
        notices: [],
      }),
    }));
    await attemptWrites(ledger, writes).finally(() => ledger.close());
    expect([a.subjects().slice(0, 3), ["main~2", "main~", "main"].map((ref) => hasTrailer(a, ref))]).toEqual([
      [uuid(4), C, B].map((id) => `import ${id}`),
      [true, false, false],
    ]);
  });

  it("is on no commit in review", async () => {
    const { remote, a } = await pair();
    await a.record(B, { title: "Other" });
    const { branch } = (await a.must(["close", C, "--pr", "--notes", "done"])).data.review;
    await a.record(C, { title: "Late words" });
    await a.sync();
    expect(remote.git("log", "--format=%B", `main..${branch}`).split(/\n+/)).toEqual([
      `record ${C}`,
      `close ${C}`,
    ]);
  });

  it.runIf(hasRelease())("does not keep the last release from syncing, or from ending a review", async () => {
    const { box, remote, a, b } = await pair();
    const release = releaseIn(box);
    const old = async (...args) => {
      const { status, stdout } = await release([...args, "--ledger", b.dir, "--json"]);
      expect({ status, stdout }).toMatchObject({ status: 0 });
      return JSON.parse(stdout).data;
    };
    await b.record(B, { title: "Unpushed and quiet" });
    await a.record(A, { title: "Second" });
    await a.sync();
    const { branch } = (await old("close", A, "--pr", "--notes", "done")).review;
    await old("sync");
    a.git("pull", "-q");
    a.git("merge", "--no-ff", "--no-edit", `origin/${branch}`);
    a.git("push", "-q");
    expect([(await old("sync")).reviews, b.stored(A), remote.stored(B)]).toMatchObject([
      [{ state: "merged" }],
      { status: "complete", title: "Second" },
      { title: "Unpushed and quiet" },
    ]);
  });
});

/** What the Action acts on, read from a commit's files with none of the writer's code. */
function loudPartsAt(remote, commit) {
  const lines = remote.git("ls-tree", "-r", commit).split("\n");
  return lines.flatMap((line) => {
    const [, path] = line.split("\t");
    if (!/^sessions\/.*\.json$/.test(path)) return [line];
    const { conflicts: _, ...record } = JSON.parse(remote.git("show", `${commit}:${path}`));
    const parts = [
      ...new Set(JSON.stringify(record).match(/acme\/app#\d+/g)),
      ...(record.held_decisions ?? []).map(({ title, answer }) => `${title} ${answer?.text}`),
      ...(record.status === "complete" ? ["closed"] : []),
    ];
    return parts.map((part) => `${path} ${part}`).sort((x, y) => x.localeCompare(y));
  });
}

it.each([1, 2, 3])("no quiet head hides a loud change, whatever two clones do (seed %i)", async (seed) => {
  const { remote, a, b } = await pair();
  const random = seeded(seed);
  const write = (clone, id, patch) =>
    clone.run(["record", id, "--from", "-"], { input: JSON.stringify(patch) });
  const loudActs = [
    (clone, id) => write(clone, id, { summary: `See acme/app#${1 + random(2)}` }),
    (clone, id) => write(clone, id, { title: "For acme/app#1", summary: "See acme/app#1" }),
    (clone, id, n) => write(clone, id, { held_decisions: [{ title: `Question ${n}?` }] }),
    (clone, id) => clone.run(["decide", id, "H1", "yes"]),
    (clone, id) => clone.run(["close", id, "--notes", "done"]),
    (clone, id) => clone.run(["remove", id]),
    (clone, _, n) => [clone.write("notes.txt", `${n}\n`), clone.commitAll("By hand\n\nQuiet: true")],
  ];
  const plainAct = (clone, id, n) => write(clone, id, { [["title", "summary"][random(2)]]: `Words ${n}` });
  const pushes = [];
  for (let n = 0; n < 36; n++) {
    const clone = [a, b][random(2)];
    await (random(4) === 0 ? loudActs[random(loudActs.length)] : plainAct)(clone, [A, B][random(2)], n);
    if (random(2) === 0) continue;
    const before = remote.git("rev-parse", "main");
    if ((await clone.sync()).data.pushed === 0) continue;
    pushes.push({ before, after: remote.git("rev-parse", "main"), isQuiet: hasTrailer(remote) });
  }
  expect(new Set(pushes.map(({ isQuiet }) => isQuiet))).toEqual(new Set([true, false]));
  for (const { before, after } of pushes.filter(({ isQuiet }) => isQuiet)) {
    expect(loudPartsAt(remote, after)).toEqual(loudPartsAt(remote, before));
  }
});
