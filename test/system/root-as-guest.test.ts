import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { describeWith } from "../support/needs.js";
import { clones, EXAMPLE, sandbox, uuid } from "../support/sandbox.js";

const [A, B] = [1, 2].map(uuid);
const giveAway = (folder) => execFileSync("chown", ["-R", "1234:1234", folder]);
const leftByRoot = (folder) => execFileSync("find", [folder, "-user", "0"], { encoding: "utf8" });
const REFUSED = {
  status: 2,
  error: { code: "config", message: expect.stringContaining("belongs to user 1234") },
};

describeWith(["root"], "root, in another user's ledger and home,", () => {
  it("is refused every write, may read, and leaves nothing behind", async () => {
    const { box, remote, ledgers } = await clones(1);
    const [ledger] = ledgers;
    await ledger.record(A, { held_decisions: [{ question: "Which?" }] });
    for (const folder of [ledger.dir, box.env.HOME]) giveAway(folder);
    for (const args of [
      ["record", B],
      ["decide", A, "H1", "This"],
      ["close", A, "--force"],
      ["close", A, "--force", "--pr"],
      ["remove", A],
      ["import", "transcripts", EXAMPLE.transcript],
      ["check", "--fix"],
      ["sync"],
      ["init", "--remote", remote.dir],
    ]) {
      expect({ args, ...(await ledger.run(args)) }).toMatchObject({ args, ...REFUSED });
    }
    for (const args of [["list"], ["show", A], ["audit"], ["check"], ["status"]]) {
      expect({ args, ...(await ledger.cli(args)) }).toMatchObject({ args, status: 0 });
    }
    expect(leftByRoot(ledger.dir) + leftByRoot(box.env.HOME)).toBe("");
  });

  it("makes no ledger in that user's home or empty folder", async () => {
    const box = sandbox();
    box.git("init", "-q", "project");
    for (const folder of [box.env.HOME, box.at("project")]) giveAway(folder);
    for (const name of ["home/new/ledger", "project"]) {
      expect(await box.ledger(name).run(["init"])).toMatchObject(REFUSED);
    }
    expect(leftByRoot(box.env.HOME) + leftByRoot(box.at("project"))).toBe("");
  });
});
