import fc from "fast-check";
import { expect, it } from "vitest";
import { harnessOf, isHeadless } from "../../src/core/terminal/processes.ts";
import { idOnScreen, promptText } from "../../src/core/terminal/screen.ts";
import { uuid } from "../support/sandbox.js";

it.each([
  ["claude --resume x", "claude", false],
  ["node /lib/node_modules/@anthropic-ai/claude-code/cli.js -p hi", "claude", true],
  ["/opt/codex exec fix", "codex", true],
  ["python3.12 /bin/hermes -p work", "hermes", false],
  ["vim claude", undefined, false],
  ["sh -c claude", undefined, false],
])("%s is %s, headless: %s", (line, harness, headless) => {
  expect([harnessOf(line.split(" ")), isHeadless(harness, line.split(" "))]).toEqual([harness, headless]);
});

it("finds the newest id on a screen, at any width", () => {
  const text = `Resume this session with: claude --resume ${uuid(1)} work To continue this session, run codex resume ${uuid(2)} $`;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 120 }), (width) => {
      expect(idOnScreen(text.match(new RegExp(`.{1,${width}}`, "g")).join("\n"), false)).toEqual({
        id: uuid(2),
        harness: "codex",
      });
    }),
  );
});

it.each([
  ["Resume this session with:\n  hermes --resume 20260302_090000_a1b2c3\n$", "20260302_090000_a1b2c3"],
  ["Resume this session with:\n  hermes --resume 20260302_090000_a1b2c3\nd4\n$", undefined],
  [`$ claude --resume ${uuid(1)}`, undefined],
])("reads %j as %s", (screen, id) => expect(idOnScreen(screen, false)?.id).toBe(id));

it.each([
  ["╭────╮\n│ >   │\n╰────╯\n ? for shortcuts", ""],
  ["› \u001b[2mAsk anything\u001b[0m\n\n  100% context left", ""],
  ["────\n❯ \u001b[38;5;2mgreen draft\u001b[39m\n────", "green draft"],
  ["Allow this?\n❯ 1. Yes\n  2. No", "1. Yes\n2. No"],
  [`> \n${"output\n".repeat(20)}`, undefined],
  ["$ ", undefined],
])("reads the prompt in %j as %j", (screen, text) => expect(promptText(screen)).toBe(text));
