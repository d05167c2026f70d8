import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import schema from "../../schema/record.schema.json";
import { RECORD_SHAPE } from "../../src/core/base/record-shape.ts";
import { checkFile } from "../../src/core/ledger/check/check-file.ts";
import { schemaProblems } from "../../src/core/ledger/check/schema-rule.ts";
import { recordModel } from "../../src/core/record/format/model.ts";
import { isSessionId } from "../../src/core/record/id.ts";
import { json, madeUpToken, pathOf, uuid } from "../support/sandbox.js";

const fitsModel = (value) => recordModel.safeParse(value).success;
const id = uuid(1);
const check = (content, path = pathOf(id)) => checkFile({ path, bytes: Buffer.from(content) }).findings;
const record = (fields) => json({ session_id: id, status: "held", ...fields });
const places = (findings) => findings.map(({ rule, line, column }) => `${rule} ${line}:${column}`);

describe("each rule names its line and column, and says what to type", () => {
  it.each([
    ['{\n  "a": 1\n  "b": 2\n}', "invalid-json 3:3", "comma"],
    ['{\n  "a": 1,\n}', "invalid-json 2:9", "Delete the comma"],
    ["// note\n{}", "invalid-json 1:1", "Delete the comment"],
    ["```json\n{}\n```", "invalid-json 1:1", "fence"],
    ["{“a”: 1}", "invalid-json 1:2", "straight double quotes"],
    ['{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> b\n}', "invalid-json 2:1", "<<<<<<<"],
    ["", "invalid-json 1:1", "JSON object"],
    [Buffer.from(`\uFEFF${record({})}`, "utf16le"), "invalid-json 1:1", "UTF-8"],
    [Buffer.from('{\n "a": "caf\xe9"}', "latin1"), "invalid-json 2:11", "UTF-8"],
    [`{"session_id": "${id}",\n"status": "held",\n "\\u0073tatus": "held"}`, "duplicate-key 3:2", "Join"],
    [record({ session_id: "[PENDING]" }), "orphan 2:17", "/status"],
    [json({ status: "held" }), "orphan 1:1", "--transcript"],
    [record({ session_id: uuid(2) }), "misnamed 2:17", pathOf(uuid(2))],
    [record({ do_not_close: true }), "misnamed 2:17", pathOf(id, "ONGOING-")],
    [record({ status: "compleet" }), "schema 3:13", '"complete"'],
    [record({ next_steps: [{ done: "soon" }] }), "schema 6:15", "true or false"],
    [record({ date: "2026-02-30" }), "schema 4:11", "2026-01-31"],
    [record({ version: "2.0.0", status: "new-kind" }), "schema 4:14", "Upgrade sessledger"],
    [record({ status: "Done" }), "schema 3:13", 'Write "complete"'],
    [record({ started_at: "2026-03-25 09:14:05Z" }), "schema 4:17", 'Write "2026-03-25T09:14:05Z"'],
    ['{"a": NaN}', "invalid-json 1:7", "a number, or null"],
    ["[]", "schema 1:1", "one session a file"],
    [record({ title: 'a "b"\n#12', repo: "acme/app" }), "bare-ref 4:22", "acme/app#12"],
    [record({ title: `key ${madeUpToken()}` }), "secret 4:17", "revoke"],
    [record({ title: madeUpToken() }).replace("ghp", "\\u0067hp"), "secret 4:13", "revoke"],
    [record({ title: "x".repeat(2 ** 20) }), "too-large 1:1", "Shorten"],
    [`{"a":${"[".repeat(64)}${"]".repeat(64)}}`, "too-large 1:69", "Flatten"],
    ["[".repeat(100_000), "too-large 1:1", "Flatten"],
    [record({ next_step: [] }), "misspelt-field 4:3", '"next_steps"'],
    [record({ metadata: { closedBy: "x" } }), "misspelt-field 5:5", '"closed_by"'],
    [record({ conflicts: [{ pointer: "/title", value: "#1" }] }), "conflict 5:5", "sessledger settle"],
    [record({ related: { issues: ["acme/app 7"] } }), "unlinked-issue 6:7", "owner/repo#n"],
  ])("case %#", (content, place, hint) => {
    const findings = check(content);
    expect(places(findings)).toEqual([place]);
    expect(findings[0].hint).toContain(hint);
  });

  it("warns of a generated id, and of a UUID in upper case", () => {
    const local = "local-20260105-101500-app";
    expect(check(record({ session_id: local }), pathOf(local))).toMatchObject([
      { rule: "local-id", severity: "warning" },
    ]);
    const upper = "ABCDEF00-0000-4000-8000-000000000001";
    expect(check(record({ session_id: upper }), pathOf(upper.toLowerCase()))).toMatchObject([
      { rule: "id-case", severity: "warning" },
    ]);
  });

  it("never repeats a secret, wherever it stands", () => {
    const token = madeUpToken();
    for (const content of [
      record({ session_id: token }),
      record({ status: token }),
      record({ [token]: "#1" }),
      `{"${token}": 1, "${token}": 2}`,
      `{${token}}`,
    ]) {
      expect(JSON.stringify(check(content))).not.toContain("aB3d");
    }
  });
});

describe("a valid record", () => {
  it("may have a byte-order mark, CRLF, nulls, plain list items and unknown fields", () => {
    const nulls = Object.fromEntries([...RECORD_SHAPE.fields.keys()].slice(3).map((key) => [key, null]));
    const inventory = {
      ...nulls,
      binding: { a: 1 },
      missions: [],
      repo_remote: "x",
      exit: null,
      pde: 0,
      held_decisions: ["Ask"],
      published: ["x"],
    };
    expect(check(`\uFEFF${record(inventory).replaceAll("\n", "\r\n")}`)).toEqual([]);
  });

  it("may lie in the root, also as ONGOING-<any name>", () => {
    expect([`${id}.json`, "ONGOING-build.json"].flatMap((path) => check(record({}), path))).toEqual([]);
    expect(
      ["build.json", `sessions/zz/${id}.json`].flatMap((path) => places(check(record({}), path))),
    ).toEqual(["misnamed 2:17", "misnamed 2:17"]);
  });
});

it.each([
  ["20260105_101500_a1b2c3", undefined, true],
  ["ses_4Fq9ZxKpLm", undefined, true],
  ["cron_backup_20260105_1015", "hermes", true],
  ["build-2026", undefined, false],
  ["build-2026", "Claude", false],
  ["build-2026", "gemini", true],
  ["no-digits-here", "gemini", false],
  ["../../etc1", "gemini", false],
])("the id %s of the harness %s is real: %s", (candidate, harness, real) =>
  expect(isSessionId(candidate, harness)).toBe(real),
);

it("zod, the precompiled validator and the published schema give one verdict", () => {
  const published = new Ajv2020({ allowUnionTypes: true }).compile(schema);
  const leaf = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(
      "2026-02-28",
      "2026-02-29",
      "2026-01-01T10:00:00+02:00",
      "2026-01-01T10:00",
      "1.0.0",
      "held",
      "given",
      null,
      true,
    ),
  );
  const shaped = ({ fields, item }) => {
    if (item) return fc.oneof(leaf, fc.array(shaped(item), { maxLength: 2 }));
    if (!fields?.size) return leaf;
    return fc.oneof(
      leaf,
      ...[...fields].map(([key, field]) => shaped(field).map((value) => ({ [key]: value }))),
    );
  };
  const verdicts = new Set();
  fc.assert(
    fc.property(shaped(RECORD_SHAPE), (fields) => {
      const value = { status: "held", ...(typeof fields === "object" ? fields : {}), session_id: id };
      verdicts.add(fitsModel(value));
      expect([schemaProblems(value).length === 0, published(value)]).toEqual([
        fitsModel(value),
        fitsModel(value),
      ]);
    }),
    { numRuns: 5000 },
  );
  expect(verdicts.size).toBe(2);
});
