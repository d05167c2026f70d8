import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { takeClosedEntries, withEntries } from "../../src/core/export/dated-entries.ts";
import { draftNote } from "../../src/core/export/note.ts";
import { updatePage } from "../../src/core/export/update-page.ts";
import { DEFAULT_SETTINGS } from "../../src/core/export/vault-settings.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { uuid } from "../support/sandbox.js";

const id = uuid(1);
const first = {
  session_id: id,
  status: "in_progress",
  title: "Old",
  project: "app",
  work_completed: ["One", "Two"],
};
const second = {
  session_id: id,
  status: "complete",
  date: "2026-03-02",
  title: "New",
  work_completed: ["One", "Two", "Three"],
  failures: ["Flaky"],
};
const change = (text, record) =>
  updatePage(
    { path: "a.md", text },
    { kind: "note", id },
    draftNote(toSession({ record }), DEFAULT_SETTINGS, ["[[Hub]]"]),
  );
const update = (text, record) => change(text, record).after;
const original = update(undefined, first);
const bodyOf = (text) => text.slice(text.indexOf("\n---\n"));
const untouched = update(original, second);

describe("a checkpoint", () => {
  it("gives an untouched note the body of a new one", () => {
    expect(bodyOf(untouched)).toBe(bodyOf(update(undefined, second)));
    expect(bodyOf(update(untouched, first))).toBe(bodyOf(original));
    expect(untouched).not.toContain("project:");
  });

  it.each([
    ["a remark on an item", (text) => text.replace("- One\n", "- One\n  - mine\n")],
    ["a reworded item", (text) => text.replace("- One\n", "- One, and I checked\n")],
    ["a deleted item", (text) => text.replace("- Two\n", "")],
    ["a paragraph under the title", (text) => text.replace("\n- Status", "\nMine.\n\n\nMore.\n\n- Status")],
    ["a section of their own", (text) => text.replace(/## (?:Failures|Links)/, "## Mine\n\nText\n\n$&")],
    ["text at the end", (text) => `${text}\nMine, with no line end`],
    ["a key and a comment", (text) => text.replace("status:", "rating:   5 # mine\nstatus:")],
    ["a tag", (text) => text.replace("tags:\n  - session", "tags: [session, mine]")],
    ["a status of their own", (text) => text.replace(/status: \w+/, "status: parked")],
    ["CRLF and a byte-order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("keeps %s in place", (_, edit) => {
    expect(update(edit(original), first)).toBe(edit(original));
    expect(update(edit(original), second)).toBe(edit(untouched));
  });

  it("loses no line that the user typed, wherever it is, and keeps their order", () => {
    const lines = original.split("\n");
    const places = fc.array(fc.tuple(fc.integer({ min: 9, max: lines.length }), fc.boolean()), {
      maxLength: 8,
    });
    fc.assert(
      fc.property(places, (typed) => {
        const edited = typed.reduce(
          (all, [at, apart], n) => all.toSpliced(at, 0, apart ? `\nmine ${n}\n` : `mine ${n}`),
          lines,
        );
        const updated = update(edited.join("\n"), second);
        const others = (text) => text.split("\n").filter((line) => line && !line.startsWith("mine"));
        expect(updated.match(/^mine \d/gm)).toEqual(edited.join("\n").match(/^mine \d/gm));
        expect(others(updated)).toEqual(others(untouched));
        expect(update(updated, second)).toBe(updated);
      }),
    );
  });

  it("doubles nothing when the stamp was deleted", () => {
    expect(update(original.replace(/<!--.*\n/, ""), first)).toBe(original);
  });

  it("leaves a note whose front matter is broken, and names the line", () => {
    expect(change(original.replace("project: app", "project: a: b"), second)).toEqual({
      path: "a.md",
      fault: expect.stringContaining("line 4 of its front matter"),
    });
  });
});

describe("archiving", () => {
  const now = Date.parse("2026-03-20T12:00:00Z");
  const closed =
    "## 2026-03-05 Old\n\n- [x] a [link](b)\n```\n## 2026-03-19 code\n```\n### Detail\n- [-] c\n\n";

  it("takes old closed entries whole, and nothing else", () => {
    const staying = [
      "## 2026-03-06 Fourteen days old\n- [x] a\n",
      "## 2026-01-01 Nested\n- [x] a\n\t1. [ ] b\n",
      "## 2026-01-01 Quoted\n> * [ ] b\n",
      "## 2026-01-01 Under way\n- [/] b\n",
      "## 2026-01-01 Typed loosely\n-\u00A0[] b\n",
      "## No date\n- [x] a\n",
    ].join("");
    expect(takeClosedEntries(closed + staying, 14, now)).toEqual({ rest: staying, taken: [closed] });
  });

  it("adds no entry twice after an export that was cut short", () => {
    const archive = withEntries("Mine\n", [closed]);
    expect(archive).toBe(`Mine\n\n${closed}`);
    expect(withEntries(archive, [closed])).toBe(archive);
  });
});
