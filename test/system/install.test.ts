import { appendFileSync, cpSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bareMachine, CLAUDE_SETTINGS, PROGRAM } from "../support/installed.js";
import { describeWith } from "../support/needs.js";
import { LAST_RELEASE, releaseIn } from "../support/release.js";
import { EXAMPLE, PROJECT, sandbox, start } from "../support/sandbox.js";

/** What a user clones: the project's files, with nothing installed. */
function freshClone() {
  const box = sandbox({
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  for (const path of [
    "package.json",
    "package-lock.json",
    "action.yml",
    "README.md",
    "dist",
    "docs",
    "schema",
    "scripts",
    "test/support",
  ]) {
    cpSync(join(PROJECT, path), box.at(`clone/${path}`), { recursive: true });
  }
  const clone = box.folder("clone");
  clone.git("init", "-q");
  clone.commitAll();
  const run = async (cwd, program, ...args) => {
    const { status, stdout, stderr } = await start(program, args, { cwd, env: box.env });
    if (status !== 0) throw new Error(stdout + stderr);
    return stdout;
  };
  return { box, clone, run };
}

it("the README's demo runs the main job in a fresh clone", async () => {
  const { clone, run } = freshClone();
  const [, command] = /```sh\n(node [^#\n]+)/.exec(readFileSync(join(PROJECT, "README.md"), "utf8"));
  const printed = await run(clone.dir, ...command.trim().split(" "));
  for (const part of [
    "stands still until this is answered",
    "Stored the answer from `owner`",
    '"Should a failed upload alert the on-call?": "After the third try"',
    "Other sessions in acme/app",
    'Open step 1: "Show the retries on the dashboard"',
  ]) {
    expect(printed).toContain(part);
  }
});

it.each(["npm pack", "git+file"])("the binary installed from %s runs the main job", async (way) => {
  const { box, clone, run } = freshClone();
  const source =
    way === "git+file"
      ? `git+file://${clone.dir}`
      : clone.at((await run(clone.dir, "npm", "pack", "--silent")).trim());
  await run(box.root, "npm", "install", "--global", "--prefix", box.at("prefix"), source);
  const sessledger = (...args) => run(box.root, box.at("prefix/bin/sessledger"), ...args);
  const remote = box.remote();
  await sessledger("init", "--remote", remote.dir);
  await sessledger("record", "--transcript", EXAMPLE.transcript);
  await sessledger("sync");
  expect(await sessledger("check")).toContain("acme/app#7");
  expect(remote.stored(EXAMPLE.id).harness).toBe("claude");
  expect(remote.git("show", "main:.github/actions/sessledger/action.yml")).toContain("node24");
});

const COMMAND = "home/.local/bin/sessledger";
const hookAnswers = (box) =>
  start("/bin/sh", ["-c", JSON.parse(box.read(CLAUDE_SETTINGS)).hooks.Stop[0].hooks[0].command], {
    env: { ...box.env, SESSLEDGER_PROBE: "1" },
  });

describe("setup", () => {
  it.each(["a package", "a git URL"])(
    "through npx from %s outlives npm's cache, and is undone",
    async (way) => {
      const { box, clone, run } = freshClone();
      box.write("home/.claude/.keep", "");
      box.script("bin/crontab", "true");
      Object.assign(box.env, { SHELL: "/bin/zsh", PATH: `${box.at("bin")}:${box.env.PATH}` });
      const source =
        way === "a git URL"
          ? `git+file://${clone.dir}`
          : `file:${clone.at((await run(clone.dir, "npm", "pack", "--silent")).trim())}`;
      const printed = await run(
        box.root,
        "npx",
        "--yes",
        source,
        "setup",
        "--yes",
        "--timer",
        "none",
        "--remote",
        box.remote().dir,
      );
      for (const gone of ["home/.npm", "clone"]) rmSync(box.at(gone), { recursive: true });

      await run(box.root, "sh", "-c", /Your PATH lacks .*\n(.*)/.exec(printed)[1]);
      expect(await run(box.root, "sh", "-c", ". ~/.zshrc; sessledger doctor")).toContain(
        "No link is broken.",
      );
      await run(box.root, box.at(COMMAND), "setup", "--undo", "--yes");
      expect([COMMAND, PROGRAM, CLAUDE_SETTINGS].filter(box.has)).toEqual([]);
    },
  );

  it("upgrades, and leaves a running agent its release and its hooks", async () => {
    const { box, ledger } = bareMachine();
    await ledger.must(["setup", "--yes"]);
    const current = () =>
      box.at(`home/.local/share/sessledger/${readlinkSync(box.at("home/.local/share/sessledger/current"))}`);
    const [former, settings] = [current(), box.read(CLAUDE_SETTINGS)];
    cpSync(former, box.at("newer"), { recursive: true });
    appendFileSync(box.at("newer/dist/hook.js"), "// Newer\n");
    const { stdout } = await start(process.execPath, [box.at("newer/dist/cli.js"), "setup", "--yes"], {
      env: box.env,
    });
    expect(stdout).toMatch(/- sessledger \S+\n +\+ sessledger /);
    expect(readFileSync(`${current()}/dist/hook.js`, "utf8")).toMatch(/Newer\n$/);
    expect(readFileSync(`${former}/dist/hook.js`, "utf8")).not.toMatch(/Newer\n$/);
    expect(box.read(CLAUDE_SETTINGS)).toBe(settings);
    expect((await hookAnswers(box)).stdout).toContain('"harness":"claude"');
  });

  it("gives the line to run where it cannot install, and changes nothing", async () => {
    const { box, ledger } = bareMachine();
    box.write("home/.local/share", "");
    const { status, error } = await ledger.run(["setup", "--yes"]);
    expect({ status, hint: error.hint, isSetUp: box.has(CLAUDE_SETTINGS) }).toEqual({
      status: 2,
      hint: expect.stringContaining("SESSLEDGER_PROGRAM_DIR=~/.sessledger"),
      isSetUp: false,
    });
    await ledger.must(["setup", "--yes"], { env: { SESSLEDGER_PROGRAM_DIR: box.at("home/.sessledger") } });
    expect((await ledger.must(["setup", "--dry-run"])).data.changes).toEqual([]);
  });

  it("says when another sessledger comes first on the PATH", async () => {
    const { box, ledger } = bareMachine();
    box.script("bin/sessledger", "true");
    expect((await ledger.cli(["setup", "--yes"])).stdout).toContain(
      `Another sessledger, in ${box.at("bin")}, comes first`,
    );
  });
});

describeWith(["release"], "setup after the last release", () => {
  it("upgrades the hooks, the timer and the ledger's Action at once", async () => {
    const { box, ledger } = bareMachine();
    const remote = box.remote();
    expect(await releaseIn(box, LAST_RELEASE)(["setup", "--yes", "--remote", remote.dir])).toMatchObject({
      status: 0,
    });
    await ledger.must(["setup", "--yes"]);
    await ledger.sync();
    rmSync(box.at("release"), { recursive: true });
    expect((await ledger.must(["doctor"])).data.broken).toEqual([]);
    expect(remote.git("rev-parse", "main:.github/actions/sessledger/dist/action.js")).toBe(
      box.git("hash-object", join(PROJECT, "dist/action.js")),
    );
  });
});
