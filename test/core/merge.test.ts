import fc from "fast-check";
import { expect, it } from "vitest";
import { applyPatch } from "../../src/core/record/edit/patch.ts";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";

const at = "2026-03-01T12:00:00Z";
const plain = (value) => JSON.parse(JSON.stringify(value));
const merge = (base, pushed, local) =>
  plain(mergeRecords({ base, pushed: { ...base, ...pushed }, local: { ...base, ...local } }, at));

it("takes a change on one side, and lets an edit beat a removal", () => {
  const base = { mission: "a", outcome: "b", next_steps: ["gone", { title: "edited" }] };
  const merged = merge(
    base,
    { mission: undefined, outcome: "B", next_steps: [] },
    { mission: "A", next_steps: ["gone", { title: "edited", done: true }, "new"] },
  );
  expect(merged).toEqual({
    mission: "A",
    outcome: "B",
    next_steps: [{ title: "edited", done: true }, "new"],
  });
});

it("keeps the pushed words in a clash and files the others, whatever the clocks say", () => {
  const merged = merge(
    { title: "a" },
    { title: "pushed", last_activity_at: "2026-01-01" },
    { title: "local", last_activity_at: "2030-01-01" },
  );
  expect(merged).toEqual({
    title: "pushed",
    last_activity_at: "2030-01-01",
    conflicts: [{ pointer: "/title", value: "local", at }],
  });
});

it("settles clashing facts by the later activity, with no conflict", () => {
  const merged = merge(
    {},
    { host: "a", last_activity_at: "2026-01-01", started_at: "2025-01-01" },
    { host: "b", last_activity_at: "2026-01-02", started_at: "2025-02-01" },
  );
  expect(merged).toEqual({ host: "b", last_activity_at: "2026-01-02", started_at: "2025-01-01" });
});

it.each([[0], [1]])("lets meaning beat facts, and a closing beat an open status (order %i)", (order) => {
  const base = { status: "in_progress", title: "first", title_source: "prompt" };
  const closing = {
    status: "complete",
    title: "written",
    title_source: undefined,
    metadata: { closed_by: "me", closed_at: at },
  };
  const other = {
    status: "held",
    do_not_close: true,
    title: "derived",
    title_source: "generated",
    last_activity_at: "2030-01-01",
  };
  const [pushed, local] = order ? [closing, other] : [other, closing];
  expect(merge(base, pushed, local)).toEqual(
    plain({ ...closing, do_not_close: false, last_activity_at: "2030-01-01" }),
  );
});

it("gives the unpushed H3 the next number, and lets its later answer follow it", () => {
  const old = { id: "H2", title: "old" };
  const [theirs, ours] = [
    { id: "H3", title: "theirs" },
    { id: "H3", title: "ours" },
  ];
  const first = merge(
    { held_decisions: [old] },
    { held_decisions: [old, theirs] },
    { held_decisions: [old, ours] },
  );
  expect(first.held_decisions).toEqual([old, theirs, { id: "H4", title: "ours" }]);
  const second = merge({ held_decisions: [old, ours] }, first, {
    held_decisions: [old, { ...ours, answer: "yes" }, { id: "H4", title: "later" }],
  });
  expect(second).toEqual({
    held_decisions: [old, theirs, { id: "H4", title: "ours", answer: "yes" }, { id: "H5", title: "later" }],
  });
});

it("loses no words that either side wrote, and adds nothing when repeated", () => {
  const patchOf = (side) => {
    const words = fc.nat(99).map((n) => `<${side}${n}>`);
    const items = fc.uniqueArray(fc.record({ title: fc.constantFrom("a", "b", "c"), description: words }), {
      selector: ({ title }) => title,
    });
    const decisions = items.map((list) => list.map((item, n) => ({ id: `H${n + 1}`, ...item })));
    return fc.record(
      {
        title: words,
        tags: fc.uniqueArray(words),
        failures: items,
        held_decisions: decisions,
        own: fc.record({ deep: words }),
      },
      { requiredKeys: [] },
    );
  };
  fc.assert(
    fc.property(patchOf("base"), patchOf("pushed"), patchOf("local"), (base, a, b) => {
      const [pushed, local] = [applyPatch(base, a), applyPatch(base, b)];
      const merged = merge(base, pushed, local);
      for (const words of JSON.stringify([pushed, local]).match(/<[pl]\w+>/g) ?? []) {
        expect(JSON.stringify(merged)).toContain(words);
      }
      const ids = merged.held_decisions?.map(({ id }) => id) ?? [];
      expect(new Set(ids).size).toBe(ids.length);
      expect(merge(base, merged, merged)).toEqual(merged);
    }),
    { numRuns: 3000 },
  );
});
