import { parse } from "@decimalturn/toml-patch";
import { describe, expect, it } from "vitest";
import { harnessNamed } from "../../src/core/harness/all.ts";
import { keptFlags } from "../../src/core/machine/launch.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { resumeCommand } from "../../src/core/record/session/resume-command.ts";
import { withListItem } from "../../src/core/setup/list-setting.ts";
import { madeUpToken, uuid } from "../support/sandbox.js";

describe("a resume command", () => {
  it.each([
    [
      ["claude", "Fix it", "--model=opus", "-w", "tree", "--resume", uuid(2), "--fork-session"],
      ["--model", "opus"],
      [],
    ],
    [
      ["claude", "--tools", "Read", "Bash(git", "log:*)", "--strict-mcp-config", "a prompt"],
      ["--tools", "Read", "Bash(git log:*)", "--strict-mcp-config"],
      [],
    ],
    [
      ["claude", "--mcp-config", "a.json", "--mcp-config", '{"a":1}', "--system-prompt", "Words"],
      ["--mcp-config", "a.json"],
      ["--mcp-config", "--system-prompt"],
    ],
    [
      ["claude", "--model", madeUpToken(), "--add-dir", "/a\nb", "--", "--bare"],
      [],
      ["--model", "--add-dir"],
    ],
    [
      ["node", "/bin/codex", "-sread-only", "-C", "/x", "resume", "--last", "a prompt"],
      ["-s", "read-only"],
      [],
    ],
    [
      ["codex", "-c", "model=big", "-c", "instructions=Words", "--yolo"],
      ["-c", "model=big", "--yolo"],
      ["-c"],
    ],
  ])("of %j keeps %j and leaves out %j", (argv, flags, leftOut) => {
    expect(keptFlags(argv.join().includes("codex") ? "codex" : "claude", argv)).toMatchObject({
      flags,
      leftOut,
    });
  });

  it("takes from a record only what restricts, since anyone who can push may have written it", () => {
    const { restrictions } = keptFlags("codex", ["codex", "-s", "read-only", "-a", "never", "-m", "big"]);
    const forged = [
      "--yolo",
      "--sandbox=danger-full-access",
      "--config=notify=x",
      "; rm -r ~",
      "--sandbox=read-only\r",
    ];
    const record = {
      harness: "codex",
      restrictions: [...forged.map((quote) => ({ quote })), ...restrictions],
    };
    expect(resumeCommand(toSession({ id: uuid(1), record }))).toBe(
      `codex resume --sandbox=read-only ${uuid(1)}`,
    );
  });
});

describe("the setting that puts an id in the title", () => {
  const setting = harnessNamed("codex").setup.listSetting;
  const usual = [...setting.usual, "session-id"];

  it.each([
    ["no file", undefined, usual],
    ["no table", '# mine\nmodel = "big"\n\n[a]\nb = 1 # why\n', usual],
    ["Windows line ends", '# mine\r\nmodel = "big"\r\n', usual],
    ["a table without it", "[tui]\n# mine\nanimations = false\n\n[z]\nb = 1\n", usual],
    ["a list of the user's", '[tui]\n# mine\nterminal_title = ["model"] # short\n', ["model", "session-id"]],
    [
      "a list over several lines",
      '[tui]\nterminal_title = [\n  "model", # mine\n]\n',
      ["model", "session-id"],
    ],
    ["a dotted key", '# mine\ntui.terminal_title = ["model"]\n', ["model", "session-id"]],
    ["only a table within", '# mine\n[tui.keymap]\nquit = "q"\n', usual],
  ])("is added to %s, once, and taken away again", (_, before, list) => {
    const after = withListItem("config.toml", before, setting, true);
    const { tui, ...others } = parse(before ?? "");
    expect(parse(after)).toEqual({ ...others, tui: { ...tui, terminal_title: list } });
    for (const comment of before?.match(/# \w+/g) ?? []) expect(after).toContain(comment);
    expect(withListItem("config.toml", after, setting, true)).toBe(after);
    expect(withListItem("config.toml", after, setting, false)).toBe(before);
  });

  it("stays where the user had it", () => {
    const own = '[tui]\nterminal_title = ["session-id"]\n';
    for (const wanted of [true, false]) expect(withListItem("config.toml", own, setting, wanted)).toBe(own);
  });

  it.each([
    [`key = "${madeUpToken()}\n`, "config.toml is not valid TOML"],
    ['[tui]\nterminal_title = "model"\n', "tui.terminal_title that is not a list"],
  ])("refuses %j", (text, message) => {
    expect(() => withListItem("config.toml", text, setting, true)).toThrow(message);
    expect(() => withListItem("config.toml", text, setting, true)).not.toThrow(madeUpToken());
  });
});
