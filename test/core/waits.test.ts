import { describe, expect, it } from "vitest";
import { routeMessage } from "../../src/core/live/board/route-message.ts";
import { answerQuestion } from "../../src/core/questions/answer-question.ts";
import { renderQuestionIssue } from "../../src/core/questions/question-issue.ts";
import { toolAnswers } from "../../src/core/questions/waits/verdict.ts";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { asMessage, messagesOf, withOutcomes } from "../../src/core/record/session/messages.ts";
import { ago, boardOf, onBoard } from "../support/boards.js";
import { madeUpToken, seeded, uuid } from "../support/sandbox.js";
import { forwarded } from "../support/waits.js";

const SITE = { server: "https://github.com", repo: "acme/ledger", branch: "main", prefix: "" };
const recordWith = (decision) => ({
  session_id: uuid(1),
  status: "held",
  held_decisions: [{ id: "H1", ...decision }],
});
const reply = (record, text) => answerQuestion(record, { name: "H1" }, { text, by: "owner", at: ago(0) });

describe("a request", () => {
  const PIECES = [
    "rm -rf",
    " ",
    "  ",
    "\n",
    "\n\n",
    "`",
    "```",
    "@owner",
    "#12",
    "acme/app#3",
    "<!--",
    "-->",
    "<img src=x>",
    "[a](b)",
    "\u202e",
    "\u200b",
    "\t",
    "\r",
    "# ",
    "> ",
    ` ${madeUpToken()} `,
  ];

  it.each([1, 2, 3])("stays text, and can be allowed only if it is shown whole (seed %i)", (seed) => {
    const random = seeded(seed);
    for (let round = 0; round < 200; round++) {
      const text = `x${Array.from({ length: 1 + random(12) }, () => PIECES[random(PIECES.length)]).join("")}x`;
      const decision = forwarded({ kind: random(2) ? "permission" : "plan", summary: text, text });
      const session = toSession({ record: recordWith(decision) });
      const { title, body } = renderQuestionIssue(SITE, session, session.waiting[0]);
      const outsideCode = `${title}\n${body.split("\n---\n")[0]}`
        .replace(/<!-- sessledger:.*?-->/g, "")
        .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
      expect({ text, outsideCode }).toEqual({
        text,
        outsideCode: expect.not.stringMatching(/[@<`]|#\d|\]\(/),
      });
      expect(JSON.stringify([decision, title, body])).not.toContain(madeUpToken());
      const isWhole = decision.wait.quote === text.replaceAll("\r\n", "\n");
      expect({ text, options: decision.options }).toEqual({
        text,
        options: isWhole ? ["Allow", "Refuse"] : ["Refuse"],
      });
    }
  });

  it("of a megabyte fits into an issue, whatever it is made of", () => {
    for (const piece of ["a ", "`", "\n@a", "#1 ", "`~"]) {
      const session = toSession({
        record: recordWith(forwarded({ text: piece.repeat(2 ** 20 / piece.length) })),
      });
      expect(renderQuestionIssue(SITE, session, session.waiting[0]).body.length).toBeLessThan(60_000);
    }
  });

  it.each([
    ["Allow", true],
    ["allow.", true],
    ["1", true],
    ["Refuse", false],
    ["Don't allow", false],
    ["Allow, but only on staging", false],
    ["Allow it tomorrow", false],
    ["yes", false],
  ])("is allowed by the reply %j: %s", (text, isAllowed) => {
    expect(reply(recordWith(forwarded()), text).allows !== undefined).toBe(isAllowed);
  });

  it("keeps the pane's answer where a reply has crossed it, and notes that the reply came to nothing", () => {
    const base = recordWith(forwarded());
    const local = recordWith({ ...base.held_decisions[0], answer: { text: "Refuse", in_pane: true } });
    const merged = mergeRecords({ base, pushed: reply(base, "Allow").record, local }, ago(0));
    expect(merged.held_decisions).toMatchObject([
      { answer: { text: "Refuse" }, wait: { undelivered: "moved-on" } },
    ]);
  });
});

describe("the answer to a question tool", () => {
  const ask = (text, ...labels) => ({ text, options: labels.map((label) => ({ label })) });
  const answersTo = (questions, text) => {
    const { question } = reply(
      recordWith(forwarded({ kind: "question", summary: "Asked", questions })),
      text,
    );
    return toolAnswers(questions, question, question.answer.text).answers;
  };
  const TWO = [ask("Retry?", "Yes", "No"), ask("Log?", "All", "Errors")];

  it.each([
    [[ask("Which issue?", "Fix #12", "None")], "1", [["Fix #12"]]],
    [[ask("How many?", "1", "3", "5")], "3", [["3"]]],
    [[ask("Retry?", "Yes", "No")], "Only on <b>Friday", [["Only on &lt;b>Friday"]]],
    [TWO, "2a and 1B", [["No"], ["All"]]],
    [TWO, "1a 2a 2b", [["Yes"], ["All", "Errors"]]],
  ])("is the harness's own label, or the owner's words (%#)", (questions, text, answers) => {
    expect(answersTo(questions, text)).toEqual(answers);
  });

  it("is refused where a number could go with any of several questions", () => {
    expect(() => answersTo(TWO, "2")).toThrow("Several questions");
  });
});

describe("a message", () => {
  const session = (n, fields) => ({
    id: uuid(n),
    status: "in_progress",
    host: "desk",
    lastActivityAt: Date.now() - 600_000,
    ...fields,
  });
  const ended = session(1, { status: "unreviewed" });
  const child = (n, minutes) =>
    session(n, { derivedFrom: uuid(1), startedAt: Date.now() - minutes * 60_000 });
  const desk = (...running) => [
    boardOf(
      "desk",
      running.map((n) => onBoard(n, `s${n}`)),
      { obey: ["messages"] },
    ),
  ];

  it.each([
    ["one that runs", [session(1)], desk(1), 1],
    ["a closed one that still runs", [session(1, { status: "complete" })], desk(1), 1],
    ["one of a machine with no board", [session(1)], [], 1],
    ["a held one that has left its board", [session(1, { status: "held" })], desk(), undefined],
    ["one whose end is newer than its board", [ended], desk(1), undefined],
    ["a cleared one", [ended, child(2, 10)], desk(2), 2],
    ["one that was forked and has ended", [ended, child(2, 60)], desk(2), undefined],
    ["one with two successors", [ended, child(2, 10), child(3, 9)], desk(2, 3), undefined],
    ["one that follows itself", [{ ...child(1, 10), status: "unreviewed" }], desk(), undefined],
  ])("for %s goes to the agent that can get it, or to none", (_, sessions, boards, n) => {
    expect(routeMessage(uuid(1), { sessions, boards, now: Date.now() })?.id).toBe(n && uuid(n));
  });

  it("survives a merge with the same words from another machine, and with the delivery of an earlier one", () => {
    const [first, second, third] = [3, 2, 1].map((n) => ({
      ...asMessage(`${n}`),
      at: ago(n),
      by: "a",
      what: "Go on.",
    }));
    const base = { session_id: uuid(1), status: "in_progress", observations: [first] };
    const delivered = new Map([[first.id, { message: "delivered", delivered_at: ago(0) }]]);
    const local = withOutcomes({ ...base, observations: [first, second] }, delivered);
    const merged = mergeRecords({ base, pushed: { ...base, observations: [first, third] }, local }, ago(0));
    expect(messagesOf(merged)).toMatchObject([
      { id: first.id, isQueued: false },
      { id: second.id, isQueued: true },
      { id: third.id, isQueued: true },
    ]);
  });
});
