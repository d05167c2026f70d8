import { describe, expect, it } from "vitest";
import { anonymousUrl } from "../../src/app/setup/init/public-remote.ts";
import { renderWorkflow } from "../../src/core/ledger/workflow.ts";
import { actionRig } from "../support/action-rig.js";
import { startGitServer } from "../support/git-server.js";
import { machine } from "../support/machine.js";
import { EXAMPLE, pathOf, sandbox, uuid } from "../support/sandbox.js";
import { jobsStarted } from "../support/workflow-jobs.js";

/** Every text that came from the conversation holds this word. */
const SAID = /marmalade/i;
const CONVERSATION = {
  title: "Price the marmalade order",
  title_source: "prompt",
  recap: {
    prompts: [{ quote: "Price the marmalade order" }],
    reply: { quote: "The marmalade costs four" },
    stopped_on: { kind: "question", quote: "More marmalade?" },
    tasks: [{ quote: "Count the marmalade", done: false }],
  },
  observations: [{ by: "seat", what: "Went idle", quote: "Marmalade is counted" }],
  conflicts: [{ pointer: "/observations/0/quote", value: "No marmalade was counted" }],
  harvest: { mined: true, items: [{ shape: "correction", quote: "operator: no, marmalade", mined: true }] },
};
const WRITTEN = {
  held_decisions: [{ id: "H1", title: "Which shelf?", options: ["Top", "Bottom"] }],
  related: { issues: ["acme/app#1"] },
};
const PUBLIC = { payload: { repository: { default_branch: "main", private: false } } };

async function quotingRig(policy = {}) {
  const rig = await actionRig();
  rig.forge.addIssue("acme/app#1");
  rig.work.write("sessledger.json", { recap: "words", ...policy });
  rig.put(1, { ...CONVERSATION, ...WRITTEN });
  rig.push();
  return {
    ...rig,
    policy: () => JSON.parse(rig.remote.git("show", "main:sessledger.json")),
    /** All that the last run sent to the forge or showed. */
    told: (ran) => JSON.stringify([ran, rig.forge.writes()]),
  };
}

describe("the Action in a public repository", () => {
  it("quotes nothing, fails with the remedy, and commits the policy that stops the machines", async () => {
    const { run, told, policy, forge } = await quotingRig();
    const ran = await run(PUBLIC);
    expect(ran).toMatchObject({ status: 1, log: expect.stringMatching(/1 record quotes.*"public": true/) });
    expect(told(ran)).toContain("Which shelf?");
    expect(forge.comments("acme/app#1")).toHaveLength(1);
    expect(told(ran)).not.toMatch(SAID);
    expect(policy()).toEqual({ recap: "facts", found_public: true });
  });

  it("asks the forge on a schedule, and quotes nothing in the audit", async () => {
    const { run, told, forge, tracking } = await quotingRig();
    forge.publicRepos.add("acme/ledger");
    const ran = await run({ event: "schedule", payload: { repository: undefined } });
    expect(ran.status).toBe(1);
    expect(tracking()[0].body).toContain(uuid(1));
    expect(told(ran)).not.toMatch(SAID);
  });

  it("quotes nothing and changes nothing while the forge does not say", async () => {
    const { run, told, forge, policy } = await quotingRig();
    forge.fault = ({ path }) => (path === "/repos/acme/ledger" ? [404, { message: "Not Found" }] : undefined);
    expect(told(await run({ event: "schedule", payload: { repository: undefined } }))).not.toMatch(SAID);
    expect(forge.writes()).toEqual([]);
    expect(policy()).toEqual({ recap: "words" });
  });

  it("quotes as ever where the policy says that the owner means it", async () => {
    const { run, told, policy } = await quotingRig({ public: true });
    const ran = await run(PUBLIC);
    expect(ran.status).toBe(0);
    expect(told(ran)).toMatch(SAID);
    expect(policy()).toMatchObject({ recap: "words" });
  });

  it("quotes nothing in a review, even of a pull request that sets `public` itself", async () => {
    const { review, told, put, work, forge, remote } = await quotingRig();
    forge.addIssue("acme/ledger#5");
    const change = () => put(1, { ...CONVERSATION, status: "complete", title: "More marmalade" });
    const refused = await review(change, PUBLIC);
    expect(refused).toMatchObject({ status: 1, summary: expect.stringContaining(uuid(1)) });
    expect(told(refused)).not.toMatch(SAID);
    const consenting = await review(() => [change(), work.edit("sessledger.json", { public: true })], PUBLIC);
    expect(consenting.status).toBe(0);
    expect(told(consenting)).not.toMatch(SAID);
    expect(remote.subjects("main")).toHaveLength(1);
  });

  it("redraws the back-links and the audit that it wrote while private, also where it cannot push", async () => {
    const { run, forge, tracking, remote, policy, put, push } = await quotingRig();
    await run({ event: "schedule" });
    const shown = () => [forge.comments("acme/app#1")[0].body, tracking()[0].body];
    for (const text of shown()) expect(text).toMatch(SAID);
    put(2);
    push();
    remote.script("hooks/pre-receive", "echo 'GH006: Protected branch update failed' >&2; exit 1");
    expect(await run(PUBLIC)).toMatchObject({
      status: 1,
      log: expect.stringContaining("could not change the policy"),
    });
    for (const text of shown()) expect(text).not.toMatch(SAID);
    expect(policy()).toEqual({ recap: "words" });
  });

  it("then fails only the daily run and a push that brings words, until the words are gone", async () => {
    const { run, put, push, work } = await quotingRig({ recap: "facts", found_public: true });
    put(2, { title: "Written for the record" });
    push();
    expect((await run(PUBLIC)).status).toBe(0);
    expect((await run({ ...PUBLIC, event: "issue_comment" })).status).toBe(0);
    expect((await run({ ...PUBLIC, event: "schedule" })).status).toBe(1);
    work.write(pathOf(uuid(1)), { session_id: uuid(1), status: "held" });
    push();
    expect((await run({ ...PUBLIC, event: "schedule" })).status).toBe(0);
  });

  it("commits nothing in a dry run, or from another branch", async () => {
    const { run, policy, remote } = await quotingRig();
    remote.git("branch", "side", "main");
    expect((await run({ ...PUBLIC, inputs: { "dry-run": "true" } })).status).toBe(1);
    expect((await run({ ...PUBLIC, branch: "side" })).status).toBe(1);
    expect(policy()).toEqual({ recap: "words" });
    expect(remote.subjects("side")).toHaveLength(1);
  });

  it.each([
    ["push", "public", "main", "write"],
    ["public", "public", "main", "write"],
    ["push", "public", "side", "read"],
    ["push", "private", "main", "read"],
  ])("on %s in a %s repository, on %s, has one job that may %s", (event, visibility, branch, contents) => {
    const payload = { repository: { default_branch: "main", visibility }, head_commit: { message: "x" } };
    expect(jobsStarted(renderWorkflow("1.0.0", undefined), event, payload, branch)).toMatchObject([
      { permissions: { contents } },
    ]);
  });
});

it("trims a back-link at the next daily run once its repository has turned public, and only once", async () => {
  const { run, forge } = await quotingRig();
  await run();
  expect(forge.comments("acme/app#1")[0].body).toMatch(SAID);
  forge.publicRepos.add("acme/app");
  await run({ event: "schedule" });
  expect(forge.comments("acme/app#1")).toMatchObject([{ body: expect.not.stringMatching(SAID) }]);
  await run({ event: "schedule" });
  expect(forge.requests.filter(({ path }) => path.startsWith("/repos/acme/app/"))).toEqual([]);
});

describe("init and setup", () => {
  async function served(isPublic) {
    const box = sandbox({ SESSLEDGER_TOKEN: "owner-token" });
    const [remote, server] = [box.remote(), await startGitServer(box)];
    server.isPublic = isPublic;
    const [ledger, url] = [box.ledger(), `${server.url}/remote.git`];
    const init = (...flags) => ledger.run(["init", "--remote", url, ...flags]);
    return {
      box,
      remote,
      server,
      ledger,
      url,
      init,
      policy: () => JSON.parse(ledger.read("sessledger.json")),
    };
  }

  it("keep words out of a new ledger that anyone can read, and say so", async () => {
    const { box, remote, ledger, init, policy } = await served(true);
    expect(await init()).toMatchObject({ status: 0, data: { visibility: "public" } });
    expect(policy()).toMatchObject({ recap: "facts", found_public: true });
    // While `found_public` stands, this edit lets no words in.
    ledger.edit("sessledger.json", { recap: "words" });
    await ledger.must(["record", "--transcript", EXAMPLE.transcript], { cwd: box.root });
    await ledger.sync();
    expect(JSON.stringify(remote.stored(EXAMPLE.id))).not.toContain('"quote"');
    expect(await init("--recap", "words")).toMatchObject({
      status: 2,
      error: { hint: expect.stringContaining('"public": true') },
    });
  });

  it("show that in the plan, and change nothing", async () => {
    const { box, ledger, url } = await served(true);
    const { data } = await ledger.must(["setup", "--remote", url, "--timer", "none", "--dry-run"]);
    expect(data.changes.find(({ path }) => path === ledger.dir).lines.join("\n")).toContain(
      "anyone can read it",
    );
    expect(box.has("ledger")).toBe(false);
  });

  it("take no credentials along, wherever the user keeps them", async () => {
    const { box, server, ledger, url } = await served(false);
    const askpass = box.script("askpass", "echo word");
    box.write("home/.netrc", "machine 127.0.0.1 login me password word\n", 0o600);
    box.write(
      "home/.gitconfig",
      `[credential]\nhelper = "!f() { echo username=me; echo password=word; }; f"\n[core]\naskPass = ${askpass}\n` +
        `[http]\nextraHeader = Authorization: Basic bWU6d29yZA==\n[url "${url.replace("//", "//me:word@")}"]\ninsteadOf = short:ledger\n`,
    );
    const env = {
      GIT_ASKPASS: askpass,
      SSH_ASKPASS: askpass,
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "http.extraHeader",
      GIT_CONFIG_VALUE_0: "Authorization: Bearer word",
    };
    for (const given of [url, url.replace("//", "//me:word@"), url.replace("//", "//me@"), "short:ledger"]) {
      const { data } = await ledger.must(["init", "--remote", given, "--dry-run"], { env });
      expect(data.visibility).toBe("private");
    }
    expect(server.requests.map(({ authorization }) => authorization)).toEqual(Array(4).fill(undefined));
  });

  it("follow a repository that turns public and private again, and doctor sees it", async () => {
    const { server, ledger, init, policy } = await served(false);
    await init();
    expect(policy()).toMatchObject({ recap: "words" });
    server.isPublic = true;
    expect((await ledger.run(["doctor"], { env: { SESSLEDGER_TOKEN: "" } })).data.broken).toContain("recap");
    await ledger.must(["init"]);
    expect(policy()).toMatchObject({ recap: "facts", found_public: true });
    server.isPublic = false;
    await ledger.must(["init", "--recap", "words"]);
    expect(policy()).toEqual({ layout: "sharded", recap: "words" });
  });

  it("keep words out while a remote that was public does not answer", async () => {
    const { server, ledger, init, policy } = await served(true);
    await init();
    server.stop();
    expect((await ledger.must(["init"])).data.visibility).toBe("unknown");
    expect((await ledger.run(["init", "--recap", "words"])).status).toBe(2);
    expect(policy()).toMatchObject({ recap: "facts", found_public: true });
  });

  it("do not join a ledger whose history has words to a public remote, until the policy allows it", async () => {
    const { remote, ledger, init, policy } = await served(true);
    await ledger.must(["init"]);
    await ledger.must(["record", "--transcript", EXAMPLE.transcript]);
    ledger.write(pathOf(EXAMPLE.id), { session_id: EXAMPLE.id, status: "held" });
    ledger.commitAll();
    expect(await init()).toMatchObject({
      status: 2,
      error: { message: expect.stringContaining("not joined") },
    });
    expect(ledger.git("remote")).toBe("");
    expect(remote.git("for-each-ref")).toBe("");
    ledger.edit("sessledger.json", { public: true });
    expect((await init()).status).toBe(0);
    expect(policy()).toMatchObject({ recap: "words", public: true });
  });

  it.each([
    ["git@forge.example.test:acme/ledger.git", "https://forge.example.test/acme/ledger.git"],
    ["ssh://git@forge.example.test:2222/acme/team/ledger", "https://forge.example.test/acme/team/ledger"],
    ["ssh://git@ssh.github.com:443/acme/ledger.git", "https://github.com/acme/ledger.git"],
    ["work:acme/ledger.git", "https://github.com/acme/ledger.git"],
    ["https://me@example.test:p@ss@forge.example.test/a/b", "https://forge.example.test/a/b"],
    ["me@box.example.test:ledger.git", undefined],
  ])("would read %s at %s", (url, twin) => {
    expect(anonymousUrl(url, (name) => (name === "work" ? "github.com" : undefined))).toBe(twin);
  });
});

it("a machine pushes no word once the ledger is found public, not even from an earlier commit", async () => {
  const { box, ledger, transcript } = machine();
  const [remote, other] = [box.remote(), box.ledger("other")];
  for (const clone of [ledger, other]) {
    await clone.must(["init", "--remote", remote.dir], { env: { SESSLEDGER_SYNC: "" } });
  }
  const record = (id) =>
    ledger.must(["record", "--transcript", transcript(id, { message: { content: "Order marmalade" } })]);
  await record(uuid(1));
  other.edit("sessledger.json", { recap: "facts", found_public: true });
  other.commitAll();
  await other.sync();
  await ledger.sync();
  await record(uuid(2));
  await ledger.record(uuid(1), { title: "Written for the record" });
  await ledger.sync();
  expect(remote.stored(uuid(1))).toMatchObject({ title: "Written for the record", cwd: "/srv/app" });
  expect(remote.stored(uuid(2))).toMatchObject({ cwd: "/srv/app" });
  expect(remote.everyObject()).not.toMatch(SAID);
});
