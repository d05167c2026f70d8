import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { json, madeUpToken, pathOf, sandbox, uuid } from "../support/sandbox.js";

const record = (n, fields) => ({ session_id: uuid(n), status: "held", ...fields });
const rules = ({ findings }) => findings.map(({ rule, file }) => `${rule} ${file}`);
async function holding(files) {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  for (const [path, content] of Object.entries(files)) ledger.write(path, content);
  ledger.commitAll();
  return { box, ledger };
}

describe("check", () => {
  it("names every fault, and previews back-links for the valid records only", async () => {
    const { box, ledger } = await holding({
      [pathOf(uuid(1))]: record(1, { title: "acme/app#1" }),
      [pathOf(uuid(2))]: record(2, { title: "acme/app#2 #3" }),
      [pathOf(uuid(3))]: record(3),
      "ONGOING-build.json": record(3),
      "sessions/binary.json": Buffer.from([0x89, 0x50, 0, 0xff]),
      "sessions/.draft.json": "{",
      "docs/other.json": "{",
    });
    symlinkSync(box.write("outside.json", record(4)), ledger.at(`${uuid(4)}.json`));
    const reply = await ledger.run(["check"]);
    expect(rules(reply)).toEqual([
      `invalid-json ${uuid(4)}.json`,
      "duplicate-record ONGOING-build.json",
      `bare-ref ${pathOf(uuid(2))}`,
      `duplicate-record ${pathOf(uuid(3))}`,
      "invalid-json sessions/binary.json",
    ]);
    expect(reply).toMatchObject({
      status: 1,
      ok: false,
      data: { records: 6, backlinks: [{ issue: "acme/app#1", sessions: [uuid(1)] }] },
    });
  });

  it("takes a record, a folder, a ledger or a draft as its path, and fails on one that does not exist", async () => {
    const { box, ledger } = await holding({ [pathOf(uuid(1))]: record(1), [pathOf(uuid(2))]: record(5) });
    box.write("draft.json", record(7));
    const status = async (path) => (await box.cli(["check", path])).status;
    expect(
      await Promise.all(
        [ledger.at(pathOf(uuid(1))), ledger.at("sessions/02"), ledger.dir, "draft.json", "absent"].map(
          status,
        ),
      ),
    ).toEqual([0, 1, 1, 0, 2]);
  });

  it("follows the policy's ignore globs and its own schema", async () => {
    const { ledger } = await holding({
      "sessledger.json": { ignore: ["sessions/old/**"], schema: "team.json" },
      "team.json": { required: ["team"] },
      "sessions/old/x.json": "{",
      [pathOf(uuid(1))]: record(1),
    });
    expect(rules(await ledger.run(["check"]))).toEqual([`schema ${pathOf(uuid(1))}`]);
    expect((await ledger.run(["record", uuid(2)])).findings[0].message).toContain("team");
  });

  it("names the place of a fault in the policy", async () => {
    const { ledger } = await holding({ "sessledger.json": { ignore: [], layout: "deep" } });
    expect(await ledger.run(["check"])).toMatchObject({
      status: 2,
      error: { message: expect.stringMatching(/^sessledger.json:3:13: layout: .*"sharded"/) },
    });
  });

  it("notices a record that has been deleted", async () => {
    const { ledger } = await holding({ [pathOf(uuid(1))]: record(1) });
    rmSync(ledger.at(pathOf(uuid(1))));
    expect(rules(await ledger.run(["check"]))).toEqual([`record-removed ${pathOf(uuid(1))}`]);
  });
});

describe("check --fix", () => {
  it("mends what has one right answer, a commit a record", async () => {
    const { ledger } = await holding({
      [pathOf(uuid(1))]: `// note\n${json(record(1, { status: "Done", title: madeUpToken() }))}`,
      "sessions/wrong.json": record(2),
      [pathOf(uuid(3))]: record(3, { repo: "acme/app", title: "PR #4" }),
    });
    expect((await ledger.run(["check", "--fix", "--dry-run"])).data.fixed).toHaveLength(2);
    expect(rules(await ledger.run(["check", "--fix"]))).toEqual([`bare-ref ${pathOf(uuid(3))}`]);
    await ledger.must(["check", "--fix", "--assume-repo"]);
    expect([1, 2, 3].map((n) => ledger.stored(uuid(n)))).toEqual([
      record(1, { status: "complete", title: "[masked github-token]" }),
      record(2),
      record(3, { repo: "acme/app", title: "PR acme/app#4" }),
    ]);
    expect([ledger.subjects().slice(0, 4), ledger.status()]).toEqual([
      [...[3, 2, 1].map((n) => `fix ${uuid(n)}`), "by hand"],
      "",
    ]);
  });

  it("folds duplicates by the merge rule", async () => {
    const { ledger } = await holding({
      "ONGOING-build.json": record(1, { title: "open", tags: ["a"], do_not_close: true }),
      [pathOf(uuid(1))]: record(1, { title: "closed", tags: ["b"], status: "complete" }),
    });
    expect(rules(await ledger.must(["check", "--fix"]))).toEqual([`conflict ${pathOf(uuid(1))}`]);
    expect(ledger.stored(uuid(1))).toMatchObject({
      status: "complete",
      do_not_close: false,
      title: "closed",
      tags: ["b", "a"],
      conflicts: [{ value: "open" }],
    });
    expect([ledger.has("ONGOING-build.json"), ledger.status()]).toEqual([false, ""]);
  });

  it("mends a hand edit in place, keeps the original, and commits nothing", async () => {
    const { box, ledger } = await holding({ [pathOf(uuid(1))]: record(1) });
    const typed = `// my note\n${json(record(1, { title: "mine" }))}`;
    ledger.write(pathOf(uuid(1)), typed);
    const { notices } = await ledger.must(["check", "--fix"]);
    expect([ledger.stored(uuid(1)).title, ledger.status()]).toEqual(["mine", ` M ${pathOf(uuid(1))}`]);
    expect(box.read(`${/home\/.*\d/.exec(notices[0])[0]}/${pathOf(uuid(1))}`)).toBe(typed);
  });

  it("leaves alone what it could only guess at", async () => {
    const files = {
      "a.json": '{"a": 1, "a": 2}',
      "b.json": json({ session_id: "[PENDING]", status: "held" }),
      [pathOf(uuid(1))]: json(record(2)),
      [pathOf(uuid(2))]: "{",
    };
    const { ledger } = await holding(files);
    expect(await ledger.run(["check", "--fix"])).toMatchObject({ status: 1, data: { fixed: [] } });
    expect(ledger.status()).toBe("");
  });
});
