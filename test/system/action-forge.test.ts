import { describe, expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { BOT, everyRequest, LINKER } from "../support/fault-forge.js";
import { describeWith } from "../support/needs.js";
import { openApiComplaints } from "../support/openapi.js";
import { pathOf, uuid } from "../support/sandbox.js";

const ISSUE = "acme/app#1";
const MARKER = "<!-- sessledger:back-link acme/ledger -->";
const range = (count) => Array.from({ length: count }, (_, n) => n + 1);
const isComment = ({ method, path }) => method === "POST" && path.endsWith("/comments");
const daysAgo = (days) => new Date(Date.now() - days * 864e5).toISOString();

async function mentioning(fields = {}) {
  const rig = await actionRig();
  rig.forge.addIssue(ISSUE);
  rig.put(1, {
    title: "Secret plan",
    host: "laptop",
    cwd: "/srv/app",
    related: { issues: [ISSUE] },
    ...fields,
  });
  rig.push();
  return { ...rig, bodies: (issue = ISSUE) => rig.forge.comments(issue).map(({ body }) => body) };
}

describe("a back-link", () => {
  it("is one comment that follows the records", async () => {
    const { forge, put, push, run, bodies } = await mentioning();
    await run();
    put(1, { status: "complete", title: "Done with ACME/App#1" });
    put(2, { title: "https://github.com/acme/app/issues/1" });
    push();
    await run();
    expect(bodies()).toEqual([expect.stringMatching(new RegExp(`${uuid(1)}.*complete[^]*${uuid(2)}`))]);
    await run();
    expect(forge.writes()).toEqual([]);
    for (const n of [1, 2]) put(n);
    push();
    await run();
    expect(bodies()).toEqual([`${MARKER}\nNo session in the ledger mentions this any more.`]);
  });

  it("is found as the 233rd of 250 comments, and a person's copy of its marker is left alone", async () => {
    const { forge, run, bodies } = await mentioning();
    for (const n of range(250)) {
      forge.addComment(
        ISSUE,
        [5, 233].includes(n) ? `${MARKER}\nold` : "talk",
        n === 233 ? LINKER : { login: "person", type: "User" },
      );
    }
    await run();
    expect([bodies().length, bodies()[4], bodies()[232].includes(uuid(1))]).toEqual([
      250,
      `${MARKER}\nold`,
      true,
    ]);
    await run({ event: "workflow_dispatch", inputs: { mode: "link" } });
    expect(forge.writes()).toEqual([]);
  });

  it("is not doubled when it is stored and the reply is 502", async () => {
    const { forge, run, bodies } = await mentioning();
    forge.fault = (request, answer) => (request.method === "POST" ? answer() && [502, {}] : undefined);
    expect([
      (await run()).outputs["links-written"],
      bodies().length,
      forge.issuesOf("acme/ledger").length,
    ]).toEqual(["1", 1, 1]);
  });

  it("carries only id, status, date and link from a private ledger to a public issue, until the policy says otherwise", async () => {
    const { forge, work, push, run, bodies } = await mentioning();
    forge.publicRepos.add("acme/app");
    await run();
    expect(bodies()[0].split("\n").at(-1)).toBe(
      `- [\`${uuid(1)}\`](https://github.com/acme/ledger/blob/main/${pathOf(uuid(1))}) · in_progress · 2026-01-05`,
    );
    expect(bodies()[0]).not.toMatch(/Secret|laptop|srv/);
    work.write("sessledger.json", { backlinks: { details: "always" } });
    push();
    await run();
    expect(bodies()).toEqual([expect.stringContaining("Secret plan")]);
  });

  it("skips a stranger's repository and imported history, and makes both up once the policy allows", async () => {
    const { forge, work, put, push, run, bodies } = await mentioning({ metadata: { imported: true } });
    forge.addIssue("other/lib#1");
    put(2, { title: "other/lib#1" });
    push();
    const inputs = { "link-token": "acme=link-token\r\nOther = other-token" };
    expect((await run({ inputs })).log).toContain('"repos": ["acme/*","other/lib"]');
    expect([bodies(), forge.requests.filter(({ path }) => path.includes("other"))]).toEqual([[], []]);
    work.write("sessledger.json", { backlinks: { repos: ["acme/*", "other/lib"], imported: true } });
    push();
    expect((await run({ inputs })).log).toContain("::add-mask::other-token");
    expect([ISSUE, "other/lib#1"].map((issue) => forge.comments(issue)[0].user.login)).toEqual([
      "link-bot",
      "other-bot",
    ]);
  });

  it("costs at most 12 requests in a large ledger, even with issues that refuse", async () => {
    const { forge, put, push, run, bodies } = await mentioning();
    for (const n of range(60)) {
      put(100 + n, { title: `acme/app#${n > 10 ? forge.addIssue(`acme/app#${100 + n}`).number : 100 + n}` });
    }
    push();
    await run();
    forge.addIssue("acme/app#2");
    put(2, { title: "acme/app#2" });
    push();
    await run();
    expect([bodies("acme/app#2").length, forge.requests.length <= 12]).toEqual([1, true]);
  });
});

describe("the next run makes up for", () => {
  it("a cancelled run, a removal in it included", async () => {
    const { forge, work, put, push, run, bodies } = await mentioning();
    await run();
    forge.addIssue("acme/app#2");
    put(2, { title: "acme/app#2" });
    work.git("rm", "-q", pathOf(uuid(1)));
    push();
    put(3);
    push();
    expect((await run()).log).toContain("record-removed");
    expect([bodies(), bodies("acme/app#2")]).toEqual([
      [expect.stringContaining("No session")],
      [expect.stringContaining(uuid(2))],
    ]);
  });

  it("throttling: 120 references, the 40th throttled, one missing, one locked", async () => {
    // Over three records, since each has a limit.
    const forty = (after) => ({ related: { issues: range(40).map((n) => `acme/app#${after + n}`) } });
    const { forge, put, push, run } = await mentioning(forty(0));
    put(3, forty(40));
    put(4, forty(80));
    push();
    for (const n of range(120).filter((one) => one !== 7)) {
      forge.addIssue(`acme/app#${n}`, { locked: n === 90 });
    }
    let posts = 0;
    forge.fault = (request) =>
      isComment(request) && ++posts >= 40
        ? [403, { message: "secondary rate limit" }, { "retry-after": "600" }]
        : undefined;
    const counts = () => forge.issuesOf("acme/app").map(({ comments }) => comments.length);
    expect([(await run()).status, counts().filter(Boolean).length, posts]).toEqual([0, 39, 40]);
    forge.fault = () => undefined;
    put(2);
    push();
    const { log, outputs } = await run();
    expect([
      counts().filter((count) => count === 1).length,
      Math.max(...counts()),
      outputs["links-owed"],
    ]).toEqual([118, 1, "2"]);
    expect(log).toContain("::warning::acme/app#7 was not found");
    expect(log).toContain("::warning::acme/app#90 is locked");
  });

  it("a forge that was down, and a missing link-token", async () => {
    const { forge, put, push, run, bodies } = await mentioning();
    forge.fault = () => [500, {}];
    expect((await run()).status).toBe(0);
    forge.fault = () => undefined;
    expect((await run({ inputs: { "link-token": "" } })).log).toMatch(
      /acme\/app#1 needs a link-token.*SESSLEDGER_LINK_TOKEN/,
    );
    put(2);
    push();
    await run();
    expect(bodies()).toHaveLength(1);
  });

  it("a forced push after which the old commits are gone", async () => {
    const { forge, work, remote, put, push, run, bodies } = await mentioning();
    await run();
    put(1, { status: "aborted", title: ISSUE });
    work.git("commit", "-q", "-a", "--amend", "-m", "rewritten");
    push("", "--force");
    remote.git("gc", "-q", "--prune=now");
    expect([(await run()).status, bodies(), forge.writes().length]).toEqual([
      0,
      [expect.stringContaining("aborted")],
      2,
    ]);
  });

  it("nothing, when an older run is repeated", async () => {
    const { forge, put, push, run } = await mentioning();
    await run({ env: { GITHUB_RUN_ID: "50" } });
    put(1);
    push();
    await run({ env: { GITHUB_RUN_ID: "49" } });
    expect(forge.writes()).toEqual([]);
  });
});

describe("an issue that refuses is named with its remedy, and stops no other", () => {
  it.each([
    ["locked", "POST", [403, { message: "Unable to create comment because issue is locked." }], "is locked"],
    [
      "archived on GitHub",
      "POST",
      [403, { message: "Repository was archived so is read-only." }],
      "Unarchive",
    ],
    ["archived on Gitea", "POST", [423, {}], "Unarchive"],
    ["missing", "GET", [404, {}], "was not found"],
    ["deleted", "GET", [410, {}], "was deleted"],
    ["a POST answered as a GET", "POST", [200, []], "next run tries again"],
    [
      "throttled with 422",
      "POST",
      [422, { message: "was submitted too quickly" }, { "retry-after": "0" }],
      "throttling",
    ],
  ])("%s", async (_, method, reply, advice) => {
    const { forge, run, bodies } = await mentioning({ title: "acme/old#1" });
    forge.addIssue("acme/old#1");
    forge.fault = (request) =>
      request.method === method && request.path.includes("/old/issues/") ? reply : undefined;
    const { status, summary, outputs } = await run();
    expect([status, bodies().length, outputs["links-owed"], summary]).toEqual([
      0,
      1,
      "1",
      expect.stringContaining(advice),
    ]);
  });

  it("one that has moved gets one comment at its new home, if the policy allows that", async () => {
    const { forge, put, push, run, bodies } = await mentioning();
    forge.addIssue("other/lib#1");
    forge.moved.set("acme/old#4", ISSUE).set("acme/old#5", "other/lib#1");
    put(2, { title: "acme/old#4 acme/old#5" });
    push();
    const { log } = await run();
    expect(log).toContain(`acme/old#4 has moved to ${ISSUE}`);
    expect(log).toContain("acme/old#5 has moved to a repository that the policy does not allow");
    put(1, { status: "complete", title: ISSUE });
    push();
    await run();
    expect([bodies(), bodies("other/lib#1")]).toEqual([
      [expect.stringMatching(new RegExp(`complete[^]*${uuid(2)}`))],
      [],
    ]);
  });
});

describe("the scheduled audit", () => {
  it("keeps one issue: it opens, notifies once of what is new, closes and reopens", async () => {
    const { forge, put, push, run, tracking } = await actionRig();
    const audit = () => [push(), run({ event: "schedule" })][1];
    forge.addIssue("acme/ledger#1", { body: "<!-- sessledger:audit -->\na person's copy" });
    put(1, { last_activity_at: daysAgo(1) });
    put(9, { status: "unreviewed" });
    await audit();
    expect(tracking()).toEqual([]);

    put(1, { last_activity_at: daysAgo(10), do_not_close: false, host: "laptop" });
    expect((await audit()).outputs).toMatchObject({ overdue: "1", "audit-issue": "1001" });
    expect(tracking()).toMatchObject([
      {
        state: "open",
        user: BOT,
        comments: [],
        body: expect.stringMatching(/on laptop[^]*claude --resume[^]*`\/close [^]*1 unreviewed/),
      },
    ]);
    await audit();
    expect(forge.writes()).toEqual([]);

    put(2, { last_activity_at: daysAgo(20) });
    put(3, { last_activity_at: daysAgo(15) });
    forge.pulls.push({
      state: "open",
      html_url: "",
      head: { ref: `sessledger/close/${uuid(3)}/1`, sha: "" },
    });
    await audit();
    await audit();
    expect(tracking()[0].comments).toMatchObject([
      { body: expect.stringContaining("2 sessions newly overdue") },
    ]);
    expect(tracking()[0].body).toMatch(
      new RegExp(`${uuid(2)}[^]*${uuid(3)}[^]*closing in review[^]*${uuid(1)}`),
    );

    for (const n of [1, 2, 3]) put(n, { status: "complete" });
    await audit();
    expect(tracking()[0].state).toBe("closed");
    put(4, { status: "complete", held_decisions: ["Still open?"] });
    await audit();
    expect(tracking()).toMatchObject([
      { state: "open", comments: { length: 1 }, body: expect.stringContaining("Decide: H1 Still open?") },
    ]);
  });

  it("counts 500 overdue records within the body limit, and prints the same report locally", async () => {
    const { box, put, push, run, tracking } = await actionRig();
    for (const n of range(500)) put(n, { title: "a long title ".repeat(20), do_not_close: true });
    push();
    await run({ event: "schedule" });
    const [headline] = (await box.ledger("work").cli(["audit"])).stdout.split("\n");
    expect([headline, tracking()[0].body.includes(headline), tracking()[0].body.length < 60_000]).toEqual([
      expect.stringMatching(/^500 overdue/),
      true,
      true,
    ]);
    expect((await box.ledger("work").must(["audit", "--stale-days", "100000"])).data.overdue).toBe(0);
  });

  it("fails, with the remedy, when its issue cannot be written", async () => {
    const { forge, run } = await mentioning();
    forge.fault = ({ method, path }) =>
      method === "POST" && path.endsWith("/issues") ? [410, { message: "Issues are disabled" }] : undefined;
    expect(await run({ event: "schedule" })).toMatchObject({
      status: 1,
      log: expect.stringContaining("issues turned on"),
    });
  });
});

describeWith(["openapi"], "GitHub's OpenAPI description", () => {
  it("allows every kind of request that the Action makes", async () => {
    const { put, push, run } = await mentioning();
    await run();
    put(1, { status: "held", title: ISSUE });
    push();
    await run({ event: "schedule" });
    expect(new Set(everyRequest.map(({ method }) => method))).toEqual(new Set(["GET", "POST", "PATCH"]));
    expect(openApiComplaints(everyRequest)).toEqual([]);
  });

  it("is able to object", () => {
    expect(
      openApiComplaints([
        { method: "PATCH", path: "/repos/a/b/issues/1", query: {}, body: { state: "shut" } },
      ]),
    ).toHaveLength(1);
  });
});
