import { expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { describeWith } from "../support/needs.js";
import { OWNER } from "../support/phone.js";
import { LAST_RELEASE, releaseIn } from "../support/release.js";
import { sandbox, uuid } from "../support/sandbox.js";
import { hooksOf } from "../support/speaking.js";

const [A, B, C] = [1, 2, 3].map(uuid);

describeWith(["release"], "the last release", () => {
  it("has left a ledger that opens whole, with its answers, its removals and its caches", async () => {
    const box = sandbox();
    const [ledger, release] = [box.ledger(), releaseIn(box, LAST_RELEASE)];
    for (const args of [
      ["ask", A, "How many retries?", "--option", "3", "--option", "5"],
      ["decide", A, "H1", "5"],
      ["ask", A, "Which port?"],
      ["record", B, "--next", "Feed the zeppelin"],
      ["list", "zeppelin"],
      ["remove", B],
    ]) {
      expect(await release([...args, "--ledger", ledger.dir])).toMatchObject({ status: 0 });
    }
    const stored = ledger.stored(A);
    await ledger.must(["init"]);
    await ledger.must(["check"]);
    expect(ledger.stored(A)).toEqual(stored);
    expect((await ledger.cli(["list", "--held"])).stdout).toMatch(/^(?![^]*retries)[^]*H2 +Which port\?/);
    expect(await hooksOf(ledger, A, box.root).start("resume")).toMatch(/How many retries\?[^]*"5"/);
    expect(await ledger.run(["ask", B, "Back?"], { env: { CLAUDE_CODE_SESSION_ID: B } })).toMatchObject({
      status: 4,
    });

    expect(ledger.has(".git/sessledger/catalogue/text")).toBe(true);
    await ledger.must(["purge", B, "--yes"]);
    expect(ledger.has(".git/sessledger/catalogue")).toBe(false);
  });

  it("accepts what this one writes", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.record(A, {
      held_decisions: ["Drop it?", { title: "Which?", asked_back: [{ text: "Why?" }] }, "Keep it?"],
    });
    await ledger.must(["decide", A, "H1", "As in #12"]);
    await ledger.must(["explain", A, "H2", "See #13"]);
    await ledger.must(["withdraw", A, "H3"]);
    for (const id of [B, C]) await ledger.record(id, { title: "Private" });
    await ledger.must(["remove", B, "--words"]);
    await ledger.must(["purge", C, "--yes"]);
    expect(await releaseIn(box, LAST_RELEASE)(["check", "--ledger", ledger.dir])).toMatchObject({
      status: 0,
    });
  });

  it("has opened an issue that gets letters, and takes an answer", async () => {
    const { box, forge, remote, put, push, run } = await actionRig();
    releaseIn(box, LAST_RELEASE);
    put(1, { held_decisions: [{ id: "H1", title: "How many retries?", options: ["1", "3", "5"] }] });
    push();
    await run({ dist: box.at("release/dist") });
    const [issue] = forge.issuesOf("acme/ledger");
    expect(issue.body).toContain("3. 5");
    await run({ event: "schedule" });
    expect(issue.body).toContain("* C. 5");
    forge.addComment(`acme/ledger#${issue.number}`, "3", OWNER);
    await run({ event: "issue_comment" });
    expect(remote.stored(A).held_decisions[0].answer.text).toBe("3");
    expect(forge.issuesOf("acme/ledger").filter(({ title }) => title === issue.title)).toMatchObject([
      { state: "closed" },
    ]);
  });
});
