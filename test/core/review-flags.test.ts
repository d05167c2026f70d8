import { describe, expect, it } from "vitest";
import { renderBacklink } from "../../src/core/forge/backlinks/comment.ts";
import { entriesOfComment } from "../../src/core/forge/backlinks/entries.ts";
import { isSensitive, renderReview } from "../../src/core/forge/review/review.ts";
import { checkFile, isValid } from "../../src/core/ledger/check/check-file.ts";
import { sessionOfFile } from "../../src/core/ledger/check/from-checked.ts";
import { policyWarnings } from "../../src/core/ledger/check/policy-rule.ts";
import { previewBacklinks } from "../../src/core/ledger/mentions.ts";
import { parsePolicy } from "../../src/core/ledger/policy.ts";
import { json, pathOf, uuid } from "../support/sandbox.js";

const site = { server: "https://github.com", repo: "acme/ledger", ref: "main", prefix: "" };
const [id, path] = [uuid(1), pathOf(uuid(1))];
const base = { session_id: id, status: "complete", date: "2026-01-05", title: "Tidy up" };
const file = (fields) => checkFile({ path, bytes: Buffer.from(json({ ...base, ...fields })) });
const session = (fields) => sessionOfFile(file(fields));

describe("a back-link's lines", () => {
  const comment = (fields, detailed = true) =>
    renderBacklink(site, [session({ work_completed: ["Other work"], ...fields })], detailed, {
      keys: ["acme/app#1"],
    });
  const lines = (fields) => comment(fields).split("\n  - ").slice(1);

  it.each([
    [{ next_steps: ["Rest", "Retest acme/app#1 on Monday"] }, ["Next: Retest `acme/app#1` on Monday"]],
    [
      { summary: "Slept. Saw, e.g. in ACME/app#1, a leak. Left acme/app#12." },
      ["Saw, e.g. in `ACME/app#1,` a leak."],
    ],
    [
      { failures: [{ title: "Build", why: "See https://github.com/acme/app/issues/1" }] },
      ["Failed: See `https://github.com/acme/app/issues/1`"],
    ],
    [{ summary: "Ran `x. acme/app#1 y` once.\nFixed acme/app#1" }, ["Fixed `acme/app#1`"]],
    [{ title: "Fix acme/app#1" }, ["Other work"]],
    [{ related: { issues: ["acme/app#1"] }, last_input: "Private words on acme/app#1" }, ["Other work"]],
  ])("of %j", (fields, expected) => expect(lines(fields)).toEqual(expected));

  it("reach a reference at the end of a long sentence", () =>
    expect(lines({ summary: `${"word ".repeat(200)}ends acme/app#1` })).toEqual([
      expect.stringMatching(/^….*ends `acme\/app#1`$/),
    ]));

  it("are left out without details, also from a kept entry", () => {
    const fields = { title: "A <br>[`x`](y) trap", next_steps: ["Retest acme/app#1"] };
    const kept = entriesOfComment(comment(fields));
    expect(comment(fields, false)).not.toMatch(/Retest|trap/);
    expect(renderBacklink(site, [], false, { kept })).toBe(comment(fields, false));
    expect(renderBacklink(site, [], true, { kept })).toBe(comment(fields));
  });
});

it.each([
  [50, []],
  [51, ["many-references"]],
  [3000, ["many-references"]],
])("a record with %i references is valid, and back-links 50", (length, rules) => {
  const checked = file({ related: { issues: Array.from({ length }, (_, n) => `acme/app#${n + 1}`) } });
  expect(isValid(checked)).toBe(true);
  expect(checked.findings.map(({ rule }) => rule)).toEqual(rules);
  expect(previewBacklinks([checked], parsePolicy(undefined), site.repo)).toHaveLength(50);
});

describe("a review", () => {
  const waiting = { id: "H1", title: "Drop the table?" };
  const no = { ...waiting, answer: { text: "No", by: "owner", at: "2026-01-05T10:00:00Z" } };
  const holding = (held_decisions) => held_decisions && session({ summary: "Words", held_decisions });
  const review = (before, after, sensitive = []) =>
    renderReview(site, {
      findings: [],
      inherited: [],
      backlinks: [],
      sensitive,
      sessions: [{ id, path, before: holding(before), after: holding(after) }],
      rules: { now: Date.parse("2026-01-06"), staleDays: 7 },
    });

  it.each([
    ["Changes an answer", [no], [{ ...no, answer: { ...no.answer, text: "Yes" } }]],
    ["Changes an answer", [no], [{ ...no, answer: { ...no.answer, by: "other" } }]],
    ["Rewords an answered question", [no], [{ ...no, title: "Keep the table?" }]],
    ["Rewords an answered question", [no], [{ ...no, description: "And its backups" }]],
    ["Removes an answer", [no], [waiting]],
    ["Removes an answer", [no], []],
    ["Removes an answer", [no], undefined],
    ["Removes a waiting question", [waiting], []],
    ["Answers a question", [waiting], [no]],
    ["Answers a question", undefined, [no]],
  ])("says: %s (%#)", (flag, before, after) => {
    expect(review(before, after)).toContain(`### Needs you\n\n- **${flag}:** H1: Drop the table?`);
    expect(review(before, after)).not.toContain("Nothing needs");
  });

  it("passes a question that is only renumbered", () =>
    expect(review([no], [{ ...no, id: "H2" }])).toContain("Nothing needs a decision"));

  it("flags git's own files where they bear on the ledger", () => {
    const bearing = [
      ".gitattributes",
      "ops/.gitignore",
      "ops/ledger/sessions/01/.GitAttributes",
      ".gitmodules",
      "CODEOWNERS",
      ".gitea/workflows/a.yml",
    ];
    const others = ["web/.gitattributes", "ops/ledger-old/.gitignore", "ops/ledger/README.md"];
    expect([...bearing, ...others].filter((one) => isSensitive(one, "ops/ledger/", []))).toEqual(bearing);
    expect(review([], [], [".gitattributes"])).toContain("- **Changes what git sees:** `.gitattributes`");
  });
});

it.each([
  [{ backlinks: { detail: "never" } }, ['If you meant "details", rename it.']],
  [
    { owner: ["a"], questions: { isues: false } },
    ['If you meant "owners", rename it.', 'If you meant "issues", rename it.'],
  ],
  [{ audit: { staleDays: 3 } }, ['If you meant "stale_days", rename it.']],
  [{ detail: "never" }, ['If you meant "details", write that inside "backlinks".']],
  [{ "close.pr": true }, ['If you meant "pr", write that inside "close".']],
  [{ sync: { recap: "facts" } }, ['If you meant "recap", write that at the top level.']],
  [{ telemetry_level: { a: 1 } }, ["Delete it, unless a newer release wrote it."]],
  [{ $schema: "x", owners: ["a"], questions: { issues: false }, backlinks: { details: "never" } }, []],
])("the policy %j warns", (policy, hints) =>
  expect(policyWarnings(Buffer.from(json(policy))).map(({ severity, hint }) => ({ severity, hint }))).toEqual(
    hints.map((hint) => ({ severity: "warning", hint })),
  ),
);
