import { describe, expect, it } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { runSetup } from "../../src/app/setup/run-setup.ts";
import { hostFor } from "../support/in-process.js";
import { bareMachine, CLAUDE_SETTINGS } from "../support/installed.js";
import { clones, pathOf, until, uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

function withPast() {
  const rig = bareMachine();
  for (const [n, cwd] of ["/srv/app", rig.box.at("home/clients/x")].entries()) {
    const lines = claudeLines(cwd, uuid(n));
    rig.box.write(lines.path, jsonl([lines.prompt("Go"), lines.reply("Gone")]));
  }
  return rig;
}

describe("setup --remote", () => {
  it("goes from nothing to a pushed ledger with the past in it, and can be repeated", async () => {
    const { box, ledger } = withPast();
    const remote = box.remote();
    const args = ["setup", "--remote", remote.dir];
    const { status, stdout } = await ledger.cli([...args, "--yes", "--import", "--exclude", "~/clients"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Set up\.[^]*Imported 1 past session[^]*Link token[^]*finds no link broken/);
    await until(() => remote.git("ls-tree", "-r", "main").includes(pathOf(uuid(0))));
    expect(ledger.has(pathOf(uuid(1)))).toBe(false);
    expect((await ledger.must(args)).data).toMatchObject({ applied: true, changes: [], problems: [] });
  });

  it("clones a ledger that another machine began, and imports nothing unasked", async () => {
    const { remote, ledgers } = await clones(1);
    await ledgers[0].record(uuid(7), { title: "From the other machine" });
    await ledgers[0].sync();
    const { ledger } = withPast();
    const { data } = await ledger.must(["setup", "--yes", "--remote", remote.dir]);
    expect(ledger.git("rev-parse", "HEAD")).toBe(remote.git("rev-parse", "main"));
    expect(ledger.stored(uuid(7)).title).toBe("From the other machine");
    expect(ledger.has(pathOf(uuid(0)))).toBe(false);
    expect(data.checks.find(({ link }) => link === "remote").state).toBe("ok");
  });

  it.each([true, false])("offers the import to a person, who answers %s", async (answer) => {
    const { box, ledger } = withPast();
    const opened = openLedger(hostFor({ cwd: box.root, env: box.env }), { delivery: "manual" });
    const person = {
      foldersToExclude: async () => [],
      approves: async () => true,
      wantsImport: async () => answer,
    };
    await runSetup(opened, { remote: box.remote().dir }, person).finally(() => opened.close());
    expect(ledger.has(pathOf(uuid(0)))).toBe(answer);
  });

  it.each([
    [["--dry-run"], 0],
    [[], 4],
    [["--undo", "--yes"], 2],
  ])("with %j creates nothing, and exits %i", async (flags, status) => {
    const { box, ledger } = bareMachine();
    const remote = box.remote();
    expect(await ledger.run(["setup", "--remote", remote.dir, ...flags])).toMatchObject({ status });
    expect([box.has("ledger"), box.has(CLAUDE_SETTINGS), remote.git("for-each-ref")]).toEqual([
      false,
      false,
      "",
    ]);
  });

  it("installs nothing while the remote cannot be reached, and goes on once it can", async () => {
    const { box, ledger } = bareMachine();
    const args = ["setup", "--yes", "--remote", box.at("remote.git")];
    expect((await ledger.run(args)).error).toMatchObject({
      code: "remote",
      hint: expect.stringContaining("repeat setup"),
    });
    expect(box.has(CLAUDE_SETTINGS)).toBe(false);
    const remote = box.remote();
    await ledger.must(args);
    expect(remote.git("rev-parse", "main")).toBe(ledger.git("rev-parse", "HEAD"));
    expect(box.has(CLAUDE_SETTINGS)).toBe(true);
  });
});
