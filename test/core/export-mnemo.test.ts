import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderLog } from "../../src/core/export/log.ts";
import { renderNote } from "../../src/core/export/note.ts";
import { DEFAULT_SETTINGS } from "../../src/core/export/vault-settings.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { uuid } from "../support/sandbox.js";
import { planOf } from "../support/vault-plans.js";

const HANDOFF = "Meta — Session Handoff.md";
const NOW = Date.parse("2026-03-31T12:00:00Z");
const HEAD = "---\ntype: meta\ntags: [meta, handoff]\n---\n\n# Handoff\n\n";
const THEIRS = "- 2026-03-20 · site · open 1 · [[Session — 2026-03-20 By mnemo]]\n";

const session = (n, date, fields = {}) =>
  toSession({
    record: {
      session_id: uuid(n),
      title: `Work ${n}`,
      project: "app",
      date,
      next_steps: ["a", "b"],
      ...fields,
    },
  });
const pointer = (n, date, open = 2) => `- ${date} · app · open ${open} · [[Session — ${date} Work ${n}]]\n`;
const tasksPlan = (sessions, text, { handoff = {}, now = NOW } = {}) =>
  planOf(sessions, text === undefined ? [] : [{ path: HANDOFF, text }], { ...DEFAULT_SETTINGS, handoff }, now)
    .tasks;
const after = (...given) => tasksPlan(given[0], given[1], given[2]).handoff.after;

// mnemo reads notes of `type: session` that have a date. It counts each empty box, and under a heading such as
// "Next steps" each other bullet too, nested ones included.
it("a note gives mnemo each open step once, and no finished one", () => {
  const next_steps = [
    { title: "Open", description: "Two\n- lines", owner: "ops" },
    { title: "Finished", done: true, owner: "ops" },
  ];
  const note = renderNote(session(1, "2026-03-02", { next_steps }));
  expect(note).toMatch(/^date: 2026-03-02\n[^]*^type: session\n---\n/m);
  expect(
    /## Next steps\n\n([^]*?)\n\n/
      .exec(note)[1]
      .replace(/ \^sl-.*/g, "")
      .split("\n"),
  ).toEqual(["- [ ] Open · Two - lines · Owner: ops", "- [x] Finished · Owner: ops"]);
});

describe("a handoff note that is an index", () => {
  const sessions = [session(1, "2026-01-05"), session(2, "2026-03-10"), session(3, "2026-03-30")];

  it("gains a line for each session of the last 31 days, newest first, among mnemo's own", () => {
    const updated = after(sessions, `${HEAD}${THEIRS}\nMine`);
    expect(updated).toBe(`${HEAD}${pointer(3, "2026-03-30")}${THEIRS}${pointer(2, "2026-03-10")}\nMine`);
    expect(after(sessions, updated)).toBe(updated);
  });

  it("counts the steps that are open now, also in a line that was edited", () => {
    const next_steps = [{ title: "a", done: true }, "b"];
    const edited = (open) => HEAD + pointer(3, "2026-03-30", open).replace("\n", " urgent\n");
    expect(after([session(3, "2026-03-30", { next_steps })], edited(2))).toBe(edited(1));
  });

  it("loses our lines as they age, but never its form", () => {
    const now = Date.parse("2026-09-01");
    expect(after(sessions, after(sessions, HEAD + THEIRS), { now })).toBe(HEAD + THEIRS);
    expect(after(sessions, after(sessions, HEAD), { now })).toBe(HEAD + pointer(3, "2026-03-30"));
  });

  it("is started under the config of a mnemo that keeps one, but a list of steps stays a list", () => {
    const handoff = { maxLineBytes: 200 };
    expect(after(sessions, undefined, { handoff })).toContain(`\n\n${pointer(3, "2026-03-30")}`);
    expect(after(sessions, `${HEAD}## 2026-03-01 Mine\n`, { handoff })).not.toContain("· open");
  });

  it("keeps a line to 200 bytes at the project's cost, and never cuts the link", () => {
    const [line] = after([session(1, "2026-03-30", { project: "проект".repeat(40) })], HEAD).match(/^- .*/m);
    expect(Buffer.byteLength(line)).toBeLessThanOrEqual(200);
    expect(line).toMatch(/^- 2026-03-30 · проект.*… · open 2 · \[\[Session — 2026-03-30 Work 1\]\]$/);
  });

  it("stays within 56 KB, and says how many sessions it has no room for", () => {
    const crowd = Array.from({ length: 400 }, (_, n) =>
      session(n, "2026-03-30", { project: "p".repeat(150) }),
    );
    const { handoff, notices } = tasksPlan(crowd, HEAD + THEIRS);
    expect(Buffer.byteLength(handoff.after)).toBeLessThanOrEqual(56 * 1024);
    expect(handoff.after).toContain(THEIRS);
    expect(notices).toEqual([
      expect.stringContaining(`for ${401 - handoff.after.match(/^- /gm).length} sessions`),
    ]);
  });

  it("is freed of the 570 steps that exports had added, which go to the archive whole", () => {
    const next_steps = Array.from({ length: 10 }, (_, n) => `Step ${n} ${"word ".repeat(20)}`);
    const many = Array.from({ length: 57 }, (_, n) => session(n, "2026-03-30", { next_steps }));
    const lists = after(many, undefined).replace("- [ ] Step 0", "- [ ] My own\n- [ ] Step 0");
    const { handoff, archive, notices } = tasksPlan(many, `${HEAD}${THEIRS}\n${lists}`);
    expect(Buffer.byteLength(lists)).toBeGreaterThan(56 * 1024);
    expect(Buffer.byteLength(handoff.after)).toBeLessThan(8 * 1024);
    expect(handoff.after.match(/ · open 10 · /g)).toHaveLength(57);
    expect(handoff.after).toContain("- [ ] My own");
    expect((handoff.after + archive.after).match(/- \[ \] Step/g)).toHaveLength(570);
    expect(notices).toEqual([]);
  });

  it("keeps every line that is not ours, in order, and a second export changes nothing", () => {
    const day = fc
      .integer({ min: 0, max: 60 })
      .map((ago) => new Date(NOW - ago * 864e5).toISOString().slice(0, 10));
    const line = fc.oneof(
      day.map((date) => `- ${date} · x · open 0 · [[Theirs]]`),
      fc.constantFrom("Mine", "## Mine", "- [ ] Mine"),
    );
    const cases = [
      fc.array(day),
      fc.array(line),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom(0.3, 56),
    ] as const;
    fc.assert(
      fc.property(...cases, (days, lines, ending, maxKB) => {
        const some = days.toSorted().map((date, n) => session(n, date));
        const text = (HEAD + lines.join("\n")).replaceAll("\n", ending);
        const once = after(some, text, { handoff: { maxKB } });
        const notOurs = (all) => all.split(ending).filter((one) => one && !one.includes("Work"));
        expect(notOurs(once)).toEqual(notOurs(text));
        expect(after(some, once, { handoff: { maxKB } })).toBe(once);
      }),
      { seed: 20, numRuns: 80 },
    );
  });
});

describe("double brackets in a record", () => {
  const noteOf = (text) => renderNote(session(1, "2026-03-02", { work_completed: [text] }));

  it.each(["[[Redis]]", "Moved to [[Atom — Redis|the cache]], see ([[Кэш#Limits]])"])(
    "are a link in a note: %s",
    (text) => {
      expect(noteOf(text)).toContain(`\n- ${text}\n`);
    },
  );

  it("are a link in a step, and stay text in a log", () => {
    const linking = session(1, "2026-03-30", { next_steps: ["Tune [[Redis]]"] });
    expect(after([linking], undefined)).toContain("- [ ] Tune [[Redis]] ^sl-");
    expect(renderLog(linking)).toContain("- Tune \\[\\[Redis]]");
  });

  it.each([
    "![[Secret]]",
    "if [[ -f x ]]",
    "grid [[1, 2]]",
    "app/[[slug]].tsx",
    "run `cat [[name]]` now",
    "[[../outside]]",
    "[[a]](https://example.test)",
    "[[<% tp.user.run() %>]]",
    "[[a %% b]]",
  ])("stay text in %s", (text) => {
    expect(noteOf(text).match(/\[\[.*/g)).toEqual(["[[MOC — Sessions]]"]);
  });
});
