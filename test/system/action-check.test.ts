import { describe, expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { madeUpToken, pathOf, uuid } from "../support/sandbox.js";

describe("a push", () => {
  it("fails on an error, with an annotation, a summary and outputs, and still links the valid records", async () => {
    const { forge, put, push, run } = await actionRig();
    for (const issue of ["acme/app#1", "acme/app#2"]) forge.addIssue(issue);
    put(1, { title: "acme/app#1" });
    put(2, { title: "acme/app#2 and #12" });
    push();
    const { status, log, summary, outputs } = await run();
    expect(status).toBe(1);
    expect(log).toContain(`::error title=bare-ref,file=${pathOf(uuid(2))},line=5,col=28::#12 does not say`);
    expect(summary).toContain("Check failed: 2 records, 1 error");
    expect(outputs).toMatchObject({
      valid: "false",
      records: "2",
      errors: "1",
      "links-written": "1",
      "links-owed": "0",
      overdue: "",
    });
    expect([
      JSON.parse(outputs.findings)[0].rule,
      forge.comments("acme/app#1").length,
      forge.comments("acme/app#2").length,
    ]).toEqual(["bare-ref", 1, 0]);
  });

  it("fails when it drops a record without a trailer, from a depth-1 checkout", async () => {
    const { work, put, push, run } = await actionRig();
    for (const n of [1, 2, 3]) put(n, { do_not_close: n === 3 });
    push();
    work.git("rm", "-q", pathOf(uuid(1)), pathOf(uuid(3), "ONGOING-"));
    put(3, { status: "complete" });
    work.commitAll(`tidy\n\nRemoves: ${uuid(1)}`);
    work.git("rm", "-q", pathOf(uuid(2)));
    push();
    expect(JSON.parse((await run()).outputs.findings)).toMatchObject([
      { rule: "record-removed", file: pathOf(uuid(2)) },
    ]);
  });

  it("lets no record text or file name reach the runner as a command, and no secret reach it at all", async () => {
    const { work, put, push, run } = await actionRig();
    put(1, { status: "\n::stop-commands::x ##[error]y", title: madeUpToken() });
    work.write("::add-mask::x\n::warning::##[group]z.json", "{");
    push();
    const { log, summary, outputs } = await run({ inputs: { "link-token": "" } });
    expect(
      log
        .split("\n")
        .filter((line) => /^\s*::/.test(line) && !/^::error( title=[\w-]+,file=[^:]*)?::/.test(line)),
    ).toEqual([]);
    expect(log).not.toContain("##[");
    expect(log + summary + outputs.findings).not.toContain("aB3daB3d");
  });

  it("writes nothing in a dry run, in check mode, on another branch, or under a broken policy", async () => {
    const { forge, work, remote, put, push, run } = await actionRig();
    forge.addIssue("acme/app#1");
    put(1, { title: "acme/app#1" });
    push();
    remote.git("branch", "side", "main");
    const quiet = async (options) => ({ ...(await run(options)), writes: forge.writes() });
    expect(await quiet({ event: "schedule", inputs: { "dry-run": "true" } })).toMatchObject({
      status: 0,
      writes: [],
      outputs: { "links-written": "1", overdue: "1" },
    });
    expect(await quiet({ inputs: { mode: "check" } })).toMatchObject({ status: 0, writes: [] });
    expect(await quiet({ branch: "side" })).toMatchObject({ status: 0, writes: [] });
    work.write("sessledger.json", { backlinks: { repos: "none" } });
    push();
    expect(await quiet()).toMatchObject({
      status: 1,
      writes: [],
      log: expect.stringContaining("title=settings,file=sessledger.json,line=3"),
    });
  });

  it("takes a ledger in a subfolder, and refuses a bad input", async () => {
    const { forge, work, push, run } = await actionRig();
    forge.addIssue("acme/app#1");
    work.write(`inventory/${uuid(1)}.json`, { session_id: uuid(1), status: "held", title: "acme/app#1" });
    push();
    expect((await run({ inputs: { path: "inventory" } })).status).toBe(0);
    expect(forge.comments("acme/app#1")[0].body).toContain(`/blob/main/inventory/${uuid(1)}.json`);
    for (const inputs of [{ path: "absent" }, { mode: "all" }, { "stale-days": "soon" }]) {
      expect((await run({ inputs })).status).toBe(1);
    }
  });
});

describe("a pull request", () => {
  async function withPullRequest() {
    const rig = await actionRig();
    rig.forge.addIssue("acme/ledger#5", { pull_request: {} });
    rig.forge.addIssue("acme/app#1");
    rig.put(1, { title: "Open work" });
    rig.put(2, { title: "an old fault: #9" });
    rig.push();
    return { ...rig, comments: () => rig.forge.comments("acme/ledger#5") };
  }

  it("keeps one review comment, makes no back-link, and is not failed by an old fault", async () => {
    const { forge, put, review, comments } = await withPullRequest();
    const closing = {
      title: "Open work",
      status: "complete",
      related: { issues: ["acme/app#1"] },
      held_decisions: [{ id: "H1", title: "Ship it?", options: ["Yes"] }],
    };
    const first = await review(() => put(1, closing));
    expect(first.status).toBe(0);
    expect(comments()[0].body).toMatch(
      /Needs you[^]*Ship it\?[^]*What changed[^]*in progress → \*\*complete[^]*Merging will back-link[^]*acme\/app#1[^]*Already on the base branch[^]*bare-ref/,
    );
    expect(comments()[0].body).toContain(`/blob/${first.head}/`);
    expect((await review(() => put(1, { ...closing, title: "see #3" }))).status).toBe(1);
    expect([
      comments().length,
      comments()[0].body.includes("Check failed"),
      forge.comments("acme/app#1"),
    ]).toEqual([1, true, []]);
  });

  it("is judged by the base branch's policy, and flags a change to the rules", async () => {
    const { work, put, review, comments } = await withPullRequest();
    const { status } = await review(() => {
      work.write("sessledger.json", { ignore: ["sessions/**"] });
      work.write(".github/workflows/other.yml", "");
      put(3, { title: "#1" });
    });
    expect(status).toBe(1);
    expect(comments()[0].body).toMatch(
      /Changes the rules:\*\* `.github\/workflows\/other.yml`[^]*Changes the rules:\*\* `sessledger.json`[^]*bare-ref/,
    );
  });

  it("gives the same verdict and review in the job summary when the token is read-only", async () => {
    const { forge, work, review, comments } = await withPullRequest();
    forge.fault = ({ method }) =>
      method === "GET" ? undefined : [403, { message: "Resource not accessible by integration" }];
    const remove = () => work.git("rm", "-q", pathOf(uuid(1)));
    expect(await review(remove)).toMatchObject({
      status: 1,
      summary: expect.stringMatching(/Needs you[^]*record-removed/),
    });
    expect(await review(remove, { message: `tidy\n\nRemoves: ${uuid(1)}` })).toMatchObject({
      status: 0,
      summary: expect.stringContaining("**Removed:** Open work"),
    });
    expect(comments()).toEqual([]);
  });
});
