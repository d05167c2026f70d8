import { expect, it } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { writeRecord } from "../../src/app/ledger/write/write-record.ts";
import { holdDecision } from "../../src/core/record/edit/patch-questions.ts";
import { WORKFLOW_FILE } from "../../src/core/record/format/layout.ts";
import { withAnswer } from "../../src/core/record/questions/answer.ts";
import { actionRig } from "../support/action-rig.js";
import { hostFor } from "../support/in-process.js";
import { DATABASE, OWNER } from "../support/phone.js";
import { uuid } from "../support/sandbox.js";
import { forwarded } from "../support/waits.js";
import { jobsStarted, pushPayload } from "../support/workflow-jobs.js";

const SESSIONS = 20;
const PUSHES = 150;
// The numbers of the pushes that bring each. Push n is by session n % 20.
const REFERENCES = [21, 32, 43, 54, 65, 76, 87, 98, 109, 120];
const QUESTIONS = [30, 71, 113];
const CLOSINGS = [141, 143, 145, 147, 149];

const WAITS = [22, 26, 34, 38, 44, 48, 56, 60, 66, 82, 90, 94];

it("a day of 150 pushes and 12 waits starts at most 50 jobs, and leaves nothing undone", {
  timeout: 600_000,
}, async () => {
  const { box, forge, remote, run } = await actionRig();
  const ledger = box.ledger();
  await ledger.must(["init", "--remote", remote.dir, "--owner", "owner"], { env: { SESSLEDGER_SYNC: "" } });
  const workflow = remote.git("show", `main:${WORKFLOW_FILE}`);
  const sessionOf = (push) => uuid(1 + (push % SESSIONS));
  const questionIssues = () =>
    forge.issuesOf("acme/ledger").filter(({ body }) => body.includes("sessledger:question"));
  for (const push of REFERENCES) forge.addIssue(`acme/app#${push}`);

  const jobs = [];
  const linkedAtOnce = [];
  const announced = new Set();
  // The Action's own pushes fire no event. Every comment in the ledger's repository fires one, the Action's too.
  async function fire(event, payload) {
    for (const { id } of jobsStarted(workflow, event, payload)) {
      jobs.push(id);
      const { status, log } = await run({ event, payload });
      expect({ status, log }).toMatchObject({ status: 0 });
    }
    await announceComments();
  }
  async function announceComments() {
    for (const comment of forge.issuesOf("acme/ledger").flatMap(({ comments }) => comments)) {
      if (announced.has(comment)) continue;
      announced.add(comment);
      await fire("issue_comment", { comment });
    }
  }

  /** Writes as the monitor does, and pushes that. */
  async function monitorWrites(id, verb, change) {
    const opened = openLedger(hostFor({ cwd: box.root, env: box.env }), {
      root: ledger.dir,
      delivery: "manual",
    });
    const edit = (stored) => ({ record: change(stored), notices: [] });
    await writeRecord(opened, { id, verb, automatic: true, edit }).finally(() => opened.close());
    const before = remote.git("rev-parse", "main");
    await ledger.sync();
    await fire("push", { ...pushPayload(remote), before });
  }
  async function waitAndGoOn(id, number) {
    const decision = forwarded({ id: `call${number}` }, { number });
    await monitorWrites(id, "wait", (record) => holdDecision(record, decision, [])[0]);
    if (number % 2 === 0) {
      const answer = {
        text: "Allow",
        by: "a person in the pane",
        at: new Date().toISOString(),
        in_pane: true,
      };
      return monitorWrites(id, "decide", (record) =>
        withAnswer(record, record.held_decisions.at(-1).id, answer),
      );
    }
    forge.addComment(`acme/ledger#${questionIssues().at(-1).number}`, "Allow", OWNER);
    await announceComments();
    await ledger.sync();
    return monitorWrites(id, "record", (record) => ({
      ...record,
      last_activity_at: new Date().toISOString(),
    }));
  }

  for (let push = 1; push <= PUSHES; push++) {
    const id = sessionOf(push);
    if (CLOSINGS.includes(push)) await ledger.must(["close", id, "--notes", "done"]);
    else {
      await ledger.record(id, {
        title: `Step ${push}`,
        ...(REFERENCES.includes(push) && { summary: `Worked on acme/app#${push}` }),
        ...(QUESTIONS.includes(push) && { held_decisions: [DATABASE] }),
      });
    }
    const before = remote.git("rev-parse", "main");
    expect((await ledger.sync()).data.pushed).toBe(1);
    await fire("push", { ...pushPayload(remote), before });

    if (REFERENCES.includes(push)) linkedAtOnce.push(forge.comments(`acme/app#${push}`).length);
    if (WAITS.includes(push)) await waitAndGoOn(id, WAITS.indexOf(push) + 1);
    if (QUESTIONS.includes(push - 5)) {
      forge.addComment(
        `acme/ledger#${questionIssues().findLast(({ state }) => state === "open").number}`,
        "2",
        OWNER,
      );
      await announceComments();
    }
  }
  expect(linkedAtOnce).toEqual(REFERENCES.map(() => 1));
  await fire("schedule", {});

  const started = (name) => jobs.filter((id) => id === name).length;
  expect({ all: jobs.length, ledger: started("ledger"), answers: started("answers") }).toEqual({
    all: 46,
    ledger: 36,
    answers: 10,
  });
  for (const push of REFERENCES) {
    const [{ body }, ...others] = forge.comments(`acme/app#${push}`);
    const { session_id, title } = remote.stored(sessionOf(push));
    expect({ body, others }).toEqual({
      body: expect.stringMatching(`${title}<br>.*${session_id}`),
      others: [],
    });
  }
  expect(QUESTIONS.map((push) => ledger.stored(sessionOf(push)).held_decisions[0].answer.text)).toEqual([
    "SQLite",
    "SQLite",
    "SQLite",
  ]);
  expect(questionIssues().map(({ state }) => state)).toEqual(Array(15).fill("closed"));
});
