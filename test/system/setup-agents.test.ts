import { chmodSync, readdirSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { runSetup } from "../../src/app/setup/run-setup.ts";
import { readToml } from "../../src/core/setup/list-setting.ts";
import { hostFor } from "../support/in-process.js";
import { bareMachine, CLAUDE_SETTINGS, CODEX_HOOKS, PROGRAM } from "../support/installed.js";
import { describeWith } from "../support/needs.js";
import { releaseIn } from "../support/release.js";
import { json } from "../support/sandbox.js";

const [CLAUDE_STATE, CODEX_CONFIG] = ["home/.claude.json", "home/.codex/config.toml"];
const greet = { hooks: [{ type: "command", command: "say hello" }] };
const THEIRS = {
  [CLAUDE_SETTINGS]: json({
    model: "opus",
    permissions: { allow: ["Bash(ls)"] },
    hooks: { SessionStart: [greet] },
  }),
  [CLAUDE_STATE]: json({ numStartups: 3, mcpServers: { mine: { command: "mine" } } }),
  [CODEX_HOOKS]: json({ hooks: { SessionStart: [greet] } }),
  [CODEX_CONFIG]: '# Mine.\nmodel = "big"\n\n[mcp_servers.mine]\ncommand = "mine"\n',
};

function withTheirSettings() {
  const { box, ledger } = bareMachine();
  for (const [file, text] of Object.entries(THEIRS)) box.write(file, text);
  const parsed = (file) =>
    file === CODEX_CONFIG ? readToml(file, box.read(file)) : JSON.parse(box.read(file));
  const texts = () => Object.fromEntries(Object.keys(THEIRS).map((file) => [file, box.read(file)]));

  const expectWhole = () => {
    const ours = (harness, timeout = 3) => ({
      hooks: [
        {
          command: expect.stringMatching(new RegExp(`^(?!.*release).* hook ${harness} --brief --ledger `)),
          timeout,
        },
      ],
    });
    const hooks = (harness) => ({
      SessionStart: [greet, ours(harness, 30)],
      UserPromptSubmit: [ours(harness)],
      SessionEnd: [ours(harness)],
    });
    const servers = (harness) => ({
      mine: { command: "mine" },
      sessledger: {
        args: [box.at(`${PROGRAM}/cli.js`), "mcp", "--harness", harness, "--ledger", ledger.dir],
      },
    });
    expect(parsed(CLAUDE_SETTINGS)).toMatchObject({
      model: "opus",
      permissions: {
        allow: expect.arrayContaining(["Bash(ls)", expect.stringMatching(/^mcp__sessledger__/)]),
      },
      hooks: {
        ...hooks("claude"),
        FileChanged: [{ hooks: [{ ...ours("claude").hooks[0], asyncRewake: true }] }],
      },
    });
    expect(parsed(CLAUDE_STATE)).toMatchObject({ numStartups: 3, mcpServers: servers("claude") });
    expect(parsed(CODEX_HOOKS)).toMatchObject({ hooks: hooks("codex") });
    expect(parsed(CODEX_CONFIG)).toMatchObject({ model: "big", mcp_servers: servers("codex") });
    expect(box.read(CODEX_CONFIG)).toContain(THEIRS[CODEX_CONFIG]);
  };
  const expectUndone = () => {
    expect(texts()).toEqual(THEIRS);
    const files = readdirSync(box.at("home"), { recursive: true });
    expect(
      files.filter(
        (file) =>
          /SKILL\.md$|\.(?:service|timer)$|(?:health|installation)\.json$/.test(file) &&
          !file.includes("backup"),
      ),
    ).toEqual([]);
    expect(box.has("active")).toBe(false);
  };
  return { box, ledger, parsed, expectWhole, expectUndone };
}

describe("setup in the agents' settings", () => {
  it("adds the server and the hooks beside the user's own, and --undo leaves each byte as it was", async () => {
    const { ledger, expectWhole, expectUndone } = withTheirSettings();
    await ledger.must(["setup", "--yes"]);
    expectWhole();
    expect((await ledger.must(["setup"])).data.changes).toEqual([]);
    await ledger.must(["setup", "--undo", "--yes"]);
    expectUndone();
  });

  it("leaves the wake out under --no-wake, until --wake", async () => {
    const { ledger, parsed, expectWhole } = withTheirSettings();
    for (const flags of [["--no-wake"], []]) {
      const { data } = await ledger.must(["setup", "--yes", ...flags]);
      expect(Object.keys(parsed(CLAUDE_SETTINGS).hooks)).toEqual([
        "SessionStart",
        "UserPromptSubmit",
        "Stop",
        "SessionEnd",
        "PermissionRequest",
      ]);
      expect(data.checks.filter(({ state }) => state === "broken")).toEqual([]);
    }
    await ledger.must(["setup", "--yes", "--wake"]);
    expectWhole();
  });
});

describeWith(["release"], "a machine that the last release set up", () => {
  it("is named by doctor, upgraded in place, and undone", async () => {
    const { box, ledger, expectWhole, expectUndone } = withTheirSettings();
    expect(await releaseIn(box)(["setup", "--yes"])).toMatchObject({ status: 0 });
    expect((await ledger.run(["doctor"])).data.broken).toContain("hooks");
    await ledger.must(["setup", "--yes"]);
    expectWhole();
    await ledger.must(["doctor"]);
    await ledger.must(["setup", "--undo", "--yes"]);
    expectUndone();
  });
});

describe("a file that changes while a person reads the plan", () => {
  function setUpWhile(box, change, request = {}) {
    const opened = openLedger(hostFor({ cwd: box.root, env: box.env }));
    const approves = async () => Boolean(change());
    return runSetup(opened, { exclude: [], ...request }, { approves }).finally(() => opened.close());
  }

  it("keeps what a running agent wrote to ~/.claude.json, up to the last moment, and its mode", async () => {
    const { box, ledger, parsed } = withTheirSettings();
    chmodSync(box.at(CLAUDE_STATE), 0o600);
    await setUpWhile(box, () => box.edit(CLAUDE_STATE, { numStartups: 4 }));
    expect(parsed(CLAUDE_STATE)).toMatchObject({ numStartups: 4, mcpServers: { mine: {}, sessledger: {} } });
    // Stopping the timer is the last thing that setup waits for before it writes.
    const later = box.write("later.json", { ...parsed(CLAUDE_STATE), numStartups: 5 });
    box.script("bin/systemctl", `[ "$2" != disable ] || cat ${later} > ${box.at(CLAUDE_STATE)}`);
    await ledger.must(["setup", "--undo", "--yes"]);
    expect(parsed(CLAUDE_STATE)).toEqual({ numStartups: 5, mcpServers: { mine: { command: "mine" } } });
    expect(statSync(box.at(CLAUDE_STATE)).mode & 0o777).toBe(0o600);
  });

  it("leaves a half-written ~/.claude.json alone, names it, and sets up the rest", async () => {
    const { box } = withTheirSettings();
    const { data, error } = await setUpWhile(box, () => box.write(CLAUDE_STATE, '{"numSta'));
    expect(data.problems).toEqual([expect.stringContaining(".claude.json is left as it is")]);
    expect(error.code).toBe("config");
    expect(box.read(CLAUDE_STATE)).toBe('{"numSta');
    expect(box.read(CODEX_HOOKS)).toContain("--brief");
  });

  it.each([
    [CLAUDE_SETTINGS, "{}\n"],
    ["crontab", "0 3 * * * backup\n"],
  ])("writes nothing when a person has edited %s", async (file, text) => {
    const { box } = withTheirSettings();
    await expect(setUpWhile(box, () => box.write(file, text), { timer: "cron" })).rejects.toThrow(
      "has changed since the plan",
    );
    expect(box.read(file)).toBe(text);
    expect(box.read(CODEX_HOOKS)).toBe(THEIRS[CODEX_HOOKS]);
  });
});
