import { describe, expect, it } from "vitest";
import { readComment } from "../../src/core/questions/comments/commands.ts";
import { toOrder } from "../../src/core/questions/comments/orders.ts";
import {
  asEnded,
  parseQuestionMarker,
  renderQuestionIssue,
} from "../../src/core/questions/question-issue.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { MAX_BODY } from "../../src/core/text/forge-markdown.ts";
import { madeUpToken, seeded, uuid } from "../support/sandbox.js";

const IN_THE_APP = { posts: [], ownLogin: "bot", byMail: false, senderNames: [], delayMs: 0 };

it("a reply that starts with a path is no command", () => {
  expect(readComment("/tmp/cache is fine", IN_THE_APP)).toEqual({
    kind: "words",
    text: "/tmp/cache is fine",
  });
});

describe("the session of a command", () => {
  const sessions = [
    { id: uuid(1), names: ["api"] },
    { id: uuid(2), names: ["docs"] },
    { id: uuid(3), names: ["later"], startedAt: 2000 },
  ];
  const order = (body, sessionId) =>
    toOrder(readComment(body, IN_THE_APP).commands[0], { at: 1000, sessions, sessionId });

  it("is the page's own unless an id says otherwise", () => {
    expect(order("/close all done", uuid(1))).toMatchObject({ id: uuid(1), notes: "all done" });
    expect(order("/close api", uuid(1))).toMatchObject({ id: uuid(1), notes: undefined });
    expect(order(`/close ${uuid(2)}`, uuid(1))).toMatchObject({ id: uuid(2) });
  });

  it("is never guessed from a word that is also a name, a mistyped id, or a name given out later", () => {
    expect(() => order("/note docs need work", uuid(1))).toThrow("also the name of another session");
    expect(() => order("/close 0000000f", uuid(1))).toThrow("No session");
    expect(() => order("/close later")).toThrow("No session");
  });

  it("names the issue's own question unless its first word names another", () => {
    const question = { id: uuid(1), name: "H1", fingerprint: "own" };
    const place = {
      at: 0,
      sessionId: uuid(1),
      question,
      sessions: [{ ...sessions[0], waiting: [{ name: "D2" }] }],
    };
    const decided = (text) => toOrder(readComment(`/decide ${text}`, IN_THE_APP).commands[0], place);
    expect(decided("use files")).toMatchObject({ fingerprint: "own", reply: "use files" });
    expect(decided("h1 2")).toMatchObject({ fingerprint: "own", reply: "2" });
    for (const text of ["d2 yes", "H3 yes", `${uuid(1)} 3 yes`]) {
      expect(decided(text).fingerprint).toBeUndefined();
    }
  });

  it("is forced only by a flag, not by prose", () => {
    expect(order("/close docs --force stale")).toMatchObject({ force: true, notes: "stale" });
    expect(order("/close docs we used --force there")).toMatchObject({ force: false });
    expect(order("/note docs try --force")).toMatchObject({ text: "try --force" });
  });
});

it("a question's issue keeps any text as text, within the limits, and its marker reads back", () => {
  const pick = seeded(17);
  const pieces = [
    "@all",
    "#1",
    "-->",
    "<img>",
    "\n# ",
    "`",
    "[a](b)",
    madeUpToken(),
    "word",
    " ",
    " ",
    "é".repeat(900),
  ];
  const text = () => `q ${Array.from({ length: pick(30) }, () => pieces[pick(pieces.length)]).join("")}`;
  const site = { server: "https://github.com", repo: "acme/ledger", ref: "main", prefix: "" };
  for (let round = 0; round < 40; round++) {
    const decision = {
      id: text().slice(0, 30),
      title: text(),
      description: text(),
      options: Array.from({ length: pick(80) }, text),
    };
    const record = { session_id: uuid(1), title: text(), host: text(), held_decisions: [decision] };
    const session = toSession({ record });
    const [question] = session.waiting;
    const { title, body } = renderQuestionIssue(site, session, question);
    const asked = { id: uuid(1), name: question.name, fingerprint: question.fingerprint };
    expect(parseQuestionMarker(body)).toEqual({ ...asked, isEnded: false });
    expect(parseQuestionMarker(asEnded(body))).toEqual({ ...asked, isEnded: true });
    const outsideCode = body.replace(/^.*/, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    expect(outsideCode).not.toMatch(/@all|#1|<img|-->|\[a\]|^# /m);
    expect(body).not.toContain(` ${madeUpToken()} `);
    expect([title.length <= 256, body.length <= MAX_BODY]).toEqual([true, true]);
  }
});
