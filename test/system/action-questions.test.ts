import { describe, expect, it } from "vitest";
import { questionFingerprint } from "../../src/core/record/questions/wording.ts";
import { actionRig } from "../support/action-rig.js";
import { BOT, everyRequest } from "../support/fault-forge.js";
import { describeWith } from "../support/needs.js";
import { openApiComplaints } from "../support/openapi.js";
import { askingRig, DATABASE, isObeyed, STRANGER, TEAMMATE, TRIAGER } from "../support/phone.js";
import { pathOf, uuid } from "../support/sandbox.js";

const answerIn = (record) => record.held_decisions[0].answer;
const isPost = ({ method, path }, end) => method === "POST" && path.endsWith(end);

describe("a question's issue", () => {
  it("is assigned, reads in order, and a number answers it with the login and the comment's time", async () => {
    const recap = { prompts: [{ quote: "Pick a store for @everyone, see #4" }] };
    const rig = await askingRig({ tmux_session_name: "storage", host: "laptop", recap });
    const [issue] = rig.questions();
    expect(issue).toMatchObject({ title: "Which database?", assignees: ["owner"], state: "open" });
    expect(issue.body).toContain("\n@owner\n");
    expect(issue.body).toMatch(
      /Which database\?[^]*1\. Postgres\n2\. SQLite[^]*Recommended:\*\* SQLite[^]*Choose storage[^]*`storage` · on `laptop`[^]*Asked: Pick a store for `@everyone,` see `#4`/,
    );

    const reply = rig.mail(
      "2\r\n\r\nOn Mon, 5 Jan 2026 at 10:00, bot <***@***.***>\r\nwrote:\r\n\r\n> 1. Postgres",
    );
    const { status, outputs } = await rig.onComment();
    expect({ status, applied: outputs["comments-applied"] }).toEqual({ status: 0, applied: "1" });
    expect(answerIn(rig.stored())).toEqual({ text: "SQLite", by: "owner", at: reply.created_at });
    expect(rig.stored().status).toBe("in_progress");
    expect(rig.actionCommits()).toEqual([`decide ${uuid(1)}`]);
    expect(rig.replies()).toEqual(["Stored the answer from `owner`:\n\n> SQLite"]);
    expect(issue.state).toBe("closed");

    await rig.run({ event: "schedule" });
    await rig.onComment();
    expect(rig.forge.writes()).toEqual([]);
    expect(rig.questions()).toHaveLength(1);
  });

  it("closes when the question is answered elsewhere, and a late reply is told so once", async () => {
    const rig = await askingRig();
    rig.put(1, { held_decisions: [{ ...DATABASE, answer: { text: "Postgres", by: "desk" } }] });
    rig.push();
    await rig.run();
    expect(rig.questions()[0].state).toBe("closed");
    rig.say("I would have taken files");
    rig.say("Oh well, thanks");
    await rig.onComment();
    await rig.onComment();
    expect(rig.replies()).toEqual([
      expect.stringContaining("Postgres"),
      expect.stringMatching(
        /^@owner Not stored\. That was answered meanwhile, by desk.*`\/decide \S+ H1 --force ANSWER`/,
      ),
    ]);
    rig.say("/decide --force 2");
    await rig.onComment();
    expect(rig.stored().held_decisions[0]).toMatchObject({
      answer: { text: "SQLite" },
      earlier_answers: [{ text: "Postgres" }],
    });
  });

  it("never gives a reply to a question that was reworded meanwhile, on its issue or by name", async () => {
    const rig = await askingRig();
    rig.say("1");
    rig.say(`/decide ${uuid(1)} H1 1`, { on: rig.elsewhere });
    rig.put(1, { held_decisions: [{ ...DATABASE, options: ["Drop all tables", "Postgres"] }] });
    rig.push();
    await rig.run();
    await rig.onComment();
    expect(rig.actionCommits()).toEqual([]);
    expect(rig.questions().map(({ state }) => state)).toEqual(["closed", "open"]);
    for (const replies of [rig.replies(), rig.replies(rig.elsewhere)]) {
      expect(replies.filter((text) => text.includes("reworded or withdrawn meanwhile"))).toHaveLength(1);
    }
  });

  it("stays closed when a person closes it, still takes an answer, and outlasts a broken record", async () => {
    const rig = await askingRig({ agent_proposal: { recommendation: "Split the module" } });
    const [decision, proposal] = rig.questions();
    rig.forge.updateIssue(decision, { state: "closed" });
    const whole = rig.work.read(pathOf(uuid(1)));
    rig.work.write(pathOf(uuid(1)), "{");
    rig.push();
    await rig.run();
    rig.say("Neither: use files, as in #12", { on: decision });
    await rig.onComment();
    expect(rig.replies(decision)).toEqual([expect.stringContaining("Your comment is kept")]);

    rig.work.write(pathOf(uuid(1)), whole);
    rig.push();
    await rig.run({ event: "schedule" });
    expect(rig.questions()).toEqual([decision, proposal]);
    expect([decision.state, proposal.state]).toEqual(["closed", "open"]);
    expect(answerIn(rig.stored()).text).toBe("Neither: use files, as in `#12`");
  });

  it("is not closed by a run whose checkout is older than it", async () => {
    const rig = await askingRig();
    rig.remote.git("branch", "old", "main");
    rig.put(2, { held_decisions: [{ id: "H1", title: "Ship it?" }] });
    rig.push();
    await rig.run();
    await rig.run({ event: "schedule", branch: "old", env: { GITHUB_REF: "refs/heads/main" } });
    expect(rig.questions().map(({ state }) => state)).toEqual(["open", "open"]);
  });

  it("is not opened for an imported record, a session put off, or under questions.issues false", async () => {
    const { forge, work, put, push, run } = await actionRig();
    put(1, { held_decisions: [DATABASE], metadata: { imported: true } });
    put(2, { held_decisions: [DATABASE], review_after: "2999-01-01" });
    push();
    expect((await run()).outputs["questions-opened"]).toBe("0");
    work.write("sessledger.json", { questions: { issues: false } });
    put(3, { held_decisions: [DATABASE] });
    push();
    await run();
    expect(forge.issuesOf("acme/ledger")).toEqual([]);

    work.write("sessledger.json", {});
    push();
    const { outputs, log } = await run();
    expect(outputs["questions-opened"]).toBe("1");
    expect(log).toContain("sessledger init --owner LOGIN");
  });

  it("comes ten a run out of 200, a new question first, and none twice", async () => {
    const rig = await askingRig();
    for (let n = 2; n <= 200; n++) rig.put(n, { held_decisions: [{ id: "H1", title: `Question ${n}` }] });
    rig.push();
    expect((await rig.run()).log).toContain("189 questions must wait");
    rig.put(201, { held_decisions: [{ id: "H1", title: "The newest" }] });
    rig.push();
    await rig.run();
    expect(rig.questions()).toHaveLength(21);
    expect(rig.questions()[11].title).toBe("The newest");
    await rig.run({ event: "schedule" });
    expect(new Set(rig.questions().map(({ title }) => title)).size).toBe(31);
    expect(rig.questions()).toHaveLength(31);
  });
});

describe("each answer is stored once, and no issue is doubled, after", () => {
  it("a run that is cut off between its push and its reaction", async () => {
    const rig = await askingRig();
    const comments = [rig.say("2"), rig.say("/note Asked the team")];
    rig.forge.fault = ({ method }) => (method === "GET" ? undefined : [500, {}]);
    await rig.onComment();
    expect(comments.map(isObeyed)).toEqual([false, false]);
    rig.forge.fault = () => undefined;
    await rig.run({ event: "schedule" });
    expect(comments.map(isObeyed)).toEqual([true, true]);
    expect(rig.actionCommits()).toEqual([`record ${uuid(1)}`, `decide ${uuid(1)}`]);
    expect(rig.stored().observations).toEqual([
      { at: comments[1].created_at, by: "owner", what: "Asked the team" },
    ]);
    expect(rig.replies()).toHaveLength(1);
  });

  it("lost replies of the forge, and an issue that two runs opened at once", async () => {
    const rig = await askingRig();
    rig.forge.addIssue("acme/ledger#2000", { title: "Twin", body: rig.questions()[0].body, user: BOT });
    rig.forge.fault = (request, answer) =>
      request.method === "POST" && request.path !== "/graphql" ? answer() && [502, {}] : undefined;
    rig.put(2, { held_decisions: [{ id: "H1", title: "Ship it?" }] });
    rig.push();
    await rig.run();
    expect(rig.questions().map(({ title, state }) => [title, state])).toEqual([
      ["Which database?", "open"],
      ["Twin", "closed"],
      ["Ship it?", "open"],
    ]);
    rig.say("9");
    rig.say("1");
    await rig.onComment();
    await rig.onComment();
    expect(rig.replies()).toEqual([
      expect.stringContaining("no option 9"),
      expect.stringContaining("Postgres"),
    ]);
  });

  it("throttling", async () => {
    const rig = await askingRig();
    rig.say("1");
    for (const end of ["/permission", "/reactions", "/comments"]) {
      rig.forge.fault = (request) =>
        (end === "/permission" ? request.path.endsWith(end) : isPost(request, end))
          ? [403, { message: "secondary rate limit" }, { "retry-after": "3600" }]
          : undefined;
      expect(await rig.onComment()).toMatchObject({ status: 0, log: expect.stringContaining("next run") });
    }
    rig.forge.fault = () => undefined;
    await rig.onComment();
    expect(rig.actionCommits()).toHaveLength(1);
    expect(rig.replies()).toHaveLength(1);
    expect(rig.questions()[0].state).toBe("closed");
  });

  it("two answers at once", async () => {
    const rig = await askingRig();
    rig.say("1", { by: TEAMMATE });
    rig.say("Neither");
    await rig.onComment();
    await rig.onComment();
    expect(rig.stored().held_decisions[0]).toEqual({
      ...DATABASE,
      answered_wording: questionFingerprint(DATABASE),
      answer: { text: "Postgres", by: "teammate", at: expect.any(String) },
    });
    expect(rig.replies()).toEqual([
      expect.stringContaining("@owner Not stored"),
      expect.stringContaining("Stored"),
    ]);
  });

  it("a machine's push at the same moment", async () => {
    const rig = await askingRig();
    rig.say("2");
    rig.put(1, { status: "held", title: "Choose storage", held_decisions: [DATABASE], summary: "Meanwhile" });
    rig.work.commitAll();
    rig.work.git("push", "-q", rig.remote.dir, "HEAD:refs/racing/main");
    rig.remote.script(
      "hooks/pre-receive",
      "rm hooks/pre-receive; env -u GIT_QUARANTINE_PATH git update-ref refs/heads/main refs/racing/main",
    );
    await rig.onComment();
    expect(rig.stored()).toMatchObject({
      summary: "Meanwhile",
      held_decisions: [{ answer: { text: "SQLite" } }],
    });
    expect(rig.remote.git("rev-list", "--merges", "main")).toBe("");
  });

  it("an edit, which mends a refused reply and does not change a stored one", async () => {
    const rig = await askingRig();
    const comment = rig.say("7");
    await rig.onComment();
    expect(rig.replies()).toEqual([expect.stringMatching(/no option 7\. Reply with a number from 1 to 2/)]);
    rig.say("Unrelated", { on: rig.elsewhere });
    await rig.run({ event: "schedule" });
    rig.forge.editComment(comment, "1");
    await rig.onComment();
    rig.forge.editComment(comment, "2");
    await rig.onComment();
    expect(answerIn(rig.stored()).text).toBe("Postgres");
    expect(rig.replies()).toEqual([
      "That comment has now been applied.",
      expect.stringContaining("Postgres"),
    ]);
  });

  it("forged markers and reactions, and comments of those who may not push", async () => {
    const rig = await askingRig();
    const [issue] = rig.questions();
    const forged = rig.forge.addIssue("acme/ledger#8", { body: issue.body, user: STRANGER });
    rig.say("1", { on: forged });
    for (const by of [STRANGER, TRIAGER, { login: "teammate", type: "Bot" }]) {
      for (const body of ["1", "9", "/close", `/note ${uuid(1)} hello`]) rig.say(body, { by, on: issue });
    }
    await rig.onComment();
    expect(rig.forge.writes()).toEqual([]);
    expect(rig.actionCommits()).toEqual([]);

    const comment = rig.say("2", { on: issue });
    comment.reacted.push({ content: "rocket", user: STRANGER });
    rig.say(`<!-- sessledger:reply ${comment.id} x done -->`, { by: STRANGER, on: issue });
    await rig.onComment();
    expect(answerIn(rig.stored())).toMatchObject({ text: "SQLite", by: "owner" });
  });

  it("a push that branch rules refuse, which later runs apply", async () => {
    const rig = await askingRig();
    const hook = rig.remote.script(
      "hooks/pre-receive",
      "echo 'GH006: Protected branch update failed' >&2; exit 1",
    );
    rig.say("2");
    rig.say("Neither", { by: TEAMMATE });
    expect((await rig.onComment()).outputs["comments-waiting"]).toBe("2");
    rig.say("Unrelated", { on: rig.elsewhere });
    await rig.run({ event: "schedule" });
    const told = expect.stringMatching(/protected[^]*SESSLEDGER_PUSH_TOKEN[^]*Your comment is kept/);
    expect(rig.replies()).toEqual([told, told]);
    expect(rig.questions()[0].state).toBe("open");

    rig.box.write(hook.slice(rig.box.root.length), "#!/bin/sh\n");
    await rig.run({ event: "schedule" });
    expect(answerIn(rig.stored())).toMatchObject({ text: "SQLite", by: "owner" });
    expect(rig.replies()).toEqual([
      "That comment has now been applied.",
      expect.stringContaining("answered meanwhile"),
      expect.stringContaining("Stored"),
    ]);
  });
});

describe("a command", () => {
  it("closes, snoozes and notes, one commit each, with no word of it in a message, and back-links", async () => {
    const rig = await askingRig();
    rig.forge.addIssue("acme/app#1");
    rig.put(2, { tmux_session_name: "docs" });
    rig.put(3, { do_not_close: true });
    rig.push();
    await rig.run();
    const on = rig.elsewhere;
    const several = rig.say(`/Close docs fixes acme/app#1 $(id)\n\`/snooze ${uuid(1).slice(0, 8)} 2w\``, {
      on,
    });
    const ongoing = rig.say(`/close ${uuid(3)}`, { on });
    await rig.onComment();
    expect(rig.stored(2)).toMatchObject({
      status: "complete",
      metadata: { closed_by: "owner", closed_at: several.created_at, notes: "fixes acme/app#1 $(id)" },
    });
    expect(rig.stored(1).review_after).toBe(
      new Date(Date.parse(several.created_at) + 14 * 864e5).toISOString().slice(0, 10),
    );
    expect(rig.actionCommits()).toEqual([`record ${uuid(1)}`, `close ${uuid(2)}`]);
    expect(rig.remote.git("log", "--format=%B", "main")).not.toContain("acme/app");
    expect(rig.forge.comments("acme/app#1")).toHaveLength(1);
    expect([several, ongoing].map(isObeyed)).toEqual([true, false]);
    expect(rig.replies(on)).toEqual([expect.stringContaining(`\`/close ${uuid(3)} --force\``)]);

    rig.say(`/close ${uuid(3)} —force`, { on });
    await rig.onComment();
    expect(rig.stored(3).status).toBe("complete");
  });

  it("gets one reply for each fault, and waits for a record that is not pushed yet", async () => {
    const rig = await askingRig();
    for (const n of [2, 3]) rig.put(n, { tmux_session_name: "docs" });
    rig.push();
    const on = rig.elsewhere;
    const faults = [
      ["/close docs", /ambiguous.*Give the whole session id/],
      [`/note ${uuid(4)} Early`, /No session has the id[^]*Your comment is kept/],
      [`/note ${uuid(1)} See #12`, /in full, as `owner\/repo#12`/],
      [`/decide ${uuid(1)} H5 yes`, /no question "H5"\. These wait: H1/],
      [`/snooze ${uuid(1)} soon`, /no time within the next year/],
      ["/close", /The session is missing/],
      ["/merge", /`\/merge` is no command\. There are `\/decide SESSION H1 ANSWER`, `\/close/],
    ];
    for (const [body] of faults) rig.say(body, { on });
    rig.say("Try this:\n/close", { on });
    rig.say("/clsoe");
    await rig.onComment();
    await rig.run({ event: "schedule" });
    expect(rig.replies(on)).toEqual(faults.map(([, told]) => expect.stringMatching(told)));
    expect(rig.replies()).toEqual([expect.stringContaining("`/clsoe` is no command")]);
    expect(rig.actionCommits()).toEqual([]);

    rig.put(3, {});
    rig.put(4, {});
    rig.push();
    await rig.run({ event: "schedule" });
    expect(rig.actionCommits()).toEqual([`record ${uuid(4)}`]);
  });

  it("that waits is retried alone, and not the others of its comment", async () => {
    const rig = await askingRig();
    for (const n of [2, 3]) rig.put(n, { tmux_session_name: "docs" });
    rig.push();
    rig.say(`/close ${uuid(1)}\n/close docs\n/note ${uuid(4)} Early`, { on: rig.elsewhere });
    await rig.onComment();
    rig.pull();
    for (const n of [1, 3, 4]) rig.put(n);
    rig.push();
    await rig.onComment();
    expect(rig.actionCommits()).toEqual([`record ${uuid(4)}`, `close ${uuid(1)}`]);
    expect(rig.replies(rig.elsewhere)).toEqual([
      expect.stringMatching(/1\. Done\.\n2\. .*ambiguous.*\n3\. Done\./),
    ]);
  });

  it("on a closing's pull request needs no session, and answers what only the branch asks", async () => {
    const rig = await askingRig();
    const branch = `sessledger/close/${uuid(2)}/20260105100000000`;
    rig.work.git("switch", "-q", "-c", branch);
    rig.put(2, { status: "complete", held_decisions: [DATABASE] });
    rig.work.commitAll();
    rig.work.git("push", "-q", rig.remote.dir, branch);
    const head = { ref: branch, sha: "0", repo: { full_name: "acme/ledger" } };
    rig.forge.pulls.push({ number: 9, state: "open", html_url: "", head });
    const comment = rig.say("/decide H1 2", {
      on: rig.forge.addIssue("acme/ledger#9", { pull_request: {} }),
    });
    await rig.onComment();
    expect(isObeyed(comment)).toBe(true);
    expect(answerIn(rig.remote.stored(uuid(2), branch)).text).toBe("SQLite");
  });

  it("in a ledger that is a subfolder is told that the Action cannot write there", async () => {
    const { forge, work, push, run } = await actionRig();
    work.write(`notes/${pathOf(uuid(1))}`, { session_id: uuid(1), status: "in_progress" });
    push();
    forge.addIssue("acme/ledger#7");
    forge.addComment("acme/ledger#7", `/close ${uuid(1)}`, TEAMMATE);
    await run({ event: "issue_comment", inputs: { path: "notes" } });
    expect(forge.comments("acme/ledger#7")[1].body).toContain("cannot write to a ledger in a subfolder");
  });

  it("changes nothing in a dry run, or on a push", async () => {
    const rig = await askingRig();
    rig.say("/close");
    for (const options of [{ event: "issue_comment", inputs: { "dry-run": "true" } }, {}]) {
      await rig.run(options);
      expect(rig.forge.writes()).toEqual([]);
    }
    expect(rig.actionCommits()).toEqual([]);
  });
});

it("the audit mentions the owners once, and offers the comment that deals with each item", async () => {
  const rig = await askingRig();
  await rig.run({ event: "schedule" });
  await rig.run({ event: "schedule" });
  const [audit] = rig.tracking();
  expect(rig.replies(audit)).toEqual([expect.stringMatching(/^@owner 1 session newly overdue/)]);
  const offered = [...audit.body.matchAll(/`(\/[^`]+)`/g)].map(([, command]) => command);
  expect(offered).toEqual(["/close 00000001", "/snooze 00000001 7d"]);
  expect(audit.body).toContain(
    `[Answer](https://github.com/acme/ledger/issues/${rig.questions()[0].number})`,
  );
  const comments = offered.map((command) => rig.say(command, { on: audit }));
  await rig.onComment();
  expect(comments.map(isObeyed)).toEqual([true, true]);
});

it("a push fails for what it changed, a comment for nothing, and the daily run for the rest", async () => {
  const { put, push, run } = await actionRig();
  put(1);
  push();
  put(2, { status: "finished" });
  push();
  expect((await run()).status).toBe(1);
  put(3);
  push();
  expect(await run()).toMatchObject({
    status: 0,
    outputs: { valid: "false" },
    summary: expect.stringContaining("Older errors"),
  });
  expect((await run({ event: "issue_comment" })).status).toBe(0);
  expect((await run({ event: "schedule" })).status).toBe(1);
});

describeWith(["openapi"], "GitHub's OpenAPI description", () => {
  it("allows every request for questions and comments", async () => {
    const rig = await askingRig();
    rig.say("9");
    rig.say(`/decide ${uuid(1)} H1 2`, { on: rig.elsewhere });
    await rig.onComment();
    await rig.onComment();
    expect(everyRequest.some((request) => isPost(request, "/reactions"))).toBe(true);
    expect(openApiComplaints(everyRequest)).toEqual([]);
  });
});
