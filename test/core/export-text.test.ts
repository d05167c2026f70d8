import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { oneLine } from "../../src/core/base/text.ts";
import { renderLog } from "../../src/core/export/log.ts";
import { logTopic, nameGiver, noteTopic } from "../../src/core/export/names.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { inline, literal, verbatim } from "../../src/core/text/note-markdown.ts";

const PIECES = [
  ..."` `` ``` $( ) $ $= = == \" ' \\ # #tag [ ] [[ ]] ![ ]( <b> < > <% %> %% % <!-- --> * _ ~ | : :: ^sl-a-b".split(
    " ",
  ),
  ..."- + --- -- 1. 2) &amp; & . / ? word Я é 🚀 👩‍💻 https://a.test/".split(" "),
  " ",
  " ",
  "    ",
  "\n",
  "\n\n",
  "\r",
  "\t",
  "- [ ] ",
];
const text = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
    {
      maxLength: 25,
      size: "max",
    },
  )
  .map((pieces) => pieces.join(""));

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const parsed = (markdown) => nodesOf(fromMarkdown(markdown));
const blocks = (nodes) =>
  nodes.map(({ type }) => type).filter((type) => !["text", "inlineCode"].includes(type));
const shown = (nodes) =>
  nodes.map(({ type, value = "" }) => (type === "inlineCode" ? `\`${value}\`` : value)).join("");
const bare = (words) => oneLine(words).replace(/[\s\u2060]/g, "");

describe("record text", () => {
  it.each([
    ["# ", ["root", "heading"]],
    ["- ", ["root", "list", "listItem", "paragraph"]],
  ])("after %j reads back as it was written", (start, types) => {
    fc.assert(
      fc.property(text.filter(oneLine), (words) => {
        const nodes = parsed(start + inline(words));
        expect(blocks(nodes)).toEqual(types);
        expect(bare(shown(nodes))).toBe(bare(words));
      }),
    );
  });

  it("of many lines makes only paragraphs", () => {
    fc.assert(
      fc.property(text, (words) => {
        const nodes = parsed(verbatim(words).join("\n"));
        expect(blocks(nodes).filter((type) => type !== "paragraph")).toEqual(["root"]);
        expect(bare(shown(nodes))).toBe(bare(words));
      }),
    );
  });

  it("holds nothing that Obsidian, a plug-in or the next export acts on", () => {
    fc.assert(
      fc.property(text, (words) => {
        for (const markdown of [inline(words), literal(words), verbatim(words).join("\n")]) {
          const nodes = parsed(markdown);
          const spans = nodes.filter(({ type }) => type === "inlineCode");
          const prose = spans.reduceRight(
            (rest, { position }) =>
              `${rest.slice(0, position.start.offset)}x${rest.slice(position.end.offset)}`,
            markdown,
          );
          expect(markdown).not.toMatch(/<%|%%|\[\[|<!--|\s\^sl-/);
          expect(prose).not.toMatch(/(?:^|\s)#|::|==|~~/);
          expect(nodes.filter(({ value }) => value?.includes("<%"))).toEqual([]);
          expect(spans.filter(({ value }) => /^\s*\$?=/.test(value))).toEqual([]);
        }
      }),
    );
  });

  it("stays one string in front matter, for old and new YAML readers", () => {
    fc.assert(
      fc.property(fc.oneof(text.filter(oneLine), fc.constantFrom("no", "1_000", "12:30", "~")), (title) => {
        const yaml = renderLog(toSession({ record: { title } })).split(/^---$/m)[1];
        for (const version of ["1.1", "1.2"] as const) {
          expect(bare(parse(yaml, { version }).topic)).toBe(bare(title));
        }
        expect(yaml).not.toMatch(/<%|\[\[/);
      }),
    );
  });

  it("is left as it is where nothing could act", () => {
    const plain = `Ran \`npm test\` and $(date) for acme/app#7 in C:\\work, ~/my_app: "готово" 🚀 (100%), a < b`;
    expect(inline(plain)).toBe(plain);
  });
});

describe("a name", () => {
  it("fits any disk and breaks no link", () => {
    fc.assert(
      fc.property(text, fc.integer({ min: 1, max: 40 }), (words, times) => {
        for (const name of [noteTopic(words.repeat(times)), logTopic(words.repeat(times))]) {
          expect(name).not.toMatch(/[#./\\|^:[\]*?<>"`\p{Cc}\p{Cs}]|%%|^\s|\s$|^$/u);
          expect(Buffer.byteLength(name)).toBeLessThanOrEqual(140);
        }
      }),
    );
  });

  it("is taken in any letter case, Unicode form or folder", () => {
    const give = nameGiver(["old/CAFE\u0301.md"]);
    expect([1, 2].flatMap(() => give((nth) => [nth > 1 ? `café ${nth}` : "café"]))).toEqual([
      "café 2",
      "café 3",
    ]);
  });
});
