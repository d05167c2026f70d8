import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { anonymiser } from "../../src/core/export/anonymise.ts";
import { renderHandoff } from "../../src/core/export/handoff.ts";
import { harvestRows, jsonLine } from "../../src/core/export/harvest-rows.ts";
import { renderLog } from "../../src/core/export/log.ts";
import { renderNote } from "../../src/core/export/note.ts";
import { planLogs } from "../../src/core/export/plan-logs.ts";
import { DEFAULT_SETTINGS } from "../../src/core/export/vault-settings.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { uuid } from "../support/sandbox.js";
import { planOf, selectionOf } from "../support/vault-plans.js";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const expected = (name) => `expected/export/${name}`;
const full = read("../repo/formats/record-1.0.0.json");
const odd = read(expected("odd-record.json"));
const sessions = [full, odd].map((record) => toSession({ record }));
const RENDERERS = { note: renderNote, log: renderLog, handoff: renderHandoff };

describe.each(Object.entries(RENDERERS))("the %s", (name, renderer) => {
  const render = (record) => renderer(toSession({ record }));
  it("shows a record with every field", async () => {
    await expect(render(full)).toMatchFileSnapshot(expected(`${name}.md`));
  });

  it("keeps odd text as text, and marks what is unverified", async () => {
    await expect(render(odd)).toMatchFileSnapshot(expected(`odd-${name}.md`));
  });

  it("takes any shape in any field", () => {
    const keys = fc.constantFrom("title", "description", "items", "answer", "quote", "id", "issues", "notes");
    const shaped = fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 3 });
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), shaped, fc.array(shaped, { maxLength: 2 }));
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...Object.keys(full)), value), (record) => {
        expect(render(record)).not.toMatch(/\[object Object\]|undefined/);
      }),
      { numRuns: 100 },
    );
  });
});

describe("the pages that list sessions", () => {
  const now = Date.parse("2026-04-01");

  it("are a hub and a handoff note in a vault", async () => {
    const { notes, hub, tasks } = planOf(sessions, [], DEFAULT_SETTINGS, now);
    await expect(notes[0].after).toMatchFileSnapshot(expected("vault-note.md"));
    await expect(hub.after).toMatchFileSnapshot(expected("vault-hub.md"));
    await expect(tasks.handoff.after).toMatchFileSnapshot(expected("vault-handoff.md"));
  });

  it("include an archive once the handoff note is full", async () => {
    const settings = { ...DEFAULT_SETTINGS, handoff: { maxKB: 0.1, keepDays: 14 } };
    const { path, after } = planOf(sessions, [], settings, now).tasks.handoff;
    const pages = [{ path, text: after.replaceAll("[ ] ", "[x] ") }];
    const { archive } = planOf(sessions, pages, settings, now).tasks;
    await expect(archive.after).toMatchFileSnapshot(expected("vault-archive.md"));
  });

  it("are an index in a folder of logs", async () => {
    await expect(planLogs(selectionOf(sessions), []).changes.at(-1).after).toMatchFileSnapshot(
      expected("INDEX.md"),
    );
  });

  it("give a crowded day a bounded number of links, in both directions", () => {
    const crowd = Array.from({ length: 60 }, (_, n) =>
      toSession({
        record: { session_id: uuid(n), title: "Same", date: "2026-03-02" },
      }),
    );
    const { notes } = planOf(crowd, [], DEFAULT_SETTINGS, now);
    const linksOf = ({ after }) => notes.filter(({ path }) => after.includes(`[[${path.slice(0, -3)}]]`));
    expect(new Set(notes.map(({ path }) => path)).size).toBe(60);
    expect(linksOf(notes[30])).toHaveLength(20);
    expect(linksOf(notes[30]).every((other) => linksOf(other).includes(notes[30]))).toBe(true);
  });
});

it("a handoff stays short however long the record is", () => {
  const many = Array.from({ length: 500 }, (_, n) => ({ title: `Item ${n} ${"word ".repeat(200)}` }));
  const text = renderHandoff(
    toSession({ record: { ...full, work_completed: many, next_steps: many, held_decisions: many } }),
  );
  expect(text.length).toBeLessThan(4000);
  expect(text).toContain("- Start with: Item 0 word");
  expect(text.match(/and 495 more/g)).toHaveLength(3);
});

it("facts, a derived title and a mined harvest are not meaning", () => {
  const hasMeaning = (record) => toSession({ record }).hasWrittenWords;
  const facts = { title: "fix it", title_source: "prompt", files_touched: ["a"], next_steps: [] };
  expect(hasMeaning({ ...facts, harvest: { mined: true, items: ["x"] } })).toBe(false);
  expect(hasMeaning({ ...facts, next_steps: ["x"] })).toBe(true);
  expect(hasMeaning({ title: "Written" })).toBe(true);
});

describe("a harvest", () => {
  const anonymise = anonymiser("/data/people/dev1/", ["Acme Corp", "acme", "Орион", "北極"]);

  it("has one line a moment", async () => {
    const lines = sessions.flatMap((session) => harvestRows(session, anonymise)).map(jsonLine);
    await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(expected("harvest.jsonl"));
  });

  it.each([
    ["/home/dev2/app, /Users/dev.3/x and /root/.ssh.", "~/app, ~/x and ~/.ssh."],
    ["in /data/people/dev1/app, not /data/people/dev10", "in ~/app, not /data/people/dev10"],
    [String.raw`C:\Users\dev\a "c:\\Users\\dev\\a" C:/Users/dev/a`, String.raw`~\a "~\\a" ~/a`],
    [String.raw`C:\Users\Build Agent\a`, String.raw`~\a`],
    [String.raw`a\n/home/dev -I/home/dev/inc /mnt/c/Users/dev/x`, String.raw`a\n~ -I~/inc ~/x`],
    ["file:///home/дев/x PATH=/bin:/home/dev/bin", "file://~/x PATH=/bin:~/bin"],
    ["/home/dev/.claude/projects/-home-dev-app/", "~/.claude/projects/~-app/"],
    ["ACME corp, acme_db, ОРИОН, 在北極的", "[name], [name]_db, [name], 在[name]的"],
  ])("hides %s", (text, hidden) => {
    expect(anonymise(text)).toBe(hidden);
  });

  it.each(["src/home/index.ts", "https://example.test/home/page", "/rootfs/etc", "./root/a", "acmeist"])(
    "leaves %s alone",
    (text) => {
      expect(anonymise(text)).toBe(text);
    },
  );
});
