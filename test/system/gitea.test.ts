import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { questionIssueUrl } from "../../src/core/reading/page/cards.ts";
import { act } from "../support/act.js";
import { startGitea } from "../support/gitea.js";
import { describeWith } from "../support/needs.js";
import { EXAMPLE, pathOf, sandbox, until, uuid } from "../support/sandbox.js";

const { id, transcript } = EXAMPLE;

describeWith(["gitea"], "on a real forge", () => {
  let gitea;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  async function ledgerOn(name) {
    const box = sandbox({ SESSLEDGER_TOKEN: gitea.token });
    const ledger = box.ledger();
    await ledger.must(["init", "--remote", await gitea.createRepo(name)], { env: { SESSLEDGER_SYNC: "" } });
    const repo = `acme/${name}`;
    // Until Gitea's API has learnt of the first push, it refuses a pull request.
    await until(async () => !(await gitea.api("GET", `/repos/${repo}`)).empty);
    const plainGit = (...args) =>
      ledger.git("-c", `http.extraheader=Authorization: token ${gitea.token}`, ...args);
    return {
      box,
      ledger,
      repo,
      plainGit,
      workflow: (event, options) => act(box, gitea, { repo, event, ...options }),
    };
  }
  async function issueIn(name, count = 1) {
    await gitea.createRepo(name);
    for (let n = 0; n < count; n++) {
      await gitea.api("POST", `/repos/acme/${name}/issues`, { title: "An issue" });
    }
  }
  const comments = (repo, number) => gitea.api("GET", `/repos/${repo}/issues/${number}/comments`);
  // Gitea's API learns of a repository's first push a moment after it.
  const recordOn = async (repo) => {
    const fetchRecord = () => gitea.request("GET", `/repos/${repo}/raw/${pathOf(id)}`);
    await until(async () => (await fetchRecord()).ok);
    return (await fetchRecord()).json();
  };

  describe("delivery over HTTP", () => {
    it("keeps the token out of every file, argument and message", async () => {
      const box = sandbox();
      const realGit = execFileSync("which", ["git"], { encoding: "utf8" }).trim();
      box.script("bin/git", `echo "$@" >> ${box.at("arguments")}; exec ${realGit} "$@"`);
      box.git("config", "--global", "credential.helper", "store");
      const env = { PATH: `${box.at("bin")}:${box.env.PATH}`, SESSLEDGER_SYNC: "" };
      const url = (await gitea.createRepo("by-token")).replace("//", `//acme:${gitea.token}@`);
      const replies = [
        await box.ledger().must(["init", "--remote", url], { env }),
        await box.ledger().record(id, {}, [], { env: { ...env, SESSLEDGER_TOKEN: gitea.token } }),
      ];
      expect((await recordOn("acme/by-token")).session_id).toBe(id);
      expect(box.read("arguments")).toContain(" push ");
      expect(JSON.stringify(replies)).not.toContain(gitea.token);
      expect(() =>
        execFileSync("grep", [
          "-rqs",
          "-e",
          gitea.token,
          "-e",
          btoa(`x-access-token:${gitea.token}`),
          box.root,
        ]),
      ).toThrow("grep");
    });

    it("never prompts, and uses the user's credential helper", async () => {
      const box = sandbox();
      const env = { GIT_ASKPASS: box.script("ask", `touch ${box.at("asked")}`) };
      const refused = await box
        .ledger()
        .run(["init", "--remote", await gitea.createRepo("by-helper")], { env });
      expect([refused.status, refused.error.hint, box.has("asked")]).toEqual([
        6,
        expect.stringContaining("SESSLEDGER_TOKEN"),
        false,
      ]);
      box.git(
        "config",
        "--global",
        "credential.helper",
        box.script("helper", `echo username=acme; echo password=${gitea.token}`),
      );
      await box.ledger().record(id);
      await box.ledger().sync({ env: { GITHUB_TOKEN: "expired", GITHUB_SERVER_URL: gitea.url } });
      expect((await recordOn("acme/by-helper")).session_id).toBe(id);
    });
  });

  describeWith(["ssh"], "delivery over SSH", () => {
    it("pushes with the user's key, and does not wait for a passphrase", async () => {
      const box = sandbox();
      await gitea.createRepo("by-ssh");
      const withKey = async (name, passphrase) => {
        execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", passphrase, "-f", box.at(name)]);
        await gitea.api("POST", "/user/keys", { title: name, key: box.read(`${name}.pub`) });
        const options = `-F /dev/null -o IdentitiesOnly=yes -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile=${box.at("hosts")}`;
        // init also tries the remote's HTTPS twin, and the proxy keeps that from a port that is not this test's.
        return { env: { GIT_SSH_COMMAND: `ssh ${options} -i ${box.at(name)}`, https_proxy: gitea.url } };
      };
      await box.ledger().record(id);
      expect(
        (
          await box
            .ledger()
            .run(["init", "--remote", gitea.sshUrl("by-ssh")], await withKey("locked", "a passphrase"))
        ).error.hint,
      ).toContain("ssh-agent");
      await box.ledger().sync(await withKey("open", ""));
      expect((await recordOn("acme/by-ssh")).session_id).toBe(id);
    });
  });

  it("init tells a private repository from a public one", async () => {
    const { ledger, repo } = await ledgerOn("opened");
    expect((await ledger.must(["init"])).data).toMatchObject({ visibility: "private", written: [] });
    await gitea.api("PATCH", `/repos/${repo}`, { private: false });
    expect((await ledger.must(["init"])).data).toMatchObject({
      visibility: "public",
      written: ["sessledger.json"],
    });
  });

  it("a declined pull request leaves the session open, and a second closing gets its own", async () => {
    const { ledger, repo } = await ledgerOn("declined");
    await ledger.record(id);
    expect((await ledger.must(["close", id, "--pr"])).data.review.url).toBe(`${gitea.url}/${repo}/pulls/1`);
    await gitea.api("PATCH", `/repos/${repo}/pulls/1`, { state: "closed" });
    expect((await ledger.sync()).data.reviews).toMatchObject([{ state: "declined" }]);
    expect([ledger.stored(id).status, ledger.git("branch", "--all", "--list", "*close*")]).toEqual([
      "in_progress",
      "",
    ]);
    expect((await ledger.must(["close", id, "--pr"])).data.review.url).toBe(`${gitea.url}/${repo}/pulls/2`);
  });

  describeWith(["act", "node24", "namespace"], "with the workflow that init wrote, run by act", () => {
    it("a transcript becomes a record, and its issue gets exactly one comment", async () => {
      await issueIn("app", 7);
      const { ledger, plainGit, workflow } = await ledgerOn("ledger");
      await ledger.must(["record", "--transcript", transcript]);
      await ledger.sync();
      expect(await workflow("push")).toMatchObject({ status: 0 });
      const posted = await comments("acme/app", 7);
      expect(posted).toMatchObject([
        { body: expect.stringMatching(new RegExp(`Retry failed uploads.*${id}`)) },
      ]);
      const issues = await gitea.api("GET", "/repos/acme/ledger/issues?state=all");
      expect(await workflow("push")).toMatchObject({ status: 0 });
      expect([
        await comments("acme/app", 7),
        await gitea.api("GET", "/repos/acme/ledger/issues?state=all"),
      ]).toEqual([posted, issues]);

      for (const [rule, record] of Object.entries({
        "bare-ref": { session_id: uuid(1), title: "see #12" },
        orphan: { session_id: "[PENDING]" },
      })) {
        ledger.write(pathOf(uuid(1)), { ...record, status: "held" });
        ledger.commitAll();
        plainGit("push", "-q");
        expect(await workflow("push")).toMatchObject({
          status: 1,
          log: expect.stringContaining(`error ${rule}`),
        });
      }
    });

    it("a closing is opened, reviewed by the base commit's Action, merged and back-linked", async () => {
      await issueIn("service");
      const { box, ledger, repo, workflow } = await ledgerOn("reviewed");
      await ledger.record(id, { title: "Retry uploads" });
      box.write("work.json", {
        related: { issues: ["acme/service#1"] },
        held_decisions: ["Alert the on-call?"],
      });
      const { branch } = (await ledger.must(["close", id, "--pr", "--from", "work.json"])).data.review;
      const { base, head } = await gitea.api("GET", `/repos/${repo}/pulls/1`);
      const prepare = (clone) => {
        clone.git("merge", "-q", "--no-ff", "--no-edit", `origin/${branch}`);
        clone.write(".github/actions/sessledger/dist/action.js", "process.exit(3)");
      };
      for (const _ of [1, 2]) {
        expect(
          await workflow("pull_request", {
            prepare,
            payload: { number: 1, pull_request: { number: 1, base, head } },
          }),
        ).toMatchObject({ status: 0 });
      }
      expect([await comments(repo, 1), await comments("acme/service", 1)]).toMatchObject([
        [{ body: expect.stringContaining("Alert the on-call?") }],
        [],
      ]);

      await until(
        async () => (await gitea.request("POST", `/repos/${repo}/pulls/1/merge`, { Do: "squash" })).ok,
      );
      expect(await workflow("push", { payload: { before: base.sha } })).toMatchObject({ status: 0 });
      expect(await comments("acme/service", 1)).toMatchObject([
        { body: expect.stringContaining("complete") },
      ]);
      expect((await ledger.sync()).data.reviews).toMatchObject([{ state: "merged" }]);
      expect([ledger.stored(id).status, ledger.git("branch", "--all", "--list", "*close*")]).toEqual([
        "complete",
        "",
      ]);
    });

    it("a scheduled run opens, updates and closes the audit issue", async () => {
      const { ledger, repo, workflow } = await ledgerOn("audited");
      const audit = async () => {
        await ledger.sync();
        expect(await workflow("schedule")).toMatchObject({ status: 0 });
        return gitea.api("GET", `/repos/${repo}/issues?state=all`);
      };
      await ledger.record(uuid(1), { date: "2020-01-01" }, ["--ongoing"]);
      expect(await audit()).toMatchObject([
        { state: "open", comments: 1, body: expect.stringContaining("1 overdue") },
      ]);
      await ledger.record(uuid(2), { date: "2020-01-02" });
      expect(await audit()).toMatchObject([
        { state: "open", comments: 2, body: expect.stringContaining("2 overdue") },
      ]);
      for (const n of [1, 2]) await ledger.must(["close", uuid(n), "--force"]);
      expect(await audit()).toMatchObject([{ state: "closed", comments: 2 }]);
      expect((await comments(repo, 1)).map(({ body }) => body)).toEqual(
        Array(2).fill(expect.stringContaining("@acme 1 session newly overdue")),
      );
    });

    it("a question is answered by a reply, and a stale session is closed from the audit", async () => {
      const { ledger, repo, workflow } = await ledgerOn("asked");
      // Like a job's token, this one may push and may not ask who else may.
      const [token, reader] = [gitea.addUser("job"), gitea.addUser("reader")];
      await gitea.api("PUT", `/repos/${repo}/collaborators/job`, { permission: "write" });
      await gitea.api("PUT", `/repos/${repo}/collaborators/reader`, { permission: "read" });
      const issues = async () =>
        (await gitea.api("GET", `/repos/${repo}/issues?state=all`)).sort((a, b) => a.number - b.number);
      const say = (number, body, as) =>
        gitea.api("POST", `/repos/${repo}/issues/${number}/comments`, { body }, as);
      const run = async (event, payload) => {
        const result = await workflow(event, { token, payload });
        expect(result).toMatchObject({ status: 0, log: expect.not.stringContaining("::warning") });
      };
      const commented = { action: "created", comment: { user: { type: "User" } } };

      await ledger.record(uuid(1), {
        held_decisions: [{ title: "Which database?", options: ["Postgres", "SQLite"] }],
      });
      await ledger.record(uuid(2), { date: "2020-01-01" });
      await ledger.sync();
      await run("push");
      expect(await issues()).toMatchObject([
        { title: "Which database?", state: "open", assignees: [{ login: "acme" }] },
      ]);

      // The page's link. The web site takes no token, and its search lags behind.
      await gitea.api("PATCH", `/repos/${repo}`, { private: false });
      const isFoundFor = async (id) =>
        (await (await fetch(questionIssueUrl({ server: gitea.url, repo }, id))).text()).includes(
          "Which database?",
        );
      await expect.poll(() => isFoundFor(uuid(1)), { timeout: 60_000 }).toBe(true);
      expect(await isFoundFor(uuid(2))).toBe(false);
      await gitea.api("PATCH", `/repos/${repo}`, { private: true });

      await say(1, "1", reader);
      await say(1, "2");
      await run("issue_comment", commented);
      expect(await issues()).toMatchObject([{ state: "closed" }]);
      await ledger.sync();
      expect(ledger.stored(uuid(1)).held_decisions[0].answer).toMatchObject({ text: "SQLite", by: "acme" });

      await run("schedule");
      const closing = await say(2, `/close ${uuid(2)} No longer needed`);
      await run("issue_comment", commented);
      await ledger.sync();
      expect(ledger.stored(uuid(2))).toMatchObject({
        status: "complete",
        metadata: { closed_by: "acme", notes: "No longer needed" },
      });
      expect(await gitea.api("GET", `/repos/${repo}/issues/comments/${closing.id}/reactions`)).toMatchObject([
        { user: { login: "job" } },
      ]);
      expect((await comments(repo, 1)).map(({ user }) => user.login)).toEqual(["reader", "acme", "job"]);
    });

    it("a renamed repository gets its comment, and an archived, a locked and a missing issue are named", async () => {
      for (const name of ["old-name", "archived", "locked"]) await issueIn(name);
      await gitea.api("PATCH", "/repos/acme/old-name", { name: "new-name" });
      await gitea.api("PATCH", "/repos/acme/archived", { archived: true });
      await gitea.api("PUT", "/repos/acme/locked/issues/1/lock", { lock_reason: "Resolved" });
      const { ledger, workflow } = await ledgerOn("faults");
      await ledger.record(id, { title: "acme/old-name#1 acme/archived#1 acme/locked#1 acme/locked#99" });
      await ledger.sync();
      const { status, log } = await workflow("push");
      expect([status, (await comments("acme/new-name", 1)).length]).toEqual([0, 1]);
      for (const advice of [
        "old-name#1 has moved to acme/new-name#1",
        "archived#1 refused",
        "locked#1 is locked",
        "locked#99 was not found",
      ]) {
        expect(log).toContain(advice);
      }
    });
  });
});
