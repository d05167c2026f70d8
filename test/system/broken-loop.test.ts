import { renameSync, rmSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { bareMachine, CLAUDE_SETTINGS, CODEX_HOOKS, passHours } from "../support/installed.js";
import { START } from "../support/machine.js";
import { uuid } from "../support/sandbox.js";

afterEach(() => vi.restoreAllMocks());

async function setUp(...flags) {
  const rig = bareMachine();
  const { box, ledger } = rig;
  await ledger.must(["setup", "--yes", "--remote", box.remote().dir, ...flags]);
  return {
    ...rig,
    /** The timer fires after each of these pauses. */
    fire: async (...pauses) => {
      for (const hours of pauses) {
        passHours(hours);
        await ledger.run(["sweep", "--snapshot"]);
      }
    },
    said: async () => (await box.command(["check"])).stderr,
  };
}

const line = (part, cause) =>
  new RegExp(
    `^[^\\n]*${part} has been broken on this machine since [\\d-]{10}: ${cause}\\. Run \`sessledger doctor\`\\.\\n?$`,
  );

describe("after a day of being broken", () => {
  it("the next command and the next brief say so in one line, until it is mended", async () => {
    const { box, ledger, fire, said, runHook } = await setUp("--exclude", "~/clients");
    const briefIn = async (cwd, n) =>
      JSON.parse((await runHook(CLAUDE_SETTINGS, { ...START, session_id: uuid(n), cwd })).stdout)
        .hookSpecificOutput.additionalContext;
    const alarm = line("Capture", "an agent's hooks do not run");
    await ledger.must(["background", "shortlists"]);
    rmSync(box.at(CODEX_HOOKS));
    await fire(0, 23);
    expect(await said()).toBe("");

    await fire(2);
    expect(await said()).toMatch(alarm);
    expect(await briefIn(box.root, 1)).toMatch(alarm);
    expect(await box.command(["brief"])).toMatchObject({ stdout: expect.stringMatching(alarm), stderr: "" });
    box.write("home/clients/.keep", "");
    expect(await briefIn(box.at("home/clients"), 2)).toBeUndefined();

    const steps = Array.from({ length: 30 }, (_, n) => `Step ${n}: ${"go on ".repeat(20)}`);
    for (const n of [5, 6, 7, 8]) {
      await ledger.record(uuid(n), { title: "Long ".repeat(20), cwd: box.root, next_steps: steps }, [
        "--no-sync",
      ]);
    }
    const full = await briefIn(box.root, 3);
    expect(full).toMatch(/^Capture has been broken.*\n<sessledger-notes>[^]*Step 0/);
    expect(full.length).toBeLessThanOrEqual(2000);

    await ledger.sync();
    await ledger.must(["setup", "--yes"]);
    expect(await said()).toBe("");
    expect(await briefIn(box.root, 4)).toMatch(/^<sessledger-notes>/);
  });

  it("tells of commits that do not reach the remote, until a sync succeeds", async () => {
    const { box, ledger, fire, said } = await setUp();
    const brief = async () => (await ledger.must(["brief"])).data.text;
    await ledger.record(uuid(1), { title: "Stuck" }, ["--no-sync"]);
    renameSync(box.at("remote.git"), box.at("away"));
    // The first may be a laptop that has woken, and has no network yet.
    await fire(25);
    expect(await brief()).toBe("");
    await fire(1);
    expect(await brief()).toMatch(line("Delivery", "commits do not reach the remote"));
    expect(await said()).toMatch(/^[^\n]*1 unpushed commit[^\n]*\n$/);
    renameSync(box.at("away"), box.at("remote.git"));
    await ledger.sync();
    expect(await brief()).toBe("");
  });

  it("tells of a ledger that was deleted, and made anew with no remote", async () => {
    const { box, ledger, fire, said } = await setUp();
    rmSync(ledger.dir, { recursive: true });
    await ledger.record(uuid(1), { title: "Goes nowhere" });
    await fire(0, 25);
    expect(await said()).toMatch(line("Delivery", "the ledger has lost its remote"));
    expect((await ledger.run(["doctor"])).data.broken).toContain("remote");
    await ledger.must(["setup", "--yes", "--remote", box.at("remote.git")]);
    await fire(0);
    expect(await said()).toBe("");
  });

  it("tells of sweeps that fail", async () => {
    const { box, fire, said } = await setUp();
    box.write("home/.config/sessledger/config.json", "{exclude");
    await fire(0, 25);
    const [cause, alarm, ...more] = (await said()).trimEnd().split("\n");
    expect({ cause, alarm, more }).toEqual({
      cause: expect.stringContaining("config.json:1:2"),
      alarm: expect.stringMatching(line("Capture", "sweeps fail")),
      more: [],
    });
  });

  it("tells of sessions that get no record though the hooks run", async () => {
    const { ledger, fire, said, unrecordedSession } = await setUp();
    unrecordedSession(uuid(1));
    await fire(1, 25);
    expect(await said()).toBe("");
    unrecordedSession(uuid(2));
    await fire(1, 25);
    expect(await said()).toMatch(line("Capture", "an agent's sessions get no record"));
    await ledger.must(["import", "transcripts", "--no-sync"]);
    await fire(0);
    expect(await said()).toBe("");
  });

  it("notices by itself when both the hooks and the timer have gone", async () => {
    const { box, said } = await setUp();
    rmSync(box.at(CODEX_HOOKS));
    passHours(25);
    await said();
    passHours(25);
    expect(await said()).toMatch(line("Capture", "an agent's hooks do not run"));
    passHours(25);
    expect(await said()).toMatch(line("Capture", "an agent's hooks do not run, and the timer does not fire"));
  });
});

it("says nothing of a machine that has only slept", async () => {
  const { fire, said } = await setUp();
  await fire(0);
  for (const days of [3, 3, 3]) {
    passHours(24 * days);
    expect(await said()).toBe("");
    await fire(0.2);
  }
});
