import { copyFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { commandInUnit } from "../../src/core/setup/jobs.ts";
import { readToml } from "../../src/core/setup/list-setting.ts";
import { bareMachine, CLAUDE_SETTINGS, CODEX_HOOKS, passHours, SWEEP_SERVICE } from "../support/installed.js";
import { PROMPT } from "../support/machine.js";
import { DIST, pathOf, start, until, uuid } from "../support/sandbox.js";

afterEach(() => vi.restoreAllMocks());

describe("when Node is upgraded", () => {
  /** A real Node in `folder`, since a process learns its own path from the system. */
  async function setUpWithNodeIn(box, folder) {
    const node = box.write(`${folder}/bin/node`, "", 0o755);
    copyFileSync(process.execPath, node);
    symlinkSync(join(dirname(process.execPath), "../lib"), box.at(`${folder}/lib`));
    const args = [join(DIST, "cli.js"), "setup", "--yes"];
    expect(await start(node, args, { env: box.env })).toMatchObject({ status: 0 });
  }

  it("behind a stable link, the hooks, the MCP servers and the timer go on working", async () => {
    const { box, ledger, runHook } = bareMachine();
    const link = (version) => {
      rmSync(box.at("bin/node"), { force: true });
      symlinkSync(`../Cellar/node/${version}/bin/node`, box.at("bin/node"));
    };
    await ledger.must(["init"]);
    link("22.1.0");
    await setUpWithNodeIn(box, "Cellar/node/22.1.0");
    renameSync(box.at("Cellar/node/22.1.0"), box.at("Cellar/node/24.2.0"));
    link("24.2.0");

    for (const [n, file] of [CLAUDE_SETTINGS, CODEX_HOOKS].entries()) {
      expect(await runHook(file, { ...PROMPT, session_id: uuid(n) })).toMatchObject({ status: 0 });
      await until(() => ledger.has(pathOf(uuid(n))));
    }
    for (const { command, args } of [
      JSON.parse(box.read("home/.claude.json")).mcpServers.sessledger,
      readToml("config.toml", box.read("home/.codex/config.toml")).mcp_servers.sessledger,
    ]) {
      const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`;
      const { stdout } = await start(command, args, { env: box.env, input });
      expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: {} });
    }
    const [program, ...args] = commandInUnit(box.read(SWEEP_SERVICE));
    expect(await start(program, args, { env: { HOME: box.env.HOME } })).toMatchObject({ status: 0 });
    expect((await ledger.run(["doctor"])).data.broken).toEqual([]);
  });

  it("with no link, doctor names node and no other, and a day later so does any command", async () => {
    const { box, ledger } = bareMachine();
    await ledger.must(["init"]);
    await setUpWithNodeIn(box, "home/.nvm/versions/node/v22.1.0");
    rmSync(box.at("home/.nvm"), { recursive: true });
    expect(await ledger.run(["doctor"])).toMatchObject({ status: 1, data: { broken: ["node"] } });
    expect((await ledger.must(["check"])).notices).toEqual([]);
    passHours(25);
    expect((await ledger.must(["check"])).notices).toEqual([
      expect.stringContaining("that the hooks call is gone"),
    ]);
    await ledger.must(["setup", "--yes"]);
    await ledger.must(["doctor"]);
    expect((await ledger.must(["check"])).notices).toEqual([]);
  });
});

it("says, before and after, that a logout ends what --restore-at-login restores, until the user lingers", async () => {
  const { box } = bareMachine();
  const setup = (flag) => box.command(["setup", "--restore-at-login", flag]);
  const warning = expect.stringMatching(/Logging out will end[^]*loginctl enable-linger /);
  expect(await setup("--dry-run")).toMatchObject({ status: 0, stderr: warning });
  expect(await setup("--yes")).toMatchObject({ status: 0, stdout: warning });
  expect(await box.command(["doctor"])).toMatchObject({ status: 1, stdout: warning });
  box.write("lingers", "");
  expect((await setup("--yes")).stdout).not.toContain("linger");
  expect(await box.command(["doctor"])).toMatchObject({ status: 0 });
});

describe("launchd", () => {
  /** As over SSH, where only the user's background domain exists. */
  const overSsh = (box, bootstrap) =>
    box.script(
      "bin/launchctl",
      `case "$1 $2" in
        *" gui/"*) exit 125;;
        "print user/"*/*) test -e ${box.at("loaded")};;
        "bootstrap user/"*) ${bootstrap};;
      esac`,
    );

  it("takes the job over SSH, under the program's own name", async () => {
    const { box, ledger } = bareMachine();
    overSsh(box, `grep -q '<string>Background</string>' "$3" && touch ${box.at("loaded")}`);
    await ledger.must(["setup", "--yes", "--timer", "launchd"]);
    await ledger.must(["doctor"]);
    expect(box.read("home/Library/LaunchAgents/sessledger-sweep.plist")).toMatch(
      /<array>\s*<string>[^<]*\/sessledger<\/string>\s*<string>sweep<[^]*<key>PATH<\/key>/,
    );
  });

  it("is asked afterwards whether it has the job", async () => {
    const { box, ledger } = bareMachine();
    overSsh(box, 'echo "Bootstrap failed: 5: Input/output error" >&2');
    expect(await ledger.run(["setup", "--yes", "--timer", "launchd"])).toMatchObject({
      status: 2,
      data: { problems: [expect.stringMatching(/timer is not running.*Bootstrap failed: 5/)] },
    });
    expect((await ledger.run(["doctor"])).data.broken).toEqual(["timer"]);
    box.write("loaded", "");
    await ledger.must(["setup", "--yes"]);
    await ledger.must(["doctor"]);
  });
});
