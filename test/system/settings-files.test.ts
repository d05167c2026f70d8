import { chmodSync, linkSync, lstatSync, mkdirSync, rmdirSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { bareMachine, CLAUDE_SETTINGS, CODEX_HOOKS } from "../support/installed.js";
import { until } from "../support/sandbox.js";

const THEIRS = '{\n  "model": "opus"\n}\n';

describe("setup respects a settings file", () => {
  it.each([
    ["of mode 0444", (box) => chmodSync(box.write(CLAUDE_SETTINGS, THEIRS), 0o444)],
    [
      "in a read-only store",
      (box) => {
        symlinkSync(box.write("store/settings.json", THEIRS, 0o444), box.at(CLAUDE_SETTINGS));
      },
    ],
  ])("%s: it gives the lines to add, and sets up the rest", async (_, make) => {
    const { box, ledger } = bareMachine();
    make(box);
    const { status, data } = await ledger.run(["setup", "--yes"]);
    expect({ status, problems: data.problems, settings: box.read(CLAUDE_SETTINGS) }).toEqual({
      status: 2,
      problems: [expect.stringMatching(/settings\.json is read-only[^]*\+ +"UserPromptSubmit"/)],
      settings: THEIRS,
    });
    expect(box.read(CODEX_HOOKS)).toContain("hook codex");
  });

  it("that is a link to a file which is not there yet, or into a folder which is not", async () => {
    const { box, ledger } = bareMachine();
    box.write("dotfiles/.keep", "");
    symlinkSync("../../dotfiles/settings.json", box.at(CLAUDE_SETTINGS));
    symlinkSync(box.at("unmounted/hooks.json"), box.at(CODEX_HOOKS));
    const { data } = await ledger.run(["setup", "--yes"]);
    expect(data.problems).toEqual([expect.stringMatching(/hooks\.json is a link to .*unmounted/)]);
    expect(box.read("dotfiles/settings.json")).toContain("hook claude");
    expect(
      [CLAUDE_SETTINGS, CODEX_HOOKS].filter((path) => !lstatSync(box.at(path)).isSymbolicLink()),
    ).toEqual([]);
  });

  it("that has a second name", async () => {
    const { box, ledger } = bareMachine();
    linkSync(box.write("dotfiles/settings.json", THEIRS), box.at(CLAUDE_SETTINGS));
    await ledger.must(["setup", "--yes"]);
    expect(box.read("dotfiles/settings.json")).toContain("hook claude");
    await ledger.must(["setup", "--undo", "--yes"]);
    expect(box.read("dotfiles/settings.json")).toBe(THEIRS);
  });

  it("that Claude Code is rewriting under its lock", async () => {
    const { box, ledger } = bareMachine();
    box.write("home/.claude.json", { starts: 1 });
    mkdirSync(box.at("home/.claude.json.lock"));
    const setup = ledger.cli(["setup", "--yes"]);
    await until(() => box.has(CLAUDE_SETTINGS));
    await sleep(500);
    box.write("home/.claude.json", { starts: 2 });
    rmdirSync(box.at("home/.claude.json.lock"));
    await setup;
    expect(JSON.parse(box.read("home/.claude.json"))).toMatchObject({
      starts: 2,
      mcpServers: { sessledger: {} },
    });
  });
});

it("keeps Claude Code's transcripts for longer only when asked, and never for less", async () => {
  const { box, ledger } = bareMachine();
  const days = () => JSON.parse(box.read(CLAUDE_SETTINGS)).cleanupPeriodDays;
  expect((await ledger.cli(["setup", "--yes"])).stdout).toMatch(/after 30 days.*--keep-transcripts/);
  expect(days()).toBeUndefined();
  for (const flags of [["--keep-transcripts", "400"], ["--keep-transcripts", "60"], ["--undo"]]) {
    await ledger.must(["setup", "--yes", ...flags]);
    expect(days()).toBe(400);
  }
});
