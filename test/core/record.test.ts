import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cleanDay, cleanInstant } from "../../src/core/base/dates.ts";
import { parseStrict } from "../../src/core/base/json/parse.ts";
import { canonical } from "../../src/core/base/json/value.ts";
import { editRecord } from "../../src/core/record/edit/edit.ts";
import { applyPatch } from "../../src/core/record/edit/patch.ts";
import { pathFor } from "../../src/core/record/format/layout.ts";
import { readRecord } from "../../src/core/record/format/read.ts";
import { serialise } from "../../src/core/record/format/serialise.ts";
import { parseRemoteUrl } from "../../src/core/text/references/repo-name.ts";
import { uuid } from "../support/sandbox.js";

const id = uuid(1);
const read = (content) => readRecord(Buffer.from(content));
const writer = { name: "agent", hostname: "box", now: Date.parse("2026-03-01T12:00:00Z") };
const edit = (stored, change) =>
  JSON.parse(serialise(editRecord(stored, { id, idSource: "given", ...change }, writer).record));

describe("forgiving input", () => {
  const clean = {
    session_id: "abcdef00-0000-4000-8000-000000000001",
    status: "complete",
    title: "Привет 🎉",
    date: "2026-03-25",
  };
  const text = JSON.stringify(clean, null, 2);
  it.each([
    ["a byte-order mark and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16 LE", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16 BE without a mark", Buffer.from(text, "utf16le").swap16()],
    ["comments and a trailing comma", `// why\n${text.replace("\n}", ", /* end */ }")}`],
    ["a Markdown fence", `\n\`\`\`json\n${text}\n\`\`\`\n`],
    [
      "other letter case",
      text.replace('"status": "complete"', '"Status": "DONE"').replace("abcdef", "ABCDEF"),
    ],
    ["another date spelling", text.replace("2026-03-25", "March 25th, 2026")],
  ])("reads %s as the clean file", (_, content) => expect(read(content).record).toEqual(clean));

  it("reads the status ongoing as held open", () => {
    expect(read('{"status": "Ongoing"}').record).toEqual({ status: "in_progress", do_not_close: true });
  });

  it("refuses two keys that differ only in case", () => {
    expect(read('{"Title": "a", "title": "b"}').problems).toMatchObject([{ rule: "duplicate-key" }]);
  });

  it.each([
    ["2026/3/5", "2026-03-05"],
    ["25.03.2026", "2026-03-25"],
    ["03/25/2026", "2026-03-25"],
    ["5 Mar 2026", "2026-03-05"],
    ["20260305", "2026-03-05"],
    ["03/05/2026", undefined],
    ["25/03/26", undefined],
    ["2026-02-30", undefined],
  ])("reads the day %s as %s", (typed, day) => expect(cleanDay(typed)).toBe(day));

  it.each([
    ["2026-03-05T10:00:00.123456Z", "2026-03-05T10:00:00.123456Z"],
    ["2026-03-05T10:00:00.000Z", "2026-03-05T10:00:00.000Z"],
    ["2026-03-05 01:00:00+0200", "2026-03-04T23:00:00Z"],
    ["Thu, 05 Mar 2026 10:00:00 GMT", "2026-03-05T10:00:00Z"],
    ["March 5, 2026 12:30 AM UTC", "2026-03-05T00:30:00Z"],
    [1772704800, "2026-03-05T10:00:00Z"],
    ["2026-03-05T10:00:00", undefined],
  ])("reads the time %s as %s", (typed, time) => expect(cleanInstant(typed)).toBe(time));
});

describe("the stored form", () => {
  it("keeps any unknown field, at any depth", () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const typed = JSON.stringify({ own: value, metadata: { own: value }, next_steps: [{ own: value }] });
        expect(canonical(JSON.parse(serialise(read(typed).record)))).toBe(canonical(JSON.parse(typed)));
      }),
    );
  });

  it("keeps a key named __proto__, and a number too long for a double", () => {
    const { record } = read(
      '{"__proto__": {"constructor": 1}, "big": 12345678901234567890, "tiny": 0.12345678901234567890}',
    );
    const stored = serialise(editRecord(undefined, { id, idSource: "given", patch: record }, writer).record);
    expect(stored).toContain('"__proto__": {\n    "constructor": 1');
    expect(stored).toContain('"big": 12345678901234567890,\n  "tiny": 0.12345678901234567890');
  });

  it("has one key order", () => {
    expect(serialise({ z: 1, title: "t", a: 2, status: "held" })).toBe(
      '{\n  "status": "held",\n  "title": "t",\n  "a": 2,\n  "z": 1\n}\n',
    );
  });

  it("is accepted exactly when JSON.parse accepts it", () => {
    const piece = fc.constantFrom(
      "{",
      "}",
      "[",
      "]",
      ",",
      ":",
      '"a"',
      '"b\\n"',
      "1",
      "-",
      "01",
      "1.",
      "1e3",
      "true",
      " ",
      "\t",
      "\f",
      "\u00a0",
      "//",
      '"\t"',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
        const text = `{"k":${pieces.join("")}}`;
        const valid = (() => {
          try {
            return Boolean(JSON.parse(text));
          } catch {
            return false;
          }
        })();
        expect(parseStrict(Buffer.from(text)).value !== undefined).toBe(valid);
      }),
      { numRuns: 5000 },
    );
  });

  it("stays inside sessions/ whatever the id ends in", () => {
    expect(pathFor("run-0001..", {}, "sharded")).toBe("sessions/__/run-0001...json");
  });
});

describe("a patch", () => {
  it("updates items by key, adds the rest, and drops nothing", () => {
    const stored = {
      title: "kept",
      tags: ["a"],
      next_steps: ["plain", { title: "b", owner: "x" }],
      artifacts: [{ path: "p", status: "draft" }],
    };
    const patch = {
      title: null,
      tags: ["b", "a"],
      next_steps: [{ title: "plain", done: true }, "b", "c"],
      artifacts: [{ path: "p", status: "final" }],
    };
    expect(applyPatch(stored, patch)).toEqual({
      title: "kept",
      tags: ["a", "b"],
      next_steps: [{ title: "plain", done: true }, { title: "b", owner: "x" }, "c"],
      artifacts: [{ path: "p", status: "final" }],
    });
  });

  it("keeps two items that share a title", () => {
    const failures = [
      { title: "t", description: "1" },
      { title: "t", description: "2" },
    ];
    expect(applyPatch({ failures: [] }, { failures })).toEqual({ failures });
  });

  it("refuses to put text in place of an object", () => {
    expect(() => applyPatch({ testing: { a: 1 } }, { testing: "fine" })).toThrow("/testing");
  });

  it("changes nothing when repeated", () => {
    const item = fc.oneof(
      fc.constantFrom("a", "b"),
      fc.record({ title: fc.constantFrom("a", "b", "c"), description: fc.constantFrom("x", "y") }),
    );
    const patch = fc.record(
      {
        status: fc.constantFrom("in_progress", "held", "complete"),
        held_decisions: fc.uniqueArray(item, { selector: (one) => one.title ?? one }),
        next_steps: fc.array(item, { maxLength: 4 }),
      },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(patch, patch, (first, second) => {
        const once = edit(edit(undefined, { patch: first }), { patch: second });
        expect(edit(once, { patch: second })).toEqual(once);
      }),
    );
  });

  it("numbers decisions, and holds the session", () => {
    const first = edit(undefined, { patch: { held_decisions: [{ id: "H4", title: "a", answer: "yes" }] } });
    expect(first.status).toBe("in_progress");
    const second = edit(first, { patch: { held_decisions: ["b", { title: "c" }] } });
    expect([second.status, second.held_decisions.map((one) => one.id)]).toEqual(["held", ["H4", "H5", "H6"]]);
  });

  it("leaves a closed record closed until it is reopened", () => {
    const closed = edit(undefined, { closing: { notes: "why" } });
    expect(edit(closed, { patch: { status: "held", do_not_close: true } })).toEqual(closed);
    expect(edit(closed, { reopen: true })).toMatchObject({
      status: "in_progress",
      metadata: { created_by: "agent", notes: "why" },
    });
    expect(edit(closed, { reopen: true }).metadata).not.toHaveProperty("closed_at");
  });

  it("cannot close an ONGOING record by the way", () => {
    expect(() => edit(edit(undefined, { ongoing: true }), { patch: { status: "complete" } })).toThrow(
      "ONGOING",
    );
  });
});

describe("facts", () => {
  const facts = { title: "derived", title_source: "prompt", repo: "acme/app" };
  it("replace a derived title, and never a written one", () => {
    const derived = edit(undefined, { facts });
    expect(edit(derived, { facts: { ...facts, title: "newer" } }).title).toBe("newer");
    const written = edit(derived, { patch: { ...derived, title: "mine" } });
    expect(edit(written, { facts })).toEqual(written);
    expect(written).not.toHaveProperty("title_source");
  });

  it("leave a derived title that someone has edited in the file", () => {
    const edited = { ...edit(undefined, { facts }), title: "edited on a phone" };
    expect(edit(edited, { facts: { title: "newer", title_source: "generated" } })).toEqual(edited);
  });

  it("cannot push a record past its size limit", () => {
    const files_touched = Array.from({ length: 50_000 }, (_, n) => `/a/very/long/path/to/file-${n}.ts`);
    const { record, notices } = editRecord(
      undefined,
      { id, idSource: "given", facts: { files_touched } },
      writer,
    );
    expect(serialise(record).length).toBeLessThan(2 ** 19);
    expect(notices[0]).toContain("files_touched is full");
  });

  it("qualify a commit once its repository is known, and keep a former name", () => {
    const stored = { commits: ["5d41c0b"], claude_session_name: "old" };
    const next = edit(stored, { facts: { commits: ["acme/app@5d41c0b"], claude_session_name: "new" } });
    expect(next).toMatchObject({ commits: ["acme/app@5d41c0b"], names: ["old"] });
    expect(edit(next, { facts: { commits: ["5d41c0b"] } })).toEqual(next);
  });
});

it.each([
  ["git@github.com:acme/app.git", "https://github.com", "acme/app"],
  ["ssh://git@forge.test:2222/acme/app", "https://forge.test", "acme/app"],
  ["https://user:pw@forge.test:3000/sub/acme/app.js.git/", "https://forge.test:3000/sub", "acme/app.js"],
  ["/srv/acme/app.git", undefined, undefined],
  ["file:///srv/acme/app.git", undefined, undefined],
])("the remote %s is on %s as %s", (url, server, repo) =>
  expect(parseRemoteUrl(url)).toEqual(repo && { server, repo }),
);
