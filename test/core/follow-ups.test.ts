import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyLifecycle } from "../../src/core/record/edit/lifecycle.ts";
import { withAnswer } from "../../src/core/record/questions/answer.ts";
import { numberSteps, stepsOf, withStepsDone } from "../../src/core/record/session/steps.ts";
import { scanReferences } from "../../src/core/text/references/references.ts";
import { uuid } from "../support/sandbox.js";

const at = (hour) => `2026-03-09T${hour}:00:00Z`;
const answer = (text = "yes", hour = 12) => ({ text, by: "owner", at: at(hour) });
const QUESTION = { id: "H1", title: "Drop staging?" };
const STEP = 'Act on the answer "yes" to "Drop staging?"';
const ENDED = {
  session_id: uuid(1),
  status: "unreviewed",
  last_activity_at: at(10),
  held_decisions: [{ ...QUESTION, answer: answer() }],
};
const open = (record) => numberSteps(stepsOf(record)).flatMap(({ title, done }) => (done ? [] : title));

describe("an answer", () => {
  it.each([
    ["has ended", {}],
    ["has died", { status: "interrupted" }],
    ["was closed before", { status: "complete", last_activity_at: null, metadata: { closed_at: at(11) } }],
    ["was closed afterwards by someone else", { status: "complete", metadata: { closed_at: at(13) } }],
    ["was only left afterwards", { last_activity_at: at(13), recap: { reply: { at: at(10) } } }],
  ])("is an open step of a session that %s", (_, change) => {
    expect(open({ ...ENDED, ...change })).toEqual([STEP]);
  });

  it.each([
    ["the session runs", { status: "in_progress" }],
    ["the session waits for another", { status: "held" }],
    ["the session went on", { last_activity_at: at(13) }],
    ["the agent replied", { recap: { reply: { at: at(13) } } }],
    [
      "the agent wrapped up in the same turn",
      {
        status: "complete",
        recap: {},
        metadata: { closed_at: at(13), closed_by: `claude session ${uuid(1)}` },
      },
    ],
    ["it has no time", { held_decisions: [{ ...QUESTION, answer: "yes" }] }],
    [
      "it was for other words",
      { held_decisions: [{ ...QUESTION, answer: answer(), answered_wording: "x" }] },
    ],
    [
      "it is to the agent's own prompt",
      { held_decisions: [{ ...QUESTION, answer: answer(), wait: { kind: "permission", id: "call" } }] },
    ],
  ])("is no step where %s", (_, change) => {
    expect(open({ ...ENDED, ...change })).toEqual([]);
  });

  it("is a step of a session that ended while it was held, until that is resumed", () => {
    const held = { ...ENDED, status: "held", held_decisions: [QUESTION, { id: "H2", title: "Which port?" }] };
    const answered = withAnswer(applyLifecycle(held, { status: "unreviewed" }), "H1", answer());
    expect(open(answered)).toEqual([STEP]);
    expect(open(applyLifecycle(answered, { status: "in_progress" }))).toEqual([]);
    expect(applyLifecycle(held, { status: "unreviewed", isUnseen: true })).toEqual(held);
  });

  it("stays done when its question is renumbered, and opens a new step each time that it changes", () => {
    let { record } = withStepsDone(ENDED, ["1"]);
    expect(open({ ...record, held_decisions: [{ ...record.held_decisions[0], id: "H7" }] })).toEqual([]);
    record = withAnswer(record, "H1", answer("no", 13));
    expect(open(record)).toEqual([STEP.replace("yes", "no")]);
    record = withAnswer(withStepsDone(record, ["2"]).record, "H1", answer("yes", 14));
    expect(open(record)).toEqual([`${STEP} (2)`]);
  });

  it("of any words is finished by its number, keeps the other numbers, and stores no bare reference", () => {
    const words = fc
      .array(fc.constantFrom("yes", "`#12`", "`", '"', "\n", "x".repeat(37), " ", "é."), { maxLength: 9 })
      .map((parts) => `a${parts.join("")}`);
    fc.assert(
      fc.property(
        fc.array(fc.tuple(words, words), { minLength: 1, maxLength: 4 }),
        fc.nat(),
        (asked, pick) => {
          const held_decisions = asked.map(([title, text]) => ({ title, answer: answer(text) }));
          const before = { ...ENDED, next_steps: ["First"], next: "Second", held_decisions };
          const steps = numberSteps(stepsOf(before));
          expect(steps).toHaveLength(asked.length + 2);
          const number = 1 + (pick % steps.length);
          const { record } = withStepsDone(before, [`${number}`]);
          expect(numberSteps(stepsOf(record))).toEqual(
            steps.map((one) => ({ ...one, done: one.number === number })),
          );
          expect(steps.flatMap(({ title }) => scanReferences(title).bare)).toEqual([]);
        },
      ),
    );
  });
});
