import { describe, expect, it } from "vitest";
import {
  asQuiet,
  isQuietMessage,
  isToolMessage,
  makerOf,
  withoutQuietTrailer,
} from "../../src/core/ledger/commit-message.ts";
import { parsePolicy } from "../../src/core/ledger/policy.ts";
import { renderWorkflow } from "../../src/core/ledger/workflow.ts";
import { isQuietChange } from "../../src/core/ledger/write/quiet.ts";
import { json, pathOf, uuid } from "../support/sandbox.js";
import { jobsStarted } from "../support/workflow-jobs.js";

const filesOf = (fields) =>
  [fields ?? []].flat().map((one) => ({
    path: pathOf(uuid(1)),
    bytes: Buffer.from(json({ session_id: uuid(1), status: "in_progress", date: "2026-01-05", ...one })),
  }));
const isQuiet = (before, after, policy = {}) =>
  isQuietChange(filesOf(before), filesOf(after), {
    policy: parsePolicy(Buffer.from(json(policy))),
    rules: {},
  });

const asks = (more = {}) => ({
  held_decisions: [{ id: "H1", title: "Which?", options: ["a", "b"], ...more }],
});
const ANSWER = { answer: { text: "a", by: "owner", at: "2026-01-06T00:00:00.000Z" } };
const LINKED = { summary: "See acme/app#1" };
const CLOSED = { status: "complete" };
const IMPORTED = { ...CLOSED, ...LINKED, ...asks(), metadata: { imported: true } };

describe("a change to a record", () => {
  it.each([
    ["a new session", null, {}],
    ["new words", {}, { title: "Parser" }],
    ["an end that nobody has reviewed", {}, { status: "unreviewed" }],
    ["new words beside an old question", asks(), { ...asks(), title: "Parser" }],
    ["an old reference in a new place", LINKED, { title: "For ACME/app#1" }],
    ["a reference in a code span", {}, { summary: "See `acme/app#1`" }],
    ["late facts of a closed session", CLOSED, { ...CLOSED, cwd: "/srv/app" }],
    ["an import", null, IMPORTED],
  ])("is quiet: %s", (_, before, after) => expect(isQuiet(before, after)).toBe(true));

  it.each([
    ["a closing", {}, CLOSED],
    ["a session that begins closed", null, { status: "aborted" }],
    ["the closing of an imported session", { ...IMPORTED, status: "held" }, IMPORTED],
    ["a reopening", CLOSED, {}],
    ["a removal", {}, null],
    ["a question", {}, asks()],
    ["a proposal", {}, { agent_proposal: { recommendation: "Ship it" } }],
    ["a reworded question", asks(), asks({ title: "Which one now?" })],
    ["another option", asks(), asks({ options: ["a", "c"] })],
    ["a withdrawn question", asks(), {}],
    ["a question that is put off no more", { ...asks(), review_after: "2099-01-01" }, asks()],
    ["an answer", asks(), asks(ANSWER)],
    ["another answer", asks(ANSWER), asks({ answer: { ...ANSWER.answer, text: "b" } })],
    ["an added reference", {}, LINKED],
    ["a dropped reference", LINKED, {}],
    ["a record that is imported no more", IMPORTED, { ...IMPORTED, metadata: {} }],
    ["a mended record", { status: "finished" }, {}],
    ["a broken record", {}, { status: "finished" }],
    ["two files made one", [{}, {}], {}],
  ])("is not quiet: %s", (_, before, after) => expect(isQuiet(before, after)).toBe(false));

  it("is not quiet for an import whose references the policy links", () =>
    expect(isQuiet(null, IMPORTED, { backlinks: { imported: true } })).toBe(false));
});

describe("the trailer", () => {
  it("leaves a message the tool's own", () => {
    const message = asQuiet("import a\n");
    expect([isToolMessage(message), makerOf(message), withoutQuietTrailer(message)]).toEqual([
      true,
      "import",
      "import a\n",
    ]);
  });

  it("makes no message of a person quiet", () => {
    const message = asQuiet("Tidy up\n");
    expect([isQuietMessage(message), makerOf(message)]).toEqual([false, "hand"]);
  });
});

describe("the workflow's conditions", () => {
  const workflow = renderWorkflow("1.0.0", undefined);
  const started = (...event) => jobsStarted(workflow, ...event).map(({ id }) => id);
  const pushOf = (message, forced = false) => started("push", { forced, head_commit: { message } });

  it("skip a quiet push unless it is forced", () => {
    const quiet = asQuiet("record a\n");
    expect([pushOf(quiet), pushOf(quiet, true), pushOf("record a\n")]).toEqual([[], ["ledger"], ["ledger"]]);
  });

  it.each(["Set quiet: TRUE in the config\n", "Squash\n\n    record a\n\n    Quiet: true\n"])(
    "skip %j, but not once it is made loud",
    (message) => expect([pushOf(message), pushOf(withoutQuietTrailer(message))]).toEqual([[], ["ledger"]]),
  );

  it("start a job for a person's comment and none for a bot's", () => {
    const commentBy = (type) => started("issue_comment", { comment: { user: { type } } });
    expect([commentBy("User"), commentBy("Bot")]).toEqual([["answers"], []]);
  });

  it.each(["5/merge", "main"])("give no event of a pull request the right to write, on the ref %s", (ref) => {
    const events = [
      "pull_request",
      "pull_request_target",
      "pull_request_review",
      "pull_request_review_comment",
    ];
    const payload = { pull_request: { number: 5 }, comment: { user: { type: "User" } } };
    const jobs = events.flatMap((name) => jobsStarted(workflow, name, payload, ref));
    expect(jobs.map(({ id, permissions }) => [id, permissions.contents])).toEqual([["review", "read"]]);
  });
});
