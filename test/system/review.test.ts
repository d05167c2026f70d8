import { describe, expect, it } from "vitest";
import { questionFingerprint } from "../../src/core/record/questions/wording.ts";
import { startFaultForge } from "../support/fault-forge.js";
import { describeWith } from "../support/needs.js";
import { openApiComplaints } from "../support/openapi.js";
import { clones, EXAMPLE, pathOf } from "../support/sandbox.js";

const { id, transcript } = EXAMPLE;

/** A closing in review, on a remote that looks like a forge's and is a folder. */
async function inReview({ recorded = true, url = "https://forge.test/acme/ledger.git", env } = {}) {
  const {
    box,
    remote,
    ledgers: [a, b],
  } = await clones(2);
  a.git("config", `url.${remote.dir}.insteadOf`, url);
  a.git("remote", "set-url", "origin", url);
  if (recorded) await a.record(id, { mission: "first" });
  const { data } = await a.must(["close", id, "--pr", "--notes", "done"], { env });
  const { branch } = data.review;
  const onForge = (...steps) => {
    b.git("pull", "-q");
    for (const step of steps) b.git(...step);
    b.git("push", "-q");
  };
  return {
    box,
    remote,
    a,
    b,
    data,
    branch,
    onForge,
    branches: () => [
      remote.git("branch", "--list", "sessledger/*"),
      a.git("branch", "--all", "--list", "*sessledger/*"),
    ],
  };
}

describe("close --pr without a token", () => {
  it("pushes the closing on a branch, prints the link, and shows it as in review on every machine", async () => {
    const { remote, a, b, data, branch } = await inReview();
    expect(data.review.url).toBe(`https://forge.test/acme/ledger/compare/main...${branch}?expand=1`);
    expect([
      remote.stored(id).status,
      remote.stored(id, branch).status,
      a.stored(id).status,
      a.status(),
    ]).toEqual(["in_progress", "complete", "in_progress", ""]);
    await b.sync();
    for (const clone of [a, b]) {
      expect((await clone.must(["show", id])).notices).toEqual([expect.stringContaining("in review")]);
    }
    expect((await b.must(["status"])).data.in_review).toEqual([id]);
    expect((await b.cli(["audit", "--stale-days", "0"])).stdout).toContain("closing in review");
  });

  it("sends facts to the branch and meaning to main, then refreshes the branch with a merge", async () => {
    const { remote, a, branch, onForge } = await inReview();
    await a.must(["record", "--transcript", transcript]);
    await a.must(["record", id, "--observe", "on main"]);
    await a.sync();
    expect(remote.stored(id)).not.toHaveProperty("cwd");
    expect(remote.stored(id, branch)).toMatchObject({
      status: "complete",
      cwd: "/srv/app",
      observations: [{ what: "on main" }],
    });
    expect(remote.git("rev-parse", `${branch}^2`)).toBe(remote.git("rev-parse", "main"));
    onForge(["merge", "--no-ff", "--no-edit", `origin/${branch}`]);
    expect(remote.stored(id).status).toBe("complete");
  });

  it("takes in what a reviewer pushed to the branch", async () => {
    const { remote, a, b, branch } = await inReview();
    b.git("fetch", "-q");
    b.git("switch", "-q", branch);
    b.edit(pathOf(id), { outcome: "reviewed" });
    b.commitAll();
    b.git("push", "-q");
    await a.must(["record", "--transcript", transcript]);
    await a.sync();
    expect(remote.stored(id, branch)).toMatchObject({ outcome: "reviewed", cwd: "/srv/app" });
  });

  it.each([
    ["merged", (branch) => [["merge", "--no-ff", "--no-edit", `origin/${branch}`]]],
    [
      "squashed",
      (branch) => [
        ["merge", "--squash", `origin/${branch}`],
        ["commit", "-m", "squash"],
      ],
    ],
  ])("cleans up once %s, and keeps the facts that came too late", async (_, steps) => {
    const { remote, a, branch, onForge, branches } = await inReview();
    onForge(...steps(branch));
    await a.must(["record", "--transcript", transcript]);
    expect((await a.sync()).data.reviews).toMatchObject([{ state: "merged" }]);
    expect([remote.stored(id), branches()]).toMatchObject([
      { status: "complete", cwd: "/srv/app" },
      ["", ""],
    ]);
  });

  it.each([[true], [false]])(
    "leaves the session open, with its facts, once declined (on main before: %s)",
    async (recorded) => {
      const { remote, a, branch, branches } = await inReview({ recorded });
      await a.must(["record", "--transcript", transcript]);
      expect((await a.must(["show", id.slice(0, 8)])).data.session_id).toBe(id);
      remote.git("branch", "-D", branch);
      expect((await a.sync()).data.reviews).toMatchObject([{ state: "declined" }]);
      expect([remote.stored(id), branches()]).toMatchObject([
        { status: "in_progress", cwd: "/srv/app" },
        ["", ""],
      ]);
      expect(a.git("show", `refs/sessledger/ended/${branch}:${pathOf(id)}`)).toContain('"notes": "done"');
    },
  );

  it("is the default under the policy, and gets past a protected branch and an outage", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    remote.script("hooks/update", '[ "$1" != refs/heads/main ] || { echo protected branch; exit 1; }');
    a.edit("sessledger.json", { close: { pr: true } });
    await a.record(id);
    a.git("remote", "set-url", "origin", box.at("down"));
    const { data, notices } = await a.must(["close", id]);
    expect(notices.at(-1)).toContain("next sync pushes it");
    a.git("remote", "set-url", "origin", remote.dir);
    expect((await a.run(["sync"])).status).toBe(6);
    expect(remote.stored(id, data.review.branch).status).toBe("complete");
    expect((await a.must(["close", id, "--no-pr"])).data).toMatchObject({ review: null, status: "complete" });
  });
});

describe("words written while a closing is in review", () => {
  const wrap = (box, clone, handover, ...flags) =>
    clone.must(["wrap", id, "--from", box.write("wrap.json", handover), "--approve", "all", ...flags]);

  it("reach a new review when they are a wrap that came after the decline", async () => {
    const { box, remote, a, branch } = await inReview();
    remote.git("branch", "-D", branch);
    await wrap(box, a, { work_completed: ["Written after the decline"] });
    const { reviews } = (await a.sync()).data;
    expect(reviews).toMatchObject([{ branch, state: "declined" }, { state: "pushed" }]);
    expect(remote.stored(id, reviews[1].branch)).toMatchObject({
      status: "complete",
      work_completed: ["Written after the decline"],
    });
    expect(remote.stored(id).status).toBe("in_progress");

    remote.git("branch", "-D", reviews[1].branch);
    expect((await a.sync()).data.reviews).toMatchObject([{ state: "declined" }]);
  });

  it("reach main when they are an answer that came after the decline, without the declined words", async () => {
    const { box, remote, a, branch } = await inReview();
    await wrap(box, a, { outcome: "Declined", held_decisions: ["Deploy?"] });
    await a.sync();
    remote.git("branch", "-D", branch);
    await a.must(["decide", id, "H1", "Yes"]);
    expect((await a.sync()).data.reviews).toMatchObject([{ state: "declined" }]);
    const stored = remote.stored(id);
    expect(stored).toMatchObject({
      status: "in_progress",
      held_decisions: [{ title: "Deploy?", answer: { text: "Yes" } }],
    });
    expect(JSON.stringify(stored)).not.toMatch(/Declined|closed_at|notes/);
  });

  it("reach main when they are an answer that was pushed before the decline", async () => {
    const { box, remote, a, branch } = await inReview();
    await wrap(box, a, { outcome: "Declined", held_decisions: ["Deploy?"] });
    await a.must(["decide", id, "H1", "Yes"]);
    await a.sync();
    remote.git("branch", "-D", branch);
    expect((await a.sync()).data.reviews).toMatchObject([{ state: "declined" }]);
    expect(remote.stored(id).held_decisions).toMatchObject([{ title: "Deploy?", answer: { text: "Yes" } }]);
    expect(JSON.stringify(remote.stored(id))).not.toMatch(/Declined|closed_at|notes/);
  });

  it("give their questions numbers that main and the branch do not share", async () => {
    const { box, remote, a, branch } = await inReview();
    await wrap(box, a, { held_decisions: ["On the branch?"] });
    await a.record(id, { held_decisions: [{ id: "H1", title: "On main?" }] });
    await wrap(box, a, { held_decisions: ["On the branch too?"] });
    await a.must(["decide", id, "H1", "Yes"]);
    await a.sync();
    expect(remote.stored(id, branch).held_decisions).toEqual([
      { id: "H2", title: "On main?" },
      {
        id: "H1",
        title: "On the branch?",
        answer: expect.objectContaining({ text: "Yes" }),
        answered_wording: questionFingerprint("On the branch?"),
      },
      { id: "H3", title: "On the branch too?" },
    ]);
  });

  it("are not imported again from their receipt", async () => {
    const { box, a } = await inReview();
    await wrap(box, a, { work_completed: ["In review"] });
    expect((await a.must(["import", "receipts"])).data).toMatchObject({ updated: 0, unchanged: 1 });
  });
});

describeWith(["openapi"], "close --pr with a token", () => {
  it("opens one pull request although the reply is lost, in requests that GitHub describes", async () => {
    const forge = await startFaultForge();
    forge.fault = ({ method, body }) => {
      if (method !== "POST") return undefined;
      forge.pulls.push({ state: "open", html_url: "the-url", head: { ref: body.head, sha: "" } });
      return [502, {}];
    };
    const { data } = await inReview({
      url: `${forge.url}/acme/ledger.git`,
      env: { SESSLEDGER_TOKEN: "link-token", GITHUB_API_URL: forge.url },
    });
    expect([data.review.url, forge.pulls.length, openApiComplaints(forge.requests)]).toEqual([
      "the-url",
      1,
      [],
    ]);
  });
});
