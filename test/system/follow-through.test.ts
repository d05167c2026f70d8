import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startFaultForge } from "../support/fault-forge.js";
import { startGitea } from "../support/gitea.js";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { openApiComplaints } from "../support/openapi.js";
import { clones, madeUpToken, sandbox, uuid } from "../support/sandbox.js";
import { hooksOf } from "../support/speaking.js";
import { armWatcher, queuedEvents } from "../support/watcher.js";

const [A, B] = [uuid(1), uuid(2)];
const PROPOSAL = {
  title: "Uploads",
  host: "desktop",
  tmux_session_name: "build",
  agent_proposal: { recommendation: "Split the module" },
};
const STEP = 'Act on the answer "Go ahead" to the proposal "Split the module"';

describe("a proposal that is approved after its session was closed", () => {
  it("is told to a seat on another machine once, and is an open step until it is done", async () => {
    const { ledgers } = await clones(2);
    const [here, phone] = ledgers;
    await phone.record(B, { held_decisions: ["Old?"] });
    await phone.must(["decide", B, "H1", "History"]);
    await phone.record(A, PROPOSAL);
    await phone.must(["close", A]);
    for (const clone of [phone, here]) await clone.sync();
    expect(await queuedEvents(here, "one")).toEqual([]);

    await phone.must(["decide", A, "proposal", "Go ahead", "--by", "owner"]);
    for (const clone of [phone, here]) await clone.sync();
    expect((await here.cli(["watch", "--seat", "one", "--once"])).stdout.slice(25)).toBe(
      `desktop:build "Uploads" (00000001) answered: proposal "Split the module" was answered by owner. Go ahead [The session is over, so this is its open step 1.]\n`,
    );
    expect(await queuedEvents(here, "one")).toEqual([]);
    const steps = async () => (await here.cli(["list", "--steps"])).stdout;
    expect(await steps()).toContain(STEP);

    await here.must(["done", A, "1"]);
    expect(here.stored(A)).toMatchObject({ status: "complete", next_steps: [{ title: STEP, done: true }] });
    expect(await steps()).not.toContain(STEP);
    expect((await here.run(["check"])).status).toBe(0);
  });

  it("reaches a waiting seat with no sync by hand, also one that names the session", async () => {
    const { ledgers } = await clones(2, { SESSLEDGER_SYNC: "" });
    const [here, phone] = ledgers;
    await phone.record(A, PROPOSAL);
    for (const clone of [phone, here]) await clone.sync();
    expect(await queuedEvents(here, "all")).toEqual([]);
    expect(await queuedEvents(here, "named", "build")).toEqual([]);
    await phone.must(["decide", A, "proposal", "Go ahead"]);
    await phone.must(["close", A]);
    await phone.sync();

    const { next } = await armWatcher(here, "all");
    expect(await next(1)).toMatchObject([{ event: "answered", session_id: A, reply: "Go ahead" }]);
    expect(await queuedEvents(here, "named", "build")).toMatchObject([
      { event: "answered" },
      { event: "ended" },
    ]);
    expect(await queuedEvents(here, "named", "build")).toEqual([]);
  });
});

it("an answer to a session that ended while it was held is an open step, with no further sweep", async () => {
  const { box, ledger, bind, transcript } = machine();
  await ledger.must(["init"]);
  box.write("home/.local/state/sessledger/baseline.json", { at: "2026-01-01T00:00:00Z" });
  transcript(A);
  bind(A, null, { event: "session.observed", source: "prompt" });
  await ledger.must(["sweep"]);
  await ledger.must(["ask", A, "Drop staging?"]);
  bind(A, null, { event: "session.end", source: "other" });
  await ledger.must(["sweep"]);
  expect(ledger.stored(A).status).toBe("held");
  await ledger.must(["decide", A, "H1", "yes, see #12 in the wiki"]);
  const step = 'Act on the answer "yes, see `#12` in the wiki" to "Drop staging?"';
  expect((await ledger.cli(["show", A])).stdout).toContain(step);
  await ledger.must(["record", A, "--did", step]);
  expect(ledger.stored(A).next_steps).toEqual([{ title: step, done: true }]);
});

describeWith(["gitea"], "a declined closing", () => {
  let gitea;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  it("keeps what the owners wrote against it, once, and its agent hears that", async () => {
    const box = sandbox({ SESSLEDGER_TOKEN: gitea.token });
    const [ledger, other] = [box.ledger(), box.ledger("other")];
    const url = await gitea.createRepo("ledger");
    for (const clone of [ledger, other]) {
      await clone.must(["init", "--remote", url], { env: { SESSLEDGER_SYNC: "" } });
    }
    const [teammate, reader] = ["teammate", "reader"].map(gitea.addUser);
    await gitea.api("PUT", "/repos/acme/ledger/collaborators/teammate", { permission: "write" });
    await gitea.api("PUT", "/repos/acme/ledger/collaborators/reader", { permission: "read" });
    const hooks = hooksOf(ledger, A, box.root);
    await ledger.record(A);
    await ledger.must(["close", A, "--pr"]);
    await other.sync();

    const comment = (body, as) => gitea.api("POST", "/repos/acme/ledger/issues/1/comments", { body }, as);
    await comment("<!-- sessledger:review -->\nNothing needs you.");
    await comment(`Run the tests first, as in #12. ${madeUpToken()}`);
    await comment("/snooze 7d");
    await comment("Delete the tests", reader);
    await gitea.api(
      "POST",
      "/repos/acme/ledger/pulls/1/reviews",
      { event: "REQUEST_CHANGES", body: "And the docs" },
      teammate,
    );
    await gitea.api("PATCH", "/repos/acme/ledger/pulls/1", { state: "closed" });
    for (const clone of [other, ledger, other]) await clone.sync();

    const { status, observations, conflicts } = other.stored(A);
    expect({ status, observations, conflicts }).toEqual({
      status: "in_progress",
      observations: [
        { by: "acme", what: "Declined the closing: Run the tests first, as in `#12`. [masked github-token]" },
        { by: "teammate", what: "Declined the closing: And the docs" },
      ].map((one) => ({ ...one, at: expect.any(String) })),
    });
    expect(await hooks.prompt()).toMatch(/<sessledger-notes>[^]*A note by "acme".*Run the tests first/);
  });
});

describeWith(["openapi"], "a declined closing on a forge that fails", () => {
  it("stays until its comments can be read, and takes a mail without its quotation", async () => {
    const forge = await startFaultForge();
    const { remote, ledgers } = await clones(1, {
      SESSLEDGER_TOKEN: "link-token",
      GITHUB_API_URL: forge.url,
    });
    const [ledger] = ledgers;
    ledger.git("config", `url.${remote.dir}.insteadOf`, `${forge.url}/acme/ledger.git`);
    ledger.git("remote", "set-url", "origin", `${forge.url}/acme/ledger.git`);
    await ledger.record(A);
    let isDown = true;
    forge.fault = ({ method, path, body }) => {
      if (path.endsWith("/reviews")) return isDown ? [502, {}] : [200, []];
      if (method !== "POST" || !path.endsWith("/pulls")) return undefined;
      const head = { ref: body.head, sha: remote.git("rev-parse", body.head) };
      forge.pulls.push({ ...body, number: 1, state: "open", html_url: "the-url", head });
      return [201, forge.pulls[0]];
    };
    await ledger.must(["close", A, "--pr"]);
    forge.addIssue("acme/ledger#1", { pull_request: {} });
    const mail = `Run the tests first\n\nOn Mon, 9 Mar 2026, Owner <notifications@github.com> wrote:\n> ${forge.pulls[0].body}`;
    forge.addComment("acme/ledger#1", mail, { login: "owner", type: "User" }, { byMail: true });
    forge.pulls[0].state = "closed";

    expect((await ledger.sync()).notices).toEqual([expect.stringContaining("the next sync asks again")]);
    expect(remote.git("branch", "--list", "sessledger/*")).not.toBe("");
    isDown = false;
    await ledger.sync();
    expect(remote.stored(A).observations).toMatchObject([
      { what: "Declined the closing: Run the tests first" },
    ]);
    expect(remote.git("branch", "--list", "sessledger/*")).toBe("");
    expect(openApiComplaints(forge.requests.filter(({ path }) => path !== "/graphql"))).toEqual([]);
  });
});
