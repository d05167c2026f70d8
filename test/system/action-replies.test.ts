import { describe, expect, it } from "vitest";
import { askingRig, DATABASE, isObeyed, OWNER, TEAMMATE } from "../support/phone.js";
import { pathOf, uuid } from "../support/sandbox.js";

const decisionIn = (rig) => rig.stored().held_decisions[0];
const OLD_MAIL =
  "\n\nOn Mon, 5 Jan 2026 at 10:00, github-actions[bot] ***@***.***> wrote:\n\n> Which database?";

/** The ledger as a machine would write it, after it has taken in what the Action pushed. */
async function onTheMachine(rig, args) {
  rig.pull();
  const result = await rig.box.ledger("work").must(args);
  rig.push();
  await rig.run();
  return result;
}

describe("a reply on a question's issue", () => {
  it("picks a number among numbers by its text", async () => {
    const rig = await askingRig({
      held_decisions: [{ id: "H1", title: "Retries?", options: ["1", "3", "5", "10"] }],
    });
    expect(rig.questions()[0].body).toContain("an option's letter");
    rig.say("3");
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("3");
  });

  it("is stored whole from the app, and trimmed only when the forge says that it came by mail", async () => {
    const typed = `Postgres for now.\n\nBut not before 18:00, and ask @ops about these:\n- users${OLD_MAIL.split("\n\n>")[0]}`;
    const rig = await askingRig();
    rig.say(typed);
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe(typed);
    rig.mail(`2\n\nThe Owner\nAcme Ltd${OLD_MAIL}`, { by: { ...OWNER, name: "The Owner" } });
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("SQLite");
  });

  it("waits for a later run while the forge cannot say how it came", async () => {
    const rig = await askingRig();
    rig.mail("Away until Monday.", { seconds: 5 });
    rig.forge.fault = ({ path }) =>
      path === "/graphql" ? [200, { errors: [{ message: "Try again" }] }] : undefined;
    expect(await rig.onComment()).toMatchObject({ status: 0, log: expect.stringContaining("next run") });
    expect(decisionIn(rig).answer).toBeUndefined();
    expect(rig.forge.writes()).toEqual([]);
  });

  it("asks back, gets the agent's reply on the same issue, and then answers", async () => {
    const rig = await askingRig();
    const asked = rig.say("Which column do you mean?");
    await rig.onComment();
    await rig.onComment();
    expect(decisionIn(rig)).toEqual({
      ...DATABASE,
      asked_back: [{ text: "Which column do you mean?", by: "owner", at: asked.created_at }],
    });
    expect(isObeyed(asked)).toBe(true);

    await onTheMachine(rig, ["explain", uuid(1), "H1", "The one named @total"]);
    expect(rig.work.git("log", "-1", "--format=%B")).not.toContain("Quiet");
    await rig.run({ event: "schedule" });
    expect(rig.questions()).toMatchObject([{ state: "open" }]);
    rig.say("2");
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("SQLite");
    expect(rig.replies()).toEqual([
      expect.stringMatching(/^Passed to the agent as a question/),
      "@owner The agent replies:\n\n> The one named `@total`  ",
      expect.stringMatching(/^Stored the answer/),
    ]);
  });

  it("is stored with its question mark after /decide", async () => {
    const rig = await askingRig();
    rig.say("/decide Why not both?");
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("Why not both?");
  });

  it("changes the answer when it picks another option later, once, and says so", async () => {
    const rig = await askingRig();
    rig.say("2");
    await rig.onComment();
    const change = rig.say("the first one", { by: TEAMMATE });
    // The run is cut off between its push and its reply.
    rig.forge.fault = ({ method, path }) =>
      method === "POST" && path !== "/graphql" ? [500, {}] : undefined;
    await rig.onComment();
    rig.forge.fault = () => undefined;
    await rig.onComment();
    await rig.onComment();
    expect(decisionIn(rig)).toMatchObject({
      answer: { text: "Postgres", by: "teammate", at: change.created_at },
      earlier_answers: [{ text: "SQLite", by: "owner" }],
    });
    expect(rig.replies()).toEqual([expect.stringContaining("SQLite"), "Changed the answer to: Postgres"]);
  });

  it("does not replace an answer that was given after it", async () => {
    const rig = await askingRig();
    rig.say("2");
    await onTheMachine(rig, ["decide", uuid(1), "H1", "1"]);
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("Postgres");
    expect(rig.replies().at(-1)).toContain("answered meanwhile");
  });
});

describe("a mail robot", () => {
  /** Answers each new post of ours, as long as there is one. */
  async function letRobotTalk(rig, mail) {
    for (let [turn, seen] = [1, -1]; rig.replies().length > seen && turn < 5; turn++) {
      seen = rig.replies().length;
      mail(turn);
      await rig.onComment();
    }
  }

  it.each([
    ["that is out of office", (rig) => () => rig.mail("I am away until 12 January.", { seconds: 20 })],
    [
      "that is slow, quotes, and never says the same",
      (rig) => (turn) => rig.mail(`Ticket ${turn} is open\nHelp Desk ${turn}${OLD_MAIL}`, { seconds: 7200 }),
    ],
  ])("%s gets one reply, stores nothing and shuts out no answer", async (_, robot) => {
    const rig = await askingRig();
    await letRobotTalk(rig, robot(rig));
    expect(rig.replies()).toEqual([expect.stringMatching(/^@owner Not stored\. .*or reply in the app/)]);
    expect(rig.actionCommits()).toEqual([]);

    rig.mail(`2${OLD_MAIL}`);
    await rig.onComment();
    rig.mail("I am away until 12 January.", { seconds: 20, by: TEAMMATE });
    await rig.onComment();
    expect(decisionIn(rig).answer.text).toBe("SQLite");
    expect(rig.replies()).toHaveLength(2);
  });
});

describe("a question's issue", () => {
  it("closes when the question is withdrawn, and the same words asked again get another", async () => {
    const rig = await askingRig();
    await onTheMachine(rig, ["withdraw", uuid(1), "H1"]);
    expect(rig.replies()).toEqual([expect.stringContaining("no longer asks")]);
    const { id: _, ...again } = DATABASE;
    await onTheMachine(rig, [
      "record",
      uuid(1),
      "--from",
      rig.box.write("again.json", { held_decisions: [again] }),
    ]);
    expect(rig.questions()).toMatchObject([{ state: "closed" }, { state: "open" }]);
    rig.say("2");
    await rig.onComment();
    expect(rig.stored().held_decisions).toEqual([{ ...DATABASE, id: "H2" }]);
  });

  it("is opened anew when an answered question is reworded by hand", async () => {
    const rig = await askingRig();
    rig.say("2");
    await rig.onComment();
    rig.pull();
    rig.work.write(pathOf(uuid(1)), rig.work.read(pathOf(uuid(1))).replace("Which database?", "Drop which?"));
    rig.push();
    await rig.run();
    expect(rig.questions()).toMatchObject([{ state: "closed" }, { state: "open", title: "Drop which?" }]);
    expect(rig.questions()[1].body).not.toMatch(/answer.*SQLite/i);
  });
});

it("the review of a closing mentions the owner whose own token opened the pull request", async () => {
  const rig = await askingRig();
  rig.forge.addIssue("acme/ledger#5", { pull_request: {} });
  const head = { ref: `sessledger/close/${uuid(1)}/20260105100000000`, sha: "0" };
  rig.forge.pulls.push({ number: 5, state: "open", html_url: "", head, user: OWNER });
  await rig.review(() => rig.put(1, { status: "complete" }));
  expect(rig.forge.comments("acme/ledger#5")[0].body).toMatch(/\n@owner This closing waits for you\.$/);
});
