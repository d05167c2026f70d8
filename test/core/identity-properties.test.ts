import fc from "fast-check";
import { expect, it } from "vitest";
import { editRecord } from "../../src/core/record/edit/edit.ts";
import { recordModel } from "../../src/core/record/format/model.ts";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";
import { settleConflicts } from "../../src/core/record/merge/settle.ts";
import { withAnswer } from "../../src/core/record/questions/answer.ts";
import { uuid } from "../support/sandbox.js";
import { answersIn, questionsOf, repeatedNumbers, waitingIn, wordsOf } from "./words-oracle.js";

const at = "2026-03-01T12:00:00Z";
const plain = (value) => JSON.parse(JSON.stringify(value));
const edit = (stored, patch) =>
  plain(
    editRecord(stored, { id: uuid(1), idSource: "given", patch }, { name: "agent", hostname: "box", now: 0 }),
  );
const merge = (base, pushed, local) => plain(mergeRecords({ base, pushed, local }, at));
const some = (fields, ...requiredKeys) => fc.record(fields, { requiredKeys });
const of = fc.constantFrom;

// Few words, so that titles and numbers collide often.
const wording = { title: of("<a>", "<b>", "<c>"), description: of("<x>", "<y>", "<z>") };
const step = some({ id: of(1, 2), ...wording, done: of(true) }, "title");
const decision = some({ id: of("H1", "H2", "H3"), ...wording, options: of(["p", "q"], ["r"]) }, "title");
const proposal = some(
  { recommendation: of("<d>", "<e>", "<f>"), key_insight: wording.description },
  "recommendation",
);
const patches = some({
  next_steps: fc.array(step, { maxLength: 3 }),
  held_decisions: fc.array(decision, { maxLength: 1 }),
  agent_proposal: proposal,
});
const answerFirst = (record) => {
  const [first] = waitingIn(record);
  return first
    ? plain(withAnswer(record, first.name, { text: `to ${wordsOf(first.question)}`, by: "owner", at }))
    : record;
};
const records = fc
  .array(fc.tuple(patches, fc.boolean()), { maxLength: 4 })
  .map((history) =>
    history.reduce(
      (record, [patch, answers]) => (answers ? answerFirst : plain)(edit(record, patch).record),
      edit(undefined, {}).record,
    ),
  );

it("a patch moves no answer, names each text that it replaces, and drops no step", () => {
  fc.assert(
    fc.property(records, patches, (before, patch) => {
      const { record, notices } = edit(before, patch);
      expect(answersIn(record)).toEqual(expect.arrayContaining(answersIn(before)));
      expect(answersIn(record)).toHaveLength(answersIn(before).length);
      expect(repeatedNumbers(record)).toEqual([]);
      expect(record.next_steps?.length ?? 0).toBeGreaterThanOrEqual(before.next_steps?.length ?? 0);
      for (const text of JSON.stringify([before, patch]).match(/<\w>/g) ?? []) {
        expect(JSON.stringify([record, notices])).toContain(text);
      }
    }),
  );
});

it("a patch adds no item when it is repeated", () => {
  const sizes = (record) => ({ steps: record.next_steps?.length, questions: questionsOf(record).length });
  fc.assert(
    fc.property(records, patches, (before, patch) => {
      const once = edit(before, patch).record;
      expect(sizes(edit(once, patch).record)).toEqual(sizes(once));
    }),
  );
});

it("three clones that replay their commits keep each answer by its wording, and every item", () => {
  const kinds = [
    "ask",
    "reword",
    "describe",
    "propose",
    "explain",
    "answer",
    "answer",
    "step",
    "finish",
    "reorder",
    "sync",
    "sync",
  ];
  const actions = fc.array(fc.tuple(fc.nat(2), of(...kinds), fc.nat(20)), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(actions, (list) => {
      let remote = edit(undefined, {
        held_decisions: ["First?"],
        agent_proposal: { recommendation: "First" },
      }).record;
      // Each clone's commits, the first of which it shares with the remote.
      const clones = [[remote], [remote], [remote]];
      const [given, acknowledged] = [[], new Set()];
      const sync = (commits) => {
        commits.slice(1).forEach((local, index) => (remote = merge(commits[index], remote, local)));
        commits.splice(0, Infinity, remote);
      };

      list.forEach(([clone, kind, choice], n) => {
        const [commits, text] = [clones[clone], `<text ${n}>`];
        const record = commits.at(-1);
        const pick = (items = []) => items[choice % items.length];
        const write = (patch, replaced) => {
          const { record: next, notices } = edit(record, patch);
          if (notices.some((notice) => notice.includes(`was "${replaced}"`))) acknowledged.delete(replaced);
          acknowledged.add(text);
          commits.push(next);
        };
        const [held, waiting, open] = [
          pick(record.held_decisions),
          pick(waitingIn(record)),
          pick(record.next_steps),
        ];
        if (kind === "sync") sync(commits);
        if (kind === "ask") {
          write({ held_decisions: [choice % 2 ? { title: text } : { title: "Again?", description: text }] });
        }
        if (kind === "reword") write({ held_decisions: [{ id: held.id, title: text }] }, held.title);
        if (kind === "describe") {
          write({ held_decisions: [{ id: held.id, description: text }] }, held.description);
        }
        if (kind === "propose") write({ agent_proposal: { recommendation: text } });
        if (kind === "explain") {
          write({ agent_proposal: { key_insight: text } }, record.agent_proposal.key_insight);
        }
        if (kind === "step") write({ next_steps: [{ id: choice % 2, title: text }] });
        if (kind === "finish" && open) {
          write({ next_steps: [{ title: open.title.toUpperCase(), done: true, [text]: 1 }] });
        }
        if (kind === "reorder") {
          commits.push({
            ...record,
            held_decisions: record.held_decisions.toReversed(),
            next_steps: record.next_steps?.toReversed(),
          });
        }
        if (kind === "answer" && waiting) {
          given.push({ text, by: `owner ${clone}`, words: wordsOf(waiting.question) });
          commits.push(plain(withAnswer(record, waiting.name, { text, by: `owner ${clone}`, at })));
        }
      });
      clones.forEach(sync);

      expect([...acknowledged].filter((text) => !JSON.stringify(remote).includes(text))).toEqual([]);
      expect(repeatedNumbers(remote)).toEqual([]);
      expect(recordModel.safeParse(remote).success).toBe(true);
      // An answer that lost a merge comes back when its conflict is taken.
      const lostAnswer = () =>
        remote.conflicts?.findIndex(({ pointer }) => pointer.endsWith("/answer")) ?? -1;
      while (lostAnswer() >= 0) {
        remote = plain(settleConflicts(remote, "take", String(lostAnswer() + 1)).record);
      }
      expect(new Set(answersIn(remote))).toEqual(new Set(given));
    }),
  );
});
