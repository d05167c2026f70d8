import fc from "fast-check";
import { expect, it } from "vitest";
import { harnessNamed, launchOf, roleOf } from "../../src/core/harness/all.ts";
import { choicesOn, promptText } from "../../src/core/harness/terminal/screen.ts";
import { idOnScreen } from "../../src/core/machine/id-on-screen.ts";
import { uuid } from "../support/sandbox.js";

it.each([
  ["claude --resume x", "claude", "interactive"],
  ["node /lib/node_modules/@anthropic-ai/claude-code/cli.js -p hi", "claude", "headless"],
  ["/opt/claude.exe daemon run", "claude", "service"],
  ["claude bg-spare --bg-spare /tmp/a.sock", "claude", "background"],
  ["/opt/codex exec fix", "codex", "headless"],
  ["codex -m small e fix", "codex", "headless"],
  ["codex --profile e", "codex", "interactive"],
  ["codex explain exec", "codex", "interactive"],
  ["/opt/codex app-server --listen unix://", "codex", "service"],
  ["python3.12 /bin/hermes -p work", "hermes", "interactive"],
  ["python3 /bin/hermes gateway run", "hermes", "service"],
  ["python3 -m hermes_cli.main chat --oneshot -q hi", "hermes", "headless"],
  ["node --max-old-space-size=9000 /bin/gemini -p hi", "gemini", "headless"],
  ["node /bin/gemini explain this", "gemini", "interactive"],
  ["opencode --agent run", "opencode", "interactive"],
  ["opencode run hi", "opencode", "headless"],
  ["opencode serve", "opencode", "service"],
  ["pi", "pi", "interactive"],
  ["node /lib/pi-coding-agent/dist/cli.js --mode json", "pi", "headless"],
  ["/lib/copilot-linux-x64/copilot --prompt=hi", "copilot", "headless"],
  ["/bin/pip install", undefined, "interactive"],
  ["vim claude", undefined, "interactive"],
  ["sh -c claude", undefined, "interactive"],
])("%s is %s, %s", (line, harness, role) => {
  const argv = line.split(" ");
  expect({ harness: launchOf(argv)?.harness.name, role: roleOf(harness, argv) }).toEqual({ harness, role });
});

it("finds the newest id on a screen, at any width", () => {
  const text = `Resume this session with: claude --resume ${uuid(1)} work To continue this session, run codex resume ${uuid(2)} $`;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 120 }), (width) => {
      expect(idOnScreen(text.match(new RegExp(`.{1,${width}}`, "g")).join("\n"))).toEqual({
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
  [`Resume this session with:\nclaude --model a --add-dir "/b c" --resume ${uuid(1)}\n$`, uuid(1)],
  [`Resume this session with:\nclaude --resume "name"\n$ claude --resume ${uuid(1)}`, undefined],
  [`To reconnect, run:\n  codex resume ${uuid(1)}\nToken usage: 1`, uuid(1)],
  [`Session ID: ${uuid(1)}\nTool Calls: 0`, undefined],
  [`Session ID: ${uuid(1)}\nSession kind: interactive`, uuid(1)],
])("reads %j as %s", (screen, id) => expect(idOnScreen(screen)?.id).toBe(id));

it.each([
  ["╭────╮\n│ >   │\n╰────╯\n ? for shortcuts", ""],
  ["› \u001b[2mAsk anything\u001b[0m\n\n  100% context left", ""],
  ["────\n❯ \u001b[38;5;2mgreen draft\u001b[39m\n────", "green draft"],
  ["Allow this?\n❯ 1. Yes\n  2. No", "1. Yes\n2. No"],
  [`> \n${"output\n".repeat(20)}`, undefined],
  ["────\n❯ \u001b[7mr\u001b[0;2mun the tests\u001b[0m\n────", ""],
  ["────\n❯ \u001b[7mr\u001b[0mun the tests\n────", "run the tests"],
  ["────\n❯ \u001b[7my\u001b[0m\n────", "y"],
  ["$ ", undefined],
])("reads the prompt in %j as %j", (screen, text) => expect(promptText(screen)).toBe(text));

it.each([
  ["Leave?\n❯ 1. Keep it    Stays there\n  2. Remove it  All is lost", ["Keep it", "Remove it"]],
  ["Done:\n  1. One\n  2. Two\n────\n❯ \n────", []],
  ["› 1. Do this\n  2. Then that\n────\n› \n────", []],
])("reads the menu in %j as %j", (screen, choices) => expect(choicesOn(screen)).toEqual(choices));

const STATS = `│ Session Stats │\n│ Interaction Summary │\n│ Session ID:  ${uuid(1)} │\n│ Auth Method: key │`;
const GOODBYE = STATS.replace("Session Stats", "Agent powering down. Goodbye!");
const CODEX_EXIT = `To continue this session, run codex resume ${uuid(1)}\n$ pi\n pi v0.73.1`;
const SES = "ses_d4e5ebb52ffek2uS7hv1mXkAzM";

it.each([
  ["Gemini's panel, while it runs", STATS, { harness: "gemini" }, { id: uuid(1), harness: "gemini" }],
  ["that panel through ssh", STATS, { stranger: true }, undefined],
  ["Gemini's farewell", `${GOODBYE}\n$`, {}, { id: uuid(1), harness: "gemini" }],
  ["that farewell under the next Gemini", `${GOODBYE}\n$ gemini\n > Type`, { harness: "gemini" }, undefined],
  ["Codex's exit under pi", CODEX_EXIT, { harness: "pi" }, undefined],
  ["pi's panel", ` ID: ${uuid(1)}\n Messages\n User: 3`, { harness: "pi" }, { id: uuid(1), harness: "pi" }],
  ["OpenCode's exit", `  Continue  opencode -s ${SES}\nbash$`, {}, { id: SES, harness: "opencode" }],
  ["Copilot's exit", `Resume     copilot --resume=${uuid(1)}\n$`, {}, { id: uuid(1), harness: "copilot" }],
])("reads %s", (_, screen, running, expected) => {
  expect(idOnScreen(screen, running)).toEqual(expected);
});

const RULE = "─".repeat(40);
const inBar = (...lines) =>
  `${["", ...lines, "", "Build · one"].map((line) => `  ┃  ${line}\n`).join("")}  ╹▀▀▀\n`;

it.each([
  ["gemini", " >   Type your message or @path/to/file\n workspace", ""],
  ["gemini", " * and then\n   more\n workspace", "and then\n   more"],
  ["gemini", " ⠦ Thinking... (esc to cancel, 4s)\n >   Type your message or @path/to/file", undefined],
  ["gemini", " > Run it\n╭──╮\n│ ● 1. Allow once │\n╰──╯", undefined],
  ["opencode", `${inBar('Ask anything… "Fix broken tests"')}ctrl+p commands`, ""],
  ["opencode", `${inBar("and then", "")}ctrl+p commands`, "and then"],
  ["opencode", `${inBar("")}⬝⬝⬝ esc interrupt`, undefined],
  ["opencode", "  ┃  △ Permission required\n  ┃   Allow once   Allow always   Reject", undefined],
  ["pi", `Done.\n${RULE}\n \n${RULE}\n~/app`, ""],
  ["pi", `Done.\n${RULE}\nand then\n${RULE}\n~/app`, "and then"],
  ["pi", ` ⠋ Working...\n${RULE}\n \n${RULE}\n~/app`, undefined],
  ["copilot", `${RULE}\n❯\n${RULE}\n / commands · ? help`, ""],
  ["copilot", `${RULE}\n❯ /exit [print]\n${RULE}\n @ files`, "/exit"],
  ["copilot", `${RULE}\n❯ and then\n${RULE}\n @ files`, "and then"],
  ["copilot", `${RULE}\n❯\n${RULE}\n ◎ Working esc edit prompt`, undefined],
  ["copilot", ` How many?\n ${RULE}\n ❯\n ${RULE}\n enter accept · esc cancel`, undefined],
])("finds in the input box of %s on %j the draft %j", (harness, screen, draft) => {
  expect(harnessNamed(harness).program.draftOn(screen)).toBe(draft);
});

it.each([
  [`> /quit\n${RULE}`, false],
  [`> /quit\n${RULE}\n clear  Clear the screen\n quit  Exit the cli`, false],
  [`> /quit\n${RULE}\n quit  Exit the cli`, true],
])("knows whether Enter would end Gemini CLI on %j", (screen, isReady) => {
  expect(harnessNamed("gemini").program.readyToExit.test(screen)).toBe(isReady);
});

it.each([
  [" > Run it\n│ ● 1. Allow once │\n│   2. No (esc)   │", ["Allow once", "No (esc)"]],
  ["● 1. First\n  2. Second\n❯ ", []],
  [
    "  ┃   Allow once   Allow always   Reject       ctrl+f fullscreen  ⇆ select  enter confirm\n  ┃",
    ["Allow once", "Allow always", "Reject"],
  ],
])("finds on %j the choices %j", (screen, choices) => {
  expect(choicesOn(screen.replaceAll(" │", "  │"))).toEqual(choices);
});
