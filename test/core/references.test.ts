import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assumeRepo, readReferences } from "../../src/core/ledger/check/reference-rule.ts";
import { quoteBareReferences, scanReferences } from "../../src/core/text/references/references.ts";
import { describeWithReference } from "../support/needs.js";

const verdict = (text, host?) => {
  const { bare, issues } = scanReferences(text, host);
  return { bare: bare.map((one) => one.text), refs: issues };
};

describeWithReference("cases/references.json", "the reference cases", (cases) => {
  it.each(cases)("$text", ({ text, bare, refs }) => expect(verdict(text)).toEqual({ bare, refs }));
});

describe("the reference scanner", () => {
  it.each([
    ["a high-5 for all", [], []],
    ["gh-4 and Gh-5", ["gh-4", "Gh-5"], []],
    ["done.#3", ["#3"], []],
    ["one/two#1/#2", ["#2"], ["one/two#1"]],
    ["one/two#1-three/four#2", [], ["one/two#1", "three/four#2"]],
    ["wait...one/two#9", [], ["one/two#9"]],
    ["../one/two#9", [], []],
    ["[it](https://example.test/a),#8", ["#8"], []],
    ["https://github.com/one/two/issues/5.", [], ["one/two#5"]],
    ["https://elsewhere.test/one/two/issues/5", [], []],
    ["``a ` #1`` #2", ["#2"], []],
    ["`a\n\n#1`", ["#1"], []],
    ["```\na\n\n#1\n```", [], []],
    ["https://x.test/?token=[masked credential]#4", [], []],
    ["profile:#4", ["#4"], []],
    ["Objective-C#2", [], []],
    ["#0 #012 #12a", [], []],
  ])("reads %j", (text, bare, refs) => expect(verdict(text)).toEqual({ bare, refs }));

  it("reads the issue URLs of the ledger's own forge", () => {
    expect(verdict("http://forge.test:3000/one/two/pulls/5", "forge.test:3000").refs).toEqual(["one/two#5"]);
  });

  it("leaves no bare reference in text that the tool copies", () => {
    const piece = fc.constantFrom(
      "#1",
      "#22",
      "`",
      "``",
      " ",
      "\n\n",
      "PR",
      "GH-3",
      "a/b",
      "\\",
      "(",
      "]",
      "&",
      ";",
      "https://x/",
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(verdict(quoteBareReferences(pieces.join(""))).bare).toEqual([]);
      }),
      { numRuns: 3000 },
    );
    expect(quoteBareReferences("fix #12 and a/b#3")).toBe("fix `#12` and a/b#3");
  });

  it.each(["#", "`", "`a", "a.", "www.", "](#", "a://"])("gets through a megabyte of %j", (unit) => {
    expect(verdict(`${unit.repeat(2 ** 20 / unit.length)}\n\n #7`).bare).toEqual(["#7"]);
  });
});

describe("the reference rule", () => {
  it("skips verbatim text, labels and paths, and reads everything else", () => {
    const exempt = {
      cwd: "/a #1",
      branch: "#1",
      project: "x#1",
      names: ["#1"],
      observations: [{ quote: "#1 a/b#2" }],
      hook_capture: { last_input: "#1" },
    };
    expect(readReferences(exempt)).toEqual({ issues: [], problems: [] });
    const { issues, problems } = readReferences({ own: { deep: ["#1", "a/b#2"], project: "#3" } });
    expect([issues, problems.map(({ path }) => path.join("/"))]).toEqual([
      ["a/b#2"],
      ["own/deep/0", "own/project"],
    ]);
  });

  it("qualifies a hundred thousand references", () => {
    expect(new Set(assumeRepo({ tags: Array(100_000).fill("#1") }, "a/b").tags)).toEqual(new Set(["a/b#1"]));
  });

  it("assumes a repository only where that is the one reading", () => {
    const { title } = assumeRepo({ title: "#1, PR#2, GH-3, app#4, kit#5, #123456, `#6`" }, "acme/app");
    expect(title).toBe("acme/app#1, PR acme/app#2, acme/app#3, acme/app#4, kit#5, #123456, `#6`");
  });
});
